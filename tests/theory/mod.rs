//! Each theorem against the real solvers, on problems whose truth is known.

mod fitted;
mod infinite;
mod networks;

use proptest::test_runner::{Config, RngSeed};
use vvrkhs_kernels::Matrix;

/// Small enough that a correct bound would very likely pass every case under any seed.
const DELTA: f64 = 1e-4;

fn largest(values: &Matrix) -> f64 {
    values.as_slice().iter().fold(0.0, |most, value| value.abs().max(most))
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
