//! Three or more classes, as one vector-valued fit.

mod fit;
pub(crate) mod model;

pub use model::MultiClassModel;
