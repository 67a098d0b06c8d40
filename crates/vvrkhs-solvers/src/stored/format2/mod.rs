//! The Gaussian process of format 2, which searches for each row's neighbours, and the classifiers on it.

mod centres;
mod classes;
mod function;
mod local;
mod process;

pub(super) use classes::Probit;
pub use classes::Softmax;
pub use process::Process;
