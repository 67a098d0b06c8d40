//! y = f + normal noise, but for a few gross errors (Box and Tiao, 1968).
//!
//! Student's noise would also discount rows that the function has merely not reached yet, and so blur sharp structure.

use super::{Gaussian, Likelihood, Normal, Profile, Site};
use crate::defaults::OUTLIER_SCORE;

pub(super) struct Contaminated;

impl Likelihood for Contaminated {
    fn profile(&self) -> Profile {
        Profile { rounds: 2, has_outliers: true, ..Gaussian.profile() }
    }

    /// The site stays at y, with the variance that gives the posterior its mean. Matching the posterior's variance too
    /// could make the site's negative.
    fn site(&self, y: f64, cavity: Normal) -> Site {
        let square = (y - cavity.mean).powi(2).min(1e200);
        // A gross error may be of any size, so it has the variance that suits it best.
        let (usual, gross) = (cavity.variance + 1.0, square.max(cavity.variance + 1.0));
        let log_odds =
            0.5 * (square / usual - square / gross + (usual / gross).ln() - OUTLIER_SCORE.powi(2));
        let [of_usual, of_gross] =
            [(-log_odds).min(0.0).exp() / usual, log_odds.min(0.0).exp() / gross];
        Site {
            shift: 0.0,
            factor: (of_usual + of_gross * (gross - cavity.variance)) / (of_usual + of_gross),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_site_gives_the_mean_that_quadrature_does() {
        for (y, variance) in
            [(0.7, 0.5), (6.0, 2.0), (7.5, 1.0), (8.0, 1.0), (40.0, 4.0), (30.0, 400.0)]
        {
            let normal =
                |miss: f64, variance: f64| (-miss * miss / variance / 2.0).exp() / variance.sqrt();
            let gross = f64::max(y * y - variance, 1.0);
            let noise = |miss: f64| {
                normal(miss, 1.0) + (-OUTLIER_SCORE.powi(2) / 2.0).exp() * normal(miss, gross)
            };
            let (density, grid) = (
                |f: f64| normal(f, variance) * noise(y - f),
                || (-10_000..10_000).map(|k| f64::from(k) / 100.0),
            );
            let mean =
                grid().map(|f| f * density(f)).sum::<f64>() / grid().map(density).sum::<f64>();
            let found = y * variance
                / (variance + Contaminated.site(y, Normal { mean: 0.0, variance }).factor);
            assert!((found / mean - 1.0).abs() < 1e-6, "{y}: {found} and {mean}");
        }
    }
}
