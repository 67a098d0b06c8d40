//! A line on the means.

use vvrkhs_kernels::internal::stats;

use crate::defaults::calibration::SLOPE_PRIOR;
use crate::rows::Sample;

/// The intercept and slope from leave-one-out means to the targets (Mincer and Zarnowitz, 1969). Skewed noise and many
/// zeros bend a process's mean. The slope stays near 1 unless the rows say otherwise.
pub(in crate::gp) fn line(means: &[f64], sample: &Sample, novelties: &[f64]) -> [f64; 2] {
    // A novel row may have any mean, and would decide the slope alone.
    let weights = sample
        .weights
        .iter()
        .zip(novelties)
        .map(|(weight, novelty)| weight * (1.0 - novelty).powi(2));
    let (y, weights) = (sample.y.as_slice(), Vec::from_iter(weights));
    let ((mean, spread), (centre, deviation)) =
        (stats::moments(means, &weights), stats::moments(y, &weights));
    if !(spread > 0.0 && deviation > 0.0 && y.len() > 2) {
        return [0.0, 1.0];
    }
    // A held-out group that is high leaves the others low, which says nothing of a slope.
    if sample.has_groups() {
        return [centre - mean, 1.0];
    }
    let products =
        means.iter().zip(y).map(|(m, y)| (m - mean) / spread * ((y - centre) / deviation));
    let (correlation, ratio) =
        (stats::mean(&Vec::from_iter(products), &weights), deviation / spread);
    // Means that hardly vary could ask for any slope.
    let slope = (correlation * ratio).clamp(0.0, 2.0);
    let error = (1.0 - correlation.powi(2)).max(0.0) * ratio.powi(2) / (y.len() - 2) as f64;
    let prior = SLOPE_PRIOR.powi(2) + (slope - 1.0).powi(2);
    let slope = stats::between(1.0, slope, prior / (prior + error));
    [centre - slope * mean, slope]
}
