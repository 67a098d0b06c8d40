//! A Bayesian linear regression on main effects and dense features, under noise that may be correlated.

use std::ops::Range;

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::gather::{Term, add_combination};
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use super::centres::Dense;
use super::effects::Effects;
use super::whitening::Whitening;
use crate::sites::{LeftOut, Sites};

/// The rows that are squared at once, and the columns that are left out of at once.
const ROWS: usize = 512;
const COLUMNS: usize = 96;

/// Each row's sparse features, and then its dense ones.
pub(super) struct Design {
    sparse: Vec<Vec<Term>>,
    pub(super) hats: usize,
    pub(super) dense: Dense,
}

/// FᵀΩF in its upper triangle and FᵀΩy, for the design F and the noise's precision Ω.
#[derive(Clone)]
pub(super) struct Sums {
    pub(super) normal: Matrix,
    pub(super) moments: Matrix,
}

pub(super) struct Posterior {
    /// Over the outputs, the mean square of each weight, whose prior is standard normal; and the share of it that the
    /// rows have determined.
    pub(super) squares: Vec<f64>,
    pub(super) determined: Vec<f64>,
    /// The coefficients of the design's columns for each output, and a root of their covariance.
    pub(super) coefficients: Matrix,
    root: Matrix,
    /// The precision of the dense features' weights, given the others.
    pub(super) dense_precision: Matrix,
}

impl Design {
    pub(super) fn new(effects: &Effects, x: &Matrix, dense: Dense) -> Self {
        Self {
            sparse: x.iter_rows().map(|row| effects.entries(row)).collect(),
            hats: effects.size(),
            dense,
        }
    }

    fn size(&self) -> usize {
        self.hats + self.dense.features.cols()
    }

    pub(super) fn apply(&self, coefficients: &Matrix) -> Matrix {
        let of_dense = coefficients.mat().subrows(self.hats, self.dense.features.cols());
        let mut values = linalg::product(self.dense.features.mat(), of_dense);
        for (i, entries) in self.sparse.iter().enumerate() {
            add_combination(values.row_mut(i), entries, coefficients, 0);
        }
        values
    }

    /// What these coefficients leave of the targets.
    pub(super) fn residuals(&self, coefficients: &Matrix, sites: &Sites) -> Matrix {
        let outputs = sites.outputs();
        self.apply(coefficients).mapped(|i, k, fitted| sites.targets[i * outputs + k] - fitted)
    }

    /// Under independent noise of these variances, which leaves the rows sparse.
    pub(super) fn independent_sums(&self, targets: &Matrix, variances: &[f64]) -> Sums {
        let (hats, features) = (self.hats, &self.dense.features);
        let mut sums = Sums::zeros(self.size(), targets.cols());
        let weighted = targets.mapped(|i, _, target| target / variances[i]);
        for (i, entries) in self.sparse.iter().enumerate() {
            for (k, &(slot, value)) in entries.iter().enumerate() {
                let (row, weight) = (sums.normal.row_mut(slot), value / variances[i]);
                entries[k..].iter().for_each(|&(other, value)| row[other] += weight * value);
                linalg::add_scaled(&mut row[hats..], weight, features.row(i));
                linalg::add_scaled(sums.moments.row_mut(slot), value, weighted.row(i));
            }
        }
        let of_dense = sums.moments.mat_mut().subrows_mut(hats, features.cols());
        linalg::add_product(of_dense, 1.0, features.t(), weighted.mat());
        let mut corner = Matrix::zeros(features.cols(), features.cols());
        for rows in parallel::blocks(features.rows(), ROWS) {
            let mut block = features.view().copy_rows(rows.clone());
            rows.enumerate()
                .for_each(|(k, i)| linalg::scale(block.row_mut(k), variances[i].sqrt().recip()));
            linalg::add_inner_products(&mut corner, block.mat());
        }
        for (k, row) in corner.iter_rows().enumerate() {
            sums.normal.row_mut(hats + k)[hats..].copy_from_slice(row);
        }
        sums
    }

