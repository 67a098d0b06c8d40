#![doc = include_str!("../README.md")]

mod classes;
mod conformal;
mod curves;
mod defaults;
mod engine;
mod frozen;
mod level_sets;
mod loss;
mod multi_class;
mod quantile;
mod report;
mod settings;
mod shape;
pub mod shard;
mod share;
mod stored;
mod survival;
mod task;
mod totals;

pub use classes::{CostClassification, CostModel};
pub use curves::{CurveModel, CurveRegression};
pub use engine::{Expansion, TaskModel};
pub use level_sets::{LevelSetEstimation, LevelSetModel};
pub use loss::{Expectile, Loss, LossValue, Pinball, WeightedHinge};
pub use multi_class::MultiClassModel;
pub use quantile::{
    ExpectileModel, ExpectileRegression, JointQuantileModel, MeanStage, QuantileModel,
    QuantileRegression,
};
pub use report::{HeldOut, JointReport, TaskReport};
pub use settings::{AnchorChoice, Regulariser};
pub use survival::{
    HorizonScore, SurvivalCurves, SurvivalModel, SurvivalRegression, SurvivalScore,
};
pub use task::InfiniteTask;
pub use vvrkhs_kernels as kernels;
pub use vvrkhs_kernels::{
    Anchors, ColumnKind, Context, Error, Kernel, KernelFamily, Matrix, MatrixView, Result,
};
pub use vvrkhs_solvers::{Data, KernelChoice, Route, Status, Validation, WeightKind};
