//! The few columns of a wide table that tell of the target on their own. Among thousands, each one's gradient is too faint
//! to move it against its prior, so they have to start ahead (Fan and Lv, 2008).

use super::runs::Runs;
use crate::defaults::screen::RELEVANT_COLUMNS;

/// For each order, its share of what the relevant ones explain. The shares add up to less than 1 if few are beyond doubt.
pub(super) fn shares(orders: &[Runs], residuals: &[Vec<f64>], is_seen: &[bool]) -> Vec<f64> {
    let best = |runs: &Runs| {
        residuals.iter().map(|each| squared_score(runs, each, is_seen)).fold(0.0, f64::max)
    };
    let scores = Vec::from_iter(orders.iter().map(best));
    let (tries, top) =
        ((orders.len() * residuals.len()) as f64, scores.iter().copied().fold(1.0, f64::max));
    let chance = |score: &f64| 1.0 / (1.0 + tries * (-score / 2.0).exp());
    let weights = Vec::from_iter(scores.iter().map(|score| chance(score) * (score / top).powi(2)));
    let total = weights.iter().sum::<f64>().max(RELEVANT_COLUMNS);
    weights.into_iter().map(|weight| weight / total).collect()
}

/// The rows times the squared correlation of the residuals with a number's ranks. Levels have no ranks, and get 0.
fn squared_score(runs: &Runs, residuals: &[f64], is_seen: &[bool]) -> f64 {
    let [mut count, mut ranks, mut values, mut rank_squares, mut value_squares, mut products] =
        [0.0; 6];
    for run in (0..runs.values.len()).filter(|_| !runs.axis.is_nominal()) {
        let rank = f64::from(runs.starts[run]) + f64::from(runs.starts[run + 1]);
        for value in runs.rows(run..run + 1).filter(|&row| is_seen[row]).map(|row| residuals[row]) {
            (count, ranks, values) = (count + 1.0, ranks + rank, values + value);
            (rank_squares, value_squares) =
                (rank_squares + rank * rank, value_squares + value * value);
            products += rank * value;
        }
    }
    let variances =
        (count * rank_squares - ranks * ranks) * (count * value_squares - values * values);
    if variances > 0.0 {
        count * (count * products - ranks * values).powi(2) / variances
    } else {
        0.0
    }
}
