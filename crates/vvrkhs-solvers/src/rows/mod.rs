//! The rows that estimators learn from, and the one way in for them.
#![allow(missing_docs)]

mod data;
mod intake;
mod observations;
pub(crate) mod pass;
mod sample;
mod source;
mod target;
mod weights;

pub use data::Data;
pub use intake::{Intake, TrainingSet};
pub(crate) use intake::{Survey, Take};
pub(crate) use observations::{Observations, Row, task_moments};
pub use pass::Pass;
pub use sample::Sample;
pub(crate) use sample::compare;
pub use source::Shards;
pub use target::TargetMap;
pub(crate) use weights::Counts;
pub use weights::WeightKind;