    pub(super) fn whitened_sums(&self, targets: &Matrix, whitening: &Whitening) -> Sums {
        let (mut sums, size) = (Sums::zeros(self.size(), targets.cols()), self.size());
        for rows in whitening.rows.chunks(ROWS) {
            let mut block = Matrix::zeros(rows.len(), size);
            parallel::for_rows(block.as_mut_slice(), size, 32, |(): &mut (), range, out| {
                for (terms, out) in rows[range].iter().zip(out.chunks_mut(size)) {
                    for &(j, weight) in terms {
                        self.sparse[j]
                            .iter()
                            .for_each(|&(slot, value)| out[slot] += weight * value);
                    }
                    add_combination(&mut out[self.hats..], terms, &self.dense.features, 0);
                }
            });
            let mut whitened = Matrix::zeros(rows.len(), targets.cols());
            for (k, terms) in rows.iter().enumerate() {
                add_combination(whitened.row_mut(k), terms, targets, 0);
            }
            linalg::add_inner_products(&mut sums.normal, block.mat());
            linalg::add_product(sums.moments.mat_mut(), 1.0, block.t(), whitened.mat());
        }
        sums
    }

    /// By the formulas of Sundararajan and Keerthi (2001). The part of the whitened noise that `sites` names belongs
    /// to the observation, and the rest to the function.
    pub(super) fn leave_out(
        &self,
        posterior: &Posterior,
        whitening: &Whitening,
        sites: &Sites,
    ) -> LeftOut {
        let slopes = whitening.precision_times(&self.residuals(&posterior.coefficients, sites));
        let alone = whitening.precisions();
        let blocks: Vec<_> = parallel::blocks(self.size(), COLUMNS).collect();
        let explained = parallel::map(blocks.len(), |block| {
            whitening.squares_of_precision_times(self.times_root(posterior, blocks[block].clone()))
        });
        let variance = |i: usize| {
            (alone[i] - explained.iter().map(|block| block[i]).sum::<f64>())
                .max(1e-13 * alone[i])
                .recip()
        };
        let variances = Vec::from_iter((0..slopes.rows()).map(variance));
        let means = slopes
            .mapped(|i, k, slope| sites.targets[i * slopes.cols() + k] - slope * variances[i]);
        let less_noise = |(variance, noise): (&f64, &f64)| (variance - noise).max(0.0);
        LeftOut {
            means: means.into_vec(),
            variances: variances.iter().zip(&sites.noises).map(less_noise).collect(),
        }
    }

    fn times_root(&self, posterior: &Posterior, columns: Range<usize>) -> Matrix {
        // The root is triangular but for the hats of one column.
        let (features, reached) = (&self.dense.features, columns.end.saturating_sub(self.hats));
        let of_dense =
            posterior.root.mat().submatrix(self.hats, columns.start, reached, columns.len());
        let mut product = linalg::product(features.mat().subcols(0, reached), of_dense);
        for (i, entries) in self.sparse.iter().enumerate() {
            add_combination(product.row_mut(i), entries, &posterior.root, columns.start);
        }
        product
    }
}

impl Sums {
    pub(super) fn zeros(size: usize, outputs: usize) -> Self {
        Self { normal: Matrix::zeros(size, size), moments: Matrix::zeros(size, outputs) }
    }

    pub(super) fn add(&mut self, factor: f64, other: &Self) {
        linalg::add_scaled(self.normal.as_mut_slice(), factor, other.normal.as_slice());
        linalg::add_scaled(self.moments.as_mut_slice(), factor, other.moments.as_slice());
    }

    /// With the variance of the Nyström features multiplied by `gain`.
    pub(super) fn solve(&self, effects: &Effects, gain: f64) -> Result<Posterior> {
        let (size, hats) = (self.normal.rows(), effects.size());
        let scale_dense = |rows: &mut Matrix| {
            (hats + 1..size).for_each(|k| linalg::scale(rows.row_mut(k), gain.sqrt()))
        };
        let mapped = |mut rows: Matrix, map: fn(&Effects, &mut Matrix)| {
            map(effects, &mut rows);
            scale_dense(&mut rows);
            rows
        };
        let mut normal = self.normal.clone();
        linalg::mirror(&mut normal);
        let mut precision = mapped(mapped(normal, Effects::lift).transposed(), Effects::lift);
        linalg::add_diagonal(&mut precision, |_| 1.0);
        let factor = Cholesky::with_jitter(|| precision.clone())?;
        let (weights, root) =
            (factor.solve(mapped(self.moments.clone(), Effects::lift)), factor.inverse_root());
        Ok(Posterior {
            determined: root
                .iter_rows()
                .map(|row| (1.0 - linalg::dot(row, row)).max(0.0))
                .collect(),
            squares: weights
                .iter_rows()
                .map(|row| linalg::dot(row, row) / row.len() as f64)
                .collect(),
            coefficients: mapped(weights, Effects::lower),
            root: mapped(root, Effects::lower),
            dense_precision: Matrix::from_fn(size - hats, size - hats, |a, b| {
                precision[(hats + a, hats + b)]
            }),
        })
    }
}
