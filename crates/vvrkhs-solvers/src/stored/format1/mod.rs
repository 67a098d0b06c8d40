//! The mean and spread in a quantile model of format 1. No fit makes one: this only answers from old files.

mod constants;
mod forms;
mod local;
mod model;
mod neighbours;

pub use model::Location;
