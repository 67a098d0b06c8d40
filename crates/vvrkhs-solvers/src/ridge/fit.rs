//! From settings and rows to a model: tune, choose a route, solve.

use vvrkhs_kernels::internal::{check, linalg, stats};
use vvrkhs_kernels::{Context, Error, Result};

use super::candidates::Tuner;
use super::model::{Function, Solved};
use super::validation::{Errors, Validator, default_path};
use super::{MultiTaskRidge, RidgeModel, Validation, on_features};
use crate::data::Sample;
use crate::exact::{Backend, Network, System};
use crate::internal::source::{SAMPLE_ROWS, Source, Totals};
use crate::observations::{Observations, task_moments};
use crate::{KernelChoice, Route};

/// Past this size conjugate gradients beat a factorisation.
const MOST_DIRECT: usize = 4000;
/// Past this size a low-rank route is the default.
const MOST_EXACT: usize = 20_000;
const MOST_ITERATIVE: usize = 100_000;
/// The cells on which rival kernels are compared.
const CONTEST_SIZE: usize = 1000;

/// What the stages of a fit share.
pub(super) struct Job<'a> {
    pub(super) settings: &'a MultiTaskRidge,
    pub(super) source: Source<'a>,
    pub(super) totals: Totals,
    pub(super) sample: Sample,
    /// Each task's centre, and the unit in which its errors count.
    pub(super) outputs: Vec<(f64, f64)>,
    pub(super) seed: u64,
    pub(super) context: &'a Context<'a>,
}

pub(super) fn fit(
    settings: &MultiTaskRidge,
    source: Source<'_>,
    context: &Context<'_>,
) -> Result<RidgeModel> {
    let job = Job::new(settings, source, context)?;
    let canonical = job.sample.canonical();
    let (networks, mut tuned) =
        Tuner { settings, sample: &canonical, outputs: &job.outputs, context }.candidates()?;
    let network = job.winner(networks, &canonical)?;
    let seen = Observations::new(&canonical, job.outputs.len(), |j, y| y - job.outputs[j].0);
    let (route, backend) = job.route(&network, &seen)?;

    // With λ given, validation only informs, so it runs only where it is quick or was asked for.
    let small =
        System::sizes(&network, &seen, true).iter().sum::<usize>() <= 2000 && route.is_exact();
    let (alpha, errors) = match settings.fixed_lambda() {
        Some(lambda) if settings.validation.is_none() && !small => {
            (lambda * job.totals.weight, None)
        }
        _ => {
            let rank = (!route.is_exact()).then(|| on_features::rank(&job));
            let rows =
                if route.is_exact() { usize::MAX } else { job.rows_for(MOST_EXACT, &network) };
            let (alpha, errors) = job.validate(&network, &canonical, rows, rank)?;
            (alpha, Some(errors))
        }
    };
    tuned.extend(settings.fixed_lambda().is_none().then_some("lambda"));
    let solved = match backend {
        Some(backend) => job.solve_exactly(&network, seen, route, backend, alpha)?,
        None => on_features::solve(&job, &network, &canonical, route, alpha)?,
    };
    RidgeModel::assemble(&job, network, solved, route, alpha, errors, &tuned)
}

