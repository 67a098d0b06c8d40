//! The inside of the `vvrkhs` program. Nothing here is a stable interface: depend on the `vvrkhs` crate instead.

#[doc(hidden)]
pub mod chart;
