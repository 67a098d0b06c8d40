//! What it takes to map a mean back through a warp of the target (Duan, 1983).

use std::sync::Arc;

use vvrkhs_kernels::internal::stats;

use super::model::{Estimates, Process};
use crate::defaults::process as defaults;
use crate::rows::Sample;

impl Process {
    /// `left_out` must come from whatever will make the estimates: this process, or a mixture that it is part of.
    pub(crate) fn learn_smearing(&mut self, left_out: &Estimates, sample: &Sample) {
        let (target, optimism) = (self.target(), self.optimism());
        if target.warp.is_none() {
            return;
        }
        let scaled = |(i, &y): (usize, &f64)| {
            optimism * (target.forward(y) - left_out.centres[i]) / left_out.spreads[i]
        };
        let scaled = Vec::from_iter(sample.y.as_slice().iter().enumerate().map(scaled));
        let fitted = Arc::make_mut(&mut self.0);
        fitted.residuals = strata(&scaled, &sample.clone().into_distribution().weights);
        fitted.correction = [0.0, 1.0];
        let means = self.moments(left_out).0;
        Arc::make_mut(&mut self.0).correction = correction(&means, sample);
    }
}

/// The means of equally likely slices of a distribution.
fn strata(values: &[f64], weights: &[f64]) -> Vec<f64> {
    let (sorted, count) = (stats::Sorted::new(values, weights), defaults::STRATA as f64);
    let (mut means, mut below) = (vec![0.0; defaults::STRATA], 0.0);
    for (value, share) in sorted.values.iter().zip(&sorted.shares) {
        let above = share * count;
        for (k, mean) in
            means.iter_mut().enumerate().take(above.ceil() as usize).skip(below as usize)
        {
            *mean += value * (above.min(k as f64 + 1.0) - f64::max(below, k as f64));
        }
        below = above;
    }
    means
}

/// The line from left-out means to the targets. Residuals mapped back give the mean only if they have one shape
/// everywhere, which many zeros, for one, rule out. The slope stays near 1 unless the rows say otherwise.
fn correction(means: &[f64], sample: &Sample) -> [f64; 2] {
    let (y, weights) = (sample.y.as_slice(), &sample.weights);
    let ((mean, spread), (centre, deviation)) =
        (stats::moments(means, weights), stats::moments(y, weights));
    if spread == 0.0 || deviation == 0.0 {
        return [0.0, 1.0];
    }
    let products = Vec::from_iter(
        means.iter().zip(y).map(|(m, y)| (m - mean) / spread * ((y - centre) / deviation)),
    );
    let (correlation, ratio) = (stats::mean(&products, weights), deviation / spread);
    let slope = (correlation * ratio).max(0.0);
    let uncertainty = (1.0 - correlation.powi(2)).max(0.0) * ratio.powi(2) / y.len() as f64;
    let belief = defaults::SLOPE_DEVIATION.powi(2) + (slope - 1.0).powi(2);
    let slope = stats::between(1.0, slope, belief / (belief + uncertainty));
    [centre - slope * mean, slope]
}
