//! The mean and spread that other estimators stand on.
#![allow(missing_docs)]

mod fit;
mod local;
mod model;
mod neighbours;

pub use fit::LocationSettings;
pub(crate) use local::Local;
pub use model::Location;
pub(crate) use model::Spread;
