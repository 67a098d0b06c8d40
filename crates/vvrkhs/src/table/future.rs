//! The rows of a forecast: each series at the times to come.

use std::collections::HashSet;

use jiff::civil::{Date, date};
use jiff::{SignedDuration, Span};
use vvrkhs_kernels::internal::Phase;
use vvrkhs_solvers::internal::Timetable;

use super::zone::is_skipped;
use super::{Column, Encoding, Input, Result, Schema, Table, TableError, listed};

/// The most rows of a forecast.
const MOST_ROWS: usize = 50_000_000;
/// In days. The latest so many show on which weekdays, and at which hours, there are rows.
const RECENT_DAYS: f64 = 56.0;
/// 2⁵³, from which on whole numbers are rounded.
const EXACT_INTEGERS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
const EPOCH: Date = date(1970, 1, 1);

impl Schema {
    /// The table of every series at the next so many times, if those are all that the model reads.
    pub(crate) fn future(&self, timetable: Option<Timetable>, horizon: usize) -> Result<Table> {
        let (Some(timetable), Some(time)) = (timetable, self.time()) else {
            return Err(TableError::invalid(
                "only a default ridge or quantile model with a time column knows the times to come",
            ));
        };
        let inputs =
            || self.inputs.iter().zip(self.places()).map(|(input, place)| (input, place.start));
        let is_given = |input: &Input, column| {
            input.name == time.name
                || timetable.columns.contains(&column)
                || input.only_value().is_some()
        };
        let others = Vec::from_iter(
            inputs()
                .filter(|&(input, column)| !is_given(input, column))
                .map(|(input, _)| input.name.clone()),
        );
        if !others.is_empty() {
            return Err(TableError::invalid(format!(
                "the model also reads {}, so it needs a table of their future values",
                listed(&others)
            )));
        }
        let is_rounded = |key: usize| {
            timetable.names.iter().any(|name| (EXACT_INTEGERS..f64::MAX).contains(&name[key].abs()))
        };
        let rounded = (0..timetable.columns.len()).find(|&key| is_rounded(key));
        if let Some((input, _)) =
            rounded.and_then(|key| inputs().find(|x| x.1 == timetable.columns[key]))
        {
            return Err(TableError::invalid(format!(
                "`{}` names the series with more digits than a number keeps: fit again with it as categories",
                input.name
            )));
        }
        if horizon == 0 || horizon.saturating_mul(timetable.names.len()) > MOST_ROWS {
            return Err(TableError::invalid(format!(
                "the horizon is {horizon}, but a forecast has from 1 to {MOST_ROWS} rows"
            )));
        }
        let is_date = matches!(time.encoding, Encoding::Date { .. });
        // Each spring a local clock skips an hour, which is 60 steps of a minute.
        let zone =
            self.notations.get(&time.name).and_then(|notation| notation.clock.as_ref()?.zone());
        let spare = zone.as_ref().map_or(0, |_| {
            horizon / 300 + (1.0 / 24.0 / timetable.step).ceil().min(3600.0) as usize
        });
        let mut times = to_come(&timetable.times, timetable.step, horizon + spare, is_date);
        times.retain(|&time| {
            timetable.step >= 1.0 || zone.as_ref().is_none_or(|zone| !is_skipped(zone, time))
        });
        times.truncate(horizon);
        let column = |(input, column): (&Input, usize)| {
            let key = timetable.columns.iter().position(|&key| key == column);
            let code = |name: &[f64], at: f64| match key {
                _ if input.name == time.name => at,
                Some(key) => name[key],
                None => input.only_value().unwrap_or(f64::NAN),
            };
            let codes =
                timetable.names.iter().flat_map(|name| times.iter().map(|&at| code(name, at)));
            let cells = match input.labels() {
                None if matches!(input.encoding, Encoding::Date { .. }) => {
                    Column::dates(Vec::from_iter(codes))
                }
                Some(labels) => Column::texts(
                    codes.map(|code| labels.get(code as usize).map_or("", |label| &label.0)),
                ),
                None => Column::numbers(Vec::from_iter(
                    codes.map(|code| if code == f64::MAX { f64::NAN } else { code }),
                )),
            };
            (input.name.clone(), cells)
        };
        Table::from_columns(inputs().map(column))
    }
}

/// So many more times after these rising ones, which are mostly a `step` apart. Dates keep to their day of the month, or to
/// the weekdays and hours that lately had rows.
pub fn to_come(times: &[f64], step: f64, count: usize, is_date: bool) -> Vec<f64> {
    let last = times[times.len() - 1];
    if let Some(months) = is_date.then(|| by_months(times, step, count)).flatten() {
        return months;
    }
    // A step of an hour is no exact number of days.
    let step = if is_date { ((step * 864e5).round() / 864e5).max(1.0 / 864e5) } else { step };
    let slot = |time: f64| [Phase::DayOfWeek, Phase::TimeOfDay].map(|phase| phase.of(time) as u32);
    let recent = &times[times.partition_point(|&time| time <= last - RECENT_DAYS)..];
    let slots = HashSet::<_>::from_iter(recent.iter().map(|&time| slot(time)));
    // Times that keep to a week's timetable come back to each of its slots.
    let is_weekly = is_date && 2 * slots.len() <= recent.len();
    let all = || (1..).map(|k| last + f64::from(k) * step);
    let is_kept = |time: &f64| slots.contains(&slot(*time));
    let kept = Vec::from_iter(
        all().take(count.saturating_mul(50)).filter(is_kept).take(count * usize::from(is_weekly)),
    );
    if kept.len() == count { kept } else { all().take(count).collect() }
}

/// If the dates are whole months apart, and the latest are on one day of the month or on its last.
fn by_months(times: &[f64], step: f64, count: usize) -> Option<Vec<f64>> {
    let (months, last) =
        ((step / Phase::DayOfMonth.period()).round() as i64, times[times.len() - 1]);
    let keeps =
        |phase: Phase| times.iter().rev().take(12).all(|&time| phase.of(time) == phase.of(last));
    let is_at_end = keeps(Phase::DaysLeftInMonth) && Phase::DaysLeftInMonth.of(last) == 0.0;
    let start =
        EPOCH.checked_add(SignedDuration::try_from_secs_f64(last.floor() * 86_400.0).ok()?).ok()?;
    let later = |k: usize| {
        let day =
            start.checked_add(Span::new().try_months(months.checked_mul(k as i64)?).ok()?).ok()?;
        let day = if is_at_end { day.last_of_month() } else { day };
        Some(day.duration_since(EPOCH).as_secs_f64() / 86_400.0 + (last - last.floor()))
    };
    (months > 0 && (is_at_end || keeps(Phase::DayOfMonth)))
        .then(|| (1..=count).map(later).collect())?
}
