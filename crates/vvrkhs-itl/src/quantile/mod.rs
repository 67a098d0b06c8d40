//! Regression of every quantile.

pub(crate) mod distribution;
mod fit;
pub(crate) mod joint;
pub(crate) mod masses;
mod mean;
pub(crate) mod model;
mod row;
mod settings;
pub(crate) mod support;
pub(crate) mod tails;
mod tested;

pub use joint::JointQuantileModel;
pub(crate) use mean::Mean;
pub use model::QuantileModel;
pub use settings::{MeanStage, QuantileRegression};
