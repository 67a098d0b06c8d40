//! From settings and rows to a model: tune, choose a route, solve.

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, MatrixView, Result};

use super::job::Job;
use super::model::RidgeModel;
use super::report::RidgeReport;
use super::settings::MultiTaskRidge;
use super::validation::{Errors, validate};
use super::{candidates, exactly, on_features};
use crate::defaults::ridge::{CONTEST_SIZE, MOST_EXACT, MOST_VALIDATED_UNASKED};
use crate::exact::{Network, System};
use crate::rows::{Data, Observations, Shards, TrainingSet};
use crate::settings::Status;

impl MultiTaskRidge {
    /// Fits one column of `y` for each task. NaN marks a missing output.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<RidgeModel> {
        self.fit_with(Data::new(x, y), &Context::new())
    }

    /// Fits data with weights, groups or tasks, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<RidgeModel> {
        context.run(|| self.fit_rows(&self.intake().read(data, context)?, context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<RidgeModel> {
        context.run(|| self.fit_rows(&self.intake().read_shards(shards, context)?, context))
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<RidgeModel> {
        self.directions().require_process(self.takes_processes(rows.tasks()))?;
        if self.search().learns() {
            self.fit_and_test(rows, context)
        } else {
            self.fit_network(rows, context)
        }
    }

    pub(super) fn fit_network(
        &self,
        rows: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<RidgeModel> {
        let job = Job::new(self, rows, context)?;
        let (networks, mut tuned) = candidates::networks(&job)?;
        let network = winner(&job, networks)?;
        let observations =
            Observations::new(&job.sample, job.tasks(), |j, y| y - job.outputs[j].centre);
        let (route, backend) = exactly::route(&job, &network, &observations)?;

        let size: usize = System::sizes(&network, &observations, true).iter().sum();
        let informs =
            self.validation.is_some() || (size <= MOST_VALIDATED_UNASKED && route.is_exact());
        let (alpha, errors) = match self.fixed_lambda() {
            Some(lambda) if !informs => (lambda * rows.weight, None),
            _ => {
                let rank = (!route.is_exact()).then(|| on_features::rank(&job));
                let most =
                    if route.is_exact() { usize::MAX } else { job.rows_for(MOST_EXACT, &network) };
                let (alpha, errors) = validate(&job, &network, most, rank)?;
                (alpha, Some(errors))
            }
        };
        tuned.extend(self.fixed_lambda().is_none().then_some("lambda"));
        let solved = match backend {
            Some(backend) => exactly::solve(&job, &network, observations, route, backend, alpha)?,
            None => on_features::solve(&job, &network, route, alpha)?,
        };
        // The solver's own figures are filled in with its solution.
        let report = RidgeReport {
            status: Status::Converged,
            route,
            kernel: network.kernel.to_string(),
            lambda: self.fixed_lambda().unwrap_or(alpha / rows.weight),
            tuned: tuned.iter().map(ToString::to_string).collect(),
            plain: self.plain == Some(true) && !network.intercept,
            rows: rows.rows,
            total_weight: rows.weight,
            objective: 0.0,
            rkhs_norm: 0.0,
            iterations: 0,
            residual: 0.0,
            jitter: 0.0,
            rank: None,
            validation: errors.is_some().then(|| job.validation()),
            validation_rmse: errors.as_ref().map_or(Vec::new(), Errors::rmse),
        };
        RidgeModel::new(network, solved, report)
    }
}

fn winner(job: &Job<'_>, mut networks: Vec<Network>) -> Result<Network> {
    if networks.len() == 1 {
        return Ok(networks.remove(0));
    }
    let score = |network: &Network| {
        let (_, errors) = validate(job, network, job.rows_for(CONTEST_SIZE, network), None)?;
        Ok(errors.score(&job.outputs))
    };
    let scores = networks.iter().map(score).collect::<Result<Vec<f64>>>()?;
    Ok(networks.swap_remove(stats::least(&scores)))
}
