//! Regression of every quantile.

pub(crate) mod conformal;
pub(crate) mod distribution;
mod fit;
mod mean;
pub(crate) mod model;
mod settings;
pub(crate) mod support;

pub(crate) use mean::Mean;
pub use model::QuantileModel;
pub use settings::{MeanStage, QuantileRegression};
