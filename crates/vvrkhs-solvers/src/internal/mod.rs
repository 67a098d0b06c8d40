//! What the sibling crates share. It is outside the compatibility promise.
#![allow(missing_docs)]

pub mod lbfgs;
pub mod scaling;
pub mod source;
mod target;
mod versioned;

pub use target::TargetMap;

pub use crate::data::Sample;
pub use crate::evidence::{Component, Evidence, Learned};
pub use crate::exact::{Backend, LeftOut, Network, System};
pub use crate::low_rank::{Whitened, feature_map};
pub use crate::observations::Observations;
pub use crate::ridge::scalar_path;
