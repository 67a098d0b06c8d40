//! Quantile models to and from their stored forms. Reading validates them.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Error, Result};
use vvrkhs_solvers::internal::{Joint, Regressor};

use super::{v1, v2, v3};
use crate::quantile::curves::Curves;
use crate::quantile::functional::Functional;
use crate::quantile::joint::copula::Copula;
use crate::quantile::masses::{Mass, Masses};
use crate::quantile::model::{Fitted, Law};
use crate::quantile::order::Order;
use crate::quantile::shaped::Shaped;
use crate::quantile::support::Support;
use crate::quantile::tails::Tails;
use crate::quantile::widths::Widths;
use crate::quantile::{ExpectileModel, FirstStage, JointQuantileModel, QuantileModel, joint};

impl From<&QuantileModel> for v3::Quantile {
    fn from(model: &QuantileModel) -> Self {
        let Fitted { first_stage, law, masses, support, conformal, order, .. } = (*model.0).clone();
        let Support { stated, observed, atoms, whole } = support;
        Self {
            first_stage: first_stage
                .map(|FirstStage { joint, task }| (Arc::unwrap_or_clone(joint), task)),
            law: match law {
                Law::Shaped(Shaped { widths, shape, report }) => v3::Law::Shaped {
                    typical_spread: widths.typical,
                    trust: widths.trust,
                    widths: widths
                        .columns
                        .into_iter()
                        .map(|(bins, effects)| (bins.into(), effects))
                        .collect(),
                    shape: Box::new(shape.into()),
                    report: report.into(),
                },
                Law::Totals(totals) => v3::Law::Totals(totals.into()),
                Law::Curves(Curves { raw, knots, tails, .. }) => v3::Law::Curves {
                    raw,
                    knots: knots.into(),
                    tails: [tails.nominal, tails.actual],
                },
            },
            masses: masses.0.into_iter().map(|Mass { value, chance }| (value, chance)).collect(),
            support: v1::Support { stated, observed, atoms },
            whole,
            conformal: conformal.map(Into::into),
            ordered: order.map(|order| order.range()),
        }
    }
}

impl From<v1::Quantile> for v3::Quantile {
    fn from(v1::Quantile { mean, raw, knots, support, conformal }: v1::Quantile) -> Self {
        let first_stage = mean.map(|location| (Joint::apart(vec![Arc::new(location)]), 0));
        Self {
            first_stage,
            law: v3::Law::Curves { raw, knots, tails: Default::default() },
            masses: Vec::new(),
            support,
            whole: false,
            conformal: conformal.map(Into::into),
            ordered: None,
        }
    }
}

impl TryFrom<v2::Quantile> for v3::Quantile {
    type Error = Error;

    fn try_from(
        v2::Quantile { process, shared, quantiles, tails, masses, whole, ordered }: v2::Quantile,
    ) -> Result<Self> {
        let own = process
            .map(Arc::<dyn Regressor>::try_from)
            .transpose()?
            .map(|own| (Joint::apart(vec![own]), 0));
        let shared = shared
            .map(|(joint, task)| Joint::try_from(joint).map(|joint| (joint, task)))
            .transpose()?;
        let masses = masses
            .into_iter()
            .map(|(value, chance)| Ok((value, chance.try_into()?)))
            .collect::<Result<_>>()?;
        let mut rest = Self::from(quantiles);
        if let v3::Law::Curves { tails: none, .. } = &mut rest.law {
            *none = tails;
        }
        Ok(Self {
            first_stage: own.or(shared).or(rest.first_stage),
            masses,
            whole,
            ordered,
            ..rest
        })
    }
}

