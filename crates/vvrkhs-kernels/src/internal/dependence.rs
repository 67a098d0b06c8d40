//! Correlation matrices: estimating one from rows with gaps, and drawing from one.

use super::eigen::Eigen;
use super::{check, linalg};
use crate::{Matrix, Result};

/// The correlations of columns of mean 0, in which NaN is a gap. Each is shrunk by its own standard error, so columns
/// that seldom meet count as independent. `counts` says how many observations each row is.
pub fn correlations(scores: &Matrix, counts: &[f64]) -> Result<Matrix> {
    let size = scores.cols();
    let (mut products, mut squares, mut met) =
        (Matrix::zeros(size, size), Matrix::zeros(size, size), Matrix::zeros(size, size));
    for (row, count) in scores.iter_rows().zip(counts) {
        let seen =
            Vec::from_iter(row.iter().copied().enumerate().filter(|(_, score)| !score.is_nan()));
        for &(a, first) in &seen {
            for &(b, second) in &seen {
                products[(a, b)] += count * first * second;
                squares[(a, b)] += count * first * first;
                met[(a, b)] += count;
            }
        }
    }
    let shrunk = products.mapped(|a, b, product| {
        let found = product / (squares[(a, b)] * squares[(b, a)]).sqrt();
        if a == b || met[(a, b)] < LEAST_ROWS || !found.is_normal() {
            return f64::from(a == b);
        }
        found.powi(3) / (found.powi(2) + (1.0 - found.powi(2)).powi(2) / met[(a, b)])
    });
    // Pairs estimated on different rows need not agree.
    Ok(of_covariances(&linalg::inner_products(root(&shrunk)?.t())))
}

/// Fewer rows are often on a line by chance.
const LEAST_ROWS: f64 = 5.0;

/// What does not vary is correlated with nothing else.
pub fn of_covariances(covariances: &Matrix) -> Matrix {
    covariances.mapped(|a, b, covariance| {
        let unit = covariances[(a, a)].sqrt() * covariances[(b, b)].sqrt();
        if a != b && unit > 0.0 { (covariance / unit).clamp(-1.0, 1.0) } else { f64::from(a == b) }
    })
}

/// The symmetric root of a covariance matrix, less any negative directions.
pub fn root(covariances: &Matrix) -> Result<Matrix> {
    power(covariances, 0.5)
}

pub fn power(covariances: &Matrix, exponent: f64) -> Result<Matrix> {
    let Eigen { values, vectors } = Eigen::new(covariances)?;
    let halves = Vec::from_iter(values.iter().map(|value| value.max(0.0).powf(exponent / 2.0)));
    Ok(linalg::inner_products(vectors.mapped(|_, k, entry| entry * halves[k]).t()))
}

pub fn validate(correlations: &Matrix, size: usize) -> Result<()> {
    for found in [correlations.rows(), correlations.cols()] {
        check::size("the size of a correlation matrix", found, size, "the number of outputs")?;
    }
    let rule = "a correlation is from -1 to 1";
    check::entries("the correlations", correlations.view(), rule, |entry| entry.abs() <= 1.0)
}
