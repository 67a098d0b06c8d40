#![doc = include_str!("../README.md")]

mod anchors;
mod column;
mod context;
pub mod contract;
mod error;
mod features;
#[doc(hidden)]
pub mod internal;
mod low_rank;
mod matrix;
mod mercer;
mod operator;
mod scalar;
mod view;

pub use anchors::Anchors;
pub use column::ColumnKind;
pub use context::{Context, Observer, Progress};
pub use error::{Error, Result};
pub use features::{FeatureMap, Frequencies};
pub use low_rank::{LowRank, LowRankFactor};
pub use matrix::Matrix;
pub use mercer::Mercer;
pub use operator::{CustomOperatorKernel, GramOperator, OperatorKernel, TaskCoupling};
pub use scalar::{CustomKernel, Jet, Kernel, KernelFamily, LengthScale};
pub use view::MatrixView;
