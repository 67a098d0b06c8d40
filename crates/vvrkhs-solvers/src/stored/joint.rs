//! Several tasks' processes to and from their stored form, which is part of a model's.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::v2;
use crate::joint::{Factors, Fitted, Joint, Pool};

impl Serialize for Joint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Fitted {
            own,
            factors,
            pool,
            shares,
            incomplete_inputs,
            noise_correlations,
            correlations,
        } = (*self.0).clone();
        let factors = factors.map(|Factors { processes, loadings }| (processes, loadings));
        let pool = pool.map(|Pool { process, lines }| (process, lines));
        v2::Joint {
            own,
            factors,
            pool,
            shares,
            incomplete_inputs,
            noise_correlations,
            correlations,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Joint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let v2::Joint {
            own,
            factors,
            pool,
            shares,
            incomplete_inputs,
            noise_correlations,
            correlations,
        } = v2::Joint::deserialize(deserializer)?;
        let factors = factors.map(|(processes, loadings)| Factors { processes, loadings });
        let pool = pool.map(|(process, lines)| Pool { process, lines });
        let joint = Self(
            Fitted {
                own,
                factors,
                pool,
                shares,
                incomplete_inputs,
                noise_correlations,
                correlations,
            }
            .into(),
        );
        joint.validate().map_err(de::Error::custom)?;
        Ok(joint)
    }
}
