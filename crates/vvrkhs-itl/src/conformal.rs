//! Split-conformal calibration: of a whole distribution (Chernozhukov, Wüthrich and Zhu, 2021), or of sets of classes
//! (Sadinle, Lei and Wasserman, 2019).

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::{Error, MatrixView, Result};
use vvrkhs_solvers::internal::{Rounding, Sample};

use crate::defaults::MOST_CALIBRATED_VALUES;

/// The scores that held-out targets had.
#[derive(Debug, Clone)]
pub(crate) struct Conformal {
    pub(crate) scores: Vec<f64>,
    /// The number of rows up to and including each score.
    pub(crate) counts: Vec<f64>,
    pub(crate) within: Option<Within>,
}

/// A column, and the scores of the rows that have each of its values (Vovk, 2012). Those rise, and a gap is the last.
pub(crate) type Within = (usize, Vec<(f64, Conformal)>);

/// Under `total_cmp`, 0 and −0 are then one value, and so are all gaps.
fn key(value: f64) -> f64 {
    if value.is_nan() { f64::NAN.abs() } else { value + 0.0 }
}

impl Conformal {
    fn new(scores: &[f64], weights: &[f64]) -> Self {
        let (Sorted { values, shares }, total) =
            (Sorted::new(scores, weights), weights.iter().sum::<f64>());
        // A score is a row's residual. Rounded a little away from the median, it covers as much and is no row's.
        let rounding = Rounding::new(&values);
        let rounded = |(&score, &share): (&f64, &f64)| {
            let outward = rounding.towards(score, share > 0.5 - 1e-9);
            rounding.between(score, stats::between(score, outward, 0.25))
        };
        Self {
            scores: values.iter().zip(&shares).map(rounded).collect(),
            counts: shares.iter().map(|share| share * total).collect(),
            within: None,
        }
    }

    /// From each row's score.
    pub(crate) fn of_rows(scores: &[f64], sample: &Sample, within: Option<usize>) -> Result<Self> {
        let weights = sample.observations();
        let Some(column) = within else { return Ok(Self::new(scores, &weights)) };
        check::count("the column to calibrate within", column, 0, sample.x.cols() - 1)?;
        let (value, mut rows) =
            (|row: usize| key(sample.x[(row, column)]), Vec::from_iter(0..scores.len()));
        rows.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        let of_value = |rows: &[usize]| {
            let [scores, weights] =
                [scores, &weights].map(|all| Vec::from_iter(rows.iter().map(|&row| all[row])));
            (value(rows[0]), Self::new(&scores, &weights))
        };
        let parts = Vec::from_iter(
            rows.chunk_by(|&a, &b| value(a).total_cmp(&value(b)).is_eq()).map(of_value),
        );
        check::count(
            "the number of values to calibrate within",
            parts.len(),
            1,
            MOST_CALIBRATED_VALUES,
        )?;
        Ok(Self { within: Some((column, parts)), ..Self::new(scores, &weights) })
    }

    /// The calibration that holds for this row.
    pub(crate) fn at(&self, x: MatrixView<'_>, row: usize) -> &Self {
        let Some((column, parts)) = self.within.as_ref().filter(|(column, _)| *column < x.cols())
        else {
            return self;
        };
        let value = key(x.get(row, *column));
        parts.binary_search_by(|part| part.0.total_cmp(&value)).map_or(self, |k| &parts[k].1)
    }

    /// Fails if the rows that calibrate any of these are too few to say anything of this level.
    pub(crate) fn check_at(&self, x: MatrixView<'_>, level: f64) -> Result<()> {
        self.check(level, "the number of calibration rows")?;
        let rows = 0..if self.within.is_some() { x.rows() } else { 0 };
        rows.into_iter().try_for_each(|row| {
            self.at(x, row).check(level, "the number of calibration rows with one of the values")
        })
    }

    pub(crate) fn rows(&self) -> f64 {
        self.counts[self.counts.len() - 1]
    }

    /// The rank among the scores, rounded away from the median so that intervals cover.
    fn rank(&self, level: f64) -> f64 {
        let rank = level * (self.rows() + 1.0);
        if level < 0.5 { (rank + 1e-9).floor() } else { (rank - 1e-9).ceil() }
    }

    fn check(&self, level: f64, name: &str) -> Result<()> {
        if (1.0..=self.rows() + 1e-6).contains(&self.rank(level)) {
            return Ok(());
        }
        let needed = (1.0 / level.min(1.0 - level) - 1.0 - 1e-6).ceil();
        Err(Error::invalid(
            name,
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
        self.within
            .iter()
            .flat_map(|(_, parts)| parts)
            .try_for_each(|(_, part)| part.validate())?;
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
