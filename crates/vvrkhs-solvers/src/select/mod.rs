//! Choosing from the data: kernels, and the penalty along a regularisation path.
#![allow(missing_docs)]

mod baseline;
mod density;
mod folds;
mod holdout;
mod length_scales;
pub(crate) mod path;
mod scaling;
mod search;

pub(crate) use baseline::{baseline_rmse, rmse};
pub use folds::{Folds, Validation};
pub use holdout::{Fold, HeldOutAnswers, Holdout};
pub(crate) use length_scales::long_form;
pub use search::{HeldOutKernel, KernelSearch};
