//! y is the sign of f + normal noise.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::stats;

use super::{Gaussian, Likelihood, Normal, Profile, Scale, Site};

pub(super) struct Probit;

impl Likelihood for Probit {
    fn profile(&self) -> Profile {
        // A label says less than an amount, and a few hundred are soon told apart by chance.
        Profile {
            scale: Scale::Latent,
            rounds: 5,
            prior_weight: 1.5,
            knots_per_row: 10.0,
            ..Gaussian.profile()
        }
    }

    fn targets(&self, y: Matrix) -> Matrix {
        y.mapped(|_, _, label| if label > 0.0 { 1.0 } else { -1.0 })
    }

    /// Rasmussen and Williams (2006), section 3.6.
    fn site(&self, y: f64, Normal { mean, variance }: Normal) -> Site {
        let (sign, deviation) = (y.signum(), (1.0 + variance).sqrt());
        // Past these the ratio below has no digits, and the site no longer changes.
        let z = (sign * mean / deviation).clamp(-6.0, 30.0);
        let hazard = stats::normal_density(z) / stats::normal_cdf(z);
        // A row that is surely right says almost nothing, but its noise must stay finite.
        let curvature = (hazard * (z + hazard) / (1.0 + variance)).max(1.0 / (1e4 + variance));
        Site {
            shift: mean + sign * hazard / deviation / curvature - y,
            factor: (1.0 / curvature - variance).max(1.0),
        }
    }

    fn log_probabilities(&self, means: &[f64], variance: f64) -> Vec<f64> {
        let z = (means[0] / variance.sqrt()).clamp(-8.0, 8.0);
        [-z, z].map(|z| stats::normal_cdf(z).ln()).into()
    }
}
