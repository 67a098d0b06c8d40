//! Levels that too few rows have for a blend to name them.

use vvrkhs_kernels::internal::{ColumnMap, Embedding, linalg};
use vvrkhs_kernels::{ColumnKind, Matrix, Result};

use super::points::Points;
use crate::blends::LevelCounts;
use crate::defaults::blends::SHARED_BY;
use crate::gp::likelihood::Marginals;
use crate::gp::posterior::Posterior;
use crate::rows::TrainingSet;

/// What the kernel knew of such a level passes to its main effect.
pub(super) struct RareLevels {
    /// For each row that has one: its column, and the number of rows with that level.
    cells: Vec<(usize, f64)>,
    /// That row's nearest neighbour, with the level in place of its own.
    x: Matrix,
}

/// The values of this level of a column, in the first map that has it.
fn values_of(embedding: &mut Embedding, of: usize, code: f64) -> Option<&mut [f64]> {
    embedding.maps.iter_mut().find_map(|map| match map {
        ColumnMap::Levels { column, levels, values, .. } if *column == of => {
            Some(values.row_mut(levels.binary_search_by(|level| level.total_cmp(&code)).ok()?))
        }
        _ => None,
    })
}

impl RareLevels {
    pub(super) fn new(rows: &TrainingSet<'_>, x: &Matrix, points: &Points<'_>) -> Self {
        let (copies, mut cells, mut found) = (rows.copies(), Vec::new(), Vec::new());
        for column in (0..x.cols()).filter(|&c| rows.sample.kind(c) == ColumnKind::Category) {
            let codes = x.column(column);
            let counts = LevelCounts::new(&codes, &copies);
            for (row, &code) in codes.iter().enumerate() {
                if (1.0..SHARED_BY as f64).contains(&counts.of(code)) {
                    cells.push((column, counts.of(code) / copies[row]));
                    found.push((points.partners[points.of_rows[row]][0], code));
                }
            }
        }
        let cell =
            |k: usize, c: usize| if c == cells[k].0 { found[k].1 } else { x[(found[k].0, c)] };
        Self { x: Matrix::from_fn(cells.len(), x.cols(), cell), cells }
    }

    /// The marginals at those rows, of a posterior on these `points`.
    pub(super) fn ask(&self, posterior: &Posterior, points: &Matrix) -> Result<Marginals> {
        posterior.at(points, &self.x, true)
    }

    /// Gives a posterior back the answers that it had `before` it moved to these `points`.
    pub(super) fn restore(
        &self,
        posterior: &mut Posterior,
        points: &Matrix,
        before: &Marginals,
    ) -> Result<()> {
        let after = self.ask(posterior, points)?;
        for (k, &(column, count)) in self.cells.iter().enumerate() {
            let code = self.x[(k, column)];
            if let Some(effects) = values_of(&mut posterior.effects, column, code) {
                linalg::add_scaled(effects, 1.0 / count, before.means.row(k));
                linalg::add_scaled(effects, -1.0 / count, after.means.row(k));
            }
            if let Some([explained]) = values_of(&mut posterior.explained, column, code) {
                *explained += (after.variances[k] - before.variances[k]).max(0.0) / count;
            }
        }
        Ok(())
    }
}

impl Posterior {
    /// The effect of a level that one row has is that row's residual, shrunk. So it is rounded to a multiple of its own
    /// deviation, or of that of the `noise` if that is less.
    pub(super) fn round_single_levels(&mut self, rows: &TrainingSet<'_>, noise: f64) {
        let copies = rows.copies();
        for explained in &self.explained.maps {
            let ColumnMap::Levels { column, levels, values, .. } = explained else { continue };
            let counts = LevelCounts::new(&rows.sample.x.column(*column), &copies);
            for (&code, variance) in levels.iter().zip(values.as_slice()) {
                let step = variance.min(noise).sqrt().max(f64::EPSILON);
                let effects =
                    values_of(&mut self.effects, *column, code).filter(|_| counts.of(code) <= 1.0);
                effects
                    .into_iter()
                    .flatten()
                    .for_each(|effect| *effect = step * (*effect / step).round());
            }
        }
    }
}
