//! The tasks' means, spreads and covariances at new rows.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, dependence};
use vvrkhs_kernels::{Matrix, MatrixView, Result};

use super::factors::Factors;
use super::pool::Pool;
use super::shares::{Shares, Views};
use crate::process::{Estimates, Process};
use crate::rows::compare;

#[derive(Debug, Clone)]
pub struct Joint(pub(crate) Arc<Fitted>);

/// Every view is of the targets as their own processes map them.
#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) own: Vec<Process>,
    pub(crate) factors: Option<Factors>,
    pub(crate) pool: Option<Pool>,
    /// For each task: at new inputs, and at incomplete ones, where other tasks' values tell of its noise too.
    pub(crate) shares: Vec<[Shares; 2]>,
    /// The sorted inputs at which some tasks were observed and others not.
    pub(crate) incomplete_inputs: Matrix,
    pub(crate) noise_correlations: Matrix,
    /// Of the fitted functions, over the training inputs.
    pub(crate) correlations: Matrix,
}

impl Fitted {
    /// For each row, which of a task's shares hold.
    fn cases(&self, x: MatrixView<'_>) -> Vec<usize> {
        let known = Vec::from_iter(self.incomplete_inputs.iter_rows());
        let is_known = |row: &[f64]| known.binary_search_by(|other| compare(other, row)).is_ok();
        x.to_matrix().iter_rows().map(|row| usize::from(is_known(row))).collect()
    }

    fn views(&self, x: MatrixView<'_>, tasks: &[usize]) -> Result<Vec<Views>> {
        let own = tasks.iter().map(|&task| self.own[task].at(x)).collect::<Result<Vec<_>>>()?;
        let takes =
            |task: usize, view: usize| self.shares[task].iter().any(|shares| shares[view] > 0.0);
        let factors = self.factors.as_ref().filter(|_| tasks.iter().any(|&task| takes(task, 1)));
        let values = factors.map(|factors| factors.at(x)).transpose()?;
        let of_task = |(&task, own): (&usize, Estimates)| {
            let mixed =
                factors.zip(values.as_ref()).map(|(factors, values)| factors.mixed(task, values));
            let pooled = self.pool.as_ref().filter(|_| takes(task, 2)).map(|pool| pool.at(x, task));
            Ok(Views { own, shared: [mixed, pooled.transpose()?] })
        };
        tasks.iter().zip(own).map(of_task).collect()
    }

    pub(super) fn at(&self, x: MatrixView<'_>, tasks: &[usize]) -> Result<Vec<Estimates>> {
        let (views, cases) = (self.views(x, tasks)?, self.cases(x));
        let combined =
            |(&task, views): (&usize, &Views)| views.combined(|row| self.shares[task][cases[row]]);
        Ok(tasks.iter().zip(&views).map(combined).collect())
    }
}

impl Joint {
    pub fn own(&self) -> &[Process] {
        &self.0.own
    }

    pub fn at(&self, x: MatrixView<'_>, tasks: &[usize]) -> Result<Vec<Estimates>> {
        self.0.at(x, tasks)
    }

    /// Of the functions, with the tasks of one row together. Each view adds its own, by its weights.
    pub(crate) fn covariances(&self, x: &Matrix) -> Result<Matrix> {
        let Fitted { own, factors, pool, shares, .. } = &*self.0;
        let tasks = own.len();
        let (views, cases) =
            (self.0.views(x.view(), &Vec::from_iter(0..tasks))?, self.0.cases(x.view()));
        let root = |cell: usize| {
            let (row, task) = (cell / tasks, cell % tasks);
            views[task].weights(row, shares[task][cases[row]]).map(f64::sqrt)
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
        let mut add = |view: usize, covariances: Matrix| {
            total.update(|a, b, sum| sum + roots[a][view] * roots[b][view] * covariances[(a, b)]);
        };
        if let Some(factors) = factors {
            add(1, factors.covariances(x)?);
        }
        if let Some(pool) = pool {
            add(2, pool.covariances(x)?);
        }
        Ok(total)
    }

    pub fn describe(&self) -> String {
        let Fitted { own, factors, pool, shares, .. } = &*self.0;
        if let [only] = &own[..] {
            return only.describe();
        }
        let percent = |view: usize| {
            100.0 * shares.iter().map(|shares| shares[0][view]).sum::<f64>() / own.len() as f64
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
        let Fitted {
            own,
            factors,
            pool,
            shares,
            incomplete_inputs,
            noise_correlations,
            correlations,
        } = &*self.0;
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        let (tasks, columns) = (
            check::count("the number of tasks", own.len(), 1, usize::MAX)?,
            incomplete_inputs.cols(),
        );
        same("the number of shares", shares.len(), tasks)?;
        shares
            .as_flattened()
            .as_flattened()
            .iter()
            .try_for_each(|&share| check::within("a share", share, 0.0, 1.5).map(drop))?;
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
