//! Choosing from the data: kernels, and the penalty along a regularisation path.
#![allow(missing_docs)]

mod density;
mod folds;
mod length_scales;
pub(crate) mod path;
mod scaling;
mod search;
mod trials;

pub use folds::{Folds, Validation};
pub(crate) use length_scales::long_form;
pub use search::{HeldOutKernel, KernelSearch};
pub use trials::{Procedure, Trials};
