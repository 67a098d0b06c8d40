//! How well predictions match observations.
//!
//! Each score takes optional sample weights, and is a weighted mean over the rows. All of them serialise.
//!
//! ```
//! use vvrkhs::score::RegressionScore;
//!
//! let score = RegressionScore::new(&[1.0, 2.0, 6.0], &[1.0, 3.0, 4.0], None)?;
//! assert_eq!(score.mae, 1.0);
//! # Ok::<(), vvrkhs::Error>(())
//! ```

mod classes;
mod level_sets;
pub mod losses;
mod multi_class;
mod quantiles;
mod regression;
mod tails;

pub use classes::{
    DecisionScore, ProbabilityScore, ReliabilityBin, RocPoint, reliability, roc_curve,
};
pub use level_sets::{FlaggedShare, LevelSetScore};
pub use multi_class::{MultiClassScore, SetScore};
pub use quantiles::{IntervalScore, LevelScore, QuantileScore};
pub use regression::RegressionScore;
pub use tails::TailScore;

use crate::{Error, Result};

/// The range in which the share observed among `rows` independent rows falls 95 times in 100, if `share` is the true one.
///
/// It is the normal approximation, and unequal weights count as fewer rows.
pub fn chance_range(share: f64, rows: usize, weights: Option<&[f64]>) -> (f64, f64) {
    let effective = |weights: &[f64]| {
        weights.iter().sum::<f64>().powi(2) / weights.iter().map(|w| w * w).sum::<f64>()
    };
    let reach = 1.96 * (share * (1.0 - share) / weights.map_or(rows as f64, effective)).sqrt();
    ((share - reach).max(0.0), (share + reach).min(1.0))
}

/// The rows being scored, with weights that have been checked.
#[derive(Clone, Copy)]
struct Rows<'a> {
    count: usize,
    weights: Option<&'a [f64]>,
}

impl<'a> Rows<'a> {
    fn new(observed: usize, predicted: usize, weights: Option<&'a [f64]>) -> Result<Self> {
        for (what, count) in
            [("predictions", predicted), ("weights", weights.map_or(observed, <[f64]>::len))]
        {
            if count != observed {
                return Err(Error::invalid(
                    &format!("the number of {what}"),
                    count,
                    format!("there are {observed} observations"),
                ));
            }
        }
        check("weights", weights.unwrap_or_default(), "finite and not negative", |w| {
            (0.0..f64::INFINITY).contains(&w)
        })?;
        let rows = Self { count: observed, weights };
        rows.mean_where(|_| Some(0.0)).map(|_| rows).ok_or_else(no_rows)
    }

    fn weight(self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    fn mean(self, value: impl Fn(usize) -> f64) -> f64 {
        self.mean_where(|row| Some(value(row))).expect("some row has weight")
    }

    /// The mean over the rows that have a value, unless their weights sum to 0.
    fn mean_where(self, value: impl Fn(usize) -> Option<f64>) -> Option<f64> {
        let terms = (0..self.count).filter_map(|row| Some((value(row)?, self.weight(row))));
        let (sum, total) = terms.fold((0.0, 0.0), |(sum, total), (value, weight)| {
            (sum + weight * value, total + weight)
        });
        (total > 0.0).then(|| sum / total)
    }
}

fn no_rows() -> Error {
    Error::invalid("the number of observed rows with any weight", 0, "a score needs one")
}

fn check(name: &str, values: &[f64], rule: &str, holds: impl Fn(f64) -> bool) -> Result<()> {
    match values.iter().position(|value| !holds(*value)) {
        Some(index) => Err(Error::invalid(
            &format!("{name}[{index}]"),
            values[index],
            format!("must be {rule}"),
        )),
        None => Ok(()),
    }
}

fn check_finite(name: &str, values: &[f64]) -> Result<()> {
    check(name, values, "finite", f64::is_finite)
}

fn check_shares(name: &str, values: &[f64]) -> Result<()> {
    check(name, values, "from 0 to 1", |value| (0.0..=1.0).contains(&value))
}
