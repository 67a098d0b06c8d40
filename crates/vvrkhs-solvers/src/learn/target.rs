//! A warp of the target, from the identity to a logarithm on either side (Snelson, Rasmussen and Ghahramani, 2004).

use vvrkhs_kernels::internal::stats::{self, Sorted};

use crate::defaults::learning::{LEAST_BEND, most_bend};
use crate::rows::TargetMap;

/// Enough of a target's distribution to standardise any warp of it.
pub(super) struct Warps {
    quantiles: Vec<f64>,
    range: [f64; 2],
    centre: f64,
    deviation: f64,
    /// The least and the greatest bend.
    limits: [f64; 2],
}

impl Warps {
    pub(super) fn new(y: &[f64], weights: &[f64]) -> Self {
        let (sorted, (centre, deviation)) = (Sorted::new(y, weights), stats::moments(y, weights));
        let quantiles = stats::evenly(0.001, 0.999, 257)
            .into_iter()
            .map(|level| sorted.quantile(level))
            .collect();
        let at_top = 1.0 - sorted.shares.iter().nth_back(1).unwrap_or(&0.0);
        let limits = [-most_bend(at_top), most_bend(sorted.shares[0])];
        Self {
            limits,
            quantiles,
            range: [sorted.values[0], sorted.values[sorted.values.len() - 1]],
            centre,
            deviation,
        }
    }

    /// Measures several targets in their mean variance.
    pub(super) fn share_unit(all: &mut [Self]) {
        let variance =
            all.iter().map(|warps| warps.deviation.powi(2)).sum::<f64>() / all.len() as f64;
        all.iter_mut().for_each(|warps| warps.deviation = variance.sqrt());
    }

    /// One deviation from the near end of the range, the slope has fallen by a factor of 1 + |bend|.
    pub(super) fn bend(&self, parameter: f64) -> f64 {
        (LEAST_BEND * parameter.sinh()).clamp(self.limits[0], self.limits[1])
    }

    /// The map to a target of mean 0 and variance near 1.
    pub(super) fn map(&self, bend: f64) -> TargetMap {
        let unit = if self.deviation > 0.0 { self.deviation } else { self.centre.abs().max(1.0) };
        let straight = TargetMap { warp: None, centre: self.centre, unit };
        if bend.abs() < 1e-6 || self.quantiles[0] == self.quantiles[self.quantiles.len() - 1] {
            return straight;
        }
        // Far from its origin, an asinh is a logarithm.
        let distance = self.deviation / bend;
        let origin = self.range[usize::from(bend < 0.0)] - distance;
        let warp = TargetMap {
            warp: Some(([origin, distance.abs() / 8.0], self.range)),
            ..TargetMap::IDENTITY
        };
        let spread = |map: TargetMap| {
            let mapped: Vec<f64> = self.quantiles.iter().map(|&y| map.forward(y)).collect();
            stats::moments(&mapped, &vec![1.0; mapped.len()])
        };
        // The quantiles miss the farthest values, which count in full under no warp and less as it bends.
        let ((centre, unit), (_, seen)) = (spread(warp), spread(straight));
        TargetMap { centre, unit: unit / seen.powf(1.0 / (1.0 + bend.abs())), ..warp }
    }
}
