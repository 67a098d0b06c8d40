//! Split-conformal calibration: of a whole distribution (Chernozhukov, Wüthrich and Zhu, 2021), or of sets of classes
//! (Sadinle, Lei and Wasserman, 2019).

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::stats::Sorted;
use vvrkhs_kernels::{Error, Result};

/// The scores that held-out targets had.
#[derive(Debug, Clone)]
pub(crate) struct Conformal {
    pub(crate) scores: Vec<f64>,
    /// The number of rows up to and including each score.
    pub(crate) counts: Vec<f64>,
}

impl Conformal {
    pub(crate) fn new(scores: &[f64], weights: &[f64]) -> Self {
        let (Sorted { values, shares }, total) =
            (Sorted::new(scores, weights), weights.iter().sum::<f64>());
        Self { scores: values, counts: shares.iter().map(|share| share * total).collect() }
    }

    pub(crate) fn rows(&self) -> f64 {
        self.counts[self.counts.len() - 1]
    }

    /// The rank among the scores, rounded away from the median so that intervals cover.
    fn rank(&self, level: f64) -> f64 {
        let rank = level * (self.rows() + 1.0);
        if level < 0.5 { (rank + 1e-9).floor() } else { (rank - 1e-9).ceil() }
    }

    /// Fails if the rows are too few to say anything of this level.
    pub(crate) fn check(&self, level: f64) -> Result<()> {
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

    pub(crate) fn score(&self, level: f64) -> f64 {
        let rank = self.rank(level);
        self.scores
            [self.counts.partition_point(|&count| count < rank - 1e-6).min(self.scores.len() - 1)]
    }

    /// The share of the rows with at most this score.
    pub(crate) fn level(&self, score: f64) -> f64 {
        self.scores
            .partition_point(|&known| known <= score)
            .checked_sub(1)
            .map_or(0.0, |k| self.counts[k] / self.rows())
    }

    pub(crate) fn validate(&self) -> Result<()> {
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
