//! The names that users and files know kernels by: families for tuning, and the stored form.

use std::fmt::{self, Debug};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Comparison, Embedding, Formula, Kernel, LengthScale, Profile, Warp};
use crate::{Error, OperatorKernel, Result};

/// A kind of kernel whose length scale is still to be chosen.
///
/// Kernels with more to choose, such as a period, are given whole, as a [`Kernel`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KernelFamily {
    /// [`Kernel::gaussian`].
    Gaussian,
    /// [`Kernel::laplace`].
    Laplace,
    /// [`Kernel::matern32`].
    Matern32,
    /// [`Kernel::matern52`].
    Matern52,
    /// [`Kernel::rational_quadratic`] with α = 1.
    RationalQuadratic,
    /// ⟨x/ℓ, z/ℓ⟩.
    Linear,
    /// (⟨x/ℓ, z/ℓ⟩ + 1)³.
    Polynomial,
    /// [`Kernel::brownian`] of x/ℓ.
    Brownian,
    /// [`Kernel::chi_squared`] of x/ℓ, with γ = 1.
    ChiSquared,
}

impl KernelFamily {
    /// Every family.
    pub const ALL: &[Self] = &[
        Self::Gaussian,
        Self::Laplace,
        Self::Matern32,
        Self::Matern52,
        Self::RationalQuadratic,
        Self::Linear,
        Self::Polynomial,
        Self::Brownian,
        Self::ChiSquared,
    ];

    /// Its name in configuration files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gaussian => "gaussian",
            Self::Laplace => "laplace",
            Self::Matern32 => "matern32",
            Self::Matern52 => "matern52",
            Self::RationalQuadratic => "rational_quadratic",
            Self::Linear => "linear",
            Self::Polynomial => "polynomial",
            Self::Brownian => "brownian",
            Self::ChiSquared => "chi_squared",
        }
    }

    #[doc(hidden)]
    pub fn profile(self) -> Option<Profile> {
        match self {
            Self::Gaussian => Some(Profile::Gaussian),
            Self::Laplace => Some(Profile::Laplace),
            Self::Matern32 => Some(Profile::Matern32),
            Self::Matern52 => Some(Profile::Matern52),
            Self::RationalQuadratic => Some(Profile::RationalQuadratic { alpha: 1.0 }),
            Self::Linear | Self::Polynomial | Self::Brownian | Self::ChiSquared => None,
        }
    }

    /// The member with this length scale. Inner products are taken about `origin`, which also gives
    /// the number of columns.
    #[doc(hidden)]
    pub fn member(self, scale: LengthScale, origin: &[f64]) -> Result<Kernel> {
        scale.validate()?;
        scale.check_columns(origin.len())?;
        let on_scaled = |kernel: Kernel, centred: bool| {
            let warp = |c: usize| Warp::Affine {
                origin: if centred { origin[c] } else { 0.0 },
                scale: scale.of(c),
            };
            let warps: Vec<Warp> = (0..origin.len()).map(warp).collect();
            let unchanged =
                warps.iter().all(|&warp| warp == Warp::Affine { origin: 0.0, scale: 1.0 });
            if unchanged { Ok(kernel) } else { kernel.warped(warps) }
        };
        match self {
            Self::Gaussian => Kernel::gaussian(scale),
            Self::Laplace => Kernel::laplace(scale),
            Self::Matern32 => Kernel::matern32(scale),
            Self::Matern52 => Kernel::matern52(scale),
            Self::RationalQuadratic => Kernel::rational_quadratic(scale, 1.0),
            Self::Linear => on_scaled(Kernel::linear(), true),
            Self::Polynomial => on_scaled(Kernel::polynomial(3, 1.0, 1.0)?, true),
            Self::Brownian => on_scaled(Kernel::brownian(), false),
            Self::ChiSquared => on_scaled(Kernel::chi_squared(1.0)?, false),
        }
    }
}

impl fmt::Display for KernelFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for KernelFamily {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let wanted = name.to_lowercase().replace('-', "_");
        Self::ALL.iter().copied().find(|family| family.name() == wanted).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|family| family.name()).collect();
            Error::invalid("the kernel", name, format!("it must be one of {}", names.join(", ")))
        })
    }
}

