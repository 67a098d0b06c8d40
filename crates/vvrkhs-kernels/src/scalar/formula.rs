//! What a kernel is, apart from how it is computed. This is also its stored form, which only ever
//! gains variants.

use std::f64::consts::PI;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CustomKernel, Kernel, Profile, Warp};
use crate::internal::{check, linalg::dot};
use crate::{OperatorKernel, Result};

/// One length scale for all columns, or one for each, in the data's units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a length scale, or a list with one for each column")]
#[non_exhaustive]
pub enum LengthScale {
    /// The same for every column.
    Shared(f64),
    /// One for each column.
    PerColumn(Vec<f64>),
}

impl LengthScale {
    #[doc(hidden)]
    pub fn of(&self, column: usize) -> f64 {
        match self {
            Self::Shared(scale) => *scale,
            Self::PerColumn(scales) => scales[column],
        }
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        let scales = match self {
            Self::Shared(scale) => std::slice::from_ref(scale),
            Self::PerColumn(scales) => scales,
        };
        scales.iter().try_for_each(|&scale| check::positive("the length scale", scale).map(drop))
    }

    #[doc(hidden)]
    pub fn check_columns(&self, columns: usize) -> Result<()> {
        let Self::PerColumn(scales) = self else { return Ok(()) };
        check::size("the number of length scales", scales.len(), columns, "the number of columns")
    }
}

impl From<f64> for LengthScale {
    fn from(scale: f64) -> Self {
        Self::Shared(scale)
    }
}

impl From<Vec<f64>> for LengthScale {
    fn from(scales: Vec<f64>) -> Self {
        Self::PerColumn(scales)
    }
}

