//! Function-valued regression with the squared loss, in closed form (Kadri and others, 2016).

mod fit;
pub(crate) mod model;

pub use fit::CurveRegression;
pub use model::CurveModel;
