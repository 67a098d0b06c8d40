//! Tests of the public interface.

mod classes;
mod conic;
mod framework;
mod level_sets;
mod optimum;
mod quantiles;
mod scale;

use proptest::test_runner::{Config, RngSeed};
use vvrkhs_itl::Matrix;
use vvrkhs_itl::kernels::internal::random::Random;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn normal(rows: usize, cols: usize, seed: u64) -> Matrix {
    let mut random = Random::new(seed);
    Matrix::from_fn(rows, cols, |_, _| random.normal())
}

/// x uniform on (0, 10), and y = x sin x + (1 + x/5) · noise.
fn fan(rows: usize, seed: u64) -> (Vec<f64>, Vec<f64>) {
    let mut random = Random::new(seed);
    let mut row = |_| {
        let x = 10.0 * random.uniform();
        (x, x * x.sin() + (1.0 + x / 5.0) * random.normal())
    };
    (0..rows).map(&mut row).unzip()
}

/// Labels whose log odds are twice the first column.
fn labels(x: &Matrix, seed: u64) -> Vec<bool> {
    let mut random = Random::new(seed ^ 0xface);
    x.iter_rows().map(|row| random.uniform() < 1.0 / (1.0 + (-2.0 * row[0]).exp())).collect()
}

/// 0.01, 0.02, …, 0.99.
fn percents() -> Vec<f64> {
    (1..100).map(|k| f64::from(k) / 100.0).collect()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// The largest difference. NaN in either makes it NaN.
fn distance(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
}

fn restored<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}
