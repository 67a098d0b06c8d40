//! Draws that are joint over rows, and the totals that follow from them. Normal scores are correlated as the first stage
//! says, and each row's own distribution turns them into targets.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{check, linalg, stats};
use vvrkhs_kernels::{Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::Draws;

use super::model::QuantileModel;
use crate::frozen::TOTAL_DRAWS;

/// So many numbers are drawn at a time, which bounds the memory beyond the result.
const BATCH: usize = 1 << 21;
/// The most draws, and the most totals, whose draws then take 1.6 GB.
const MOST_DRAWS: usize = 1 << 24;
const MOST_TOTALS: usize = 100_000;

/// The targets of a model, and where their levels come from.
pub(super) struct Drawing<'a, F> {
    pub(super) margins: &'a [QuantileModel],
    pub(super) x: MatrixView<'a>,
    pub(super) count: usize,
    pub(super) seed: u64,
    /// For some rows, each target's levels with a column for each draw. They are independent between the rows, and between
    /// the sources.
    pub(super) levels: F,
}

/// What a set of levels is drawn for. The targets are correlated alike in each.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Noise,
    Function,
    Anchors,
}

fn scores(levels: &Matrix) -> Matrix {
    levels.mapped(|_, _, level| stats::normal_quantile(level).clamp(-8.0, 8.0))
}

impl<F: FnMut(&[usize], Source) -> Result<Vec<Matrix>>> Drawing<'_, F> {
    /// Calls `take(rows, target, draws)` until it has had every row of every target.
    fn visit(mut self, mut take: impl FnMut(&[usize], usize, &Matrix)) -> Result<()> {
        // A batch would name a bad row by another number.
        self.margins[0].predict(self.x, &[])?;
        let (x, count) =
            (self.x.to_matrix(), check::count("the number of draws", self.count, 0, MOST_DRAWS)?);
        let (margins, seed) = (self.margins, self.seed);
        let anchors = Draws::anchors(x.rows(), seed);
        let of_target = |(target, levels): (usize, &Matrix)| {
            let process = margins[target].0.first_stage.as_ref()?.own();
            Draws::new(
                process,
                &x,
                (anchors.clone(), scores(levels)),
                seed.wrapping_add(target as u64),
            )
        };
        let mut joint = Vec::from_iter(
            (self.levels)(&anchors, Source::Anchors)?.iter().enumerate().map(of_target),
        );
        let order =
            joint[0].as_ref().map_or_else(|| (0..x.rows()).collect(), |draws| draws.order.clone());
        for rows in order.chunks((BATCH / (count * self.margins.len()).max(1)).max(1)) {
            let inputs = x.select_rows(rows);
            let of_function = (self.levels)(rows, Source::Function)?;
            for (target, mut levels) in (self.levels)(rows, Source::Noise)?.into_iter().enumerate()
            {
                if let Some(draws) = &mut joint[target] {
                    let mut correlated = scores(&levels);
                    draws.correlate(rows, &mut correlated, &scores(&of_function[target]))?;
                    levels =
                        correlated.mapped(|_, _, score| stats::normal_cdf(score.clamp(-8.0, 8.0)));
                }
                let model = &self.margins[target];
                let draws = model.for_each(inputs.view(), count, |i, row, out| {
                    for (out, &level) in out.iter_mut().zip(levels.row(i)) {
                        *out = row.quantile(model.0.level(level));
                    }
                })?;
                take(rows, target, &draws);
            }
        }
        Ok(())
    }

    /// Of m targets, target j of draw k is in column k·m + j.
    pub(super) fn draws(self) -> Result<Matrix> {
        let (rows, targets) = (self.x.rows(), self.margins.len());
        let size = self.count.saturating_mul(rows).saturating_mul(targets);
        check::count("the size of the result", size, 0, 1 << 31)?;
        let mut all = Matrix::zeros(rows, self.count.saturating_mul(targets));
        self.visit(|rows, target, draws| {
            for (&row, draws) in rows.iter().zip(draws.iter_rows()) {
                all.row_mut(row)
                    .iter_mut()
                    .skip(target)
                    .step_by(targets)
                    .zip(draws)
                    .for_each(|(out, draw)| *out = *draw);
            }
        })?;
        Ok(all)
    }

    /// The quantiles of the sum over all targets, and over the rows that have each number in `by`.
    pub(super) fn totals(self, levels: &[f64], by: Option<&[usize]>) -> Result<Matrix> {
        check_levels(levels)?;
        if let Some(by) = by {
            check::size(
                "the number of labels",
                by.len(),
                self.x.rows(),
                "the number of rows of x",
            )?;
        }
        let totals = by.map_or(1, |by| by.iter().max().map_or(0, |last| last.saturating_add(1)));
        let mut sums = Matrix::zeros(
            check::count("the number of totals", totals, 0, MOST_TOTALS)?,
            self.count,
        );
        self.visit(|rows, _, draws| {
            for (&row, draws) in rows.iter().zip(draws.iter_rows()) {
                linalg::add_scaled(sums.row_mut(by.map_or(0, |by| by[row])), 1.0, draws);
            }
        })?;
        check::computed("a total", sums.as_slice())?;
        (0..totals).for_each(|total| sums.row_mut(total).sort_unstable_by(f64::total_cmp));
        Ok(Matrix::from_fn(totals, levels.len(), |total, k| sums[(total, place_of(levels[k]))]))
    }
}

/// Those that the draws of a total can show.
pub(super) fn check_levels(levels: &[f64]) -> Result<()> {
    let least = 1.0 / TOTAL_DRAWS as f64;
    levels.iter().try_for_each(|&level| {
        check::within("a level of a total", level, least, 1.0 - least).map(drop)
    })
}

/// Among the sorted draws of a total.
pub(super) fn place_of(level: f64) -> usize {
    (level / (1.0 / TOTAL_DRAWS as f64)) as usize
}

impl QuantileModel {
    fn drawing<'a>(
        &'a self,
        x: MatrixView<'a>,
        count: usize,
        seed: u64,
    ) -> Drawing<'a, impl FnMut(&[usize], Source) -> Result<Vec<Matrix>>> {
        let mut random = Random::new(seed);
        let firsts = [(); 3].map(|()| random.uniform().to_bits());
        let levels = move |rows: &[usize], source: Source| {
            let mut levels = Matrix::zeros(rows.len(), count);
            for (i, &row) in rows.iter().enumerate() {
                let mut random = Random::new(firsts[source as usize].wrapping_add(row as u64));
                levels.row_mut(i).fill_with(|| random.uniform());
            }
            Ok(vec![levels])
        };
        Drawing { margins: std::slice::from_ref(self), x, count, seed, levels }
    }

    /// `count` draws of all rows together, a column each. The rows share what is unknown of the function and, in time, a
    /// series' drift and the shocks that series have in common. So a column's sum is a draw of the total.
    ///
    /// A model with no default first stage, or from a file before format 3, draws its rows independently.
    pub fn sample<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        count: usize,
        seed: u64,
    ) -> Result<Matrix> {
        self.drawing(x.into(), count, seed).draws()
    }

    /// The quantiles of the sum over the rows, from 2,000 [joint draws](Self::sample). With a number from 0 for each row in
    /// `by`, row k of the result is for the rows that have the number k.
    pub fn total_over_rows<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        levels: &[f64],
        by: Option<&[usize]>,
    ) -> Result<Matrix> {
        self.drawing(x.into(), TOTAL_DRAWS, 0).totals(levels, by)
    }
}
