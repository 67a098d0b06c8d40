//! Level sets and curves to and from their stored forms. Reading validates them.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{v1, v2};
use crate::curves::{self, CurveModel};
use crate::level_sets::{self, LevelSetModel};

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
