//! Written by `cargo xtask release`.

#[path = "0.1.0/program.rs"]
mod v0_1_0;

#[path = "0.2.0/program.rs"]
mod v0_2_0;

#[path = "0.3.0/program.rs"]
mod v0_3_0;
