//! Classification for every ratio of costs.

mod fit;
pub(crate) mod model;
mod settings;

pub use model::CostModel;
pub use settings::CostClassification;
