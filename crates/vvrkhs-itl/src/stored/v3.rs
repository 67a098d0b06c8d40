//! Format 3. Once it is released, nothing here may change.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::{FeatureMap, Matrix};
use vvrkhs_solvers::internal::{Calibration, Classifier, Joint};

use super::v1;
use crate::engine::TaskModel;
use crate::quantile::QuantileModel;
use crate::report::{JointReport, TaskReport};
use crate::totals::Totals;

/// A task whose one input is the score of a classifier.
#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) score: Classifier,
    pub(super) task: v1::Task,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Quantile {
    /// The model of one or more targets' means, and which of them this is.
    pub(super) first_stage: Option<(Joint, usize)>,
    pub(super) law: Law,
    /// Each value, and its chance among rows that have none of those before.
    pub(super) masses: Vec<(f64, Classifier)>,
    pub(super) support: v1::Support,
    pub(super) whole: bool,
    pub(super) conformal: Option<Conformal>,
    /// If the first stage has a monotone part: the range of means over which the quantiles are put in order.
    pub(super) ordered: Option<[f64; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Law {
    Shaped {
        widths: Vec<(Bins, Vec<f64>)>,
        typical_spread: f64,
        trust: f64,
        shape: Box<Shape>,
        report: Box<TaskReport>,
    },
    Totals(Box<Totals>),
    /// The tails are nominal scores, and the actual ones.
    Curves {
        raw: TaskModel,
        knots: v1::Knots,
        tails: [Vec<f64>; 2],
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Bins {
    pub(super) column: usize,
    pub(super) knots: Vec<f64>,
    pub(super) is_ordered: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shape {
    pub(super) thresholds: Vec<f64>,
    pub(super) atoms: Vec<Option<f64>>,
    /// Each with its margin.
    pub(super) bounds: [Option<[f64; 2]>; 2],
    pub(super) is_whole: bool,
    pub(super) prior: Vec<f64>,
    pub(super) shared: Vec<f64>,
    pub(super) basis: Matrix,
    /// Whether each kernel is on the inputs, its sections, their coefficients, and the mean that is taken off.
    pub(super) terms: Vec<(bool, FeatureMap, Matrix, Vec<f64>)>,
    pub(super) centres: [f64; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Survival {
    /// The distribution of the normal score of the share that has `ended` by a time, which is linear between the knots.
    pub(super) scores: QuantileModel,
    pub(super) knots: Vec<f64>,
    pub(super) ended: Vec<f64>,
    pub(super) is_whole: bool,
    pub(super) deciles: [f64; 9],
    pub(super) late_entry: bool,
    pub(super) intervals: bool,
}

/// The margins leave out the first stage that they share.
#[derive(Serialize, Deserialize)]
pub(super) struct JointQuantile {
    pub(super) margins: Vec<Quantile>,
    pub(super) joint: Option<Joint>,
    pub(super) copula: Matrix,
    /// The correlations in each bin of a column, if they differ.
    pub(super) by_column: Option<(Bins, Vec<Matrix>)>,
    pub(super) report: JointReport,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Classes {
    pub(super) raw: TaskModel,
    pub(super) link: Link,
    /// Of the negative class, then the positive.
    pub(super) classes: [v1::Scores; 2],
    pub(super) calibration: Option<Calibration>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Link {
    Share(v1::Grid),
    Probit,
    Table([Vec<f64>; 2]),
}

#[derive(Serialize, Deserialize)]
pub(super) struct MultiClass {
    pub(super) classifier: Classifier,
    pub(super) conformal: Option<Conformal>,
    pub(super) report: JointReport,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Conformal {
    pub(super) all: v1::Conformal,
    pub(super) within: Option<Within>,
}

/// A column, and the scores for each of its rising values. A gap has none, and is the last.
type Within = (usize, Vec<(Option<f64>, v1::Conformal)>);
