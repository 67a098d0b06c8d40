//! The θ-property: at each θ, about that share of ordinary rows should be flagged.

use serde::Serialize;

use super::{Rows, check_shares};
use crate::{Error, Matrix, Result};

/// How closely the share of rows flagged follows θ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LevelSetScore {
    /// The largest difference between a θ and its share.
    pub largest_gap: f64,
    /// Each θ, in the order given.
    pub levels: Vec<FlaggedShare>,
}

/// The share of rows that are outliers at one θ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FlaggedShare {
    /// The θ.
    pub theta: f64,
    /// The share.
    pub flagged: f64,
}

impl LevelSetScore {
    /// Scores `outliers`, which has a column of 1 or 0 for each of `thetas`.
    pub fn new(outliers: &Matrix, thetas: &[f64], weights: Option<&[f64]>) -> Result<Self> {
        let rows = Rows::new(outliers.rows(), outliers.rows(), weights)?;
        check_shares("thetas", thetas)?;
        check_shares("outliers", outliers.as_slice())?;
        if outliers.cols() != thetas.len() {
            let rule = format!("there are {} θ", thetas.len());
            return Err(Error::invalid("the number of columns of outliers", outliers.cols(), rule));
        }
        let share = |(index, &theta): (usize, &f64)| FlaggedShare {
            theta,
            flagged: rows.mean(|row| outliers[(row, index)]),
        };
        let levels: Vec<_> = thetas.iter().enumerate().map(share).collect();
        let largest_gap =
            levels.iter().map(|level| (level.flagged - level.theta).abs()).fold(0.0, f64::max);
        Ok(Self { largest_gap, levels })
    }
}
