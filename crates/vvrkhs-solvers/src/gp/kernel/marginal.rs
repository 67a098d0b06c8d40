//! The marginal distributions of a table's columns, which place the knots of its axes.

use vvrkhs_kernels::ColumnKind;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::internal::{Phase, parallel, robust};

use super::axis::{Axis, Shape, heights};
use super::calendar;
use crate::rows::{Rounding, Sample};

/// The marginal distribution of a column or of a phase of it, from which axes of any fineness are cut.
pub(super) struct Marginal {
    pub(super) column: usize,
    phase: Option<Phase>,
    kind: Kind,
}

enum Kind {
    Amounts(Amounts),
    Gap,
    Levels(Vec<f64>),
}

pub(super) struct Amounts {
    pub(super) sorted: Sorted,
    /// Those that a few wild values do not decide.
    pub(super) mean: f64,
    pub(super) deviation: f64,
    pub(super) is_time: bool,
    /// No knot lies at a single row's value.
    rounding: Rounding,
}

/// Of the columns that vary. Time comes first, and an exposure has none.
pub(super) fn marginals(sample: &Sample) -> Vec<Marginal> {
    let others = (0..sample.x.cols())
        .filter(|&column| ![sample.time, sample.exposure].contains(&Some(column)));
    let columns = Vec::from_iter(sample.time.into_iter().chain(others));
    let firsts = sample.firsts();
    parallel::map(columns.len(), |k| of_column(sample, columns[k], &firsts))
        .into_iter()
        .flatten()
        .collect()
}

fn of_column(sample: &Sample, column: usize, firsts: &[bool]) -> Vec<Marginal> {
    let cells = || sample.x.iter_rows().map(|row| row[column]);
    let (values, weights) = present(sample, column);
    // One stray date would squeeze all other times together.
    let bulk = (sample.time == Some(column))
        .then(|| robust::clipped(&values, robust::fences(&values, &weights, 0.5)));
    let sorted = Sorted::new(bulk.as_ref().unwrap_or(&values), &weights);
    let has_gaps = values.len() < sample.rows();
    let marginal = |phase, kind| Marginal { column, phase, kind };
    if sample.kind(column) == ColumnKind::Category {
        let varies = sorted.values.len() + usize::from(has_gaps) > 1;
        return Vec::from_iter(varies.then(|| marginal(None, Kind::Levels(sorted.values))));
    }
    let mut found = Vec::new();
    if sorted.values.len() > 1 {
        let rounding = Rounding::of_firsts(cells(), firsts);
        found.push(marginal(None, Kind::amounts(sorted, rounding, sample.time == Some(column))));
    }
    for phase in calendar::phases(sample.kind(column), &values) {
        let values = Vec::from_iter(values.iter().map(|&date| phase.of(date)));
        let rounding = Rounding::of_firsts(cells().map(|date| phase.of(date)), firsts);
        found.push(marginal(
            Some(phase),
            Kind::amounts(Sorted::new(&values, &weights), rounding, false),
        ));
    }
    found.extend((has_gaps && !values.is_empty()).then(|| marginal(None, Kind::Gap)));
    found
}

impl Kind {
    fn amounts(sorted: Sorted, rounding: Rounding, is_time: bool) -> Self {
        let (mean, deviation) = robust::input_moments(&sorted.values, &sorted.masses());
        Self::Amounts(Amounts { sorted, mean, deviation, is_time, rounding })
    }
}

impl Marginal {
    /// Its own values, if they are numbers.
    pub(super) fn amounts(&self) -> Option<&Amounts> {
        if let (Kind::Amounts(amounts), None) = (&self.kind, self.phase) {
            Some(amounts)
        } else {
            None
        }
    }

    /// The ramps of its [`axis`](Self::axis), near enough. Time has one: a warp learned on the past would say nothing
    /// of the future.
    pub(super) fn ramps(&self, most: usize) -> usize {
        // A pay day is one day, so a month needs more knots than a curve does.
        let most = if self.phase.is_some_and(Phase::is_monthly) { 3 * most } else { most };
        match &self.kind {
            Kind::Amounts(amounts) if !amounts.is_time => most.min(amounts.sorted.values.len() - 1),
            Kind::Amounts(_) | Kind::Gap => 1,
            Kind::Levels(_) => 0,
        }
    }

    /// A column of numbers with each value as a level.
    pub(super) fn as_levels(&self) -> Option<Self> {
        let kind = Kind::Levels(self.amounts()?.sorted.values.clone());
        Some(Self { kind, ..*self })
    }

    pub(super) fn axis(&self, most_ramps: usize) -> Axis {
        let (shape, widths) = match &self.kind {
            Kind::Amounts(amounts) => amounts.ramps(self.ramps(most_ramps)),
            Kind::Gap => (Shape::Gap, vec![1.0]),
            Kind::Levels(codes) => {
                (Shape::Levels { codes: codes.clone() }, vec![1.0; codes.len() + 1])
            }
        };
        Axis { column: self.column, phase: self.phase, shape, widths }
    }
}

impl Amounts {
    /// Most knots follow the rows. A quarter follow the distinct values, so that a column that is mostly 0 has some.
    fn ramps(&self, count: usize) -> (Shape, Vec<f64>) {
        let (sorted, last) = (&self.sorted, self.sorted.values.len() - 1);
        // The slack keeps a tie from being settled by rounding.
        let at_share =
            |share: f64| sorted.shares.partition_point(|&below| below < share - 1e-9).min(last);
        let by_value = if last > count { count.div_ceil(4) } else { last };
        let by_row = count - by_value;
        let mut chosen = Vec::from_iter((0..=by_value).map(|k| k * last / by_value));
        chosen.extend((1..by_row).map(|k| at_share(k as f64 / by_row as f64)));
        chosen.sort_unstable();
        chosen.dedup();
        let below = |k: usize| k.checked_sub(1).map_or(0.0, |k| sorted.shares[k]);
        let rank = |k: usize| below(k).midpoint(sorted.shares[k]);
        // Half way between the ranks and the values, both of deviation 1.
        let width = |pair: &[usize]| {
            let step = (sorted.values[pair[1]] - sorted.values[pair[0]]) / self.deviation;
            (12f64.sqrt() * (rank(pair[1]) - rank(pair[0]))).midpoint(step.min(2.0))
        };
        let rounded = |k: usize| self.rounding.outward(sorted.values[k]);
        let knots = Vec::from_iter(chosen.iter().map(|&k| rounded(k)));
        let mut widths = Vec::from_iter(chosen.windows(2).map(width));
        let heights = heights(&widths);
        let warped = sorted.values.iter().map(|&value| stats::interpolate(&knots, &heights, value));
        // A rare flag has a small deviation, but its two values are no further apart for that.
        let unit = match last {
            1 => heights[1] / 1.5,
            _ => stats::moments(&Vec::from_iter(warped), &sorted.masses()).1,
        };
        widths.iter_mut().for_each(|width| *width /= unit);
        (Shape::Ramps { knots, fill: rounded(at_share(0.5)) }, widths)
    }
}

/// A column's values that are not gaps, and their weights.
fn present(sample: &Sample, column: usize) -> (Vec<f64>, Vec<f64>) {
    let cells = sample.x.iter_rows().map(|row| row[column]).zip(sample.weights.iter().copied());
    cells.filter(|(value, _)| !value.is_nan()).unzip()
}
