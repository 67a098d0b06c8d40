//! Each model to and from its stored forms. Reading validates it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{v1, v2};
use crate::classes::{self, Correction, CostModel};
use crate::curves::{self, CurveModel};
use crate::engine::{Surface, TaskModel};
use crate::level_sets::{self, LevelSetModel};
use crate::multi_class::softmax::Softmax;
use crate::multi_class::{self, MultiClassModel};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredTask {
    V1(v1::Task),
    V2(v2::Task),
}

impl Serialize for TaskModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Surface { score, map, coefficients, basis, bias, anchors, target, report } =
            (*self.0).clone();
        let stored = v1::Task {
            map,
            coefficients,
            basis: basis.into(),
            bias: bias.map(|(basis, coefficients)| (basis.into(), coefficients)),
            anchors,
            target: target.into(),
            report,
        };
        match score {
            None => StoredTask::V1(stored).serialize(serializer),
            Some(score) => StoredTask::V2(v2::Task { score, task: stored }).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for TaskModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (score, stored) = match StoredTask::deserialize(deserializer)? {
            StoredTask::V1(stored) => (None, stored),
            StoredTask::V2(v2::Task { score, task }) => (Some(score), task),
        };
        let v1::Task { map, coefficients, basis, bias, anchors, target, report } = stored;
        let fitted = Surface {
            score,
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
enum StoredClasses {
    V1(v1::Classes),
    V2(v2::Classes),
}

impl Serialize for CostModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let classes::model::Fitted { raw, grid, classes, correction } = (*self.0).clone();
        let stored = v1::Classes { raw, grid: grid.into(), classes: classes.map(Into::into) };
        match correction {
            None => StoredClasses::V1(stored).serialize(serializer),
            Some(Correction(correction)) => {
                StoredClasses::V2(v2::Classes { classes: stored, correction }).serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for CostModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (stored, correction) = match StoredClasses::deserialize(deserializer)? {
            StoredClasses::V1(stored) => (stored, None),
            StoredClasses::V2(v2::Classes { classes, correction }) => {
                (classes, Some(Correction(correction)))
            }
        };
        let v1::Classes { raw, grid, classes } = stored;
        let fitted = classes::model::Fitted {
            raw,
            grid: grid.into(),
            classes: classes.map(Into::into),
            correction,
        };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMultiClass {
    V2(v2::MultiClass),
}

impl Serialize for MultiClassModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let multi_class::model::Fitted { process, softmax, conformal, report } = (*self.0).clone();
        let Softmax { knots, heights, usual_spread, caution, offsets } = softmax;
        let (softmax, conformal) = ([knots, heights, offsets], conformal.map(Into::into));
        StoredMultiClass::V2(v2::MultiClass {
            process,
            softmax,
            usual_spread,
            caution,
            conformal,
            report,
        })
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MultiClassModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredMultiClass::V2(stored) = StoredMultiClass::deserialize(deserializer)?;
        let v2::MultiClass {
            process,
            softmax: [knots, heights, offsets],
            usual_spread,
            caution,
            conformal,
            report,
        } = stored;
        let softmax = Softmax { knots, heights, usual_spread, caution, offsets };
        let fitted = multi_class::model::Fitted {
            process,
            softmax,
            conformal: conformal.map(Into::into),
            report,
        };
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
