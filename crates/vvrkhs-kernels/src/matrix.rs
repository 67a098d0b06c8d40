//! The owned matrix that results come in.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Error, MatrixView, Result};

/// No stored entries back the length of an empty matrix's other side, by which its readers allocate.
const MOST_EMPTY_SIDE: usize = 1 << 20;

/// A dense row-major matrix. Rows are samples. It holds numbers and offers no algebra.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(try_from = "StoredMatrix")]
pub struct Matrix {
    rows: usize,
    cols: usize,
    data: Vec<f64>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
struct StoredMatrix {
    rows: usize,
    cols: usize,
    #[serde(deserialize_with = "entries")]
    #[cfg_attr(feature = "schemars-1", schemars(with = "Vec<f64>"))]
    data: Vec<f64>,
}

/// JSON writes a gap, NaN, as null.
fn entries<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    if !deserializer.is_human_readable() {
        return Vec::deserialize(deserializer);
    }
    let entries = Vec::<Option<f64>>::deserialize(deserializer)?;
    Ok(entries.into_iter().map(|entry| entry.unwrap_or(f64::NAN)).collect())
}

impl TryFrom<StoredMatrix> for Matrix {
    type Error = Error;

    fn try_from(stored: StoredMatrix) -> Result<Self> {
        let side = stored.rows.max(stored.cols);
        if stored.data.is_empty() && side > MOST_EMPTY_SIDE {
            let rule = format!("the limit is {MOST_EMPTY_SIDE}");
            return Err(Error::invalid("a side of a matrix without entries", side, rule));
        }
        Self::new(stored.rows, stored.cols, stored.data)
    }
}

impl Matrix {
    /// Takes `data` row after row.
    pub fn new(rows: usize, cols: usize, data: Vec<f64>) -> Result<Self> {
        MatrixView::row_major(&data, rows, cols)?;
        Ok(Self { rows, cols, data })
    }

    /// Copies rows of equal length.
    pub fn from_rows(rows: &[impl AsRef<[f64]>]) -> Result<Self> {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(i) = rows.iter().position(|row| row.as_ref().len() != cols) {
            let name = format!("the length of row {i}");
            return Err(Error::invalid(&name, rows[i].as_ref().len(), format!("row 0 has {cols}")));
        }
        Ok(Self::from_fn(rows.len(), cols, |i, j| rows[i].as_ref()[j]))
    }

    /// A single column.
    pub fn from_column(data: Vec<f64>) -> Self {
        Self { rows: data.len(), cols: 1, data }
    }

    /// Calls `entry(row, column)` for each entry, row after row.
    pub fn from_fn(rows: usize, cols: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Self {
        let mut data = Vec::with_capacity(rows * cols);
        for i in 0..rows {
            data.extend((0..cols).map(|j| entry(i, j)));
        }
        Self { rows, cols, data }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self { rows, cols, data: vec![0.0; rows * cols] }
    }

    /// The identity matrix.
    pub fn identity(size: usize) -> Self {
        Self::from_fn(size, size, |i, j| f64::from(i == j))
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

    /// Row `i`. Panics if there is none, as indexing does.
    #[inline]
    pub fn row(&self, i: usize) -> &[f64] {
        &self.data[i * self.cols..][..self.cols]
    }

    /// Row `i`, to change. Panics if there is none, as indexing does.
    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.data[i * self.cols..][..self.cols]
    }

    /// The rows, in order.
    pub fn iter_rows(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        (0..self.rows).map(|i| self.row(i))
    }

    /// A copy of column `j`. Panics if there is none, as indexing does.
    pub fn column(&self, j: usize) -> Vec<f64> {
        self.iter_rows().map(|row| row[j]).collect()
    }

    /// A copy of the given rows, in the given order. Panics if one is missing, as indexing does.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        let mut data = Vec::with_capacity(rows.len() * self.cols);
        rows.iter().for_each(|&i| data.extend_from_slice(self.row(i)));
        Self { rows: rows.len(), cols: self.cols, data }
    }

    /// A copy with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let mut transposed = Self::zeros(self.cols, self.rows);
        // A few rows at a time, so that each cache line of the result is written once.
        for first in (0..self.rows).step_by(8) {
            for j in 0..self.cols {
                (first..self.rows.min(first + 8)).for_each(|i| transposed[(j, i)] = self[(i, j)]);
            }
        }
        transposed
    }

    /// The entries, row after row.
    #[inline]
    pub fn as_slice(&self) -> &[f64] {
        &self.data
    }

    /// The entries, row after row, to change.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [f64] {
        &mut self.data
    }

    /// The entries, row after row.
    pub fn into_vec(self) -> Vec<f64> {
        self.data
    }

    /// Borrows the matrix.
    pub fn view(&self) -> MatrixView<'_> {
        MatrixView::dense(&self.data, self.rows, self.cols)
    }

    /// Changes the shape and keeps the allocation, so that tiles cost no page faults.
    #[doc(hidden)]
    pub fn reshape(&mut self, rows: usize, cols: usize) {
        self.data.resize(rows * cols, 0.0);
        (self.rows, self.cols) = (rows, cols);
    }

    /// Adds a matrix with as many columns. The one with fewer rows is padded with zeros.
    #[doc(hidden)]
    pub fn add_padded(&mut self, other: &Self) {
        self.reshape(self.rows.max(other.rows), self.cols);
        self.data.iter_mut().zip(&other.data).for_each(|(sum, entry)| *sum += entry);
    }

    /// Replaces each entry by `change(row, column, entry)`.
    #[doc(hidden)]
    #[inline]
    pub fn update(&mut self, mut change: impl FnMut(usize, usize, f64) -> f64) {
        for i in 0..self.rows {
            for (j, entry) in self.row_mut(i).iter_mut().enumerate() {
                *entry = change(i, j, *entry);
            }
        }
    }

    /// A copy with each entry replaced by `change(row, column, entry)`.
    #[doc(hidden)]
    #[inline]
    pub fn mapped(&self, change: impl FnMut(usize, usize, f64) -> f64) -> Self {
        let mut copy = self.clone();
        copy.update(change);
        copy
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    #[inline]
    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        &self.row(i)[j]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        &mut self.row_mut(i)[j]
    }
}
