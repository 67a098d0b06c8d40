//! The formulas on their own. The workspace's `tests` package checks them against the solver.
//!
//! A loose bound passes any test of coverage, so each constant and exponent is also pinned: the
//! long literals were computed from the statements in `docs/theory.md` with SciPy, at values that
//! share no factors.

mod bennett;
mod estimates;
mod fitted;
mod holdout;
mod infinite;
mod known;
mod rate;
mod sharp;

use std::fmt::Debug;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_within(actual: f64, expected: f64, relative: f64) {
    assert!((actual - expected).abs() <= relative * expected.abs(), "{actual} is not {expected}");
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert_within(actual, expected, 1e-10);
}

#[track_caller]
fn assert_refused<T: Debug>(result: vvrkhs_theory::Result<T>, words: &[&str]) {
    let message = result.expect_err("this should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "`{message}` lacks one of {words:?}");
}
