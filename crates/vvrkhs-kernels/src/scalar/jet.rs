//! Derivatives of a kernel in its arguments.

use std::f64::consts::TAU;

use super::Profile;
use super::formula::{Formula, pick, square, warp};
use crate::internal::linalg::dot;

/// A kernel's value with its derivatives along one column.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Jet {
    /// k(x, z).
    pub value: f64,
    /// ∂k/∂x.
    pub dx: f64,
    /// ∂k/∂z.
    pub dz: f64,
    /// ∂²k/∂x∂z.
    pub dxdz: f64,
}

impl Jet {
    /// From k, ∂k/∂x, ∂k/∂z and ∂²k/∂x∂z.
    pub fn new(value: f64, dx: f64, dz: f64, dxdz: f64) -> Self {
        Self { value, dx, dz, dxdz }
    }

    fn constant(value: f64) -> Self {
        Self::new(value, 0.0, 0.0, 0.0)
    }

    fn plus(self, b: Self) -> Self {
        Self::new(self.value + b.value, self.dx + b.dx, self.dz + b.dz, self.dxdz + b.dxdz)
    }

    fn times(self, b: Self) -> Self {
        let mixed = self.dxdz * b.value + self.dx * b.dz + self.dz * b.dx + self.value * b.dxdz;
        let (dx, dz) =
            (self.dx * b.value + self.value * b.dx, self.dz * b.value + self.value * b.dz);
        Self::new(self.value * b.value, dx, dz, mixed)
    }

    /// The chain rule for an outer function with these derivatives.
    fn through(self, [value, first, second]: [f64; 3]) -> Self {
        // A Matérn profile's second derivative is infinite exactly where its factor vanishes.
        let bend = if self.dx * self.dz == 0.0 { 0.0 } else { second * self.dx * self.dz };
        Self::new(value, first * self.dx, first * self.dz, first * self.dxdz + bend)
    }
}

impl Formula {
    pub(super) fn jet(&self, x: &[f64], z: &[f64], c: usize) -> Option<Jet> {
        let inner_product = || Jet::new(dot(x, z), z[c], x[c], 1.0);
        Some(match self {
            Self::Brownian
            | Self::ChiSquared { .. }
            | Self::Embedded { .. }
            | Self::Cells { .. } => return None,
            Self::Radial { profile, .. } if !profile.is_differentiable() => return None,
            Self::Radial { profile, length_scale } => {
                let curvature = 2.0 / length_scale.of(c).powi(2);
                let slope = curvature * (x[c] - z[c]);
                Jet::new(0.0, slope, -slope, -curvature).through(profile.derivatives(square(
                    length_scale,
                    x,
                    z,
                )))
            }
            Self::Periodic { length_scale, period } => {
                let (sin, cos) = (TAU * (x[c] - z[c]) / period).sin_cos();
                let curvature = 2.0 / length_scale.of(c).powi(2);
                let slope = curvature * period / TAU * sin;
                let shape = Profile::Gaussian.derivatives(0.0).map(|d| d * self.value(x, z));
                Jet::new(0.0, slope, -slope, -curvature * cos).through(shape)
            }
            Self::Linear => inner_product(),
            Self::Polynomial { degree, gamma, offset } => {
                let base =
                    inner_product().times(Jet::constant(*gamma)).plus(Jet::constant(*offset));
                (1..*degree).fold(base, |power, _| power.times(base))
            }
            Self::Constant { value } => Jet::constant(*value),
            Self::Sum { terms } => terms
                .iter()
                .try_fold(Jet::constant(0.0), |sum, k| Some(sum.plus(k.formula().jet(x, z, c)?)))?,
            Self::Product { factors } => {
                factors.iter().try_fold(Jet::constant(1.0), |all, k| {
                    Some(all.times(k.formula().jet(x, z, c)?))
                })?
            }
            Self::Scaled { factor, kernel } => {
                kernel.formula().jet(x, z, c)?.times(Jet::constant(*factor))
            }
            Self::Columns { columns, kernel } => match columns.iter().position(|&kept| kept == c) {
                Some(inner) => kernel.formula().jet(&pick(columns, x), &pick(columns, z), inner)?,
                None => Jet::constant(self.value(x, z)),
            },
            Self::Warped { warps, kernel } => {
                let jet = kernel.formula().jet(&warp(warps, x), &warp(warps, z), c)?;
                let (at_x, at_z) = (warps[c].slope(x[c]), warps[c].slope(z[c]));
                Jet::new(jet.value, jet.dx * at_x, jet.dz * at_z, jet.dxdz * at_x * at_z)
            }
            Self::Custom(kernel) => kernel.jet(x, z, c)?,
            Self::Fixed { kernel } => kernel.formula().jet(x, z, c)?,
        })
    }
}
