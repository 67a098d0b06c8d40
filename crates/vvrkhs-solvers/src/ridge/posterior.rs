//! The Gaussian process that a ridge is the mean of: its spread, covariances, draws and slopes.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{check, dependence, linalg, parallel, stats};
use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};

use super::model::{RidgeModel, moments};
use crate::defaults::ridge::{GRADIENT_STEP, MOST_COVARIED};
use crate::exact::{Backend, Factors, System};
use crate::joint::Joint;
use crate::rows::Observations;
use crate::stored::constants::{MOST_SUPPORT, SUPPORT_SEED};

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
        let x = x.into();
        self.check_inputs(x)?;
        let deviations = match self.joint() {
            Some(joint) => moments(joint, x, &Vec::from_iter(0..self.tasks()))?.1,
            None => {
                let (noise, unit) = (&self.0.network.noise, self.0.unit_weight());
                let variances =
                    self.with_system(|system, kept| system.variance(self.alpha(), kept, x))?;
                variances.mapped(|_, j, variance| {
                    (self.0.noise_variance * (variance + noise[j] / unit)).sqrt()
                })
            }
        };
        check::computed("the standard deviation", deviations.as_slice())?;
        Ok(deviations)
    }

    /// That of one task in each row.
    pub fn predict_tasks_std<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        tasks: &[usize],
    ) -> Result<Vec<f64>> {
        self.of_own_task(
            x.into(),
            tasks,
            |joint, x, task| Ok(moments(joint, x, &[task])?.1),
            |x| self.predict_std(x),
        )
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
        let x = x.to_matrix();
        let (mut covariances, noises) = match self.joint() {
            Some(joint) => in_own_units(joint, &x)?,
            None => {
                let mut covariances =
                    self.with_system(|system, kept| system.covariances(self.alpha(), kept, &x))?;
                linalg::scale(covariances.as_mut_slice(), self.0.noise_variance);
                (covariances, self.noise_levels().repeat(x.rows()))
            }
        };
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
            let mut values =
                self.0.support_points().map_or(Vec::new(), |points| points.column(column));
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
        self.joint().map(|joint| joint.own()[task].target_covariances(x)).transpose()
    }

    fn with_system(
        &self,
        work: impl FnOnce(&System<'_>, &Factors) -> Result<Matrix>,
    ) -> Result<Matrix> {
        let (observations, factors) = self.0.ready.system.get(|| Ok(self.observations()))?;
        work(
            &System::new(&self.0.network, observations, Backend::Cholesky, true, &Context::new())?,
            factors,
        )
    }

    /// The training rows, or a subset that stands for them, and room for their factors.
    fn observations(&self) -> (Observations, Factors) {
        let network = &self.0.network;
        let mut observations = Observations::of_weights(
            self.0.support_points().cloned().unwrap_or_default(),
            self.0.support.weights.clone(),
        );
        let size: usize =
            System::sizes(network, &observations, true).into_iter().max().unwrap_or(0);
        if size > MOST_SUPPORT {
            let n = observations.points.rows();
            let kept = Random::new(SUPPORT_SEED).subset(n, (n * MOST_SUPPORT / size).max(1));
            let weight = observations
                .weight
                .select_rows(&kept)
                .mapped(|_, _, weight| weight * n as f64 / kept.len() as f64);
            observations = Observations::of_weights(observations.points.select_rows(&kept), weight);
        }
        (observations, Factors::new(self.tasks(), size.min(MOST_SUPPORT), &Context::new()))
    }
}

/// The functions' covariances and the deviations of the noise, scaled as a new observation's deviation is.
fn in_own_units(joint: &Joint, x: &Matrix) -> Result<(Matrix, Vec<f64>)> {
    let tasks = joint.own().len();
    let (mut slopes, mut noises) = (vec![0.0; x.rows() * tasks], vec![0.0; x.rows() * tasks]);
    for (task, estimates) in joint.at(x.view(), &Vec::from_iter(0..tasks))?.iter().enumerate() {
        for (row, deviation) in joint.own()[task].moments(estimates).1.into_iter().enumerate() {
            let slope = deviation / estimates.spreads[row];
            (slopes[row * tasks + task], noises[row * tasks + task]) =
                (slope, slope * estimates.noises[row].sqrt());
        }
    }
    let mut covariances = joint.covariances(x)?;
    covariances.update(|a, b, covariance| slopes[a] * slopes[b] * covariance);
    Ok((covariances, noises))
}
