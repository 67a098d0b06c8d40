//! Coordinates in which the objective's Hessian is close to the identity.
//!
//! The Hessian in W is about C ⊗ E + 2λ, where C is the features' covariance and E = ΨᵀDΨ, with each
//! probe's weight times the loss's mean curvature in D. Dividing by its square root takes L-BFGS from
//! thousands of evaluations to tens. The bias moves with W so that it absorbs the features' mean.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::{Matrix, Result};

use super::features::Features;
use super::problem::Coefficients;

pub(super) struct Rescaling<'a> {
    features: &'a Features,
    /// The eigenvectors of E.
    rotation: Matrix,
    /// The inverse root of the Hessian outside C's leading directions, for each of E's.
    rest: Vec<f64>,
    /// What the leading directions have in addition.
    leading: Matrix,
    /// The inverse root of the bias's Hessian.
    bias: Matrix,
    /// The bias that best cancels each basis function.
    cancelling: Matrix,
}

impl<'a> Rescaling<'a> {
    pub(super) fn new(
        features: &'a Features,
        probes: &Matrix,
        bias_probes: &Matrix,
        curvature: &[f64],
        lambda: f64,
        bias_lambda: f64,
    ) -> Result<Self> {
        let weighted = |left: &Matrix, right: &Matrix| {
            product(left.t(), right.mapped(|j, _, value| curvature[j] * value).mat())
        };
        let Eigen { values, vectors: rotation } = Eigen::new(&weighted(probes, probes))?;
        let root = |a: f64, q: usize| {
            (a.max(features.rest) * values[q].max(0.0) + 2.0 * lambda).powf(-0.5)
        };
        let rest: Vec<f64> = (0..values.len())
            .map(|q| if features.rest > 0.0 { root(0.0, q) } else { 0.0 })
            .collect();
        let leading = Matrix::from_fn(features.covariance.values.len(), values.len(), |p, q| {
            root(features.covariance.values[p], q) - rest[q]
        });

        let of_bias = Eigen::new(&weighted(bias_probes, bias_probes))?;
        let bias = of_bias
            .vectors
            .mapped(|_, q, entry| entry / (of_bias.values[q].max(0.0) + 2.0 * bias_lambda).sqrt());
        let cancelling =
            product(bias.mat(), product(bias.t(), weighted(bias_probes, probes).mat()).mat());
        Ok(Self { features, rotation, rest, leading, bias, cancelling })
    }

    pub(super) fn size(&self) -> usize {
        self.features.rank() * self.rest.len() + self.bias.cols()
    }

    /// The inverse root of the Hessian, which is symmetric, on columns in E's directions.
    fn inverse_root(&self, columns: &Matrix) -> Matrix {
        let directions = &self.features.covariance.vectors;
        let along = product(directions.t(), columns.mat())
            .mapped(|p, q, value| value * self.leading[(p, q)]);
        let mut result = columns.mapped(|_, q, value| value * self.rest[q]);
        linalg::add_product(result.mat_mut(), 1.0, directions.mat(), along.mat());
        result
    }

    /// The coefficients at `origin` plus the step `point`.
    pub(super) fn coefficients(&self, origin: &Coefficients, point: &[f64]) -> Coefficients {
        let (of_features, of_bias) = point.split_at(point.len() - self.bias.cols());
        let step = Matrix::from_fn(self.features.rank(), self.rest.len(), |p, q| {
            of_features[p * self.rest.len() + q]
        });
        let mut weights = product(self.inverse_root(&step).mat(), self.rotation.t());
        let mut shift = vec![0.0; self.rest.len()];
        weights
            .iter_rows()
            .zip(&self.features.mean)
            .for_each(|(row, &mean)| linalg::add_scaled(&mut shift, mean, row));
        let moved = |k: usize| {
            origin.bias[k] + linalg::dot(self.bias.row(k), of_bias)
                - linalg::dot(self.cancelling.row(k), &shift)
        };
        linalg::add_scaled(weights.as_mut_slice(), 1.0, origin.features.as_slice());
        Coefficients { features: weights, bias: (0..of_bias.len()).map(moved).collect() }
    }

    /// A gradient in the coefficients as one in these coordinates.
    pub(super) fn gradient(&self, mut gradient: Coefficients) -> Vec<f64> {
        let (mut shift, mut of_bias) = (vec![0.0; self.rest.len()], vec![0.0; self.bias.cols()]);
        for (k, &slope) in gradient.bias.iter().enumerate() {
            linalg::add_scaled(&mut shift, slope, self.cancelling.row(k));
            linalg::add_scaled(&mut of_bias, slope, self.bias.row(k));
        }
        gradient.features.update(|p, q, slope| slope - self.features.mean[p] * shift[q]);
        [
            self.inverse_root(&product(gradient.features.mat(), self.rotation.mat())).into_vec(),
            of_bias,
        ]
        .concat()
    }
}
