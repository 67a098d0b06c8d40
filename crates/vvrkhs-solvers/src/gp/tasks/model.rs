//! The tasks' means, spreads and covariances at new rows.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, dependence};
use vvrkhs_kernels::{Matrix, MatrixView, Result};

use super::digests::Digests;
use super::factors::Factors;
use super::pool::Pool;
use super::stacking::{ALONE, Experts, Weights};
use crate::gp::{Estimates, Regressor};

/// Every expert is of the targets as their own processes map them.
#[derive(Debug, Clone)]
pub struct Joint {
    pub own: Vec<Arc<dyn Regressor>>,
    pub(crate) factors: Option<Factors>,
    pub(crate) pool: Option<Pool>,
    /// For each task: at new inputs, and at incomplete ones, where other tasks' values tell of its noise too.
    pub(crate) stacking: Vec<[Weights; 2]>,
    /// Whether the stacking weights give way where a task has no rows. They do not in a model of format 2.
    pub(crate) defers: bool,
    /// The inputs at which some tasks were observed and others not.
    pub(crate) incomplete_inputs: Digests,
    pub(crate) noise_correlations: Matrix,
    /// Of the fitted functions, over the training inputs.
    pub(crate) correlations: Matrix,
}

impl Joint {
    /// Tasks that share nothing.
    pub fn apart(own: Vec<Arc<dyn Regressor>>) -> Self {
        Self {
            factors: None,
            pool: None,
            stacking: vec![[ALONE; 2]; own.len()],
            defers: true,
            incomplete_inputs: Digests::default(),
            noise_correlations: Matrix::identity(own.len()),
            correlations: Matrix::identity(own.len()),
            own,
        }
    }

    /// For each row, which of a task's stacking weights hold.
    fn cases(&self, x: MatrixView<'_>) -> Vec<usize> {
        (0..x.rows()).map(|row| usize::from(self.incomplete_inputs.contains(x, row))).collect()
    }

    fn experts(&self, x: MatrixView<'_>, tasks: &[usize]) -> Result<Vec<Experts>> {
        let own = tasks.iter().map(|&task| self.own[task].at(x)).collect::<Result<Vec<_>>>()?;
        let takes = |task: usize, expert: usize| {
            self.stacking[task].iter().any(|stacking| stacking[expert] > 0.0)
        };
        let factors = self.factors.as_ref().filter(|_| tasks.iter().any(|&task| takes(task, 1)));
        let values = factors.map(|factors| factors.at(x)).transpose()?;
        let of_task = |(&task, own): (&usize, Estimates)| {
            let mixed =
                factors.zip(values.as_ref()).map(|(factors, values)| factors.mixed(task, values));
            let pooled = self.pool.as_ref().filter(|_| takes(task, 2)).map(|pool| pool.at(x, task));
            Ok(Experts { own, shared: [mixed, pooled.transpose()?], defers: self.defers })
        };
        tasks.iter().zip(own).map(of_task).collect()
    }

    pub fn at(&self, x: MatrixView<'_>, tasks: &[usize]) -> Result<Vec<Estimates>> {
        let (experts, cases) = (self.experts(x, tasks)?, self.cases(x));
        let combined = |(&task, experts): (&usize, &Experts)| {
            experts.combined(|row| self.stacking[task][cases[row]])
        };
        Ok(tasks.iter().zip(&experts).map(combined).collect())
    }

    /// In the targets' own units. Only a task that is stacked needs variances for that.
    pub(crate) fn means(&self, x: MatrixView<'_>, tasks: &[usize]) -> Result<Vec<Vec<f64>>> {
        let is_alone =
            |task: usize| self.stacking[task].iter().all(|weights| weights[1..] == ALONE[1..]);
        let stacked = Vec::from_iter(tasks.iter().copied().filter(|&task| !is_alone(task)));
        let mut stacked = self.at(x, &stacked)?.into_iter();
        let of_task = |&task: &usize| match (!is_alone(task)).then(|| stacked.next()).flatten() {
            Some(estimates) => Ok(self.own[task].means_of(&estimates)),
            None => self.own[task].means(x),
        };
        tasks.iter().map(of_task).collect()
    }

