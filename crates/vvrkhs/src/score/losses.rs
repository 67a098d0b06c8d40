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

/// Each row's Brier score: half the squared error of its probabilities, summed over the classes.
pub fn brier(observed: &[usize], probabilities: &Matrix) -> Result<Vec<f64>> {
    row_sums(probabilities, (observed.len(), probabilities.cols()), |row, class| {
        (probabilities[(row, class)] - f64::from(observed[row] == class)).powi(2) / 2.0
    })
}

/// Each row's energy score (Gneiting and Raftery, 2007): a draw's mean distance from the observation, less half that from
/// another draw, over the targets that are not NaN. Of m targets, target j of draw k is in column k·m + j of `draws`.
pub fn energy(observed: &Matrix, draws: &Matrix) -> Result<Vec<f64>> {
    let (targets, count) = (observed.cols(), draws.cols() / observed.cols().max(1));
    if count < 2 || (draws.rows(), draws.cols()) != (observed.rows(), count * targets) {
        let shape = format!("{} by {}", draws.rows(), draws.cols());
        let rule =
            format!("must be {} rows of at least two draws of {targets} targets", observed.rows());
        return Err(Error::invalid("the shape of the draws", shape, rule));
    }
    let of_row = |(y, draws): (&[f64], &[f64])| {
        let distance = |a: &[f64], b: &[f64]| {
            (0..targets)
                .filter(|&j| !y[j].is_nan())
                .map(|j| (a[j] - b[j]).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        let draws = Vec::from_iter(draws.chunks(targets));
        let from_earlier =
            |k: usize| draws[..k].iter().map(|other| distance(draws[k], other)).sum::<f64>();
        (0..count)
            .map(|k| distance(draws[k], y) - from_earlier(k) / (count - 1) as f64)
            .sum::<f64>()
            / count as f64
    };
    let scores = Vec::from_iter(observed.iter_rows().zip(draws.iter_rows()).map(of_row));
    check_finite("losses", &scores).map(|()| scores)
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
