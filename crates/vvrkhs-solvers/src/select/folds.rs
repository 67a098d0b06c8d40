//! The one cross-validation loop.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{check, parallel};
use vvrkhs_kernels::{Context, Error, Result};

use super::path::{Walk, search};
use crate::defaults::{FORWARD_BLOCKS, FORWARD_PARTS, HOLDOUT_FOLDS, HOLDOUT_ROWS, MOST_REFITS};
use crate::rows::{Counts, Sample};

/// How held-out error is estimated. nλ stays fixed as rows are left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Validation {
    /// Each row in turn, with its copies. The ridge does so exactly and without refitting; an
    /// infinite task refits, in at most 100 folds. The default model takes it, and `Generalised`, for `Holdout`.
    #[serde(rename = "loo")]
    LeaveOneOut,
    /// Generalised cross-validation: for the ridge, leave-one-out with every leverage replaced by the
    /// mean. An infinite task has no leverages, and takes it for leave-one-out.
    #[serde(rename = "gcv")]
    Generalised,
    /// This many random folds.
    #[serde(rename = "kfold")]
    KFold(usize),
    /// This many folds that keep the data's groups whole.
    Grouped(usize),
    /// This many later blocks, each predicted from all that precede it. With a [time column](crate::Data::time) they are the
    /// last tenths of the rows, or smaller. Without one, the rows are taken to be in time order and are cut evenly.
    Forward(usize),
    /// A fifth of the rows, in whole groups if there are any; and further fifths until 150 values have been tested.
    /// With a time column it goes forward, over the last two to five tenths.
    Holdout,
}

impl Validation {
    #[doc(hidden)]
    pub fn validate(self) -> Result<()> {
        match self {
            Self::KFold(folds) | Self::Grouped(folds) => {
                check::count("the number of folds", folds, 2, 1000).map(drop)
            }
            Self::Forward(blocks) => {
                check::count("the number of blocks", blocks, 1, 1000).map(drop)
            }
            Self::LeaveOneOut | Self::Generalised | Self::Holdout => Ok(()),
        }
    }

    /// What it comes to for these rows.
    #[doc(hidden)]
    #[must_use]
    pub fn for_rows(self, sample: &Sample) -> Self {
        if self != Self::Holdout || sample.time.is_none() {
            return self;
        }
        let [least, most] = FORWARD_BLOCKS;
        Self::Forward((HOLDOUT_ROWS * FORWARD_PARTS).div_ceil(sample.rows()).clamp(least, most))
    }

    /// So many folds of the kind that these rows call for, if they have a time or groups.
    #[doc(hidden)]
    pub fn of_relatives(sample: &Sample, folds: usize) -> Option<Self> {
        let grouped = sample.has_groups().then_some(Self::Grouped(folds));
        sample.time.map(|_| Self::Forward(folds)).or(grouped)
    }

    /// Whether a row is held out along with those that resemble it more than a new row will.
    #[doc(hidden)]
    pub fn separates_relatives(self) -> bool {
        matches!(self, Self::Grouped(_) | Self::Forward(_))
    }
}

/// The rows to train and to test on, in rising order. Neither is empty.
#[derive(Debug, Clone)]
pub struct Split {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

impl Split {
    /// With 0 for what does not train. If it `splits_rows`, a tested row keeps the observations that belong to other folds.
    pub(crate) fn training_counts(&self, all: &Counts, splits_rows: bool) -> Counts {
        let mut weights = vec![0.0; all.weights.len()];
        self.train.iter().for_each(|&row| weights[row] = all.weights[row]);
        let share = self.test.len() as f64 / weights.len() as f64;
        for &row in self.test.iter().filter(|_| splits_rows) {
            weights[row] = (all.weights[row] - (share * all.weights[row]).max(1.0)).max(0.0);
        }
        let ties =
            all.ties.iter().zip(&weights).map(|(ties, weight)| ties.min(weight - 1.0).max(0.0));
        Counts { ties: ties.collect(), weights, unit: all.unit }
    }
}

/// The splits of a sample under one [`Validation`]. With a single row there are none.
#[derive(Debug, Clone)]
pub struct Folds(Vec<Split>);

impl Folds {
    pub fn new(validation: Validation, sample: &Sample, seed: u64) -> Result<Self> {
        let rows: Vec<usize> = (0..sample.rows()).collect();
        let mut splits = match (validation.for_rows(sample), &sample.groups) {
            (Validation::LeaveOneOut | Validation::Generalised, _) => {
                shuffled(&rows, MOST_REFITS, seed)
            }
            (Validation::KFold(count), _) => shuffled(&rows, count, seed),
            (Validation::Grouped(count), Some(groups)) if sample.has_groups() => {
                shuffled(groups, count, seed)
            }
            (Validation::Grouped(_), _) => {
                let reason = "grouped validation needs data with at least two groups";
                return Err(Error::Unsupported(reason.into()));
            }
            (Validation::Holdout, groups) => {
                let labels = groups.as_ref().filter(|_| sample.has_groups()).unwrap_or(&rows);
                let (mut splits, mut tested) = (shuffled(labels, HOLDOUT_FOLDS, seed), 0);
                splits.retain(|split| {
                    tested += split.test.len();
                    (tested - split.test.len()) * sample.y.cols().max(1) < HOLDOUT_ROWS
                });
                splits
            }
            (Validation::Forward(count), _) => forward(sample, count),
        };
        splits.retain(|split| !split.train.is_empty() && !split.test.is_empty());
        Ok(Self(splits))
    }

