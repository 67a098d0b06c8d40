//! The tests that span crates.

mod theory;
