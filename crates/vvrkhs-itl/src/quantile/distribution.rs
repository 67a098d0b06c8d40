//! A quantile function that rises by construction.
//!
//! It is sorted on a fixed grid of normal scores z = Φ⁻¹(θ), linear between them, and goes on
//! linearly beyond, which gives normal tails. So an answer never depends on which others were asked.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::{Error, Result};

use crate::plan::Table;

/// Rising normal scores, and the levels of h that stand at them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Knots {
    scores: Vec<f64>,
    pub(super) levels: Vec<f64>,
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
    ///
    /// The distribution is widened by the factor `stretch`.
    pub(super) fn new(anchors: &[f64], finite: bool, stretch: f64) -> Self {
        let scores: Vec<f64> = anchors.iter().map(|&theta| stats::normal_quantile(theta)).collect();
        let mut knots =
            if finite { scores } else { stats::evenly(scores[0], scores[scores.len() - 1], 65) };
        knots.dedup();
        Self {
            levels: knots.iter().map(|&z| stats::normal_cdf(z)).collect(),
            scores: knots.iter().map(|z| z / stretch).collect(),
        }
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
        let (last, reach) = (values.len() - 1, values.len().div_ceil(4));
        let slope = |from: usize, to: usize| {
            if last == 0 {
                0.0
            } else {
                (values[to] - values[from]) / (self.scores[to] - self.scores[from])
            }
        };
        let least = (0.2 * slope(0, last)).max(1e-12);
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

/// The values that a target can take.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Support {
    /// Bounds that the user stated.
    pub(super) stated: [Option<f64>; 2],
    /// Extremes that the data hit often enough to be a floor or a cap.
    observed: [Option<f64>; 2],
    /// Every value of a discrete target, in order.
    atoms: Vec<f64>,
}

impl Support {
    pub(super) fn stated(stated: [Option<f64>; 2]) -> Self {
        Self { stated, ..Self::default() }
    }

    /// Adds what a table's targets show. Unless it is a tally, rows are counted and not
    /// weighed, so that copies of one row prove nothing.
    pub(super) fn learn(self, table: &Table<'_>, discrete: Option<bool>) -> Self {
        let sample = &table.sample;
        let counts =
            if table.is_tallied() { sample.weights.clone() } else { vec![1.0; sample.rows()] };
        let (Sorted { values, shares }, n) =
            (Sorted::new(sample.y.as_slice(), &counts), counts.iter().sum::<f64>());
        let last = values.len() - 1;
        let often = |share: f64| last == 0 || (share * n >= 4.5 && share >= 0.02);
        let top = 1.0 - last.checked_sub(1).map_or(0.0, |k| shares[k]);
        let observed = [often(shares[0]).then_some(values[0]), often(top).then_some(values[last])];
        let few = values.len() <= 30 && n >= 15.0 * values.len() as f64;
        let observed = if discrete == Some(false) && last > 0 { [None; 2] } else { observed };
        Self { observed, atoms: if discrete.unwrap_or(few) { values } else { Vec::new() }, ..self }
    }

    fn limits(&self) -> [f64; 2] {
        [
            self.observed[0].or(self.stated[0]).unwrap_or(f64::MIN),
            self.observed[1].or(self.stated[1]).unwrap_or(f64::MAX),
        ]
    }

    #[inline]
    pub(super) fn nearest(&self, y: f64) -> f64 {
        let [low, high] = self.limits();
        let y = y.max(low).min(high);
        match self.atoms.partition_point(|&atom| atom < y) {
            0 => self.atoms.first().copied().unwrap_or(y),
            k => self
                .atoms
                .get(k)
                .copied()
                .filter(|above| above - y < y - self.atoms[k - 1])
                .unwrap_or(self.atoms[k - 1]),
        }
    }

    /// The largest value whose nearest is at most `y`; infinite if all or none are.
    pub(super) fn reach(&self, y: f64) -> f64 {
        let ([low, high], k) = (self.limits(), self.atoms.partition_point(|&atom| atom <= y));
        match self.atoms.len() {
            count if y < low || (count > 0 && k == 0) => f64::NEG_INFINITY,
            count if y >= high || (count > 0 && k == count) => f64::INFINITY,
            0 => y,
            _ => self.atoms[k - 1].midpoint(self.atoms[k]),
        }
    }
}

/// The normal scores that held-out targets had, for split-conformal quantiles.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Conformal {
    scores: Vec<f64>,
    /// The number of rows up to and including each score.
    counts: Vec<f64>,
}

impl Conformal {
    pub(super) fn new(scores: &[f64], weights: &[f64]) -> Self {
        let (Sorted { values, shares }, total) =
            (Sorted::new(scores, weights), weights.iter().sum::<f64>());
        Self { scores: values, counts: shares.iter().map(|share| share * total).collect() }
    }

    pub(super) fn rows(&self) -> f64 {
        self.counts[self.counts.len() - 1]
    }

    /// The rank among the scores, rounded away from the median so that intervals cover.
    fn rank(&self, level: f64) -> f64 {
        let rank = level * (self.rows() + 1.0);
        if level < 0.5 { (rank + 1e-9).floor() } else { (rank - 1e-9).ceil() }
    }

    /// Fails if the rows are too few to say anything of this level.
    pub(super) fn check(&self, level: f64) -> Result<()> {
        if (1.0..=self.rows() + 1e-6).contains(&self.rank(level)) {
            return Ok(());
        }
        let needed = (1.0 / level.min(1.0 - level) - 1.0 - 1e-6).ceil();
        Err(Error::invalid(
            "the number of calibration rows",
            self.rows().round(),
            format!("level {level:.4} needs at least {needed}"),
        ))
    }

    pub(super) fn score(&self, level: f64) -> f64 {
        let rank = self.rank(level);
        self.scores
            [self.counts.partition_point(|&count| count < rank - 1e-6).min(self.scores.len() - 1)]
    }

    /// The share of the rows with at most this score.
    pub(super) fn level(&self, score: f64) -> f64 {
        self.scores
            .partition_point(|&known| known <= score)
            .checked_sub(1)
            .map_or(0.0, |k| self.counts[k] / self.rows())
    }

    pub(super) fn validate(&self) -> Result<()> {
        let sound = !self.scores.is_empty()
            && self.scores.len() == self.counts.len()
            && self.scores.is_sorted()
            && self.rows() > 0.0;
        check::require(
            sound,
            "the number of calibration scores",
            self.scores.len(),
            "each needs a count, and they must rise",
        )
    }
}