    /// The rows that one kernel is learned on, and those that it never sees, whose validation errors are then honest.
    /// In time the latter are the latest. With a single row there is no such split.
    pub fn for_learning(
        validation: Validation,
        sample: &Sample,
        seed: u64,
    ) -> Result<Option<Split>> {
        let validation = match validation {
            Validation::Grouped(_) | Validation::KFold(_) => Validation::Holdout,
            Validation::LeaveOneOut | Validation::Generalised => Validation::Holdout,
            Validation::Forward(_) | Validation::Holdout => validation,
        };
        Ok(Self::new(validation, sample, seed)?.0.pop())
    }

    pub fn splits(&self) -> &[Split] {
        &self.0
    }

    /// `work(fold, split)` for each fold. Each holds `memory` numbers, and if the budget allows they
    /// run side by side.
    pub fn map<T: Send>(
        &self,
        memory: f64,
        context: &Context<'_>,
        work: impl Fn(usize, &Split) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let count = self.0.len();
        let one = |fold: usize| {
            context.step("cross-validating", fold, Some(count))?;
            work(fold, &self.0[fold])
        };
        if memory * parallel::threads().min(count) as f64 <= context.capacity() {
            parallel::try_map(count, one)
        } else {
            (0..count).map(one).collect()
        }
    }

    /// The best of a path of penalties, largest first, for an iterative solver.
    ///
    /// `fit(penalty, split, earlier)` fits one fold from its result at the penalty before, and `score`
    /// rates the results of all folds. Unless `exhaustive`, the search ends once the score has risen.
    pub fn search<Fit: Send + Sync + Clone>(
        &self,
        path: &[f64],
        exhaustive: bool,
        context: &Context<'_>,
        fit: impl Fn(f64, &Split, Option<&Fit>) -> Result<Fit> + Sync,
        score: impl Fn(&[Fit]) -> f64,
    ) -> Result<(f64, Vec<Fit>)> {
        let mut fits = Vec::new();
        search(path, if exhaustive { Walk::Every } else { Walk::Downhill }, |step| {
            fits = self.map(0.0, context, |fold, split| fit(path[step], split, fits.get(fold)))?;
            Ok((score(&fits), fits.clone()))
        })
    }
}

/// Random folds that keep rows with the same label together.
fn shuffled(labels: &[usize], count: usize, seed: u64) -> Vec<Split> {
    let mut distinct = labels.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let order = Random::new(seed).permutation(distinct.len());
    let fold_of = |label| order[distinct.partition_point(|other| other < label)] % count;
    let folds: Vec<usize> = labels.iter().map(fold_of).collect();
    let split = |fold| {
        let (test, train) = (0..labels.len()).partition(|&i| folds[i] == fold);
        Split { train, test }
    };
    (0..count).map(split).collect()
}

/// Rows of one time stay together.
fn forward(sample: &Sample, count: usize) -> Vec<Split> {
    let (times, parts): (Vec<f64>, _) = match sample.time {
        Some(column) => (sample.x.column(column), FORWARD_PARTS.max(count + 1)),
        None => (sample.positions.iter().map(|&position| position as f64).collect(), count + 1),
    };
    let mut rising = times.clone();
    rising.sort_by(f64::total_cmp);
    let start = |part: usize| *rising.get(part * times.len() / parts).unwrap_or(&f64::INFINITY);
    let between =
        |from: f64, to: f64| (0..times.len()).filter(|&i| (from..to).contains(&times[i])).collect();
    let split = |part: usize| Split {
        train: between(f64::NEG_INFINITY, start(part)),
        test: between(start(part), start(part + 1)),
    };
    (parts - count..parts).map(split).collect()
}
