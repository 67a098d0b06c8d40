//! An exact Gaussian process in each cell, for what the global weights leave out.
//!
//! On the cell's rows, α = (R + noise)⁻¹(y − Φβ), where R is the kernel less its Nyström part. The mean at x is then
//! φ(x)β + R(x, rows)α, which is one kernel expansion on the inducing points and those rows.

use vvrkhs_kernels::internal::mixed::{Covariance, Factor, InverseRoot, Mapped};
use vvrkhs_kernels::internal::{Lazy, linalg};
use vvrkhs_kernels::{Matrix, Result};

use super::blocks::PriorBlocks;
use super::likelihood::Marginals;
use crate::defaults::cells::VARIANCE_OVERLAP;

#[derive(Debug, Clone)]
pub(crate) struct Cell {
    /// Stored points, its own last.
    pub(crate) rows: Vec<usize>,
    /// Of the first inducing points and then of those rows, with a column for each output.
    pub(crate) coefficients: Matrix,
    /// The variance is that given the last so many rows. Farther ones are screened off by them, and cost their square.
    pub(crate) nearest: usize,
    pub(crate) root: Lazy<InverseRoot>,
    /// The expansion at its own rows, which only the fit knows.
    pub(super) fitted: Matrix,
}

/// What every cell is solved from, in units in which the output scale is 1.
pub(super) struct Problem<'a> {
    pub(super) prior: &'a PriorBlocks<'a>,
    /// The weights of the Nyström features.
    pub(super) weights: &'a Matrix,
    /// y − Φβ, and the variance of its noise.
    pub(super) residuals: &'a Marginals,
}

impl Problem<'_> {
    /// With each own row's residual and the function's variance there, were the row left out and β fixed.
    pub(super) fn solve(&self, own: &[usize], overlap: &[usize]) -> Result<(Cell, Marginals)> {
        let rows = [overlap, own].concat();
        let (points, residuals) = (self.prior.points.select(&rows), self.residuals.select(&rows));
        let features = self.prior.features(&rows)?;
        let factor =
            Covariance { points: &points, features: Some(&features), noises: &residuals.variances }
                .factor()?;
        let (alphas, precisions) =
            (factor.solve(&residuals.means), factor.last_precisions(own.len()));

        let mut of_inducing = self.weights.clone();
        linalg::add_product(of_inducing.mat_mut(), -1.0, features.t(), alphas.mat());
        self.prior.inducing.root.solve_upper(of_inducing.mat_mut());
        let coefficients = [of_inducing.as_slice(), alphas.as_slice()].concat();
        let coefficients =
            Matrix::new(of_inducing.rows() + rows.len(), alphas.cols(), coefficients)?;
        let global =
            linalg::product(features.mat().subrows(overlap.len(), own.len()), self.weights.mat());
        let fitted = global.mapped(|i, k, global| {
            let row = overlap.len() + i;
            global + residuals.means[(row, k)] - residuals.variances[row] * alphas[(row, k)]
        });
        let nearest = own.len() + overlap.len().min(VARIANCE_OVERLAP);
        let cell = Cell { fitted, ..Cell::new(nearest, rows, coefficients) };
        let local = cell
            .variance_factor(&self.prior.points, &self.residuals.variances)?
            .last_precisions(own.len());
        let variance = |(precision, noise): (&f64, &f64)| (1.0 / precision - noise).max(0.0);
        let leave_one_out = Marginals {
            means: Matrix::from_fn(own.len(), alphas.cols(), |i, k| {
                alphas[(overlap.len() + i, k)] / precisions[i]
            }),
            variances: local
                .iter()
                .zip(&residuals.variances[overlap.len()..])
                .map(variance)
                .collect(),
        };
        Ok((cell, leave_one_out))
    }
}

impl Cell {
    pub(crate) fn new(nearest: usize, rows: Vec<usize>, coefficients: Matrix) -> Self {
        Self { rows, coefficients, nearest, root: Lazy::default(), fitted: Matrix::default() }
    }

    /// The rows that are [`fitted`](Self::fitted).
    pub(super) fn own(&self) -> &[usize] {
        &self.rows[self.rows.len() - self.fitted.rows()..]
    }

    /// Of the whole kernel plus the noise, on the nearest rows.
    pub(super) fn variance_factor(
        &self,
        points: &Mapped,
        noises: &[f64],
    ) -> Result<Box<dyn Factor>> {
        let rows = &self.rows[self.rows.len() - self.nearest..];
        let noises = Vec::from_iter(rows.iter().map(|&row| noises[row]));
        Covariance { points: &points.select(rows), features: None, noises: &noises }.factor()
    }
}
