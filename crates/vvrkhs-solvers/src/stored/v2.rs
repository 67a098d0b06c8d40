//! Format 2. Nothing here may change.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::Embedding;
use vvrkhs_kernels::{Kernel, Matrix};

use crate::ridge::RidgeReport;

#[derive(Deserialize)]
pub(super) struct Ridge {
    pub(super) tasks: super::JointForm<super::Process>,
    pub(super) report: RidgeReport,
}

/// The posterior of a Gaussian process with the kernel `near` + `trend`, beside main effects.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Function {
    pub(crate) near: Kernel,
    pub(crate) trend: Option<Kernel>,
    pub(crate) effects: Embedding,
    /// The variance of the main effect of each level.
    pub(crate) novelty: Embedding,
    pub(crate) centres: Matrix,
    /// Of a constant and the whitened Nyström features, with a column for each output.
    pub(crate) coefficients: Matrix,
    /// The rows of an upper triangular root of their covariance, from the diagonal on.
    pub(crate) root: Vec<f64>,
    pub(crate) local: Option<Local>,
    /// A factor on the variance of a new observation.
    pub(crate) inflation: f64,
}

/// The training rows, and what the features leave of their targets.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Local {
    pub(crate) points: Matrix,
    pub(crate) residuals: Matrix,
    pub(crate) noises: Vec<f64>,
    pub(crate) neighbours: usize,
}
