//! What weights mean.
//!
//! In an objective, weight 2 is always the row twice. Tuning also has to know how many observations a row stands for.
//! Of counts it takes the mean for one, so that their scale does not matter, unless inputs and targets both repeat so much
//! that large weights are plainly a tally.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::stats::{self, Sorted};

use super::sample::{Sample, compare};
use crate::defaults::screen::OUTLYING;
use crate::defaults::series::STRETCHES;
use crate::defaults::weights::{COARSE_VALUES, DISTINCT_SHARE, HEAVY_CELL, OUTCOMES, TALLY};

/// What the weights of rows stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WeightKind {
    /// How often each row occurred. The fit is that of the rows repeated.
    #[default]
    Counts,
    /// One over the variance of each row's noise, up to a factor. Precise rows pull harder on the mean, but each row
    /// counts once in a distribution, which is that of a new row of unknown precision.
    Precisions,
    /// How much of a population each row represents. Heavy rows are no less noisy, distributions are those of the
    /// population, and unequal weights count as fewer rows.
    Survey,
}

impl WeightKind {
    pub(super) const ALL: [Self; 3] = [Self::Counts, Self::Precisions, Self::Survey];
}

/// The weight of one observation, among rows with so many distinct inputs.
pub(super) fn unit_weight(sample: &Sample, distinct_inputs: usize) -> f64 {
    let mean = sample.total_weight() / sample.rows() as f64;
    match sample.weight_kind {
        WeightKind::Counts => {}
        WeightKind::Precisions => return mean,
        // The total over it is Kish's (1965) effective number of rows.
        WeightKind::Survey => return stats::mean(&sample.weights, &sample.weights),
    }
    let repeats = (distinct_inputs as f64) < DISTINCT_SHARE * sample.rows() as f64;
    // Without a target, or where all inputs are equal, merging has left no repeats. Heavy rows on a coarse grid show that
    // there were.
    let is_coarse = |cells: &Matrix| {
        (0..cells.cols())
            .all(|c| Sorted::new(&cells.column(c), &sample.weights).values.len() <= COARSE_VALUES)
    };
    let repeated = (sample.y.cols() == 0 || distinct_inputs == 1)
        && mean >= HEAVY_CELL
        && is_coarse(&sample.x)
        && is_coarse(&sample.y);
    if !(repeated || (repeats && targets_repeat(sample))) {
        return mean;
    }
    // Many observations of each input would have shown most of them with more than one outcome.
    let least = sample.weights.iter().copied().fold(f64::INFINITY, f64::min);
    let has_few_outcomes = !repeated && (sample.rows() as f64) < OUTCOMES * distinct_inputs as f64;
    mean.min(if has_few_outcomes { least.max(1.0) } else { 1.0 })
}

/// Whether two observations may well have the same targets by chance. Otherwise equal rows are copies.
fn targets_repeat(sample: &Sample) -> bool {
    let mut targets = Vec::from_iter((0..sample.rows()).map(|row| sample.y.row(row)));
    targets.sort_unstable_by(|a, b| compare(a, b));
    targets.dedup_by(|a, b| compare(a, b).is_eq());
    (targets.len() as f64) < DISTINCT_SHARE * sample.rows() as f64
}

/// The number of distinct inputs of a canonical sample.
pub(super) fn distinct_inputs(sample: &Sample) -> usize {
    let differs = |&i: &usize| compare(sample.x.row(i), sample.x.row(i - 1)).is_ne();
    1 + (1..sample.rows()).filter(differs).count()
}

/// Whether rows mostly stand for several observations each, as when both inputs and targets take few
/// values.
pub(super) fn is_tally(sample: &Sample, unit: f64) -> bool {
    sample.total_weight() > TALLY * unit * sample.rows() as f64
}

impl Sample {
    /// The same rows, each weighted by how much of a distribution it makes up. The total stays.
    #[must_use]
    pub fn into_distribution(mut self) -> Self {
        self.weights = self.distribution_weights();
        self
    }

