//! Rising maps of one column.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::internal::{check, stats};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[doc(hidden)]
pub enum Warp {
    /// (x − origin) / scale.
    Affine { origin: f64, scale: f64 },
    /// asinh((x − origin) / scale): linear near the origin and logarithmic far from it.
    Asinh { origin: f64, scale: f64 },
    /// The normal quantile of a level.
    Probit,
    /// (x − origin) / (1 − origin·x), which takes [−1, 1] onto itself and the origin to 0.
    Odds { origin: f64 },
}

#[doc(hidden)]
impl Warp {
    pub fn validate(self) -> Result<()> {
        if let Self::Affine { origin, scale } | Self::Asinh { origin, scale } = self {
            check::number("a warp's origin", origin)?;
            check::positive("a warp's scale", scale)?;
        }
        if let Self::Odds { origin } = self {
            check::require(
                origin.abs() < 1.0,
                "a warp's origin",
                origin,
                "it must be between -1 and 1",
            )?;
        }
        Ok(())
    }

    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Affine { origin, scale } => (x - origin) / scale,
            Self::Asinh { origin, scale } => ((x - origin) / scale).asinh(),
            Self::Probit => stats::normal_quantile(x.clamp(1e-300, 1.0 - f64::EPSILON)),
            Self::Odds { origin } => {
                let x = x.clamp(-1.0, 1.0);
                (x - origin) / (1.0 - origin * x)
            }
        }
    }

    pub fn slope(self, x: f64) -> f64 {
        match self {
            Self::Affine { scale, .. } => 1.0 / scale,
            Self::Asinh { origin, scale } => 1.0 / scale.hypot(x - origin),
            Self::Probit => 1.0 / stats::normal_density(self.apply(x)),
            Self::Odds { origin } => {
                (1.0 - origin * origin) / (1.0 - origin * x.clamp(-1.0, 1.0)).powi(2)
            }
        }
    }
}
