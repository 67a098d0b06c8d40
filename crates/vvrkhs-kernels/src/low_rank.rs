//! Low-rank factors by randomly pivoted Cholesky, in blocks (Chen, Epperly, Tropp and Webber, 2022).
//!
//! Pivots are drawn in proportion to the variance still unexplained. Only their columns of the Gram
//! matrix are ever computed, and nearly all the work is matrix products.

use crate::internal::cholesky::Cholesky;
use crate::internal::random::Random;
use crate::internal::{check, linalg, parallel};
use crate::{Context, Kernel, Matrix, MatrixView, Result};

/// Below this share of a row's own variance, what is left of it is rounding error.
const ROUNDING: f64 = 1e-13;

/// The pivots that are always chosen with care, so that the first features are the important ones.
const DENSE_FROM: usize = 320;

/// Settings for a factor K ≈ ΦΦᵀ.
///
/// ```
/// # use vvrkhs_kernels::{Kernel, LowRank};
/// let x: Vec<f64> = (0..1000).map(|i| f64::from(i) / 1000.0).collect();
/// let factor = LowRank::new().tolerance(1e-8).factor(&Kernel::gaussian(0.3)?, &x)?;
/// assert!(factor.rank() < 30 && factor.error() <= 1e-8);
/// # Ok::<(), vvrkhs_kernels::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct LowRank {
    max_rank: usize,
    tolerance: f64,
    seed: u64,
}

impl Default for LowRank {
    fn default() -> Self {
        Self { max_rank: usize::MAX, tolerance: 1e-10, seed: 0 }
    }
}

/// Features Φ of some rows, spanned by the kernel's sections at a few of them.
#[derive(Debug, Clone)]
pub struct LowRankFactor {
    features: Matrix,
    pivots: Vec<usize>,
    error: f64,
}

impl LowRank {
    /// Any rank, and a tolerance of 10⁻¹⁰.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops at this rank.
    pub fn max_rank(self, max_rank: usize) -> Self {
        Self { max_rank, ..self }
    }

    /// Stops when this share of the trace is left.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Seeds the choice of pivots.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Factors the Gram matrix of `x`.
    pub fn factor<'a>(
        &self,
        kernel: &Kernel,
        x: impl Into<MatrixView<'a>>,
    ) -> Result<LowRankFactor> {
        self.factor_with(kernel, x, None, &Context::new())
    }

    /// Factors the Gram matrix of `x`, caring for each row in proportion to its weight.
    pub fn factor_with<'a>(
        &self,
        kernel: &Kernel,
        x: impl Into<MatrixView<'a>>,
        weights: Option<&[f64]>,
        context: &Context<'_>,
    ) -> Result<LowRankFactor> {
        let x = x.into();
        check::within("the tolerance", self.tolerance, 0.0, 1.0)?;
        kernel.check_inputs("x", x)?;
        weights.map(|weights| check::weights(weights, x.rows())).transpose()?;
        context.run(|| self.pivot(kernel, &x.to_matrix(), weights, context))
    }

    fn pivot(
        &self,
        kernel: &Kernel,
        x: &Matrix,
        weights: Option<&[f64]>,
        context: &Context<'_>,
    ) -> Result<LowRankFactor> {
        let (n, most) = (x.rows(), self.max_rank.min(x.rows()));
        let diagonal = kernel.diagonal(x);
        check::computed("the kernel", &diagonal)?;
        let weighted = |left: &[f64]| -> Vec<f64> {
            let mut sum = 0.0;
            let mut add = |i: usize| {
                sum += left[i] * weights.map_or(1.0, |weights| weights[i]);
                sum
            };
            (0..n).map(&mut add).collect()
        };
        let trace = weighted(&diagonal).last().map_or(0.0, |&sum| sum).max(f64::MIN_POSITIVE);
        let (mut left, mut random) = (diagonal.clone(), Random::new(self.seed));
        let (mut blocks, mut pivots) = (Vec::<Matrix>::new(), Vec::new());
        let mut may_finish = true;
        loop {
            let cumulative = weighted(&left);
            let total = cumulative.last().copied().unwrap_or(0.0);
            if total <= self.tolerance * trace || pivots.len() == most {
                return Ok(LowRankFactor {
                    features: joined(blocks, n),
                    pivots,
                    error: total / trace,
                });
            }
            context.step("factoring the kernel", pivots.len(), None)?;
            // When nearly every row will be needed, one dense factorisation is several times quicker.
            let far = total > 300.0 * self.tolerance * trace && most == n;
            if far
                && pivots.len() >= DENSE_FROM
                && n <= 8 * pivots.len()
                && std::mem::take(&mut may_finish)
            {
                let open: Vec<usize> = (0..n).filter(|&i| left[i] > 0.0).collect();
                let room = 3.0 * (n as f64).powi(2) <= context.capacity();
                if let Some(block) =
                    room.then(|| finish(kernel, x, &blocks, &open, &diagonal)).flatten()
                {
                    left.fill(0.0);
                    pivots.extend(open);
                    blocks.push(block);
                    continue;
                }
            }
            let wanted = (pivots.len() / 2).clamp(24, 192).min(most - pivots.len());
            context
                .reserve("the kernel's factor", 2.0 * n as f64 * (pivots.len() + wanted) as f64)?;

            // One draw from each of several equal slices spreads the candidates out.
            let draws = wanted + wanted / 2;
            let mut candidates: Vec<usize> = (0..draws)
                .map(|k| total * (k as f64 + random.uniform()) / draws as f64)
                .map(|at| cumulative.partition_point(|&sum| sum < at).min(n - 1))
                .collect();
            candidates.dedup();
            let among = residual_columns(kernel, x, &blocks, &candidates, Some(&candidates));
            let floors: Vec<f64> = candidates.iter().map(|&i| ROUNDING * diagonal[i]).collect();
            let (accepted, root) = eliminate(among, &floors, wanted);
            let chosen: Vec<usize> = accepted.iter().map(|&k| candidates[k]).collect();
            if chosen.is_empty() {
                candidates.iter().for_each(|&i| left[i] = 0.0);
                continue;
            }

            let mut block = residual_columns(kernel, x, &blocks, &chosen, None);
            root.whiten_rows(&mut block);
            for (i, row) in block.iter_rows().enumerate() {
                let rest = left[i] - linalg::dot(row, row);
                left[i] = if rest > ROUNDING * diagonal[i] { rest } else { 0.0 };
            }
            chosen.iter().for_each(|&i| left[i] = 0.0);
            pivots.extend(chosen);
            blocks.push(block);
        }
    }
}

