//! The rows in their order along an axis, in runs of equal values.

use vvrkhs_kernels::Matrix;

use crate::defaults::screen::{BINS, OUTLYING, ROWS_PER_EFFECT};
use crate::gp::kernel::axis::{Axis, Shape};

pub(super) struct Runs {
    /// With its place among the axes.
    pub(super) axis: Axis,
    pub(super) index: usize,
    pub(super) order: Vec<u32>,
    /// Where each run starts in that order, and then where the last one ends.
    pub(super) starts: Vec<u32>,
    /// Of each run: a number, a level's place among the codes, or 1 for a gap's flag.
    pub(super) values: Vec<f64>,
}

impl Runs {
    pub(super) fn new(index: usize, axis: &Axis, x: &Matrix) -> Self {
        let value = |row: &[f64]| match axis.shape {
            Shape::Ramps { fill, .. } if row[axis.column].is_nan() => fill,
            Shape::Ramps { .. } => {
                axis.phase.map_or(row[axis.column], |phase| phase.of(row[axis.column]))
            }
            Shape::Levels { .. } => axis.place_of(row).index as f64,
            Shape::Gap | Shape::Cycle { .. } => axis.place_of(row).fraction,
        };
        let mut pairs = Vec::from_iter(x.iter_rows().map(value).zip(0_u32..));
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut starts, mut values) = (vec![0], Vec::new());
        for run in pairs.chunk_by(|a, b| a.0 == b.0) {
            starts.push(starts[values.len()] + run.len() as u32);
            values.push(run[0].0);
        }
        Self {
            axis: axis.clone(),
            index,
            order: pairs.into_iter().map(|pair| pair.1).collect(),
            starts,
            values,
        }
    }

    /// Those of these runs.
    pub(super) fn rows(
        &self,
        runs: std::ops::Range<usize>,
    ) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.order[self.starts[runs.start] as usize..self.starts[runs.end] as usize]
            .iter()
            .map(|&row| row as usize)
    }

    /// The runs at which about so many bins of equal size start, and then the number of runs. Each level is a bin.
    fn bins(&self, count: usize) -> Vec<usize> {
        let (runs, size) = (self.values.len(), self.order.len().div_ceil(count) as u32);
        if self.axis.is_nominal() {
            return (0..=runs).collect();
        }
        let mut edges = vec![0];
        for run in 1..runs {
            let (below, above) = (
                self.starts[run] - self.starts[edges[edges.len() - 1]],
                self.starts[runs] - self.starts[run],
            );
            edges.extend((below >= size && above >= size / 2).then_some(run));
        }
        edges.push(runs);
        edges
    }
}

/// The root mean square, within the bound that makes a value outlying.
pub(super) fn robust_deviation(values: &[f64]) -> f64 {
    let within = |bound: f64| {
        let squares = values.iter().map(|value| (value * value).min(bound * bound));
        (squares.sum::<f64>() / values.len() as f64).sqrt()
    };
    (0..4).fold(within(f64::INFINITY), |deviation, _| within(OUTLYING * deviation))
}

/// Backfits a step function along each axis, in Huber's way, so that outlying rows stay outlying. A wide table has too few
/// rows for more than a constant.
pub(super) fn without_main_effects(orders: &[Runs], mut residuals: Vec<f64>) -> Vec<f64> {
    let count = (residuals.len() / (ROWS_PER_EFFECT * orders.len().max(1))).min(BINS);
    let bins = Vec::from_iter(orders.iter().filter(|_| count > 1).map(|runs| runs.bins(count)));
    for _ in 0..3 {
        let bound = OUTLYING * robust_deviation(&residuals);
        let level = residuals.iter().map(|residual| residual.clamp(-bound, bound)).sum::<f64>()
            / residuals.len() as f64;
        residuals.iter_mut().for_each(|residual| *residual -= level);
        for (runs, edges) in orders.iter().zip(&bins) {
            for rows in edges.windows(2).map(|pair| runs.rows(pair[0]..pair[1])) {
                let shift =
                    rows.clone().map(|row| residuals[row].clamp(-bound, bound)).sum::<f64>()
                        / (1 + rows.len()) as f64;
                rows.for_each(|row| residuals[row] -= shift);
            }
        }
    }
    residuals
}
