//! Format 2. Nothing here may change.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::Embedding;
use vvrkhs_kernels::{Kernel, Matrix};

use super::v1::TargetMap;
use crate::ridge::RidgeReport;

#[derive(Serialize, Deserialize)]
pub(super) struct Ridge {
    pub(super) tasks: crate::joint::Joint,
    pub(super) report: RidgeReport,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Joint {
    pub(super) own: Vec<crate::process::Process>,
    /// With each task's loadings, and last its constant.
    pub(super) factors: Option<(Vec<crate::process::Process>, Matrix)>,
    /// With each task's intercept and slope.
    pub(super) pool: Option<(crate::process::Process, Vec<[f64; 2]>)>,
    /// For each task, at new inputs and at incomplete ones: its shares in the three above.
    pub(super) shares: Vec<[[f64; 3]; 2]>,
    pub(super) incomplete_inputs: Matrix,
    pub(super) noise_correlations: Matrix,
    pub(super) correlations: Matrix,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Process {
    pub(super) function: Function,
    pub(super) kernel: Kernel,
    pub(super) shape: Option<crate::shape::Shape>,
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

#[derive(Serialize, Deserialize)]
pub(super) struct Noise {
    pub(super) typical: f64,
    pub(super) function: Embedding,
    pub(super) range: f64,
}

/// The monotone part of a process.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Shape {
    /// Each constrained column, and where the rest of the model holds it.
    pub(crate) typical: Vec<(usize, f64)>,
    /// The input of each term: a straight one for each such column, and then the steps.
    pub(crate) curves: Embedding,
    /// The gains are the softplus of this expansion.
    pub(crate) kernel: Kernel,
    pub(crate) centres: Matrix,
    pub(crate) coefficients: Matrix,
    pub(crate) intercepts: Vec<f64>,
    pub(crate) unit: f64,
}
