//! Regularization networks with a coefficient for every observed cell (Micchelli and Pontil, 2005).

mod block;
mod cells;
mod inverse;
mod kronecker;
mod network;
mod solution;
mod system;

pub(crate) use block::{Backend, Factors};
pub(crate) use network::{Network, Rotation};
pub(crate) use system::System;
