//! Tests of the public interface.

mod anchors;
mod approximations;
mod cancelling;
mod contract;
mod embedded;
mod mercer;
mod parameters;
mod streams;
mod values;

use proptest::test_runner::{Config, RngSeed};
use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::random::Random;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn uniform(rows: usize, cols: usize, seed: u64) -> Matrix {
    let mut random = Random::new(seed);
    Matrix::from_fn(rows, cols, |_, _| 2.0 * random.uniform())
}

/// The inner products of the rows.
fn outer(features: &Matrix) -> Matrix {
    Matrix::from_fn(features.rows(), features.rows(), |i, j| {
        features.row(i).iter().zip(features.row(j)).map(|(a, b)| a * b).sum()
    })
}

fn distance(a: &Matrix, b: &Matrix) -> f64 {
    assert_eq!((a.rows(), a.cols()), (b.rows(), b.cols()));
    a.as_slice()
        .iter()
        .zip(b.as_slice())
        .map(|(a, b)| (a - b).abs())
        .max_by(f64::total_cmp)
        .unwrap()
}