impl<'a> Job<'a> {
    fn new(
        settings: &'a MultiTaskRidge,
        source: Source<'a>,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let mut totals = source.survey(true, context)?;
        if let Some(KernelChoice::Operator(kernel)) = &settings.kernel
            && kernel.tasks() > totals.observed.len()
            && !totals.complete
        {
            totals.observed.resize(kernel.tasks(), 0.0);
        }
        let m = check::count("the number of columns of y", totals.observed.len(), 1, usize::MAX)?;
        settings.validate(m)?;
        settings.kernel.iter().try_for_each(|kernel| kernel.check_rows(source))?;
        if let Some(task) = totals
            .observed
            .iter()
            .position(|&weight| weight == 0.0)
            .filter(|_| settings.has_intercept())
        {
            return Err(Error::invalid(
                &format!("the number of observed values of task {task}"),
                0,
                "its intercept needs one",
            ));
        }
        let exact = settings.forced_route().map_or(settings.is_plain(), Route::is_exact);
        if exact && totals.rows > MOST_ITERATIVE {
            context.reserve(
                &format!("an exact fit of {} rows", totals.rows),
                Backend::Cholesky.memory(totals.rows),
            )?;
        }
        // Merging rows by their inputs takes a few tables of rows by tasks.
        let affordable = (context.capacity() / 12.0 / m as f64) as usize;
        let seed = settings.seed.unwrap_or(0);
        let mut sample = source.sample(
            &totals,
            if exact { usize::MAX } else { SAMPLE_ROWS.min(affordable.max(1000)) },
            seed,
            context,
        )?;

        if let Some((map, [low, high])) = settings.target {
            sample.y.update(|_, _, y| map.forward(y).max(low).min(high));
        }
        let moments = task_moments(&sample.canonical(), m);
        let pooled =
            moments.iter().fold(0.0, |norm: f64, moment| norm.hypot(moment.1)) / (m as f64).sqrt();
        let as_given =
            settings.is_plain() || matches!(settings.kernel, Some(KernelChoice::Operator(_)));
        // A few values say little of a task's spread, so the tasks of a long table lean on the others'.
        let trust = |j: usize| {
            if totals.complete { 1.0 } else { totals.observed[j] / (totals.observed[j] + 5.0) }
        };
        let output = |(j, &(mean, deviation)): (usize, &(f64, f64))| {
            let own = if as_given || deviation == 0.0 {
                pooled
            } else {
                deviation.powf(trust(j)) * pooled.powf(1.0 - trust(j))
            };
            (if settings.has_intercept() { mean } else { 0.0 }, if own > 0.0 { own } else { 1.0 })
        };
        let outputs = moments.iter().enumerate().map(output).collect();
        Ok(Self { settings, source, totals, sample, outputs, seed, context })
    }

    pub(super) fn validation(&self) -> Validation {
        let grouped = self
            .sample
            .groups
            .as_ref()
            .is_some_and(|groups| groups.iter().any(|&group| group != groups[0]));
        self.settings.validation.unwrap_or(if grouped {
            Validation::Grouped(5)
        } else {
            Validation::LeaveOneOut
        })
    }

    /// The rows that make a system of about this size.
    pub(super) fn rows_for(&self, size: usize, network: &Network) -> usize {
        let cells = self.totals.observed.iter().sum::<f64>() / self.totals.weight;
        if self.totals.complete && network.kernel.as_separable().is_some() {
            size
        } else {
            (size as f64 / cells).ceil() as usize
        }
    }

    /// The best α on at most `rows` rows. It carries over to more, as a noise variance does.
    fn validate(
        &self,
        network: &Network,
        canonical: &Sample,
        rows: usize,
        rank: Option<usize>,
    ) -> Result<(f64, Errors)> {
        let ordered = if matches!(self.validation(), Validation::Forward(_)) {
            &self.sample
        } else {
            canonical
        };
        let mut alphas = match self
            .settings
            .fixed_lambda()
            .map(|lambda| vec![lambda])
            .or(self.settings.lambdas.clone())
        {
            Some(lambdas) => lambdas.iter().map(|lambda| lambda * self.totals.weight).collect(),
            None => default_path(network, canonical)?,
        };
        alphas.sort_by(f64::total_cmp);
        self.validator(&ordered.subset(rows, self.seed), rank).best(network, &alphas)
    }

    fn validator<'b>(&'b self, sample: &'b Sample, rank: Option<usize>) -> Validator<'b> {
        Validator {
            validation: self.validation(),
            sample,
            outputs: &self.outputs,
            rank,
            seed: self.seed,
            context: self.context,
        }
    }

