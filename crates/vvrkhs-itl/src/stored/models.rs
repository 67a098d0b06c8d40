//! Each model to and from its stored forms. Reading validates it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{v1, v2};
use crate::classes::{self, Correction, CostModel};
use crate::curves::{self, CurveModel};
use crate::engine::{Surface, TaskModel};
use crate::level_sets::{self, LevelSetModel};
use crate::quantile::masses::{Mass, Masses};
use crate::quantile::support::Support;
use crate::quantile::tails::Tails;
use crate::quantile::{self, Mean, QuantileModel};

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
enum StoredQuantile {
    V1(v1::Quantile),
    V2(v2::Quantile),
}

impl Serialize for QuantileModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let quantile::model::Fitted { location, raw, knots, tails, masses, support, conformal } =
            (*self.0).clone();
        let Support { stated, observed, atoms, whole } = support;
        let (process, mean) = match location {
            None => (None, None),
            Some(Mean::Process(process)) => (Some(process), None),
            Some(Mean::Format1(location)) => (None, Some(*location)),
        };
        let stored = v1::Quantile {
            mean,
            raw,
            knots: knots.into(),
            support: v1::Support { stated, observed, atoms },
            conformal: conformal.map(Into::into),
        };
        if !self.0.outgrows_format_1() {
            return StoredQuantile::V1(stored).serialize(serializer);
        }
        let tails = [tails.nominal, tails.actual];
        let masses = masses.0.into_iter().map(|Mass { value, chance }| (value, chance)).collect();
        StoredQuantile::V2(v2::Quantile { process, quantiles: stored, tails, masses, whole })
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for QuantileModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = match StoredQuantile::deserialize(deserializer)? {
            StoredQuantile::V1(quantiles) => v2::Quantile {
                process: None,
                quantiles,
                tails: Default::default(),
                masses: Vec::new(),
                whole: false,
            },
            StoredQuantile::V2(stored) => stored,
        };
        let v2::Quantile { process, quantiles, tails: [nominal, actual], masses, whole } = stored;
        let v1::Quantile { mean, raw, knots, support, conformal } = quantiles;
        let v1::Support { stated, observed, atoms } = support;
        let fitted = quantile::model::Fitted {
            location: process
                .map(Mean::Process)
                .or(mean.map(|location| Mean::Format1(location.into()))),
            raw,
            knots: knots.into(),
            tails: Tails { nominal, actual },
            masses: Masses(
                masses.into_iter().map(|(value, chance)| Mass { value, chance }).collect(),
            ),
            support: Support { stated, observed, atoms, whole },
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
