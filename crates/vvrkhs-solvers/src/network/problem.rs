//! The problem that a regularization network solves.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::product;
use vvrkhs_kernels::{Matrix, OperatorKernel, Result};

/// Minimise Σᵢⱼ wᵢ(fⱼ(xᵢ) + bⱼ − yᵢⱼ)²/ρⱼ + α‖f‖², where α = nλ.
#[derive(Debug, Clone)]
pub(crate) struct Network {
    pub(crate) kernel: OperatorKernel,
    /// ρⱼ, each task's noise variance relative to the others'.
    pub(crate) noise: Vec<f64>,
    /// Whether there is a b.
    pub(crate) intercept: bool,
}

/// Coordinates in which the tasks of a separable kernel are independent and have unit noise.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Rotation {
    /// The multiple of the scalar kernel that each coordinate has.
    pub(crate) gains: Vec<f64>,
    /// The eigenvectors of the task matrix over the noise; none if that is diagonal.
    pub(crate) directions: Option<Matrix>,
    pub(crate) deviations: Vec<f64>,
}

impl Network {
    /// The estimate of the noise's variance where ρ and the weight are 1, from so many observations.
    pub(super) fn noise_variance(&self, penalised_squares: f64, observations: f64) -> f64 {
        let intercepts = if self.intercept { self.noise.len() as f64 } else { 0.0 };
        penalised_squares.max(0.0) / (observations - intercepts).max(1.0)
    }

    pub(crate) fn rotation(&self) -> Result<Option<Rotation>> {
        let Some((_, coupling)) = self.kernel.as_separable() else { return Ok(None) };
        let deviations: Vec<f64> = self.noise.iter().map(|noise| noise.sqrt()).collect();
        let scaled = coupling.matrix().mapped(|a, b, entry| entry / deviations[a] / deviations[b]);
        if self.kernel.task_groups().len() == deviations.len() {
            let gains = (0..scaled.rows()).map(|j| scaled[(j, j)]).collect();
            return Ok(Some(Rotation { gains, directions: None, deviations }));
        }
        let Eigen { values, vectors } = Eigen::semidefinite(&scaled)?;
        let gains =
            values.iter().map(|&gain| if gain > 1e-14 * values[0] { gain } else { 0.0 }).collect();
        Ok(Some(Rotation { gains, directions: Some(vectors), deviations }))
    }
}

impl Rotation {
    pub(crate) fn has_tasks(&self, tasks: usize) -> bool {
        let square = self
            .directions
            .as_ref()
            .is_none_or(|matrix| [matrix.rows(), matrix.cols()] == [tasks; 2]);
        square && [self.gains.len(), self.deviations.len()] == [tasks; 2]
    }

    /// Rows of outputs in these coordinates.
    pub(crate) fn forward(&self, outputs: &Matrix) -> Matrix {
        let scaled = outputs.mapped(|_, j, value| value / self.deviations[j]);
        self.directions
            .as_ref()
            .map(|directions| product(scaled.mat(), directions.mat()))
            .unwrap_or(scaled)
    }

    /// Rows back in the outputs' coordinates.
    pub(crate) fn backward(&self, rotated: Matrix) -> Matrix {
        let mut outputs = self
            .directions
            .as_ref()
            .map(|directions| product(rotated.mat(), directions.t()))
            .unwrap_or(rotated);
        outputs.update(|_, j, value| value * self.deviations[j]);
        outputs
    }

    /// As [`Rotation::backward`], for variances.
    pub(crate) fn backward_variances(&self, rotated: Matrix) -> Matrix {
        let squares = self
            .directions
            .as_ref()
            .map(|directions| directions.mapped(|_, _, entry| entry * entry));
        let deviations = self.deviations.iter().map(|deviation| deviation * deviation).collect();
        Self { gains: Vec::new(), directions: squares, deviations }.backward(rotated)
    }

    /// Each distinct gain with its coordinates, which share a factorisation.
    pub(crate) fn groups(&self) -> Vec<(f64, Vec<usize>)> {
        let mut groups: Vec<(f64, Vec<usize>)> = Vec::new();
        for (k, &gain) in self.gains.iter().enumerate() {
            match groups.iter_mut().find(|(other, _)| (gain - other).abs() <= 1e-13 * gain) {
                Some((_, members)) => members.push(k),
                None => groups.push((gain, vec![k])),
            }
        }
        groups
    }
}
