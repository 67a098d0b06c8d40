//! A posterior on blends in place of its rows.

use vvrkhs_kernels::internal::mixed::Mapped;
use vvrkhs_kernels::internal::{Lazy, linalg, parallel};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::points::Points;
use super::weights::{Values, weights};
use crate::defaults::blends::{FAR_POINTS, MOST_NOISE, NEAR_POINTS, SHARED_BY};
use crate::gp::cells::Cell;
use crate::gp::inducing::Inducing;
use crate::gp::partition;
use crate::gp::posterior::Posterior;

impl Posterior {
    /// From the rows `x`, whose noise has this `typical` variance. A cell keeps the points of its nearest rows, and a few of
    /// the inducing ones: its mean is now known without noise, so those screen off the others.
    pub(super) fn move_to(
        &mut self,
        points: &Points<'_>,
        (x, typical): (&Matrix, f64),
        context: &Context<'_>,
    ) -> Result<()> {
        // The mapped rows are the largest part of a fit, so their cached copy goes first.
        self.mapped = Lazy::default();
        let (rows, blends) =
            (Mapped::new(&self.kernel, x), Mapped::new(&self.kernel, &points.blends));
        let [at_rows, at_blends] = self.means(points, &rows, &blends);
        let (pooled, inducing) = (points.pooled(&self.noises), points.of(&self.inducing));
        let cap = MOST_NOISE * typical;
        let far = &inducing[..inducing.len().min(FAR_POINTS)];
        let of_cell = |k: usize| {
            context.step("blending the rows", k, Some(self.cells.len()))?;
            let cell = &self.cells[k];
            let last =
                |count: usize| points.of(&cell.rows[cell.rows.len().saturating_sub(count)..]);
            let near = last(cell.own().len() + NEAR_POINTS);
            let all = [far, &near].concat();
            let values = |points: Mapped, means: &Matrix, which: &[usize]| Values {
                points,
                means: means.select_rows(which),
                noises: which.iter().map(|&point| pooled[point].min(cap)).collect(),
            };
            let firsts = Vec::from_iter(near.iter().map(|&point| points.firsts[point]));
            let coefficients = weights(
                &values(blends.select(&all), &at_blends, &all),
                &values(rows.select(&firsts), &at_rows, &near),
                self.scale,
            )?;
            Ok(Cell::new(last(cell.nearest).len(), near, coefficients))
        };
        let cells = parallel::try_map(self.cells.len(), of_cell)?;

        // The centre of a cell of one row would be that row.
        for (k, cell) in self.cells.iter().enumerate() {
            let own = points.of(cell.own());
            if own.len() < SHARED_BY {
                let coordinates = self.partition.metric.apply(&points.blends.select_rows(&own));
                let centre = partition::means(&coordinates, &[Vec::from_iter(0..own.len())]);
                self.partition.centres.row_mut(k).copy_from_slice(centre.row(0));
            }
        }
        let moved = |root| projected(root, rows.select(&self.inducing), blends.select(&inducing));
        self.root = self.root.as_ref().map(moved).transpose()?;
        (self.cells, self.inducing) = (cells, inducing);
        self.noises = points.blended(x, &pooled);
        Ok(())
    }

    /// The cells' expansions at each point's rows, and at its blend.
    fn means(&self, points: &Points<'_>, rows: &Mapped, blends: &Mapped) -> [Matrix; 2] {
        let own = |cell: &Cell| Vec::from_iter(cell.own().iter().map(|&row| points.of_rows[row]));
        let at_blends = parallel::map(self.cells.len(), |k| {
            let cell = &self.cells[k];
            self.sections(cell, rows)
                .expand(&cell.coefficients, None, &blends.select(&own(cell)))
                .values
        });
        let mut means = [(); 2].map(|()| Matrix::zeros(points.firsts.len(), self.intercepts.len()));
        for (cell, at_blends) in self.cells.iter().zip(&at_blends) {
            for (k, point) in own(cell).into_iter().enumerate() {
                means[0].row_mut(point).copy_from_slice(cell.fitted.row(k));
                means[1].row_mut(point).copy_from_slice(at_blends.row(k));
            }
        }
        means
    }
}

/// A root of the weights' covariance, with the features of the `old` inducing points projected on those of the `new`.
fn projected(root: &Matrix, old: Mapped, new: Mapped) -> Result<Matrix> {
    let mut projection = Inducing::new(new)?.features(&old);
    Inducing::new(old)?.root.solve_lower(projection.mat_mut());
    let projected = linalg::product(projection.t(), root.mat().subrows(1, projection.rows()));
    Matrix::new(1 + projected.rows(), root.cols(), [root.row(0), projected.as_slice()].concat())
}
