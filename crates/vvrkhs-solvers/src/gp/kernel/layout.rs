//! The axes of a table and the place of each row on them, in flat arrays.
//!
//! Each ramp or level is a slot, with a weight. A row's coordinate on an axis is linear in those weights.

use std::f64::consts::TAU;
use std::ops::Range;

use vvrkhs_kernels::internal::{ColumnMap, Embedding, Phase, parallel};
use vvrkhs_kernels::{ColumnKind, Matrix};

use super::axis::{Axis, Place, Shape};
use crate::rows::Sample;

pub(super) struct Layout {
    pub(super) axes: Vec<Axis>,
    pub(super) slots: Vec<Range<usize>>,
    /// Those of all axes, slot by slot.
    pub(super) widths: Vec<f64>,
    /// The axis of each of a row's entries. A cycle has two.
    axis_of: Vec<usize>,
    entries: Vec<Entry>,
    /// The number of columns that vary, and at least 1.
    pub(super) dimension: f64,
    is_input: Vec<bool>,
    /// The columns that name a series.
    pub(super) series: Vec<usize>,
    columns: usize,
    takes_gaps: bool,
}

/// A coordinate is the weights of the ramps below this slot, plus this fraction of its own.
#[derive(Clone, Copy)]
struct Entry {
    slot: u32,
    fraction: f32,
}

/// Some of a row's entries: the dense ones, and then those of nominal axes.
pub(super) struct Selection {
    entries: Vec<usize>,
    pub(super) dense: usize,
}

impl Layout {
    /// A model will have the first so many `columns` of the sample.
    pub(super) fn new(sample: &Sample, columns: usize, axes: Vec<Axis>) -> Self {
        let (mut slots, mut widths, mut axis_of) = (Vec::new(), Vec::new(), Vec::new());
        for (index, axis) in axes.iter().enumerate() {
            slots.push(widths.len()..widths.len() + axis.widths.len());
            widths.extend(&axis.widths);
            axis_of.extend([index].repeat(axis.dimension().max(1)));
        }
        let of_row = |row: &[f64], entries: &mut Vec<Entry>| {
            for (axis, slots) in axes.iter().zip(&slots) {
                let Place { index, fraction } = axis.place_of(row);
                let entry = |fraction: f64| Entry {
                    slot: (slots.start + index) as u32,
                    fraction: if fraction.is_nan() { 0.0 } else { fraction as f32 },
                };
                match axis.shape {
                    Shape::Ramps { .. } | Shape::Gap => entries.push(entry(fraction)),
                    Shape::Levels { .. } => entries.push(entry(1.0)),
                    Shape::Cycle { .. } => entries
                        .extend([f64::cos, f64::sin].map(|along| entry(along(TAU * fraction)))),
                }
            }
        };
        let blocks = Vec::from_iter(parallel::blocks(sample.rows(), 1024));
        let entries = parallel::map(blocks.len(), |block| {
            let mut entries = Vec::new();
            blocks[block].clone().for_each(|row| of_row(sample.x.row(row), &mut entries));
            entries
        });
        let mut varying = Vec::from_iter(axes.iter().map(|axis| axis.column));
        varying.sort_unstable();
        varying.dedup();
        let (dimension, takes_gaps) = (varying.len().max(1) as f64, sample.kinds.is_some());
        let is_input = |axis: &Axis| {
            axis.column < columns
                && !axis.phase.is_some_and(Phase::is_monthly)
                && axis.is_nominal() == (sample.kind(axis.column) == ColumnKind::Category)
        };
        Self {
            is_input: axes.iter().map(is_input).collect(),
            series: sample.series.clone(),
            entries: entries.concat(),
            axes,
            slots,
            widths,
            axis_of,
            dimension,
            columns,
            takes_gaps,
        }
    }

    /// False for the axes that have only a main effect: groups, a number's values as levels, and the days of a month.
    pub(super) fn is_input(&self, axis: usize) -> bool {
        self.is_input[axis]
    }

