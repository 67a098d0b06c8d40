//! Regularization networks with a coefficient for every observed cell (Micchelli and Pontil, 2005).

mod block;
mod cells;
mod inverse;
mod kronecker;
mod solution;
mod system;

pub(crate) use block::{Backend, Factors};
pub(crate) use system::System;
