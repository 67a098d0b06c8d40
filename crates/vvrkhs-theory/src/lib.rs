#![doc = include_str!("../README.md")]

mod bennett;
mod bound;
mod check;
mod estimate;
mod fitted;
mod holdout;
mod infinite;
pub mod known;
mod rate;
mod search;
mod settings;
mod sharp;

pub use bennett::Bennett;
pub use bound::{Basis, Bound, Estimate, Estimated, Guarantee, Norm, Norms, Proved};
pub use estimate::{CurvePoint, Curves, EstimateReport, Estimates, ModelBounds};
pub use fitted::{FittedAssumptions, FittedBound, FittedBounds};
pub use holdout::RiskCertificate;
pub use infinite::{
    InfiniteTaskAssumptions, InfiniteTaskBounds, InfiniteTaskReport, RiskBound, TaskLoss,
    star_discrepancy,
};
pub use rate::{
    Assumptions, DataFree, ErrorBounds, Exponents, LearningRate, RateReport, SourceGrowth,
};
pub use sharp::{SharpAssumptions, SharpBound, SharpRate};
pub use vvrkhs_kernels::{Error, Result};

/// The probability δ with which a bound may fail, where none is given.
pub const DEFAULT_DELTA: f64 = 0.05;
