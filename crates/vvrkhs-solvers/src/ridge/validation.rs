//! Estimating a network's error along a path of α = nλ.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Context, Error, Result};

use crate::data::Sample;
use crate::exact::{Backend, LeftOut, Network, System};
use crate::observations::Observations;

/// How held-out error is estimated. nλ stays fixed as rows are left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Validation {
    /// Each row in turn, with its copies, exactly and without refitting.
    #[serde(rename = "loo")]
    LeaveOneOut,
    /// Generalised cross-validation: leave-one-out with every leverage replaced by the mean.
    #[serde(rename = "gcv")]
    Generalised,
    /// This many random folds.
    #[serde(rename = "kfold")]
    KFold(usize),
    /// This many folds that keep the data's groups whole.
    Grouped(usize),
    /// For rows in time order: this many later blocks, each predicted from all that precede it.
    Forward(usize),
}

impl Validation {
    pub(super) fn validate(self) -> Result<()> {
        match self {
            Self::KFold(folds) | Self::Grouped(folds) => {
                check::count("the number of folds", folds, 2, 1000).map(drop)
            }
            Self::Forward(blocks) => {
                check::count("the number of blocks", blocks, 1, 1000).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// The rows to train and to test on, for each fold. Closed forms have none.
    fn splits(self, sample: &Sample, seed: u64) -> Result<Vec<(Vec<usize>, Vec<usize>)>> {
        let n = sample.rows();
        let by_fold = |folds: Vec<usize>, count| {
            (0..count).map(|k| (0..n).partition(|&i| folds[i] != k)).collect()
        };
        Ok(match self {
            Self::KFold(count) => {
                by_fold(Sample { groups: None, ..sample.clone() }.folds(count, seed), count)
            }
            Self::Grouped(_)
                if sample
                    .groups
                    .as_ref()
                    .is_none_or(|groups| groups.iter().all(|&g| g == groups[0])) =>
            {
                return Err(Error::Unsupported(
                    "grouped validation needs data with at least two groups".into(),
                ));
            }
            Self::Grouped(count) => by_fold(sample.folds(count, seed), count),
            Self::Forward(count) => {
                let edge = |k: usize| k * n / (count + 1);
                (1..=count)
                    .map(|k| ((0..edge(k)).collect(), (edge(k)..edge(k + 1)).collect()))
                    .collect()
            }
            _ => Vec::new(),
        })
    }
}

/// For each task: the weighted squares of the held-out errors, and their weight.
#[derive(Debug, Clone)]
pub(super) struct Errors(Vec<(f64, f64)>);

impl Errors {
    fn add(&mut self, task: usize, weight: f64, error: f64) {
        if !error.is_nan() {
            self.0[task] = (self.0[task].0 + weight * error * error, self.0[task].1 + weight);
        }
    }

    fn of_left_out(seen: &Observations, left_out: &LeftOut) -> Self {
        let mut errors = Self(vec![(0.0, 0.0); seen.tasks()]);
        let entries = seen
            .rows
            .iter()
            .flat_map(|row| seen.entries(row).iter().map(|entry| (entry.0, row.weight)));
        entries
            .zip(&left_out.residuals)
            .for_each(|((task, weight), &error)| errors.add(task, weight, error));
        errors
    }

    /// Each task's root mean square, where it has one.
    pub(super) fn rmse(&self) -> Vec<Option<f64>> {
        self.0
            .iter()
            .map(|(squares, weight)| {
                Some((squares / weight).sqrt()).filter(|rmse| rmse.is_finite())
            })
            .collect()
    }
}

pub(super) struct Validator<'a> {
    pub(super) validation: Validation,
    pub(super) sample: &'a Sample,
    pub(super) outputs: &'a [(f64, f64)],
    /// The rank to validate at, if the fit itself will not be exact.
    pub(super) rank: Option<usize>,
    pub(super) seed: u64,
    pub(super) context: &'a Context<'a>,
}

impl Validator<'_> {
    /// The mean squared error, each task in its own unit.
    pub(super) fn score(&self, errors: &Errors) -> f64 {
        let squares: f64 = errors
            .0
            .iter()
            .zip(self.outputs)
            .map(|(error, output)| error.0 / output.1 / output.1)
            .sum();
        let weight: f64 = errors.0.iter().map(|error| error.1).sum();
        if weight > 0.0 { squares / weight } else { f64::INFINITY }
    }

    fn observe(&self, sample: &Sample) -> Observations {
        Observations::new(&sample.canonical(), self.outputs.len(), |j, y| y - self.outputs[j].0)
            .with_ties()
    }

    /// Exact where that takes seconds and fits the budget, and otherwise at a low rank.
    fn backend(
        &self,
        network: &Network,
        seen: &Observations,
        path: usize,
        searchable: bool,
    ) -> Result<Backend> {
        let sizes = System::sizes(network, seen, true);
        let (largest, total) =
            (sizes.iter().copied().max().unwrap_or(0), sizes.iter().sum::<usize>());
        let fits = |backend: Backend| {
            sizes.iter().map(|&size| backend.memory(size)).sum::<f64>() <= self.context.capacity()
        };
        let factorisations = if sizes.len() == 1 && seen.is_complete() {
            network.rotation()?.map_or(1, |r| r.groups().len())
        } else {
            1
        };
        let affordable = (self.context.capacity() / 3.0 / total.max(1) as f64) as usize;
        Ok(match self.rank {
            Some(rank) => Backend::Thin { rank: rank.min(affordable).max(1) },
            None if path * factorisations == 1 && largest <= 6000 && fits(Backend::Cholesky) => {
                Backend::Cholesky
            }
            None if (largest <= 1000 || (largest <= 4000 && factorisations > 2))
                && fits(Backend::Eigen) =>
            {
                Backend::Eigen
            }
            None if searchable
                && factorisations <= 2
                && largest <= 6000
                && fits(Backend::Cholesky) =>
            {
                Backend::Cholesky
            }
            None => Backend::Thin { rank: 1500.min(affordable).max(1) },
        })
    }

    /// The best of `alphas`, which are in rising order, with its errors.
    pub(super) fn best(&self, network: &Network, alphas: &[f64]) -> Result<(f64, Errors)> {
        let splits = self.validation.splits(self.sample, self.seed)?;
        if splits.is_empty() {
            let seen = self.observe(self.sample);
            let backend = self.backend(network, &seen, alphas.len(), true)?;
            let system = System::new(network, &seen, backend, true, self.context)?;
            let errors = |k: usize| {
                self.context.step("validating", k, None)?;
                let errors = Errors::of_left_out(
                    &seen,
                    &system.leave_out(alphas[k], self.validation == Validation::Generalised)?,
                );
                Ok((self.score(&errors), errors))
            };
            let (best, errors) = if backend == Backend::Cholesky {
                search(alphas.len(), errors)?
            } else {
                scan(alphas.len(), errors)?
            };
            return Ok((alphas[best], errors));
        }
        let mut errors = vec![Errors(vec![(0.0, 0.0); self.outputs.len()]); alphas.len()];
        for (fold, (train, test)) in splits
            .iter()
            .enumerate()
            .filter(|(_, (train, test))| !train.is_empty() && !test.is_empty())
        {
            self.context.step("validating", fold, Some(splits.len()))?;
            let (seen, test) = (self.observe(&self.sample.select(train)), self.sample.select(test));
            let system = System::new(
                network,
                &seen,
                self.backend(network, &seen, alphas.len(), false)?,
                true,
                self.context,
            )?;
            for (&alpha, errors) in alphas.iter().zip(&mut errors) {
                let predicted = system.predict(network, &seen, alpha, &test.x, self.context)?;
                for i in 0..test.rows() {
                    test.data().outputs(i).for_each(|(j, y)| {
                        errors.add(j, test.weights[i], y - self.outputs[j].0 - predicted[(i, j)])
                    });
                }
            }
        }
        let (best, errors) =
            scan(alphas.len(), |k| Ok((self.score(&errors[k]), errors[k].clone())))?;
        Ok((alphas[best], errors))
    }
}

/// The default path: quarter decades from near interpolation to a nearly constant fit.
pub(super) fn default_path(network: &Network, sample: &Sample) -> Result<Vec<f64>> {
    let some = sample.subset(64, 0).x;
    let mut signal = 0.0;
    for x in some.iter_rows() {
        let block = network.kernel.eval(x, x)?;
        signal +=
            network.noise.iter().enumerate().map(|(j, noise)| block[(j, j)] / noise).sum::<f64>();
    }
    check::computed("the kernel", &[signal])?;
    let weight = sample.total_weight() / sample.rows() as f64;
    let unit = if signal > 0.0 { signal / (some.rows() * network.noise.len()) as f64 } else { 1.0 };
    Ok((-36..=16).map(|k| unit * weight * 10f64.powf(f64::from(k) / 4.0)).collect())
}

/// The least of all scores. Of equal ones it takes the last, which is the smoothest fit.
fn scan<T>(count: usize, evaluate: impl Fn(usize) -> Result<(f64, T)>) -> Result<(usize, T)> {
    let (mut best, mut found) = (count - 1, evaluate(count - 1)?);
    for k in (0..count - 1).rev() {
        let other = evaluate(k)?;
        if other.0 < found.0 {
            (best, found) = (k, other);
        }
    }
    Ok((best, found.1))
}

/// As [`scan`] by golden sections, for scores that are dear and have one valley.
fn search<T>(count: usize, evaluate: impl Fn(usize) -> Result<(f64, T)>) -> Result<(usize, T)> {
    let (mut low, mut best, mut high) = (0, count / 2, count - 1);
    let mut found = evaluate(best)?;
    while low < high {
        let step = |room: usize| (room * 2).div_ceil(5);
        let k = if best - low > high - best {
            best - step(best - low)
        } else {
            best + step(high - best)
        };
        let other = evaluate(k)?;
        let better = other.0 < found.0;
        let worse = if better { best } else { k };
        if better {
            (best, found) = (k, other);
        }
        if worse < best { low = worse + 1 } else { high = worse - 1 }
    }
    Ok((best, found.1))
}

/// For one task: the α of least leave-one-out error, with the rows' residuals there.
pub fn scalar_path(system: &System<'_>, weights: &[f64], alphas: &[f64]) -> Result<(f64, LeftOut)> {
    let (best, left_out) = search(alphas.len(), |k| {
        let left_out = system.leave_out(alphas[k], false)?;
        let squares: Vec<f64> =
            left_out.residuals.iter().map(|residual| residual * residual).collect();
        Ok((stats::mean(&squares, weights), left_out))
    })?;
    Ok((alphas[best], left_out))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn golden_sections_find_every_valley() {
        for count in 1..40usize {
            for valley in 0..count {
                assert_eq!(
                    search(count, |k| Ok((k.abs_diff(valley) as f64, ()))).unwrap().0,
                    valley
                );
            }
        }
    }
}
