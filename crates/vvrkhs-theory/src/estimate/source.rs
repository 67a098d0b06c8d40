//! Estimates r and ν from how the outputs spread over the eigenfunctions of a sample.
//!
//! The coefficient of the outputs on the j-th eigenfunction is modelled as Gaussian, with the
//! variance of the noise plus a signal's, proportional to σⱼ^(2r)/j. The 1/j puts g = L_K^(−r) f_ρ
//! at the edge of having a finite norm, so the likeliest r is the largest that the data support.

use std::ops::RangeInclusive;

use crate::Norms;
use crate::search::log_grid;

/// The values of r that are tried, as twentieths: those of Gui and Zhang's theorems, and those of a rough truth.
const SMOOTH: RangeInclusive<u8> = 11..=20;
const ROUGH: RangeInclusive<u8> = 1..=10;
/// About the 95% point of a likelihood-ratio test of one parameter.
const CLEAR_DEVIANCE: f64 = 4.0;

/// The outputs in the eigenbasis of the sample.
pub(super) struct Coefficients<'a> {
    /// Positive, largest first.
    pub eigenvalues: &'a [f64],
    pub values: &'a [f64],
    pub tasks: usize,
    /// Rows times tasks, which also counts the directions that have no eigenvalue.
    pub directions: usize,
    /// The mean squared norm of an output, those directions included.
    pub energy: f64,
}

pub(super) struct Source {
    pub smoothness: f64,
    /// ν of the denoised outputs.
    pub norm: f64,
    /// The norms of the denoised outputs.
    pub target: Norms,
    /// The number of leading directions with more signal than noise.
    pub resolved: usize,
    deviance: f64,
}

impl Coefficients<'_> {
    /// The likeliest source with r above ½, and the likeliest with a smaller r if that fits clearly better.
    pub fn fit(&self) -> (Source, Option<Source>) {
        let [smooth, rough] = [SMOOTH, ROUGH].map(|twentieths| self.likeliest(twentieths));
        let is_rough = rough.deviance < smooth.deviance - CLEAR_DEVIANCE;
        (smooth, is_rough.then_some(rough))
    }

    fn likeliest(&self, twentieths: RangeInclusive<u8>) -> Source {
        let fits = twentieths.map(|twentieths| self.fit_at(f64::from(twentieths) / 20.0));
        let best =
            fits.min_by(|a, b| a.deviance.total_cmp(&b.deviance)).expect("r has values to try");
        let shares: Vec<f64> = self
            .profile(best.smoothness)
            .iter()
            .map(|p| best.ratio * p / (1.0 + best.ratio * p))
            .collect();
        let denoised_norm = |power: f64| {
            let terms = self.values.iter().zip(&shares).zip(self.eigenvalues);
            terms
                .map(|((value, share), sigma)| value * share / sigma.powf(power))
                .fold(0.0, f64::hypot)
        };
        Source {
            smoothness: best.smoothness,
            norm: denoised_norm(best.smoothness),
            target: Norms { rkhs: denoised_norm(0.5), l2: denoised_norm(0.0) },
            resolved: shares.partition_point(|&share| share > 0.5),
            deviance: best.deviance,
        }
    }

    fn fit_at(&self, smoothness: f64) -> Fit {
        let profile = self.profile(smoothness);
        log_grid(1e-2, 1e14, 64)
            .map(|ratio| Fit { smoothness, ratio, deviance: self.deviance(&profile, ratio) })
            .min_by(|a, b| a.deviance.total_cmp(&b.deviance))
            .expect("a grid has points")
    }

    /// The signal's variance in each direction, relative to the first. The tasks share each j.
    fn profile(&self, smoothness: f64) -> Vec<f64> {
        let relative = self
            .eigenvalues
            .iter()
            .map(|sigma| (sigma / self.eigenvalues[0]).powf(2.0 * smoothness));
        relative.enumerate().map(|(index, power)| power / (index / self.tasks + 1) as f64).collect()
    }

    /// −2 log-likelihood up to a constant, at the noise variance that minimises it.
    fn deviance(&self, profile: &[f64], ratio: f64) -> f64 {
        let mut whitened = (self.energy - self.values.iter().map(|c| c * c).sum::<f64>()).max(0.0);
        let mut log_determinant = 0.0;
        for (value, p) in self.values.iter().zip(profile) {
            whitened += value * value / (1.0 + ratio * p);
            log_determinant += (ratio * p).ln_1p();
        }
        self.directions as f64 * whitened.ln() + log_determinant
    }
}

struct Fit {
    smoothness: f64,
    /// Signal over noise in the first direction.
    ratio: f64,
    deviance: f64,
}
