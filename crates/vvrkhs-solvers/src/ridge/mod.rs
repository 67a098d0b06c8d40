//! The multi-task ridge, as an estimator: a Gaussian process by default, and otherwise a regularization network.

mod fit;
mod model;
mod network;
mod posterior;
mod process;
mod report;
mod settings;
mod uncertainty;

pub use model::RidgeModel;
pub(crate) use process::ProcessModel;
pub use report::RidgeReport;
pub use settings::MultiTaskRidge;
pub use uncertainty::Uncertainty;
