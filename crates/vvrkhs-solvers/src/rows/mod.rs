//! The rows that estimators learn from, and the one way in for them.
#![allow(missing_docs)]

mod data;
mod gross_errors;
mod intake;
mod near_copies;
mod observations;
pub(crate) mod pass;
mod rounding;
mod sample;
mod series;
mod source;
mod take;
mod target;
mod times;
mod weights;

pub use data::{Data, exposure_at};
pub use intake::{Intake, TrainingSet};
pub(crate) use intake::{Survey, numbers_per_row};
pub(crate) use observations::{Observations, Row, task_moments};
pub use pass::Pass;
pub use rounding::Rounding;
pub use sample::Sample;
pub(crate) use sample::compare;
pub use source::Shards;
pub(crate) use take::{BeyondSample, Take};
pub use target::TargetMap;
pub use times::{Spell, Times};
pub(crate) use weights::Counts;
pub use weights::WeightKind;
