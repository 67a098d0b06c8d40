//! The eigenpairs of K(x,z) = min(x,z)·B for inputs uniform from 0 to 1.

use std::f64::consts::{PI, SQRT_2};

use rand::Rng;
use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::linalg::dot;

/// The eigenpairs of B. Each, with one of min(x,z), makes an eigenpair of L_K.
#[derive(Debug)]
pub(super) struct TaskBasis {
    pub eigenvalues: Vec<f64>,
    /// Orthonormal, one for each eigenvalue.
    vectors: Vec<Vec<f64>>,
}

impl TaskBasis {
    /// Random directions, with eigenvalues within a factor of 5, scaled to a largest entry of 1.
    pub fn random(tasks: usize, rng: &mut impl Rng) -> Self {
        let mut vectors: Vec<Vec<f64>> =
            (0..tasks).map(|q| (0..tasks).map(|t| f64::from(q == t)).collect()).collect();
        // A product of reflections is orthogonal to rounding, whatever is drawn.
        for _ in 0..tasks {
            let normal: Vec<f64> = (0..tasks).map(|_| rng.random_range(-1.0..1.0)).collect();
            let length = dot(&normal, &normal);
            for vector in &mut vectors {
                let along = 2.0 * dot(vector, &normal) / length;
                vector.iter_mut().zip(&normal).for_each(|(v, n)| *v -= along * n);
            }
        }
        let eigenvalues = (0..tasks).map(|_| rng.random_range(0.2..1.0)).collect();
        let mut basis = Self { eigenvalues, vectors };
        let largest = (0..tasks).map(|t| basis.entry(t, t)).fold(0.0, f64::max);
        basis.eigenvalues.iter_mut().for_each(|b| *b /= largest);
        basis
    }

    pub fn tasks(&self) -> usize {
        self.eigenvalues.len()
    }

    /// B.
    pub fn matrix(&self) -> Matrix {
        Matrix::from_fn(self.tasks(), self.tasks(), |s, t| self.entry(s, t))
    }

    /// Outputs, from their coordinates along the eigenvectors.
    pub fn outputs(&self, coordinates: &[f64]) -> Vec<f64> {
        let output = |t: usize| self.vectors.iter().zip(coordinates).map(|(u, c)| u[t] * c).sum();
        (0..self.tasks()).map(output).collect()
    }

    /// The inverse of [`outputs`](Self::outputs).
    pub fn coordinates(&self, outputs: &[f64]) -> Vec<f64> {
        self.vectors.iter().map(|u| dot(u, outputs)).collect()
    }

    fn entry(&self, s: usize, t: usize) -> f64 {
        self.vectors.iter().zip(&self.eigenvalues).map(|(u, b)| b * (u[s] * u[t])).sum()
    }
}

/// ∫ min(x,x) dx, the sum of all the eigenvalues of min(x,z).
pub(super) const TRACE: f64 = 0.5;

/// The j-th eigenvalue of min(x,z), from j = 1.
pub(super) fn eigenvalue(j: usize) -> f64 {
    ((j as f64 - 0.5) * PI).powi(-2)
}

/// Its eigenfunction.
pub(super) fn eigenfunction(j: usize, x: f64) -> f64 {
    SQRT_2 * ((j as f64 - 0.5) * PI * x).sin()
}
