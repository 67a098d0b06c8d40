//! From settings and rows to a network: tune, choose a route, solve.

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Result};

use super::candidates::Candidates;
use super::exact::System;
use super::job::Job;
use super::model::Solved;
use super::problem::Network;
use super::settings::NetworkSettings;
use super::validation::validate;
use super::{exact_route, low_rank_route};
use crate::defaults::ridge::{CONTEST_SIZE, MOST_EXACT, MOST_VALIDATED_UNASKED};
use crate::rows::TrainingSet;
use crate::select::{Validation, baseline_rmse};
use crate::settings::Route;

pub(crate) struct NetworkFit {
    pub(crate) solved: Solved,
    pub(crate) route: Route,
    pub(crate) lambda: f64,
    /// The names of the settings that were chosen from the data.
    pub(crate) tuned: Vec<String>,
    pub(crate) validation: Option<Validation>,
    pub(crate) validation_rmse: Vec<Option<f64>>,
    pub(crate) baseline_rmse: Vec<Option<f64>>,
}

pub(crate) fn fit(
    settings: &NetworkSettings<'_>,
    rows: &TrainingSet<'_>,
    context: &Context<'_>,
) -> Result<NetworkFit> {
    let job = Job::new(settings, rows, context)?;
    let Candidates { networks, mut tuned, unseen } = job.candidates()?;
    let network = winner(&job, networks)?;
    let observations = job.centred(job.sample);
    let (route, backend) = exact_route::route(&job, &network, &observations)?;

    let size: usize = System::sizes(&network, &observations, true).iter().sum();
    let informs = settings.validation.is_some()
        || settings.search.learns()
        || (size <= MOST_VALIDATED_UNASKED && route.is_exact());
    let (lambda, errors) = match settings.lambda {
        Some(lambda) if !informs => (lambda, None),
        stated => {
            let rank = (!route.is_exact()).then(|| low_rank_route::rank(&job));
            let most =
                if route.is_exact() { usize::MAX } else { job.rows_for(MOST_EXACT, &network) };
            let (alpha, errors) = validate(&job, &network, most, rank, unseen.as_deref())?;
            (stated.unwrap_or(alpha / rows.weight), Some(errors))
        }
    };
    tuned.extend(settings.lambda.is_none().then_some("lambda"));
    let tuned = tuned.into_iter().map(String::from).collect();
    let alpha = lambda * rows.weight;
    let solved = match backend {
        Some(backend) => exact_route::solve(&job, &network, observations, route, backend, alpha)?,
        None => low_rank_route::solve(&job, &network, route, alpha)?,
    };
    let validation = errors.is_some().then(|| job.validation());
    let validation_rmse = errors.map_or(Vec::new(), |errors| errors.rmse());
    let some = unseen.map(|rows| job.sample.select(&rows));
    let tested = some.as_ref().unwrap_or(job.sample);
    let baseline_rmse =
        validation.map_or(Vec::new(), |_| baseline_rmse(job.sample, tested, job.tasks()));
    Ok(NetworkFit { solved, route, lambda, tuned, validation, validation_rmse, baseline_rmse })
}

fn winner(job: &Job<'_>, mut networks: Vec<Network>) -> Result<Network> {
    if networks.len() == 1 {
        return Ok(networks.remove(0));
    }
    let score = |network: &Network| {
        let (_, errors) = validate(job, network, job.rows_for(CONTEST_SIZE, network), None, None)?;
        Ok(errors.score(&job.outputs))
    };
    let scores = networks.iter().map(score).collect::<Result<Vec<f64>>>()?;
    Ok(networks.swap_remove(stats::least(&scores)))
}
