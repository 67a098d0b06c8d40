//! Several tasks' processes to and from their stored form, which is part of a model's.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use vvrkhs_kernels::{Error, Matrix, Result};

use super::process::StoredRegressor;
use crate::gp::Regressor;
use crate::gp::tasks::{Digests, Factors, Joint, Pool};

/// Formats 2 and 3 differ only in the form `P` of a process.
#[derive(Serialize, Deserialize)]
pub struct JointForm<P> {
    own: Vec<P>,
    /// With each task's loadings, and last its constant.
    factors: Option<(Vec<P>, Matrix)>,
    /// With each task's intercept and slope.
    pool: Option<(P, Vec<[f64; 2]>)>,
    /// For each task, at new inputs and at incomplete ones: its stacking weights on the three above.
    shares: Vec<[[f64; 3]; 2]>,
    #[serde(default)]
    defers: bool,
    /// In format 2. Format 3 has only their digests.
    #[serde(default, skip_serializing)]
    incomplete_inputs: Matrix,
    #[serde(default)]
    incomplete_digests: Vec<u64>,
    noise_correlations: Matrix,
    correlations: Matrix,
}

impl<P: TryInto<Arc<dyn Regressor>, Error = Error>> TryFrom<JointForm<P>> for Joint {
    type Error = Error;

    fn try_from(stored: JointForm<P>) -> Result<Self> {
        let read = |all: Vec<P>| all.into_iter().map(P::try_into).collect::<Result<Vec<_>>>();
        let factors = |(processes, loadings)| {
            read(processes).map(|processes| Factors { processes, loadings })
        };
        let pool =
            |(process, lines): (P, _)| process.try_into().map(|process| Pool { process, lines });
        let joint = Self {
            own: read(stored.own)?,
            factors: stored.factors.map(factors).transpose()?,
            pool: stored.pool.map(pool).transpose()?,
            stacking: stored.shares,
            defers: stored.defers,
            incomplete_inputs: Digests::sorted(
                [Digests::new(&stored.incomplete_inputs).0, stored.incomplete_digests].concat(),
            ),
            noise_correlations: stored.noise_correlations,
            correlations: stored.correlations,
        };
        joint.validate().map(|()| joint)
    }
}

impl TryFrom<Joint> for JointForm<StoredRegressor> {
    type Error = Error;

    fn try_from(joint: Joint) -> Result<Self> {
        let write = |all: Vec<Arc<dyn Regressor>>| {
            all.iter().map(|process| (&**process).try_into()).collect::<Result<Vec<_>>>()
        };
        let factors = |Factors { processes, loadings }| {
            write(processes).map(|processes| (processes, loadings))
        };
        let pool = |Pool { process, lines }| (&*process).try_into().map(|process| (process, lines));
        Ok(Self {
            own: write(joint.own)?,
            factors: joint.factors.map(factors).transpose()?,
            pool: joint.pool.map(pool).transpose()?,
            shares: joint.stacking,
            defers: joint.defers,
            incomplete_inputs: Matrix::default(),
            incomplete_digests: joint.incomplete_inputs.0,
            noise_correlations: joint.noise_correlations,
            correlations: joint.correlations,
        })
    }
}

impl Serialize for Joint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        JointForm::try_from(self.clone()).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Joint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        JointForm::<StoredRegressor>::deserialize(deserializer)?
            .try_into()
            .map_err(de::Error::custom)
    }
}
