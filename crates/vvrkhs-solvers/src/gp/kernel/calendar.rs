//! The cycles of day, week, month and year that a column of dates can show.

use vvrkhs_kernels::ColumnKind;
use vvrkhs_kernels::internal::stats::Sorted;
use vvrkhs_kernels::internal::{Phase, robust};

use super::axis::{Axis, Shape};
use super::cycles::is_harmonic;
use crate::defaults::cycles::{LEAST_CALENDAR_TURNS, LEAST_MONTHS, MONTHLY_STEP, SAME_PERIOD};
use crate::gp::series::Season;

/// Those that the dates go round, in steps shorter than a turn.
pub(super) fn phases(kind: ColumnKind, values: &[f64]) -> Vec<Phase> {
    if kind != ColumnKind::Date || values.is_empty() {
        return Vec::new();
    }
    let mut dates = Sorted::new(values, &vec![1.0; values.len()]).values;
    let [low, high] = robust::fences(&dates, &vec![1.0; dates.len()], 1.5);
    dates.retain(|date| (low..=high).contains(date));
    let mut steps = Vec::from_iter(dates.windows(2).map(|pair| pair[1] - pair[0]));
    steps.sort_by(f64::total_cmp);
    let span = steps.iter().sum::<f64>();
    let shows = |phase: &Phase| {
        let turns = if phase.is_monthly() { LEAST_MONTHS } else { LEAST_CALENDAR_TURNS };
        span >= turns * phase.period()
            && steps[0] < (1.0 - SAME_PERIOD) * phase.period()
            && (!phase.is_monthly() || steps[steps.len() / 2] <= MONTHLY_STEP)
            && dates.iter().any(|&date| phase.of(date) != phase.of(dates[0]))
    };
    Phase::ALL.into_iter().filter(shows).collect()
}

/// A circle for each phase among the axes, whose ramps do not join at the ends; and those `found` that no phase explains.
pub(super) fn with_circles(axes: &[Axis], mut found: Vec<Axis>) -> Vec<Axis> {
    let phases = || axes.iter().filter_map(|axis| Some((axis.column, axis.phase?)));
    for (column, phase) in phases() {
        let is_part = |axis: &Axis| matches!(axis.shape, Shape::Cycle { period, .. } if is_harmonic(period, phase.period()));
        found.retain(|axis| axis.column != column || !is_part(axis));
    }
    let circles = phases().filter(|(_, phase)| !phase.is_monthly());
    found.extend(circles.map(|(column, phase)| Axis::cycle(column, 0.0, phase.period())));
    found
}

/// The cycles of the time, which is the first axis's column.
pub(super) fn seasons(axes: &[Axis]) -> Vec<Season> {
    let season = |axis: &Axis| {
        let Shape::Cycle { origin, period } = axis.shape else { return None };
        let phase = Phase::ALL.into_iter().find(|phase| phase.period() == period);
        (axis.column == axes[0].column).then_some(Season { phase, origin, period })
    };
    axes.iter().filter_map(season).collect()
}
