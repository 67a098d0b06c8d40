//! Choosing a network's route, and taking an exact one.

use vvrkhs_kernels::internal::linalg;
use vvrkhs_kernels::{Error, Result};

use super::exact::{Backend, System};
use super::job::Job;
use super::model::{Function, NetworkModel, Solved, Support};
use super::problem::Network;
use crate::defaults::ridge::{MOST_DIRECT, MOST_EXACT, TOLERANCE};
use crate::rows::Observations;
use crate::settings::Route;

/// The route, with its backend if it is exact.
pub(super) fn route(
    job: &Job<'_>,
    network: &Network,
    observations: &Observations,
) -> Result<(Route, Option<Backend>)> {
    let forced = job.settings.route;
    let structured = network.kernel.as_separable().is_some()
        && observations.is_complete()
        && forced != Some(Route::Cholesky);
    if forced == Some(Route::Kronecker) && !structured {
        return Err(Error::Unsupported(
            "the Kronecker route needs a separable kernel and every output observed".into(),
        ));
    }
    let sizes = System::sizes(network, observations, structured);
    let (largest, total) = (sizes.iter().copied().max().unwrap_or(0), sizes.iter().sum::<usize>());
    let memory = |backend: Backend| sizes.iter().map(|&size| backend.memory(size)).sum::<f64>();
    let fits = |backend| memory(backend) <= job.context.capacity();

    let factorisations = if structured {
        network.rotation()?.map_or(1, |rotation| rotation.groups().len())
    } else {
        1
    };
    let direct = if factorisations > 20 && fits(Backend::Eigen) {
        Backend::Eigen
    } else {
        Backend::Cholesky
    };
    let direct = (if structured { Route::Kronecker } else { Route::Cholesky }, direct);
    let rank = (largest / 10)
        .clamp(64, 2000)
        .min((job.context.capacity() / 3.0 / total as f64) as usize)
        .max(16);
    let iterative = (
        Route::ConjugateGradients,
        Backend::Iterative { rank, tolerance: job.settings.tolerance.unwrap_or(TOLERANCE) },
    );
    let whole = job.rows.whole;
    let (route, backend) = match forced {
        Some(Route::Kronecker | Route::Cholesky) => direct,
        Some(Route::ConjugateGradients) => iterative,
        Some(route) => return Ok((route, None)),
        None if whole && largest <= MOST_DIRECT && fits(direct.1) => direct,
        None if !job.settings.preset.may_approximate
            || (whole && largest <= MOST_EXACT && fits(iterative.1)) =>
        {
            iterative
        }
        None => return Ok((Route::Nystrom, None)),
    };
    job.context
        .reserve(&format!("an exact fit of {total} distinct observations"), memory(backend))?;
    Ok((route, Some(backend)))
}

pub(super) fn solve(
    job: &Job<'_>,
    network: &Network,
    observations: Observations,
    route: Route,
    backend: Backend,
    alpha: f64,
) -> Result<Solved> {
    job.context.step("solving", 0, None)?;
    let solution =
        System::new(network, &observations, backend, route != Route::Cholesky, job.context)?
            .solve(alpha, job.context)?;

    let c = &solution.coefficients;
    // A cell's residual is αρc/w, so neither sum needs the kernel.
    let (mut fitted, mut misfit) = (0.0, 0.0);
    for (i, j) in observations.cells(0..c.rows(), &(0..c.cols()).collect::<Vec<_>>()) {
        fitted += alpha * c[(i, j)] * observations.mean[(i, j)];
        misfit += (alpha * c[(i, j)]).powi(2) * network.noise[j] / observations.weight[(i, j)];
    }
    let scatter: f64 = observations
        .scatter
        .mapped(|_, j, squares| squares / network.noise[j])
        .as_slice()
        .iter()
        .sum();
    let count = observations.weight.as_slice().iter().sum::<f64>() / observations.unit;
    let mut intercept = solution.intercept;
    linalg::add_scaled(&mut intercept, 1.0, &job.centres());
    let (centres, coefficients) = (observations.points, solution.coefficients);
    let model = NetworkModel {
        network: network.clone(),
        alpha,
        function: Function::Expansion { centres, coefficients },
        intercept,
        support: Support { points: None, weights: observations.weight, observations: count },
        noise_variance: network.noise_variance(fitted + scatter, count),
        updatable: None,
        caches: Default::default(),
    };
    Ok(Solved {
        model,
        penalised_squares: fitted + scatter,
        norm: ((fitted - misfit) / alpha).max(0.0).sqrt(),
        jitter: solution.jitter,
        convergence: solution.convergence,
        rank: None,
    })
}
