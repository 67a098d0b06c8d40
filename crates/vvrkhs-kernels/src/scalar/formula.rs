//! What a kernel is, apart from how it is computed.

use std::f64::consts::PI;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Comparison, CustomKernel, Embedding, Kernel, Profile, Warp};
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

    pub(super) fn values(&self) -> &[f64] {
        match self {
            Self::Shared(scale) => std::slice::from_ref(scale),
            Self::PerColumn(scales) => scales,
        }
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        self.values()
            .iter()
            .try_for_each(|&scale| check::positive("the length scale", scale).map(drop))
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

/// [`Kernel`]'s constructors say what each variant means.
#[derive(Debug, Clone)]
pub(crate) enum Formula {
    Radial {
        profile: Profile,
        length_scale: LengthScale,
    },
    Periodic {
        length_scale: LengthScale,
        period: f64,
    },
    Linear,
    Polynomial {
        degree: u32,
        gamma: f64,
        offset: f64,
    },
    Constant {
        value: f64,
    },
    Brownian,
    ChiSquared {
        gamma: f64,
    },
    Sum {
        terms: Vec<Kernel>,
    },
    Product {
        factors: Vec<Kernel>,
    },
    Scaled {
        factor: f64,
        kernel: Kernel,
    },
    Columns {
        columns: Vec<usize>,
        kernel: Kernel,
    },
    Warped {
        warps: Vec<Warp>,
        kernel: Kernel,
    },
    Fixed {
        kernel: Kernel,
    },
    Embedded {
        embedding: Arc<Embedding>,
        comparison: Comparison,
    },
    /// An operator kernel on rows whose last column is a task.
    Cells {
        kernel: OperatorKernel,
    },
    Custom(Arc<dyn CustomKernel>),
}

impl Formula {
    pub(super) fn children(&self) -> &[Kernel] {
        match self {
            Self::Sum { terms: kernels } | Self::Product { factors: kernels } => kernels,
            Self::Scaled { kernel, .. }
            | Self::Columns { kernel, .. }
            | Self::Warped { kernel, .. }
            | Self::Fixed { kernel } => std::slice::from_ref(kernel),
            Self::Radial { .. }
            | Self::Periodic { .. }
            | Self::Linear
            | Self::Polynomial { .. }
            | Self::Constant { .. }
            | Self::Brownian
            | Self::ChiSquared { .. }
            | Self::Embedded { .. }
            | Self::Cells { .. }
            | Self::Custom(_) => &[],
        }
    }

    /// Checks this node's own parameters.
    pub(super) fn validate(&self) -> Result<()> {
        match self {
            Self::Radial { profile, length_scale } => {
                length_scale.validate()?;
                profile.validate()
            }
            Self::Periodic { length_scale, period } => {
                length_scale.validate()?;
                check::positive("the period", *period).map(drop)
            }
            &Self::Polynomial { degree, gamma, offset } => {
                check::count("the degree", degree as usize, 1, 64)?;
                check::positive("gamma", gamma)?;
                check::non_negative("the offset", offset).map(drop)
            }
            Self::Constant { value } => check::non_negative("the constant", *value).map(drop),
            Self::ChiSquared { gamma } => check::positive("gamma", *gamma).map(drop),
            Self::Scaled { factor, .. } => check::non_negative("the factor", *factor).map(drop),
            Self::Sum { terms: kernels } | Self::Product { factors: kernels } => {
                check::count("the number of kernels", kernels.len(), 1, usize::MAX).map(drop)
            }
            Self::Warped { warps, .. } => warps.iter().try_for_each(|warp| warp.validate()),
            Self::Embedded { embedding, comparison } => {
                embedding.validate_for_kernel()?;
                comparison.validate()
            }
            Self::Linear
            | Self::Brownian
            | Self::Columns { .. }
            | Self::Fixed { .. }
            | Self::Cells { .. }
            | Self::Custom(_) => Ok(()),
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
            Self::Linear => dot(x, z),
            Self::Polynomial { degree, gamma, offset } => {
                (gamma * dot(x, z) + offset).powi(*degree as i32)
            }
            Self::Constant { value } => *value,
            Self::Brownian => pairs().map(|(x, z)| x.min(*z)).product(),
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
            Self::Radial { profile, length_scale } => {
                profile.derivatives(square(length_scale, x, z))[0]
            }
            Self::Fixed { kernel } => kernel.value(x, z),
            Self::Embedded { embedding, comparison } => embedding.compare(comparison, x, z),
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
