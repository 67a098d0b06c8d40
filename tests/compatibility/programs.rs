//! Written by `cargo xtask release`.
