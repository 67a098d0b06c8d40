//! Tasks as mixtures of a few processes on one kernel, which makes a separable kernel with a learned task matrix.
//!
//! The factors are the directions in which both the tasks and their noise are uncorrelated, so each is fitted alone
//! (Breiman and Friedman, 1997).

use std::sync::Arc;

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::{dependence, linalg, stats};
use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};

use super::cokriging::Cokriging;
use crate::defaults::joint::{MOST_FACTORS, TRUST};
use crate::gp::likelihood::Marginals;
use crate::gp::{ProcessSettings, Regressor};
use crate::rows::TrainingSet;
use crate::select::Holdout;

#[derive(Debug, Clone)]
pub(crate) struct Factors {
    /// The shared ones, and then the remainders of the tasks that follow them.
    pub(crate) processes: Vec<Arc<dyn Regressor>>,
    /// For each task: its factor on each process, and last a constant.
    pub(crate) loadings: Matrix,
}

impl Factors {
    /// `rows` are complete, and `errors` are their left-out errors so far. It also gives what each factor is at each
    /// row without it. If no task varies there are none.
    pub(super) fn fit(
        rows: &TrainingSet<'_>,
        errors: &Matrix,
        (settings, holdout): (&ProcessSettings, &Holdout),
        context: &Context<'_>,
    ) -> Result<Option<(Self, Vec<Marginals>)>> {
        let (y, weights) = (&rows.sample.y, &rows.sample.weights);
        let means = Vec::from_iter((0..y.cols()).map(|task| stats::mean(&y.column(task), weights)));
        let noise = |task: usize| {
            let squares =
                errors.column(task).into_iter().zip(weights).filter(|(error, _)| !error.is_nan());
            let (squares, weights): (Vec<f64>, Vec<f64>) =
                squares.map(|(error, weight)| (error * error, *weight)).unzip();
            // Less would let rounding in one task hide all the others.
            stats::mean(&squares, &weights).sqrt().max(1e-4)
        };
        let noises = Vec::from_iter((0..y.cols()).map(noise));
        let counts = Vec::from_iter(weights.iter().map(|weight| weight / rows.unit));
        let correlations = dependence::correlations(errors, &counts)?
            .mapped(|a, b, correlation| if a == b { 1.0 } else { TRUST * correlation });
        let scaled = y.mapped(|_, task, value| (value - means[task]) / noises[task]);
        let white = linalg::product(scaled.mat(), dependence::power(&correlations, -0.5)?.mat());
        let total = rows.sample.total_weight();
        let covariances = linalg::inner_products(
            white.mapped(|i, _, value| value * (weights[i] / total).sqrt()).mat(),
        );
        let Eigen { values, vectors } =
            Eigen::semidefinite(&covariances)?.truncated(MOST_FACTORS, 1e-12);
        if values.first().is_none_or(|&largest| largest < 1e-12) {
            return Ok(None);
        }
        let members = linalg::product(white.mat(), vectors.mat())
            .mapped(|_, k, value| value / values[k].sqrt());
        let mut loadings = linalg::product(dependence::root(&correlations)?.mat(), vectors.mat());
        loadings.update(|task, k, loading| noises[task] * loading * values[k].sqrt());
        let fits = settings.fit_family(rows, &members, holdout, context)?.into_iter();
        let (processes, left_out) =
            fits.map(|fit| (fit.process as _, fit.held_out.function())).unzip();
        let loadings = linalg::beside(&loadings, &Matrix::from_column(means));
        Ok(Some((Self { processes, loadings }, left_out)))
    }

    /// The same, where its tasks are these among so many.
    pub(super) fn placed(self, tasks: &[usize], count: usize) -> Self {
        let mut loadings = Matrix::zeros(count, self.loadings.cols());
        for (&task, row) in tasks.iter().zip(self.loadings.iter_rows()) {
            loadings.row_mut(task).copy_from_slice(row);
        }
        Self { loadings, ..self }
    }

    pub(super) fn add_cokriged(&mut self, task: usize, fit: Cokriging) {
        let place = self.processes.len();
        self.processes.push(fit.remainder);
        let (shared, own) = fit.loadings.split_at(fit.loadings.len() - 2);
        self.loadings =
            Matrix::from_fn(self.loadings.rows(), place + 2, |row, k| match row == task {
                true if k < place => shared.get(k).copied().unwrap_or(0.0),
                true => own[k - place],
                false if k == place => 0.0,
                false => self.loadings[(row, k.min(place))],
            });
    }

    pub(super) fn at(&self, x: MatrixView<'_>) -> Result<Vec<Marginals>> {
        self.processes.iter().map(|process| Ok(process.at(x)?.function())).collect()
    }

    /// A task's mixture of the factors' values.
    pub(super) fn mixed(&self, task: usize, factors: &[Marginals]) -> Marginals {
        let (loadings, rows) = (self.loadings.row(task), factors[0].means.rows());
        let mut mixed = Marginals {
            means: Matrix::from_column(vec![loadings[factors.len()]; rows]),
            variances: vec![0.0; rows],
        };
        factors.iter().zip(loadings).for_each(|(factor, &loading)| mixed.add(loading, factor));
        mixed
    }

    /// With the tasks of one row together.
    pub(super) fn covariances(&self, x: &Matrix) -> Result<Matrix> {
        let tasks = self.loadings.rows();
        let mut total = Matrix::zeros(x.rows() * tasks, x.rows() * tasks);
        for (k, process) in self.processes.iter().enumerate() {
            let (covariances, loadings) = (process.covariances(x)?, self.loadings.column(k));
            total.update(|a, b, sum| {
                sum + covariances[(a / tasks, b / tasks)]
                    * loadings[a % tasks]
                    * loadings[b % tasks]
            });
        }
        Ok(total)
    }
}
