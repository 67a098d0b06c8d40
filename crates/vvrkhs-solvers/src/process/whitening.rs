//! The precision Ω = WᵀW of noise that may be correlated, through a sparse triangular W.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::gather::{Term, add_combination};
use vvrkhs_kernels::internal::linalg;

pub(super) struct Whitening {
    /// For each row, the combination of it and earlier rows whose noise is independent and of variance 1.
    pub(super) rows: Vec<Vec<Term>>,
    /// The same entries by column, since gathering rows is quicker than scattering them.
    columns: Vec<Vec<Term>>,
}

impl Whitening {
    pub(super) fn new(rows: Vec<Vec<Term>>) -> Self {
        let mut columns = vec![Vec::new(); rows.len()];
        for (i, terms) in rows.iter().enumerate() {
            terms.iter().for_each(|&(j, weight)| columns[j].push((i, weight)));
        }
        Self { rows, columns }
    }

    pub(super) fn independent(variances: &[f64]) -> Self {
        let alone = |(i, variance): (usize, &f64)| vec![(i, variance.sqrt().recip())];
        Self::new(variances.iter().enumerate().map(alone).collect())
    }

    /// The diagonal of Ω.
    pub(super) fn precisions(&self) -> Vec<f64> {
        let square = |terms: &Vec<Term>| terms.iter().map(|term| term.1 * term.1).sum();
        self.columns.iter().map(square).collect()
    }

    /// Calls `take` with each row of Ω times the matrix.
    fn for_each_row(&self, mut matrix: Matrix, mut take: impl FnMut(&[f64])) {
        let mut row = vec![0.0; matrix.cols()];
        // From the last row up, none is overwritten before its use.
        for (i, terms) in self.rows.iter().enumerate().rev() {
            row.fill(0.0);
            add_combination(&mut row, terms, &matrix, 0);
            matrix.row_mut(i).copy_from_slice(&row);
        }
        for terms in &self.columns {
            row.fill(0.0);
            add_combination(&mut row, terms, &matrix, 0);
            take(&row);
        }
    }

    pub(super) fn precision_times(&self, matrix: &Matrix) -> Matrix {
        let (mut product, mut next) = (matrix.clone(), 0);
        self.for_each_row(matrix.clone(), |row| {
            product.row_mut(next).copy_from_slice(row);
            next += 1;
        });
        product
    }

    /// The squared length of each row of that product.
    pub(super) fn squares_of_precision_times(&self, matrix: Matrix) -> Vec<f64> {
        let mut squares = Vec::with_capacity(matrix.rows());
        self.for_each_row(matrix, |row| squares.push(linalg::dot(row, row)));
        squares
    }
}
