//! The cycles of day, week and year that a column of dates can show.

use vvrkhs_kernels::ColumnKind;
use vvrkhs_kernels::internal::Phase;

use super::axis::{Axis, Shape};
use crate::defaults::cycles::{LEAST_CALENDAR_TURNS, SAME_PERIOD};

/// Those that the dates go round, in steps shorter than a turn.
pub(super) fn phases(kind: ColumnKind, values: &[f64]) -> Vec<Phase> {
    if kind != ColumnKind::Date {
        return Vec::new();
    }
    let mut dates = values.to_vec();
    dates.sort_by(f64::total_cmp);
    dates.dedup();
    let steps = || dates.windows(2).map(|pair| pair[1] - pair[0]);
    let (span, shortest) = (steps().sum::<f64>(), steps().fold(f64::INFINITY, f64::min));
    let shows = |phase: &Phase| {
        span >= LEAST_CALENDAR_TURNS * phase.period()
            && shortest < (1.0 - SAME_PERIOD) * phase.period()
            && dates.iter().any(|&date| phase.of(date) != phase.of(dates[0]))
    };
    Phase::ALL.into_iter().filter(shows).collect()
}

/// A circle for each phase among the axes, whose ramps do not join at the ends; and those `found` that are no such circle.
pub(super) fn with_circles(axes: &[Axis], mut found: Vec<Axis>) -> Vec<Axis> {
    for (column, phase) in axes.iter().filter_map(|axis| Some((axis.column, axis.phase?))) {
        let is_same = |period: f64| (period / phase.period() - 1.0).abs() < SAME_PERIOD;
        found.retain(|axis| {
            axis.column != column
                || !matches!(axis.shape, Shape::Cycle { period, .. } if is_same(period))
        });
        found.push(Axis::cycle(column, 0.0, phase.period()));
    }
    found
}
