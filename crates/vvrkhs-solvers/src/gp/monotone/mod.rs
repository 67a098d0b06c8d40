//! Functions that rise or fall with some columns at every input, by construction.

#![allow(missing_docs)]

mod directions;
mod distil;
mod function;

pub use directions::Directions;
pub(crate) use distil::distil;
pub(crate) use function::Shape;
