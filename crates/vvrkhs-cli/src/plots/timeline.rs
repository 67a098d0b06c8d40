//! The latest rows of a table with a time column, and times to come.

use vvrkhs::Matrix;
use vvrkhs::table::{Encoding, Observations, Schema};

use crate::chart::{Axis, Point};

/// More times than this would hide a cycle of a few steps.
const MOST_TIMES: usize = 240;
/// The future is one part for so many of the past that is shown.
const PAST_PARTS: usize = 4;

pub(super) struct Timeline {
    pub(super) axis: Axis,
    /// Inputs by rising time, and those times.
    pub(super) x: Matrix,
    pub(super) times: Vec<f64>,
    pub(super) rows: Vec<Point>,
    /// The last time observed, if `x` goes past it. It can where time is the only input.
    pub(super) future: Option<f64>,
}

impl Timeline {
    pub(super) fn of(schema: &Schema, seen: &Observations) -> Option<Self> {
        let (input, column) = (schema.time()?, seen.time?);
        let is_date = matches!(input.encoding(), Encoding::Date { .. });
        let mut order: Vec<usize> = (0..seen.x.rows()).collect();
        order.sort_by(|&a, &b| seen.x[(a, column)].total_cmp(&seen.x[(b, column)]));
        let mut past: Vec<f64> = order.iter().map(|&row| seen.x[(row, column)]).collect();
        past.dedup();
        let shown = &past[past.len().saturating_sub(MOST_TIMES)..];
        order.retain(|&row| seen.x[(row, column)] >= shown[0]);
        let (x, future) = if seen.x.cols() == 1 {
            let ahead = to_come(&past, shown.len() / PAST_PARTS, is_date);
            (Matrix::from_column([shown, &ahead].concat()), ahead.first().and(past.last().copied()))
        } else {
            (seen.x.select_rows(&order), None)
        };
        (shown.len() > 1).then(|| Self {
            axis: if is_date { Axis::dates(input.name()) } else { Axis::linear(input.name()) },
            times: x.column(column),
            x,
            rows: order.iter().map(|&row| (seen.x[(row, column)], seen.y[(row, 0)])).collect(),
            future,
        })
    }
}

/// About so many more times, spaced as the past was. Dates move by whole weeks or leap cycles if there are that many, so
/// that working days and firsts of months stay such.
fn to_come(past: &[f64], count: usize, is_date: bool) -> Vec<f64> {
    let last = past[past.len() - 1];
    let horizon = last - past[past.len() - 1 - count];
    let cycle = if horizon >= 28.0 * count as f64 { 1461.0 } else { 7.0 };
    let whole = cycle * (horizon / cycle).ceil();
    let shift = if is_date && whole <= last - past[0] { whole } else { horizon };
    past.iter().map(|time| time + shift).filter(|&time| time > last).take(count).collect()
}
