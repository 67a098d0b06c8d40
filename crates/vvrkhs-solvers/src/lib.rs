#![doc = include_str!("../README.md")]

mod defaults;
#[doc(hidden)]
pub mod internal;
mod joint;
mod learn;
mod macros;
mod network;
mod optimise;
mod process;
mod ridge;
mod rows;
mod select;
mod settings;
mod shape;
pub mod shard;
mod sites;
mod stored;

pub use learn::{KernelLearner, LearnedKernel};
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
