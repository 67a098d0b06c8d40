//! A ridge to and from its stored form.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use vvrkhs_kernels::Error;

use super::{v1, v2, v3};
use crate::gp::calibrate::Balance;
use crate::gp::tasks::Joint;
use crate::network::low_rank::{Regression, Sums};
use crate::network::{Function, Network, NetworkModel, Rotation, Support, Updatable};
use crate::ridge::{ProcessModel, RidgeModel, RidgeReport};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "it only passes through a serialiser")]
enum Stored {
    V1(v1::Ridge),
    #[serde(skip_serializing)]
    V2(v2::Ridge),
    V3(v3::Ridge),
}

impl Serialize for RidgeModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = self.report().clone();
        let stored = if let Some(model) = self.downcast::<NetworkModel>() {
            Stored::V1(of_network(model, report))
        } else if let Some(model) = self.downcast::<ProcessModel>() {
            Stored::V3(v3::Ridge {
                tasks: model.joint.clone(),
                balances: model.balances.clone(),
                report,
            })
        } else {
            return Err(ser::Error::custom("this kind of ridge has no stored form"));
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RidgeModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let model = match Stored::deserialize(deserializer)? {
            Stored::V1(stored) => to_network(stored),
            Stored::V2(v2::Ridge { tasks, report }) => {
                let unbalanced = |joint: Joint| {
                    let balances = vec![Balance::none(joint.own[0].columns()); joint.own.len()];
                    ProcessModel::new(joint, balances)
                };
                tasks.try_into().and_then(unbalanced).map(|model| Self::new(model, report))
            }
            Stored::V3(v3::Ridge { tasks, balances, report }) => {
                ProcessModel::new(tasks, balances).map(|model| Self::new(model, report))
            }
        };
        model.and_then(|model| model.validate().map(|()| model)).map_err(de::Error::custom)
    }
}

fn of_network(model: &NetworkModel, report: RidgeReport) -> v1::Ridge {
    let Network { kernel, noise, intercept } = model.network.clone();
    let Support { points, weights, observations } = model.support.clone();
    let function = match model.function.clone() {
        Function::Expansion { centres, coefficients } => {
            v1::Function::Expansion { centres, coefficients }
        }
        Function::Features { map, coefficients } => v1::Function::Features { map, coefficients },
    };
    let sums = |Updatable { regression, sums: Sums { normal, moments, squares } }| {
        (regression.into(), [normal, moments, squares])
    };
    v1::Ridge {
        network: v1::Network { kernel, noise, intercept },
        function,
        intercept: model.intercept.clone(),
        support: (points, weights),
        noise_variance: model.noise_variance,
        freedom: observations,
        sums: model.updatable.clone().map(sums),
        report,
    }
}

fn to_network(stored: v1::Ridge) -> Result<RidgeModel, Error> {
    let (v1::Network { kernel, noise, intercept }, (points, weights)) =
        (stored.network, stored.support);
    let function = match stored.function {
        v1::Function::Expansion { centres, coefficients } => {
            Function::Expansion { centres, coefficients }
        }
        v1::Function::Features { map, coefficients } => Function::Features { map, coefficients },
    };
    let model = NetworkModel {
        network: Network { kernel, noise, intercept },
        alpha: stored.report.lambda * stored.report.total_weight,
        function,
        intercept: stored.intercept,
        support: Support { points, weights, observations: stored.freedom },
        noise_variance: stored.noise_variance,
        updatable: stored.sums.map(|(regression, sums)| Updatable {
            regression: regression.into(),
            sums: sums.into(),
        }),
        caches: Default::default(),
    };
    model.validate()?;
    Ok(RidgeModel::new(model, stored.report))
}

impl From<Regression> for v1::Regression {
    fn from(Regression { map, rotation, noise, centre, intercept }: Regression) -> Self {
        let rotation = rotation.map(|Rotation { gains, directions, deviations }| v1::Rotation {
            gains,
            directions,
            deviations,
        });
        Self { map, rotation, noise, centre, intercept, target: None }
    }
}

impl From<v1::Regression> for Regression {
    fn from(
        v1::Regression { map, rotation, noise, centre, intercept, target: _ }: v1::Regression,
    ) -> Self {
        let rotation = rotation.map(|v1::Rotation { gains, directions, deviations }| Rotation {
            gains,
            directions,
            deviations,
        });
        Self { map, rotation, noise, centre, intercept }
    }
}
