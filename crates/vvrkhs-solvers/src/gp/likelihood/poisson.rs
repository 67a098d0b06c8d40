//! Counts and amounts: the mean is exp f, and the variance is the noise times the mean (Wedderburn, 1974).
//!
//! Nothing else is assumed of the distribution, so the means balance against the targets whatever its shape.

use super::{Gaussian, Likelihood, Marginals, Normal, Observations, Profile, Scale, Site};

pub(super) struct Poisson;

impl Likelihood for Poisson {
    fn profile(&self) -> Profile {
        Profile { scale: Scale::Relative, rounds: 6, ..Gaussian.profile() }
    }

    /// Laplace's method: the working response and weight of a log-linear model, at the mode (Breslow and Clayton, 1993).
    fn observe(&self, y: f64, noise: f64, Normal { mean, variance }: Normal) -> Site {
        let (y, mut mode) = (1.0 + y, mean.clamp(-REACH, REACH));
        let gain = variance / noise;
        for _ in 0..40 {
            let step = (mean - mode + gain * (y - mode.exp())) / (1.0 + gain * mode.exp());
            // From below, a whole step of Newton's would overshoot by far.
            mode = (mode + step.min(1.0)).clamp(-REACH, REACH);
            if step.abs() < 1e-6 {
                break;
            }
        }
        let working = mode + y / mode.exp() - 1.0;
        Site { shift: working - (y - 1.0), factor: (-mode).exp() }
    }

    /// From Pearson's residual. The mode has moved towards the row, and hides how far out a large one is.
    fn noise_slope(&self, rows: &Observations, left_out: &Marginals, row: usize) -> Option<f64> {
        let mean = left_out.means[(row, 0)].clamp(-REACH, REACH).exp();
        let noise = rows.noises[row] * mean / rows.counts.weights[row];
        let variance = noise + mean * mean * left_out.variances[row];
        let square = (1.0 + rows.targets[(row, 0)] - mean).powi(2) / variance;
        Some(noise / variance * (1.0 - square) / 2.0)
    }
}

/// In logarithms. A row that is surely 0 says almost nothing, but its noise must stay finite.
const REACH: f64 = 14.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_site_gives_the_mode_that_a_search_does() {
        for (y, noise, mean, variance) in
            [(0.0, 1.0, 0.5, 2.0), (40.0, 9.0, -1.0, 0.3), (3.0, 1e-3, -6.0, 1.0)]
        {
            let cost = |f: f64| (f - mean).powi(2) / variance / 2.0 + (f.exp() - y * f) / noise;
            let grid = (-80_000..80_000).map(|k| f64::from(k) / 1e4);
            let mode = grid.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap();
            let Site { shift, factor } = Poisson.observe(y - 1.0, noise, Normal { mean, variance });
            let miss = y - 1.0 + shift - mean;
            let found = mean + miss * variance / (variance + factor * noise);
            assert!((found - mode).abs() < 2e-4, "{y}: {found} and {mode}");
        }
    }
}
