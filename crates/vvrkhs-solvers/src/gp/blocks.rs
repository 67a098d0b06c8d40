//! The covariance within each cell's own rows, over which the global weights are summed.
//!
//! What several passes need is kept for the first cells, as far as memory allows, and made anew for the rest. The result
//! is the same either way.

use std::borrow::Cow;

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::mixed::Mapped;
use vvrkhs_kernels::internal::{Lazy, linalg, parallel};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::effects::Effects;
use super::inducing::{Inducing, residual_covariance};
use super::likelihood::Marginals;
use super::weights::{Design, Residuals, Sums, Weights};
use crate::defaults::cells::OWN_ROWS;

/// What depends on the kernel alone, for an output scale of 1.
pub(super) struct PriorBlocks<'a> {
    x: &'a Matrix,
    pub(super) points: Mapped,
    pub(super) inducing: Inducing,
    /// Each one's own rows.
    pub(super) cells: Vec<Vec<usize>>,
    /// Each row's cell, and its place among that cell's own.
    places: Vec<(u32, u32)>,
    /// A cell's Nyström features U, and R = K − UUᵀ.
    kept: Vec<Lazy<[Matrix; 2]>>,
}

fn kept_or_made<T: Clone>(
    kept: &[Lazy<T>],
    cell: usize,
    make: impl FnOnce() -> Result<T>,
) -> Result<Cow<'_, T>> {
    match kept.get(cell) {
        Some(kept) => kept.get(make).map(Cow::Borrowed),
        None => make().map(Cow::Owned),
    }
}

impl<'a> PriorBlocks<'a> {
    pub(super) fn new(
        x: &'a Matrix,
        points: Mapped,
        pivots: &[usize],
        cells: Vec<Vec<usize>>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let mut places = vec![(0, 0); x.rows()];
        for (cell, members) in cells.iter().enumerate() {
            members
                .iter()
                .enumerate()
                .for_each(|(place, &row)| places[row] = (cell as u32, place as u32));
        }
        // These and the blocks' take a sixteenth of the budget.
        let room = context.capacity() as usize / 32 / (OWN_ROWS * (2 * OWN_ROWS + pivots.len()));
        let kept = Vec::from_iter((0..room.min(cells.len())).map(|_| Lazy::default()));
        Ok(Self { x, inducing: Inducing::new(points.select(pivots))?, points, cells, places, kept })
    }

    fn of_cell(&self, cell: usize) -> Result<Cow<'_, [Matrix; 2]>> {
        kept_or_made(&self.kept, cell, || {
            let points = self.points.select(&self.cells[cell]);
            let features = self.inducing.features(&points);
            let mut covariance = residual_covariance(&points, &features);
            // Rounding leaves R indefinite by about this share of the kernel's variance.
            let priors = points.diagonal();
            linalg::add_diagonal(&mut covariance, |i| 1e-12 * priors[i]);
            Ok([features, covariance])
        })
    }

    /// The Nyström features of any rows.
    pub(super) fn features(&self, rows: &[usize]) -> Result<Matrix> {
        let is_kept = |&row: &usize| (self.places[row].0 as usize) < self.kept.len();
        let others = self.inducing.features(
            &self.points.select(&Vec::from_iter(rows.iter().copied().filter(|row| !is_kept(row)))),
        );
        let (mut features, mut others) =
            (Matrix::zeros(rows.len(), others.cols()), others.iter_rows());
        for (i, &row) in rows.iter().enumerate() {
            let (cell, place) = self.places[row];
            match (!is_kept(&row)).then(|| others.next()).flatten() {
                Some(made) => features.row_mut(i).copy_from_slice(made),
                None => features
                    .row_mut(i)
                    .copy_from_slice(self.of_cell(cell as usize)?[0].row(place as usize)),
            }
        }
        Ok(features)
    }
}

/// The same with an output scale and the sites' noise.
pub(super) struct Blocks<'a> {
    prior: &'a PriorBlocks<'a>,
    effects: &'a Effects,
    scale: f64,
    sites: Marginals,
    /// A cell's design, and A⁻¹.
    kept: Vec<Lazy<(Design, Matrix)>>,
    context: Context<'a>,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(
        prior: &'a PriorBlocks<'a>,
        effects: &'a Effects,
        scale: f64,
        sites: Marginals,
        context: &Context<'a>,
    ) -> Self {
        Self {
            prior,
            effects,
            scale,
            sites,
            kept: prior.kept.iter().map(|_| Lazy::default()).collect(),
            context: context.silent(),
        }
    }

    /// With its targets.
    fn of_cell(&self, cell: usize) -> Result<(Cow<'_, (Design, Matrix)>, Matrix)> {
        self.context.step("solving", 0, None)?;
        let rows = &self.prior.cells[cell];
        let block = kept_or_made(&self.kept, cell, || {
            let [features, residual] = &*self.prior.of_cell(cell)?;
            let covariance = || {
                let mut covariance = residual.clone();
                linalg::scale(covariance.as_mut_slice(), self.scale);
                linalg::add_diagonal(&mut covariance, |i| self.sites.variances[rows[i]]);
                covariance
            };
            let design =
                Design::new(self.effects, &self.prior.x.select_rows(rows), features, self.scale);
            Ok((design, Cholesky::with_jitter(covariance)?.inverse()))
        })?;
        Ok((block, self.sites.means.select_rows(rows)))
    }

    pub(super) fn sums(&self) -> Result<Sums> {
        let zeros = || {
            Sums::zeros(
                self.effects.size() + 1 + self.prior.inducing.rank(),
                self.sites.means.cols(),
            )
        };
        let parts = parallel::fold(self.prior.cells.len(), 1, zeros, |sums, cell| {
            let (block, targets) = self.of_cell(cell.start)?;
            block.0.add_sums(&targets, &block.1, [&mut sums.normal, &mut sums.moments]);
            Ok(())
        })?;
        Ok(parts.into_iter().reduce(Sums::plus).expect("there is a cell"))
    }

    pub(super) fn residuals(&self, weights: &Weights) -> Result<Residuals> {
        let found = parallel::try_map(self.prior.cells.len(), |cell| {
            let (block, targets) = self.of_cell(cell)?;
            Ok(block.0.residuals(&targets, &block.1, weights))
        })?;
        Ok(Residuals::gathered(self.prior.cells.iter().map(Vec::as_slice).zip(found)))
    }
}
