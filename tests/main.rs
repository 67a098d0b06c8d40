//! The tests that span crates.

mod any_shape;
mod cancelling;
mod compatibility;
mod explanations;
mod exposure;
mod hard_inputs;
mod ignorance;
mod invalid_files;
mod learning;
mod means;
mod outliers;
mod patterns;
mod running;
mod shape;
mod survival;
mod synthetic;
mod theory;
mod time;
mod together;
mod uncertainty;
mod withheld;
