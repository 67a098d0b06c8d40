//! Estimating a network's error along a regularisation path of α = nλ.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::random::Random;

use super::exact::{Backend, System};
use super::job::{Job, Output};
use super::problem::Network;
use crate::defaults::ridge::PATH;
use crate::rows::{Observations, Sample};
use crate::select::path::{Walk, search};
use crate::select::{Folds, Validation};

/// The weighted squares of one task's validation errors.
#[derive(Debug, Clone, Copy, Default)]
struct Squares {
    sum: f64,
    weight: f64,
}

/// The validation errors at one α, by task.
#[derive(Debug, Clone)]
pub(super) struct Errors {
    /// Of all rows, which choose α.
    all: Vec<Squares>,
    /// Of the rows that the kernel was not learned on, which are reported.
    unseen: Vec<Squares>,
}

impl Errors {
    fn new(tasks: usize) -> Self {
        Self { all: vec![Squares::default(); tasks], unseen: vec![Squares::default(); tasks] }
    }

    fn add(&mut self, task: usize, weight: f64, error: f64, is_unseen: bool) {
        let totals = [Some(&mut self.all[task]), is_unseen.then_some(&mut self.unseen[task])];
        for squares in totals.into_iter().flatten().filter(|_| !error.is_nan()) {
            squares.sum += weight * error * error;
            squares.weight += weight;
        }
    }

    fn merged(mut self, other: &Self) -> Self {
        let ours = self.all.iter_mut().chain(&mut self.unseen);
        for (ours, theirs) in ours.zip(other.all.iter().chain(&other.unseen)) {
            ours.sum += theirs.sum;
            ours.weight += theirs.weight;
        }
        self
    }

    /// The mean squared error, each task in its own unit.
    pub(super) fn score(&self, outputs: &[Output]) -> f64 {
        let scaled = self.all.iter().zip(outputs).map(|(task, y)| task.sum / y.unit / y.unit);
        let weight: f64 = self.all.iter().map(|task| task.weight).sum();
        if weight > 0.0 { scaled.sum::<f64>() / weight } else { f64::INFINITY }
    }

    /// Each task's root mean square, where it has one.
    pub(super) fn rmse(&self) -> Vec<Option<f64>> {
        let rmse = |task: &Squares| Some((task.sum / task.weight).sqrt()).filter(|v| v.is_finite());
        self.unseen.iter().map(rmse).collect()
    }
}

/// The best α on at most `rows` rows, with its errors. It carries over to more rows, as a noise variance
/// does. `rank` is the one to validate at, if the fit itself will not be exact. `unseen` has, in rising order, the
/// rows that a learned kernel never saw.
pub(super) fn validate(
    job: &Job<'_>,
    network: &Network,
    rows: usize,
    rank: Option<usize>,
    unseen: Option<&[usize]>,
) -> Result<(f64, Errors)> {
    let listed = job.settings.lambda.as_ref().map(std::slice::from_ref).or(job.settings.lambdas);
    let mut path: Vec<f64> = match listed {
        Some(lambdas) => lambdas.iter().map(|lambda| lambda * job.rows.weight).collect(),
        None => default_path(network, job.sample)?,
    };
    path.sort_by(|a, b| b.total_cmp(a));
    let rows = Random::new(job.seed).subset(job.sample.rows(), rows);
    let is_unseen = |row| unseen.is_none_or(|unseen| unseen.binary_search(row).is_ok());
    let (sample, is_unseen) = (job.sample.select(&rows), rows.iter().map(is_unseen).collect());
    let validator = Validator { job, network, sample, is_unseen, path, rank };
    match job.validation() {
        Validation::LeaveOneOut => validator.leaving_out(false),
        Validation::Generalised => validator.leaving_out(true),
        by_folds => validator.in_folds(&Folds::new(by_folds, &validator.sample, job.seed)?),
    }
}

struct Validator<'a> {
    job: &'a Job<'a>,
    network: &'a Network,
    sample: Sample,
    is_unseen: Vec<bool>,
    path: Vec<f64>,
    rank: Option<usize>,
}

