//! What a time column adds to the process: for each series a drift, whose kernel is a sum of Markov kernels.
//!
//! Such a kernel's Gram matrix is solved exactly in linear time, by Kalman's recursions (Hartikainen and Särkkä, 2010), and
//! its last state is all that a forecast needs. `docs/time.md` has the equations.

mod breaks;
mod drift;
mod dynamics;
mod fit;
mod forecasts;
mod names;
mod paths;
mod sizes;
mod smoother;

pub(crate) use drift::Drift;
pub use drift::Timetable;
pub(crate) use dynamics::Season;
pub(super) use fit::{DriftFit, Misses};
pub(super) use paths::Paths;
pub(crate) use sizes::Sizes;
