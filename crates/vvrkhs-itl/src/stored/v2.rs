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

/// Quantiles of what a process leaves. They have no `mean` of their own.
#[derive(Serialize, Deserialize)]
pub(super) struct Quantile {
    pub(super) process: Process,
    pub(super) quantiles: v1::Quantile,
}
