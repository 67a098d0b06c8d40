//! Classification for every ratio of costs.

mod fit;
mod machine;
pub(crate) mod model;
mod settings;

pub use model::CostModel;
pub use settings::CostClassification;
