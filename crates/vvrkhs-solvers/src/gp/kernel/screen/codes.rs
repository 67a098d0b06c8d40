//! Whole numbers that name things, as a postcode does: rows with the same one are alike, and the next one says little.

use super::runs::{Runs, robust_deviation};
use crate::defaults::effects;
use crate::defaults::screen::{CODE_SCORE, OUTLYING};

/// Whether the means of adjacent values differ by more than the rows within a value allow, by an F test. A main effect's
/// own knots serve a column of few values.
pub(super) fn are_codes(runs: &Runs, residuals: &[f64]) -> bool {
    let (count, rows) = (runs.values.len(), residuals.len());
    let is_whole = |value: &f64| value.fract() == 0.0;
    if !runs.axis.is_amount()
        || count <= effects::ramps(rows)
        || count == rows
        || !runs.values.iter().all(is_whole)
    {
        return false;
    }
    let bound = OUTLYING * robust_deviation(residuals);
    let summary = |run: usize| {
        let values = runs.rows(run..run + 1).map(|row| residuals[row].clamp(-bound, bound));
        let size = values.len() as f64;
        let mean = values.clone().sum::<f64>() / size;
        [size, mean, values.map(|value| (value - mean).powi(2)).sum()]
    };
    // Each value with ties is compared with the next, so that noise which varies along the column cancels.
    let (mut between, mut within, mut tied, mut reciprocals) = (0.0, 0.0, 0.0, 0.0);
    for pair in Vec::from_iter((0..count).map(summary)).windows(2).filter(|pair| pair[0][0] > 1.0) {
        let ([size, mean, squares], [next_size, next_mean, _]) = (pair[0], pair[1]);
        between += (next_mean - mean).powi(2) / (1.0 / size + 1.0 / next_size);
        within += squares / (size - 1.0);
        tied += 1.0;
        reciprocals += 1.0 / (size - 1.0);
    }
    let (log_ratio, deviation) =
        (f64::ln(between / within), f64::sqrt(3.0 * tied + 2.0 * reciprocals) / tied);
    log_ratio > CODE_SCORE * deviation
}
