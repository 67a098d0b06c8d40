#![doc = include_str!("../README.md")]

mod data;
mod evidence;
mod exact;
#[doc(hidden)]
pub mod internal;
mod low_rank;
mod observations;
mod ridge;
mod settings;
pub mod shard;

pub use data::Data;
pub use ridge::{Coupling, MultiTaskRidge, RidgeModel, RidgeReport, Validation};
pub use settings::{KernelChoice, Route, Status};
pub use vvrkhs_kernels as kernels;
pub use vvrkhs_kernels::{
    ColumnKind, Context, Error, Kernel, KernelFamily, Matrix, MatrixView, OperatorKernel, Result,
    TaskCoupling,
};
