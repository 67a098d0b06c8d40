//! A ridge to and from its stored form.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{v1, v2};
use crate::exact::{Network, Rotation};
use crate::low_rank::{Regression, Sums};
use crate::ridge::RidgeModel;
use crate::ridge::model::Fitted;
use crate::ridge::solved::{Function, Support};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "it only passes through a serialiser")]
enum Stored {
    V1(v1::Ridge),
    V2(v2::Ridge),
}

impl Serialize for RidgeModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::from(Fitted::clone(&self.0)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RidgeModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let model = match Stored::deserialize(deserializer)? {
            Stored::V1(stored) => Self(Fitted::from(stored).into()),
            Stored::V2(v2::Ridge { tasks, report }) => {
                Self::of_processes(tasks, report).map_err(de::Error::custom)?
            }
        };
        model.0.validate().map_err(de::Error::custom)?;
        Ok(model)
    }
}

impl From<Fitted> for Stored {
    fn from(fitted: Fitted) -> Self {
        let Fitted {
            network,
            function,
            intercept,
            support,
            noise_variance,
            freedom,
            sums,
            report,
            ready: _,
        } = fitted;
        let network = v1::Network {
            kernel: network.kernel,
            noise: network.noise,
            intercept: network.intercept,
        };
        let function = match function {
            Function::Expansion { centres, coefficients } => {
                v1::Function::Expansion { centres, coefficients }
            }
            Function::Features { map, coefficients } => {
                v1::Function::Features { map, coefficients }
            }
            Function::Processes(tasks) => return Self::V2(v2::Ridge { tasks, report }),
        };
        let sums = sums.map(|(regression, Sums { normal, moments, squares })| {
            (regression.into(), [normal, moments, squares])
        });
        let support = (support.points, support.weights);
        Self::V1(v1::Ridge {
            network,
            function,
            intercept,
            support,
            noise_variance,
            freedom,
            sums,
            report,
        })
    }
}

impl From<v1::Ridge> for Fitted {
    fn from(stored: v1::Ridge) -> Self {
        let v1::Ridge {
            network,
            function,
            intercept,
            support,
            noise_variance,
            freedom,
            sums,
            report,
        } = stored;
        let network =
            Network { kernel: network.kernel, noise: network.noise, intercept: network.intercept };
        let function = match function {
            v1::Function::Expansion { centres, coefficients } => {
                Function::Expansion { centres, coefficients }
            }
            v1::Function::Features { map, coefficients } => {
                Function::Features { map, coefficients }
            }
        };
        let sums = sums.map(|(regression, sums)| (regression.into(), sums.into()));
        let (points, weights) = support;
        let support = Support { points, weights };
        Self {
            network,
            function,
            intercept,
            support,
            noise_variance,
            freedom,
            sums,
            report,
            ready: Default::default(),
        }
    }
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
