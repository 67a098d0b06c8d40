//! Matrix products through faer, behind functions that are compiled once.

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Par};
pub use faer::{MatMut, MatRef};

use super::{matvec, parallel, simd};
use crate::Matrix;

/// Threads for `operations` multiplications: waking a second one costs more than a small product.
pub(super) fn threads_for(operations: f64) -> Par {
    match parallel::threads() {
        threads if threads > 1 && operations > 4e6 => Par::rayon(threads),
        _ => Par::Seq,
    }
}

impl Matrix {
    #[doc(hidden)]
    pub fn mat(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(self.as_slice(), self.rows(), self.cols())
    }

    /// The transpose, without copying.
    #[doc(hidden)]
    pub fn t(&self) -> MatRef<'_, f64> {
        self.mat().transpose()
    }

    #[doc(hidden)]
    pub fn mat_mut(&mut self) -> MatMut<'_, f64> {
        let (rows, cols) = (self.rows(), self.cols());
        rows_mut(self.as_mut_slice(), rows, cols)
    }
}

pub fn rows_mut(data: &mut [f64], rows: usize, cols: usize) -> MatMut<'_, f64> {
    MatMut::from_column_major_slice_mut(data, cols, rows).transpose_mut()
}

fn multiply(
    mut out: MatMut<'_, f64>,
    keep: Accum,
    scale: f64,
    a: MatRef<'_, f64>,
    b: MatRef<'_, f64>,
) {
    let threads = threads_for(a.nrows() as f64 * a.ncols() as f64 * b.ncols() as f64);
    if b.ncols() == 1
        && threads == Par::Seq
        && let Some(v) = b.col(0).try_as_col_major()
        && let Some(column) = out.as_mut().col_mut(0).try_as_col_major_mut()
    {
        let column = column.as_slice_mut();
        if keep == Accum::Replace {
            column.fill(0.0);
        }
        if matvec::add_product(column, scale, a, v.as_slice()) {
            return;
        }
    }
    faer::linalg::matmul::matmul(out, keep, a, b, scale, threads);
    simd::clear_upper_registers();
}

/// `out = a b`.
pub fn set_product(out: MatMut<'_, f64>, a: MatRef<'_, f64>, b: MatRef<'_, f64>) {
    multiply(out, Accum::Replace, 1.0, a, b);
}

/// `out += scale · a b`.
pub fn add_product(out: MatMut<'_, f64>, scale: f64, a: MatRef<'_, f64>, b: MatRef<'_, f64>) {
    multiply(out, Accum::Add, scale, a, b);
}

pub fn product(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Matrix {
    let mut out = Matrix::zeros(a.nrows(), b.ncols());
    set_product(out.mat_mut(), a, b);
    out
}

/// `a u`, for a square `u` with zeros below its diagonal, most of which are never read.
pub fn product_with_upper(a: &Matrix, u: &Matrix) -> Matrix {
    let mut out = Matrix::zeros(a.rows(), u.cols());
    for block in parallel::blocks(u.cols(), u.cols().div_ceil(4).max(1)) {
        let (first, width, depth) = (block.start, block.len(), block.end);
        let (left, right) = (a.mat().subcols(0, depth), u.mat().submatrix(0, first, depth, width));
        set_product(out.mat_mut().subcols_mut(first, width), left, right);
    }
    out
}

/// Adds `aᵀa` to the upper triangle of `out`. [`mirror`] completes it.
pub fn add_inner_products(out: &mut Matrix, a: MatRef<'_, f64>) {
    use BlockStructure::{Rectangular, TriangularLower};
    let threads = threads_for(a.nrows() as f64 * (a.ncols() as f64).powi(2));
    let (out, left) = (out.mat_mut().transpose_mut(), a.transpose());
    triangular::matmul(
        out,
        TriangularLower,
        Accum::Add,
        left,
        Rectangular,
        a,
        Rectangular,
        1.0,
        threads,
    );
    simd::clear_upper_registers();
}

/// `aᵀa`.
pub fn inner_products(a: MatRef<'_, f64>) -> Matrix {
    let mut out = Matrix::zeros(a.ncols(), a.ncols());
    add_inner_products(&mut out, a);
    mirror(&mut out);
    out
}

/// Copies the upper triangle onto the lower.
pub fn mirror(matrix: &mut Matrix) {
    let size = matrix.rows();
    let data = matrix.as_mut_slice();
    for columns in parallel::blocks(size, 16) {
        for i in columns.start..size {
            for j in columns.start..columns.end.min(i) {
                data[i * size + j] = data[j * size + i];
            }
        }
    }
}

pub fn add_diagonal(matrix: &mut Matrix, value: impl Fn(usize) -> f64) {
    (0..matrix.rows()).for_each(|i| matrix[(i, i)] += value(i));
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    simd::dispatch(
        #[inline(always)]
        || {
            for (a, b) in a_lanes.iter().zip(b_lanes) {
                (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
            }
        },
    );
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// `out += scale · values`.
pub fn add_scaled(out: &mut [f64], scale: f64, values: &[f64]) {
    simd::dispatch(
        #[inline(always)]
        || {
            for (out, value) in out.iter_mut().zip(values) {
                *out += scale * value;
            }
        },
    );
}

pub fn scale(values: &mut [f64], factor: f64) {
    values.iter_mut().for_each(|value| *value *= factor);
}

/// Puts the columns of `right` after those of `left`.
pub fn beside(left: &Matrix, right: &Matrix) -> Matrix {
    Matrix::from_fn(left.rows(), left.cols() + right.cols(), |i, j| {
        if j < left.cols() { left[(i, j)] } else { right[(i, j - left.cols())] }
    })
}

pub fn select_columns(matrix: &Matrix, columns: &[usize]) -> Matrix {
    Matrix::from_fn(matrix.rows(), columns.len(), |i, j| matrix[(i, columns[j])])
}
