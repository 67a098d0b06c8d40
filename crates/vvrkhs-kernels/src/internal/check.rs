//! Argument checks whose errors name the argument, the value and the rule.

use crate::{Error, MatrixView, Result};

pub fn positive(name: &str, value: f64) -> Result<f64> {
    require(value > 0.0 && value.is_finite(), name, value, "it must be positive and finite")?;
    Ok(value)
}

pub fn non_negative(name: &str, value: f64) -> Result<f64> {
    require(value >= 0.0 && value.is_finite(), name, value, "it must be finite and at least 0")?;
    Ok(value)
}

pub fn number(name: &str, value: f64) -> Result<f64> {
    require(value.is_finite(), name, value, "it must be finite")?;
    Ok(value)
}

pub fn within(name: &str, value: f64, low: f64, high: f64) -> Result<f64> {
    if (low..=high).contains(&value) {
        return Ok(value);
    }
    Err(Error::invalid(name, value, format!("it must be from {low} to {high}")))
}

/// Checks that the ends are numbers, the lower first.
pub fn range(name: &str, [low, high]: [f64; 2]) -> Result<()> {
    let rule = "its lower end must not exceed its upper";
    if low <= high { Ok(()) } else { Err(Error::invalid(name, format!("{low} to {high}"), rule)) }
}

/// Checks that `value` is strictly between 0 and 1.
pub fn share(name: &str, value: f64) -> Result<f64> {
    require(value > 0.0 && value < 1.0, name, value, "it must be above 0 and below 1")?;
    Ok(value)
}

pub fn count(name: &str, value: usize, least: usize, most: usize) -> Result<usize> {
    match value {
        _ if value < least => {
            Err(Error::invalid(name, value, format!("it must be at least {least}")))
        }
        _ if value > most => Err(Error::invalid(name, value, format!("the limit is {most}"))),
        _ => Ok(value),
    }
}

/// Checks that a size equals `expected`, which is `source`'s.
pub fn size(name: &str, value: usize, expected: usize, source: &str) -> Result<()> {
    if value == expected {
        return Ok(());
    }
    Err(Error::invalid(name, value, format!("{source} is {expected}")))
}

pub fn require(holds: bool, name: &str, value: impl ToString, rule: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(name, value, rule)) }
}

/// Finds the first entry that is not `allowed`.
pub fn entries(
    name: &str,
    matrix: MatrixView<'_>,
    rule: &str,
    allowed: impl Fn(f64) -> bool,
) -> Result<()> {
    for i in 0..matrix.rows() {
        if let Some(j) = (0..matrix.cols()).find(|&j| !allowed(matrix.get(i, j))) {
            return Err(Error::entry(name, (i, j), matrix.get(i, j), rule));
        }
    }
    Ok(())
}

pub fn finite(name: &str, matrix: MatrixView<'_>) -> Result<()> {
    entries(name, matrix, "every entry must be finite", f64::is_finite)
}

/// Checks the size of an estimator's inputs. Kernels square them in units of their spread, which this limit leaves room for.
/// Whether NaN is a gap is for the kernel to say.
pub fn input_sizes(x: MatrixView<'_>) -> Result<()> {
    let rule = "an input must be finite, and between -1e100 and 1e100";
    entries("x", x, rule, |value| value.abs() <= 1e100 || value.is_nan())
}

/// Checks one finite, non-negative weight a row, not all zero, and returns their sum.
pub fn weights(weights: &[f64], rows: usize) -> Result<f64> {
    size("the number of weights", weights.len(), rows, "the number of rows")?;
    let rule = "weights must be finite and at least 0";
    entries("weights", weights.into(), rule, |w| w >= 0.0 && w.is_finite())?;
    let total: f64 = weights.iter().sum();
    let rule = "the weights must not all be zero, and their sum must be finite";
    require(total > 0.0 && total.is_finite(), "the sum of the weights", total, rule)?;
    Ok(total)
}

/// Turns an overflow in a result into an error.
pub fn computed(what: &str, values: &[f64]) -> Result<()> {
    if values.iter().all(|value| value.is_finite()) {
        return Ok(());
    }
    Err(Error::Numerical(format!("{what} overflowed or is undefined; rescale the data or kernel")))
}
