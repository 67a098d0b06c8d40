//! The one solver behind every infinite task (Brault, Lambert, Szabó, Sangnier and d'Alché-Buc, 2019).
//! It knows no estimator: each describes its problem in a [`Plan`].

mod basis;
mod cross_validation;
mod expansion;
mod features;
mod objective;
mod plan;
mod problem;
mod rescale;
mod risk;
mod solve;
mod surface;

pub(crate) use basis::{Basis, Norm};
pub(crate) use cross_validation::{Criterion, CrossValidation, OutOfFold, row_by_row};
pub use expansion::Expansion;
pub(crate) use plan::{Penalty, Plan};
pub(crate) use risk::{RiskPass, Target};
pub use surface::TaskModel;
pub(crate) use surface::{Score, Slice, Surface};
