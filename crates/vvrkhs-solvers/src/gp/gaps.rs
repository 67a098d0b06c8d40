//! A gap in a column that had few or none in training stands for any of the column's values.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::stats::Sorted;
use vvrkhs_kernels::internal::{check, parallel};
use vvrkhs_kernels::{ColumnKind, Matrix, MatrixView, Result};

use super::estimates::Estimates;
use crate::defaults::gaps::{DRAWS, FEW, ROWS};
use crate::rows::{Counts, Rounding, Sample};

/// Each such column, with its values at evenly spaced levels. The more gaps training had, the fewer those are: the other
/// draws stay gaps, and get what the model has learned of them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Gaps(Vec<(usize, Vec<f64>)>);

impl Gaps {
    pub(super) fn new(sample: &Sample) -> Self {
        let (some, counts) = (sample.subset(ROWS, 0), Counts::new(sample).weights);
        let firsts = some.firsts();
        let of_column = |column: usize| {
            let gaps = sample.x.iter_rows().zip(&counts).filter(|(row, _)| row[column].is_nan());
            let gaps = gaps.map(|(_, count)| count.max(1.0)).sum::<f64>() as usize;
            let cells = some.x.column(column).into_iter().zip(some.weights.iter().copied());
            let (values, weights): (Vec<f64>, Vec<f64>) =
                cells.filter(|cell| !cell.0.is_nan()).unzip();
            let (sorted, count) =
                (Sorted::new(&values, &weights), (DRAWS * FEW.saturating_sub(gaps)).div_ceil(FEW));
            let is_number = sample.kind(column) != ColumnKind::Category;
            let rounding =
                Rounding::of_firsts(some.x.column(column), if is_number { &firsts } else { &[] });
            let at_level =
                |k: usize| rounding.outward(sorted.quantile((k as f64 + 0.5) / count as f64));
            (count > 0 && !values.is_empty() && sample.exposure != Some(column))
                .then(|| (column, (0..count).map(at_level).collect()))
        };
        let columns = if sample.kinds.is_some() { sample.x.cols() } else { 0 };
        Self(parallel::map(columns, of_column).into_iter().flatten().collect())
    }

    /// Calls `take(rows, filled)` for batches of the rows that have such gaps. Each has [`DRAWS`] filled rows in turn.
    fn for_batches(
        &self,
        x: MatrixView<'_>,
        mut take: impl FnMut(&[usize], &Matrix) -> Result<()>,
    ) -> Result<()> {
        let has_gap = |&row: &usize| self.0.iter().any(|(column, _)| x.get(row, *column).is_nan());
        for rows in Vec::from_iter((0..x.rows()).filter(has_gap)).chunks((ROWS / DRAWS).max(1)) {
            let mut filled =
                Matrix::from_fn(rows.len() * DRAWS, x.cols(), |i, c| x.get(rows[i / DRAWS], c));
            for i in 0..filled.rows() {
                let (row, mut gaps) = (filled.row_mut(i), 0);
                for (column, values) in &self.0 {
                    if row[*column].is_nan() {
                        // A lattice, so that a row's gaps do not rise together.
                        let draw = (i % DRAWS * (1 + 6 * gaps) + gaps / 8) % DRAWS;
                        (row[*column], gaps) = (*values.get(draw).unwrap_or(&f64::NAN), gaps + 1);
                    }
                }
            }
            take(rows, &filled)?;
        }
        Ok(())
    }

    /// The answers, with the mean over its draws for each row that has such a gap.
    pub(super) fn average(
        &self,
        x: MatrixView<'_>,
        answer: impl Fn(MatrixView<'_>) -> Result<Matrix>,
    ) -> Result<Matrix> {
        let mut answers = answer(x)?;
        self.for_batches(x, |rows, filled| {
            let found = answer(filled.view())?;
            for k in 0..found.cols() {
                let means = found.column(k);
                let pairs = rows.iter().zip(means.chunks(DRAWS));
                pairs.for_each(|(&row, draws)| answers[(row, k)] = mean(draws.iter().copied()));
            }
            Ok(())
        })?;
        Ok(answers)
    }

    /// The same for a mean and a spread, which become the mixture's. What the draws differ by counts as noise, since no
    /// more training rows would lessen it.
    pub(super) fn mix(
        &self,
        x: MatrixView<'_>,
        estimate: impl Fn(MatrixView<'_>) -> Result<Estimates>,
    ) -> Result<Estimates> {
        let mut mixed = estimate(x)?;
        self.for_batches(x, |rows, filled| {
            let Estimates { means, spreads, noises, novelties } = estimate(filled.view())?;
            for (k, &row) in rows.iter().enumerate() {
                let draws = || k * DRAWS..(k + 1) * DRAWS;
                let centre = mean(draws().map(|i| means[i]));
                let between = mean(draws().map(|i| (means[i] - centre).powi(2)));
                let variance = between + mean(draws().map(|i| spreads[i].powi(2)));
                let novel = between + mean(draws().map(|i| novelties[i] * spreads[i].powi(2)));
                (mixed.means[row], mixed.spreads[row]) = (centre, variance.sqrt());
                mixed.noises[row] = between + mean(draws().map(|i| noises[i]));
                mixed.novelties[row] = (novel / variance).min(1.0);
            }
            Ok(())
        })?;
        Ok(mixed)
    }

    /// Whether any of these rows has such a gap.
    pub(super) fn are_in(&self, x: MatrixView<'_>) -> bool {
        (0..x.rows()).any(|row| self.0.iter().any(|(column, _)| x.get(row, *column).is_nan()))
    }

    pub(super) fn validate(&self, columns: usize) -> Result<()> {
        self.0.iter().try_for_each(|(column, values)| {
            check::require(*column < columns, "a column with few gaps", column, "there is none")?;
            check::finite("the values of a gap", values[..].into())
        })
    }
}

fn mean(draws: impl Iterator<Item = f64>) -> f64 {
    draws.sum::<f64>() / DRAWS as f64
}
