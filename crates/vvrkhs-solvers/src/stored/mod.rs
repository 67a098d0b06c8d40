//! The stored forms of models: plain data, one module a format. Computing structs may change freely, as
//! long as these convert to them and give the same answers.
//!
//! No fit makes the models in `format1` and `format2`, which only answer from old files. Nothing imports this module
//! but its like in `vvrkhs-itl`.
#![allow(missing_docs)]

mod format1;
mod format2;
mod joint;
mod process;
mod ridge;
mod v1;
mod v2;
mod v3;

pub use format1::Location;
pub use format2::{Process, Softmax};
pub use joint::JointForm;
