//! Rows merged by their inputs. Only the distinct (input, task) cells enter a linear system.

use std::ops::Range;

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::stats;

use super::sample::{Sample, compare};
use super::weights::unit_weight;

/// One row of the sample.
#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub(crate) point: usize,
    pub(crate) weight: f64,
    /// The part of its weight that validation leaves out.
    pub(crate) held: f64,
    entries: Range<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Observations {
    pub(crate) points: Matrix,
    /// For each point and task: the weight observed there, which may be 0, and the mean.
    pub(crate) weight: Matrix,
    pub(crate) mean: Matrix,
    /// The weighted squares about that mean, and their degrees of freedom.
    pub(crate) scatter: Matrix,
    pub(crate) freedom: Matrix,
    /// The weight of one observation.
    pub(crate) unit: f64,
    pub(crate) rows: Vec<Row>,
    entries: Vec<(usize, f64)>,
}

impl Observations {
    /// Merges the rows, after replacing each value by `value(task, y)`.
    pub(crate) fn new(sample: &Sample, tasks: usize, value: impl Fn(usize, f64) -> f64) -> Self {
        let mut order: Vec<usize> = (0..sample.rows()).collect();
        order.sort_by(|&a, &b| compare(sample.x.row(a), sample.x.row(b)));
        let (mut point_of, mut firsts) = (vec![0; sample.rows()], Vec::new());
        for run in order.chunk_by(|&a, &b| compare(sample.x.row(a), sample.x.row(b)).is_eq()) {
            run.iter().for_each(|&i| point_of[i] = firsts.len());
            firsts.push(run[0]);
        }
        let zeros = || Matrix::zeros(firsts.len(), tasks);
        let (mut weight, mut mean, mut scatter, mut count) = (zeros(), zeros(), zeros(), zeros());
        let (data, mut rows, mut entries) = (sample.data(), Vec::new(), Vec::new());
        for (i, (&point, &w)) in point_of.iter().zip(&sample.weights).enumerate() {
            let start = entries.len();
            entries.extend(data.outputs(i).map(|(task, y)| (task, value(task, y))));
            for &(task, y) in &entries[start..] {
                let (cell, step) = ((point, task), y - mean[(point, task)]);
                weight[cell] += w;
                mean[cell] += w / weight[cell] * step;
                scatter[cell] += w * step * (y - mean[cell]);
                count[cell] += 1.0;
            }
            rows.push(Row { point, weight: w, held: w, entries: start..entries.len() });
        }
        let unit = unit_weight(sample, firsts.len());
        // Copies of one value say nothing of the noise: they are usually a row entered twice.
        let freedom = count.mapped(|i, j, count| {
            if scatter[(i, j)] > 0.0 { count.max(weight[(i, j)] / unit) - 1.0 } else { 0.0 }
        });
        Self {
            points: sample.x.select_rows(&firsts),
            weight,
            mean,
            scatter,
            freedom,
            unit,
            rows,
            entries,
        }
    }

    /// For a canonical sample. Where an input has several different targets, equal ones are natural
    /// ties, so validation leaves out one of them and not all.
    pub(crate) fn with_ties(mut self) -> Self {
        for i in 0..self.rows.len() {
            if self
                .entries(&self.rows[i])
                .iter()
                .any(|&(task, _)| self.freedom[(self.rows[i].point, task)] > 0.0)
            {
                self.rows[i].held = self.rows[i].weight.min(self.unit);
            }
        }
        self
    }

    /// Weights without values, which is all that variances depend on.
    pub(crate) fn of_weights(points: Matrix, weight: Matrix) -> Self {
        let zeros = || Matrix::zeros(weight.rows(), weight.cols());
        Self {
            points,
            mean: zeros(),
            scatter: zeros(),
            freedom: zeros(),
            weight,
            unit: 1.0,
            rows: Vec::new(),
            entries: Vec::new(),
        }
    }

    pub(crate) fn entries(&self, row: &Row) -> &[(usize, f64)] {
        &self.entries[row.entries.clone()]
    }

    pub(crate) fn tasks(&self) -> usize {
        self.weight.cols()
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.weight.iter_rows().all(|row| row.iter().all(|&w| w == row[0]))
    }

    /// The observed (point, task) pairs among the given points and tasks.
    pub(crate) fn cells(
        &self,
        points: impl Iterator<Item = usize>,
        tasks: &[usize],
    ) -> Vec<(usize, usize)> {
        points
            .flat_map(|i| tasks.iter().map(move |&j| (i, j)))
            .filter(|&cell| self.weight[cell] > 0.0)
            .collect()
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.weight.as_slice().iter().filter(|&&w| w > 0.0).count()
    }
}

/// The weighted mean and standard deviation of each task. Both are 0 for a task never observed.
pub(crate) fn task_moments(sample: &Sample, tasks: usize) -> Vec<(f64, f64)> {
    let (data, mut observed) = (sample.data(), vec![(Vec::new(), Vec::new()); tasks]);
    for i in 0..sample.rows() {
        for (task, y) in data.outputs(i) {
            observed[task].0.push(y);
            observed[task].1.push(sample.weights[i]);
        }
    }
    observed.iter().map(|(values, weights)| stats::moments(values, weights)).collect()
}
