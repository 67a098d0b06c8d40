//! A location model to and from its stored form, which is part of a quantile model's.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::local::Local;
use super::model::{Location, Spread};
use crate::rows::TargetMap;
use crate::stored::v1;

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { target, trend, map, coefficients, intercept, spread, factors: _ } = self.clone();
        let target = v1::TargetMap { warp: target.warp, centre: target.centre, unit: target.unit };
        let spread = match spread {
            Spread::Constant => v1::Spread::Constant,
            Spread::Posterior { weights, alpha } => v1::Spread::Posterior { weights, alpha },
            Spread::Neighbours { local, unit } => {
                v1::Spread::Neighbours { local: local.into(), unit }
            }
        };
        v1::Location { target, trend, map, coefficients, intercept, spread }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Location {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let v1::Location { target, trend, map, coefficients, intercept, spread } =
            v1::Location::deserialize(deserializer)?;
        let target = TargetMap { warp: target.warp, centre: target.centre, unit: target.unit };
        let spread = match spread {
            v1::Spread::Constant => Spread::Constant,
            v1::Spread::Posterior { weights, alpha } => Spread::Posterior { weights, alpha },
            v1::Spread::Neighbours { local, unit } => {
                Spread::Neighbours { local: local.into(), unit }
            }
        };
        let location = Self {
            target,
            trend,
            map,
            coefficients,
            intercept,
            spread,
            factors: Default::default(),
        };
        location.validate().map_err(de::Error::custom)?;
        Ok(location)
    }
}

impl From<Local> for v1::Local {
    fn from(local: Local) -> Self {
        let Local { coordinates, points, residuals, noises, noise, unit, variance, neighbours } =
            local;
        Self { coordinates, points, residuals, noises, noise, unit, variance, neighbours }
    }
}

impl From<v1::Local> for Local {
    fn from(local: v1::Local) -> Self {
        let v1::Local { coordinates, points, residuals, noises, noise, unit, variance, neighbours } =
            local;
        Self { coordinates, points, residuals, noises, noise, unit, variance, neighbours }
    }
}
