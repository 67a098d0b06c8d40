//! Density level sets for every share of outliers.

mod blends;
mod fit;
pub(crate) mod geometry;
pub(crate) mod isolation;
pub(crate) mod model;
pub(crate) mod scorer;
mod settings;

pub use model::LevelSetModel;
pub use settings::LevelSetEstimation;
