//! The length scales, variances and periods of a composed kernel, as logarithms that can be learned.
//!
//! They are listed depth first, a node's own before those of its parts. A variance of 0 has no
//! logarithm, and stays 0.

use std::f64::consts::PI;

use super::{Formula, Kernel, LengthScale, Prepared, Profile};
use crate::internal::{check, linalg};
use crate::{Matrix, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub enum ParameterKind {
    LengthScale,
    Variance,
    Period,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(hidden)]
pub struct Parameter {
    pub kind: ParameterKind,
    pub log_value: f64,
}

#[doc(hidden)]
impl Kernel {
    /// The same kernel, with a factor of 1 before each summand that has no variance of its own and
    /// is not fixed.
    pub fn with_variances(&self) -> Self {
        if let Formula::Sum { terms } = self.formula() {
            return Self::unchecked(Formula::Sum {
                terms: terms.iter().map(Self::with_variances).collect(),
            });
        }
        let has_variance = self.parameters().iter().any(|p| p.kind == ParameterKind::Variance);
        if has_variance || matches!(self.formula(), Formula::Fixed { .. }) {
            return self.clone();
        }
        Self::unchecked(Formula::Scaled { factor: 1.0, kernel: self.clone() })
    }

    /// The same kernel, whose embeddings read only the first so many columns.
    pub fn embedded_in(&self, columns: usize, takes_gaps: bool) -> Self {
        let narrowed = |kernel: &Self| kernel.embedded_in(columns, takes_gaps);
        Self::unchecked(match self.formula() {
            Formula::Sum { terms } => Formula::Sum { terms: terms.iter().map(narrowed).collect() },
            Formula::Scaled { factor, kernel } => {
                Formula::Scaled { factor: *factor, kernel: narrowed(kernel) }
            }
            Formula::Embedded { embedding, comparison } => Formula::Embedded {
                embedding: embedding.narrowed(columns, takes_gaps).into(),
                comparison: comparison.clone(),
            },
            Formula::Radial { .. }
            | Formula::Periodic { .. }
            | Formula::Linear
            | Formula::Polynomial { .. }
            | Formula::Constant { .. }
            | Formula::Brownian
            | Formula::ChiSquared { .. }
            | Formula::Product { .. }
            | Formula::Columns { .. }
            | Formula::Warped { .. }
            | Formula::Fixed { .. }
            | Formula::Cells { .. }
            | Formula::Custom(_) => return self.clone(),
        })
    }

    /// Those that are not under [`fixed`](Self::fixed).
    pub fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        self.map_parameters(&mut |kind, value| {
            parameters.push(Parameter { kind, log_value: value.ln() });
            value
        });
        parameters
    }

    /// The same formula with other logarithms of its [`parameters`](Self::parameters).
    pub fn with_parameters(&self, logs: &[f64]) -> Result<Self> {
        check::size(
            "the number of parameters",
            logs.len(),
            self.parameters().len(),
            "the kernel's",
        )?;
        logs.iter().try_for_each(|log| check::positive("a parameter", log.exp()).map(drop))?;
        let mut logs = logs.iter();
        Ok(self.map_parameters(&mut |_, old| logs.next().map_or(old, |log| log.exp())))
    }

    /// The gradient of Σ Gᵢⱼ k(xᵢ, xⱼ) with respect to the logarithms of the parameters.
    pub fn parameter_gradient(&self, x: &Matrix, g: &Matrix) -> Vec<f64> {
        let mut gradient = Vec::new();
        self.push_gradient(x, g, &mut gradient);
        gradient
    }

    fn map_parameters(&self, change: &mut dyn FnMut(ParameterKind, f64) -> f64) -> Self {
        let mut formula = self.formula().clone();
        let mut change_scales = |length_scale: &mut LengthScale| match length_scale {
            LengthScale::Shared(scale) => *scale = change(ParameterKind::LengthScale, *scale),
            LengthScale::PerColumn(scales) => {
                scales
                    .iter_mut()
                    .for_each(|scale| *scale = change(ParameterKind::LengthScale, *scale));
            }
        };
        match &mut formula {
            Formula::Radial { length_scale, .. } => change_scales(length_scale),
            Formula::Periodic { length_scale, period } => {
                change_scales(length_scale);
                *period = change(ParameterKind::Period, *period);
            }
            Formula::Constant { value: 0.0 } | Formula::Scaled { factor: 0.0, .. } => {}
            Formula::Constant { value } => *value = change(ParameterKind::Variance, *value),
            Formula::Scaled { factor, kernel } => {
                *factor = change(ParameterKind::Variance, *factor);
                *kernel = kernel.map_parameters(change);
            }
            Formula::Sum { terms: parts } | Formula::Product { factors: parts } => {
                parts.iter_mut().for_each(|part| *part = part.map_parameters(change));
            }
            Formula::Columns { kernel, .. } | Formula::Warped { kernel, .. } => {
                *kernel = kernel.map_parameters(change);
            }
            Formula::Linear
            | Formula::Polynomial { .. }
            | Formula::Brownian
            | Formula::ChiSquared { .. }
            | Formula::Fixed { .. }
            | Formula::Embedded { .. }
            | Formula::Cells { .. }
            | Formula::Custom(_) => {}
        }
        Self::unchecked(formula)
    }

    fn push_gradient(&self, x: &Matrix, g: &Matrix, gradient: &mut Vec<f64>) {
        let gram = |kernel: &Self| kernel.prepare(x).gram(x.view());
        match self.formula() {
            Formula::Radial { profile, length_scale } => {
                push_scales(length_scale, radial_gradient(*profile, length_scale, x, g), gradient);
            }
            Formula::Periodic { length_scale, period } => {
                let weights = entrywise_product(gram(self), g);
                let (in_scales, in_period) = periodic_gradient(length_scale, *period, x, &weights);
                push_scales(length_scale, in_scales, gradient);
                gradient.push(in_period);
            }
            Formula::Constant { value: 0.0 } | Formula::Scaled { factor: 0.0, .. } => {}
            Formula::Constant { value } => gradient.push(value * g.as_slice().iter().sum::<f64>()),
            Formula::Scaled { factor, kernel } => {
                gradient.push(factor * linalg::dot(g.as_slice(), gram(kernel).as_slice()));
                kernel.push_gradient(x, &g.mapped(|_, _, g| factor * g), gradient);
            }
            Formula::Sum { terms } => {
                terms.iter().for_each(|term| term.push_gradient(x, g, gradient))
            }
            Formula::Product { factors } => {
                let grams: Vec<Matrix> = factors.iter().map(gram).collect();
                for (own, factor) in factors.iter().enumerate() {
                    let others = grams[..own].iter().chain(&grams[own + 1..]);
                    factor.push_gradient(x, &others.fold(g.clone(), entrywise_product), gradient);
                }
            }
            Formula::Columns { columns, kernel } => {
                kernel.push_gradient(&linalg::select_columns(x, columns), g, gradient);
            }
            Formula::Warped { warps, kernel } => {
                kernel.push_gradient(&x.mapped(|_, c, x| warps[c].apply(x)), g, gradient);
            }
            Formula::Linear
            | Formula::Polynomial { .. }
            | Formula::Brownian
            | Formula::ChiSquared { .. }
            | Formula::Fixed { .. }
            | Formula::Embedded { .. }
            | Formula::Cells { .. }
            | Formula::Custom(_) => {}
        }
    }
}

