//! A regularization network on fixed features, as a linear regression.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{cell_rows, check, linalg};
use vvrkhs_kernels::{Error, FeatureMap, Matrix, Result};

use crate::network::problem::Rotation;
use crate::rows::Data;

/// How rows become a linear regression, whose unknowns are the features' coefficients and then the
/// intercepts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Regression {
    pub(crate) map: FeatureMap,
    /// With a rotation, all tasks share scalar features. Without, each cell is a row.
    pub(crate) rotation: Option<Rotation>,
    pub(crate) noise: Vec<f64>,
    pub(crate) centre: Vec<f64>,
    pub(crate) intercept: bool,
}

/// A block of rows of that regression.
pub(super) struct Rows {
    pub(super) inputs: Matrix,
    pub(super) intercepts: Matrix,
    pub(super) targets: Matrix,
    pub(super) weights: Vec<f64>,
}

/// Sums for the whitened design A. Those of disjoint rows add.
#[derive(Debug, Clone)]
pub(crate) struct Sums {
    /// The upper triangle of AᵀWA.
    pub(crate) normal: Matrix,
    /// AᵀWy.
    pub(crate) moments: Matrix,
    /// yᵀWy, as one entry.
    pub(crate) squares: Matrix,
}

impl From<[Matrix; 3]> for Sums {
    fn from([normal, moments, squares]: [Matrix; 3]) -> Self {
        Self { normal, moments, squares }
    }
}

impl Sums {
    pub(crate) fn add(&mut self, other: &Self) {
        linalg::add_scaled(self.normal.as_mut_slice(), 1.0, other.normal.as_slice());
        linalg::add_scaled(self.moments.as_mut_slice(), 1.0, other.moments.as_slice());
        linalg::add_scaled(self.squares.as_mut_slice(), 1.0, other.squares.as_slice());
    }
}

impl Regression {
    pub(crate) fn gains(&self) -> Vec<f64> {
        self.rotation.as_ref().map_or(vec![1.0], |rotation| rotation.gains.clone())
    }

    pub(crate) fn intercepts(&self) -> usize {
        usize::from(self.intercept) * if self.rotation.is_some() { 1 } else { self.noise.len() }
    }

    /// Checks a stored regression and its sums against each other.
    pub(crate) fn validate(&self, sums: &Sums, tasks: usize) -> Result<()> {
        let size = self.map.prepare()?.count() + self.intercepts();
        let shapes =
            [&sums.normal, &sums.moments, &sums.squares].map(|sum| (sum.rows(), sum.cols()));
        let sound = shapes == [(size, size), (size, self.gains().len()), (1, 1)]
            && [self.noise.len(), self.centre.len()] == [tasks; 2]
            && self
                .rotation
                .as_ref()
                .map_or(self.map.tasks() == Some(tasks), |rotation| rotation.has_tasks(tasks));
        check::require(
            sound,
            "the shape of the stored sums",
            format!("{shapes:?}"),
            "it does not fit the model",
        )
    }

    pub(super) fn rows(&self, shard: Data<'_>, range: Range<usize>) -> Result<Rows> {
        let (x, m) = (shard.x.copy_rows(range.clone()), self.noise.len());
        let (mut cells, mut values, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for i in range.clone().filter(|&i| shard.weight(i) > 0.0) {
            let before = values.len();
            for (task, y) in shard.outputs(i) {
                check::count("a task's number", task, 0, m - 1)?;
                values.push(y - self.centre[task]);
                if self.rotation.is_none() || values.len() == before + 1 {
                    cells.push((i - range.start, task));
                    weights.push(
                        shard.weight(i)
                            / if self.rotation.is_none() { self.noise[task] } else { 1.0 },
                    );
                }
            }
            if self.rotation.is_some() && values.len() != cells.len() * m {
                return Err(Error::Unsupported(format!(
                    "row {i} lacks an output, and the model was built for rows with all of them"
                )));
            }
        }
        let (inputs, targets) = match &self.rotation {
            Some(rotation) => {
                let kept: Vec<usize> = cells.iter().map(|cell| cell.0).collect();
                (x.select_rows(&kept), rotation.forward(&Matrix::new(kept.len(), m, values)?))
            }
            None => (cell_rows(&x, &cells), Matrix::from_column(values)),
        };
        self.map.check_inputs(inputs.view())?;
        let intercepts =
            Matrix::from_fn(cells.len(), self.intercepts(), |i, j| f64::from(cells[i].1 == j));
        Ok(Rows { inputs, intercepts, targets, weights })
    }

    /// The rows of data that give about `cells` rows of the regression.
    pub(super) fn block(&self, cells: usize) -> usize {
        if self.rotation.is_some() { cells } else { cells.div_ceil(self.noise.len()).max(16) }
    }
}
