//! The distribution of several targets: each one's quantiles on a mean that they share, and a Gaussian copula.

pub(crate) mod copula;
mod fit;
pub(crate) mod model;

pub use model::JointQuantileModel;
