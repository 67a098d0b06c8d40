//! The time to an event, from censored rows.
//!
//! Kaplan and Meier's curve maps times to a scale on which they are standard normal. There a process gives each row a
//! centre, under a censored normal likelihood, and a [shape](crate::shape) corrects the distribution at every horizon.

mod censored;
mod fit;
pub(crate) mod model;
mod score;
mod settings;
pub(crate) mod timeline;

pub use model::{SurvivalCurves, SurvivalModel};
pub use score::{HorizonScore, SurvivalScore};
pub use settings::SurvivalRegression;
