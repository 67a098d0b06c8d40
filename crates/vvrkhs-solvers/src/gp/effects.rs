//! Main effects as sparse features: a hat at each knot, of which a row touches two, or a flag for each level.
//!
//! The prior is on the steps between knots, which are sums of hats. So sums over the rows are taken in hats, and then
//! lifted to independent weights of variance 1.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{ColumnMap, linalg};

use super::kernel::{Axis, Place};
use crate::defaults::effects::{COLUMN_FREEDOM, RAMP_FREEDOM};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Effect {
    pub(super) axis: Axis,
    /// The variance of the whole, now and as the blocks found it, and that of each ramp or level.
    pub(super) variance: f64,
    learned: f64,
    pub(super) variances: Vec<f64>,
    first: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Effects(pub(super) Vec<Effect>);

impl Effect {
    /// One more than it has ramps or levels: for the lowest knot, or for unseen levels.
    fn slots(&self) -> Range<usize> {
        self.first..self.first + self.variances.len() + 1
    }

    /// The slots that its variances belong to.
    fn weighted(&self) -> Range<usize> {
        let first = self.first + usize::from(!self.axis.is_nominal());
        first..first + self.variances.len()
    }

    fn scale(&self, rows: &mut Matrix) {
        for slot in self.slots() {
            let variance = if self.weighted().contains(&slot) {
                self.variances[slot - self.weighted().start]
            } else {
                0.0
            };
            linalg::scale(rows.row_mut(slot), variance.sqrt());
        }
    }
}

impl Effects {
    pub(super) fn push(&mut self, axis: Axis, variance: f64) {
        let (first, variances) = (self.size(), axis.shared_out(variance));
        self.0.push(Effect { axis, variance, learned: variance, variances, first });
    }

    pub(super) fn size(&self) -> usize {
        self.0.last().map_or(0, |effect| effect.slots().end)
    }

    /// The features of a row that are not 0.
    pub(super) fn entries(&self, row: &[f64]) -> Vec<(usize, f64)> {
        let of_effect = |effect: &Effect| {
            let Place { index, fraction } = effect.axis.place_of(row);
            [(effect.first + index, 1.0 - fraction), (effect.first + index + 1, fraction)]
        };
        self.0.iter().flat_map(of_effect).filter(|entry| entry.1 != 0.0).collect()
    }

    /// From a row for each hat to one for each weight. Later rows stay.
    pub(super) fn lift(&self, rows: &mut Matrix) {
        for effect in &self.0 {
            for slot in effect.weighted().rev().filter(|_| !effect.axis.is_nominal()) {
                add_row(rows, slot, slot - 1);
            }
            effect.scale(rows);
        }
    }

    /// The transpose of [`lift`](Self::lift): from weights to the values at the knots.
    pub(super) fn lower(&self, rows: &mut Matrix) {
        for effect in &self.0 {
            effect.scale(rows);
            for slot in effect.weighted().filter(|_| !effect.axis.is_nominal()) {
                add_row(rows, slot - 1, slot);
            }
        }
    }

    /// Empirical Bayes, by MacKay's (1992) update of the variances: from each weight's square and the share of it that the rows have determined.
    pub(super) fn update(&mut self, squares: &[f64], determined: &[f64]) {
        for effect in &mut self.0 {
            let (squares, determined) =
                (&squares[effect.weighted()], &determined[effect.weighted()]);
            let total =
                effect.variance * squares.iter().sum::<f64>() + COLUMN_FREEDOM * effect.learned;
            let variance = total / (determined.iter().sum::<f64>() + COLUMN_FREEDOM);
            effect.variance = variance.clamp(effect.variance / 10.0, effect.variance * 10.0);
            for (k, share) in effect.axis.shared_out(effect.variance).into_iter().enumerate() {
                let total = effect.variances[k] * squares[k] + RAMP_FREEDOM * share;
                effect.variances[k] = total / (determined[k] + RAMP_FREEDOM);
            }
        }
    }

    /// The functions that have these values at the knots and levels. Each column of them goes to a coordinate.
    pub(super) fn functions(&self, values: &Matrix) -> Vec<ColumnMap> {
        let of_output = |output: usize| {
            let values = values.column(output);
            self.0.iter().map(move |effect| effect.axis.function(output, &values[effect.slots()]))
        };
        (0..values.cols()).flat_map(of_output).collect()
    }
}

fn add_row(rows: &mut Matrix, from: usize, to: usize) {
    let width = rows.cols();
    let ranges = [from, to].map(|row| row * width..(row + 1) * width);
    let [source, sum] = rows.as_mut_slice().get_disjoint_mut(ranges).expect("two different rows");
    linalg::add_scaled(sum, 1.0, source);
}
