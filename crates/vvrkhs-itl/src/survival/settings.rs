//! The survival model's settings.

use serde::{Deserialize, Serialize};
use vvrkhs_solvers::internal::Times;
use vvrkhs_solvers::{Validation, setters};

/// The chance of lasting past every time, from one fit to rows of which many are not over yet. Hazards need not be
/// proportional.
///
/// A row of `y` holds the time at which the row was last seen, and 1 if that was its event or 0 if it was censored. With
/// [`late_entry`](Self::late_entry) or [`intervals`](Self::intervals), a column follows for each, in that order.
///
/// ```
/// # use vvrkhs_itl::SurvivalRegression;
/// let x: Vec<f64> = (0..200).map(|i| f64::from(i) / 100.0).collect();
/// // The study ends at time 5.
/// let lives = x.iter().map(|x| (x + (999.0 * x * x).sin()).exp());
/// let y: Vec<[f64; 2]> = lives.map(|life| [life.min(5.0), f64::from(life < 5.0)]).collect();
/// let chances = SurvivalRegression::new().fit(&x, &y)?.survival(&[0.2, 1.8], &[3.0, 9.0], &[])?;
/// assert!(chances[(0, 0)] < 0.3 && chances[(1, 0)] > 0.6 && chances[(1, 1)].is_nan());
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SurvivalRegression {
    late_entry: Option<bool>,
    intervals: Option<bool>,
    pub(super) increasing: Option<Vec<usize>>,
    pub(super) decreasing: Option<Vec<usize>>,
    pub(super) validation: Option<Validation>,
    pub(super) seed: Option<u64>,
    pub(super) keep_rows: Option<bool>,
}

impl SurvivalRegression {
    /// Settings for rows that are followed from time 0, and whose events have exact times.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Whether `y` has a column for the time at which each row came under observation, having lasted until then.
        late_entry: bool,
        /// Whether `y` has a column for the last time before its event at which each row was seen. The event is then
        /// known only to lie between that and the row's time. A gap there means an exact time.
        intervals: bool,
        /// The columns, counted from 0, with which no chance of lasting may fall.
        increasing: impl Into<Vec<usize>>,
        /// Those with which none may rise.
        decreasing: impl Into<Vec<usize>>,
        /// How rows are held out. By default it is a fifth of them, in whole groups if there are any.
        validation: Validation,
        /// Seeds folds and subsets.
        seed: u64,
        /// Whether the model stores its training rows, and not blends of them, which may be a little more accurate.
        keep_rows: bool,
    }

    pub(super) fn times(&self) -> Times {
        Times { late_entry: self.late_entry == Some(true), intervals: self.intervals == Some(true) }
    }
}
