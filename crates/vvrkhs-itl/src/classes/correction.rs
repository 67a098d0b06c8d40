//! A rising correction of probabilities from held-out rows, in which each tail has a slope of its own (Kull, Silva
//! Filho and Flach, 2017).

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::{check, linalg};
use vvrkhs_solvers::internal::{Evaluation, minimise};

use crate::defaults::classes::CORRECTION_DEVIATIONS;

/// The log odds are a ln p − b ln(1 − p) + c.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Correction(pub(crate) [f64; 3]);

fn features(probability: f64) -> [f64; 3] {
    let probability = probability.clamp(f64::EPSILON, 1.0 - f64::EPSILON);
    [probability.ln(), -(-probability).ln_1p(), 1.0]
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Correction {
    /// The likeliest, under a prior that leaves the probabilities alone. Each row is so many observations.
    pub(super) fn learn(probabilities: &[f64], labels: &[f64], counts: &[f64]) -> Result<Self> {
        // The slopes are searched in logarithms, which keeps them positive.
        let of_point = |point: &[f64]| [point[0].exp(), point[1].exp(), point[2]];
        let total: f64 = counts.iter().sum();
        let objective = |point: &[f64]| {
            let (factors, mut value, mut slopes) = (of_point(point), 0.0, [0.0; 3]);
            for ((&probability, &label), count) in probabilities.iter().zip(labels).zip(counts) {
                let (features, sign) =
                    (features(probability), if label > 0.0 { 1.0 } else { -1.0 });
                let against = -sign * linalg::dot(&factors, &features);
                value += count * (against.max(0.0) + (-against.abs()).exp().ln_1p());
                linalg::add_scaled(&mut slopes, -sign * count * logistic(against), &features);
            }
            let mut gradient = vec![slopes[0] * factors[0], slopes[1] * factors[1], slopes[2]];
            for ((slope, at), deviation) in
                gradient.iter_mut().zip(point).zip(CORRECTION_DEVIATIONS)
            {
                value += 0.5 * (at / deviation).powi(2);
                *slope = (*slope + at / deviation.powi(2)) / total;
            }
            let done = linalg::dot(&gradient, &gradient) < 1e-16;
            Ok(Evaluation { value: value / total, gradient, done, detail: () })
        };
        Ok(Self(of_point(&minimise(vec![0.0; 3], 200, objective)?.point)))
    }

    pub(super) fn apply(self, probability: f64) -> f64 {
        logistic(linalg::dot(&self.0, &features(probability)))
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.0[..2]
            .iter()
            .try_for_each(|&slope| check::positive("a correction's slope", slope).map(drop))?;
        check::number("a correction's intercept", self.0[2]).map(drop)
    }
}
