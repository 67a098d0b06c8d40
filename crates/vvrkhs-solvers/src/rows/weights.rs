//! The one rule for what weights mean.
//!
//! In an objective, weight 2 is always the row twice. Tuning also has to know how many observations
//! a row stands for. It takes the mean weight for one, so that the scale of the weights does not
//! matter, unless the inputs repeat so much that large weights are plainly counts.

use vvrkhs_kernels::internal::stats::Sorted;

use super::sample::{Sample, compare};
use crate::defaults::weights::{COARSE_VALUES, DISTINCT_SHARE, HEAVY_CELL, TALLY};

/// The weight of one observation, among rows with so many distinct inputs.
pub(super) fn unit_weight(sample: &Sample, distinct_inputs: usize) -> f64 {
    let mean = sample.total_weight() / sample.rows() as f64;
    let repeats = (distinct_inputs as f64) < DISTINCT_SHARE * sample.rows() as f64;
    // Without a target, merging has left no repeats. Heavy rows on a coarse grid show that there were.
    let is_coarse =
        |c| Sorted::new(&sample.x.column(c), &sample.weights).values.len() <= COARSE_VALUES;
    let repeated =
        sample.y.cols() == 0 && mean >= HEAVY_CELL && (0..sample.x.cols()).all(is_coarse);
    if repeats || repeated { mean.min(1.0) } else { mean }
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
        let ties = |i: usize| {
            let is_tied = shares_input(i, i + 1) || shares_input(i, i.wrapping_sub(1));
            if is_tied { (weights[i] - 1.0).max(0.0) } else { 0.0 }
        };
        Self { ties: (0..sample.rows()).map(ties).collect(), weights, unit }
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let pick = |all: &[f64]| rows.iter().map(|&row| all[row]).collect();
        Self { weights: pick(&self.weights), ties: pick(&self.ties), unit: self.unit }
    }
}
