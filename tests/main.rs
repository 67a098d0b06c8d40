//! The tests that span crates.

mod compatibility;
mod hard_inputs;
mod theory;
