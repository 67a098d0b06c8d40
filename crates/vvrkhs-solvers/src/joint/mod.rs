//! Several tasks together, and never worse than apart.
//!
//! There are three views of a task: its own process, factors that the tasks share, and one process of all their values
//! pooled. Each is a posterior under a sum of separable kernels. Left-out rows decide each task's shares in them
//! (Wolpert, 1992).
#![allow(missing_docs)]

mod factors;
mod fit;
mod follower;
mod model;
mod pool;
mod shares;
mod table;

pub(crate) use factors::Factors;
pub use fit::{JointFit, Member};
pub(crate) use model::Fitted;
pub use model::Joint;
pub(crate) use pool::Pool;
