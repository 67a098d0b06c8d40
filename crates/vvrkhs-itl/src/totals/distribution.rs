//! One row's distribution.

use statrs::function::gamma::{gamma_lr, ln_gamma};
use vvrkhs_kernels::internal::stats::{normal_cdf, normal_quantile};

/// Past this mean, or this ratio of the variance to it, a count is as good as a rounded gamma variable.
const MOST_SUMMED: f64 = 300.0;
/// Past this shape, the cube root of a gamma variable is as good as normal (Wilson and Hilferty, 1931).
const LARGE_SHAPE: f64 = 1e3;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Total {
    /// A negative binomial, whose variance is 1 + `odds` times its mean.
    Count {
        mean: f64,
        odds: f64,
    },
    /// It is 0 with the chance `zero`.
    Amount {
        zero: f64,
        size: Size,
    },
    Normal {
        mean: f64,
        deviation: f64,
    },
}

/// A positive amount.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Size {
    pub(super) mean: f64,
    /// Over the square of the mean.
    pub(super) variance: f64,
    /// Log-normal, and not gamma.
    pub(super) is_heavy: bool,
}

impl Size {
    /// The mean and the deviation of a log-normal one's logarithm.
    fn logs(self) -> [f64; 2] {
        let variance = self.variance.ln_1p();
        [self.mean.ln() - variance / 2.0, variance.sqrt()]
    }

    fn log_density(self, y: f64) -> f64 {
        if self.is_heavy {
            let [centre, deviation] = self.logs();
            let score = (y.ln() - centre) / deviation;
            return -(score * score + std::f64::consts::TAU.ln()) / 2.0 - (y * deviation).ln();
        }
        let (shape, scaled) = (1.0 / self.variance, y / self.mean / self.variance);
        shape * scaled.ln() - scaled - ln_gamma(shape) - y.ln()
    }

    fn cdf(self, y: f64) -> f64 {
        let (ninth, scaled) = (self.variance / 9.0, y / self.mean / self.variance);
        if !(scaled > 0.0 && scaled.is_finite()) {
            f64::from(y > 0.0)
        } else if self.is_heavy {
            let [centre, deviation] = self.logs();
            normal_cdf((y.ln() - centre) / deviation)
        } else if self.variance * LARGE_SHAPE < 1.0 {
            normal_cdf(((y / self.mean).cbrt() - 1.0 + ninth) / ninth.sqrt())
        } else {
            gamma_lr(1.0 / self.variance, scaled)
        }
    }

    fn quantile(self, level: f64) -> f64 {
        let (score, ninth) = (normal_quantile(level), self.variance / 9.0);
        if self.is_heavy {
            let [centre, deviation] = self.logs();
            return (centre + deviation * score).exp();
        }
        let of_cube_root = self.mean * (1.0 - ninth + score * ninth.sqrt()).max(0.0).powi(3);
        if self.variance * LARGE_SHAPE < 1.0 {
            return of_cube_root;
        }
        // Near 0 the distribution is a power. It is log-concave in log y, so Newton's steps there cannot stray.
        let of_power = (level.ln() + ln_gamma(1.0 + 1.0 / self.variance)) * self.variance;
        let mut y = of_cube_root.max(self.mean * self.variance * of_power.exp());
        for _ in 0..40 {
            let below = self.cdf(y);
            let step = (level / below).ln() * below / (y * self.log_density(y).exp());
            if !step.is_finite() || step.abs() < 1e-12 {
                break;
            }
            y *= step.clamp(-1.0, 1.0).exp();
        }
        y
    }
}

/// The probabilities of at most 0, 1, 2 and so on, until no more is left.
fn count_cdf(mean: f64, odds: f64) -> impl Iterator<Item = f64> {
    let zero = (-mean / odds * odds.ln_1p()).exp();
    let next = move |&(k, mass, below): &(f64, f64, f64)| {
        let mass = mass * (mean + k * odds) / (k + 1.0) / (1.0 + odds);
        (k < mean || mass > 1e-18).then_some((k + 1.0, mass, below + mass))
    };
    std::iter::successors(Some((0.0, zero, zero)), next).map(|(_, _, below)| below.min(1.0))
}

/// What stands for a count that is too large to be summed.
fn large_count(mean: f64, odds: f64) -> Option<Size> {
    (mean.max(odds) > MOST_SUMMED).then_some(Size {
        mean,
        variance: (1.0 + odds) / mean,
        is_heavy: false,
    })
}

