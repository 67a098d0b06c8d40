//! The eigenpairs of a Gram matrix, in the pieces that its kernel's structure allows.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::{cell_rows, linalg};
use vvrkhs_kernels::{Context, Kernel, Matrix, OperatorKernel, Result};

/// The largest matrix that is decomposed, which takes about a minute.
const MOST_ROWS: usize = 6000;

/// G is the direct sum, over the blocks and their gains, of the gain times the block's matrix.
#[derive(Clone, Debug)]
pub(super) struct Block {
    kernel: Kernel,
    /// The tasks that this block of the Gram matrix covers. A separable kernel has one block of the inputs themselves.
    tasks: Option<Vec<usize>>,
    rows: Matrix,
    pub(super) eigen: Eigen,
    pub(super) gains: Vec<f64>,
}

impl Block {
    pub(super) fn all(
        kernel: &OperatorKernel,
        x: &Matrix,
        context: &Context<'_>,
    ) -> Result<Vec<Self>> {
        let block = |kernel: Kernel, tasks: Option<Vec<usize>>, gains| {
            context.step("decomposing the kernel matrix", 0, None)?;
            let rows = cells(x, tasks.as_deref())?;
            context.reserve("the fitted bound", 6.0 * (rows.rows() as f64).powi(2))?;
            Ok(Self {
                eigen: Eigen::semidefinite(&kernel.gram(&rows, &rows)?)?,
                kernel,
                tasks,
                rows,
                gains,
            })
        };
        match kernel.as_separable() {
            Some((scalar, coupling)) => Ok(vec![block(
                scalar.clone(),
                None,
                Eigen::semidefinite(coupling.matrix())?.values,
            )?]),
            None => kernel
                .task_groups()
                .into_iter()
                .map(|tasks| block(kernel.on_cells(), Some(tasks), vec![1.0]))
                .collect(),
        }
    }

    /// The block's matrix among the inputs `z`, and that between them and the training rows in its eigenvectors.
    pub(super) fn at(&self, z: &Matrix) -> Result<[Matrix; 2]> {
        let z = cells(z, self.tasks.as_deref())?;
        Ok([
            self.kernel.gram(&z, &z)?,
            linalg::product(self.kernel.gram(&z, &self.rows)?.mat(), self.eigen.vectors.mat()),
        ])
    }
}

fn cells(x: &Matrix, tasks: Option<&[usize]>) -> Result<Matrix> {
    let name = "the number of rows, times that of tasks that are tied but not separable,";
    crate::check::count(name, x.rows() * tasks.map_or(1, <[_]>::len), 1, MOST_ROWS)?;
    Ok(match tasks {
        Some(tasks) => cell_rows(
            x,
            &Vec::from_iter(
                (0..x.rows()).flat_map(|row| tasks.iter().map(move |&task| (row, task))),
            ),
        ),
        None => x.clone(),
    })
}