    fn winner(&self, mut networks: Vec<Network>, canonical: &Sample) -> Result<Network> {
        if networks.len() == 1 {
            return Ok(networks.remove(0));
        }
        let score = |network: &Network| {
            let (_, errors) =
                self.validate(network, canonical, self.rows_for(CONTEST_SIZE, network), None)?;
            Ok(self.validator(canonical, None).score(&errors))
        };
        let scores = networks.iter().map(score).collect::<Result<Vec<f64>>>()?;
        Ok(networks.swap_remove(stats::least(&scores)))
    }

    /// The route, with its backend if it is exact.
    fn route(&self, network: &Network, seen: &Observations) -> Result<(Route, Option<Backend>)> {
        let forced = self.settings.forced_route();
        let structured = network.kernel.as_separable().is_some()
            && seen.is_complete()
            && forced != Some(Route::Cholesky);
        if forced == Some(Route::Kronecker) && !structured {
            return Err(Error::Unsupported(
                "the Kronecker route needs a separable kernel and every output observed".into(),
            ));
        }
        let sizes = System::sizes(network, seen, structured);
        let (largest, total) =
            (sizes.iter().copied().max().unwrap_or(0), sizes.iter().sum::<usize>());
        let memory = |backend: Backend| sizes.iter().map(|&size| backend.memory(size)).sum::<f64>();
        let fits = |backend| memory(backend) <= self.context.capacity();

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
            .min((self.context.capacity() / 3.0 / total as f64) as usize)
            .max(16);
        let iterative = (
            Route::ConjugateGradients,
            Backend::Iterative { rank, tolerance: self.settings.tolerance.unwrap_or(1e-8) },
        );
        let whole = self.sample.rows() == self.totals.rows;
        let (route, backend) = match forced {
            Some(Route::Kronecker | Route::Cholesky) => direct,
            Some(Route::ConjugateGradients) => iterative,
            Some(route) => return Ok((route, None)),
            None if whole && largest <= MOST_DIRECT && fits(direct.1) => direct,
            None if self.settings.is_plain()
                || (whole && largest <= MOST_EXACT && fits(iterative.1)) =>
            {
                iterative
            }
            None => return Ok((Route::Nystrom, None)),
        };
        self.context
            .reserve(&format!("an exact fit of {total} distinct observations"), memory(backend))?;
        Ok((route, Some(backend)))
    }

    fn solve_exactly(
        &self,
        network: &Network,
        seen: Observations,
        route: Route,
        backend: Backend,
        alpha: f64,
    ) -> Result<Solved> {
        self.context.step("solving", 0, None)?;
        let solution =
            System::new(network, &seen, backend, route != Route::Cholesky, self.context)?
                .solve(alpha, self.context)?;

        let c = &solution.coefficients;
        // A cell's residual is αρc/w, so neither sum needs the kernel.
        let (mut fitted, mut misfit) = (0.0, 0.0);
        for (i, j) in seen.cells(0..c.rows(), &(0..c.cols()).collect::<Vec<_>>()) {
            fitted += alpha * c[(i, j)] * seen.mean[(i, j)];
            misfit += (alpha * c[(i, j)]).powi(2) * network.noise[j] / seen.weight[(i, j)];
        }
        let scatter: f64 =
            seen.scatter.mapped(|_, j, squares| squares / network.noise[j]).as_slice().iter().sum();
        let freedom = seen.weight.as_slice().iter().sum::<f64>() / seen.unit;
        let mut intercept = solution.intercept;
        linalg::add_scaled(
            &mut intercept,
            1.0,
            &self.outputs.iter().map(|output| output.0).collect::<Vec<_>>(),
        );
        Ok(Solved {
            function: Function::Expansion {
                centres: seen.points,
                coefficients: solution.coefficients,
            },
            intercept,
            support: (None, seen.weight),
            penalised_squares: fitted + scatter,
            norm: ((fitted - misfit) / alpha).max(0.0).sqrt(),
            freedom,
            jitter: solution.jitter,
            convergence: solution.convergence,
            rank: None,
            sums: None,
        })
    }
}
