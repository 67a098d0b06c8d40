//! The stored forms of models: plain data, one module a format. Computing structs may change freely, as
//! long as these convert to them and give the same answers.

mod classes;
mod models;
mod parts;
mod quantiles;
mod shapes;
mod survival;
mod tasks;
mod v1;
mod v2;
mod v3;
