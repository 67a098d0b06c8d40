//! What is estimated at each level.

use vvrkhs_kernels::internal::stats;
use vvrkhs_solvers::internal::Sample;

use crate::loss::{Expectile, Loss, Pinball};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Functional {
    #[default]
    Quantile,
    Expectile,
}

impl Functional {
    pub(super) fn loss(self) -> &'static dyn Loss {
        match self {
            Self::Quantile => &Pinball,
            Self::Expectile => &Expectile,
        }
    }

    /// The name of its loss in a report.
    pub(super) fn measure(self) -> &'static str {
        match self {
            Self::Quantile => "pinball",
            Self::Expectile => "expectile",
        }
    }

    /// The size of that loss for errors of this size.
    pub(super) fn unit(self, scale: f64) -> f64 {
        match self {
            Self::Quantile => scale,
            Self::Expectile => scale * scale,
        }
    }

    pub(super) fn mean_loss(self, levels: &[f64], values: &[f64], y: f64) -> f64 {
        let loss =
            |(&level, &value): (&f64, &f64)| self.loss().evaluate(&[level], y, value, 1.0).value();
        levels.iter().zip(values).map(loss).sum::<f64>() / levels.len() as f64
    }

    /// Its values for all the targets together, which are the best answers that use no inputs.
    pub(super) fn of_sample(self, levels: &[f64], sample: &Sample) -> Vec<f64> {
        let (y, weights) = (sample.y.as_slice(), sample.distribution_weights());
        let sorted = stats::Sorted::new(y, &weights);
        // An expectile is the mean under weights that depend on it.
        let step = |level: f64, value: f64| {
            let tilted =
                |(&y, weight): (&f64, &f64)| weight * if y > value { level } else { 1.0 - level };
            stats::mean(y, &Vec::from_iter(y.iter().zip(&weights).map(tilted)))
        };
        let at = |&level: &f64| match self {
            Self::Quantile => sorted.quantile(level),
            Self::Expectile => (0..6).fold(sorted.quantile(level), |value, _| step(level, value)),
        };
        levels.iter().map(at).collect()
    }

    /// Its value for a standard normal variable.
    pub(super) fn of_normal(self, level: f64) -> f64 {
        // An expectile is the mean under weights that depend on it, which is Newton's method.
        let step = |value: f64, _| {
            let below = stats::normal_cdf(value);
            (2.0 * level - 1.0) * stats::normal_density(value)
                / (level * (1.0 - below) + (1.0 - level) * below)
        };
        match self {
            Self::Quantile => stats::normal_quantile(level),
            Self::Expectile => (0..40).fold(0.0, step),
        }
    }
}