/// The given columns of K − ΦΦᵀ, at the given rows or at all.
fn residual_columns(
    kernel: &Kernel,
    x: &Matrix,
    blocks: &[Matrix],
    columns: &[usize],
    rows: Option<&[usize]>,
) -> Matrix {
    let at_rows = |matrix: &Matrix| rows.map(|rows| matrix.select_rows(rows));
    let mut residual =
        kernel.prepare(&x.select_rows(columns)).gram(at_rows(x).as_ref().unwrap_or(x).view());
    for block in blocks {
        let some = at_rows(block);
        linalg::add_product(
            residual.mat_mut(),
            -1.0,
            some.as_ref().unwrap_or(block).mat(),
            block.select_rows(columns).t(),
        );
    }
    residual
}

/// The features that make the factor exact at the `open` rows, if they are sound without pivoting.
fn finish(
    kernel: &Kernel,
    x: &Matrix,
    blocks: &[Matrix],
    open: &[usize],
    diagonal: &[f64],
) -> Option<Matrix> {
    let root = Cholesky::new(residual_columns(kernel, x, blocks, open, Some(open)))?;
    let mut block = Matrix::zeros(x.rows(), open.len());
    root.copy_rows_into(&mut block, open);
    open.iter()
        .enumerate()
        .all(|(k, &i)| root.pivot(k).powi(2) > 1e-10 * diagonal[i])
        .then_some(block)
}

/// Greedy pivoted Cholesky of a small matrix. It stops once the pivots have fallen far, because
/// other rows, with more variance left, would then magnify its rounding errors.
fn eliminate(mut matrix: Matrix, floors: &[f64], most: usize) -> (Vec<usize>, Cholesky) {
    let size = matrix.rows();
    let largest = (0..size).map(|i| matrix[(i, i)]).fold(0.0, f64::max);
    let (mut order, mut rows) = (Vec::new(), Vec::new());
    while order.len() < most {
        let open = (0..size).filter(|&i| matrix[(i, i)] > floors[i].max(1e-3 * largest));
        let Some(pivot) = open.max_by(|&a, &b| matrix[(a, a)].total_cmp(&matrix[(b, b)])) else {
            break;
        };
        let root = matrix[(pivot, pivot)].sqrt();
        let row: Vec<f64> = matrix.row(pivot).iter().map(|entry| entry / root).collect();
        (0..size).for_each(|i| linalg::add_scaled(matrix.row_mut(i), -row[i], &row));
        order.push(pivot);
        rows.push(row);
    }
    let upper = Matrix::from_fn(order.len(), order.len(), |i, j| rows[i][order[j]]);
    (order, Cholesky::from_upper(upper))
}

fn joined(blocks: Vec<Matrix>, rows: usize) -> Matrix {
    let rank = blocks.iter().map(Matrix::cols).sum();
    let mut features = Matrix::zeros(rows, rank);
    parallel::for_rows(features.as_mut_slice(), rank, 1024, |(): &mut (), rows, out| {
        for (i, out) in rows.zip(out.chunks_mut(rank)) {
            blocks.iter().fold(0, |start, block| {
                out[start..][..block.cols()].copy_from_slice(block.row(i));
                start + block.cols()
            });
        }
    });
    features
}

impl LowRankFactor {
    /// Φ, with a row for each row of the inputs.
    pub fn features(&self) -> &Matrix {
        &self.features
    }

    /// The rows at which the factor is exact: the Nyström centres.
    pub fn pivots(&self) -> &[usize] {
        &self.pivots
    }

    /// The number of features.
    pub fn rank(&self) -> usize {
        self.pivots.len()
    }

    /// The share of the weighted trace of K that ΦΦᵀ misses.
    pub fn error(&self) -> f64 {
        self.error
    }

    /// The Cholesky factor L of the pivots' Gram matrix: at any x, φ(x) = L⁻¹k(pivots, x).
    #[doc(hidden)]
    pub fn root(&self) -> Cholesky {
        Cholesky::from_upper(self.features.select_rows(&self.pivots).transposed())
    }

    #[doc(hidden)]
    pub fn into_features(self) -> Matrix {
        self.features
    }
}
