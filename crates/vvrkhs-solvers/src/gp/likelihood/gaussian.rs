//! y = f + normal noise.

use super::{Likelihood, Profile, Scale};

pub(crate) struct Gaussian;

impl Likelihood for Gaussian {
    fn profile(&self) -> Profile {
        Profile {
            scale: Scale::Amounts,
            rounds: 1,
            has_outliers: false,
            prior_weight: 1.0,
            least_noise: 0.0,
            // With more, the warps can fit the noise away.
            knots_per_row: 0.1,
        }
    }
}
