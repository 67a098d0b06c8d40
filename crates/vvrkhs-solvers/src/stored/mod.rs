//! The stored forms of models: plain data, one module a format. Computing structs may change freely, as
//! long as these convert to them and give the same answers.

pub(crate) mod constants;
mod joint;
pub(crate) mod location;
mod process;
mod ridge;
mod v1;
pub(crate) mod v2;
