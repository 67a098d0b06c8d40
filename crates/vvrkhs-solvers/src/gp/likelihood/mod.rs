//! How a target is observed, given the function. A kind of target is one implementation of [`Likelihood`].
//!
//! Everything else solves Gaussian regressions, in which each row is its site of expectation propagation (Minka, 2001).

mod contaminated;
mod gaussian;
mod indicators;
mod observations;
mod poisson;
mod probit;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Matrix;

pub(crate) use gaussian::Gaussian;
pub(crate) use observations::{Marginals, Observations};

pub(crate) trait Likelihood: Sync {
    fn profile(&self) -> Profile;

    /// A column for each of the function's outputs.
    fn targets(&self, y: Matrix) -> Matrix {
        y
    }

    /// The Gaussian observation that moves the cavity as `y` does. Both are in deviations of the noise.
    fn site(&self, _y: f64, _cavity: Normal) -> Site {
        Site { shift: 0.0, factor: 1.0 }
    }

    /// The same in the function's units, under noise of this variance. Only a likelihood that has a unit of its own needs it.
    fn observe(&self, y: f64, noise: f64, Normal { mean, variance }: Normal) -> Site {
        let deviation = noise.sqrt();
        let cavity = Normal { mean: mean / deviation, variance: variance / noise };
        let site = self.site(y / deviation, cavity);
        Site { shift: site.shift * deviation, ..site }
    }

    /// The derivative of a row's cost in its log noise, given the function without it, if its site would misstate that.
    fn noise_slope(&self, _: &Observations, _left_out: &Marginals, _row: usize) -> Option<f64> {
        None
    }

    /// For classes: each one's log probability before calibration, up to a constant. The `means` are in the targets'
    /// units, and `variance` is that of a new observation.
    fn log_probabilities(&self, _means: &[f64], _variance: f64) -> Vec<f64> {
        Vec::new()
    }
}

/// What a fit has to know of a likelihood.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Profile {
    pub(crate) scale: Scale,
    /// Of expectation propagation on all rows. A Gaussian likelihood needs 1.
    pub(crate) rounds: usize,
    pub(crate) has_outliers: bool,
    /// A factor on the priors of the kernel's parameters.
    pub(crate) prior_weight: f64,
    pub(crate) least_noise: f64,
    /// Of the inputs' warps, in all.
    pub(crate) knots_per_row: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    /// Each target has its own unit. It may be warped, and its noise may vary.
    Amounts,
    /// The target is its ratio to its mean, less 1, and the function is the logarithm of that ratio. Its noise may vary.
    Relative,
    /// The targets have one unit.
    Shared,
    /// The function is never seen, so its noise only sets its unit.
    Latent,
}

impl Scale {
    pub(crate) fn has_noise(self) -> bool {
        matches!(self, Self::Amounts | Self::Relative)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Normal {
    pub(crate) mean: f64,
    pub(crate) variance: f64,
}

/// An observation at the target plus `shift`, with `factor` times the variance of the noise.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Site {
    pub(crate) shift: f64,
    pub(crate) factor: f64,
}

/// The likelihoods by name, as settings, shards and files hold them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// For a mean, to which every value counts in full.
    Gaussian,
    /// For the centre of a distribution, which an outlier should not move.
    Contaminated,
    /// For the mean of a count or an amount, which is never negative.
    Poisson,
    /// A class that is positive or not.
    Probit,
    /// The number of one of so many classes.
    Indicators(usize),
}

impl Response {
    pub(crate) fn likelihood(self) -> Box<dyn Likelihood> {
        match self {
            Self::Gaussian => Box::new(Gaussian),
            Self::Contaminated => Box::new(contaminated::Contaminated),
            Self::Poisson => Box::new(poisson::Poisson),
            Self::Probit => Box::new(probit::Probit),
            Self::Indicators(classes) => Box::new(indicators::Indicators(classes)),
        }
    }
}
