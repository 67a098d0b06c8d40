//! Format 3. Once it is released, nothing here may change.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Matrix;
use vvrkhs_solvers::internal::{Calibration, Classifier, Joint};

use super::v1;
use crate::engine::TaskModel;
use crate::report::JointReport;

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
    pub(super) raw: TaskModel,
    pub(super) knots: v1::Knots,
    /// Nominal scores, and the actual ones.
    pub(super) tails: [Vec<f64>; 2],
    /// Each value, and its chance among rows that have none of those before.
    pub(super) masses: Vec<(f64, Classifier)>,
    pub(super) support: v1::Support,
    pub(super) whole: bool,
    pub(super) conformal: Option<v1::Conformal>,
    /// If the first stage has a monotone part: the range of means over which the quantiles are put in order.
    pub(super) ordered: Option<[f64; 2]>,
}

/// The margins leave out the first stage that they share.
#[derive(Serialize, Deserialize)]
pub(super) struct JointQuantile {
    pub(super) margins: Vec<Quantile>,
    pub(super) joint: Option<Joint>,
    pub(super) copula: Matrix,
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
    pub(super) conformal: Option<v1::Conformal>,
    pub(super) report: JointReport,
}
