//! Each model to and from its stored forms. Reading validates it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{v1, v2};
use crate::classes::{self, Correction, CostModel};
use crate::curves::{self, CurveModel};
use crate::level_sets::{self, LevelSetModel};
use crate::multi_class::softmax::Softmax;
use crate::multi_class::{self, MultiClassModel};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredClasses {
    V1(v1::Classes),
    V2(v2::Classes),
}

impl Serialize for CostModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let classes::model::Fitted { raw, grid, classes, correction, ordered: _ } =
            (*self.0).clone();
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
            ordered: Default::default(),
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
    V2(v2::LevelSets),
}

impl Serialize for LevelSetModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let level_sets::model::Fitted { raw, scorer, calibration } = (*self.0).clone();
        let calibration = calibration.map(Into::into);
        let stored = match scorer {
            Some(scorer) => {
                StoredLevelSets::V1(v1::LevelSets { raw, scorer: scorer.into(), calibration })
            }
            None => StoredLevelSets::V2(v2::LevelSets { raw, calibration }),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for LevelSetModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (raw, scorer, calibration) = match StoredLevelSets::deserialize(deserializer)? {
            StoredLevelSets::V1(v1::LevelSets { raw, scorer, calibration }) => {
                (raw, Some(scorer.into()), calibration)
            }
            StoredLevelSets::V2(v2::LevelSets { raw, calibration }) => (raw, None, calibration),
        };
        let fitted =
            level_sets::model::Fitted { raw, scorer, calibration: calibration.map(Into::into) };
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
