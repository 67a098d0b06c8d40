//! The one kernel learner.

mod axis;
mod calendar;
mod composed;
mod covariance;
mod cycles;
mod descent;
mod effects;
mod labels;
mod layout;
mod learner;
mod noise;
mod parameters;
mod public;
mod radial;
mod table;
mod target;

pub(crate) use axis::{Axis, Place, axes};
pub(crate) use covariance::{Parts, brownian};
pub(crate) use descent::Learned;
pub(crate) use learner::{Learner, Targets, unlearned};
pub(crate) use noise::Noise;
pub use public::{KernelLearner, LearnedKernel};
