//! The tests that span crates.

mod compatibility;
mod hard_inputs;
mod learning;
mod synthetic;
mod theory;
mod time;
mod uncertainty;
