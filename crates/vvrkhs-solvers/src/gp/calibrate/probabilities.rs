//! A link on the probabilities of any number of classes.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Matrix, Result};

use super::optimism::{Trial, most_probable};
use crate::defaults::calibration::{LINK_KNOTS, PROBABILITY_PRIORS};

/// From log probabilities u to better ones: class k gets the logit `slopes[k]` · link(uₖ) + `offsets[k]`, for one rising link.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Calibration {
    /// The link is linear between rising knots, and goes on so beyond them.
    pub knots: Vec<f64>,
    pub heights: Vec<f64>,
    pub slopes: Vec<f64>,
    pub offsets: Vec<f64>,
}

/// Log probabilities, and the class that came.
pub struct Outcome {
    pub logs: Vec<f64>,
    pub class: usize,
}

/// From logits to log probabilities.
fn normalise(logits: &mut [f64]) {
    let top = logits.iter().copied().fold(f64::MIN, f64::max);
    let total = top + logits.iter().map(|logit| (logit - top).exp()).sum::<f64>().ln();
    logits.iter_mut().for_each(|logit| *logit -= total);
}

impl Calibration {
    /// After the optimism come the log slope of the link's top ramp, its change to each lower ramp, and then each class's log
    /// slope and offset. So a tail that few rows reach goes on as the link has begun.
    fn at_point(point: &[f64], classes: usize) -> Self {
        let (knots, ramps) = (LINK_KNOTS.to_vec(), LINK_KNOTS.len() - 1);
        let (mut heights, mut log_slope) = (vec![0.0; ramps + 1], 0.0);
        for (ramp, change) in (0..ramps).rev().zip(&point[1..]) {
            log_slope += change;
            heights[ramp] =
                heights[ramp + 1] - f64::exp(log_slope) * (knots[ramp + 1] - knots[ramp]);
        }
        let (slopes, offsets) = point[1 + ramps..].split_at(classes);
        Self {
            knots,
            heights,
            slopes: slopes.iter().map(|log| log.exp()).collect(),
            offsets: offsets.into(),
        }
    }

    /// By the log loss, under a prior that changes nothing. The optimism is a factor on the logits' distance from the base rates.
    pub fn learn(trials: &[Trial<Outcome>], classes: usize) -> Result<Self> {
        let ([top, change, slope, offset], ramps) = (PROBABILITY_PRIORS, LINK_KNOTS.len() - 1);
        let deviations =
            [vec![top], vec![change; ramps - 1], vec![slope; classes], vec![offset; classes]]
                .concat();
        // Half an observation is spread over the classes, or rows that happen to be separable would make every answer
        // certain (Platt, 1999).
        let mut counts = vec![0.5 / classes as f64; classes];
        trials.iter().for_each(|trial| counts[trial.answer.class] += trial.count);
        let (smoothing, bases) = (
            0.5 / (0.5 + counts.iter().sum::<f64>()),
            Vec::from_iter(counts.iter().map(|count| count.ln())),
        );
        let cost = |point: &[f64], gradient: &mut [f64]| {
            let (calibration, optimism) = (Self::at_point(point, classes), point[0].exp());
            let (mut value, mut in_heights) = (0.0, vec![0.0; ramps + 1]);
            let (mut logits, mut logs) = (vec![0.0; classes], vec![0.0; classes]);
            for Trial { answer, count, is_seen } in trials {
                let sharpness = if *is_seen { optimism } else { 1.0 };
                calibration.logits(&answer.logs, &mut logits);
                logs.iter_mut()
                    .zip(&logits)
                    .zip(&bases)
                    .for_each(|((log, logit), base)| *log = base + sharpness * (logit - base));
                normalise(&mut logs);
                for (class, (log, &given)) in logs.iter().zip(&answer.logs).enumerate() {
                    let wanted = stats::between(
                        f64::from(class == answer.class),
                        1.0 / classes as f64,
                        smoothing,
                    );
                    let (pull, (ramp, part)) =
                        (count * sharpness * (log.exp() - wanted), calibration.place(given));
                    let in_link = pull * calibration.slopes[class];
                    let in_slope = in_link * calibration.link(ramp, part);
                    value -= count * wanted * log;
                    gradient[0] += f64::from(*is_seen) * pull * (logits[class] - bases[class]);
                    gradient[1 + ramps + class] += in_slope;
                    gradient[1 + ramps + classes + class] += pull;
                    in_heights[ramp] += in_link * (1.0 - part);
                    in_heights[ramp + 1] += in_link * part;
                }
            }
            let (mut below, mut in_log_slopes) = (0.0, 0.0);
            for ramp in 0..ramps {
                below += in_heights[ramp];
                in_log_slopes -=
                    below * (calibration.heights[ramp + 1] - calibration.heights[ramp]);
                gradient[ramps - ramp] = in_log_slopes;
            }
            value
        };
        let point = most_probable(trials, &deviations, cost)?;
        Ok(Self::at_point(&point, classes))
    }

