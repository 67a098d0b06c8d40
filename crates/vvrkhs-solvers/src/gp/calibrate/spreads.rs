//! Factors on the predicted variances.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::stats::Sorted;

use super::optimism::{Trial, most_probable};
use crate::defaults::OUTLIER_SCORE;
use crate::defaults::calibration::{SPREAD_PRIORS, UNTRIED};
use crate::gp::estimates::{Estimates, Prediction};

/// A new observation's variance is `noise` times the noise's plus `function` times the function's.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spreads {
    pub(crate) noise: f64,
    pub(crate) function: f64,
    /// The least ratio of the function's variance to the noise's, near the lowest that calibration saw. Without replicates,
    /// noise and roughness are not identifiable, so a training input is no better known than one beside it.
    pub(crate) floor: f64,
    /// The 90th percentile of that ratio. Above it a row is novel.
    pub(crate) ceiling: f64,
}

/// Of the mapped target, with the variances that were predicted.
pub(in crate::gp) struct Residual {
    pub(in crate::gp) miss: f64,
    pub(in crate::gp) noise: f64,
    pub(in crate::gp) function: f64,
}

impl Spreads {
    pub(in crate::gp) const IDENTITY: Self =
        Self { noise: 1.0, function: 1.0, floor: 0.0, ceiling: 0.0 };

    /// With the optimism. This share of the observations are `copies` of others, which would have been known from those.
    pub(in crate::gp) fn learn(trials: &[Trial<Residual>], copies: f64) -> Result<(Self, f64)> {
        let (ratios, counts): (Vec<f64>, Vec<f64>) = trials
            .iter()
            .map(|trial| (trial.answer.function / trial.answer.noise, trial.count))
            .unzip();
        let ratios = (!trials.is_empty()).then(|| Sorted::new(&ratios, &counts));
        let [floor, ceiling] = [0.1 - copies, 0.9].map(|level| {
            ratios.as_ref().filter(|_| level > 0.0).map_or(0.0, |ratios| ratios.quantile(level))
        });
        let at = |point: &[f64]| Self {
            noise: point[1].exp(),
            function: (point[1] + point[2]).exp(),
            floor,
            ceiling: f64::INFINITY,
        };
        // Laplace's likelihood, scaled to be right for normal errors. Its tails are flattened, so that no outlier decides.
        let cost = |point: &[f64], gradient: &mut [f64]| {
            let (spreads, optimism, mut value) = (at(point), point[0].exp(), 0.0);
            for &Trial { answer: Residual { miss, noise, function }, count, is_seen } in trials {
                let variance = spreads.variance(noise, function);
                let spread = variance.sqrt() / if is_seen { optimism } else { 1.0 };
                // Below a thousandth, a miss is rounding or a constant target, and would shrink the spread without end.
                let error = (std::f64::consts::FRAC_PI_2.sqrt() * miss.abs() / spread).max(1e-3);
                value += count
                    * (spread.ln()
                        + if error < 8.0 { error } else { 8.0 * (1.0 + (error / 8.0).ln()) });
                let slope = count * (1.0 - error.min(8.0));
                gradient[0] -= f64::from(is_seen) * slope;
                gradient[1] += slope / 2.0;
                gradient[2] += slope / 2.0 * (1.0 - spreads.noise * noise / variance);
            }
            value
        };
        let point = most_probable(trials, &SPREAD_PRIORS, cost)?;
        Ok((Self { ceiling, ..at(&point) }, point[0].exp()))
    }

    /// Where every error counts in full, a spread is a standard deviation. This is the mean square of so many scores.
    pub(in crate::gp) fn with_mean_square(self, square: f64, rows: f64) -> Self {
        self.scaled((rows * square.min(OUTLIER_SCORE.powi(2)) + 1.0) / (rows + 1.0))
    }

    fn scaled(self, factor: f64) -> Self {
        Self { noise: factor * self.noise, function: factor * self.function, ..self }
    }

    /// For new rows. A spread that is estimated from n observations covers too little, as Student's t allows for.
    pub(in crate::gp) fn widened(self, observations: f64) -> Self {
        let inverse = 1.0 / observations.max(2.0);
        self.scaled((1.0 + inverse * (3.0 + 10.0 * inverse)).powi(2))
    }

    fn variance(self, noise: f64, function: f64) -> f64 {
        // The function's variance is not scaled down beyond the ratios that calibration saw.
        let untried =
            (function - self.ceiling * UNTRIED * noise).max(0.0) * (1.0 - self.function).max(0.0);
        self.noise * noise + self.function * function.max(self.floor * noise) + untried
    }

    pub(in crate::gp) fn apply(self, Prediction { function, noises }: Prediction) -> Estimates {
        let spread = |(&noise, &function): (&f64, &f64)| self.variance(noise, function).sqrt();
        let novelty = |(&noise, &function): (&f64, &f64)| {
            1.0 - self.variance(noise, function.min(self.ceiling * noise))
                / self.variance(noise, function)
        };
        Estimates {
            novelties: noises.iter().zip(&function.variances).map(novelty).collect(),
            spreads: noises.iter().zip(&function.variances).map(spread).collect(),
            noises: noises.iter().map(|noise| self.noise * noise).collect(),
            means: function.means.into_vec(),
        }
    }

    pub(in crate::gp) fn validate(self) -> Result<()> {
        check::positive("the factor on the noise", self.noise)?;
        check::positive("the factor on the function's variance", self.function)?;
        check::non_negative("the usual variance", self.ceiling)?;
        check::non_negative("the floor on the variance", self.floor).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::internal::random::Random;

    use super::*;

    #[test]
    fn known_factors_on_the_variances_and_a_known_optimism_are_found() {
        let mut random = Random::new(0);
        let trial = |i: usize| {
            let (function, is_seen) = (4.0 * random.uniform().powi(3), !i.is_multiple_of(3));
            let miss =
                (2.0 + 0.7 * function).sqrt() * random.normal() / if is_seen { 1.3 } else { 1.0 };
            Trial { answer: Residual { miss, noise: 1.0, function }, count: 1.0, is_seen }
        };
        let (spreads, optimism) =
            Spreads::learn(&Vec::from_iter((0..30_000).map(trial)), 0.0).unwrap();
        assert!(
            (spreads.noise - 2.0).abs() < 0.1 && (spreads.function - 0.7).abs() < 0.1,
            "{spreads:?}"
        );
        assert!((optimism - 1.3).abs() < 0.03, "{optimism}");
    }
}
