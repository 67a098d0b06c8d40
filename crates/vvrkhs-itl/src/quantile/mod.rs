//! Regression of every quantile, or every expectile.

pub(crate) mod distribution;
mod expectiles;
mod first_stage;
mod fit;
pub(crate) mod functional;
mod held_out;
pub(crate) mod joint;
pub(crate) mod masses;
pub(crate) mod model;
pub(crate) mod order;
mod row;
mod rows;
mod second_stage;
mod settings;
pub(crate) mod support;
pub(crate) mod tails;

pub use expectiles::{ExpectileModel, ExpectileRegression};
pub(crate) use first_stage::FirstStage;
pub use joint::JointQuantileModel;
pub use model::QuantileModel;
pub use settings::{MeanStage, QuantileRegression};
