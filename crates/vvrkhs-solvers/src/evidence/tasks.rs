//! The task matrix B and the noise variances D that the evidence adjusts.

use std::ops::Range;

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::{Matrix, Result};

/// The least noise variance, of outputs of variance 1. It keeps the factorisation sound.
const NOISE_FLOOR: f64 = 1e-8;
const NOISE_START: f64 = 0.1;
const NOISE_SPREAD: f64 = 4.0;
/// The prior's standard deviation of a task's log noise or log variance about the common value.
const TASK_SPREAD: f64 = 1.0;
/// The same for the parameters of a layer's task matrix.
const LAYER_SPREAD: f64 = 0.5;

#[derive(Debug, Clone)]
pub enum Structure {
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

/// The parameters are the common log noise, each task's deviation from it if `own_noise`, then
/// those of the structure, then each layer's deviations from them if there are several layers.
pub(super) struct Tasks<'a> {
    pub(super) tasks: usize,
    pub(super) own_noise: bool,
    pub(super) structure: &'a Structure,
    pub(super) layers: usize,
}

impl Tasks<'_> {
    fn noise_count(&self) -> usize {
        1 + usize::from(self.own_noise) * self.tasks
    }

    fn structure_count(&self) -> usize {
        match self.structure {
            Structure::Fixed(_) => 0,
            Structure::MixedEffect => 1,
            Structure::Loadings(start) => self.tasks + start.as_slice().len(),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.deviations(self.layers - 1).end
    }

    /// Where a layer's deviations are among the parameters.
    fn deviations(&self, layer: usize) -> Range<usize> {
        let size = usize::from(self.layers > 1) * self.structure_count();
        let start = self.noise_count() + self.structure_count() + layer * size;
        start..start + size
    }

    /// The structure's parameters in one layer.
    fn of_layer(&self, parameters: &[f64], layer: usize) -> Vec<f64> {
        let mut own = parameters[self.noise_count()..][..self.structure_count()].to_vec();
        linalg::add_scaled(&mut own, LAYER_SPREAD, &parameters[self.deviations(layer)]);
        own
    }

    pub(super) fn noise(&self, parameters: &[f64]) -> Vec<f64> {
        let own = |j: usize| if self.own_noise { TASK_SPREAD * parameters[1 + j] } else { 0.0 };
        (0..self.tasks)
            .map(|j| NOISE_FLOOR + NOISE_START * (parameters[0] + own(j)).exp())
            .collect()
    }

    fn loadings(&self, start: &Matrix, own: &[f64]) -> Matrix {
        start.mapped(|j, k, value| value + 0.5 * own[self.tasks + j * start.cols() + k])
    }

    pub(super) fn couplings(&self, parameters: &[f64]) -> Vec<Matrix> {
        (0..self.layers).map(|layer| self.coupling(&self.of_layer(parameters, layer))).collect()
    }

    fn coupling(&self, own: &[f64]) -> Matrix {
        match self.structure {
            Structure::Fixed(matrix) => matrix.clone(),
            Structure::MixedEffect => {
                Matrix::from_fn(
                    self.tasks,
                    self.tasks,
                    |a, b| if a == b { 1.0 } else { logistic(own[0]) },
                )
            }
            Structure::Loadings(start) => {
                let mut matrix = linalg::inner_products(self.loadings(start, own).t());
                linalg::add_diagonal(&mut matrix, |j| own_variance(own[j]));
                matrix
            }
        }
    }

    /// Adds the prior's gradient, and returns its negative logarithm.
    pub(super) fn prior(&self, parameters: &[f64], gradient: &mut [f64]) -> f64 {
        let precision = |k: usize| if k == 0 { NOISE_SPREAD.powi(-2) } else { 1.0 };
        gradient
            .iter_mut()
            .zip(parameters)
            .enumerate()
            .for_each(|(k, (slope, value))| *slope += precision(k) * value);
        parameters.iter().enumerate().map(|(k, value)| 0.5 * precision(k) * value * value).sum()
    }

    /// Adds the gradient of a function with these derivatives in each layer's B, and in D.
    pub(super) fn pull_back(
        &self,
        parameters: &[f64],
        in_couplings: &[Matrix],
        in_noise: &[f64],
        gradient: &mut [f64],
    ) {
        for (j, (noise, slope)) in self.noise(parameters).iter().zip(in_noise).enumerate() {
            gradient[0] += (noise - NOISE_FLOOR) * slope;
            if self.own_noise {
                gradient[1 + j] += TASK_SPREAD * (noise - NOISE_FLOOR) * slope;
            }
        }
        for (layer, in_coupling) in in_couplings.iter().enumerate() {
            let slopes = self.slopes(&self.of_layer(parameters, layer), in_coupling);
            linalg::add_scaled(&mut gradient[self.noise_count()..], 1.0, &slopes);
            linalg::add_scaled(&mut gradient[self.deviations(layer)], LAYER_SPREAD, &slopes);
        }
    }

    /// The derivatives in one layer's parameters.
    fn slopes(&self, own: &[f64], in_coupling: &Matrix) -> Vec<f64> {
        let mut gradient = vec![0.0; own.len()];
        match self.structure {
            Structure::Fixed(_) => {}
            Structure::MixedEffect => {
                let off_diagonal = in_coupling.as_slice().iter().sum::<f64>()
                    - (0..self.tasks).map(|j| in_coupling[(j, j)]).sum::<f64>();
                gradient[0] += 2.0 * logistic(own[0]) * logistic(-own[0]) * off_diagonal;
            }
            Structure::Loadings(start) => {
                (0..self.tasks)
                    .for_each(|j| gradient[j] += 2.0 * own_variance(own[j]) * in_coupling[(j, j)]);
                linalg::add_scaled(
                    &mut gradient[self.tasks..],
                    1.0,
                    product(in_coupling.mat(), self.loadings(start, own).mat()).as_slice(),
                );
            }
        }
        gradient
    }
}

/// These two are stretched twofold, so that a standard normal prior is wide enough.
fn logistic(parameter: f64) -> f64 {
    1.0 / (1.0 + (-2.0 * parameter).exp())
}

fn own_variance(parameter: f64) -> f64 {
    0.3 * (2.0 * parameter).exp()
}
