//! Fixed dates, such as 25 December, on which the target departs from the days around it year after year.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{ColumnMap, Phase};

use super::Patterns;
use super::runs::robust_deviation;
use crate::defaults::screen::{NEAR_DAYS, ODDS, RULES};

/// Adds a feature for each, from a column of dates and the residuals of the rows that `is_seen`.
pub(super) fn add(
    (x, column): (&Matrix, usize),
    residuals: &[f64],
    is_seen: &[bool],
    patterns: &mut Patterns,
) {
    let rows = (0..x.rows()).filter(|&row| is_seen[row] && !x[(row, column)].is_nan());
    let mut rows = Vec::from_iter(rows.map(|row| (x[(row, column)].floor(), residuals[row])));
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let of_day = |run: &[(f64, f64)]| {
        (run[0].0, run.iter().map(|row| row.1).sum::<f64>() / run.len() as f64)
    };
    let (days, means): (Vec<f64>, Vec<f64>) = rows.chunk_by(|a, b| a.0 == b.0).map(of_day).unzip();
    // With sparser dates, a date's neighbours are in another part of the season.
    let departure = |k: usize| {
        let near = k.saturating_sub(NEAR_DAYS)..days.len().min(k + NEAR_DAYS + 1);
        let mut around = means[near.clone()].to_vec();
        around.sort_by(f64::total_cmp);
        let is_daily = days[near.end - 1] - days[near.start] <= 4.0 * NEAR_DAYS as f64;
        is_daily.then(|| (Phase::DayOfYear.of(days[k]), means[k] - around[around.len() / 2]))
    };
    let mut departures = Vec::from_iter((0..days.len()).filter_map(departure));
    let deviation = robust_deviation(&Vec::from_iter(departures.iter().map(|day| day.1)));
    departures.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    // The year that departs most is left out, so that one stray value makes no holiday.
    let of_date = |years: &[(f64, f64)]| {
        let total: f64 = years.iter().map(|year| year.1).sum();
        let others = total - years[if total < 0.0 { 0 } else { years.len() - 1 }].1;
        let score = total.signum() * others / ((years.len() - 1) as f64).sqrt() / deviation;
        (score > (2.0 * (ODDS * 366.0).ln()).sqrt()).then_some((
            score,
            years[0].0,
            total / years.len() as f64,
        ))
    };
    let dates = departures.chunk_by(|a, b| a.0 == b.0).filter(|years| years.len() > 1);
    let mut dates = Vec::from_iter(dates.filter_map(of_date));
    dates.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, date, jump) in dates.into_iter().take(RULES) {
        let features = &mut patterns.features;
        features.maps.push(ColumnMap::Curve {
            column,
            phase: Some(Phase::DayOfYear),
            coordinate: features.dimension,
            knots: vec![date - 1.0, date, date + 1.0],
            values: Matrix::from_column(vec![0.0, 1.0, 0.0]),
            slopes: Matrix::zeros(2, 1),
            gap: vec![0.0],
        });
        features.dimension += 1;
        features.bounds.push([0.0, 1.0]);
        patterns.variances.push(jump * jump);
    }
}
