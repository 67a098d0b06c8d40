//! The checks that assumptions need, beside those that the workspace shares.

pub(crate) use vvrkhs_kernels::internal::check::{
    count, entries, finite, require, share, size, within,
};
use vvrkhs_kernels::{Error, Result};

/// Within these limits no formula overflows.
const SMALLEST: f64 = 1e-60;
const LARGEST: f64 = 1e60;

pub(crate) fn constant(name: &str, value: f64) -> Result<f64> {
    let rule = "it must be positive (from 1e-60 to 1e60)";
    require((SMALLEST..=LARGEST).contains(&value), name, format_args!("{value:?}"), rule)?;
    Ok(value)
}

pub(crate) fn constant_or_zero(name: &str, value: f64) -> Result<f64> {
    let rule = "it must be from 0 to 1e60";
    require((0.0..=LARGEST).contains(&value), name, format_args!("{value:?}"), rule)?;
    Ok(value)
}

pub(crate) fn at_least_one(name: &str, value: u64) -> Result<u64> {
    require(value >= 1, name, value, "it must be at least 1")?;
    Ok(value)
}

pub(crate) fn delta(value: f64) -> Result<f64> {
    share("delta", value)
}

pub(crate) fn given<T>(name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::invalid(name, "missing", "it must be given"))
}

/// Checks that `value` is given and passes `check`.
pub(crate) fn required<T>(
    name: &str,
    value: Option<T>,
    check: fn(&str, T) -> Result<T>,
) -> Result<T> {
    check(name, given(name, value)?)
}
