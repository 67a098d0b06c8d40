//! What every route hands back.

use vvrkhs_kernels::{FeatureMap, Matrix};

use crate::joint::Joint;
use crate::low_rank::{Regression, Sums};
use crate::optimise::conjugate::Convergence;

#[derive(Debug, Clone)]
pub(crate) enum Function {
    /// Σᵢ K(·, centreᵢ)cᵢ.
    Expansion { centres: Matrix, coefficients: Matrix },
    /// One column for each task, or a single one for the features of cells.
    Features { map: FeatureMap, coefficients: Matrix },
    /// Each task has its own intercept, noise and map of the target.
    Processes(Joint),
}

/// What variances are conditioned on.
#[derive(Debug, Clone)]
pub(crate) struct Support {
    /// By default the function's centres.
    pub(crate) points: Option<Matrix>,
    /// Each task's weight at each point.
    pub(crate) weights: Matrix,
}

pub(super) struct Solved {
    pub(super) function: Function,
    pub(super) intercept: Vec<f64>,
    pub(super) support: Support,
    pub(super) penalised_squares: f64,
    pub(super) norm: f64,
    /// The number of independent observations.
    pub(super) freedom: f64,
    pub(super) jitter: f64,
    pub(super) convergence: Convergence,
    pub(super) rank: Option<usize>,
    pub(super) sums: Option<(Regression, Sums)>,
}
