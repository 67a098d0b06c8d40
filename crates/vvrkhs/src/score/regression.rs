//! Errors of point predictions.

use serde::Serialize;

use super::{Rows, check, check_finite, no_rows};
use crate::Result;

/// The errors of one output's predictions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RegressionScore {
    /// How many rows were observed.
    pub rows: usize,
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// The mean of the prediction less the observation.
    pub bias: f64,
    /// One less the mean squared error over the observations' variance. `None` if they are all equal.
    pub r2: Option<f64>,
}

impl RegressionScore {
    /// Scores the rows whose observation is not NaN.
    pub fn new(observed: &[f64], predicted: &[f64], weights: Option<&[f64]>) -> Result<Self> {
        let rows = Rows::new(observed.len(), predicted.len(), weights)?;
        check("observed", observed, "finite, or NaN if missing", |value| !value.is_infinite())?;
        check_finite("predicted", predicted)?;
        let present = || observed.iter().filter(|value| !value.is_nan());
        let mean = |value: &dyn Fn(f64, f64) -> f64| {
            let mean = rows.mean_where(|row| {
                (!observed[row].is_nan()).then(|| value(observed[row], predicted[row]))
            });
            mean.ok_or_else(no_rows)
        };
        // Centring on the first observation gives a constant target a variance of exactly zero.
        let origin = present().next().copied().unwrap_or_default();
        let centre = mean(&|y, _| y - origin)?;
        let variance = mean(&|y, _| (y - origin - centre).powi(2))?;
        let squared_error = mean(&|y, f| (y - f).powi(2))?;
        Ok(Self {
            rows: present().count(),
            rmse: squared_error.sqrt(),
            mae: mean(&|y, f| (y - f).abs())?,
            bias: mean(&|y, f| f - y)?,
            r2: (variance > 0.0).then(|| 1.0 - squared_error / variance),
        })
    }
}
