//! The stored forms of models: plain data, one module a format. Computing structs may change freely, as
//! long as these convert to them and give the same answers.

pub(crate) mod constants;
mod location;
mod ridge;
mod v1;
