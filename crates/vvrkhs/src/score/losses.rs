//! The loss of each row, as a [`RiskCertificate`](crate::theory::RiskCertificate) takes it.

use super::{Rows, check_finite};
use crate::itl::{Loss, Pinball};
use crate::{Error, Matrix, Result};

/// Each row's squared error, summed over the outputs that are not NaN.
pub fn squared(observed: &Matrix, predicted: &Matrix) -> Result<Vec<f64>> {
    let term = |row, column| {
        Some(observed[(row, column)])
            .filter(|y: &f64| !y.is_nan())
            .map(|y| (y - predicted[(row, column)]).powi(2))
    };
    row_sums(predicted, (observed.rows(), observed.cols()), |row, column| {
        term(row, column).unwrap_or(0.0)
    })
}

/// Each row's pinball loss, averaged over the levels. `quantiles` has a column for each.
pub fn pinball(observed: &[f64], quantiles: &Matrix, levels: &[f64]) -> Result<Vec<f64>> {
    row_sums(quantiles, (observed.len(), levels.len()), |row, column| {
        Pinball.evaluate(&[levels[column]], observed[row], quantiles[(row, column)], 1.0).value()
            / levels.len() as f64
    })
}

/// Each row's cost of error, averaged over the θ. `decisions` has a column of 1 or 0 for each.
pub fn cost(observed: &[bool], decisions: &Matrix, thetas: &[f64]) -> Result<Vec<f64>> {
    row_sums(decisions, (observed.len(), thetas.len()), |row, column| {
        cost_of(observed[row], decisions[(row, column)] == 1.0, thetas[column])
            / thetas.len() as f64
    })
}

/// The weighted mean of losses.
pub fn mean(losses: &[f64], weights: Option<&[f64]>) -> Result<f64> {
    check_finite("losses", losses)?;
    Ok(Rows::new(losses.len(), losses.len(), weights)?.mean(|row| losses[row]))
}

pub(super) fn cost_of(observed: bool, decided: bool, theta: f64) -> f64 {
    f64::from(observed != decided) * (1.0 + if observed { theta } else { -theta }) / 2.0
}

fn row_sums(
    predicted: &Matrix,
    (rows, columns): (usize, usize),
    term: impl Fn(usize, usize) -> f64,
) -> Result<Vec<f64>> {
    if (predicted.rows(), predicted.cols()) != (rows, columns) {
        let shape = format!("{} by {}", predicted.rows(), predicted.cols());
        return Err(Error::invalid(
            "the shape of the predictions",
            shape,
            format!("must be {rows} by {columns}"),
        ));
    }
    let sums: Vec<f64> =
        (0..rows).map(|row| (0..columns).map(|column| term(row, column)).sum()).collect();
    check_finite("losses", &sums).map(|()| sums)
}
