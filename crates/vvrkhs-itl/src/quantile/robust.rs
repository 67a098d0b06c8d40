//! Summaries that a few wild targets cannot move.

use vvrkhs_kernels::internal::stats::{self, Sorted};

/// The range outside which a value is a gross error: that of the central values, widened by
/// `reach` times itself on each side.
pub(super) fn fences(values: &[f64], weights: &[f64], reach: f64) -> [f64; 2] {
    let sorted = Sorted::new(values, weights);
    // A mostly constant target has a range only further out.
    let range = |tail: f64| [sorted.quantile(tail), sorted.quantile(1.0 - tail)];
    let [low, high] = [0.08, 0.02, 0.005]
        .map(range)
        .into_iter()
        .find(|[low, high]| low < high)
        .unwrap_or(range(0.0));
    [low - reach * (high - low), high + reach * (high - low)]
}

pub(super) fn clipped(values: &[f64], [low, high]: [f64; 2]) -> Vec<f64> {
    values.iter().map(|value| value.clamp(low, high)).collect()
}

/// The mean and standard deviation within the fences. A constant gets a deviation of 1.
pub(super) fn moments(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let (centre, deviation) =
        stats::moments(&clipped(values, fences(values, weights, 1.5)), weights);
    (centre, if deviation > 0.0 { deviation } else { 1.0 })
}
