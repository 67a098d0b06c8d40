//! The Gaussian process that a ridge is the mean of: its spread, covariances, draws and slopes.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{check, dependence, linalg, parallel, stats};
use vvrkhs_kernels::{Matrix, MatrixView, Result};

use super::model::RidgeModel;
use super::posterior::{Covariances, Moment};
use crate::defaults::ridge::{GRADIENT_STEP, MOST_COVARIED};

/// What an uncertainty is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Uncertainty {
    /// The function itself, of which more rows would tell more.
    Function,
    /// New observations: the function plus noise.
    Observations,
}

impl RidgeModel {
    /// The standard deviation of a new observation of each task, noise included, under the Gaussian
    /// process that the fit is the mean of. [`noise_levels`](Self::noise_levels) has the noise alone.
    ///
    /// Unless the kernel was learned, the first call factors the training system, and keeps up to 1 GB of factors. Past 6,000
    /// distinct observations, and on low-rank routes, a weighted subset then stands for the data.
    pub fn predict_std<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        self.moments(Moment::Deviation, x.into())
    }

    /// That of one task in each row.
    pub fn predict_tasks_std<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        tasks: &[usize],
    ) -> Result<Vec<f64>> {
        self.moments_of_tasks(Moment::Deviation, x.into(), tasks)
    }

    /// The covariances of all tasks at all rows, of which there may be 16,384. Task j of row i has the index i·m + j.
    ///
    /// ```
    /// # use vvrkhs_solvers::{MultiTaskRidge, Uncertainty};
    /// let model = MultiTaskRidge::new().fit(&[0.0, 1.0, 2.0, 3.0], &[0.1, 0.9, 2.1, 2.9])?;
    /// // Far from the data, nearby rows are wrong together.
    /// let found = model.covariance(&[9.0, 9.1], Uncertainty::Function)?;
    /// assert!(found[(0, 1)] > 0.9 * found[(0, 0)]);
    /// # Ok::<(), vvrkhs_solvers::Error>(())
    /// ```
    pub fn covariance<'a>(&self, x: impl Into<MatrixView<'a>>, of: Uncertainty) -> Result<Matrix> {
        let (x, tasks) = (x.into(), self.tasks());
        self.check_inputs(x)?;
        check::count(
            "the number of rows times that of tasks",
            x.rows().saturating_mul(tasks),
            0,
            MOST_COVARIED,
        )?;
        let Covariances { function: mut covariances, noise_deviations: noises } =
            self.posterior.covariances(&x.to_matrix())?;
        if of == Uncertainty::Observations {
            let correlations = self.noise_correlations();
            for a in 0..noises.len() {
                for b in a / tasks * tasks..(a / tasks + 1) * tasks {
                    covariances[(a, b)] +=
                        noises[a] * noises[b] * correlations[(a % tasks, b % tasks)];
                }
            }
        }
        linalg::mirror(&mut covariances);
        check::computed("the covariance", covariances.as_slice())?;
        Ok(covariances)
    }

    /// `count` normal draws of all tasks at all rows together, with that [`covariance`](Self::covariance). Task j of
    /// draw k is in column k·m + j.
    pub fn sample<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        of: Uncertainty,
        count: usize,
        seed: u64,
    ) -> Result<Matrix> {
        let (x, tasks) = (x.into(), self.tasks());
        check::count(
            "the size of the result",
            count.saturating_mul(x.rows().max(1) * tasks),
            0,
            1 << 31,
        )?;
        let (covariances, means) = (self.covariance(x, of)?, self.predict(x)?);
        if x.rows() == 0 {
            return Ok(Matrix::zeros(0, count * tasks));
        }
        // Tasks may be in very different units, so it is their correlations that are factored.
        let (root, mut random) =
            (dependence::root(&dependence::of_covariances(&covariances))?, Random::new(seed));
        let draws = linalg::product(
            Matrix::from_fn(count, root.rows(), |_, _| random.normal()).mat(),
            root.mat(),
        );
        Ok(Matrix::from_fn(x.rows(), count * tasks, |row, k| {
            let cell = row * tasks + k % tasks;
            means[(row, k % tasks)]
                + covariances[(cell, cell)].max(0.0).sqrt() * draws[(k / tasks, cell)]
        }))
    }

    /// The slope of each prediction in each input, by differences over a hundred-thousandth of the input's spread. That
    /// of task j in input c is in column j·d + c. It is 0 for a category or a gap.
    pub fn gradient<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        let (x, columns) = (x.into(), self.columns());
        self.check_inputs(x)?;
        let mut gradient = Matrix::zeros(x.rows(), self.tasks() * columns);
        for column in 0..columns {
            let mut values = self.posterior.typical_inputs().column(column);
            values.retain(|value| !value.is_nan());
            let spread = if values.is_empty() {
                0.0
            } else {
                stats::moments(&values, &vec![1.0; values.len()]).1
            };
            for rows in parallel::blocks(x.rows(), 4096) {
                let moved = Matrix::from_fn(4 * rows.len(), columns, |k, c| {
                    let value = x.get(rows.start + k / 4, c);
                    let step = (GRADIENT_STEP * if spread > 0.0 { spread } else { 1.0 })
                        .max(1e-11 * value.abs());
                    if c == column { value + step * ((k % 4) as f64 - 1.5) } else { value }
                });
                let found = self.predict(&moved)?;
                for (k, row) in rows.enumerate().filter(|&(_, row)| !x.get(row, column).is_nan()) {
                    for task in 0..self.tasks() {
                        // The median of three is the central one, unless a change of neighbours makes a step there.
                        let mut slopes = [0, 1, 2].map(|step| {
                            let (from, to) = (4 * k + step, 4 * k + step + 1);
                            (found[(to, task)] - found[(from, task)])
                                / (moved[(to, column)] - moved[(from, column)])
                        });
                        slopes.sort_by(f64::total_cmp);
                        gradient[(row, task * columns + column)] = slopes[1];
                    }
                }
            }
        }
        check::computed("the gradient", gradient.as_slice())?;
        Ok(gradient)
    }

    /// The covariances of one task's function at these rows, if its kernel was learned.
    #[doc(hidden)]
    pub fn own_covariances(&self, task: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.posterior.own_covariances(task, x)
    }
}
