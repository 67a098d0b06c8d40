//! What a model can be asked about rows.

use crate::model::Task;
use crate::{Error, Uncertainty};

/// A question for [`Model::answer`](crate::Model::answer). Yes and the positive class are 1, and no is 0.
///
/// Of m targets, target j's k-th value is in column k·m + j.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Question<'a> {
    /// A ridge's prediction of each task, or the curve on its grid.
    Outputs,
    /// A ridge's prediction of the one task that is given for each row.
    OutputOf(&'a [usize]),
    /// A ridge's standard deviation of a new observation of each task.
    Deviations,
    /// That of the one task that is given for each row.
    DeviationOf(&'a [usize]),
    /// A ridge's [covariances](crate::RidgeModel::covariance), with a row for each task of each row.
    Covariance(Uncertainty),
    /// A ridge's [slopes](crate::RidgeModel::gradient).
    Gradient,
    /// Draws of a ridge's function at all rows together, without noise.
    FunctionDraws {
        /// How many.
        count: usize,
        /// The same seed gives the same draws.
        seed: u64,
    },
    /// The quantile of the targets' sum at each of these levels.
    Total(&'a [f64]),
    /// The quantiles of the sum over rows and targets, with a row for each total.
    TotalOverRows {
        /// The levels.
        levels: &'a [f64],
        /// For each row, the number of its total, from 0. Without it there is one.
        by: Option<&'a [usize]>,
    },
    /// The quantile at each of these levels.
    Quantiles(&'a [f64]),
    /// The expectile at each of these levels.
    Expectiles(&'a [f64]),
    /// The curve at each of these θ.
    Curve(&'a [f64]),
    /// The two ends of the central interval that holds this share.
    Interval(f64),
    /// The mean of the distribution or, under a user's own loss, that of h over the anchors.
    Mean,
    /// The probability of a target of at most the value that is given for each row.
    Cdf(&'a [f64]),
    /// The continuous ranked probability score of the target that is given for each row.
    Crps(&'a [f64]),
    /// Draws from the distribution, of all rows together.
    Draws {
        /// How many for each row.
        count: usize,
        /// The same seed gives the same draws.
        seed: u64,
    },
    /// The chance of lasting past each time. This and the next three are NaN past a survival model's follow-up.
    Survival {
        /// Counted from 0.
        times: &'a [f64],
        /// How long rows have lasted so far: none, one time for all, or one for each.
        lasted: &'a [f64],
    },
    /// The rate of events around each of these times.
    Hazard(&'a [f64]),
    /// The time by which each share of such rows have had their event.
    TimeQuantiles {
        /// The shares.
        levels: &'a [f64],
        /// As for `Survival`.
        lasted: &'a [f64],
    },
    /// The mean time to the event, counted up to each horizon. `Mean` counts up to the end of the follow-up.
    MeanTime {
        /// Counted from 0.
        horizons: &'a [f64],
        /// As for `Survival`.
        lasted: &'a [f64],
    },
    /// The likeliest class.
    Class,
    /// The probability of the positive class.
    Probability,
    /// The probability of each class.
    Probabilities,
    /// The class of least expected cost. The costs have a row for each true class, and in it one for each decision.
    CheapestClass(&'a [f64]),
    /// Whether each class is in a set that holds the true one with this probability.
    Sets(f64),
    /// The cheaper class at each of these θ.
    Decisions(&'a [f64]),
    /// The θ above which the row is an outlier.
    Level,
    /// Whether the row is an outlier at each of these θ.
    Outliers(&'a [f64]),
    /// h(x)(θ) at each of these θ, before rearrangement and calibration. A θ of several numbers has them side by side.
    Raw(&'a [f64]),
}

impl Question<'_> {
    /// The error of a model that cannot answer.
    pub(super) fn is_not_for(self, task: Task) -> Error {
        let subject = match self {
            Self::Outputs | Self::OutputOf(_) => "tasks",
            Self::Deviations | Self::DeviationOf(_) => "standard deviations",
            Self::Covariance(_) | Self::Gradient | Self::FunctionDraws { .. } => {
                "posterior of a function"
            }
            Self::Total(_) => "total of several targets",
            Self::Sets(_) => "sets of classes",
            Self::Expectiles(_) => "expectiles",
            Self::Curve(_) => "curves",
            Self::Quantiles(_) | Self::Interval(_) => "quantiles",
            Self::TotalOverRows { .. }
            | Self::Mean
            | Self::Cdf(_)
            | Self::Crps(_)
            | Self::Draws { .. } => "distribution",
            Self::Class
            | Self::Probability
            | Self::Probabilities
            | Self::CheapestClass(_)
            | Self::Decisions(_) => "classes",
            Self::Level | Self::Outliers(_) => "level sets",
            Self::Survival { .. }
            | Self::Hazard(_)
            | Self::TimeQuantiles { .. }
            | Self::MeanTime { .. } => "time to an event",
            Self::Raw(_) => "θ",
        };
        task.lacks(subject)
    }
}
