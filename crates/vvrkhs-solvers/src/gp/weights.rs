//! The global weights β: of the main effects, a constant and the inducing points.
//!
//! With features Φ, y = Φβ + what the inducing points leave out + noise. The last two have the covariance A, which is
//! taken to be block diagonal, with a block for each cell (PITC; Quiñonero-Candela and Rasmussen, 2005). So the cells' sums add.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::gather::{Term, add_combination};
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use super::effects::Effects;
use super::likelihood::Marginals;
use crate::defaults::effects::INTERCEPT_DEVIATION;

/// Φ at some rows: each one's sparse features, and then its dense ones.
#[derive(Clone)]
pub(super) struct Design {
    sparse: Vec<Vec<Term>>,
    hats: usize,
    pub(super) dense: Matrix,
}

/// ΦᵀA⁻¹Φ in its upper triangle, and ΦᵀA⁻¹y.
pub(super) struct Sums {
    pub(super) normal: Matrix,
    pub(super) moments: Matrix,
}

/// The posterior of β.
pub(super) struct Weights {
    /// For weights whose prior is standard normal: the mean square of each over the outputs, and the share of it that
    /// the rows have determined.
    pub(super) squares: Vec<f64>,
    pub(super) determined: Vec<f64>,
    /// Of the design's columns, for each output, and a root of their covariance.
    pub(super) means: Matrix,
    root: Matrix,
    /// The precision of the dense features' weights, given the others.
    pub(super) dense_precision: Matrix,
}

/// What a block's rows say of each other.
pub(super) struct Residuals {
    /// y − Φβ.
    pub(super) misses: Matrix,
    /// A⁻¹ times those, and the diagonal of A⁻¹.
    pub(super) alphas: Matrix,
    pub(super) precisions: Vec<f64>,
    /// The share of each of those precisions that the uncertainty of β takes away.
    pub(super) leverages: Vec<f64>,
}

impl Design {
    /// `features` are the Nyström features, for an output scale of 1.
    pub(super) fn new(effects: &Effects, x: &Matrix, features: &Matrix, scale: f64) -> Self {
        let entry = |i, k: usize| {
            k.checked_sub(1).map_or(INTERCEPT_DEVIATION, |k| scale.sqrt() * features[(i, k)])
        };
        Self {
            sparse: effects.entries(x),
            hats: effects.size(),
            dense: Matrix::from_fn(x.rows(), 1 + features.cols(), entry),
        }
    }

    pub(super) fn into_matrix(self) -> Matrix {
        let mut hats = Matrix::zeros(self.sparse.len(), self.hats);
        for (i, entries) in self.sparse.iter().enumerate() {
            entries.iter().for_each(|&(hat, value)| hats[(i, hat)] += value);
        }
        linalg::beside(&hats, &self.dense)
    }

    /// Φ times a matrix.
    pub(super) fn apply(&self, weights: &Matrix) -> Matrix {
        let mut values =
            linalg::product(self.dense.mat(), weights.mat().subrows(self.hats, self.dense.cols()));
        for (i, entries) in self.sparse.iter().enumerate() {
            add_combination(values.row_mut(i), entries, weights, 0);
        }
        values
    }

    /// Adds those of a block with these targets, and this A⁻¹.
    pub(super) fn add_sums(
        &self,
        targets: &Matrix,
        precision: &Matrix,
        [normal, moments]: [&mut Matrix; 2],
    ) {
        let (hats, dense, rows) = (self.hats, self.dense.cols(), targets.rows());
        let mut by_hat = vec![Vec::new(); hats];
        for (i, entries) in self.sparse.iter().enumerate() {
            entries.iter().for_each(|&(hat, value)| by_hat[hat].push((i, value)));
        }
        // ΦᵀA⁻¹.
        let mut weighted = Matrix::zeros(hats + dense, rows);
        for (hat, terms) in by_hat.iter().enumerate() {
            add_combination(weighted.row_mut(hat), terms, precision, 0);
        }
        linalg::set_product(
            weighted.mat_mut().subrows_mut(hats, dense),
            self.dense.t(),
            precision.mat(),
        );
        linalg::add_product(moments.mat_mut(), 1.0, weighted.mat(), targets.mat());
        let corner = normal.mat_mut().submatrix_mut(hats, hats, dense, dense);
        linalg::add_product(corner, 1.0, weighted.mat().subrows(hats, dense), self.dense.mat());
        let weighted = weighted.transposed();
        for (hat, terms) in by_hat.iter().enumerate().filter(|(_, terms)| !terms.is_empty()) {
            add_combination(&mut normal.row_mut(hat)[hat..], terms, &weighted, hat);
        }
    }