    pub fn distribution_weights(&self) -> Vec<f64> {
        match self.weight_kind {
            WeightKind::Precisions => vec![self.total_weight() / self.rows() as f64; self.rows()],
            WeightKind::Counts | WeightKind::Survey => self.weights.clone(),
        }
    }

    /// How many independent observations each row is worth, in calibration.
    pub fn observations(&self) -> Vec<f64> {
        match self.weight_kind {
            WeightKind::Counts => self.weights.clone(),
            WeightKind::Precisions => vec![1.0; self.rows()],
            WeightKind::Survey => Counts::new(self).weights,
        }
    }

    /// How many observations are worth one that is independent, where rows of one group or one stretch of time share their
    /// `scores` (Kish, 1965). Each row has so many `counts`.
    pub fn design_effect(&self, scores: &[f64], counts: &[f64]) -> f64 {
        let stretches = self.time.map(|time| {
            let times = Sorted::new(&self.x.column(time), counts).values;
            let rank = |row: &[f64]| times.partition_point(|&earlier| earlier < row[time]);
            Vec::from_iter(self.x.iter_rows().map(|row| rank(row) * STRETCHES / times.len()))
        });
        let groups = self.groups.as_ref().filter(|_| self.has_groups());
        let Some(clusters) = stretches.as_ref().or(groups) else { return 1.0 };
        let (mut sums, mut squares) = (BTreeMap::new(), 0.0);
        for ((cluster, score), count) in clusters.iter().zip(scores).zip(counts) {
            let score = score.clamp(-OUTLYING, OUTLYING);
            *sums.entry(cluster).or_insert(0.0) += count * score;
            squares += count * score * score;
        }
        (sums.values().map(|sum| sum * sum).sum::<f64>() / squares).max(1.0)
    }

    /// The share of the observations that repeat an earlier one, in inputs and targets alike.
    pub(crate) fn share_of_copies(&self) -> f64 {
        if self.weight_kind != WeightKind::Counts {
            return 0.0;
        }
        let usual = Sorted::new(&self.weights, &vec![1.0; self.rows()]).quantile(0.5);
        let copies = |weight: &f64| ((weight / usual + 1e-9).floor() - 1.0).max(0.0) * usual;
        self.weights.iter().map(copies).sum::<f64>() / self.total_weight()
    }
}

/// How many observations each row of a canonical sample stands for.
#[derive(Debug, Clone)]
pub(crate) struct Counts {
    pub(crate) weights: Vec<f64>,
    /// Where an input has several different targets, equal ones are natural ties, and each tells of the noise. These
    /// are a row's ties. Other copies are usually a row entered twice.
    pub(crate) ties: Vec<f64>,
    /// The weight of one observation.
    pub(crate) unit: f64,
}

impl Counts {
    pub(crate) fn new(sample: &Sample) -> Self {
        let unit = unit_weight(sample, distinct_inputs(sample));
        let weights: Vec<f64> = sample.weights.iter().map(|weight| weight / unit).collect();
        let shares_input = |a: usize, b: usize| {
            b < sample.rows() && compare(sample.x.row(a), sample.x.row(b)).is_eq()
        };
        let may_tie = sample.weight_kind == WeightKind::Counts
            && weights.iter().any(|&weight| weight > 1.0)
            && targets_repeat(sample);
        let ties = |i: usize| {
            let is_tied = shares_input(i, i + 1) || shares_input(i, i.wrapping_sub(1));
            if is_tied && may_tie { (weights[i] - 1.0).max(0.0) } else { 0.0 }
        };
        Self { ties: (0..sample.rows()).map(ties).collect(), weights, unit }
    }

    /// For learning how noisy rows are, of which survey weights say nothing.
    pub(crate) fn for_noise(sample: &Sample) -> Self {
        let mut counts = Self::new(sample);
        if sample.weight_kind == WeightKind::Survey {
            counts.weights.fill(1.0);
        }
        counts
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let pick = |all: &[f64]| rows.iter().map(|&row| all[row]).collect();
        Self { weights: pick(&self.weights), ties: pick(&self.ties), unit: self.unit }
    }
}
