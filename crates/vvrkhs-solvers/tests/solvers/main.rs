//! Tests of the public interface.

mod cells;
mod dense;
mod exact;
mod hard_inputs;
mod learning;
mod low_rank;

use vvrkhs_solvers::Matrix;
use vvrkhs_solvers::kernels::internal::random::Random;

fn normal(rows: usize, cols: usize, seed: u64) -> Matrix {
    let mut random = Random::new(seed);
    Matrix::from_fn(rows, cols, |_, _| random.normal())
}

/// The largest difference. NaN in either makes it NaN.
fn distance(a: &Matrix, b: &Matrix) -> f64 {
    assert_eq!((a.rows(), a.cols()), (b.rows(), b.cols()));
    a.as_slice()
        .iter()
        .zip(b.as_slice())
        .map(|(a, b)| (a - b).abs())
        .max_by(f64::total_cmp)
        .unwrap()
}

fn rmse(a: &Matrix, b: &Matrix) -> f64 {
    let squares: f64 = a.as_slice().iter().zip(b.as_slice()).map(|(a, b)| (a - b).powi(2)).sum();
    (squares / a.as_slice().len() as f64).sqrt()
}

/// Two smooth outputs of the first two columns, with noise.
fn waves(x: &Matrix, noise: f64) -> Matrix {
    normal(x.rows(), 2, 99)
        .mapped(|i, j, e| (x[(i, 0)] + j as f64).sin() + 0.5 * x[(i, 1)].cos() + noise * e)
}
