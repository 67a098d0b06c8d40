//! A network's low-rank routes.

use vvrkhs_kernels::internal::{all_cells, check, linalg};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::job::Job;
use super::low_rank::{Fit, Regression, Sums, Whitened};
use super::model::{Function, NetworkModel, Solved, Support, Updatable};
use super::problem::Network;
use crate::defaults::ridge::{RANK, SUPPORT};
use crate::rows::{Observations, TrainingSet};
use crate::select::long_form;
use crate::settings::Route;

/// Square matrices of the rank's size that are held at once.
const SQUARES: f64 = 8.0;
/// Up to this rank, summing over any number of rows costs no more than iterating.
const MOST_SUMMED: usize = 400;

pub(super) fn rank(job: &Job<'_>) -> usize {
    let given = job.settings.centres.map(Matrix::rows).or(job.settings.rank);
    let affordable =
        (job.context.capacity() / (SQUARES + job.outputs.len() as f64)).sqrt() as usize;
    given.unwrap_or(RANK.min(affordable).max(32))
}

pub(super) fn solve(job: &Job<'_>, network: &Network, route: Route, alpha: f64) -> Result<Solved> {
    let (settings, context, m) = (job.settings, job.context, job.outputs.len());
    let rotation = network.rotation()?.filter(|_| job.rows.complete);
    let (rank, factors) =
        (rank(job), rotation.as_ref().map_or(1, |rotation| rotation.groups().len()));
    context.reserve(
        &format!("a fit of rank {rank}"),
        (SQUARES + factors as f64 - 1.0) * (rank as f64).powi(2),
    )?;

    let some = job.sample.subset(job.rows_for(2 * rank, network), job.seed);
    if let Some(centres) = settings.centres {
        check::count("the number of centres", centres.rows(), 1, usize::MAX)?;
        check::size(
            "the number of columns of the centres",
            centres.cols(),
            some.x.cols(),
            "that of x",
        )?;
    }
    let (kernel, candidates) =
        match (network.kernel.as_separable().filter(|_| rotation.is_some()), settings.centres) {
            (Some((kernel, _)), centres) => (kernel.clone(), centres.cloned().unwrap_or(some.x)),
            (None, Some(centres)) => (network.kernel.on_cells(), all_cells(centres, m)),
            (None, None) => (network.kernel.on_cells(), long_form(&some).x),
        };
    let most = if settings.centres.is_some() { usize::MAX } else { rank };
    let map = Whitened::choose_map(route, &kernel, &candidates, most, job.seed, context)?;
    let centre = job.centres();
    let regression = Regression {
        map,
        rotation,
        noise: network.noise.clone(),
        centre,
        intercept: network.intercept,
    };

    // Summing costs the rank for each kernel value. Iterating sums a sketch of one row in `fold`,
    // which preconditions well from 8 rows for each centre, and then makes a few cheap passes.
    let fold = job.rows.stored_rows() / (8 * rank).max(4096);
    let (fit, sums) = if settings.updatable || fold < 3 || rank <= MOST_SUMMED {
        let sums = regression.sums(job.rows, context)?;
        (regression.solve(&sums, alpha)?, settings.updatable.then_some(sums))
    } else {
        (regression.iterate(job.rows, fold, alpha, settings.tolerance, context)?, None)
    };

    let support = job.sample.subset(job.rows_for(SUPPORT, network), job.seed);
    let mut observations = Observations::new(&support, m, |_, y| y);
    linalg::scale(observations.weight.as_mut_slice(), job.rows.weight / support.total_weight());
    let support = Support {
        points: Some(observations.points),
        weights: observations.weight,
        observations: job.rows.observed.iter().sum::<f64>() / job.rows.unit,
    };
    solved(network, alpha, regression, fit, sums, support)
}

impl Updatable {
    /// The model with `more` rows, at the same λ. Those before them had this `weight`.
    pub(crate) fn extend(
        &self,
        model: &NetworkModel,
        lambda: f64,
        weight: f64,
        more: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<Solved> {
        let mut sums = self.regression.sums(more, context)?;
        sums.add(&self.sums);
        let (total, mut support) = (weight + more.weight, model.support.clone());
        support.weights.update(|_, _, each| each * total / weight);
        support.observations += more.observed.iter().sum::<f64>() / model.unit_weight();
        let fit = self.regression.solve(&sums, lambda * total)?;
        solved(&model.network, lambda * total, self.regression.clone(), fit, Some(sums), support)
    }
}

/// Reads the model out of the regression's unknowns.
fn solved(
    network: &Network,
    alpha: f64,
    regression: Regression,
    fit: Fit,
    sums: Option<Sums>,
    support: Support,
) -> Result<Solved> {
    let (whitened, gains, m) =
        (Whitened::new(&regression.map)?, regression.gains(), regression.noise.len());
    let features = whitened.raw.count();
    let square = |k: usize, j: usize| {
        if gains[j] > 0.0 { fit.unknowns[(k, j)].powi(2) / gains[j] } else { 0.0 }
    };
    let norm = Matrix::from_fn(features, gains.len(), square).as_slice().iter().sum::<f64>().sqrt();
    let raw = whitened.raw_coefficients(fit.unknowns);
    let raw =
        regression.rotation.as_ref().map(|rotation| rotation.backward(raw.clone())).unwrap_or(raw);
    let mut intercept = regression.centre.clone();
    linalg::add_scaled(&mut intercept, 1.0, &raw.as_slice()[features * raw.cols()..]);
    let coefficients = raw.view().copy_rows(0..features);
    let function = match regression.map.centres().filter(|_| regression.rotation.is_none()) {
        // Centres that are cells predict all tasks at once through the operator kernel.
        Some(cells) => {
            let last = cells.cols() - 1;
            Function::Expansion {
                centres: Matrix::from_fn(features, last, |i, c| cells[(i, c)]),
                coefficients: Matrix::from_fn(features, m, |i, j| {
                    f64::from(cells[(i, last)] == j as f64) * coefficients[(i, 0)]
                }),
            }
        }
        None => Function::Features { map: regression.map.clone(), coefficients },
    };
    let Fit { penalised_squares, jitter, convergence, .. } = fit;
    let model = NetworkModel {
        network: network.clone(),
        alpha,
        function,
        intercept,
        noise_variance: network.noise_variance(penalised_squares, support.observations),
        support,
        updatable: sums.map(|sums| Updatable { regression, sums }),
        caches: Default::default(),
    };
    Ok(Solved { model, penalised_squares, norm, jitter, convergence, rank: Some(features) })
}
