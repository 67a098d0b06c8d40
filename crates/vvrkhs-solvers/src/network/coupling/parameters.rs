//! The parameters of the task matrix B and the noise variances D, with their prior.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::{Matrix, Result};

/// The least noise variance, of outputs of variance 1. It keeps the factorisation sound.
const NOISE_FLOOR: f64 = 1e-8;
const NOISE_START: f64 = 0.1;
/// The prior's standard deviations of the log output scale and the common log noise. They only keep the search in a sane
/// range. All other parameters are standard normal.
const DEVIATIONS: [f64; 2] = [3.0, 4.0];

#[derive(Debug, Clone)]
pub(crate) enum Structure {
    Fixed(Matrix),
    /// ω11ᵀ + (1 − ω)I.
    MixedEffect,
    /// WWᵀ + diag, starting from these loadings.
    Loadings(Matrix),
}

impl Structure {
    /// Loadings of this rank that start from half of a correlation matrix.
    pub(crate) fn loadings(correlations: &Matrix, rank: usize) -> Result<Self> {
        let eigen = Eigen::new(correlations)?;
        let rank = rank.min(correlations.rows());
        // A column of zeros would be a stationary point.
        let loading =
            |j: usize, k: usize| eigen.vectors[(j, k)] * (eigen.values[k].max(0.01) / 2.0).sqrt();
        Ok(Self::Loadings(Matrix::from_fn(correlations.rows(), rank, loading)))
    }
}

/// Outputs have the covariance k ⊗ `matrix`, plus `noise`, each up to a factor.
pub(crate) struct Tasks {
    pub(crate) matrix: Matrix,
    pub(crate) noise: Vec<f64>,
}

/// What is learned. The parameters are the log output scale, which multiplies B, and the common log noise; then each
/// task's deviation from that if `own_noise`; then those of the structure.
pub(crate) struct Form<'a> {
    pub(crate) tasks: usize,
    pub(crate) structure: &'a Structure,
    pub(crate) own_noise: bool,
}

impl Form<'_> {
    fn structure_start(&self) -> usize {
        2 + usize::from(self.own_noise) * self.tasks
    }

    pub(super) fn count(&self) -> usize {
        self.structure_start()
            + match self.structure {
                Structure::Fixed(_) => 0,
                Structure::MixedEffect => 1,
                Structure::Loadings(start) => self.tasks + start.as_slice().len(),
            }
    }

    fn loadings(&self, start: &Matrix, own: &[f64]) -> Matrix {
        start.mapped(|j, k, value| value + 0.5 * own[self.tasks + j * start.cols() + k])
    }

    pub(super) fn tasks(&self, parameters: &[f64]) -> Tasks {
        let (own, scale) = (&parameters[self.structure_start()..], parameters[0].exp());
        let matrix = match self.structure {
            Structure::Fixed(matrix) => matrix.clone(),
            Structure::MixedEffect => {
                Matrix::identity(self.tasks).mapped(|_, _, one| one.max(logistic(own[0])))
            }
            Structure::Loadings(start) => {
                let mut matrix = linalg::inner_products(self.loadings(start, own).t());
                linalg::add_diagonal(&mut matrix, |j| own_variance(own[j]));
                matrix
            }
        };
        let deviation = |j: usize| if self.own_noise { parameters[2 + j] } else { 0.0 };
        let noise = |j| NOISE_FLOOR + NOISE_START * (parameters[1] + deviation(j)).exp();
        Tasks {
            matrix: matrix.mapped(|_, _, b| scale * b),
            noise: (0..self.tasks).map(noise).collect(),
        }
    }

    /// The prior's negative logarithm, and its gradient.
    pub(super) fn prior(parameters: &[f64]) -> (f64, Vec<f64>) {
        let slope = |(k, value): (usize, &f64)| value / DEVIATIONS.get(k).map_or(1.0, |d| d * d);
        let gradient: Vec<f64> = parameters.iter().enumerate().map(slope).collect();
        (0.5 * linalg::dot(&gradient, parameters), gradient)
    }

    /// Adds the gradient of a function with these derivatives in B and D.
    pub(super) fn pull_back(&self, parameters: &[f64], slopes: &Tasks, gradient: &mut [f64]) {
        let Tasks { matrix, noise } = self.tasks(parameters);
        gradient[0] += linalg::dot(slopes.matrix.as_slice(), matrix.as_slice());
        for (j, (noise, slope)) in noise.iter().zip(&slopes.noise).enumerate() {
            gradient[1] += (noise - NOISE_FLOOR) * slope;
            if self.own_noise {
                gradient[2 + j] += (noise - NOISE_FLOOR) * slope;
            }
        }
        let unscaled = slopes.matrix.mapped(|_, _, slope| parameters[0].exp() * slope);
        let (own, gradient) =
            (&parameters[self.structure_start()..], &mut gradient[self.structure_start()..]);
        match self.structure {
            Structure::Fixed(_) => {}
            Structure::MixedEffect => {
                let off_diagonal = unscaled.mapped(|a, b, slope| f64::from(a != b) * slope);
                gradient[0] += 2.0
                    * logistic(own[0])
                    * logistic(-own[0])
                    * off_diagonal.as_slice().iter().sum::<f64>();
            }
            Structure::Loadings(start) => {
                (0..self.tasks)
                    .for_each(|j| gradient[j] += 2.0 * own_variance(own[j]) * unscaled[(j, j)]);
                let in_loadings = product(unscaled.mat(), self.loadings(start, own).mat());
                linalg::add_scaled(&mut gradient[self.tasks..], 1.0, in_loadings.as_slice());
            }
        }
    }
}

/// These two are stretched twofold, so that a standard normal prior is wide enough.
fn logistic(parameter: f64) -> f64 {
    1.0 / (1.0 + (-2.0 * parameter).exp())
}

fn own_variance(parameter: f64) -> f64 {
    0.3 * (2.0 * parameter).exp()
}
