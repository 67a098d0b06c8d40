//! The tasks' values side by side, however they were given.

use std::collections::HashMap;

use vvrkhs_kernels::Matrix;

use crate::gp::{ProcessFit, Regressor};
use crate::rows::{Sample, compare};

/// An observed value.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    /// Its row in the table, and in its task's own sample.
    pub(super) row: usize,
    pub(super) place: usize,
    pub(super) weight: f64,
}

pub(super) struct Table {
    /// Sorted by the inputs. Each task is a column of `y`, as its own process maps it, with NaN for a gap.
    pub(super) rows: Sample,
    /// For each task.
    pub(super) cells: Vec<Vec<Cell>>,
}

impl Table {
    /// The values of `all` that are in the tasks' own samples. Rows of single tasks at the same inputs are paired in
    /// the order of their coming.
    pub(super) fn new(all: &Sample, samples: &[&Sample], own: &[ProcessFit]) -> Self {
        let (data, mut cells) = (all.data(), vec![Vec::new(); own.len()]);
        let (mut firsts, mut order) = (Vec::new(), Vec::from_iter(0..all.rows()));
        for run in order.chunk_by_mut(|&a, &b| compare(all.x.row(a), all.x.row(b)).is_eq()) {
            if all.tasks.is_some() {
                run.sort_by_key(|&i| all.positions[i]);
            }
            let (mut turns, mut rows) = (HashMap::new(), HashMap::new());
            for &i in run.iter() {
                let [group, task] =
                    [&all.groups, &all.tasks].map(|all| all.as_ref().map(|all| all[i]));
                let turn = *turns.entry((group, task)).and_modify(|turn| *turn += 1).or_insert(0);
                for (task, y) in data.outputs(i) {
                    let Some(place) = samples[task].place_of(all.x.row(i), y) else { continue };
                    let row = *rows.entry((group, turn)).or_insert_with(|| {
                        firsts.push(i);
                        firsts.len() - 1
                    });
                    cells[task].push(Cell { row, place, weight: all.weights[i] });
                }
            }
        }
        let mut table = Self { rows: Sample { tasks: None, ..all.select(&firsts) }, cells };
        table.rows.y = table
            .spread(|task, place| own[task].process.target().forward(samples[task].y[(place, 0)]));
        table
    }

    pub(super) fn tasks(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn observed(&self) -> usize {
        self.cells.iter().map(Vec::len).sum()
    }

    /// A task's cells, as rows with one target.
    pub(super) fn sample_of(&self, task: usize) -> Sample {
        let cells = &self.cells[task];
        let rows = self.rows.select(&Vec::from_iter(cells.iter().map(|cell| cell.row)));
        Sample {
            y: Matrix::from_column(rows.y.column(task)),
            weights: cells.iter().map(|cell| cell.weight).collect(),
            ..rows
        }
    }

    /// `value(task, place)` in each cell, and NaN in the gaps.
    pub(super) fn spread(&self, value: impl Fn(usize, usize) -> f64) -> Matrix {
        let mut values = Matrix::from_fn(self.rows.rows(), self.tasks(), |_, _| f64::NAN);
        for (task, cells) in self.cells.iter().enumerate() {
            cells.iter().for_each(|cell| values[(cell.row, task)] = value(task, cell.place));
        }
        values
    }

    /// The distinct inputs of the rows that have gaps, in order.
    pub(super) fn incomplete_inputs(&self) -> Matrix {
        let Sample { x, y, .. } = &self.rows;
        let mut rows =
            Vec::from_iter((0..x.rows()).filter(|&i| y.row(i).iter().any(|y| y.is_nan())));
        rows.dedup_by(|a, b| compare(x.row(*a), x.row(*b)).is_eq());
        x.select_rows(&rows)
    }
}
