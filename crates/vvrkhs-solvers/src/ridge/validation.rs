//! Estimating a network's error along a regularisation path of α = nλ.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::check;

use super::job::{Job, Output};
use crate::defaults::ridge::PATH;
use crate::exact::{Backend, Network, System};
use crate::rows::{Observations, Sample};
use crate::select::path::{Walk, search};
use crate::select::{Folds, Validation};

/// The weighted squares of each task's held-out errors, and their weight.
#[derive(Debug, Clone)]
pub(super) struct Errors {
    squares: Vec<f64>,
    weights: Vec<f64>,
}

impl Errors {
    fn new(tasks: usize) -> Self {
        Self { squares: vec![0.0; tasks], weights: vec![0.0; tasks] }
    }

    fn add(&mut self, task: usize, weight: f64, error: f64) {
        if !error.is_nan() {
            self.squares[task] += weight * error * error;
            self.weights[task] += weight;
        }
    }

    fn of_left_out(observations: &Observations, left_out: &[f64]) -> Self {
        let mut errors = Self::new(observations.tasks());
        let mut residuals = left_out.iter();
        for row in &observations.rows {
            for (&(task, _), &error) in observations.entries(row).iter().zip(&mut residuals) {
                errors.add(task, row.weight, error);
            }
        }
        errors
    }

    fn pooled<'a>(tasks: usize, folds: impl Iterator<Item = &'a Self> + Clone) -> Self {
        Self {
            squares: (0..tasks).map(|j| folds.clone().map(|fold| fold.squares[j]).sum()).collect(),
            weights: (0..tasks).map(|j| folds.clone().map(|fold| fold.weights[j]).sum()).collect(),
        }
    }

    /// The mean squared error, each task in its own unit.
    pub(super) fn score(&self, outputs: &[Output]) -> f64 {
        let scaled = self
            .squares
            .iter()
            .zip(outputs)
            .map(|(squares, output)| squares / output.unit / output.unit);
        let weight: f64 = self.weights.iter().sum();
        if weight > 0.0 { scaled.sum::<f64>() / weight } else { f64::INFINITY }
    }

    /// Each task's root mean square, where it has one.
    pub(super) fn rmse(&self) -> Vec<Option<f64>> {
        let rmse = |(squares, weight): (&f64, &f64)| {
            Some((squares / weight).sqrt()).filter(|rmse| rmse.is_finite())
        };
        self.squares.iter().zip(&self.weights).map(rmse).collect()
    }
}

/// The best α on at most `rows` rows, with its errors. It carries over to more rows, as a noise variance
/// does. `rank` is the one to validate at, if the fit itself will not be exact.
pub(super) fn validate(
    job: &Job<'_>,
    network: &Network,
    rows: usize,
    rank: Option<usize>,
) -> Result<(f64, Errors)> {
    let listed =
        job.settings.fixed_lambda().map(|lambda| vec![lambda]).or(job.settings.lambdas.clone());
    let mut path: Vec<f64> = match listed {
        Some(lambdas) => lambdas.iter().map(|lambda| lambda * job.rows.weight).collect(),
        None => default_path(network, &job.sample)?,
    };
    path.sort_by(|a, b| b.total_cmp(a));
    let validator =
        Validator { job, network, sample: job.sample.subset(rows, job.seed), path, rank };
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
    path: Vec<f64>,
    rank: Option<usize>,
}

impl Validator<'_> {
    fn observe(&self, sample: &Sample) -> Observations {
        Observations::new(sample, self.job.tasks(), |j, y| y - self.job.outputs[j].centre)
            .with_ties()
    }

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
        let observations = self.observe(&self.sample);
        let backend = self.backend(&observations, true)?;
        let system = System::new(self.network, &observations, backend, true, self.job.context)?;
        let walk = if backend == Backend::Cholesky { Walk::GoldenSection } else { Walk::Every };
        search(&self.path, walk, |step| {
            self.job.context.step("validating", step, None)?;
            let errors = Errors::of_left_out(
                &observations,
                &system.leave_out(self.path[step], generalised)?,
            );
            Ok((errors.score(&self.job.outputs), errors))
        })
    }

    /// One decomposition of each fold serves the whole path.
    fn in_folds(&self, folds: &Folds) -> Result<(f64, Errors)> {
        let Job { outputs, context, .. } = self.job;
        let by_fold = folds.map(context.capacity(), context, |_, split| {
            let observations = self.observe(&self.sample.select(&split.train));
            let backend = self.backend(&observations, false)?;
            let system = System::new(self.network, &observations, backend, true, context)?;
            let test = self.sample.select(&split.test);
            let errors = |&alpha: &f64| {
                let predicted =
                    system.predict(self.network, &observations, alpha, &test.x, context)?;
                let mut errors = Errors::new(outputs.len());
                for i in 0..test.rows() {
                    for (j, y) in test.data().outputs(i) {
                        errors.add(j, test.weights[i], y - outputs[j].centre - predicted[(i, j)]);
                    }
                }
                Ok(errors)
            };
            self.path.iter().map(errors).collect::<Result<Vec<_>>>()
        })?;
        search(&self.path, Walk::Every, |step| {
            let errors = Errors::pooled(outputs.len(), by_fold.iter().map(|fold| &fold[step]));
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
