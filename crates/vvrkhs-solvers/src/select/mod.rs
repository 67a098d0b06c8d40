//! Choosing from the data: kernels, and the penalty along a regularisation path.
#![allow(missing_docs)]

mod density;
mod folds;
pub(crate) mod path;
pub(crate) mod scaling;
mod search;
mod trials;

pub use folds::{Folds, Validation};
pub use search::KernelSearch;
pub use trials::{Procedure, Trials};