    /// Of the functions, with the tasks of one row together. Each expert adds its own, by its weights.
    pub(crate) fn covariances(&self, x: &Matrix) -> Result<Matrix> {
        let Self { own, factors, pool, stacking, .. } = self;
        let tasks = own.len();
        let (experts, cases) =
            (self.experts(x.view(), &Vec::from_iter(0..tasks))?, self.cases(x.view()));
        let root = |cell: usize| {
            let (row, task) = (cell / tasks, cell % tasks);
            experts[task].weights(row, stacking[task][cases[row]]).map(f64::sqrt)
        };
        let roots = Vec::from_iter((0..x.rows() * tasks).map(root));
        let mut total = Matrix::zeros(roots.len(), roots.len());
        for (task, process) in own.iter().enumerate() {
            for (i, row) in process.covariances(x)?.iter_rows().enumerate() {
                for (j, covariance) in row.iter().enumerate() {
                    let (a, b) = (i * tasks + task, j * tasks + task);
                    total[(a, b)] = roots[a][0] * roots[b][0] * covariance;
                }
            }
        }
        let mut add = |expert: usize, covariances: Matrix| {
            total.update(|a, b, sum| {
                sum + roots[a][expert] * roots[b][expert] * covariances[(a, b)]
            });
        };
        if let Some(factors) = factors {
            add(1, factors.covariances(x)?);
        }
        if let Some(pool) = pool {
            add(2, pool.covariances(x)?);
        }
        Ok(total)
    }

    /// If it holds no training rows: the share of its loss that keeping them would save, on average over the tasks.
    pub fn gain_from_rows(&self) -> Option<f64> {
        let gains = self.own.iter().map(|process| process.gain_from_rows());
        Some(gains.sum::<Option<f64>>()? / self.own.len() as f64)
    }

    pub fn describe(&self) -> String {
        let Self { own, factors, pool, stacking, .. } = self;
        if let [only] = &own[..] {
            return only.describe();
        }
        let percent = |expert: usize| {
            100.0 * stacking.iter().map(|stacking| stacking[0][expert]).sum::<f64>()
                / own.len() as f64
        };
        let mut text = format!("a Gaussian process for each task ({:.0}%)", percent(0));
        text.extend(factors.as_ref().map(|factors| {
            format!(", {} as factors ({:.0}%)", factors.processes.len(), percent(1))
        }));
        text.extend(
            pool.as_ref().map(|_| format!(", one of all tasks pooled ({:.0}%)", percent(2))),
        );
        text
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Self { own, factors, pool, stacking, noise_correlations, correlations, .. } = self;
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        let tasks = check::count("the number of tasks", own.len(), 1, usize::MAX)?;
        let columns = own[0].columns();
        same("the number of stacking weights", stacking.len(), tasks)?;
        stacking
            .as_flattened()
            .as_flattened()
            .iter()
            .try_for_each(|&share| check::within("a stacking weight", share, 0.0, 1.5).map(drop))?;
        for process in own.iter().chain(factors.iter().flat_map(|factors| &factors.processes)) {
            same("the number of columns", process.columns(), columns)?;
        }
        if let Some(Factors { processes, loadings }) = factors {
            let count = check::count("the number of factors", processes.len(), 1, usize::MAX)?;
            same("the number of loadings", loadings.cols(), count + 1)?;
            same("the number of tasks with loadings", loadings.rows(), tasks)?;
        }
        if let Some(Pool { process, lines }) = pool {
            same("the number of the pool's columns", process.columns(), columns + 1)?;
            same("the number of pooled tasks", lines.len(), tasks)?;
        }
        [noise_correlations, correlations]
            .into_iter()
            .try_for_each(|matrix| dependence::validate(matrix, tasks))
    }
}