impl<const D: usize> From<[f64; D]> for LengthScale {
    fn from(scales: [f64; D]) -> Self {
        Self::PerColumn(scales.into())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Formula {
    /// exp(−r²/2). scikit-learn's `gamma` is 1/(2ℓ²).
    Gaussian { length_scale: LengthScale },
    /// exp(−r), which has no derivative.
    Laplace { length_scale: LengthScale },
    /// (1 + √3 r) exp(−√3 r).
    Matern32 { length_scale: LengthScale },
    /// (1 + √5 r + 5r²/3) exp(−√5 r).
    Matern52 { length_scale: LengthScale },
    /// (1 + r²/2α)^(−α).
    RationalQuadratic { length_scale: LengthScale, alpha: f64 },
    /// The Gaussian with each difference Δ replaced by (p/π) sin(πΔ/p), for the period p.
    Periodic { length_scale: LengthScale, period: f64 },
    /// ⟨x, z⟩.
    Linear {},
    /// (γ⟨x, z⟩ + offset)^degree, for a degree up to 64.
    Polynomial { degree: u32, gamma: f64, offset: f64 },
    /// The value.
    Constant { value: f64 },
    /// Π min(x, z), for inputs of at least 0.
    Brownian {},
    /// exp(−γ Σ (x − z)²/(x + z)), for inputs of at least 0.
    ChiSquared { gamma: f64 },
    /// The sum of the terms.
    Sum { terms: Vec<Kernel> },
    /// The product of the factors.
    Product { factors: Vec<Kernel> },
    /// The kernel times the factor.
    Scaled { factor: f64, kernel: Kernel },
    /// The kernel on these columns alone, counted from 0.
    Columns { columns: Vec<usize>, kernel: Kernel },
    /// The kernel after a rising map of each column. Tuning makes these.
    Warped { warps: Vec<Warp>, kernel: Kernel },
    /// An operator kernel on rows whose last column is a task.
    #[cfg_attr(feature = "schemars-1", schemars(skip))]
    Cells { kernel: OperatorKernel },
    #[serde(skip)]
    Custom(Arc<dyn CustomKernel>),
}

impl Formula {
    pub(crate) fn radial(&self) -> Option<(Profile, &LengthScale)> {
        match self {
            Self::Gaussian { length_scale } => Some((Profile::Gaussian, length_scale)),
            Self::Laplace { length_scale } => Some((Profile::Laplace, length_scale)),
            Self::Matern32 { length_scale } => Some((Profile::Matern32, length_scale)),
            Self::Matern52 { length_scale } => Some((Profile::Matern52, length_scale)),
            &Self::RationalQuadratic { ref length_scale, alpha } => {
                Some((Profile::RationalQuadratic { alpha }, length_scale))
            }
            _ => None,
        }
    }

    pub(super) fn length_scale(&self) -> Option<&LengthScale> {
        match self {
            Self::Periodic { length_scale, .. } => Some(length_scale),
            _ => self.radial().map(|(_, length_scale)| length_scale),
        }
    }

    pub(super) fn children(&self) -> &[Kernel] {
        match self {
            Self::Sum { terms: kernels } | Self::Product { factors: kernels } => kernels,
            Self::Scaled { kernel, .. }
            | Self::Columns { kernel, .. }
            | Self::Warped { kernel, .. } => std::slice::from_ref(kernel),
            _ => &[],
        }
    }

    /// Checks this node's own parameters.
    pub(super) fn validate(&self) -> Result<()> {
        self.length_scale().map(LengthScale::validate).transpose()?;
        match *self {
            Self::RationalQuadratic { alpha, .. } => check::positive("alpha", alpha).map(drop),
            Self::Periodic { period, .. } => check::positive("the period", period).map(drop),
            Self::Polynomial { degree, gamma, offset } => {
                check::count("the degree", degree as usize, 1, 64)?;
                check::positive("gamma", gamma)?;
                check::non_negative("the offset", offset).map(drop)
            }
            Self::Constant { value } => check::non_negative("the constant", value).map(drop),
            Self::ChiSquared { gamma } => check::positive("gamma", gamma).map(drop),
            Self::Scaled { factor, .. } => check::non_negative("the factor", factor).map(drop),
            Self::Sum { .. } | Self::Product { .. } => {
                check::count("the number of kernels", self.children().len(), 1, usize::MAX)
                    .map(drop)
            }
            Self::Warped { ref warps, .. } => warps.iter().try_for_each(|warp| warp.validate()),
            _ => Ok(()),
        }
    }

    /// The textbook value for one pair.
    pub(crate) fn value(&self, x: &[f64], z: &[f64]) -> f64 {
        let pairs = || x.iter().zip(z);
        match self {
            Self::Periodic { length_scale, period } => {
                let chord = |c: usize| period / PI * (PI * ((x[c] - z[c]) % period) / period).sin();
                let square: f64 =
                    (0..x.len()).map(|c| (chord(c) / length_scale.of(c)).powi(2)).sum();
                (-square / 2.0).exp()
            }
            Self::Linear {} => dot(x, z),
            Self::Polynomial { degree, gamma, offset } => {
                (gamma * dot(x, z) + offset).powi(*degree as i32)
            }
            Self::Constant { value } => *value,
            Self::Brownian {} => pairs().map(|(x, z)| x.min(*z)).product(),
            Self::ChiSquared { gamma } => {
                let terms = pairs().filter(|(x, z)| x != z).map(|(x, z)| (x - z).powi(2) / (x + z));
                (-gamma * terms.sum::<f64>()).exp()
            }
            Self::Sum { terms } => terms.iter().map(|term| term.value(x, z)).sum(),
            Self::Product { factors } => factors.iter().map(|factor| factor.value(x, z)).product(),
            Self::Scaled { factor, kernel } => factor * kernel.value(x, z),
            Self::Columns { columns, kernel } => kernel.value(&pick(columns, x), &pick(columns, z)),
            Self::Warped { warps, kernel } => kernel.value(&warp(warps, x), &warp(warps, z)),
            Self::Cells { kernel } => {
                let last = x.len() - 1;
                kernel.entry(&x[..last], &z[..last], x[last] as usize, z[last] as usize)
            }
            Self::Custom(kernel) => kernel.eval(x, z),
            _ => self
                .radial()
                .map_or(0.0, |(profile, scale)| profile.derivatives(square(scale, x, z))[0]),
        }
    }
}

/// The squared distance in length scales.
pub(super) fn square(scale: &LengthScale, x: &[f64], z: &[f64]) -> f64 {
    (0..x.len()).map(|c| ((x[c] - z[c]) / scale.of(c)).powi(2)).sum()
}

pub(super) fn pick(columns: &[usize], x: &[f64]) -> Vec<f64> {
    columns.iter().map(|&c| x[c]).collect()
}

pub(super) fn warp(warps: &[Warp], x: &[f64]) -> Vec<f64> {
    warps.iter().zip(x).map(|(warp, &x)| warp.apply(x)).collect()
}
