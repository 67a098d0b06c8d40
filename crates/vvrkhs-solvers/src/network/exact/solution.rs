//! What a system hands back, in either layout.

use vvrkhs_kernels::Matrix;

use crate::optimise::conjugate::Convergence;

/// f = Σᵢ K(·, pointᵢ)cᵢ + b.
#[derive(Debug, Clone)]
pub(crate) struct Solution {
    pub(crate) coefficients: Matrix,
    pub(crate) intercept: Vec<f64>,
    pub(crate) jitter: f64,
    pub(crate) convergence: Convergence,
}

/// Rows of a block of variances.
pub(super) const VARIANCE_ROWS: usize = 512;

/// Whether a row holds all but a rounding error of `total`.
pub(super) fn is_everything(held: f64, total: f64) -> bool {
    held >= total * (1.0 - 1e-12)
}
