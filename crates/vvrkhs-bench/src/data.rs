//! Data sets and their splits. `docs/data.md` describes the folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand_mt::Mt;
use serde::de::DeserializeOwned;
use vvrkhs_kernels::Matrix;
use vvrkhs_solvers::Data;

use crate::score::{deviation, mean};

pub const WILT: &[&str] = &["density/wilt_train", "density/wilt_test"];

#[derive(Clone)]
pub struct Rows {
    pub x: Matrix,
    pub y: Matrix,
}

pub struct Split {
    pub train: Rows,
    pub test: Rows,
}

impl Split {
    /// For a script that needs no data.
    pub fn empty() -> Self {
        Rows::from_columns(&Matrix::zeros(0, 2), 1).hold_out(0, 0)
    }
}

/// The records of `folder/name.csv`.
pub fn read_records<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Vec<T>> {
    let path = folder.join(name).with_extension("csv");
    let read = || csv::Reader::from_path(&path)?.deserialize().collect::<csv::Result<_>>();
    read().with_context(|| format!("could not read {} (see docs/data.md)", path.display()))
}

impl Rows {
    /// Reads and joins the named files, whose last `targets` columns are the targets.
    pub fn read(folder: &Path, names: &[&str], targets: usize) -> Result<Self> {
        let mut records: Vec<Vec<f64>> = Vec::new();
        for name in names {
            records.extend(read_records(folder, name)?);
        }
        let columns = records.first().map_or(0, Vec::len);
        ensure!(
            columns > targets && records.iter().all(|record| record.len() == columns),
            "{} must have rows of one width, with inputs and {targets} targets",
            names.join(" and ")
        );
        Ok(Self::from_columns(&Matrix::new(records.len(), columns, records.concat())?, targets))
    }

    /// The last `targets` columns become `y`, the others `x`.
    pub fn from_columns(all: &Matrix, targets: usize) -> Self {
        let inputs = all.cols() - targets;
        Self {
            x: Matrix::from_fn(all.rows(), inputs, |i, j| all[(i, j)]),
            y: Matrix::from_fn(all.rows(), targets, |i, j| all[(i, inputs + j)]),
        }
    }

    pub fn data(&self) -> Data<'_> {
        Data::new(&self.x, &self.y)
    }

    pub fn len(&self) -> usize {
        self.x.rows()
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        Self { x: self.x.select_rows(rows), y: self.y.select_rows(rows) }
    }

    pub fn standardised(&self) -> Self {
        Self { x: standardised(&self.x), y: standardised(&self.y) }
    }

    /// Labels 0 and 1: whether the target is positive.
    pub fn signs(&self) -> Self {
        Self { x: self.x.clone(), y: self.y.mapped(|_, _, y| f64::from(y > 0.0)) }
    }

    /// The split of scikit-learn's `train_test_split(test_size=share, random_state=seed)`.
    pub fn split(&self, share: f64, seed: u32) -> Split {
        self.hold_out((share * self.len() as f64).ceil() as usize, seed)
    }

    pub fn hold_out(&self, count: usize, seed: u32) -> Split {
        let order = permutation(self.len(), seed);
        let (test, train) = order.split_at(count);
        Split { train: self.select(train), test: self.select(test) }
    }
}

/// Each column with mean 0 and, unless it is constant, variance 1.
pub fn standardised(matrix: &Matrix) -> Matrix {
    let moments: Vec<(f64, f64)> = (0..matrix.cols())
        .map(|j| matrix.column(j))
        .map(|column| (deviation(&column), mean(column)))
        .collect();
    Matrix::from_fn(matrix.rows(), matrix.cols(), |i, j| {
        let (spread, centre) = moments[j];
        if spread > 0.0 { (matrix[(i, j)] - centre) / spread } else { 0.0 }
    })
}

/// NumPy's `RandomState(seed).permutation(len)`, on which the published splits rest.
pub fn permutation(len: usize, seed: u32) -> Vec<usize> {
    let mut twister = Mt::new(seed);
    let mut order: Vec<usize> = (0..len).collect();
    for last in (1..len).rev() {
        let mask = usize::MAX >> last.leading_zeros();
        let mut draws = std::iter::repeat_with(|| twister.next_u32() as usize & mask);
        order.swap(last, draws.find(|&draw| draw <= last).expect("the draws never end"));
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn permutations_are_numpys() {
        assert_eq!(permutation(10, 0), [2, 8, 4, 9, 1, 6, 7, 3, 0, 5]);
        assert_eq!(permutation(10, 42), [8, 1, 5, 0, 7, 2, 9, 4, 3, 6]);
    }
}
