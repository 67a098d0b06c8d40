//! Three or more classes, as one vector-valued fit.

mod fit;
pub(crate) mod model;
pub(crate) mod softmax;

pub use model::MultiClassModel;