impl v3::Quantile {
    /// With this first stage in place of its own, if there is one.
    fn model(self, shared: Option<FirstStage>, functional: Functional) -> Result<QuantileModel> {
        let first_stage = shared
            .or(self.first_stage.map(|(joint, task)| FirstStage { joint: joint.into(), task }));
        if let Some(FirstStage { joint, task }) = &first_stage {
            check::count("the target's number", *task, 0, joint.own.len() - 1)?;
        }
        let v1::Support { stated, observed, atoms } = self.support;
        let law = match self.law {
            v3::Law::Shaped { widths, typical_spread, trust, shape, report } => {
                Law::Shaped(Shaped {
                    widths: Widths {
                        columns: widths
                            .into_iter()
                            .map(|(bins, effects)| (bins.into(), effects))
                            .collect(),
                        trust,
                        typical: typical_spread,
                    },
                    shape: (*shape).into(),
                    report: *report,
                })
            }
            v3::Law::Totals(totals) => Law::Totals(*totals),
            v3::Law::Curves { raw, knots, tails: [nominal, actual] } => {
                Law::Curves(Curves::new(raw, knots.into(), Tails { nominal, actual }, functional))
            }
        };
        let mut fitted = Fitted {
            first_stage,
            known: None,
            held_out: None,
            law,
            masses: Masses(
                self.masses.into_iter().map(|(value, chance)| Mass { value, chance }).collect(),
            ),
            support: Support { stated, observed, atoms, whole: self.whole },
            conformal: self.conformal.map(Into::into),
            order: None,
        };
        fitted.validate()?;
        if let Some([low, high]) = self.ordered {
            let sound = low <= high
                && !matches!(fitted.law, Law::Totals(_))
                && fitted.first_stage.as_ref().is_some_and(FirstStage::is_monotone);
            check::require(
                sound,
                "the range of means",
                low,
                "it must rise, and belong to a monotone mean",
            )?;
            fitted.order =
                Some(Order::new([low, high], fitted.law.curves().map(|curves| &curves.knots)));
        }
        Ok(QuantileModel(fitted.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredQuantile {
    #[serde(skip_serializing)]
    V1(Box<v1::Quantile>),
    #[serde(skip_serializing)]
    V2(Box<v2::Quantile>),
    V3(Box<v3::Quantile>),
}

impl Serialize for QuantileModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredQuantile::V3(Box::new(self.into())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for QuantileModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored: Result<v3::Quantile> = match StoredQuantile::deserialize(deserializer)? {
            StoredQuantile::V1(stored) => Ok((*stored).into()),
            StoredQuantile::V2(stored) => (*stored).try_into(),
            StoredQuantile::V3(stored) => Ok(*stored),
        };
        stored
            .and_then(|stored| stored.model(None, Functional::Quantile))
            .map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredJoint {
    #[serde(skip_serializing)]
    V2(Box<v2::JointQuantile>),
    V3(Box<v3::JointQuantile>),
}

impl Serialize for JointQuantileModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let joint::model::Fitted { margins, copula, report } = (*self.0).clone();
        let joint = margins[0].0.first_stage.as_ref().map(|stage| (*stage.joint).clone());
        let margins = margins
            .iter()
            .map(|margin| v3::Quantile { first_stage: None, ..margin.into() })
            .collect();
        StoredJoint::V3(Box::new(v3::JointQuantile {
            margins,
            joint,
            copula: copula.correlations,
            by_column: copula.by_column.map(|(bins, each)| (bins.into(), each)),
            report,
        }))
        .serialize(serializer)
    }
}

impl TryFrom<StoredJoint> for JointQuantileModel {
    type Error = Error;

    fn try_from(stored: StoredJoint) -> Result<Self> {
        let v3::JointQuantile { margins, joint, copula, by_column, report } = match stored {
            StoredJoint::V2(stored) => v3::JointQuantile {
                margins: stored
                    .margins
                    .into_iter()
                    .map(TryInto::try_into)
                    .collect::<Result<_>>()?,
                joint: stored.joint.map(TryInto::try_into).transpose()?,
                copula: stored.copula,
                by_column: None,
                report: stored.report,
            },
            StoredJoint::V3(stored) => *stored,
        };
        let joint = joint.map(Arc::new);
        let margin = |(task, stored)| {
            let shared = joint.clone().map(|joint| FirstStage { joint, task });
            v3::Quantile { first_stage: None, ..stored }.model(shared, Functional::Quantile)
        };
        let fitted = joint::model::Fitted {
            margins: margins.into_iter().enumerate().map(margin).collect::<Result<_>>()?,
            copula: Copula {
                correlations: copula,
                by_column: by_column.map(|(bins, each)| (bins.into(), each)),
            },
            report,
        };
        fitted.validate().map(|()| Self(fitted.into()))
    }
}

impl<'de> Deserialize<'de> for JointQuantileModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredJoint::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredExpectile {
    #[serde(skip_serializing)]
    V2Expectile(Box<v2::Quantile>),
    V3Expectile(Box<v3::Quantile>),
}

impl Serialize for ExpectileModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredExpectile::V3Expectile(Box::new((&self.0).into())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ExpectileModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = match StoredExpectile::deserialize(deserializer)? {
            StoredExpectile::V2Expectile(stored) => (*stored).try_into(),
            StoredExpectile::V3Expectile(stored) => Ok(*stored),
        };
        stored
            .and_then(|stored| stored.model(None, Functional::Expectile))
            .map(Self)
            .map_err(de::Error::custom)
    }
}
