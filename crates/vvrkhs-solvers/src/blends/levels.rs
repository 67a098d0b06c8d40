//! How many rows have each level of a column.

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

    pub(crate) fn of(&self, code: f64) -> f64 {
        let found = self.0.get(self.0.partition_point(|level| level.0 < code));
        found.filter(|level| level.0 == code).map_or(0.0, |level| level.1)
    }
}
