//! The multi-task regularization network, as an estimator.

mod candidates;
mod exactly;
mod fit;
mod job;
pub(crate) mod model;
mod on_features;
mod posterior;
mod report;
mod settings;
pub(crate) mod solved;
mod tested;
mod validation;

pub use model::RidgeModel;
pub use posterior::Uncertainty;
pub use report::RidgeReport;
pub use settings::{Coupling, MultiTaskRidge};
