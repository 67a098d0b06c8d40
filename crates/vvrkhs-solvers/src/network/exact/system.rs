//! A network's linear system, in the layout that suits its kernel and its gaps.

use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};

use super::block::{Backend, Factors};
use super::cells::CellSystem;
use super::kronecker::KroneckerSystem;
use super::solution::Solution;
use crate::network::problem::Network;
use crate::rows::Observations;

/// A network's linear system, ready to solve at any α.
pub(crate) struct System<'a>(Layout<'a>);

enum Layout<'a> {
    Kronecker(Box<KroneckerSystem<'a>>),
    Cells(CellSystem<'a>),
}

impl<'a> System<'a> {
    /// Keeps the Kronecker structure if there is one and `structured` allows it.
    pub(crate) fn new(
        network: &'a Network,
        observations: &'a Observations,
        backend: Backend,
        structured: bool,
        context: &Context<'_>,
    ) -> Result<Self> {
        Ok(Self(match (network.kernel.as_separable(), network.rotation()?) {
            (Some((kernel, _)), Some(rotation)) if structured && observations.is_complete() => {
                Layout::Kronecker(Box::new(KroneckerSystem::new(
                    kernel,
                    rotation,
                    network,
                    observations,
                    backend,
                    context,
                )?))
            }
            _ => Layout::Cells(CellSystem::new(network, observations, backend, context)?),
        }))
    }

    /// The sizes of the systems that [`System::new`] would set up.
    pub(crate) fn sizes(
        network: &Network,
        observations: &Observations,
        structured: bool,
    ) -> Vec<usize> {
        if structured && network.kernel.as_separable().is_some() && observations.is_complete() {
            return vec![observations.points.rows()];
        }
        network
            .kernel
            .task_groups()
            .iter()
            .map(|tasks| observations.cells(0..observations.points.rows(), tasks).len())
            .collect()
    }

    pub(crate) fn solve(&self, alpha: f64, context: &Context<'_>) -> Result<Solution> {
        match &self.0 {
            Layout::Kronecker(system) => system.solve(alpha, context),
            Layout::Cells(system) => system.solve(alpha, context),
        }
    }

    /// The fit at α, at new inputs.
    pub(crate) fn predict(
        &self,
        network: &Network,
        observations: &Observations,
        alpha: f64,
        x: &Matrix,
        context: &Context<'_>,
    ) -> Result<Matrix> {
        let solution = self.solve(alpha, context)?;
        let values =
            network.kernel.gram(&observations.points)?.apply_at(x, &solution.coefficients)?;
        Ok(values.mapped(|_, j, value| value + solution.intercept[j]))
    }

    /// Exact leave-one-out residuals or, if `generalised`, those with every leverage replaced by
    /// the mean (Golub, Heath and Wahba, 1979).
    /// A residual is NaN where nothing would be left to estimate an intercept from.
    pub(crate) fn leave_out(&self, alpha: f64, generalised: bool) -> Result<Vec<f64>> {
        match &self.0 {
            Layout::Kronecker(system) => system.leave_out(alpha, generalised),
            Layout::Cells(system) => system.leave_out(alpha, generalised),
        }
    }

    /// The posterior covariances, with the tasks of one row together, where the noise has variance ρ.
    pub(crate) fn covariances(&self, alpha: f64, kept: &Factors, x: &Matrix) -> Result<Matrix> {
        match &self.0 {
            Layout::Kronecker(system) => system.covariances(alpha, kept, x),
            Layout::Cells(system) => system.covariances(alpha, kept, x),
        }
    }

    /// The posterior variance of each task at each row, where the noise has variance ρ.
    pub(crate) fn variance(&self, alpha: f64, kept: &Factors, x: MatrixView<'_>) -> Result<Matrix> {
        match &self.0 {
            Layout::Kronecker(system) => system.variance(alpha, kept, x),
            Layout::Cells(system) => system.variance(alpha, kept, x),
        }
    }
}
