//! Regression of every quantile, or every expectile.

mod balance;
pub(crate) mod bins;
pub(crate) mod curves;
pub(crate) mod distribution;
mod draws;
mod expectiles;
mod exposure;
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
pub(crate) mod shaped;
pub(crate) mod support;
pub(crate) mod tails;
pub(crate) mod widths;

pub use expectiles::{ExpectileModel, ExpectileRegression};
pub(crate) use first_stage::{FirstStage, Known};
pub use joint::JointQuantileModel;
pub use model::QuantileModel;
pub(crate) use row::Row;
pub use settings::{MeanStage, QuantileRegression};
