//! A warp of the target, from the identity to a logarithm on either side (Snelson, Rasmussen and Ghahramani, 2004).

use vvrkhs_kernels::internal::robust;
use vvrkhs_kernels::internal::stats::{self, Sorted};

use crate::defaults::learning::LEAST_CURVATURE;
use crate::rows::{Rounding, TargetMap};

/// Enough of a target's distribution to standardise any warp of it.
pub(super) struct Warps {
    quantiles: Vec<f64>,
    range: [f64; 2],
    centre: f64,
    deviation: f64,
    /// The least and the greatest curvature.
    limits: [f64; 2],
}

impl Warps {
    /// If the likelihood `has_outliers`, they are winsorised far out before they set the initial scale. Descent can still
    /// shrink that scale, and large values that the inputs explain do not start as outliers.
    pub(super) fn new(y: &[f64], weights: &[f64], has_outliers: bool) -> Self {
        let sorted = Sorted::new(y, weights);
        let (masses, mut bulk) = (sorted.masses(), sorted.clone());
        if has_outliers {
            let (centre, deviation) = stats::moments(&robust::bulk(&bulk.values, &masses), &masses);
            let reach = if deviation > 0.0 { 300.0 * deviation } else { f64::MAX };
            bulk.values
                .iter_mut()
                .for_each(|value| *value = value.clamp(centre - reach, centre + reach));
        }
        let (centre, deviation) = stats::moments(&bulk.values, &masses);
        // Less is the rounding of whatever computed the target.
        let deviation = if deviation > 1e-12 * centre.abs() { deviation } else { 0.0 };
        let levels = stats::evenly(0.001, 0.999, 257);
        let quantiles = levels.into_iter().map(|level| bulk.quantile(level)).collect();
        let at_top = 1.0 - sorted.shares.iter().nth_back(1).unwrap_or(&0.0);
        // Stretching an end of the range raises the likelihood of rows that are tied there without limit, and
        // explains nothing. So the larger their share, the straighter the warp.
        // Nor may the logarithm's origin come nearer to an end than the hundredth of the rows beside it are.
        let most = |tied_share: f64, room: f64| {
            let most = if room > 0.0 { (deviation / room).max(100.0) } else { 100.0 };
            most * (1.0 - tied_share).powi(10)
        };
        let range = [sorted.values[0], sorted.values[sorted.values.len() - 1]];
        let limits = [
            -most(at_top, range[1] - sorted.quantile(0.99)),
            most(sorted.shares[0], sorted.quantile(0.01) - range[0]),
        ];
        let rounding = Rounding::new(y);
        let range = [rounding.towards(range[0], false), rounding.up(range[1])];
        Self { limits, quantiles, range, centre, deviation }
    }

    /// Measures several targets in their mean variance.
    pub(super) fn share_unit(all: &mut [Self]) {
        let variance =
            all.iter().map(|warps| warps.deviation.powi(2)).sum::<f64>() / all.len() as f64;
        all.iter_mut().for_each(|warps| warps.deviation = variance.sqrt());
    }

    /// Measures the target in its mean, and gives its variance in those units.
    pub(super) fn relate_to_mean(&mut self) -> f64 {
        (std::mem::replace(&mut self.deviation, self.centre) / self.centre).powi(2).max(1e-6)
    }

    /// One deviation from the near end of the range, the slope has fallen by a factor of 1 + |curvature|.
    pub(super) fn curvature(&self, parameter: f64) -> f64 {
        (LEAST_CURVATURE * parameter.sinh()).clamp(self.limits[0], self.limits[1])
    }

    /// The map to a target of mean 0 and variance near 1.
    pub(super) fn map(&self, curvature: f64) -> TargetMap {
        let unit = if self.deviation > 0.0 { self.deviation } else { self.centre.abs().max(1.0) };
        let straight = TargetMap { warp: None, centre: self.centre, unit };
        let is_constant =
            self.deviation == 0.0 || self.quantiles[0] == self.quantiles[self.quantiles.len() - 1];
        if curvature.abs() < 1e-6 || is_constant {
            return straight;
        }
        // Far from its origin, an asinh is a logarithm.
        let distance = self.deviation / curvature;
        let origin = self.range[usize::from(curvature < 0.0)] - distance;
        let warp = TargetMap {
            warp: Some(([origin, distance.abs() / 8.0], self.range)),
            ..TargetMap::IDENTITY
        };
        let spread = |map: TargetMap| {
            let mapped: Vec<f64> = self.quantiles.iter().map(|&y| map.forward(y)).collect();
            stats::moments(&mapped, &vec![1.0; mapped.len()])
        };
        // The quantiles miss the farthest values, which count in full under no warp and less as it curves.
        let ((centre, unit), (_, seen)) = (spread(warp), spread(straight));
        TargetMap { centre, unit: unit / seen.powf(1.0 / (1.0 + curvature.abs())), ..warp }
    }
}
