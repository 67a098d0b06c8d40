//! A quantile function that rises by rearrangement (Chernozhukov, Fernández-Val and Galichon, 2010).
//!
//! It is sorted on a fixed grid of normal scores z = Φ⁻¹(θ), linear between them, and goes on
//! linearly beyond, which gives normal tails until they are learned. So an answer never depends on which others were asked.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::{check, stats};

use crate::frozen::{LEAST_TAIL_SLOPE, TAIL_PARTS};

/// Rising normal scores, and the levels of h that stand at them.
#[derive(Debug, Clone)]
pub(crate) struct Knots {
    pub(crate) scores: Vec<f64>,
    pub(crate) levels: Vec<f64>,
}

/// Where a score falls among the knots.
#[derive(Debug, Clone, Copy)]
pub(super) enum Position {
    Below(f64),
    Between(usize, f64),
    Above(f64),
}

impl Knots {
    /// The anchors themselves if they are a finite set, else an even grid over their range.
    pub(super) fn new(anchors: &[f64], finite: bool) -> Self {
        let scores: Vec<f64> = anchors.iter().map(|&theta| stats::normal_quantile(theta)).collect();
        let mut knots =
            if finite { scores } else { stats::evenly(scores[0], scores[scores.len() - 1], 65) };
        knots.dedup();
        Self { levels: knots.iter().map(|&z| stats::normal_cdf(z)).collect(), scores: knots }
    }

    pub(super) fn position(&self, z: f64) -> Position {
        match self.scores.partition_point(|&knot| knot <= z) {
            0 => Position::Below(z - self.scores[0]),
            k if k == self.scores.len() => Position::Above(z - self.scores[k - 1]),
            k => Position::Between(
                k - 1,
                (z - self.scores[k - 1]) / (self.scores[k] - self.scores[k - 1]),
            ),
        }
    }

    /// Sorts a row of values at the knots.
    pub(super) fn rearrange<'a>(&'a self, values: &'a mut [f64]) -> Curve<'a> {
        if !values.is_sorted() {
            values.sort_unstable_by(f64::total_cmp);
        }
        let (last, reach) = (values.len() - 1, values.len().div_ceil(TAIL_PARTS));
        let slope = |from: usize, to: usize| {
            if last == 0 {
                0.0
            } else {
                (values[to] - values[from]) / (self.scores[to] - self.scores[from])
            }
        };
        let least = (LEAST_TAIL_SLOPE * slope(0, last)).max(1e-12);
        let tails = [
            slope(0, reach.min(last)).max(least),
            slope(last.saturating_sub(reach), last).max(least),
        ];
        Curve { knots: &self.scores, values, tails }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let rising = self.levels.len() == self.scores.len()
            && !self.scores.is_empty()
            && self.scores.is_sorted_by(|a, b| a < b)
            && self.scores.iter().all(|z| z.abs() < 40.0);
        check::require(rising, "the number of knots", self.scores.len(), "they must rise")
    }
}

pub(super) struct Curve<'a> {
    knots: &'a [f64],
    values: &'a [f64],
    tails: [f64; 2],
}

impl Curve<'_> {
    #[inline]
    pub(super) fn at(&self, position: Position) -> f64 {
        match position {
            Position::Below(step) => self.values[0] + self.tails[0] * step,
            Position::Between(k, share) => {
                stats::between(self.values[k], self.values[k + 1], share)
            }
            Position::Above(step) => self.values[self.values.len() - 1] + self.tails[1] * step,
        }
    }

    /// The largest score at which the curve is at most `value`.
    pub(super) fn score(&self, value: f64) -> f64 {
        let last = self.values.len() - 1;
        let beyond = (value - self.values[0]).min(0.0) / self.tails[0]
            + (value - self.values[last]).max(0.0) / self.tails[1];
        (stats::interpolate(self.values, self.knots, value) + beyond).clamp(-1e300, 1e300)
    }
}
