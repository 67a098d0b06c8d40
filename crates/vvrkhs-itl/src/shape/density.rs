//! The distribution of the mapped target at one input.

use vvrkhs_kernels::internal::stats;

use super::cells::Cells;
use super::scores::{ENDS, Score};
use crate::frozen::{MOST_TILT, SCORE_CELLS};

/// The process's centre and spread for a row.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Location {
    pub(crate) centre: f64,
    pub(crate) spread: f64,
}

impl Location {
    fn score(self, mapped: f64) -> Score {
        Score::new((mapped - self.centre) / self.spread)
    }

    /// Calls `piece(columns of h, start, end)` for each stretch of the interval that is in one cell of either kind.
    pub(super) fn pieces(
        self,
        cells: &Cells,
        [from, to]: [f64; 2],
        mut piece: impl FnMut([usize; 2], Score, Score),
    ) {
        let (ends, mut start, last) = (&*ENDS, self.score(from), self.score(to));
        let mut of_score = ends[..SCORE_CELLS - 1].partition_point(|end| end.z <= start.z);
        let mut of_target = cells.of(from);
        let mut threshold = self.score(cells.end(Some(of_target)));
        loop {
            let end = if threshold.z < ends[of_score].z { threshold } else { ends[of_score] };
            let columns = [of_score, SCORE_CELLS + of_target];
            if end.z >= last.z {
                return piece(columns, start, last);
            }
            piece(columns, start, end);
            if threshold.z < ends[of_score].z {
                of_target += 1;
                threshold = self.score(cells.end(Some(of_target)));
            } else {
                of_score += 1;
            }
            start = end;
        }
    }
}

/// From h to the factors exp(h).
pub(super) fn exponentiate(tilts: &mut [f64]) {
    tilts.iter_mut().for_each(|tilt| *tilt = tilt.clamp(-MOST_TILT, MOST_TILT).exp());
}

/// It is reused from row to row.
#[derive(Debug, Default)]
pub(crate) struct Density {
    location: Location,
    /// The borders of the pieces, and the unnormalised probability below each.
    borders: Vec<Score>,
    below: Vec<f64>,
}

impl Density {
    /// `tilts` is h in each cell, and is used up.
    pub(crate) fn set(&mut self, cells: &Cells, location: Location, tilts: &mut [f64]) {
        exponentiate(tilts);
        let Self { borders, below, .. } = self;
        borders.splice(.., [Score::new(f64::NEG_INFINITY)]);
        below.splice(.., [0.0]);
        let mut total = 0.0;
        location.pieces(cells, [f64::NEG_INFINITY, f64::INFINITY], |[a, b], start, end| {
            total += tilts[a] * tilts[b] * (end.level - start.level).max(0.0);
            borders.push(end);
            below.push(total);
        });
        self.location = location;
    }

    fn total(&self) -> f64 {
        self.below[self.below.len() - 1]
    }

    /// The mapped value that lies this `share` of the way through a piece.
    fn within(&self, piece: usize, share: f64) -> f64 {
        let (start, end) = (self.borders[piece], self.borders[piece + 1]);
        let z = Score::at_level(stats::between(start.level, end.level, share));
        self.location.centre + self.location.spread * z.max(start.z).min(end.z)
    }

    #[inline]
    pub(crate) fn quantile(&self, level: f64) -> f64 {
        let wanted = level * self.total();
        let end =
            self.below.partition_point(|&below| below < wanted).clamp(1, self.below.len() - 1);
        let (from, to) = (self.below[end - 1], self.below[end]);
        self.within(end - 1, (wanted - from) / (to - from).max(f64::MIN_POSITIVE))
    }

    pub(crate) fn cdf(&self, mapped: f64) -> f64 {
        let (score, last) = (self.location.score(mapped), self.borders.len() - 1);
        let end = self.borders.partition_point(|border| border.z < score.z).clamp(1, last);
        let (from, to) = (self.borders[end - 1].level, self.borders[end].level);
        let share = (score.level - from) / (to - from).max(f64::MIN_POSITIVE);
        stats::between(self.below[end - 1], self.below[end], share) / self.total()
    }

    /// Mapped values with their probabilities, by Gauss's rule of two points in each piece that matters.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (f64, f64)> {
        let chances =
            self.below.windows(2).map(|pair| (pair[1] - pair[0]) / self.total()).enumerate();
        let nodes = |(piece, chance): (usize, f64)| {
            [-1.0, 1.0].map(|side| (self.within(piece, 0.5 + side / 12f64.sqrt()), chance / 2.0))
        };
        chances.filter(|(_, chance)| *chance > 1e-8).flat_map(nodes)
    }
}