    /// The ramp that a log probability is on, or beyond, and how far along.
    fn place(&self, log: f64) -> (usize, f64) {
        let ramp = self.knots[1..self.knots.len() - 1].partition_point(|&knot| knot <= log);
        (ramp, (log - self.knots[ramp]) / (self.knots[ramp + 1] - self.knots[ramp]))
    }

    fn link(&self, ramp: usize, part: f64) -> f64 {
        self.heights[ramp] + part * (self.heights[ramp + 1] - self.heights[ramp])
    }

    fn logits(&self, logs: &[f64], logits: &mut [f64]) {
        for (class, (logit, &log)) in logits.iter_mut().zip(logs).enumerate() {
            let (ramp, part) = self.place(log);
            *logit = self.slopes[class] * self.link(ramp, part) + self.offsets[class];
        }
    }

    /// The probabilities, from a row of log probabilities each.
    pub fn apply(&self, logs: &Matrix) -> Result<Matrix> {
        let mut found = logs.clone();
        for i in 0..logs.rows() {
            self.logits(logs.row(i), found.row_mut(i));
            normalise(found.row_mut(i));
        }
        found.update(|_, _, log| log.exp());
        check::computed("the prediction", found.as_slice()).map(|()| found)
    }

    pub fn validate(&self, classes: usize) -> Result<()> {
        for count in [self.slopes.len(), self.offsets.len()] {
            check::size("the size of a calibration", count, classes, "the number of classes")?;
        }
        self.slopes
            .iter()
            .try_for_each(|&slope| check::positive("a calibration's slope", slope).map(drop))?;
        let sound = self.knots.len() > 1
            && self.knots.len() == self.heights.len()
            && self.knots.is_sorted_by(|a, b| a < b)
            && self.heights.is_sorted();
        check::require(
            sound,
            "the number of the link's knots",
            self.knots.len(),
            "they and their heights must rise",
        )
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::internal::random::Random;

    use super::*;

    #[test]
    fn probabilities_that_are_too_sure_become_the_true_ones() {
        let (mut random, logs) =
            (Random::new(0), |logit: f64| [logit, -logit].map(|logit| -logit.exp().ln_1p()));
        let trial = |i: usize| {
            let (logit, is_seen) = (2.0 * random.normal(), i.is_multiple_of(2));
            let class = usize::from(
                random.uniform().ln() < logs(if is_seen { 1.5 * logit } else { logit })[1],
            );
            Trial {
                answer: Outcome { logs: logs(2.0 * logit + 0.5).into(), class },
                count: 1.0,
                is_seen,
            }
        };
        let calibration = Calibration::learn(&Vec::from_iter((0..20_000).map(trial)), 2).unwrap();
        for logit in [-3.0, -1.0, 0.0, 2.0] {
            let found =
                calibration.apply(&Matrix::from_rows(&[logs(2.0 * logit + 0.5)]).unwrap()).unwrap();
            assert!((found[(0, 1)] - logs(logit)[1].exp()).abs() < 0.03, "{logit}: {found:?}");
        }
    }
}
