#![doc = include_str!("../README.md")]

mod defaults;
mod evidence;
mod exact;
#[doc(hidden)]
pub mod internal;
mod joint;
mod learn;
mod low_rank;
mod macros;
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
pub use ridge::{Coupling, MultiTaskRidge, RidgeModel, RidgeReport, Uncertainty};
pub use rows::{Data, WeightKind};
pub use select::Validation;
pub use settings::{KernelChoice, Route, Status};
pub use vvrkhs_kernels as kernels;
pub use vvrkhs_kernels::{
    ColumnKind, Context, Error, Kernel, KernelFamily, Matrix, MatrixView, OperatorKernel, Result,
    TaskCoupling,
};
