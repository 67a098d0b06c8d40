//! What a [`RidgeModel`](crate::RidgeModel) asks of the fitted function behind it.

use std::any::Any;
use std::fmt::Debug;

use vvrkhs_kernels::internal::parallel;
use vvrkhs_kernels::{Matrix, MatrixView, OperatorKernel, Result};

use crate::gp::Timetable;

/// Of a new observation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    Mean,
    Deviation,
}

impl Moment {
    pub(super) fn name(self) -> &'static str {
        if self == Self::Mean { "the prediction" } else { "the standard deviation" }
    }
}

/// Of all tasks at some rows. Task j of row i has the index i·m + j.
pub(crate) struct Covariances {
    pub(crate) function: Matrix,
    pub(crate) noise_deviations: Vec<f64>,
}

/// A fitted function of several tasks. Arguments arrive checked, and answers are in the targets' own units.
pub(crate) trait Posterior: Any + Debug + Send + Sync {
    /// Of the [latent](Self::to_latent) targets.
    fn kernel(&self) -> &OperatorKernel;

    /// ρⱼ, each task's noise variance relative to the others' under that kernel.
    fn relative_noise(&self) -> Vec<f64> {
        vec![1.0; self.intercept().len()]
    }

    /// For each task. It is 0 if none [is fitted](Self::fits_intercept).
    fn intercept(&self) -> &[f64];

    fn fits_intercept(&self) -> bool {
        true
    }

    /// If it has a drift in time.
    fn timetable(&self) -> Option<Timetable> {
        None
    }

    /// The column that its answers are proportional to, if there is one.
    fn exposure(&self) -> Option<usize> {
        None
    }

    /// Rows like those that were fitted.
    fn typical_inputs(&self) -> &Matrix;

    /// A column for each task.
    fn predict(&self, moment: Moment, x: MatrixView<'_>) -> Result<Matrix>;

    /// For one task in each row. A model that can answer for a task alone should do so.
    fn predict_tasks(
        &self,
        moment: Moment,
        x: MatrixView<'_>,
        tasks: &[usize],
    ) -> Result<Vec<f64>> {
        let mut values = Vec::with_capacity(tasks.len());
        for rows in parallel::blocks(x.rows(), 4096) {
            let all = self.predict(moment, x.copy_rows(rows.clone()).view())?;
            values.extend(rows.zip(all.iter_rows()).map(|(row, all)| all[tasks[row]]));
        }
        Ok(values)
    }

    fn covariances(&self, x: &Matrix) -> Result<Covariances>;

    /// Those of one task's function under its own kernel, if it has one.
    fn own_covariances(&self, _task: usize, _x: &Matrix) -> Result<Option<Matrix>> {
        Ok(None)
    }

    /// The typical standard deviation of each task's noise.
    fn noise_levels(&self) -> Vec<f64>;

    fn noise_correlations(&self) -> Matrix {
        Matrix::identity(self.intercept().len())
    }

    fn task_correlations(&self) -> Option<Matrix> {
        self.kernel().task_correlations()
    }

    /// A target less its intercept, in the units that the kernel and λ describe.
    fn to_latent(&self, task: usize, y: f64) -> f64 {
        y - self.intercept()[task]
    }

    /// The residual of the target `y` whose latent value has this `residual`.
    fn residual(&self, _task: usize, _y: f64, residual: f64) -> f64 {
        residual
    }

    /// One latent unit, near the intercept.
    fn latent_unit(&self, _task: usize) -> f64 {
        1.0
    }
}
