//! Several tasks together, and never worse than apart. One task is the same with nothing to share.
//!
//! A task's answer is stacked from three experts (Wolpert, 1992): its own process, factors that the tasks share, and one
//! process of all their values pooled. Leave-one-out answers decide the weights.

mod cokriging;
mod digests;
mod factors;
mod fit;
mod model;
mod pool;
mod stacking;
mod table;

pub(crate) use digests::Digests;
pub(crate) use factors::Factors;
pub use fit::{JointFit, Task};
pub use model::Joint;
pub(crate) use pool::Pool;
