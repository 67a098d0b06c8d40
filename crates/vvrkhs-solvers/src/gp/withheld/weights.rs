//! The weights on a cell's blends Z that reproduce its mean f, both there and at its rows X.
//!
//! They are β = (K(Z, Z) + τD)⁻¹(f(Z) + D^½ v), where D is the noise. With v = 0 that interpolates f at the blends, which
//! misses its peaks at the rows. So v minimises ‖D^−½ (K(X, Z)β − f(X))‖² + μ‖v‖². As each blend is near its row, this
//! problem is well conditioned, and conjugate gradients solve it in a few steps.

use vvrkhs_kernels::internal::linalg::{self, add_scaled, product};
use vvrkhs_kernels::internal::mixed::{Covariance, Mapped};
use vvrkhs_kernels::{Matrix, Result};

use crate::defaults::blends::{DAMPING, LEAST_PROGRESS, MOST_STEPS, NUGGET};

/// The mean at some points, and the variance of the noise there over the output scale.
pub(super) struct Values {
    pub(super) points: Mapped,
    pub(super) means: Matrix,
    pub(super) noises: Vec<f64>,
}

fn square(matrix: &Matrix) -> f64 {
    linalg::dot(matrix.as_slice(), matrix.as_slice())
}

pub(super) fn weights(blends: &Values, rows: &Values, scale: f64) -> Result<Matrix> {
    let nuggets = Vec::from_iter(blends.noises.iter().map(|noise| NUGGET * noise));
    let factor =
        Covariance { points: &blends.points, features: None, noises: &nuggets }.factor()?;
    let [at_blends, at_rows] = [blends, rows]
        .map(|values| Vec::from_iter(values.noises.iter().map(|noise| (scale * noise).sqrt())));
    let mut design = rows.points.gram(&blends.points);
    at_rows
        .iter()
        .enumerate()
        .for_each(|(i, deviation)| linalg::scale(design.row_mut(i), deviation.recip()));

    let mut weights = factor.solve(&blends.means);
    let mut misses = rows.means.mapped(|i, _, mean| mean / at_rows[i]);
    linalg::add_product(misses.mat_mut(), -1.0, design.mat(), weights.mat());
    let descent = |misses: &Matrix, v: &Matrix| {
        let pull = factor.solve(&product(design.t(), misses.mat()));
        pull.mapped(|j, k, pull| at_blends[j] * pull - DAMPING * v[(j, k)])
    };
    let mut v = Matrix::zeros(weights.rows(), weights.cols());
    let mut direction = descent(&misses, &v);
    let mut slope = square(&direction);
    let enough = LEAST_PROGRESS * misses.as_slice().len() as f64;
    for _ in 0..MOST_STEPS {
        let step = factor.solve(&direction.mapped(|j, _, entry| at_blends[j] * entry));
        let change = product(design.mat(), step.mat());
        let length = slope / (square(&change) + DAMPING * square(&direction));
        if !length.is_finite() {
            break;
        }
        add_scaled(weights.as_mut_slice(), length, step.as_slice());
        add_scaled(v.as_mut_slice(), length, direction.as_slice());
        add_scaled(misses.as_mut_slice(), -length, change.as_slice());
        if length * slope < enough {
            break;
        }
        let next = descent(&misses, &v);
        let ratio = square(&next) / std::mem::replace(&mut slope, square(&next));
        direction.update(|j, k, entry| next[(j, k)] + ratio * entry);
    }
    Ok(weights)
}
