//! Each model to and from its stored forms. Reading validates it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::v1;
use crate::classes::{self, CostModel};
use crate::curves::{self, CurveModel};
use crate::engine::{Surface, TaskModel};
use crate::level_sets::{self, LevelSetModel};
use crate::quantile::{self, QuantileModel};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredTask {
    V1(v1::Task),
}

impl Serialize for TaskModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Surface { map, coefficients, basis, bias, anchors, target, report } = (*self.0).clone();
        let stored = v1::Task {
            map,
            coefficients,
            basis: basis.into(),
            bias: bias.map(|(basis, coefficients)| (basis.into(), coefficients)),
            anchors,
            target: target.into(),
            report,
        };
        StoredTask::V1(stored).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TaskModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredTask::V1(stored) = StoredTask::deserialize(deserializer)?;
        let v1::Task { map, coefficients, basis, bias, anchors, target, report } = stored;
        let fitted = Surface {
            map,
            coefficients,
            basis: basis.into(),
            bias: bias.map(|(basis, coefficients)| (basis.into(), coefficients)),
            anchors,
            target: target.into(),
            report,
        };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredQuantile {
    V1(v1::Quantile),
}

impl Serialize for QuantileModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let quantile::model::Fitted { location, raw, knots, support, conformal } =
            (*self.0).clone();
        let stored = v1::Quantile {
            mean: location,
            raw,
            knots: knots.into(),
            support: support.into(),
            conformal: conformal.map(Into::into),
        };
        StoredQuantile::V1(stored).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for QuantileModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredQuantile::V1(stored) = StoredQuantile::deserialize(deserializer)?;
        let v1::Quantile { mean, raw, knots, support, conformal } = stored;
        let fitted = quantile::model::Fitted {
            location: mean,
            raw,
            knots: knots.into(),
            support: support.into(),
            conformal: conformal.map(Into::into),
        };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredClasses {
    V1(v1::Classes),
}

impl Serialize for CostModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let classes::model::Fitted { raw, grid, classes } = (*self.0).clone();
        let stored = v1::Classes { raw, grid: grid.into(), classes: classes.map(Into::into) };
        StoredClasses::V1(stored).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CostModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredClasses::V1(stored) = StoredClasses::deserialize(deserializer)?;
        let v1::Classes { raw, grid, classes } = stored;
        let fitted =
            classes::model::Fitted { raw, grid: grid.into(), classes: classes.map(Into::into) };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredLevelSets {
    V1(v1::LevelSets),
}

impl Serialize for LevelSetModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let level_sets::model::Fitted { raw, scorer, calibration } = (*self.0).clone();
        let stored =
            v1::LevelSets { raw, scorer: scorer.into(), calibration: calibration.map(Into::into) };
        StoredLevelSets::V1(stored).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for LevelSetModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredLevelSets::V1(stored) = StoredLevelSets::deserialize(deserializer)?;
        let v1::LevelSets { raw, scorer, calibration } = stored;
        let fitted = level_sets::model::Fitted {
            raw,
            scorer: scorer.into(),
            calibration: calibration.map(Into::into),
        };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredCurves {
    V1(v1::Curves),
}

impl Serialize for CurveModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let curves::model::Fitted { ridge, mean, basis, to_basis } = (*self.0).clone();
        let stored = v1::Curves { ridge, mean, basis: basis.into(), to_basis };
        StoredCurves::V1(stored).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CurveModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredCurves::V1(stored) = StoredCurves::deserialize(deserializer)?;
        let v1::Curves { ridge, mean, basis, to_basis } = stored;
        let fitted = curves::model::Fitted { ridge, mean, basis: basis.into(), to_basis };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}
