//! Regularization networks with a coefficient for every observed cell.

mod block;
mod cells;
pub(crate) mod conjugate;
mod inverse;
mod kronecker;
mod network;

pub use block::Backend;
use cells::CellSystem;
use conjugate::Convergence;
use kronecker::KroneckerSystem;
pub use network::Network;
pub(crate) use network::Rotation;
use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};

use crate::observations::Observations;

/// f = Σᵢ K(·, pointᵢ)cᵢ + b.
#[derive(Debug, Clone)]
pub struct Solution {
    pub coefficients: Matrix,
    pub intercept: Vec<f64>,
    pub jitter: f64,
    pub convergence: Convergence,
}

/// What a fit without each row says of that row, for each of the row's observed tasks in turn.
/// Both are NaN where nothing would be left to estimate an intercept from.
#[derive(Debug, Clone, Default)]
#[doc(hidden)]
pub struct LeftOut {
    pub residuals: Vec<f64>,
    /// For one task: the variance of the prediction, over that of one observation's noise.
    pub variances: Vec<f64>,
}

/// A network's linear system, ready to solve at any α.
#[doc(hidden)]
pub struct System<'a>(Layout<'a>);

enum Layout<'a> {
    Kronecker(Box<KroneckerSystem<'a>>),
    Cells(CellSystem<'a>),
}

#[doc(hidden)]
impl<'a> System<'a> {
    /// Keeps the Kronecker structure if there is one and `structured` allows it.
    pub fn new(
        network: &'a Network,
        seen: &'a Observations,
        backend: Backend,
        structured: bool,
        context: &Context<'_>,
    ) -> Result<Self> {
        Ok(Self(match (network.kernel.as_separable(), network.rotation()?) {
            (Some((kernel, _)), Some(rotation)) if structured && seen.is_complete() => {
                Layout::Kronecker(Box::new(KroneckerSystem::new(
                    kernel, rotation, network, seen, backend, context,
                )?))
            }
            _ => Layout::Cells(CellSystem::new(network, seen, backend, context)?),
        }))
    }

    /// A system of complete outputs for other values at the same points, without decomposing again.
    pub fn with_targets(mut self, seen: &'a Observations) -> Self {
        if let Layout::Kronecker(system) = &mut self.0 {
            system.set_targets(seen);
        }
        self
    }

    /// The sizes of the systems that [`System::new`] would set up.
    pub(crate) fn sizes(network: &Network, seen: &Observations, structured: bool) -> Vec<usize> {
        if structured && network.kernel.as_separable().is_some() && seen.is_complete() {
            return vec![seen.points.rows()];
        }
        network
            .kernel
            .task_groups()
            .iter()
            .map(|tasks| seen.cells(0..seen.points.rows(), tasks).len())
            .collect()
    }

    pub fn solve(&self, alpha: f64, context: &Context<'_>) -> Result<Solution> {
        match &self.0 {
            Layout::Kronecker(system) => system.solve(alpha, context),
            Layout::Cells(system) => system.solve(alpha, context),
        }
    }

    /// The fit at α, at new inputs.
    pub fn predict(
        &self,
        network: &Network,
        seen: &Observations,
        alpha: f64,
        x: &Matrix,
        context: &Context<'_>,
    ) -> Result<Matrix> {
        let solution = self.solve(alpha, context)?;
        let values = network.kernel.gram(&seen.points)?.apply_at(x, &solution.coefficients)?;
        Ok(values.mapped(|_, j, value| value + solution.intercept[j]))
    }

    /// Exact leave-one-out residuals or, if `generalised`, those with every leverage replaced by
    /// the mean.
    pub fn leave_out(&self, alpha: f64, generalised: bool) -> Result<LeftOut> {
        match &self.0 {
            Layout::Kronecker(system) => system.leave_out(alpha, generalised),
            Layout::Cells(system) => system.leave_out(alpha, generalised),
        }
    }

    /// The posterior variance of each task at each row, where the noise has variance ρ.
    pub fn variance(&self, alpha: f64, x: MatrixView<'_>) -> Result<Matrix> {
        match &self.0 {
            Layout::Kronecker(system) => system.variance(alpha, x),
            Layout::Cells(system) => system.variance(alpha, x),
        }
    }
}

/// Rows of a block of variances.
const VARIANCE_ROWS: usize = 512;

/// Whether a row holds all but a rounding error of `total`.
fn is_everything(held: f64, total: f64) -> bool {
    held >= total * (1.0 - 1e-12)
}
