//! Coarse classes of one column, within which the residuals may differ.

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::{ColumnKind, Result};
use vvrkhs_solvers::internal::{Rounding, Sample};

use crate::defaults::bins::{LEVELS, LOG_ODDS, ROWS_PER_VALUE};

/// One for each knot, and a last one for gaps and new categories.
#[derive(Debug, Clone)]
pub(crate) struct Bins {
    pub(crate) column: usize,
    pub(crate) knots: Vec<f64>,
    /// Whether a value between two knots is a blend of them.
    pub(crate) is_ordered: bool,
}

impl Bins {
    /// Of each column but time, whose later values no bin has seen; with the bin nearest to each row.
    pub(super) fn of_columns(sample: &Sample) -> Vec<(Self, Vec<usize>)> {
        let of_column = |column: usize| {
            let values = sample.x.column(column);
            let (present, weights): (Vec<f64>, Vec<f64>) =
                values.iter().zip(&sample.weights).filter(|(value, _)| !value.is_nan()).unzip();
            let (sorted, is_ordered) =
                (Sorted::new(&present, &weights), sample.kind(column) != ColumnKind::Category);
            let is_fine = is_ordered
                && sorted.values.len() > LEVELS.len().max(present.len() / ROWS_PER_VALUE);
            let mut knots = if is_fine {
                LEVELS.map(|level| sorted.quantile(level)).into()
            } else {
                sorted.values
            };
            knots.dedup();
            let rounding = Rounding::new(if is_ordered { &present } else { &[] });
            knots.iter_mut().for_each(|knot| *knot = rounding.outward(*knot));
            let bins = Self { column, knots, is_ordered };
            let nearest = |&value: &f64| {
                let ([from, to], share) = bins.around(value);
                if share > 0.5 { to } else { from }
            };
            let rows = values.iter().map(nearest).collect();
            (bins, rows)
        };
        (0..sample.x.cols()).filter(|&column| Some(column) != sample.time).map(of_column).collect()
    }

    pub(super) fn count(&self) -> usize {
        self.knots.len() + 1
    }

    /// Two bins, and how far the value is from the first to the second.
    fn around(&self, value: f64) -> ([usize; 2], f64) {
        let (knots, next) = (&self.knots, self.knots.partition_point(|&knot| knot < value));
        if value.is_nan()
            || knots.is_empty()
            || (!self.is_ordered && knots.get(next) != Some(&value))
        {
            return ([knots.len(); 2], 0.0);
        }
        let [from, to] = [next.saturating_sub(1), next.min(knots.len() - 1)];
        (
            [from, to],
            if from < to { (value - knots[from]) / (knots[to] - knots[from]) } else { 0.0 },
        )
    }

    /// For a row of inputs, from `of_bin`.
    pub(super) fn blend(&self, row: &[f64], of_bin: impl Fn(usize) -> f64) -> f64 {
        let ([from, to], share) = self.around(row[self.column]);
        stats::between(of_bin(from), of_bin(to), share)
    }

    /// For a model of so many columns, which has so many `values` for them.
    pub(super) fn validate(&self, columns: usize, values: usize) -> Result<()> {
        let sound = self.column < columns
            && values == self.count()
            && self.knots.is_sorted_by(|a, b| a < b)
            && self.knots.iter().all(|knot| knot.is_finite());
        check::require(
            sound,
            "the column with bins",
            self.column,
            "it must exist, with rising knots and a value for each",
        )
    }
}

/// What a normal prior on a bin's effect makes of its estimate.
pub(super) struct RandomEffect {
    /// The share of the estimate that the posterior mean keeps.
    pub(super) kept: f64,
    /// In log evidence, over no effect.
    pub(super) gain: f64,
}

pub(super) fn random_effect(estimate: f64, precision: f64, prior_deviation: f64) -> RandomEffect {
    let ratio = prior_deviation * prior_deviation * precision;
    let kept = ratio / (1.0 + ratio);
    RandomEffect { kept, gain: (kept * precision * estimate * estimate - ratio.ln_1p()) / 2.0 }
}

/// Of rival models, each with its gain in log evidence: the best, if it gains more than the best of so many would by chance.
pub(super) fn convincing<T>(rivals: Vec<(f64, T)>) -> Option<T> {
    let least = LOG_ODDS + (rivals.len() as f64).ln();
    let rivals = rivals.into_iter().filter(|(gain, _)| *gain > least);
    rivals.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, model)| model)
}
