//! The Gram matrix of an operator kernel, as an operator that is never stored.

use super::cells::all_cells;
use super::{OperatorKernel, Term};
use crate::internal::{Prepared, check, linalg, parallel};
use crate::{Matrix, MatrixView, Result};

/// The blocks K(xᵢ, zⱼ) for fixed centres z, applied tile by tile.
///
/// Each separable term costs one scalar kernel product, whatever the number of tasks.
#[derive(Debug, Clone)]
pub struct GramOperator {
    kernel: OperatorKernel,
    centres: Matrix,
    scalars: Vec<Option<Prepared>>,
}

impl OperatorKernel {
    /// The Gram operator of these centres.
    pub fn gram<'a>(&self, centres: impl Into<MatrixView<'a>>) -> Result<GramOperator> {
        let centres = centres.into();
        self.check_inputs("the centres", centres)?;
        let centres = centres.to_matrix();
        Ok(GramOperator { kernel: self.clone(), scalars: self.prepare_terms(&centres), centres })
    }
}

impl GramOperator {
    /// Σⱼ K(zᵢ, zⱼ)cⱼ at each centre, for one row of `coefficients` a centre.
    pub fn apply<'a>(&self, coefficients: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        self.checked_product(None, coefficients.into())
    }

    /// Σⱼ K(xᵢ, zⱼ)cⱼ at each row of `x`.
    pub fn apply_at<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        coefficients: impl Into<MatrixView<'a>>,
    ) -> Result<Matrix> {
        let x = x.into();
        check::size(
            "the number of columns of x",
            x.cols(),
            self.centres.cols(),
            "that of the centres",
        )?;
        self.kernel.check_inputs("x", x)?;
        self.checked_product(Some(x), coefficients.into())
    }

    /// The whole nm × nm matrix, with the tasks of each centre side by side.
    pub fn to_dense(&self) -> Result<Matrix> {
        check::count(
            "the size of a dense Gram matrix",
            self.centres.rows() * self.kernel.tasks(),
            0,
            40_000,
        )?;
        let cells = all_cells(&self.centres, self.kernel.tasks());
        self.kernel.on_cells().gram(&cells, &cells)
    }

    fn checked_product(
        &self,
        x: Option<MatrixView<'_>>,
        coefficients: MatrixView<'_>,
    ) -> Result<Matrix> {
        check::size(
            "the number of rows of coefficients",
            coefficients.rows(),
            self.centres.rows(),
            "that of centres",
        )?;
        check::size(
            "the number of columns of coefficients",
            coefficients.cols(),
            self.kernel.tasks(),
            "that of tasks",
        )?;
        check::finite("the coefficients", coefficients)?;
        let result = self.product(x, &coefficients.to_matrix());
        check::computed("the kernel", result.as_slice())?;
        Ok(result)
    }

    fn product(&self, x: Option<MatrixView<'_>>, coefficients: &Matrix) -> Matrix {
        let (rows, m) = (x.unwrap_or(self.centres.view()), self.kernel.tasks());
        let scalar_product = |scalar: &Prepared, columns: &Matrix| match x {
            Some(x) => scalar.apply(x, columns),
            None => scalar.apply_symmetric(&self.centres, columns),
        };
        let mut result = Matrix::zeros(rows.rows(), m);
        for (term, scalar) in self.kernel.terms().into_iter().zip(&self.scalars) {
            match (term, scalar) {
                (Term::Separable(_, coupling), Some(scalar)) => {
                    let mixed = linalg::product(coefficients.mat(), coupling.matrix().mat());
                    linalg::add_scaled(
                        result.as_mut_slice(),
                        1.0,
                        scalar_product(scalar, &mixed).as_slice(),
                    );
                }
                (Term::Single(_, task), Some(scalar)) => {
                    let values =
                        scalar_product(scalar, &Matrix::from_column(coefficients.column(task)));
                    (0..values.rows()).for_each(|i| result[(i, task)] += values[(i, 0)]);
                }
                _ => self.add_blockwise(term, scalar.as_ref(), rows, coefficients, &mut result),
            }
        }
        result
    }

    fn add_blockwise(
        &self,
        term: Term<'_>,
        scalar: Option<&Prepared>,
        x: MatrixView<'_>,
        coefficients: &Matrix,
        result: &mut Matrix,
    ) {
        let m = self.kernel.tasks();
        parallel::for_rows(result.as_mut_slice(), m, 8, |scratch: &mut Matrix, rows, out| {
            let x = x.copy_rows(rows);
            match scalar {
                Some(gaussian) => gaussian.tile(&x, 0..self.centres.rows(), scratch),
                None => scratch.reshape(m, m),
            }
            for (i, out) in out.chunks_mut(m).enumerate() {
                for (j, (z, c)) in
                    self.centres.iter_rows().zip(coefficients.iter_rows()).enumerate()
                {
                    if let Term::Field(field) = term {
                        field.add_applied(scratch[(i, j)], x.row(i), z, c, out);
                    } else if let Term::Custom(kernel) = term {
                        kernel.eval(x.row(i), z, scratch.as_mut_slice());
                        out.iter_mut()
                            .zip(scratch.iter_rows())
                            .for_each(|(out, row)| *out += linalg::dot(row, c));
                    }
                }
            }
        });
    }
}