fn entrywise_product(mut a: Matrix, b: &Matrix) -> Matrix {
    a.as_mut_slice().iter_mut().zip(b.as_slice()).for_each(|(a, b)| *a *= b);
    a
}

fn push_scales(length_scale: &LengthScale, by_column: Vec<f64>, gradient: &mut Vec<f64>) {
    match length_scale {
        LengthScale::Shared(_) => gradient.push(by_column.iter().sum()),
        LengthScale::PerColumn(_) => gradient.extend(by_column),
    }
}

/// With respect to the logarithm of each column's scale.
fn radial_gradient(profile: Profile, scale: &LengthScale, x: &Matrix, g: &Matrix) -> Vec<f64> {
    let scaled = x.mapped(|_, c, value| (value - x[(0, c)]) / scale.of(c));
    let mut slopes = Prepared::squared_distances(&scaled).gram(scaled.view());
    profile.slopes(slopes.as_mut_slice());
    let weights = entrywise_product(slopes, g);
    let mut squares = vec![0.0; x.rows()];
    let along = |column: &[f64]| {
        let of_row = |(own, weights): (&f64, &[f64])| {
            squares
                .iter_mut()
                .zip(column)
                .for_each(|(square, other)| *square = (own - other).powi(2));
            linalg::dot(weights, &squares)
        };
        column.iter().zip(weights.iter_rows()).map(of_row).sum()
    };
    scaled.transposed().iter_rows().map(along).collect()
}

/// With respect to the logarithms of each column's scale and of the period, for `weights` = G ∘ K.
fn periodic_gradient(
    scale: &LengthScale,
    period: f64,
    x: &Matrix,
    weights: &Matrix,
) -> (Vec<f64>, f64) {
    let (mut in_scales, mut in_period) = (vec![0.0; x.cols()], 0.0);
    for (c, in_scale) in in_scales.iter_mut().enumerate() {
        let angles: Vec<f64> =
            x.iter_rows().map(|row| PI * (row[c] - x[(0, c)]) / period).collect();
        let waves: Vec<(f64, f64)> = angles.iter().map(|angle| angle.sin_cos()).collect();
        let radius_squared = (period / (PI * scale.of(c))).powi(2);
        for (i, &(sin_i, cos_i)) in waves.iter().enumerate() {
            for (j, (&(sin_j, cos_j), weight)) in waves.iter().zip(weights.row(i)).enumerate() {
                let (sin, cos) = (sin_i * cos_j - cos_i * sin_j, cos_i * cos_j + sin_i * sin_j);
                *in_scale += weight * radius_squared * sin * sin;
                in_period += weight * radius_squared * sin * ((angles[i] - angles[j]) * cos - sin);
            }
        }
    }
    (in_scales, in_period)
}
