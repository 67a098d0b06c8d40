//! Format 2. Nothing here may change.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::{Kernel, Matrix};
use vvrkhs_solvers::stored::{JointForm, Process};

use super::v1;
use crate::engine::TaskModel;
use crate::report::JointReport;

type Joint = JointForm<Process>;

/// A task whose one input is the score of a process.
#[derive(Deserialize)]
pub(super) struct Task {
    pub(super) score: Process,
    pub(super) task: v1::Task,
}

/// With a process, the quantiles are of what it leaves, and have no `mean` of their own.
#[derive(Deserialize)]
pub(super) struct Quantile {
    pub(super) process: Option<Process>,
    /// In its place: the mean of several targets, and which of them this is.
    pub(super) shared: Option<(Joint, usize)>,
    pub(super) quantiles: v1::Quantile,
    /// Nominal scores, and the actual ones.
    pub(super) tails: [Vec<f64>; 2],
    /// Each value, and its chance among rows that have none of those before.
    pub(super) masses: Vec<(f64, Process)>,
    pub(super) whole: bool,
    /// If the process has a monotone part: the range of centres over which the quantiles are put in order.
    pub(super) ordered: Option<[f64; 2]>,
}

/// A classifier that was calibrated.
#[derive(Deserialize)]
pub(super) struct Classes {
    pub(super) classes: v1::Classes,
    /// The factors on ln p and −ln(1 − p) in the corrected log odds, and their intercept.
    pub(super) correction: [f64; 3],
}

/// The margins leave out the mean that they share.
#[derive(Deserialize)]
pub(super) struct JointQuantile {
    pub(super) margins: Vec<Quantile>,
    pub(super) joint: Option<Joint>,
    pub(super) copula: Matrix,
    pub(super) report: JointReport,
}

#[derive(Deserialize)]
pub(super) struct MultiClass {
    pub(super) process: Process,
    /// The link's knots and heights, and the classes' offsets.
    pub(super) softmax: [Vec<f64>; 3],
    pub(super) usual_spread: f64,
    pub(super) caution: f64,
    pub(super) conformal: Option<v1::Conformal>,
    pub(super) report: JointReport,
}

/// A task whose one input is the level of a row's isolation.
#[derive(Serialize, Deserialize)]
pub(super) struct IsolatedTask {
    pub(super) centres: Vec<f64>,
    pub(super) scales: Vec<f64>,
    pub(super) softness: f64,
    pub(super) relations: Matrix,
    pub(super) usual: Vec<f64>,
    pub(super) slack: f64,
    pub(super) points: Matrix,
    pub(super) counts: Vec<f64>,
    pub(super) ranks: [f64; 2],
    pub(super) own_rows: bool,
    pub(super) closeness: v1::Scores,
    pub(super) kernel: Kernel,
    pub(super) task: v1::Task,
}

/// Level sets of such a task.
#[derive(Serialize, Deserialize)]
pub(super) struct LevelSets {
    pub(super) raw: TaskModel,
    pub(super) calibration: Option<v1::Scores>,
}
