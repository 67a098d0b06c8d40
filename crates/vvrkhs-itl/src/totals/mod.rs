//! The distribution of a count or a total over an exposure.
//!
//! A process gives the mean, which is in proportion to the exposure. The rest follows from events that come at that rate,
//! so it holds for exposures longer or shorter than any in training.

mod distribution;
mod fit;
mod model;

pub(crate) use distribution::Total;
pub(crate) use model::Totals;
