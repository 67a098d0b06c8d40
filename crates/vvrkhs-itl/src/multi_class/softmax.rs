//! From the fitted means of the classes' indicators to probabilities.
//!
//! Where classes overlap those means are nearly the probabilities, and where they do not, the largest is all but
//! certain. A softmax of one rising link, learned under the log loss on left-out rows, serves both.

use vvrkhs_kernels::internal::{check, linalg, stats};
use vvrkhs_kernels::{Matrix, Result};
use vvrkhs_solvers::internal::{Estimates, Evaluation, Process, Sample, minimise};

use crate::defaults::multi_class as defaults;

/// A class's log odds are link(mean) · (spread/usual)^−|caution| + offset.
#[derive(Debug, Clone)]
pub(crate) struct Softmax {
    /// The link is linear between rising knots, and goes on so beyond them.
    pub(crate) knots: Vec<f64>,
    pub(crate) heights: Vec<f64>,
    pub(crate) usual_spread: f64,
    pub(crate) caution: f64,
    pub(crate) offsets: Vec<f64>,
}

/// The process at some rows.
pub(super) struct Means {
    values: Matrix,
    spreads: Vec<f64>,
}

impl Means {
    pub(super) fn new(process: &Process, Estimates { centres, spreads, .. }: Estimates) -> Self {
        let (classes, inverse) = (process.outputs(), process.target().inverse());
        Self {
            values: Matrix::from_fn(spreads.len(), classes, |i, k| {
                inverse(centres[i * classes + k])
            }),
            spreads,
        }
    }
}

impl Softmax {
    /// The point has the logarithm of a factor on all slopes, the caution, that of a factor on each slope, and the offsets.
    fn at_point(point: &[f64], usual_spread: f64) -> Self {
        let (knots, mut heights) = (defaults::KNOTS.to_vec(), vec![0.0]);
        for (k, pair) in knots.windows(2).enumerate() {
            let slope =
                defaults::slope(pair[0].midpoint(pair[1])) * (point[0] + point[2 + k]).exp();
            heights.push(heights[k] + slope * (pair[1] - pair[0]));
        }
        Self {
            offsets: point[1 + knots.len()..].into(),
            knots,
            heights,
            usual_spread,
            caution: point[1],
        }
    }

    /// The sample's targets are the classes, and `unit` is the weight of one observation.
    pub(super) fn learn(means: &Means, sample: &Sample, unit: f64) -> Result<Self> {
        let (classes, ramps) = (means.values.cols(), defaults::KNOTS.len() - 1);
        let usual_spread = stats::mean(&means.spreads, &sample.weights);
        let (labels, total) = (sample.y.as_slice(), sample.total_weight() / unit);
        // Rows that happen to be separable must not make every answer certain (Platt, 1999).
        let doubt = defaults::DOUBTS / (total + 1.0);
        let deviation = |k: usize| {
            defaults::DEVIATIONS[if k < 2 { k } else { 2 + usize::from(k >= 2 + ramps) }]
        };
        let objective = |point: &[f64]| {
            let softmax = Self::at_point(point, usual_spread);
            let (mut value, mut gradient, mut in_heights) =
                (0.0, vec![0.0; point.len()], vec![0.0; ramps + 1]);
            for (i, row) in means.values.iter_rows().enumerate() {
                let (logs, share) =
                    (softmax.logarithms(row, means.spreads[i]), sample.weights[i] / unit / total);
                let (factor, log_spread) =
                    (softmax.factor(means.spreads[i]), (means.spreads[i] / usual_spread).ln());
                for (class, (log, &mean)) in logs.iter().zip(row).enumerate() {
                    let wanted = stats::between(
                        f64::from(labels[i] == class as f64),
                        1.0 / classes as f64,
                        doubt,
                    );
                    let (pull, (ramp, part)) = (share * (log.exp() - wanted), softmax.place(mean));
                    value -= share * wanted * log;
                    gradient[1] -=
                        point[1].signum() * pull * factor * log_spread * softmax.link(mean);
                    gradient[2 + ramps + class] += pull;
                    in_heights[ramp] += pull * factor * (1.0 - part);
                    in_heights[ramp + 1] += pull * factor * part;
                }
            }
            for ramp in 0..ramps {
                let rise = softmax.heights[ramp + 1] - softmax.heights[ramp];
                gradient[2 + ramp] = rise * in_heights[ramp + 1..].iter().sum::<f64>();
                gradient[0] += gradient[2 + ramp];
            }
            for (k, at) in point.iter().enumerate() {
                value += 0.5 * (at / deviation(k)).powi(2) / total;
                gradient[k] += at / deviation(k).powi(2) / total;
            }
            let done = linalg::dot(&gradient, &gradient) < 1e-10;
            Ok(Evaluation { value, gradient, done, detail: () })
        };
        let mut start = vec![0.0; 2 + ramps + classes];
        start[1] = 0.5 * defaults::DEVIATIONS[1];
        Ok(Self::at_point(&minimise(start, defaults::EVALUATIONS, objective)?.point, usual_spread))
    }

    /// The ramp that a mean is on, or beyond, and how far along.
    fn place(&self, mean: f64) -> (usize, f64) {
        let ramp = self.knots[1..self.knots.len() - 1].partition_point(|&knot| knot <= mean);
        (ramp, (mean - self.knots[ramp]) / (self.knots[ramp + 1] - self.knots[ramp]))
    }

    fn link(&self, mean: f64) -> f64 {
        let (ramp, part) = self.place(mean);
        self.heights[ramp] + part * (self.heights[ramp + 1] - self.heights[ramp])
    }

    /// Knowing less than is usual never makes a class more certain.
    fn factor(&self, spread: f64) -> f64 {
        (spread / self.usual_spread).powf(-self.caution.abs())
    }

    fn logarithms(&self, means: &[f64], spread: f64) -> Vec<f64> {
        let factor = self.factor(spread);
        let mut logs = Vec::from_iter(
            means
                .iter()
                .zip(&self.offsets)
                .map(|(&mean, offset)| factor * self.link(mean) + offset),
        );
        let top = logs.iter().copied().fold(f64::MIN, f64::max);
        let total = top + logs.iter().map(|log| (log - top).exp()).sum::<f64>().ln();
        logs.iter_mut().for_each(|log| *log -= total);
        logs
    }

    pub(super) fn probabilities(&self, Means { values, spreads }: &Means) -> Matrix {
        let mut probabilities = values.clone();
        for (i, &spread) in spreads.iter().enumerate() {
            let logs = self.logarithms(values.row(i), spread);
            probabilities
                .row_mut(i)
                .iter_mut()
                .zip(logs)
                .for_each(|(probability, log)| *probability = log.exp());
        }
        probabilities
    }

    pub(super) fn validate(&self, classes: usize) -> Result<()> {
        check::size("the number of offsets", self.offsets.len(), classes, "that of classes")?;
        check::positive("the usual spread", self.usual_spread)?;
        let sound = self.knots.len() > 1
            && self.knots.len() == self.heights.len()
            && self.knots.is_sorted_by(|a, b| a < b);
        check::require(
            sound,
            "the number of the link's knots",
            self.knots.len(),
            "they must rise, each with a height",
        )
    }
}
