//! The regularization network of one kernel, solved exactly or at a low rank, along a path of λ.

mod candidates;
mod coupling;
pub(crate) mod exact;
mod exact_route;
mod fit;
mod job;
pub(crate) mod low_rank;
mod low_rank_route;
mod model;
mod problem;
mod settings;
mod validation;
mod withheld;

pub(crate) use fit::{NetworkFit, fit};
pub(crate) use model::{Function, NetworkModel, Support, Updatable};
pub(crate) use problem::{Network, Rotation};
pub use settings::Coupling;
pub(crate) use settings::NetworkSettings;
