//! Coordinates that are free sums of all columns' ramps and levels, as in projection pursuit (Friedman and Stuetzle, 1981).
//! A radial kernel on them follows a function that changes along a slant.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::ColumnMap;
use vvrkhs_kernels::internal::random::Random;

use super::axis::{Shape, heights};
use super::layout::{Layout, Selection};
use super::parameters::{Hierarchy, Parameters};
use crate::defaults::learning::{PROJECTION, PROJECTION_START};

pub(super) struct Projection {
    coordinates: Vec<Hierarchy>,
    axes: Vec<usize>,
    selection: Selection,
}

impl Projection {
    /// The coordinates start small and at random, or they would all learn the same direction.
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &Layout,
        is_read: impl Fn(usize) -> bool,
        count: usize,
        random: &mut Random,
    ) -> Self {
        let is_read = |axis: usize| {
            count > 0 && is_read(axis) && !matches!(layout.axes[axis].shape, Shape::Cycle { .. })
        };
        let (first, selection) = (parameters.values.len(), layout.select(is_read));
        let coordinates =
            (0..count).map(|_| Hierarchy::new(parameters, layout, is_read, PROJECTION)).collect();
        parameters.values[first..].fill_with(|| PROJECTION_START * random.normal());
        Self { coordinates, axes: layout.axes_of(&selection).collect(), selection }
    }

    pub(super) fn dimension(&self) -> usize {
        self.coordinates.len()
    }

    /// A slot's weight is its axis's slope times the first of these, plus its own step times the second.
    fn units(layout: &Layout, axis: usize, slot: usize) -> [f64; 2] {
        let (width, unit) = (layout.widths[slot], 0.5 / layout.dimension.sqrt());
        match layout.axes[axis].is_nominal() {
            true => [0.0, unit],
            false => [unit * width, unit * (width / 3.0).sqrt()],
        }
    }

    fn weights(&self, layout: &Layout, values: &[f64], coordinate: &Hierarchy) -> Vec<f64> {
        let mut weights = vec![0.0; layout.widths.len()];
        for &axis in &self.axes {
            let (slope, steps) =
                (coordinate.of_axis_alone(values, axis), coordinate.own(values, axis));
            for (k, slot) in layout.slots[axis].clone().enumerate() {
                let [of_slope, of_step] = Self::units(layout, axis, slot);
                weights[slot] = of_slope * slope + of_step * steps.get(k).unwrap_or(&0.0);
            }
        }
        weights
    }

    pub(super) fn points(&self, layout: &Layout, values: &[f64], rows: &[usize]) -> Matrix {
        let of_coordinate =
            |each| layout.sums(&self.selection, &self.weights(layout, values, each), rows);
        let columns = Vec::from_iter(self.coordinates.iter().map(of_coordinate));
        Matrix::from_fn(rows.len(), columns.len(), |i, k| columns[k][i])
    }

    /// From the gradient in the rows' coordinates, which are the first columns of `slopes`.
    pub(super) fn add_gradient(
        &self,
        layout: &Layout,
        rows: &[usize],
        slopes: &Matrix,
        gradient: &mut [f64],
    ) {
        for (k, coordinate) in self.coordinates.iter().enumerate() {
            let in_weights = layout.pull_back(&self.selection, rows, |i, _| slopes[(i, k)]);
            for &axis in &self.axes {
                let in_part = |part: usize| {
                    let in_weights = &in_weights;
                    layout.slots[axis]
                        .clone()
                        .map(move |slot| in_weights[slot] * Self::units(layout, axis, slot)[part])
                };
                coordinate.add_to_axis_alone(axis, in_part(0).sum(), gradient);
                coordinate.add_to_own(axis, in_part(1), gradient);
            }
        }
    }

    /// To the first coordinates of an embedding, times a `factor`.
    pub(super) fn maps(&self, layout: &Layout, values: &[f64], factor: f64) -> Vec<ColumnMap> {
        let weights =
            Vec::from_iter(self.coordinates.iter().map(|each| self.weights(layout, values, each)));
        let of_axis = |&axis: &usize| {
            let (slots, axis) = (layout.slots[axis].clone(), &layout.axes[axis]);
            let at_knots = |all: &Vec<f64>| {
                if axis.is_nominal() {
                    all[slots.clone()].into()
                } else {
                    heights(&all[slots.clone()])
                }
            };
            let columns = Vec::from_iter(weights.iter().map(at_knots));
            axis.functions(
                0,
                &Matrix::from_fn(columns[0].len(), columns.len(), |i, k| factor * columns[k][i]),
            )
        };
        self.axes.iter().map(of_axis).collect()
    }
}
