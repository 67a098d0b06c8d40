//! How many rows have each level of a column.

use crate::defaults::blends::SHARED_BY;

/// By rising code. Gaps are not counted.
pub(crate) struct LevelCounts(Vec<(f64, f64)>);

impl LevelCounts {
    /// From each row's code, and the number of `copies` that the row stands for.
    pub(crate) fn new(codes: &[f64], copies: &[f64]) -> Self {
        let cells = codes.iter().copied().zip(copies.iter().copied());
        let mut counts = Vec::from_iter(cells.filter(|(code, _)| !code.is_nan()));
        counts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        counts.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        Self(counts)
    }

    /// Whether most rows have a level that enough others have.
    pub(super) fn are_mostly_shared(&self) -> bool {
        let signed =
            |&(_, count): &(f64, f64)| if count >= SHARED_BY as f64 { count } else { -count };
        self.0.iter().map(signed).sum::<f64>() > 0.0
    }

    /// The code nearest to this number. There is one.
    pub(super) fn nearest(&self, number: f64) -> f64 {
        let next = self.0.partition_point(|level| level.0 < number);
        let [below, above] =
            [next.saturating_sub(1), next.min(self.0.len() - 1)].map(|k| self.0[k].0);
        if number - below <= above - number { below } else { above }
    }

    /// The codes just below and just above this one.
    pub(super) fn beside(&self, code: f64) -> impl Iterator<Item = f64> {
        let place = self.0.partition_point(|level| level.0 < code);
        [place.wrapping_sub(1), place + 1].into_iter().filter_map(|k| Some(self.0.get(k)?.0))
    }

    pub(crate) fn of(&self, code: f64) -> f64 {
        let found = self.0.get(self.0.partition_point(|level| level.0 < code));
        found.filter(|level| level.0 == code).map_or(0.0, |level| level.1)
    }
}
