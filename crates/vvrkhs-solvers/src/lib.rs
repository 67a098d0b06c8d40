#![doc = include_str!("../README.md")]

mod blends;
mod defaults;
mod gp;
#[doc(hidden)]
pub mod internal;
mod macros;
mod network;
mod optimise;
mod ridge;
mod rows;
mod select;
mod settings;
pub mod shard;
#[doc(hidden)]
pub mod stored;

pub use gp::kernel::{KernelLearner, LearnedKernel};
pub use network::Coupling;
pub use ridge::{MultiTaskRidge, RidgeModel, RidgeReport, Uncertainty};
pub use rows::{Data, WeightKind};
pub use select::Validation;
pub use settings::{KernelChoice, Route, Status};
pub use vvrkhs_kernels as kernels;
pub use vvrkhs_kernels::{
    ColumnKind, Context, Error, Kernel, KernelFamily, Matrix, MatrixView, OperatorKernel, Result,
    TaskCoupling,
};
