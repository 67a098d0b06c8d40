//! Format 2. Nothing here may change.

use serde::{Deserialize, Serialize};
use vvrkhs_solvers::internal::Process;

use super::v1;

/// A task whose one input is the score of a process.
#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) score: Process,
    pub(super) task: v1::Task,
}

/// With a process, the quantiles are of what it leaves, and have no `mean` of their own.
#[derive(Serialize, Deserialize)]
pub(super) struct Quantile {
    pub(super) process: Option<Process>,
    pub(super) quantiles: v1::Quantile,
    /// Nominal scores, and the actual ones.
    pub(super) tails: [Vec<f64>; 2],
    /// Each value, and its chance among rows that have none of those before.
    pub(super) masses: Vec<(f64, Process)>,
    pub(super) whole: bool,
}

/// A classifier that was calibrated.
#[derive(Serialize, Deserialize)]
pub(super) struct Classes {
    pub(super) classes: v1::Classes,
    /// The factors on ln p and −ln(1 − p) in the corrected log odds, and their intercept.
    pub(super) correction: [f64; 3],
}
