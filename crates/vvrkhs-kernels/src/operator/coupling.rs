//! The matrix B that says how tasks are related.

use serde::{Deserialize, Serialize};

use crate::internal::cholesky::Cholesky;
use crate::internal::eigen::Eigen;
use crate::internal::{check, linalg};
use crate::{Error, Kernel, Matrix, MatrixView, Result};

pub(crate) const MOST_TASKS: usize = 4096;

/// A positive semidefinite matrix with a row and a column for each task. It is stored as its rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(try_from = "Vec<Vec<f64>>", into = "Vec<Vec<f64>>")]
pub struct TaskCoupling(Matrix);

fn check_tasks(tasks: usize) -> Result<usize> {
    check::count("the number of tasks", tasks, 1, MOST_TASKS)
}

/// Checks symmetry up to rounding, and makes it exact.
fn symmetric(name: &str, matrix: MatrixView<'_>) -> Result<Matrix> {
    let tasks = check_tasks(matrix.rows())?;
    check::size(
        &format!("the number of columns of {name}"),
        matrix.cols(),
        tasks,
        "its number of rows",
    )?;
    check::finite(name, matrix)?;
    for (i, j) in (0..tasks).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let size =
            matrix.get(i, j).abs() + matrix.get(i, i).abs().sqrt() * matrix.get(j, j).abs().sqrt();
        if (matrix.get(i, j) - matrix.get(j, i)).abs() > 1e-10 * size {
            return Err(Error::entry(name, (i, j), matrix.get(i, j), "it must be symmetric"));
        }
    }
    Ok(Matrix::from_fn(tasks, tasks, |i, j| matrix.get(i.min(j), i.max(j))))
}

impl TaskCoupling {
    /// Any symmetric positive semidefinite matrix.
    pub fn new<'a>(matrix: impl Into<MatrixView<'a>>) -> Result<Self> {
        let matrix = symmetric("the task matrix", matrix.into())?;
        let mut raised = matrix.clone();
        linalg::add_diagonal(&mut raised, |i| 1e-9 * matrix[(i, i)].abs() + f64::MIN_POSITIVE);
        if Cholesky::new(raised).is_none() {
            let least = Eigen::new(&matrix)?.values[matrix.rows() - 1];
            let rule = "the matrix must be positive semidefinite";
            return Err(Error::invalid("the task matrix's least eigenvalue", least, rule));
        }
        Ok(Self(matrix))
    }

    pub(super) fn single() -> Self {
        Self(Matrix::identity(1))
    }

    /// Independent tasks.
    pub fn identity(tasks: usize) -> Result<Self> {
        Self::mixed_effect(tasks, 0.0)
    }

    /// ω11ᵀ + (1 − ω)I: from independent tasks at ω = 0 to a single one at ω = 1.
    pub fn mixed_effect(tasks: usize, omega: f64) -> Result<Self> {
        check_tasks(tasks)?;
        check::within("the coupling ω", omega, 0.0, 1.0)?;
        Ok(Self(Matrix::from_fn(tasks, tasks, |i, j| if i == j { 1.0 } else { omega })))
    }

    /// (L + εI)⁻¹ for the Laplacian L of a graph with these edge weights.
    pub fn graph<'a>(adjacency: impl Into<MatrixView<'a>>, epsilon: f64) -> Result<Self> {
        check::positive("epsilon", epsilon)?;
        let edges = symmetric("the adjacency matrix", adjacency.into())?;
        check::entries("the adjacency matrix", edges.view(), "weights must be at least 0", |w| {
            w >= 0.0
        })?;
        let mut laplacian = edges.mapped(|_, _, weight| -weight);
        linalg::add_diagonal(&mut laplacian, |i| edges.row(i).iter().sum::<f64>() + epsilon);
        Self::new(&Cholesky::with_jitter(|| laplacian.clone())?.inverse())
    }

    /// WWᵀ + diag(`own`), where W has a row of loadings for each task.
    pub fn low_rank<'a>(loadings: impl Into<MatrixView<'a>>, own: &[f64]) -> Result<Self> {
        let loadings = loadings.into();
        check::size(
            "the length of the diagonal",
            own.len(),
            check_tasks(loadings.rows())?,
            "the number of tasks",
        )?;
        check::finite("the loadings", loadings)?;
        check::entries("the diagonal", own.into(), "it must be at least 0", |v| v >= 0.0)?;
        let mut matrix = linalg::inner_products(loadings.to_matrix().t());
        linalg::add_diagonal(&mut matrix, |i| own[i]);
        Self::new(&matrix)
    }

    /// The Gram matrix of `kernel` on one row of descriptors for each task.
    pub fn from_descriptors<'a>(
        kernel: &Kernel,
        descriptors: impl Into<MatrixView<'a>>,
    ) -> Result<Self> {
        let descriptors = descriptors.into();
        check_tasks(descriptors.rows())?;
        Self::new(&kernel.gram(descriptors, descriptors)?)
    }

    /// The number of tasks.
    pub fn tasks(&self) -> usize {
        self.0.rows()
    }

    /// The matrix.
    pub fn matrix(&self) -> &Matrix {
        &self.0
    }

    /// The matrix scaled to a unit diagonal. A task of variance 0 correlates with no other.
    pub fn correlations(&self) -> Matrix {
        self.0.mapped(|i, j, entry| match self.0[(i, i)].sqrt() * self.0[(j, j)].sqrt() {
            _ if i == j => 1.0,
            0.0 => 0.0,
            size => (entry / size).clamp(-1.0, 1.0),
        })
    }
}

impl TryFrom<Vec<Vec<f64>>> for TaskCoupling {
    type Error = Error;

    fn try_from(rows: Vec<Vec<f64>>) -> Result<Self> {
        Self::new(&Matrix::from_rows(&rows)?)
    }
}

impl From<TaskCoupling> for Vec<Vec<f64>> {
    fn from(coupling: TaskCoupling) -> Self {
        coupling.0.iter_rows().map(<[f64]>::to_vec).collect()
    }
}
