//! Whether rare outcomes are as rare as predicted.

use serde::Serialize;

use super::{Rows, check_finite, check_shares};
use crate::Result;

/// One edge of the predictions. Counts are of rows at their mean weight.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TailScore {
    /// The quantile's level, or the probability that rows are beyond. One below ½ marks a lower tail.
    pub level: f64,
    /// How many rows it is about.
    pub rows: usize,
    /// How many rare outcomes the predictions lead one to expect. A point mass on a quantile makes that too many.
    pub expected: f64,
    /// How many there were.
    pub observed: f64,
}

impl TailScore {
    /// Counts the observations strictly beyond their quantiles at this level.
    pub fn of_quantiles(
        observed: &[f64],
        quantiles: &[f64],
        level: f64,
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        let rows = Rows::new(observed.len(), quantiles.len(), weights)?;
        check_finite("observed", observed)?;
        check_finite("quantiles", quantiles)?;
        check_shares("level", &[level])?;
        let is_beyond = |row: usize| {
            if level < 0.5 {
                observed[row] < quantiles[row]
            } else {
                observed[row] > quantiles[row]
            }
        };
        let count = observed.len() as f64;
        Ok(Self {
            level,
            rows: observed.len(),
            expected: count * level.min(1.0 - level),
            observed: count * rows.mean(|row| f64::from(is_beyond(row))),
        })
    }

    /// Counts the positives among rows given less than a low `level`, or the negatives among those given more than a high one.
    pub fn of_probabilities(
        observed: &[bool],
        probabilities: &[f64],
        level: f64,
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        let rows = Rows::new(observed.len(), probabilities.len(), weights)?;
        check_shares("probabilities", probabilities)?;
        check_shares("level", &[level])?;
        let rare = level < 0.5;
        let chance = |probability: f64| if rare { probability } else { 1.0 - probability };
        let is_beyond = |row: usize| chance(probabilities[row]) < chance(level);
        let total = |value: &dyn Fn(usize) -> f64| {
            observed.len() as f64 * rows.mean(|row| if is_beyond(row) { value(row) } else { 0.0 })
        };
        Ok(Self {
            level,
            rows: (0..observed.len()).filter(|&row| is_beyond(row)).count(),
            expected: total(&|row| chance(probabilities[row])),
            observed: total(&|row| f64::from(observed[row] == rare)),
        })
    }
}
