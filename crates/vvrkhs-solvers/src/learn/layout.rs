//! The axes of a table, the place of each row on them, and weights for their ramps and levels.

use std::f64::consts::TAU;
use std::ops::Range;

use vvrkhs_kernels::internal::{ColumnMap, Embedding};

use super::axis::{Axis, Place, Shape, heights};
use super::parameters::Parameters;
use crate::defaults::learning::{MOST_LEVELS, Prior};
use crate::rows::Sample;

pub(super) struct Layout {
    pub(super) axes: Vec<Axis>,
    /// For each axis, each row's place.
    pub(super) places: Vec<Vec<Place>>,
    pub(super) columns: usize,
    takes_gaps: bool,
}

impl Layout {
    pub(super) fn new(sample: &Sample, axes: Vec<Axis>) -> Self {
        let of_axis = |axis: &Axis| sample.x.iter_rows().map(|row| axis.place_of(row)).collect();
        let (columns, takes_gaps) = (sample.x.cols(), sample.kinds.is_some());
        Self { places: axes.iter().map(of_axis).collect(), axes, columns, takes_gaps }
    }

    /// The number of columns that vary, and at least 1.
    pub(super) fn dimension(&self) -> f64 {
        let mut columns: Vec<usize> = self.axes.iter().map(|axis| axis.column).collect();
        columns.sort_unstable();
        columns.dedup();
        columns.len().max(1) as f64
    }

    /// How many ramps or levels of each of the first so many axes get a parameter.
    pub(super) fn own_counts(&self, axes: usize) -> Vec<usize> {
        let count =
            |axis: &Axis| if axis.widths.len() <= MOST_LEVELS { axis.widths.len() } else { 0 };
        self.axes[..axes].iter().map(count).collect()
    }

    /// For the rows of a block: each ramp's weighted sum, or each level's weight.
    pub(super) fn values(&self, axis: usize, weights: &[f64], rows: &[usize]) -> Vec<f64> {
        let places = rows.iter().map(|&row| self.places[axis][row]);
        if self.axes[axis].is_nominal() {
            return places.map(|place| weights[place.index]).collect();
        }
        let heights = heights(weights);
        places.map(|place| place.height(&heights)).collect()
    }

    /// From a gradient in those [`values`](Self::values) to one in the weights.
    pub(super) fn pull_back(&self, axis: usize, rows: &[usize], slopes: &[f64]) -> Vec<f64> {
        let count = self.axes[axis].widths.len();
        let (mut whole, mut partly) = (vec![0.0; count], vec![0.0; count]);
        for (&row, slope) in rows.iter().zip(slopes) {
            let Place { index, fraction } = self.places[axis][row];
            whole[index] += slope;
            partly[index] += fraction * slope;
        }
        if self.axes[axis].is_nominal() {
            return whole;
        }
        let mut above = 0.0;
        for (partly, whole) in partly.iter_mut().zip(whole).rev() {
            *partly += above;
            above += whole;
        }
        partly
    }

    /// The rows' dense coordinates on an axis, one vector for each.
    pub(super) fn coordinates(
        &self,
        axis: usize,
        weights: &[f64],
        rows: &[usize],
    ) -> Vec<Vec<f64>> {
        let circle = |along: fn(f64) -> f64| {
            let turns = rows.iter().map(|&row| self.places[axis][row].fraction);
            turns
                .map(|turn| if turn.is_nan() { 0.0 } else { weights[0] * along(TAU * turn) })
                .collect()
        };
        match self.axes[axis].shape {
            Shape::Ramps { .. } | Shape::Gap => vec![self.values(axis, weights, rows)],
            Shape::Levels { .. } => Vec::new(),
            Shape::Cycle { .. } => vec![circle(f64::cos), circle(f64::sin)],
        }
    }

    /// The rows' levels, as numbers that vector loops can compare.
    pub(super) fn levels(&self, axis: usize, rows: &[usize]) -> Vec<f64> {
        rows.iter().map(|&row| self.places[axis][row].index as f64).collect()
    }

    pub(super) fn embedding(&self, dimension: usize, maps: Vec<ColumnMap>) -> Embedding {
        Embedding { columns: self.columns, dimension, maps, takes_gaps: self.takes_gaps }
    }
}

/// A number for each ramp or level: its own part, plus its axis's, plus one for all. So a ramp that few rows
/// inform follows its column, and a column follows the table.
pub(super) struct Hierarchy {
    shared: usize,
    of_axes: Range<usize>,
    own: Vec<Range<usize>>,
}

impl Hierarchy {
    /// With so many ramps or levels of their own on each axis.
    pub(super) fn new(parameters: &mut Parameters, counts: &[usize], priors: [Prior; 3]) -> Self {
        let (shared, of_axes) =
            (parameters.add(1, priors[0]).start, parameters.add(counts.len(), priors[1]));
        let mut next = parameters.add(counts.iter().sum(), priors[2]).start;
        let range = |count: &usize| {
            next += count;
            next - count..next
        };
        Self { shared, of_axes, own: counts.iter().map(range).collect() }
    }

    pub(super) fn of_axis(&self, values: &[f64], axis: usize) -> f64 {
        values[self.shared] + values[self.of_axes.start + axis]
    }

    /// Without end, for an axis whose levels have no parts of their own.
    pub(super) fn each(&self, values: &[f64], axis: usize) -> impl Iterator<Item = f64> {
        let common = self.of_axis(values, axis);
        values[self.own[axis].clone()]
            .iter()
            .chain(std::iter::repeat(&0.0))
            .map(move |own| common + own)
    }

    pub(super) fn add_to_axis(&self, axis: usize, slope: f64, gradient: &mut [f64]) {
        gradient[self.shared] += slope;
        gradient[self.of_axes.start + axis] += slope;
    }

    pub(super) fn add_to_each(
        &self,
        axis: usize,
        slopes: impl Iterator<Item = f64>,
        gradient: &mut [f64],
    ) {
        let mut own = self.own[axis].clone();
        for slope in slopes {
            own.next().into_iter().for_each(|own| gradient[own] += slope);
            self.add_to_axis(axis, slope, gradient);
        }
    }
}