    pub(super) fn residuals(
        &self,
        targets: &Matrix,
        precision: &Matrix,
        weights: &Weights,
    ) -> Residuals {
        let misses = self.apply(&weights.means).mapped(|i, k, fitted| targets[(i, k)] - fitted);
        // The root is triangular but for the hats of one column, so the dense rows are 0 under the hats.
        let (hats, dense) = (self.hats, self.dense.cols());
        let mut spread = Matrix::zeros(targets.rows(), hats + dense);
        let corner = weights.root.mat().submatrix(hats, hats, dense, dense);
        linalg::set_product(spread.mat_mut().subcols_mut(hats, dense), self.dense.mat(), corner);
        for (i, entries) in self.sparse.iter().enumerate() {
            add_combination(spread.row_mut(i), entries, &weights.root, 0);
        }
        let spread = linalg::product(precision.mat(), spread.mat());
        let precisions = Vec::from_iter((0..targets.rows()).map(|i| precision[(i, i)]));
        let leverage =
            |(row, precision): (&[f64], &f64)| (linalg::dot(row, row) / precision).min(1.0 - 1e-13);
        Residuals {
            alphas: linalg::product(precision.mat(), misses.mat()),
            leverages: spread.iter_rows().zip(&precisions).map(leverage).collect(),
            precisions,
            misses,
        }
    }
}

impl Residuals {
    /// Of all rows, from those of each block with its rows.
    pub(super) fn gathered<'a>(blocks: impl Iterator<Item = (&'a [usize], Self)>) -> Self {
        let blocks = Vec::from_iter(blocks);
        let (count, outputs) =
            (blocks.iter().map(|block| block.0.len()).sum(), blocks[0].1.misses.cols());
        let (misses, precisions) = (Matrix::zeros(count, outputs), vec![0.0; count]);
        let mut all =
            Self { alphas: misses.clone(), leverages: precisions.clone(), misses, precisions };
        for (rows, block) in blocks {
            for (k, &row) in rows.iter().enumerate() {
                all.misses.row_mut(row).copy_from_slice(block.misses.row(k));
                all.alphas.row_mut(row).copy_from_slice(block.alphas.row(k));
                (all.precisions[row], all.leverages[row]) =
                    (block.precisions[k], block.leverages[k]);
            }
        }
        all
    }

    /// The diagonal of the sites' precision, with β integrated out.
    pub(super) fn marginal_precisions(&self) -> Vec<f64> {
        self.precisions
            .iter()
            .zip(&self.leverages)
            .map(|(precision, leverage)| precision * (1.0 - leverage))
            .collect()
    }

    pub(super) fn leave_one_out(&self, sites: &Marginals) -> Marginals {
        sites.leave_one_out(&self.alphas, &self.marginal_precisions())
    }

    /// For an average output: the squared misfit in units of the noise, and the squared norm αᵀRα.
    pub(super) fn squares(&self, sites: &Marginals) -> [f64; 2] {
        let of_row = |(alphas, noise): (&[f64], &f64)| linalg::dot(alphas, alphas) * noise;
        let misfit: f64 = self.alphas.iter_rows().zip(&sites.variances).map(of_row).sum();
        let norm = (linalg::dot(self.alphas.as_slice(), self.misses.as_slice()) - misfit).max(0.0);
        [misfit, norm].map(|square| square / self.alphas.cols() as f64)
    }
}

impl Sums {
    pub(super) fn zeros(size: usize, outputs: usize) -> Self {
        Self { normal: Matrix::zeros(size, size), moments: Matrix::zeros(size, outputs) }
    }

    pub(super) fn plus(mut self, other: Self) -> Self {
        linalg::add_scaled(self.normal.as_mut_slice(), 1.0, other.normal.as_slice());
        linalg::add_scaled(self.moments.as_mut_slice(), 1.0, other.moments.as_slice());
        self
    }

    pub(super) fn solve(&self, effects: &Effects) -> Result<Weights> {
        let (size, hats) = (self.normal.rows(), effects.size());
        let mapped = |mut rows: Matrix, map: fn(&Effects, &mut Matrix)| {
            map(effects, &mut rows);
            rows
        };
        let mut normal = self.normal.clone();
        linalg::mirror(&mut normal);
        let mut precision = mapped(mapped(normal, Effects::lift).transposed(), Effects::lift);
        linalg::add_diagonal(&mut precision, |_| 1.0);
        let (weights, root) = parallel::alone(|| {
            let factor = Cholesky::with_jitter(|| precision.clone())?;
            Ok::<_, vvrkhs_kernels::Error>((
                factor.solve(mapped(self.moments.clone(), Effects::lift)),
                factor.inverse_root(),
            ))
        })?;
        Ok(Weights {
            determined: root
                .iter_rows()
                .map(|row| (1.0 - linalg::dot(row, row)).max(0.0))
                .collect(),
            squares: weights
                .iter_rows()
                .map(|row| linalg::dot(row, row) / row.len() as f64)
                .collect(),
            means: mapped(weights, Effects::lower),
            root: mapped(root, Effects::lower),
            dense_precision: Matrix::from_fn(size - hats, size - hats, |a, b| {
                precision[(hats + a, hats + b)]
            }),
        })
    }
}
