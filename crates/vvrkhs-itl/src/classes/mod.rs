//! Classification for every ratio of costs.

mod correction;
mod fit;
mod link;
pub(crate) mod model;
mod settings;

pub(crate) use correction::Correction;
pub use model::CostModel;
pub use settings::CostClassification;
