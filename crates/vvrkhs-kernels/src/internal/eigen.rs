//! Eigenpairs of symmetric matrices: all of them, or the leading few from products alone.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};

use super::linalg::{self, dot, product, threads_for};
use super::random::Random;
use super::{check, simd};
use crate::{Context, Error, Matrix, Result};

/// Eigenvalues in falling order, and one eigenvector a column.
#[derive(Debug, Clone)]
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Matrix,
}

impl Eigen {
    pub fn new(matrix: &Matrix) -> Result<Self> {
        check::computed("the kernel matrix", matrix.as_slice())?;
        let size = matrix.rows();
        let largest = matrix.as_slice().iter().fold(0.0, |most: f64, entry| most.max(entry.abs()));
        if largest < f64::MIN_POSITIVE {
            return Ok(Self { values: vec![0.0; size], vectors: Matrix::identity(size) });
        }
        // faer loses digits unless entries are near 1. Negating turns its rising order into ours.
        let unit = -largest.log2().floor().exp2();
        let mut work = matrix.mapped(|_, _, entry| entry / unit);
        let (mut values, mut vectors) = (vec![0.0; size], Matrix::zeros(size, size));
        let threads = threads_for((size as f64).powi(3) / 8.0);
        let needs = self_adjoint_evd_scratch::<f64>(
            size,
            ComputeEigenvectors::Yes,
            threads,
            Default::default(),
        );
        self_adjoint_evd(
            work.t(),
            faer::ColMut::from_slice_mut(&mut values).as_diagonal_mut(),
            Some(vectors.mat_mut().transpose_mut()),
            threads,
            MemStack::new(&mut MemBuffer::new(needs)),
            Default::default(),
        )
        .map_err(|_| Error::Numerical("the eigendecomposition did not converge".into()))?;
        simd::clear_upper_registers();
        linalg::scale(&mut values, unit);
        work.update(|i, j, _| vectors[(j, i)]);
        Ok(Self { values, vectors: work })
    }

    /// As [`Eigen::new`], with the negative values that rounding leaves set to 0.
    pub fn semidefinite(matrix: &Matrix) -> Result<Self> {
        let mut eigen = Self::new(matrix)?;
        let largest = eigen.values.first().map_or(0.0, |value| value.abs());
        if eigen.values.last().is_some_and(|&least| least < -1e-7 * largest) {
            return Err(Error::Numerical("the kernel matrix is not positive semidefinite".into()));
        }
        eigen.values.iter_mut().for_each(|value| *value = value.max(0.0));
        Ok(eigen)
    }

    /// Keeps at most `count` pairs, and only values above `share` of the largest.
    pub fn truncated(self, count: usize, share: f64) -> Self {
        let floor = share * self.values.first().unwrap_or(&0.0);
        let kept = self.values.iter().take(count).take_while(|&&value| value > floor).count();
        let vectors = Matrix::from_fn(self.vectors.rows(), kept, |i, j| self.vectors[(i, j)]);
        Self { values: self.values[..kept].to_vec(), vectors }
    }

    /// The `count` leading pairs of a semidefinite operator by subspace iteration, with their
    /// largest residual relative to the first value.
    pub fn leading(
        size: usize,
        count: usize,
        apply: impl Fn(&Matrix) -> Matrix,
        context: &Context<'_>,
    ) -> Result<(Self, f64)> {
        const MOST_ROUNDS: usize = 100;
        let mut random = Random::new(0);
        let mut image = Matrix::from_fn(size, size.min(2 * count + 16), |_, _| random.normal());
        let mut round = 0;
        loop {
            context.step("eigenpairs", round, None)?;
            let basis = orthonormal_columns(&image);
            let applied = apply(&basis);
            let small = Self::semidefinite(&product(basis.t(), applied.mat()))?;
            let vectors = product(basis.mat(), small.vectors.mat());
            image = product(applied.mat(), small.vectors.mat());
            let pairs = Self { values: small.values, vectors }.truncated(count, 0.0);
            let residual = (pairs.values.iter().enumerate())
                .map(|(j, value)| {
                    let miss =
                        |i| (image[(i, j)] - value * pairs.vectors[(i, j)]) / pairs.values[0];
                    (0..size).map(|i| miss(i).powi(2)).sum::<f64>().sqrt()
                })
                .fold(0.0, f64::max);
            round += 1;
            if residual < 1e-10 || round == MOST_ROUNDS {
                return Ok((pairs, residual));
            }
        }
    }
}

/// Gram-Schmidt, twice for accuracy. Dependent columns are dropped.
fn orthonormal_columns(matrix: &Matrix) -> Matrix {
    let mut kept: Vec<Vec<f64>> = Vec::new();
    for j in 0..matrix.cols() {
        let mut column = matrix.column(j);
        let before = dot(&column, &column).sqrt();
        for earlier in kept.iter().chain(&kept) {
            let overlap = dot(&column, earlier);
            linalg::add_scaled(&mut column, -overlap, earlier);
        }
        let after = dot(&column, &column).sqrt();
        if after > 1e-12 * before {
            linalg::scale(&mut column, 1.0 / after);
            kept.push(column);
        }
    }
    Matrix::from_fn(matrix.rows(), kept.len(), |i, j| kept[j][i])
}
