//! Several classes, by least squares on their indicators, which minimises the Brier score. All share one factorisation.

use vvrkhs_kernels::Matrix;

use super::{Gaussian, Likelihood, Profile, Scale};

/// Of so many classes.
pub(super) struct Indicators(pub(super) usize);

impl Likelihood for Indicators {
    fn profile(&self) -> Profile {
        // Least squares would bend the kernel into steps between classes that are separable already. A firm prior, and
        // a least noise, keep it smooth.
        Profile {
            scale: Scale::Shared,
            prior_weight: 40.0,
            least_noise: 0.05,
            knots_per_row: 10.0,
            ..Gaussian.profile()
        }
    }

    fn targets(&self, y: Matrix) -> Matrix {
        Matrix::from_fn(y.rows(), self.0, |i, class| f64::from(y[(i, 0)] == class as f64))
    }

    /// Where classes overlap the means are nearly the probabilities, and where they do not the largest is all but
    /// certain. So this is near their logarithm, but steeper, and goes on below 0.
    fn log_probabilities(&self, means: &[f64], _: f64) -> Vec<f64> {
        let link = |mean: f64| 2.0 * mean + (mean.max(0.0) + 0.12).ln() + mean.min(0.0) / 0.12;
        means.iter().map(|&mean| link(mean) - link(1.0)).collect()
    }
}
