//! Quantile models to and from their stored forms. Reading validates them.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use vvrkhs_kernels::Error;
use vvrkhs_kernels::internal::check;

use super::{v1, v2};
use crate::quantile::functional::Functional;
use crate::quantile::masses::{Mass, Masses};
use crate::quantile::model::Fitted;
use crate::quantile::order::Order;
use crate::quantile::support::Support;
use crate::quantile::tails::Tails;
use crate::quantile::{ExpectileModel, JointQuantileModel, Mean, QuantileModel, joint};

impl From<&QuantileModel> for v2::Quantile {
    fn from(model: &QuantileModel) -> Self {
        let Fitted {
            location,
            raw,
            knots,
            tails,
            masses,
            support,
            conformal,
            order,
            functional: _,
            at_knots: _,
        } = (*model.0).clone();
        let Support { stated, observed, atoms, whole } = support;
        let (process, shared, mean) = match location {
            None => (None, None, None),
            Some(Mean::Process(process)) => (Some(process), None, None),
            Some(Mean::Shared { joint, task, .. }) => (None, Some((joint, task)), None),
            Some(Mean::Format1(location)) => (None, None, Some(*location)),
        };
        let support = v1::Support { stated, observed, atoms };
        let quantiles = v1::Quantile {
            mean,
            raw,
            knots: knots.into(),
            support,
            conformal: conformal.map(Into::into),
        };
        let masses = masses.0.into_iter().map(|Mass { value, chance }| (value, chance)).collect();
        Self {
            process,
            shared,
            quantiles,
            tails: [tails.nominal, tails.actual],
            masses,
            whole,
            ordered: order.map(|order| order.range()),
        }
    }
}

impl TryFrom<v2::Quantile> for QuantileModel {
    type Error = Error;

    fn try_from(stored: v2::Quantile) -> Result<Self, Error> {
        let v2::Quantile {
            process,
            shared,
            quantiles,
            tails: [nominal, actual],
            masses,
            whole,
            ordered,
        } = stored;
        let v1::Quantile {
            mean,
            raw,
            knots,
            support: v1::Support { stated, observed, atoms },
            conformal,
        } = quantiles;
        if let Some((joint, task)) = &shared {
            check::count("the target's number", *task, 0, joint.own().len() - 1)?;
        }
        let shared = shared.map(|(joint, task)| Mean::Shared { joint, task, known: None });
        let mut fitted = Fitted {
            location: process
                .map(Mean::Process)
                .or(shared)
                .or(mean.map(|location| Mean::Format1(location.into()))),
            raw,
            knots: knots.into(),
            tails: Tails { nominal, actual },
            masses: Masses(
                masses.into_iter().map(|(value, chance)| Mass { value, chance }).collect(),
            ),
            support: Support { stated, observed, atoms, whole },
            conformal: conformal.map(Into::into),
            order: None,
            functional: Functional::Quantile,
            at_knots: Default::default(),
        };
        fitted.validate()?;
        if let Some([low, high]) = ordered {
            let is_shaped = fitted
                .location
                .as_ref()
                .is_some_and(|mean| mean.own().is_ok_and(|own| own.is_shaped()));
            check::require(
                is_shaped && low <= high,
                "the range of centres",
                low,
                "it must rise, and belong to a monotone mean",
            )?;
            fitted.order = Some(Order::new([low, high], &fitted.knots));
        }
        Ok(Self(fitted.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredQuantile {
    #[serde(skip_serializing)]
    V1(v1::Quantile),
    V2(v2::Quantile),
}

impl Serialize for QuantileModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredQuantile::V2(self.into()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for QuantileModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = match StoredQuantile::deserialize(deserializer)? {
            StoredQuantile::V1(quantiles) => v2::Quantile {
                process: None,
                shared: None,
                quantiles,
                tails: Default::default(),
                masses: Vec::new(),
                whole: false,
                ordered: None,
            },
            StoredQuantile::V2(stored) => stored,
        };
        stored.try_into().map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredJoint {
    V2(v2::JointQuantile),
}

impl Serialize for JointQuantileModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let joint::model::Fitted { margins, joint, copula, report } = (*self.0).clone();
        let margins =
            margins.iter().map(|margin| v2::Quantile { shared: None, ..margin.into() }).collect();
        StoredJoint::V2(v2::JointQuantile { margins, joint, copula, report }).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for JointQuantileModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredJoint::V2(v2::JointQuantile { margins, joint, copula, report }) =
            StoredJoint::deserialize(deserializer)?;
        let margin = |(task, stored)| {
            v2::Quantile { shared: joint.clone().map(|joint| (joint, task)), ..stored }.try_into()
        };
        let margins = margins
            .into_iter()
            .enumerate()
            .map(margin)
            .collect::<Result<_, Error>>()
            .map_err(de::Error::custom)?;
        let fitted = joint::model::Fitted { margins, joint, copula, report };
        fitted.validate().map_err(de::Error::custom)?;
        Ok(Self(fitted.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredExpectile {
    V2Expectile(v2::Quantile),
}

impl Serialize for ExpectileModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredExpectile::V2Expectile((&self.0).into()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ExpectileModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredExpectile::V2Expectile(stored) = StoredExpectile::deserialize(deserializer)?;
        let QuantileModel(fitted) = stored.try_into().map_err(de::Error::custom)?;
        Ok(Self(QuantileModel(
            Fitted { functional: Functional::Expectile, ..Arc::unwrap_or_clone(fitted) }.into(),
        )))
    }
}
