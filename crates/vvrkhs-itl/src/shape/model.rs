//! A fitted h, and the distributions that it gives.

use std::ops::Range;

use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::internal::{Lazy, PreparedFeatures, check};
use vvrkhs_kernels::{FeatureMap, Matrix, Result};
use vvrkhs_solvers::internal::{Estimates, TargetMap};

use super::cells::Cells;
use super::density::Location;
use crate::frozen::{MOST_GROWTH, SCORE_CELLS};

/// What one kernel adds to the weight of each function of the basis.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    /// Whether the kernel is on the inputs, or else on the centre and the logarithm of the spread.
    pub(crate) sees_inputs: bool,
    pub(crate) map: FeatureMap,
    pub(crate) coefficients: Matrix,
    /// Over the training rows. It is taken off.
    pub(crate) mean: Vec<f64>,
    pub(crate) prepared: Lazy<PreparedFeatures>,
}

/// The part of h that does not depend on the inputs, and the functions through which the rest acts. Each has an entry
/// for every cell of the score, and then for every cell of the target.
#[derive(Debug, Clone)]
pub(crate) struct Tilt {
    /// What never fades: the prior's mean, the point masses and the closed ends.
    pub(crate) prior: Vec<f64>,
    pub(crate) shared: Vec<f64>,
    pub(crate) basis: Matrix,
}

impl Tilt {
    /// h for rows with these weights on the basis.
    pub(crate) fn at(&self, weights: &Matrix, novelties: &[f64]) -> Matrix {
        let mut tilts = product(weights.mat(), self.basis.mat());
        for (i, novelty) in novelties.iter().enumerate() {
            let row = tilts.row_mut(i);
            linalg::add_scaled(row, 1.0, &self.shared);
            linalg::scale(row, familiarity(*novelty));
            linalg::add_scaled(row, 1.0, &self.prior);
        }
        tilts
    }
}

/// The share of the learned h that holds for a row. On a wider distribution the same tilt would move the centre further, in
/// proportion to the variance. So it fades faster than that grows, and a row far from the data has the prior's shape.
pub(crate) fn familiarity(novelty: f64) -> f64 {
    (1.0 - novelty).powi(2)
}

pub(crate) fn location(estimates: &Estimates, row: usize) -> Location {
    Location { centre: estimates.means[row], spread: estimates.spreads[row] }
}

/// A warp goes on as a line beyond the training targets, so that no tail explodes. Here it holds down to its origin, and
/// as far past the other end as a row's centre is `beyond` the training rows', so that a trend in proportion stays one.
pub(crate) fn extended(target: TargetMap, beyond: f64) -> TargetMap {
    let extend = |([origin, scale], [low, high]): ([f64; 2], [f64; 2])| {
        let moved = |end: f64, sign: f64| {
            end + (end - origin) * (sign * beyond * target.unit).clamp(0.0, MOST_GROWTH).exp_m1()
        };
        let range = if origin < low.midpoint(high) {
            [origin.min(low), moved(high, 1.0)]
        } else {
            [moved(low, -1.0), origin.max(high)]
        };
        ([origin, scale], range)
    };
    TargetMap { warp: target.warp.map(extend), ..target }
}

#[derive(Debug, Clone)]
pub(crate) struct Shape {
    pub(crate) cells: Cells,
    pub(crate) tilt: Tilt,
    pub(crate) terms: Vec<Term>,
    /// The range of the training rows' centres.
    pub(crate) centres: [f64; 2],
}

impl Shape {
    /// The weights on the basis, for rows with these inputs and these [`Estimates::extras`].
    pub(crate) fn weights(&self, x: &Matrix, extras: &Matrix) -> Result<Matrix> {
        let mut weights = Matrix::zeros(x.rows(), self.tilt.basis.rows());
        for Term { sees_inputs, map, coefficients, mean, prepared } in &self.terms {
            let seen = if *sees_inputs { x } else { extras }.view();
            map.check_inputs(seen)?;
            weights.add_padded(&prepared.get(|| map.prepare())?.apply(seen, coefficients));
            weights.update(|_, k, weight| weight - mean[k]);
        }
        Ok(weights)
    }

    /// h at some of the rows that have these weights and estimates.
    pub(crate) fn tilts(
        &self,
        weights: &Matrix,
        estimates: &Estimates,
        rows: Range<usize>,
    ) -> Matrix {
        self.tilt.at(&weights.view().copy_rows(rows.clone()), &estimates.novelties[rows])
    }

    /// The map of the target for a row with this centre.
    pub(crate) fn target(&self, target: TargetMap, centre: f64) -> TargetMap {
        extended(target, centre - centre.clamp(self.centres[0], self.centres[1]))
    }

    /// For a process of so many columns.
    pub(crate) fn validate(&self, columns: usize) -> Result<()> {
        self.cells.validate()?;
        check::range("the range of centres", self.centres)?;
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        let (Tilt { prior, shared, basis }, width) = (&self.tilt, SCORE_CELLS + self.cells.count());
        for found in [prior.len(), shared.len(), basis.cols()] {
            same("the number of cells", found, width)?;
        }
        for Term { sees_inputs, map, coefficients, mean, .. } in &self.terms {
            same("the number of columns", map.columns(), if *sees_inputs { columns } else { 2 })?;
            same(
                "the number of centres",
                map.centres().map_or(usize::MAX, Matrix::rows),
                coefficients.rows(),
            )?;
            same("the number of functions", coefficients.cols(), basis.rows())?;
            same("the number of functions", mean.len(), basis.rows())?;
        }
        let of_terms =
            self.terms.iter().flat_map(|term| [term.coefficients.as_slice(), &term.mean]);
        let mut numbers = of_terms.chain([&prior[..], shared, basis.as_slice()]);
        numbers.try_for_each(|numbers| check::finite("the shape", numbers.into()))
    }
}
