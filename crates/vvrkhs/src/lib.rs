#![doc = include_str!("../README.md")]

pub mod diagnostics;
mod estimator;
pub mod explain;
pub mod file;
mod label;
mod model;
pub mod score;
mod summary;
pub mod table;
mod words;

pub use estimator::{Estimator, Question};
pub use file::ModelFile;
pub use label::{Classes, Label};
pub use model::{Model, Report};
pub use vvrkhs_itl as itl;
pub use vvrkhs_itl::{
    AnchorChoice, CostClassification, CostModel, CurveModel, CurveRegression, ExpectileModel,
    ExpectileRegression, HeldOut, InfiniteTask, JointQuantileModel, JointReport,
    LevelSetEstimation, LevelSetModel, MeanStage, MultiClassModel, QuantileModel,
    QuantileRegression, Regulariser, SurvivalModel, SurvivalRegression, TaskModel, TaskReport,
};
pub use vvrkhs_kernels as kernels;
pub use vvrkhs_kernels::{
    Anchors, ColumnKind, Context, Error, Kernel, KernelFamily, LengthScale, Matrix, MatrixView,
    Mercer, Observer, OperatorKernel, Progress, Result, TaskCoupling,
};
pub use vvrkhs_solvers as solvers;
pub use vvrkhs_solvers::{
    Coupling, Data, KernelChoice, KernelLearner, LearnedKernel, MultiTaskRidge, RidgeModel,
    RidgeReport, Route, Status, Uncertainty, Validation, WeightKind,
};
pub use vvrkhs_theory as theory;

/// What only the program and the Python package need. It may change in any release, so its enums can be matched
/// exhaustively.
#[doc(hidden)]
pub mod internal {
    pub use crate::estimator::{ExpectileScore, Figures, Named, RowLosses, Score, Settings};
    pub use crate::model::{Kind, Task};
    pub use crate::summary::{Front, Summary};
    pub use crate::words::{counted, first_few, maybe, percent, short};
}
