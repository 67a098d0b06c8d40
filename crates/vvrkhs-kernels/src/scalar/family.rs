//! Kernels by name, with their scale left open for tuning.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Kernel, LengthScale, Profile, Warp};
use crate::{Error, Result};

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
            _ => None,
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
