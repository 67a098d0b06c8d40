//! Cholesky factors of positive definite matrices.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Accum, MatMut, Par};

use super::linalg::{self, threads_for};
use super::{check, parallel, simd};
use crate::{Error, Matrix, Result};

/// `A = L Lᵀ`.
#[derive(Debug, Clone)]
pub struct Cholesky {
    /// `Lᵀ` in the upper triangle, which is the column-major `L` that faer is fastest on.
    upper: Matrix,
    jitter: f64,
}

impl Cholesky {
    /// Reads the upper triangle. `None` if the matrix is not numerically positive definite.
    pub fn new(mut matrix: Matrix) -> Option<Self> {
        let size = matrix.rows();
        let threads = threads_for((size as f64).powi(3) / 12.0);
        let mut scratch =
            MemBuffer::new(cholesky_in_place_scratch::<f64>(size, threads, Default::default()));
        let (lower, stack) = (matrix.mat_mut().transpose_mut(), MemStack::new(&mut scratch));
        let outcome =
            cholesky_in_place(lower, Default::default(), threads, stack, Default::default());
        simd::clear_upper_registers();
        outcome.ok().map(|_| Self { upper: matrix, jitter: 0.0 })
    }

    /// Factors `build()`, raising its diagonal by the smallest share that makes the factor sound.
    pub fn with_jitter(build: impl Fn() -> Matrix) -> Result<Self> {
        for jitter in [0.0, 1e-13, 1e-11, 1e-9, 1e-7] {
            let mut matrix = build();
            let diagonal: Vec<f64> = (0..matrix.rows()).map(|i| matrix[(i, i)]).collect();
            check::computed("the kernel matrix", &diagonal)?;
            let raise = |i: usize| if diagonal[i] == 0.0 { jitter } else { jitter * diagonal[i] };
            linalg::add_diagonal(&mut matrix, raise);
            let Some(factor) = Self::new(matrix) else { continue };
            // A pivot at the level of rounding error has no correct digit.
            if (0..factor.size()).all(|i| factor.upper[(i, i)].powi(2) > 2e-14 * diagonal[i]) {
                return Ok(Self { jitter, ..factor });
            }
        }
        Err(Error::Numerical("the kernel matrix is not positive semidefinite".into()))
    }

    /// Takes a known `Lᵀ`; only its upper triangle is read.
    pub fn from_upper(upper: Matrix) -> Self {
        Self { upper, jitter: 0.0 }
    }

    pub fn size(&self) -> usize {
        self.upper.rows()
    }

    /// The share by which the diagonal was raised.
    pub fn jitter(&self) -> f64 {
        self.jitter
    }

    /// Writes row k of L into row `rows[k]` of a matrix of zeros.
    pub fn copy_rows_into(&self, matrix: &mut Matrix, rows: &[usize]) {
        for columns in parallel::blocks(self.size(), 16) {
            for (k, &row) in rows.iter().enumerate().skip(columns.start) {
                (columns.start..columns.end.min(k + 1))
                    .for_each(|j| matrix[(row, j)] = self.upper[(j, k)]);
            }
        }
    }

    /// Entry (i, i) of L.
    pub fn pivot(&self, i: usize) -> f64 {
        self.upper[(i, i)]
    }

    pub fn log_determinant(&self) -> f64 {
        (0..self.size()).map(|i| 2.0 * self.upper[(i, i)].ln()).sum()
    }

    fn threads(&self, columns: usize) -> Par {
        threads_for((self.size() as f64).powi(2) * columns as f64 / 4.0)
    }

    /// `b ← L⁻¹ b`.
    pub fn solve_lower(&self, b: MatMut<'_, f64>) {
        let threads = self.threads(b.ncols());
        solve_lower_triangular_in_place(self.upper.t(), b, threads);
        simd::clear_upper_registers();
    }

    /// `b ← L⁻ᵀ b`.
    pub fn solve_upper(&self, b: MatMut<'_, f64>) {
        let threads = self.threads(b.ncols());
        solve_upper_triangular_in_place(self.upper.mat(), b, threads);
        simd::clear_upper_registers();
    }

    /// `A⁻¹ b`.
    pub fn solve(&self, mut b: Matrix) -> Matrix {
        self.solve_lower(b.mat_mut());
        self.solve_upper(b.mat_mut());
        b
    }

    /// Replaces each row `r` by `L⁻¹ r`.
    pub fn whiten_rows(&self, rows: &mut Matrix) {
        self.solve_lower(rows.mat_mut().transpose_mut());
    }

    /// `L⁻ᵀ`, upper triangular. The inner products of its rows are the entries of `A⁻¹`.
    pub fn inverse_root(&self) -> Matrix {
        let mut root = Matrix::zeros(self.size(), self.size());
        let threads = self.threads(self.size() / 3);
        invert_lower_triangular(root.mat_mut().transpose_mut(), self.upper.t(), threads);
        simd::clear_upper_registers();
        root
    }

    pub fn inverse(&self) -> Matrix {
        use BlockStructure::{TriangularLower as Lower, TriangularUpper as Upper};
        let root = self.inverse_root();
        let mut inverse = Matrix::zeros(self.size(), self.size());
        let (out, threads) = (inverse.mat_mut().transpose_mut(), self.threads(self.size() / 3));
        triangular::matmul(
            out,
            Lower,
            Accum::Replace,
            root.mat(),
            Upper,
            root.t(),
            Lower,
            1.0,
            threads,
        );
        simd::clear_upper_registers();
        linalg::mirror(&mut inverse);
        inverse
    }
}
