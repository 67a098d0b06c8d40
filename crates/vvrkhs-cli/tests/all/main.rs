//! The program, run as a user runs it.

mod explain;
mod failures;
mod families;
mod forecasts;
mod formats;
mod models;
mod outputs;
mod plots;
mod real_tables;
mod streaming;
mod summary;
mod support;
mod survival;
mod theory;
mod uncertainty;
mod written;
