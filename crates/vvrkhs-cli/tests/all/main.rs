//! The program, run as a user runs it.

mod failures;
mod models;
mod outputs;
mod plots;
mod real_tables;
mod support;
mod theory;
