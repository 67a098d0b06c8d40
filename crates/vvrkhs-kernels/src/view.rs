//! The borrowed matrix that every function takes.

use std::ops::Range;

use crate::{Error, Matrix, Result};

/// A borrowed matrix of any layout. Rows are samples.
///
/// `From` makes one, without copying, from a [`Matrix`], a slice of numbers (one column) or a slice
/// of arrays (one row each), and under the features `faer-0_24` and `ndarray-0_17` from their types.
#[derive(Debug, Clone, Copy)]
pub struct MatrixView<'a> {
    rows: usize,
    cols: usize,
    storage: Storage<'a>,
}

#[derive(Debug, Clone, Copy)]
enum Storage<'a> {
    Slice {
        data: &'a [f64],
        row_stride: usize,
        col_stride: usize,
    },
    // These may have padding, which safe code cannot borrow as one slice.
    #[cfg(feature = "faer-0_24")]
    Faer(faer::MatRef<'a, f64>),
    #[cfg(feature = "ndarray-0_17")]
    // Spelling out the element type keeps the view covariant in its lifetime.
    Ndarray(ndarray::ArrayBase<ndarray::ViewRepr<&'a f64>, ndarray::Ix2, f64>),
}

impl<'a> MatrixView<'a> {
    /// Reads `data` row after row.
    pub fn row_major(data: &'a [f64], rows: usize, cols: usize) -> Result<Self> {
        exact_length(data, rows, cols)?;
        Ok(Self::dense(data, rows, cols))
    }

    /// Reads `data` column after column.
    pub fn column_major(data: &'a [f64], rows: usize, cols: usize) -> Result<Self> {
        exact_length(data, rows, cols)?;
        Self::strided(data, rows, cols, 1, rows)
    }

    /// Reads entry (i, j) from `data[i * row_stride + j * col_stride]`.
    pub fn strided(
        data: &'a [f64],
        rows: usize,
        cols: usize,
        row_stride: usize,
        col_stride: usize,
    ) -> Result<Self> {
        let reach = |count: usize, stride| count.saturating_sub(1).saturating_mul(stride);
        let last = reach(rows, row_stride).saturating_add(reach(cols, col_stride));
        if rows > 0 && cols > 0 && last >= data.len() {
            let rule = format!("these strides reach index {last}");
            return Err(Error::invalid("the length of the data", data.len(), rule));
        }
        Ok(Self { rows, cols, storage: Storage::Slice { data, row_stride, col_stride } })
    }

    pub(crate) fn dense(data: &'a [f64], rows: usize, cols: usize) -> Self {
        Self { rows, cols, storage: Storage::Slice { data, row_stride: cols, col_stride: 1 } }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Entry (i, j). Panics if there is none, as indexing does.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> f64 {
        assert!(i < self.rows && j < self.cols, "no entry at row {i}, column {j}");
        match self.storage {
            Storage::Slice { data, row_stride, col_stride } => {
                data[i * row_stride + j * col_stride]
            }
            #[cfg(feature = "faer-0_24")]
            Storage::Faer(matrix) => matrix[(i, j)],
            #[cfg(feature = "ndarray-0_17")]
            Storage::Ndarray(array) => array[(i, j)],
        }
    }

    /// An owned copy.
    pub fn to_matrix(&self) -> Matrix {
        self.copy_rows(0..self.rows)
    }

    /// A copy of the given rows, in the given order. Panics if one is missing, as indexing does.
    pub fn select_rows(&self, rows: &[usize]) -> Matrix {
        Matrix::from_fn(rows.len(), self.cols, |i, j| self.get(rows[i], j))
    }

    #[doc(hidden)]
    pub fn copy_rows(&self, rows: Range<usize>) -> Matrix {
        Matrix::from_fn(rows.len(), self.cols, |i, j| self.get(rows.start + i, j))
    }
}

fn exact_length(data: &[f64], rows: usize, cols: usize) -> Result<()> {
    if rows.checked_mul(cols) == Some(data.len()) {
        return Ok(());
    }
    let rule = format!("it must fill {rows} rows of {cols} columns");
    Err(Error::invalid("the length of the data", data.len(), rule))
}

impl<'a> From<&'a Matrix> for MatrixView<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        matrix.view()
    }
}

impl<'a> From<&'a [f64]> for MatrixView<'a> {
    fn from(column: &'a [f64]) -> Self {
        Self::dense(column, column.len(), 1)
    }
}

impl<'a, const D: usize> From<&'a [[f64; D]]> for MatrixView<'a> {
    fn from(rows: &'a [[f64; D]]) -> Self {
        Self::dense(rows.as_flattened(), rows.len(), D)
    }
}

impl<'a, T> From<&'a Vec<T>> for MatrixView<'a>
where
    &'a [T]: Into<MatrixView<'a>>,
{
    fn from(rows: &'a Vec<T>) -> Self {
        rows.as_slice().into()
    }
}

impl<'a, T, const N: usize> From<&'a [T; N]> for MatrixView<'a>
where
    &'a [T]: Into<MatrixView<'a>>,
{
    fn from(rows: &'a [T; N]) -> Self {
        rows.as_slice().into()
    }
}

#[cfg(feature = "faer-0_24")]
impl<'a> From<faer::MatRef<'a, f64>> for MatrixView<'a> {
    fn from(matrix: faer::MatRef<'a, f64>) -> Self {
        Self { rows: matrix.nrows(), cols: matrix.ncols(), storage: Storage::Faer(matrix) }
    }
}

#[cfg(feature = "faer-0_24")]
impl<'a> From<&'a faer::Mat<f64>> for MatrixView<'a> {
    fn from(matrix: &'a faer::Mat<f64>) -> Self {
        matrix.as_ref().into()
    }
}

#[cfg(feature = "ndarray-0_17")]
impl<'a> From<ndarray::ArrayView2<'a, f64>> for MatrixView<'a> {
    fn from(array: ndarray::ArrayView2<'a, f64>) -> Self {
        Self { rows: array.nrows(), cols: array.ncols(), storage: Storage::Ndarray(array) }
    }
}

#[cfg(feature = "ndarray-0_17")]
impl<'a> From<&'a ndarray::Array2<f64>> for MatrixView<'a> {
    fn from(array: &'a ndarray::Array2<f64>) -> Self {
        array.view().into()
    }
}

#[cfg(feature = "ndarray-0_17")]
impl<'a> From<&'a ndarray::Array1<f64>> for MatrixView<'a> {
    fn from(column: &'a ndarray::Array1<f64>) -> Self {
        column.view().insert_axis(ndarray::Axis(1)).into()
    }
}