// The stored form only ever gains variants. Their comments go into the schema and the manual.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Stored {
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
    /// The kernel, whose scales, variances and periods are not to be learned.
    Fixed { kernel: Kernel },
    /// A part of the kernel learned for a table.
    #[cfg_attr(feature = "schemars-1", schemars(skip))]
    Embedded { embedding: Arc<Embedding>, comparison: Comparison },
}

impl From<Stored> for Formula {
    fn from(stored: Stored) -> Self {
        let radial = |profile, length_scale| Self::Radial { profile, length_scale };
        match stored {
            Stored::Gaussian { length_scale } => radial(Profile::Gaussian, length_scale),
            Stored::Laplace { length_scale } => radial(Profile::Laplace, length_scale),
            Stored::Matern32 { length_scale } => radial(Profile::Matern32, length_scale),
            Stored::Matern52 { length_scale } => radial(Profile::Matern52, length_scale),
            Stored::RationalQuadratic { length_scale, alpha } => {
                radial(Profile::RationalQuadratic { alpha }, length_scale)
            }
            Stored::Linear {} => Self::Linear,
            Stored::Brownian {} => Self::Brownian,
            Stored::Periodic { length_scale, period } => Self::Periodic { length_scale, period },
            Stored::Polynomial { degree, gamma, offset } => {
                Self::Polynomial { degree, gamma, offset }
            }
            Stored::Constant { value } => Self::Constant { value },
            Stored::ChiSquared { gamma } => Self::ChiSquared { gamma },
            Stored::Sum { terms } => Self::Sum { terms },
            Stored::Product { factors } => Self::Product { factors },
            Stored::Scaled { factor, kernel } => Self::Scaled { factor, kernel },
            Stored::Columns { columns, kernel } => Self::Columns { columns, kernel },
            Stored::Warped { warps, kernel } => Self::Warped { warps, kernel },
            Stored::Cells { kernel } => Self::Cells { kernel },
            Stored::Fixed { kernel } => Self::Fixed { kernel },
            Stored::Embedded { embedding, comparison } => Self::Embedded { embedding, comparison },
        }
    }
}

impl Serialize for Kernel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match self.formula().clone() {
            Formula::Radial { profile, length_scale } => match profile {
                Profile::Gaussian => Stored::Gaussian { length_scale },
                Profile::Laplace => Stored::Laplace { length_scale },
                Profile::Matern32 => Stored::Matern32 { length_scale },
                Profile::Matern52 => Stored::Matern52 { length_scale },
                Profile::RationalQuadratic { alpha } => {
                    Stored::RationalQuadratic { length_scale, alpha }
                }
            },
            Formula::Linear => Stored::Linear {},
            Formula::Brownian => Stored::Brownian {},
            Formula::Periodic { length_scale, period } => Stored::Periodic { length_scale, period },
            Formula::Polynomial { degree, gamma, offset } => {
                Stored::Polynomial { degree, gamma, offset }
            }
            Formula::Constant { value } => Stored::Constant { value },
            Formula::ChiSquared { gamma } => Stored::ChiSquared { gamma },
            Formula::Sum { terms } => Stored::Sum { terms },
            Formula::Product { factors } => Stored::Product { factors },
            Formula::Scaled { factor, kernel } => Stored::Scaled { factor, kernel },
            Formula::Columns { columns, kernel } => Stored::Columns { columns, kernel },
            Formula::Warped { warps, kernel } => Stored::Warped { warps, kernel },
            Formula::Cells { kernel } => Stored::Cells { kernel },
            Formula::Fixed { kernel } => Stored::Fixed { kernel },
            Formula::Embedded { embedding, comparison } => {
                Stored::Embedded { embedding, comparison }
            }
            Formula::Custom(kernel) => return Err(cannot_save(&kernel)),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Kernel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Stored::deserialize(deserializer)?.into()).map_err(de::Error::custom)
    }
}

pub(crate) fn cannot_save<E: ser::Error>(kernel: &dyn Debug) -> E {
    E::custom(format!("the custom kernel {kernel:?} cannot be saved, as nothing could restore it"))
}
