//! Regression of every quantile, or every expectile.

pub(crate) mod distribution;
mod expectiles;
mod fit;
pub(crate) mod functional;
pub(crate) mod joint;
pub(crate) mod masses;
mod mean;
pub(crate) mod model;
pub(crate) mod order;
mod row;
mod rows;
mod settings;
pub(crate) mod support;
pub(crate) mod tails;
mod tested;

pub use expectiles::{ExpectileModel, ExpectileRegression};
pub use joint::JointQuantileModel;
pub(crate) use mean::Mean;
pub use model::QuantileModel;
pub use settings::{MeanStage, QuantileRegression};
