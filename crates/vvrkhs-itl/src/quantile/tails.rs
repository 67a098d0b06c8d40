//! Tails beyond a curve's outer knots, as heavy or as light as the training rows show.
//!
//! What exceeds a knot is taken for a generalised Pareto variable (Pickands, 1975). Its scale and shape are averaged
//! over their posterior, so that few rows give cautious tails, and no tail ends.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::{check, linalg, stats};

use crate::defaults::tails::{EXCESSES, FARTHEST_SCORE, LOG_SCALE, SHAPE, STRAY};

/// A rising map from the normal score of a level to the score at which a curve with normal tails has that quantile.
/// With no points it is the identity.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tails {
    pub(crate) nominal: Vec<f64>,
    pub(crate) actual: Vec<f64>,
}

impl Tails {
    /// From the scores of rows under a curve whose outer knots are at `ends`, and how many observations each row is.
    pub(super) fn learn(ends: [f64; 2], scores: &[f64], counts: &[f64]) -> Self {
        if ends[0] == ends[1] {
            return Self::default();
        }
        let side = |sign: f64, end: f64| {
            let excesses = scores.iter().map(move |score| sign * (score - end));
            let beyond = stats::normal_cdf(-sign * end);
            let mut points = vec![(end, end)];
            for (excess, share) in EXCESSES.values().into_iter().zip(survival(excesses.zip(counts)))
            {
                let score = -stats::normal_quantile(beyond * share);
                if score > sign * points[points.len() - 1].0 && score < FARTHEST_SCORE {
                    points.push((sign * score, end + sign * excess));
                }
            }
            points
        };
        let (nominal, actual) =
            side(-1.0, ends[0]).into_iter().rev().chain(side(1.0, ends[1])).unzip();
        Self { nominal, actual }
    }

    pub(super) fn to_actual(&self, score: f64) -> f64 {
        continued(&self.nominal, &self.actual, score)
    }

    pub(super) fn to_nominal(&self, score: f64) -> f64 {
        continued(&self.actual, &self.nominal, score)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let rises = |points: &[f64]| {
            points.is_sorted_by(|a, b| a < b) && points.iter().all(|point| point.is_finite())
        };
        let sound =
            self.nominal.len() == self.actual.len() && rises(&self.nominal) && rises(&self.actual);
        check::require(
            sound,
            "the number of the tails' points",
            self.nominal.len(),
            "they must rise",
        )
    }
}

/// Linear through the points, and on along the outer pairs.
fn continued(from: &[f64], to: &[f64], at: f64) -> f64 {
    let Some(last) = from.len().checked_sub(1).filter(|&last| last > 0) else { return at };
    let slope = |k: usize| (to[k + 1] - to[k]) / (from[k + 1] - from[k]);
    let beyond = (at - from[0]).min(0.0) * slope(0) + (at - from[last]).max(0.0) * slope(last - 1);
    (stats::interpolate(from, to, at) + beyond).clamp(-1e300, 1e300)
}

/// The chance that a new positive excess is above each of [`EXCESSES`], after seeing these so many times.
fn survival<'a>(excesses: impl Iterator<Item = (f64, &'a f64)>) -> Vec<f64> {
    let edges = EXCESSES.values();
    let mut seen = vec![0.0; edges.len() + 1];
    for (excess, count) in excesses.filter(|(excess, _)| *excess > 0.0) {
        seen[edges.partition_point(|&edge| edge < excess)] += count;
    }
    let mut members = Vec::new();
    for (log_scale, of_scale) in LOG_SCALE.grid() {
        for (shape, of_shape) in SHAPE.grid() {
            let above =
                |edge: &f64| (1.0 + shape * edge / log_scale.exp()).max(0.0).powf(-1.0 / shape);
            let shares: Vec<f64> = edges.iter().map(above).collect();
            let bins = [1.0].iter().chain(&shares).zip(shares.iter().chain(&[0.0]));
            let terms = bins.zip(&seen).map(|((from, to), seen)| seen * (from - to + STRAY).ln());
            members.push((of_scale + of_shape + terms.sum::<f64>(), shares));
        }
    }
    let best = members.iter().map(|member| member.0).fold(f64::MIN, f64::max);
    let total: f64 = members.iter().map(|member| (member.0 - best).exp()).sum();
    let mut mean = vec![0.0; edges.len()];
    for (log_weight, shares) in &members {
        linalg::add_scaled(&mut mean, (log_weight - best).exp() / total, shares);
    }
    mean
}
