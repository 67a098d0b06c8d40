//! Pinball loss, calibration and coverage.

use serde::Serialize;

use super::{Rows, check_finite, check_shares};
use crate::{Error, Matrix, Result};

/// How well predicted quantiles describe the observations.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QuantileScore {
    /// The pinball loss, averaged over the levels.
    pub pinball: f64,
    /// Each level, in the order given.
    pub levels: Vec<LevelScore>,
    /// Each central interval whose two ends are among the levels.
    pub intervals: Vec<IntervalScore>,
}

/// The score of one quantile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LevelScore {
    /// The level θ.
    pub level: f64,
    /// The mean of max(θr, (θ−1)r), where r is the observation less the quantile.
    pub pinball: f64,
    /// The share of observations at or below the quantile. It should be near θ.
    pub share_below: f64,
}

/// The score of a prediction interval.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct IntervalScore {
    /// The share of observations that it should hold.
    pub nominal: f64,
    /// The share that it holds, ends included.
    pub coverage: f64,
    /// Its mean width.
    pub width: f64,
}

impl QuantileScore {
    /// Scores `quantiles`, which has a row for each observation and a column for each level.
    pub fn new(
        observed: &[f64],
        quantiles: &Matrix,
        levels: &[f64],
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        let rows = Rows::new(observed.len(), quantiles.rows(), weights)?;
        check_finite("observed", observed)?;
        check_finite("quantiles", quantiles.as_slice())?;
        check_shares("levels", levels)?;
        if levels.is_empty() || levels.len() != quantiles.cols() {
            let rule = format!(
                "must be positive and that of the columns of quantiles, {}",
                quantiles.cols()
            );
            return Err(Error::invalid("the number of levels", levels.len(), rule));
        }
        let column =
            |index| (0..quantiles.rows()).map(|row| quantiles[(row, index)]).collect::<Vec<_>>();
        let (mut scores, mut intervals) = (Vec::new(), Vec::new());
        for (index, &level) in levels.iter().enumerate() {
            let residual = |row: usize| observed[row] - quantiles[(row, index)];
            scores.push(LevelScore {
                level,
                pinball: rows
                    .mean(|row| (level * residual(row)).max((level - 1.0) * residual(row))),
                share_below: rows.mean(|row| f64::from(residual(row) <= 0.0)),
            });
            if let Some(upper) = levels
                .iter()
                .position(|&upper| upper > level && (upper + level - 1.0).abs() < 1e-12)
            {
                // Rounding keeps 0.95 − 0.05 from showing as 0.8999999999999999.
                let nominal = ((levels[upper] - level) * 1e12).round() / 1e12;
                intervals.push(IntervalScore::new(
                    observed,
                    &column(index),
                    &column(upper),
                    nominal,
                    weights,
                )?);
            }
        }
        let pinball = scores.iter().map(|score| score.pinball).sum::<f64>() / levels.len() as f64;
        Ok(Self { pinball, levels: scores, intervals })
    }
}

impl IntervalScore {
    /// Scores the intervals from `lower` to `upper`, which should hold the share `nominal`.
    pub fn new(
        observed: &[f64],
        lower: &[f64],
        upper: &[f64],
        nominal: f64,
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        Rows::new(observed.len(), lower.len(), None)?;
        let rows = Rows::new(observed.len(), upper.len(), weights)?;
        check_finite("observed", observed)?;
        check_finite("lower", lower)?;
        check_finite("upper", upper)?;
        Ok(Self {
            nominal,
            coverage: rows
                .mean(|row| f64::from((lower[row]..=upper[row]).contains(&observed[row]))),
            width: rows.mean(|row| upper[row] - lower[row]),
        })
    }
}
