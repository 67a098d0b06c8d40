//! An operator kernel as a scalar kernel on cells: rows of inputs with a task as their last column.
//!
//! Dense matrices, low-rank factors and feature maps of any operator kernel, under any pattern of
//! missing outputs, then come from the scalar code.

use std::ops::Range;

use super::{OperatorKernel, Term};
use crate::internal::{Prepared, check};
use crate::scalar::Formula;
use crate::{Kernel, Matrix, Result};

/// The rows for the given (point, task) pairs.
pub fn cell_rows(points: &Matrix, cells: &[(usize, usize)]) -> Matrix {
    Matrix::from_fn(cells.len(), points.cols() + 1, |i, c| {
        let (point, task) = cells[i];
        points.row(point).get(c).copied().unwrap_or(task as f64)
    })
}

/// The rows for every task of each point in turn.
pub fn all_cells(points: &Matrix, tasks: usize) -> Matrix {
    let cells: Vec<_> = (0..points.rows() * tasks).map(|i| (i / tasks, i % tasks)).collect();
    cell_rows(points, &cells)
}

pub(crate) fn split(cells: &Matrix) -> (Matrix, Vec<usize>) {
    let last = cells.cols() - 1;
    let tasks = cells.iter_rows().map(|row| row[last] as usize).collect();
    (Matrix::from_fn(cells.rows(), last, |i, c| cells[(i, c)]), tasks)
}

impl OperatorKernel {
    #[doc(hidden)]
    pub fn on_cells(&self) -> Kernel {
        Kernel::unchecked(Formula::Cells { kernel: self.clone() })
    }

    pub(crate) fn check_cells(&self, cells: &Matrix) -> Result<()> {
        check::count("the number of columns of cells", cells.cols(), 1, usize::MAX)?;
        let (points, tasks) = split(cells);
        check::count("a task", tasks.into_iter().max().unwrap_or(0), 0, self.tasks() - 1)?;
        self.check_inputs("x", points.view())
    }

    /// The scalar kernel behind each term, ready for `points`.
    pub(super) fn prepare_terms(&self, points: &Matrix) -> Vec<Option<Prepared>> {
        let prepare = |term| match term {
            Term::Separable(kernel, _) | Term::Single(kernel, _) => Some(kernel.prepare(points)),
            Term::Field(field) => Some(field.gaussian().prepare(points)),
            Term::Custom(_) => None,
        };
        self.terms().into_iter().map(prepare).collect()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct CellTiles {
    kernel: OperatorKernel,
    points: Matrix,
    tasks: Vec<usize>,
    scalars: Vec<Option<Prepared>>,
}

impl CellTiles {
    pub(crate) fn new(kernel: &OperatorKernel, centres: &Matrix) -> Self {
        let (points, tasks) = split(centres);
        Self { kernel: kernel.clone(), scalars: kernel.prepare_terms(&points), points, tasks }
    }

    pub(crate) fn with_chosen(&self, x: Option<&Matrix>, chosen: &[usize]) -> Matrix {
        let cells: Vec<_> = chosen.iter().map(|&i| (i, self.tasks[i])).collect();
        let cells = cell_rows(&self.points, &cells);
        let x = x.unwrap_or(&cells);
        let mut values = Matrix::zeros(x.rows(), chosen.len());
        Self::new(&self.kernel, &cells).fill(x, 0..chosen.len(), values.as_mut_slice());
        values
    }

    pub(crate) fn fill(&self, cells: &Matrix, centres: Range<usize>, out: &mut [f64]) {
        let ((x, tasks), m) = (split(cells), self.kernel.tasks());
        let (mut tile, mut block) = (Matrix::zeros(x.rows(), centres.len()), Matrix::default());
        out.fill(0.0);
        for (term, scalar) in self.kernel.terms().into_iter().zip(&self.scalars) {
            match (term, scalar) {
                (Term::Single(_, task), _) if !tasks.contains(&task) => continue,
                (_, Some(scalar)) => scalar.tile(&x, centres.clone(), &mut tile),
                (_, None) => block.reshape(m, m),
            }
            for (i, out) in out.chunks_mut(centres.len().max(1)).enumerate() {
                let a = tasks[i];
                for ((out, &value), j) in out.iter_mut().zip(tile.row(i)).zip(centres.clone()) {
                    let b = self.tasks[j];
                    *out += match term {
                        Term::Separable(_, coupling) => value * coupling.matrix()[(a, b)],
                        Term::Single(_, task) => value * f64::from(a == task && b == task),
                        Term::Field(field) => {
                            field.entry(value, x.row(i), self.points.row(j), a, b)
                        }
                        Term::Custom(kernel) => {
                            kernel.eval(x.row(i), self.points.row(j), block.as_mut_slice());
                            block[(a, b)]
                        }
                    };
                }
            }
        }
    }
}
