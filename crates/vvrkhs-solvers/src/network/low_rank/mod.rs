//! Regularization networks on a fixed set of features. They need only sums over the rows.
#![allow(missing_docs)]

mod features;
mod passes;
mod regression;
mod solve;

pub use features::Whitened;
pub(crate) use passes::{NormalProduct, NormalSums};
pub(crate) use regression::{Regression, Sums};
pub(crate) use solve::Fit;