    pub(super) fn select(&self, is_chosen: impl Fn(usize) -> bool) -> Selection {
        let chosen = (0..self.axis_of.len()).filter(|&entry| is_chosen(self.axis_of[entry]));
        let (nominal, mut entries): (Vec<usize>, Vec<usize>) =
            chosen.partition(|&entry| self.axes[self.axis_of[entry]].is_nominal());
        let dense = entries.len();
        entries.extend(nominal);
        Selection { entries, dense }
    }

    /// The axis of each selected entry.
    pub(super) fn axes_of<'a>(
        &'a self,
        selection: &'a Selection,
    ) -> impl Iterator<Item = usize> + 'a {
        selection.entries.iter().map(|&entry| self.axis_of[entry])
    }

    fn row(&self, row: usize) -> &[Entry] {
        &self.entries[row * self.axis_of.len()..][..self.axis_of.len()]
    }

    /// For each slot, the sum of the weights of the ramps below it.
    fn bases(&self, weights: &[f64]) -> Vec<f64> {
        let mut bases = vec![0.0; weights.len()];
        for (_, slots) in self.axes.iter().zip(&self.slots).filter(|(axis, _)| !axis.is_nominal()) {
            slots
                .clone()
                .skip(1)
                .for_each(|slot| bases[slot] = bases[slot - 1] + weights[slot - 1]);
        }
        bases
    }

    /// The rows as the points of a kernel's term: each dense coordinate, then each level with its squared weight.
    pub(super) fn points(&self, selection: &Selection, weights: &[f64], rows: &[usize]) -> Matrix {
        let (bases, (dense, nominal)) =
            (self.bases(weights), selection.entries.split_at(selection.dense));
        let mut points = Matrix::zeros(rows.len(), dense.len() + 2 * nominal.len());
        for (i, &row) in rows.iter().enumerate() {
            let (entries, (of_dense, of_nominal)) =
                (self.row(row), points.row_mut(i).split_at_mut(dense.len()));
            for (out, Entry { slot, fraction }) in
                of_dense.iter_mut().zip(dense.iter().map(|&k| entries[k]))
            {
                *out = bases[slot as usize] + f64::from(fraction) * weights[slot as usize];
            }
            for (out, slot) in of_nominal
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(nominal.iter().map(|&k| entries[k].slot))
            {
                *out = [f64::from(slot), weights[slot as usize].powi(2)];
            }
        }
        points
    }

    /// The sum of each row's coordinates, where a level's is its weight.
    pub(super) fn sums(&self, selection: &Selection, weights: &[f64], rows: &[usize]) -> Vec<f64> {
        let bases = self.bases(weights);
        let coordinate = |Entry { slot, fraction }: Entry| {
            bases[slot as usize] + f64::from(fraction) * weights[slot as usize]
        };
        let of_row =
            |&row: &usize| selection.entries.iter().map(|&k| coordinate(self.row(row)[k])).sum();
        rows.iter().map(of_row).collect()
    }

    /// From `slope(i, k)`, the gradient in the k-th selected coordinate of the i-th of these rows, to that in the weights.
    pub(super) fn pull_back(
        &self,
        selection: &Selection,
        rows: &[usize],
        slope: impl Fn(usize, usize) -> f64,
    ) -> Vec<f64> {
        let (mut whole, mut partly) = (vec![0.0; self.widths.len()], vec![0.0; self.widths.len()]);
        for (i, entries) in rows.iter().map(|&row| self.row(row)).enumerate() {
            for (k, &entry) in selection.entries.iter().enumerate() {
                let (Entry { slot, fraction }, slope) = (entries[entry], slope(i, k));
                whole[slot as usize] += slope;
                partly[slot as usize] += f64::from(fraction) * slope;
            }
        }
        for (_, slots) in self.axes.iter().zip(&self.slots).filter(|(axis, _)| !axis.is_nominal()) {
            let mut above = 0.0;
            for slot in slots.clone().rev() {
                partly[slot] += above;
                above += whole[slot];
            }
        }
        partly
    }

    pub(super) fn embedding(&self, dimension: usize, maps: Vec<ColumnMap>) -> Embedding {
        Embedding {
            columns: self.columns,
            dimension,
            maps,
            takes_gaps: self.takes_gaps,
            bounds: Vec::new(),
        }
    }
}
