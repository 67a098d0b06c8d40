//! The latest rows of each series in a table with a time column, and times to come.

use vvrkhs::solvers::internal::Timetable;
use vvrkhs::table::{Encoding, Observations, Schema, to_come};
use vvrkhs::{Error, Matrix, Result};

use crate::chart::{Axis, Point};

/// More times than this would hide a cycle of a few steps.
const MOST_TIMES: usize = 240;
/// The future is one part for so many of the past that is shown.
const PAST_PARTS: usize = 4;
/// Three rows of three.
const MOST_SERIES: usize = 9;

pub(super) struct Timeline {
    /// Empty if the table is one series.
    pub(super) name: String,
    pub(super) axis: Axis,
    /// Inputs by rising time, and those times.
    pub(super) x: Matrix,
    pub(super) times: Vec<f64>,
    pub(super) rows: Vec<Point>,
    /// The last time observed, if `x` goes past it. It can where time and series are the only inputs.
    pub(super) future: Option<f64>,
}

impl Timeline {
    /// Of the series that are `asked` for, or else of the first few, with the number of series that the rows have.
    pub(super) fn of_each(
        (schema, seen): (&Schema, &Observations),
        timetable: Option<Timetable>,
        asked: &[String],
    ) -> Result<(Vec<Self>, usize)> {
        let keys = timetable.as_ref().map_or(&[][..], |timetable| &timetable.columns);
        let inputs = || {
            schema
                .inputs()
                .iter()
                .zip(schema.places())
                .filter(|(_, place)| keys.contains(&place.start))
        };
        let name = |row: &[f64]| {
            let parts = inputs().map(|(input, place)| match (input.labels(), row[place.start]) {
                (_, code) if code.is_nan() => "(no name)".into(),
                (Some(labels), code) => {
                    labels.get(code as usize).map_or("(new)".into(), |label| label.0.clone())
                }
                (None, code) => format!("{} {code}", input.name()),
            });
            Vec::from_iter(parts).join(" / ")
        };
        let names = Vec::from_iter(seen.x.iter_rows().map(name));
        let mut all = names.clone();
        all.sort_unstable();
        all.dedup();
        if let Some(unknown) = asked.iter().find(|name| !all.contains(name)) {
            let known = if keys.is_empty() {
                "the model has one series".into()
            } else {
                format!("the first is `{}`", all[0])
            };
            return Err(Error::invalid(
                "--series",
                unknown,
                format!("no row is of that series; {known}"),
            ));
        }
        let of_series = |name: &String| {
            let rows =
                seen.select(&Vec::from_iter((0..names.len()).filter(|&row| names[row] == *name)));
            Self::of(name, (schema, &rows), timetable.as_ref())
        };
        let shown = if asked.is_empty() { &all[..all.len().min(MOST_SERIES)] } else { asked };
        Ok((shown.iter().filter_map(of_series).collect(), all.len()))
    }

    fn of(
        name: &str,
        (schema, seen): (&Schema, &Observations),
        timetable: Option<&Timetable>,
    ) -> Option<Self> {
        let (input, column) = (schema.time()?, seen.time?);
        let is_date = matches!(input.encoding(), Encoding::Date { .. });
        let mut order: Vec<usize> = (0..seen.x.rows()).collect();
        order.sort_by(|&a, &b| seen.x[(a, column)].total_cmp(&seen.x[(b, column)]));
        let mut past: Vec<f64> = order.iter().map(|&row| seen.x[(row, column)]).collect();
        past.dedup();
        let shown =
            Some(&past[past.len().saturating_sub(MOST_TIMES)..]).filter(|shown| shown.len() > 1)?;
        order.retain(|&row| seen.x[(row, column)] >= shown[0]);
        let (mut x, mut future) = (seen.x.select_rows(&order), None);
        if x.cols() == 1 + timetable.map_or(0, |timetable| timetable.columns.len()) {
            let mut steps = Vec::from_iter(shown.windows(2).map(|pair| pair[1] - pair[0]));
            steps.sort_by(f64::total_cmp);
            let ahead = to_come(&past, steps[steps.len() / 2], shown.len() / PAST_PARTS, is_date);
            let times = [shown, &ahead].concat();
            x = Matrix::from_fn(times.len(), x.cols(), |i, c| {
                if c == column { times[i] } else { x[(0, c)] }
            });
            future = ahead.first().and(past.last().copied());
        }
        Some(Self {
            name: name.into(),
            axis: if is_date { Axis::dates(input.name()) } else { Axis::linear(input.name()) },
            times: x.column(column),
            x,
            rows: order.iter().map(|&row| (seen.x[(row, column)], seen.y[(row, 0)])).collect(),
            future,
        })
    }
}
