//! Tables whose truth is known, and measures of answers to them.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{Matrix, QuantileModel};

/// Inputs uniform on (0, 1), and `target(row, ε)`.
pub fn draw(
    rows: usize,
    columns: usize,
    seed: u64,
    target: impl Fn(&[f64], f64) -> f64,
) -> (Matrix, Vec<f64>) {
    let mut random = Random::new(seed);
    let x = Matrix::from_fn(rows, columns, |_, _| random.uniform());
    let y = x.iter_rows().map(|row| target(row, random.normal())).collect();
    (x, y)
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

pub fn rmse(a: &[f64], b: &[f64]) -> f64 {
    mean(a.iter().zip(b).map(|(a, b)| (a - b).powi(2))).sqrt()
}

/// The share of the targets inside their 90% intervals.
pub fn coverage(model: &QuantileModel, x: &Matrix, y: &[f64]) -> f64 {
    let intervals = model.interval(x, 0.9).unwrap();
    mean(intervals.iter_rows().zip(y).map(|(ends, y)| f64::from((ends[0]..=ends[1]).contains(y))))
}

/// The number of events of unit rate that come before this time.
pub fn poisson(mean: f64, random: &mut Random) -> f64 {
    let arrivals = std::iter::successors(Some(0.0), |time| Some(time - random.uniform().ln()));
    arrivals.skip(1).take_while(|&time: &f64| time < mean).count() as f64
}
