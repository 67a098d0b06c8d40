//! The one kernel learner, for the kernel of a table and for a user's.

mod additive;
mod axis;
mod blocks;
mod calendar;
mod composed;
mod covariance;
mod cycles;
mod descent;
mod fourier;
mod layout;
mod learner;
mod marginal;
mod noise;
mod parameters;
mod projection;
mod public;
mod radial;
mod screen;
mod table;
mod warp;

pub(crate) use axis::{Axis, Place};
pub(crate) use descent::Learned;
pub(crate) use learner::{Learner, LearnerSettings, unlearned};
pub(crate) use noise::Noise;
pub use public::{KernelLearner, LearnedKernel};
pub(crate) use screen::Patterns;
