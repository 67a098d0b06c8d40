//! Format 2. Nothing here may change.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::Embedding;
use vvrkhs_kernels::{Kernel, Matrix};

use super::v1::TargetMap;
use crate::ridge::RidgeReport;

#[derive(Serialize, Deserialize)]
pub(super) struct Ridge {
    pub(super) process: crate::process::Process,
    pub(super) report: RidgeReport,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Process {
    pub(super) function: Function,
    pub(super) kernel: Kernel,
    pub(super) has_groups: bool,
    pub(super) target: TargetMap,
    pub(super) noise: Noise,
    /// The usual range of the function's variance over the noise's, and a factor on what goes beyond.
    pub(super) doubt: [f64; 3],
    pub(super) optimism: f64,
    pub(super) residuals: Vec<f64>,
    pub(super) correction: [f64; 2],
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
    /// Of a constant and the whitened Nyström features.
    pub(crate) coefficients: Vec<f64>,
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
    pub(crate) residuals: Vec<f64>,
    pub(crate) noises: Vec<f64>,
    pub(crate) neighbours: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Noise {
    pub(super) typical: f64,
    pub(super) function: Embedding,
    pub(super) range: f64,
}
