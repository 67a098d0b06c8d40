//! Regression of every quantile.

pub(crate) mod conformal;
pub(crate) mod distribution;
mod fit;
pub(crate) mod model;
mod settings;
pub(crate) mod support;

pub use model::QuantileModel;
pub use settings::{MeanStage, QuantileRegression};
