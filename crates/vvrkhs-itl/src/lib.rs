#![doc = include_str!("../README.md")]

mod basis;
mod cost;
mod curves;
mod design;
mod engine;
mod level_set;
mod loss;
mod plan;
mod quantile;
mod settings;
pub mod shard;
mod share;
mod surface;
mod task;
mod tuning;

pub use cost::{CostClassification, CostModel};
pub use curves::{CurveModel, CurveRegression};
pub use level_set::{LevelSetEstimation, LevelSetModel};
pub use loss::{Expectile, Loss, LossValue, Pinball, WeightedHinge};
pub use quantile::{MeanStage, QuantileModel, QuantileRegression};
pub use settings::{AnchorChoice, Regulariser};
pub use surface::{HeldOut, TaskModel, TaskReport};
pub use task::InfiniteTask;
pub use vvrkhs_kernels as kernels;
pub use vvrkhs_kernels::{
    Anchors, ColumnKind, Context, Error, Kernel, KernelFamily, Matrix, MatrixView, Result,
};
pub use vvrkhs_solvers::{Data, KernelChoice, Route, Status};
