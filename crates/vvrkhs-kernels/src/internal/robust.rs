//! Summaries that a few outliers cannot move.

use super::stats::{self, Sorted};

/// The range outside which a value is an outlier, after Tukey (1977): that of the central values, widened by
/// `reach` times itself on each side.
pub fn fences(values: &[f64], weights: &[f64], reach: f64) -> [f64; 2] {
    let sorted = Sorted::new(values, weights);
    // A mostly constant variable has a range only further out.
    let range = |tail: f64| [sorted.quantile(tail), sorted.quantile(1.0 - tail)];
    let [low, high] = [0.08, 0.02, 0.005]
        .map(range)
        .into_iter()
        .find(|[low, high]| low < high)
        .unwrap_or(range(0.0));
    [low - reach * (high - low), high + reach * (high - low)]
}

pub fn clipped(values: &[f64], [low, high]: [f64; 2]) -> Vec<f64> {
    values.iter().map(|value| value.clamp(low, high)).collect()
}

/// The mean and standard deviation within the fences. A constant gets a deviation of 1.
pub fn moments(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let (centre, deviation) =
        stats::moments(&clipped(values, fences(values, weights, 1.5)), weights);
    (centre, if deviation > 0.0 { deviation } else { 1.0 })
}

/// The values, winsorised at wide fences if a few outliers make up most of their deviation.
pub fn bulk(values: &[f64], weights: &[f64]) -> Vec<f64> {
    let winsorised = clipped(values, fences(values, weights, 4.0));
    let [all, within] = [values, &winsorised].map(|values| stats::moments(values, weights).1);
    if within > 0.0 && all > 3.0 * within { winsorised } else { values.into() }
}

/// The mean and standard deviation of the [`bulk`].
pub fn input_moments(values: &[f64], weights: &[f64]) -> (f64, f64) {
    stats::moments(&bulk(values, weights), weights)
}