impl Validator<'_> {
    /// Exact where that takes seconds and fits the budget, and otherwise at a low rank.
    fn backend(&self, observations: &Observations, searchable: bool) -> Result<Backend> {
        let sizes = System::sizes(self.network, observations, true);
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let capacity = self.job.context.capacity();
        let fits = |backend: Backend| {
            sizes.iter().map(|&size| backend.memory(size)).sum::<f64>() <= capacity
        };
        let factorisations = if sizes.len() == 1 && observations.is_complete() {
            self.network.rotation()?.map_or(1, |rotation| rotation.groups().len())
        } else {
            1
        };
        let factors = largest <= 6000 && fits(Backend::Cholesky);
        let decomposes =
            (largest <= 1000 || (largest <= 4000 && factorisations > 2)) && fits(Backend::Eigen);
        let affordable = (capacity / 3.0 / sizes.iter().sum::<usize>().max(1) as f64) as usize;
        Ok(match self.rank {
            None if factors && self.path.len() * factorisations == 1 => Backend::Cholesky,
            None if decomposes => Backend::Eigen,
            None if factors && searchable && factorisations <= 2 => Backend::Cholesky,
            rank => Backend::Thin { rank: rank.unwrap_or(1500).min(affordable).max(1) },
        })
    }

    fn leaving_out(&self, generalised: bool) -> Result<(f64, Errors)> {
        let observations = self.job.centred(&self.sample).with_ties();
        let backend = self.backend(&observations, true)?;
        let system = System::new(self.network, &observations, backend, true, self.job.context)?;
        let walk = if backend == Backend::Cholesky { Walk::GoldenSection } else { Walk::Every };
        search(&self.path, walk, |step| {
            self.job.context.step("validating", step, None)?;
            let mut errors = Errors::new(self.job.tasks());
            let mut residuals = system.leave_out(self.path[step], generalised)?.into_iter();
            for (row, &is_unseen) in observations.rows.iter().zip(&self.is_unseen) {
                for (&(task, _), error) in observations.entries(row).iter().zip(&mut residuals) {
                    errors.add(task, row.weight, error, is_unseen);
                }
            }
            Ok((errors.score(&self.job.outputs), errors))
        })
    }

    /// One decomposition of each fold serves the whole path.
    fn in_folds(&self, folds: &Folds) -> Result<(f64, Errors)> {
        let Job { outputs, context, .. } = self.job;
        let by_fold = folds.map(context.capacity(), context, |_, split| {
            let observations = self.job.centred(&self.sample.select(&split.train)).with_ties();
            let backend = self.backend(&observations, false)?;
            let system = System::new(self.network, &observations, backend, true, context)?;
            let test = self.sample.select(&split.test);
            let errors = |&alpha: &f64| {
                let predicted =
                    system.predict(self.network, &observations, alpha, &test.x, context)?;
                let mut errors = Errors::new(outputs.len());
                for (i, &row) in split.test.iter().enumerate() {
                    for (j, y) in test.data().outputs(i) {
                        let error = y - outputs[j].centre - predicted[(i, j)];
                        errors.add(j, test.weights[i], error, self.is_unseen[row]);
                    }
                }
                Ok(errors)
            };
            self.path.iter().map(errors).collect::<Result<Vec<_>>>()
        })?;
        search(&self.path, Walk::Every, |step| {
            let errors = by_fold
                .iter()
                .map(|fold| &fold[step])
                .fold(Errors::new(outputs.len()), Errors::merged);
            Ok((errors.score(outputs), errors))
        })
    }
}

fn default_path(network: &Network, sample: &Sample) -> Result<Vec<f64>> {
    let some = sample.subset(64, 0).x;
    let mut signal = 0.0;
    for x in some.iter_rows() {
        let block = network.kernel.eval(x, x)?;
        signal +=
            network.noise.iter().enumerate().map(|(j, noise)| block[(j, j)] / noise).sum::<f64>();
    }
    check::computed("the kernel", &[signal])?;
    let weight = sample.total_weight() / sample.rows() as f64;
    let variance =
        if signal > 0.0 { signal / (some.rows() * network.noise.len()) as f64 } else { 1.0 };
    Ok(PATH.map(|k| variance * weight * 10f64.powf(f64::from(k) / 4.0)).collect())
}
