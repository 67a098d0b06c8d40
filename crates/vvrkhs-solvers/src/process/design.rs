//! A Bayesian linear regression on main effects and dense features, under noise that may be correlated.

use std::ops::Range;

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use super::centres::Dense;
use super::effects::Effects;
use crate::sites::LeftOut;

/// The rows that are squared at once, and the columns that are left out of at once.
const ROWS: usize = 512;
const COLUMNS: usize = 96;

/// Each row's sparse features, and then its dense ones.
pub(super) struct Design {
    sparse: Vec<Vec<(usize, f64)>>,
    pub(super) hats: usize,
    pub(super) dense: Dense,
}

/// For each row, the combination of it and earlier rows whose noise is independent and of variance 1. The row itself
/// comes last.
pub(super) type Whitening = Vec<Vec<(usize, f64)>>;

/// FᵀΩF in its upper triangle and FᵀΩy, for the design F and the noise's precision Ω.
#[derive(Clone)]
pub(super) struct Sums {
    pub(super) normal: Matrix,
    pub(super) moments: Matrix,
}

pub(super) struct Posterior {
    /// The mean of the weights, whose prior is standard normal, and the share of each that the rows have determined.
    pub(super) weights: Vec<f64>,
    pub(super) determined: Vec<f64>,
    /// The coefficients of the design's columns, and a root of their covariance.
    pub(super) coefficients: Vec<f64>,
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

    pub(super) fn apply(&self, coefficients: &[f64]) -> Vec<f64> {
        let value = |(sparse, dense): (&Vec<(usize, f64)>, &[f64])| {
            sparse.iter().map(|&(slot, value)| value * coefficients[slot]).sum::<f64>()
                + linalg::dot(dense, &coefficients[self.hats..])
        };
        self.sparse.iter().zip(self.dense.features.iter_rows()).map(value).collect()
    }

    /// Under independent noise of these variances, which leaves the rows sparse.
    pub(super) fn independent_sums(&self, targets: &[f64], variances: &[f64]) -> Sums {
        let (hats, features) = (self.hats, &self.dense.features);
        let mut sums = Sums::zeros(self.size());
        for (i, entries) in self.sparse.iter().enumerate() {
            for (k, &(slot, value)) in entries.iter().enumerate() {
                let (row, weight) = (sums.normal.row_mut(slot), value / variances[i]);
                entries[k..].iter().for_each(|&(other, value)| row[other] += weight * value);
                linalg::add_scaled(&mut row[hats..], weight, features.row(i));
                sums.moments[(slot, 0)] += weight * targets[i];
            }
            linalg::add_scaled(
                &mut sums.moments.as_mut_slice()[hats..],
                targets[i] / variances[i],
                features.row(i),
            );
        }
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

    pub(super) fn whitened_sums(&self, targets: &[f64], whitening: &Whitening) -> Sums {
        let (mut sums, size) = (Sums::zeros(self.size()), self.size());
        for rows in whitening.chunks(ROWS) {
            let mut block = Matrix::zeros(rows.len(), size);
            parallel::for_rows(block.as_mut_slice(), size, 32, |(): &mut (), range, out| {
                for (terms, out) in rows[range].iter().zip(out.chunks_mut(size)) {
                    for &(j, weight) in terms {
                        self.sparse[j]
                            .iter()
                            .for_each(|&(slot, value)| out[slot] += weight * value);
                        linalg::add_scaled(
                            &mut out[self.hats..],
                            weight,
                            self.dense.features.row(j),
                        );
                    }
                }
            });
            let targets =
                Matrix::from_column(rows.iter().map(|terms| combined(terms, targets)).collect());
            linalg::add_inner_products(&mut sums.normal, block.mat());
            linalg::add_product(sums.moments.mat_mut(), 1.0, block.t(), targets.mat());
        }
        sums
    }

    /// By the formulas of Sundararajan and Keerthi (2001). The part of the whitened noise that `noises` names belongs
    /// to the observation, and the rest to the function.
    pub(super) fn leave_out(
        &self,
        posterior: &Posterior,
        whitening: &Whitening,
        targets: &[f64],
        noises: &[f64],
    ) -> LeftOut {
        let fitted = self.apply(&posterior.coefficients);
        let residuals = Matrix::from_fn(targets.len(), 1, |i, _| targets[i] - fitted[i]);
        let (slopes, mut alone) =
            (precision_times(whitening, &residuals), vec![0.0; targets.len()]);
        whitening.iter().flatten().for_each(|&(j, weight)| alone[j] += weight * weight);
        let blocks: Vec<_> = parallel::blocks(self.size(), COLUMNS).collect();
        let explained = parallel::map(blocks.len(), |block| {
            let columns =
                precision_times(whitening, &self.times_root(posterior, blocks[block].clone()));
            Vec::from_iter(columns.iter_rows().map(|row| linalg::dot(row, row)))
        });
        let of_row = |i: usize| {
            let precision = (alone[i] - explained.iter().map(|block| block[i]).sum::<f64>())
                .max(1e-13 * alone[i]);
            (targets[i] - slopes[(i, 0)] / precision, (1.0 / precision - noises[i]).max(0.0))
        };
        let (means, variances) = (0..targets.len()).map(of_row).unzip();
        LeftOut { means, variances }
    }

    fn times_root(&self, posterior: &Posterior, columns: Range<usize>) -> Matrix {
        // The root is triangular but for the hats of one column.
        let (features, reached) = (&self.dense.features, columns.end.saturating_sub(self.hats));
        let of_dense =
            posterior.root.mat().submatrix(self.hats, columns.start, reached, columns.len());
        let mut product = linalg::product(features.mat().subcols(0, reached), of_dense);
        for (i, entries) in self.sparse.iter().enumerate() {
            for &(slot, value) in entries {
                linalg::add_scaled(
                    product.row_mut(i),
                    value,
                    &posterior.root.row(slot)[columns.clone()],
                );
            }
        }
        product
    }
}

impl Sums {
    pub(super) fn zeros(size: usize) -> Self {
        Self { normal: Matrix::zeros(size, size), moments: Matrix::zeros(size, 1) }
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
            coefficients: mapped(weights.clone(), Effects::lower).into_vec(),
            weights: weights.into_vec(),
            root: mapped(root, Effects::lower),
            dense_precision: Matrix::from_fn(size - hats, size - hats, |a, b| {
                precision[(hats + a, hats + b)]
            }),
        })
    }
}

pub(super) fn independent(variances: &[f64]) -> Whitening {
    variances.iter().enumerate().map(|(i, variance)| vec![(i, variance.sqrt().recip())]).collect()
}

pub(super) fn combined(terms: &[(usize, f64)], values: &[f64]) -> f64 {
    terms.iter().map(|&(j, weight)| weight * values[j]).sum()
}

/// Ω times the columns.
pub(super) fn precision_times(whitening: &Whitening, columns: &Matrix) -> Matrix {
    let (mut product, mut row) =
        (Matrix::zeros(columns.rows(), columns.cols()), vec![0.0; columns.cols()]);
    for terms in whitening {
        row.fill(0.0);
        terms.iter().for_each(|&(j, weight)| linalg::add_scaled(&mut row, weight, columns.row(j)));
        terms.iter().for_each(|&(j, weight)| linalg::add_scaled(product.row_mut(j), weight, &row));
    }
    product
}
