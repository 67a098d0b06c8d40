//! Multi-task kernel learning.

mod label;
pub mod score;
pub mod table;

pub use label::{Classes, Label};
pub use vvrkhs_kernels::*;
pub use vvrkhs_theory as theory;
