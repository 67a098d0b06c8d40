//! A separable kernel with every output observed: rotated, each task is a scalar problem
//! (Baldassarre, Rosasco, Barla and Verri, 2012).

use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Context, Kernel, Matrix, MatrixView, Result};

use super::block::{Backend, Block, Factors};
use super::solution::{Solution, VARIANCE_ROWS, is_everything};
use crate::network::problem::{Network, Rotation};
use crate::optimise::conjugate::Convergence;
use crate::rows::Observations;

pub(super) struct KroneckerSystem<'a> {
    network: &'a Network,
    observations: &'a Observations,
    rotation: Rotation,
    block: Block,
    /// The rotated means, scaled by the block's roots.
    targets: Matrix,
}

impl<'a> KroneckerSystem<'a> {
    pub(super) fn new(
        kernel: &Kernel,
        rotation: Rotation,
        network: &'a Network,
        observations: &'a Observations,
        backend: Backend,
        context: &Context<'_>,
    ) -> Result<Self> {
        let roots: Vec<f64> =
            observations.weight.iter_rows().map(|weights| weights[0].sqrt()).collect();

        let design = Matrix::from_fn(roots.len(), usize::from(network.intercept), |_, _| 1.0);
        let block = Block::new(
            kernel.clone(),
            observations.points.clone(),
            roots,
            design,
            backend,
            context,
        )?;
        let targets = rotation.forward(&observations.mean).mapped(|i, _, y| block.roots[i] * y);
        Ok(Self { network, observations, rotation, block, targets })
    }

    pub(super) fn solve(&self, alpha: f64, context: &Context<'_>) -> Result<Solution> {
        let (n, m) = (self.targets.rows(), self.targets.cols());
        let prepared = self.block.kernel.prepare(&self.block.rows);
        // The preconditioner holds at most a third of the budget by now.
        let gram = prepared.symmetric(&self.block.rows, context.capacity() / 4.0);
        let kernel_product = |columns: &Matrix| Ok(gram.apply(columns));
        let (mut coefficients, mut intercept) = (Matrix::zeros(n, m), Matrix::zeros(1, m));
        let (mut jitter, mut convergence) = (0.0_f64, Convergence::default());
        for (gain, columns) in self.rotation.groups() {
            let fit = self.block.fit(
                gain / alpha,
                &linalg::select_columns(&self.targets, &columns),
                &kernel_product,
                context,
            )?;
            for (at, &k) in columns.iter().enumerate() {
                (0..n).for_each(|i| coefficients[(i, k)] = fit.coefficients[(i, at)] / alpha);
                intercept[(0, k)] = fit.intercepts.column(at).iter().sum();
            }
            (jitter, convergence) = (jitter.max(fit.jitter), convergence.and(fit.convergence));
        }
        let coefficients = self
            .rotation
            .backward(coefficients)
            .mapped(|_, j, value| value / self.network.noise[j]);
        Ok(Solution {
            coefficients,
            intercept: self.rotation.backward(intercept).into_vec(),
            jitter,
            convergence,
        })
    }

    pub(super) fn leave_out(&self, alpha: f64, generalised: bool) -> Result<Vec<f64>> {
        let (observations, rows) = (self.observations, &self.observations.rows);
        let total: f64 = rows.iter().map(|row| row.weight).sum();
        let off_mean = Matrix::from_fn(rows.len(), observations.tasks(), |i, j| {
            observations.entries(&rows[i])[j].1 - observations.mean[(rows[i].point, j)]
        });
        let mut residuals = self.rotation.forward(&off_mean);
        for (gain, columns) in self.rotation.groups() {
            let smoother = self.block.smoother(gain / alpha, true)?;
            let (fitted, entry) = (
                smoother.fit(&linalg::select_columns(&self.targets, &columns)).0,
                smoother.entries(),
            );
            let slack: Vec<f64> =
                (0..self.targets.rows()).map(|point| entry(point, point)).collect();
            // One minus each row's leverage.
            let kept = |i: usize| {
                let share = rows[i].held / observations.weight[(rows[i].point, 0)];
                (1.0 - share + share * slack[rows[i].point]).max(1e-100)
            };
            let mean_kept = (0..rows.len()).map(kept).sum::<f64>() / rows.len() as f64;
            for (i, row) in rows.iter().enumerate() {
                let alone = self.network.intercept && is_everything(row.held, total);
                let kept = if alone {
                    f64::NAN
                } else if generalised {
                    mean_kept
                } else {
                    kept(i)
                };
                for (at, &k) in columns.iter().enumerate() {
                    residuals[(i, k)] = (residuals[(i, k)]
                        + fitted[(row.point, at)] / self.block.roots[row.point])
                        / kept;
                }
            }
        }
        Ok(self.rotation.backward(residuals).into_vec())
    }

    pub(super) fn covariances(&self, alpha: f64, kept: &Factors, x: &Matrix) -> Result<Matrix> {
        let (block, tasks) = (&self.block, self.targets.cols());
        let loadings = self.rotation.backward(Matrix::identity(tasks));
        let mut total = Matrix::zeros(x.rows() * tasks, x.rows() * tasks);
        for (index, (gain, columns)) in self.rotation.groups().into_iter().enumerate() {
            let design = Matrix::from_fn(x.rows(), block.design.cols(), |_, _| 1.0);
            let of_rows = block.with_factor(gain / alpha, (kept, index), |smoother| {
                block.covariances(smoother, gain / alpha, x, design)
            })?;
            let of_tasks = linalg::inner_products(loadings.select_rows(&columns).mat());
            total.update(|a, b, sum| {
                sum + of_rows[(a / tasks, b / tasks)] * of_tasks[(a % tasks, b % tasks)]
            });
        }
        Ok(total)
    }

    pub(super) fn variance(&self, alpha: f64, kept: &Factors, x: MatrixView<'_>) -> Result<Matrix> {
        let (block, mut rotated) = (&self.block, Matrix::zeros(x.rows(), self.targets.cols()));
        for (index, (gain, columns)) in self.rotation.groups().into_iter().enumerate() {
            block.with_factor(gain / alpha, (kept, index), |smoother| {
                for rows in parallel::blocks(x.rows(), VARIANCE_ROWS) {
                    let design = Matrix::from_fn(rows.len(), block.design.cols(), |_, _| 1.0);
                    let variances =
                        block.variance(smoother, gain / alpha, &x.copy_rows(rows.clone()), design);
                    for (i, variance) in rows.zip(variances) {
                        columns.iter().for_each(|&k| rotated[(i, k)] = variance);
                    }
                }
            })?;
        }
        Ok(self.rotation.backward_variances(rotated))
    }
}
