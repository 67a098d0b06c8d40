//! The one solver behind every infinite task (Brault, Lambert, Szabó, Sangnier and d'Alché-Buc, 2019).
//! It knows no estimator: each describes its problem in a [`Plan`].

mod basis;
mod cross_validation;
mod features;
mod objective;
mod plan;
mod problem;
mod rescale;
mod risk;
mod solve;
mod surface;

pub(crate) use basis::{Basis, Norm};
pub(crate) use cross_validation::{Criterion, CrossValidation, OutOfFold};
pub(crate) use plan::{Penalty, Plan};
pub(crate) use risk::{RiskPass, Target};
pub(crate) use surface::Surface;
pub use surface::TaskModel;
