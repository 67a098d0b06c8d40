//! A process or a classifier to and from its stored form, which is part of a model's.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Error, Result};

use super::format2::{self, Probit, Softmax};
use super::{Location, v3};
use crate::gp::calibrate::{Calibration, Spreads};
use crate::gp::cells::Cell;
use crate::gp::partition::Partition;
use crate::gp::posterior::Posterior;
use crate::gp::process::{Member, Process};
use crate::gp::smearing::Smearing;
use crate::gp::{Classifier, ProcessClassifier, Regressor};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StoredRegressor {
    V1(Box<Location>),
    V2(Box<format2::Process>),
    V3(Box<v3::Process>),
}

fn unknown() -> Error {
    Error::Unsupported("this kind of model has no stored form".into())
}

impl TryFrom<&dyn Regressor> for StoredRegressor {
    type Error = Error;

    fn try_from(model: &dyn Regressor) -> Result<Self> {
        let model: &dyn Any = model;
        let newest = model
            .downcast_ref::<Process>()
            .map(|process| Self::V3(Box::new(process.clone().into())));
        newest
            .or_else(|| model.downcast_ref().cloned().map(Box::new).map(Self::V2))
            .or_else(|| model.downcast_ref().cloned().map(Box::new).map(Self::V1))
            .ok_or_else(unknown)
    }
}

impl TryFrom<StoredRegressor> for Arc<dyn Regressor> {
    type Error = Error;

    fn try_from(stored: StoredRegressor) -> Result<Self> {
        match stored {
            StoredRegressor::V1(location) => Ok(Arc::new(*location)),
            StoredRegressor::V2(process) => (*process).try_into(),
            StoredRegressor::V3(process) => {
                let process = Process::try_from(*process)?;
                one_output(process.outputs()).map(|()| Arc::new(process) as _)
            }
        }
    }
}

impl TryFrom<format2::Process> for Arc<dyn Regressor> {
    type Error = Error;

    fn try_from(process: format2::Process) -> Result<Self> {
        one_output(process.outputs()).map(|()| Arc::new(process) as _)
    }
}

fn one_output(outputs: usize) -> Result<()> {
    check::size("the number of outputs", outputs, 1, "the model's")
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredClassifier {
    V2Probit(Probit),
    V2Softmax(Softmax),
    V3(v3::Process, Calibration),
}

impl Serialize for Classifier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let model: &dyn Any = &*self.0;
        let newest = |model: &ProcessClassifier| {
            StoredClassifier::V3(model.process.clone().into(), model.calibration.clone())
        };
        let stored = (model.downcast_ref().map(newest))
            .or_else(|| model.downcast_ref().cloned().map(StoredClassifier::V2Probit))
            .or_else(|| model.downcast_ref().cloned().map(StoredClassifier::V2Softmax));
        stored.ok_or_else(unknown).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Classifier {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let classifier = match StoredClassifier::deserialize(deserializer)? {
            StoredClassifier::V2Probit(Probit(process)) => process.try_into(),
            StoredClassifier::V2Softmax(softmax) => softmax.try_into(),
            StoredClassifier::V3(process, calibration) => {
                Process::try_from(process).and_then(|process| {
                    let classifier = ProcessClassifier { process, calibration };
                    classifier.validate().map(|()| Self(Arc::new(classifier)))
                })
            }
        };
        classifier.map_err(de::Error::custom)
    }
}

impl TryFrom<format2::Process> for Classifier {
    type Error = Error;

    fn try_from(process: format2::Process) -> Result<Self> {
        one_output(process.outputs()).map(|()| Self(Arc::new(Probit(process))))
    }
}

impl TryFrom<Softmax> for Classifier {
    type Error = Error;

    fn try_from(softmax: Softmax) -> Result<Self> {
        softmax.validate().map(|()| Self(Arc::new(softmax)))
    }
}

impl From<Process> for v3::Process {
    fn from(
        Process {
            response,
            points,
            gain_from_rows,
            members,
            kernel,
            spreads,
            smearing,
            gaps,
            sizes,
        }: Process,
    ) -> Self {
        let (Spreads { noise, function, floor, ceiling }, Smearing { residuals, variance }) =
            (spreads, smearing);
        let members = members.into_iter().map(Into::into).collect();
        Self {
            response,
            points,
            gain_from_rows,
            members,
            kernel,
            spreads: [noise, function, floor, ceiling],
            smearing: (residuals, variance),
            gaps,
            sizes,
        }
    }
}

impl TryFrom<v3::Process> for Process {
    type Error = Error;

    fn try_from(
        v3::Process {
            response,
            points,
            gain_from_rows,
            members,
            kernel,
            spreads,
            smearing,
            gaps,
            sizes,
        }: v3::Process,
    ) -> Result<Self> {
        let ([noise, function, floor, ceiling], (residuals, variance)) = (spreads, smearing);
        let (spreads, smearing) =
            (Spreads { noise, function, floor, ceiling }, Smearing { residuals, variance });
        let process = Self {
            response,
            points,
            gain_from_rows,
            members: members.into_iter().map(Into::into).collect(),
            kernel,
            spreads,
            smearing,
            gaps,
            sizes,
        };
        process.validate().map(|()| process)
    }
}

impl From<Member> for v3::Member {
    fn from(Member { posterior, noise, target, shape, log_link, drift }: Member) -> Self {
        Self {
            kernel: posterior.kernel,
            scale: posterior.scale,
            intercepts: posterior.intercepts,
            effects: posterior.effects,
            patterns: posterior.patterns,
            pattern_weights: posterior.pattern_weights,
            level_variance: posterior.level_variance,
            explained: posterior.explained,
            inducing: posterior.inducing,
            root: posterior.root,
            metric: posterior.partition.metric,
            centres: posterior.partition.centres,
            cells: posterior
                .cells
                .into_iter()
                .map(|cell| (cell.rows, cell.coefficients, cell.nearest))
                .collect(),
            noises: posterior.noises,
            noise,
            target,
            shape,
            log_link,
            drift,
        }
    }
}

impl From<v3::Member> for Member {
    fn from(stored: v3::Member) -> Self {
        let cell = |(rows, coefficients, nearest)| Cell::new(nearest, rows, coefficients);
        let posterior = Posterior {
            kernel: stored.kernel,
            scale: stored.scale,
            intercepts: stored.intercepts,
            effects: stored.effects,
            patterns: stored.patterns,
            pattern_weights: stored.pattern_weights,
            level_variance: stored.level_variance,
            explained: stored.explained,
            inducing: stored.inducing,
            root: stored.root,
            partition: Partition { metric: stored.metric, centres: stored.centres },
            cells: stored.cells.into_iter().map(cell).collect(),
            noises: stored.noises,
            mapped: Default::default(),
        };
        Self {
            posterior,
            noise: stored.noise,
            target: stored.target,
            shape: stored.shape,
            log_link: stored.log_link,
            drift: stored.drift,
        }
    }
}
