//! The one model of a mean and a spread: a Gaussian process on the learned kernel, at a cost that is linear in the rows.
#![allow(missing_docs)]

mod centres;
mod condition;
mod design;
mod doubt;
mod effects;
mod family;
mod fit;
mod function;
mod local;
mod model;
mod passes;
mod prior;
mod settings;
mod shaped;
mod smearing;
mod unseen;
mod whitening;

pub(crate) use doubt::Doubt;
pub use fit::ProcessFit;
pub(crate) use function::Function;
pub(crate) use model::Fitted;
pub use model::{Estimates, Process};
pub(crate) use passes::ProcessSums;
pub use settings::{ProcessSettings, Response};
