//! Scores of class probabilities and of decisions. `true` is the positive class.

use serde::Serialize;

use super::losses::cost_of;
use super::{Rows, check, check_shares};
use crate::{Error, Matrix, Result};

/// How good the probabilities of the positive class are.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProbabilityScore {
    /// The mean squared difference between the probability and the class as 0 or 1.
    pub brier: f64,
    /// The mean of minus the logarithm of the observed class's probability, which counts as at least 10⁻¹⁵.
    pub log_loss: f64,
    /// The mean probability.
    pub predicted: f64,
    /// The share of positives, which should be near that.
    pub observed: f64,
    /// The area under the ROC curve. `None` if only one class was observed.
    pub auc: Option<f64>,
}

impl ProbabilityScore {
    /// Scores one probability for each observation.
    pub fn new(observed: &[bool], probabilities: &[f64], weights: Option<&[f64]>) -> Result<Self> {
        let curve = roc_curve(observed, probabilities, weights)?;
        let strip = |pair: &[RocPoint]| {
            (pair[0].specificity - pair[1].specificity)
                * (pair[0].sensitivity + pair[1].sensitivity)
                / 2.0
        };
        let rows = Rows::new(observed.len(), probabilities.len(), weights)?;
        Ok(Self {
            brier: rows.mean(|row| (probabilities[row] - f64::from(observed[row])).powi(2)),
            log_loss: rows.mean(|row| {
                -(probabilities[row] - f64::from(!observed[row])).abs().max(1e-15).ln()
            }),
            predicted: rows.mean(|row| probabilities[row]),
            observed: rows.mean(|row| f64::from(observed[row])),
            auc: (!curve.is_empty()).then(|| curve.windows(2).map(strip).sum()),
        })
    }
}

/// How good the decisions at one θ are. A missed positive costs c = (θ+1)/2, and a false alarm 1−c.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DecisionScore {
    /// The θ, from −1 to 1.
    pub theta: f64,
    /// The mean cost of a row.
    pub cost: f64,
    /// The share of right decisions.
    pub accuracy: f64,
    /// The share of positives that were found, if there were any.
    pub sensitivity: Option<f64>,
    /// The share of negatives that were cleared, if there were any.
    pub specificity: Option<f64>,
}

impl DecisionScore {
    /// Scores `decisions`, which has a column of 1 or 0 for each of `thetas`.
    pub fn for_each(
        observed: &[bool],
        decisions: &Matrix,
        thetas: &[f64],
        weights: Option<&[f64]>,
    ) -> Result<Vec<Self>> {
        if decisions.cols() != thetas.len() {
            let rule = format!("there are {} θ", thetas.len());
            return Err(Error::invalid(
                "the number of columns of decisions",
                decisions.cols(),
                rule,
            ));
        }
        let at = |(column, &theta): (usize, &f64)| {
            let decided: Vec<bool> = decisions.iter_rows().map(|row| row[column] == 1.0).collect();
            Self::new(observed, &decided, theta, weights)
        };
        thetas.iter().enumerate().map(at).collect()
    }

    /// Scores one decision for each observation.
    pub fn new(
        observed: &[bool],
        decided: &[bool],
        theta: f64,
        weights: Option<&[f64]>,
    ) -> Result<Self> {
        let rows = Rows::new(observed.len(), decided.len(), weights)?;
        check("theta", &[theta], "from −1 to 1", |theta| theta.abs() <= 1.0)?;
        let right = |row: usize| f64::from(observed[row] == decided[row]);
        let right_among =
            |class| rows.mean_where(|row| (observed[row] == class).then(|| right(row)));
        Ok(Self {
            theta,
            cost: rows.mean(|row| cost_of(observed[row], decided[row], theta)),
            accuracy: rows.mean(right),
            sensitivity: right_among(true),
            specificity: right_among(false),
        })
    }
}

/// What follows from calling every row positive whose probability is at least a threshold.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RocPoint {
    /// The threshold. It is infinite at the curve's first point.
    pub threshold: f64,
    /// The share of positives that are found.
    pub sensitivity: f64,
    /// The share of negatives that are cleared.
    pub specificity: f64,
}

/// The ROC curve, from the highest threshold down. It is empty if only one class was observed.
pub fn roc_curve(
    observed: &[bool],
    probabilities: &[f64],
    weights: Option<&[f64]>,
) -> Result<Vec<RocPoint>> {
    let rows = Rows::new(observed.len(), probabilities.len(), weights)?;
    check_shares("probabilities", probabilities)?;
    let mut order: Vec<usize> = (0..observed.len()).collect();
    order.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
    let mut passed = [0.0, 0.0];
    let mut steps = vec![(f64::INFINITY, passed)];
    for tied in order.chunk_by(|&a, &b| probabilities[a] == probabilities[b]) {
        tied.iter().for_each(|&row| passed[usize::from(observed[row])] += rows.weight(row));
        steps.push((probabilities[tied[0]], passed));
    }
    if passed.contains(&0.0) {
        return Ok(Vec::new());
    }
    let point = |(threshold, [negatives, positives]): (f64, [f64; 2])| RocPoint {
        threshold,
        sensitivity: positives / passed[1],
        specificity: 1.0 - negatives / passed[0],
    };
    Ok(steps.into_iter().map(point).collect())
}

/// Rows of similar probability, and how many of them were positive.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReliabilityBin {
    /// How many rows there are.
    pub rows: usize,
    /// Their mean probability.
    pub predicted: f64,
    /// The share of them that was positive.
    pub observed: f64,
}

/// Sorts the rows into `bins` equal ranges of probability, and describes each that is not empty.
pub fn reliability(
    observed: &[bool],
    probabilities: &[f64],
    bins: usize,
    weights: Option<&[f64]>,
) -> Result<Vec<ReliabilityBin>> {
    let rows = Rows::new(observed.len(), probabilities.len(), weights)?;
    check_shares("probabilities", probabilities)?;
    if !(1..=1000).contains(&bins) {
        return Err(Error::invalid("bins", bins, "must be from 1 to 1000"));
    }
    let describe = |bin| {
        let inside =
            |row: usize| ((probabilities[row] * bins as f64) as usize).min(bins - 1) == bin;
        Some(ReliabilityBin {
            rows: (0..observed.len()).filter(|&row| inside(row)).count(),
            predicted: rows.mean_where(|row| inside(row).then(|| probabilities[row]))?,
            observed: rows.mean_where(|row| inside(row).then(|| f64::from(observed[row])))?,
        })
    };
    Ok((0..bins).filter_map(describe).collect())
}