impl Total {
    /// Over no exposure.
    pub(super) const NOTHING: Self = Self::Normal { mean: 0.0, deviation: 0.0 };

    pub(crate) fn mean(self) -> f64 {
        match self {
            Self::Count { mean, .. } | Self::Normal { mean, .. } => mean,
            Self::Amount { zero, size } => (1.0 - zero) * size.mean,
        }
    }

    /// The probabilities of less than `y`, and of at most `y`.
    pub(crate) fn interval(self, y: f64) -> [f64; 2] {
        match self {
            Self::Count { mean, odds } => {
                [y.ceil() - 1.0, y.floor()].map(|k| match large_count(mean, odds) {
                    _ if k < 0.0 => 0.0,
                    Some(size) => size.cdf(k + 0.5),
                    None => count_cdf(mean, odds).nth(k as usize).unwrap_or(1.0),
                })
            }
            Self::Amount { zero, size } if y > 0.0 => [zero + (1.0 - zero) * size.cdf(y); 2],
            Self::Amount { zero, .. } => [0.0, if y == 0.0 { zero } else { 0.0 }],
            Self::Normal { mean, deviation } if deviation > 0.0 => {
                [normal_cdf((y - mean) / deviation); 2]
            }
            Self::Normal { mean, .. } => [y > mean, y >= mean].map(f64::from),
        }
    }

    /// The level is above 0 and below 1.
    pub(crate) fn quantile(self, level: f64) -> f64 {
        match self {
            Self::Count { mean, odds } => match large_count(mean, odds) {
                Some(size) => size.quantile(level).round(),
                None => count_cdf(mean, odds).take_while(|&below| below < level).count() as f64,
            },
            Self::Amount { zero, .. } if level <= zero => 0.0,
            Self::Amount { zero, size } => {
                size.quantile(((level - zero) / (1.0 - zero)).min(1.0 - f64::EPSILON))
            }
            Self::Normal { mean, deviation } => mean + deviation * normal_quantile(level),
        }
    }

    /// The logarithm of the probability of `y`, or of its density.
    pub(super) fn log_likelihood(self, y: f64) -> f64 {
        match self {
            Self::Count { mean, odds } => {
                let size = mean / odds;
                let ways = if y > 0.0 {
                    ln_gamma(y + size) - ln_gamma(size) - ln_gamma(y + 1.0)
                } else {
                    0.0
                };
                ways + y * odds.ln() - (y + size) * odds.ln_1p()
            }
            Self::Amount { zero, size } if y > 0.0 => (-zero).ln_1p() + size.log_density(y),
            Self::Amount { zero, .. } => zero.ln(),
            Self::Normal { mean, deviation } => {
                -((y - mean) / deviation).powi(2) / 2.0 - deviation.ln()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_has_its_mean_its_variance_and_its_own_masses() {
        for (mean, odds) in [(0.02, 1e-3), (4.0, 2.5), (280.0, 0.01), (900.0, 3.0)] {
            let total = Total::Count { mean, odds };
            let masses = (0..2000).map(f64::from).map(|k| (k, total.interval(k)));
            let (mut first, mut second) = (0.0, 0.0);
            for (k, [below, through]) in
                masses.filter(|(_, [below, through])| through - below > 1e-10)
            {
                let mass = through - below;
                (first, second) = (first + k * mass, second + (k - mean).powi(2) * mass);
                assert!((mass - total.log_likelihood(k).exp()).abs() < 1e-4, "{mean}: {k}");
                assert_eq!(total.quantile(below.midpoint(through)), k);
            }
            assert!((first / mean - 1.0).abs() < 1e-4, "{mean}: {first}");
            assert!((second / mean / (1.0 + odds) - 1.0).abs() < 1e-3, "{mean}: {second}");
        }
    }

    #[test]
    fn an_amount_has_its_mean_and_its_quantiles_invert_its_probabilities() {
        for (variance, is_heavy) in
            [(1e-4, false), (0.02, false), (1.0, false), (9.0, false), (2.0, true)]
        {
            let total = Total::Amount { zero: 0.3, size: Size { mean: 50.0, variance, is_heavy } };
            let mut sum = 0.0;
            for level in (0..20_000).map(|k| (f64::from(k) + 0.5) / 20_000.0) {
                let y = total.quantile(level);
                sum += y / 20_000.0;
                assert!(
                    level < 0.32 || (total.interval(y)[1] - level).abs() < 1e-8,
                    "{variance}: {level}"
                );
            }
            assert!((sum / 35.0 - 1.0).abs() < 0.005, "{variance}: {sum}");
        }
    }
}
