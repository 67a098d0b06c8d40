//! Turning a function of θ into the share of θ at which it is positive. Answers read from that one
//! number are ordered in θ by construction.

use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::internal::{Lazy, check, parallel};
use vvrkhs_kernels::{Matrix, MatrixView, Result};

use crate::engine::{Slice, Surface};
use crate::frozen::{LEAST_CALIBRATION_ROWS, TIE_BREAK};

/// The most points kept of a distribution of scores.
const MOST_KNOTS: usize = 2000;

/// Rising values of θ at which h is evaluated, and the ends of θ's range. h is linear between the
/// points and constant beyond them.
#[derive(Debug, Clone)]
pub(crate) struct Grid {
    pub(crate) points: Vec<f64>,
    pub(crate) ends: [f64; 2],
    /// The bases of the one surface that it is used with.
    pub(crate) slice: Lazy<Slice>,
}

impl Grid {
    /// The anchors themselves if they are a finite set, else points over their range that crowd
    /// towards its ends.
    pub(crate) fn new(anchors: Vec<f64>, finite: bool, ends: [f64; 2]) -> Self {
        const POINTS: usize = 96;
        let place = |angle: f64| {
            stats::between(anchors[0], anchors[anchors.len() - 1], (1.0 - angle.cos()) / 2.0)
        };
        let crowded =
            || stats::evenly(0.0, std::f64::consts::PI, POINTS).into_iter().map(place).collect();
        Self {
            points: if finite { anchors.clone() } else { crowded() },
            ends,
            slice: Lazy::default(),
        }
    }

    /// The same grid after a rising map of θ that keeps the ends.
    pub(crate) fn mapped(self, map: impl Fn(f64) -> f64) -> Self {
        Self { points: self.points.into_iter().map(map).collect(), ..self }
    }

    /// The share of θ with h > 0, moved off 0 and 1 by `tie`, which is between them.
    pub(crate) fn share(&self, h: &[f64], tie: f64) -> f64 {
        let last = h.len() - 1;
        let mut length = f64::from(h[0] > 0.0) * (self.points[0] - self.ends[0])
            + f64::from(h[last] > 0.0) * (self.ends[1] - self.points[last]);
        for (theta, h) in self.points.windows(2).zip(h.windows(2)) {
            let (high, low) = (h[0].max(h[1]), h[0].min(h[1]));
            if high > 0.0 {
                length += (theta[1] - theta[0]) * if low > 0.0 { 1.0 } else { high / (high - low) };
            }
        }
        stats::between(length / (self.ends[1] - self.ends[0]), tie, TIE_BREAK).clamp(0.0, 1.0)
    }

    /// `score(row, h on the grid, the bias there)` for each row of `x`.
    pub(crate) fn scores(
        &self,
        surface: &Surface,
        x: MatrixView<'_>,
        score: impl Fn(usize, &[f64], &[f64]) -> f64 + Sync,
    ) -> Result<Vec<f64>> {
        self.of_coordinates(surface, &surface.coordinates(x)?, score)
    }

    pub(crate) fn of_coordinates(
        &self,
        surface: &Surface,
        coordinates: &Matrix,
        score: impl Fn(usize, &[f64], &[f64]) -> f64 + Sync,
    ) -> Result<Vec<f64>> {
        let slice = self.slice.get(|| surface.slice((&self.points).into()))?;
        let mut scores = vec![0.0; coordinates.rows()];
        parallel::for_rows(&mut scores, 1, 512, |(): &mut (), rows, out| {
            let values: Matrix = slice.values(&coordinates.view().copy_rows(rows.clone()));
            rows.zip(values.iter_rows())
                .zip(out)
                .for_each(|((i, h), out)| *out = score(i, h, &slice.offsets));
        });
        check::computed("the prediction", &scores)?;
        Ok(scores)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let sound =
            !self.points.is_empty() && self.points.is_sorted() && self.ends[0] < self.ends[1];
        check::require(sound, "the grid's size", self.points.len(), "the grid must rise")
    }
}

/// The weighted distribution of some scores, thinned to a bounded size.
#[derive(Debug, Clone)]
pub(crate) struct Scores {
    pub(crate) values: Vec<f64>,
    /// The share at or below each value.
    pub(crate) shares: Vec<f64>,
}

impl Scores {
    pub(crate) fn new(scores: &[f64], weights: &[f64]) -> Self {
        let Sorted { values, shares } = Sorted::new(scores, weights);
        let (step, last) =
            (values.len().div_ceil(MOST_KNOTS).max(1), values.len().saturating_sub(1));
        let thin = |all: Vec<f64>| {
            all.into_iter()
                .enumerate()
                .filter(|(k, _)| k % step == 0 || *k == last)
                .map(|(_, v)| v)
                .collect()
        };
        Self { values: thin(values), shares: thin(shares) }
    }

    /// The share at or below each score in (0, 1). The line goes on to (0, 0) and (1, 1), so that rows beyond every known
    /// score stay ranked.
    pub(crate) fn levels(&self, mut scores: Vec<f64>) -> Vec<f64> {
        let top = 1.0 - 0.5 / self.shares.len().max(LEAST_CALIBRATION_ROWS) as f64;
        let (knots, levels) = (
            [&[0.0], &self.values[..], &[1.0]].concat(),
            [&[0.0], &self.shares[..], &[1.0 / top]].concat(),
        );
        scores.iter_mut().for_each(|score| {
            *score = (top * stats::interpolate(&knots, &levels, *score)).min(1.0)
        });
        scores
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let rising =
            |values: &[f64]| values.is_sorted() && values.iter().all(|value| value.is_finite());
        let sound = !self.values.is_empty()
            && self.values.len() == self.shares.len()
            && rising(&self.values)
            && rising(&self.shares);
        check::require(
            sound,
            "the number of stored scores",
            self.values.len(),
            "each needs a share, and both must rise",
        )
    }
}
