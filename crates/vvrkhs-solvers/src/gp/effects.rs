//! Main effects as sparse features: a hat at each knot, of which a row touches two, or a flag for each level.
//!
//! The prior is on the steps between knots, which are sums of hats. So sums over the rows are taken in hats, and then
//! lifted to independent weights of variance 1.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{ColumnMap, linalg};

use super::kernel::{Axis, Patterns, Place};
use crate::defaults::effects::{COLUMN_FREEDOM, PATTERN_SCORE, RAMP_FREEDOM};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Effect {
    pub(super) axis: Axis,
    /// The variance of the whole, now and as the blocks found it, and that of each ramp or level.
    pub(super) variance: f64,
    learned: f64,
    pub(super) variances: Vec<f64>,
    first: usize,
}

/// The patterns' features come after those of the columns.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Effects {
    pub(super) columns: Vec<Effect>,
    pub(super) patterns: Patterns,
}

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
    pub(super) fn new(patterns: Patterns) -> Self {
        Self { columns: Vec::new(), patterns }
    }

    pub(super) fn push(&mut self, axis: Axis, variance: f64) {
        let (first, variances) = (self.pattern_slots().start, axis.shared_out(variance));
        self.columns.push(Effect { axis, variance, learned: variance, variances, first });
    }

    pub(super) fn pattern_slots(&self) -> Range<usize> {
        let first = self.columns.last().map_or(0, |effect| effect.slots().end);
        first..first + self.patterns.variances.len()
    }

    pub(super) fn size(&self) -> usize {
        self.pattern_slots().end
    }

    fn scale_patterns(&self, rows: &mut Matrix) {
        for (slot, variance) in self.pattern_slots().zip(&self.patterns.variances) {
            linalg::scale(rows.row_mut(slot), variance.sqrt());
        }
    }

    /// For each row, its features that are not 0.
    pub(super) fn entries(&self, x: &Matrix) -> Vec<Vec<(usize, f64)>> {
        let patterns = self.patterns.features.apply(x);
        let of_row = |i: usize| {
            let of_effect = |effect: &Effect| {
                let Place { index, fraction } = effect.axis.place_of(x.row(i));
                [(effect.first + index, 1.0 - fraction), (effect.first + index + 1, fraction)]
            };
            let of_patterns = self.pattern_slots().zip(patterns.row(i).iter().copied());
            self.columns
                .iter()
                .flat_map(of_effect)
                .chain(of_patterns)
                .filter(|entry| entry.1 != 0.0)
                .collect()
        };
        (0..x.rows()).map(of_row).collect()
    }

    /// From a row for each hat to one for each weight. Later rows stay.
    pub(super) fn lift(&self, rows: &mut Matrix) {
        for effect in &self.columns {
            for slot in effect.weighted().rev().filter(|_| !effect.axis.is_nominal()) {
                add_row(rows, slot, slot - 1);
            }
            effect.scale(rows);
        }
        self.scale_patterns(rows);
    }

    /// The transpose of [`lift`](Self::lift): from weights to the values at the knots.
    pub(super) fn lower(&self, rows: &mut Matrix) {
        self.scale_patterns(rows);
        for effect in &self.columns {
            effect.scale(rows);
            for slot in effect.weighted().filter(|_| !effect.axis.is_nominal()) {
                add_row(rows, slot - 1, slot);
            }
        }
    }

    /// Empirical Bayes, by MacKay's (1992) update of the variances: from each weight's square and the share of it that the rows have determined.
    pub(super) fn update(&mut self, squares: &[f64], determined: &[f64]) {
        for effect in &mut self.columns {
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

    /// The same for the patterns. They were chosen for fitting these rows, so one fades unless its weight is many of its
    /// own deviations from 0.
    pub(super) fn update_patterns(&mut self, squares: &[f64], determined: &[f64]) {
        for (slot, variance) in self.pattern_slots().zip(&mut self.patterns.variances) {
            let ratio =
                squares[slot] / (PATTERN_SCORE.powi(2) * determined[slot]).max(f64::MIN_POSITIVE);
            *variance *= ratio.clamp(0.03, 10.0);
        }
    }

    /// The functions that have these values at the knots and levels. Each column of them goes to a coordinate.
    pub(super) fn functions(&self, values: &Matrix) -> Vec<ColumnMap> {
        let of_effect =
            |effect: &Effect| effect.axis.functions(0, &values.view().copy_rows(effect.slots()));
        self.columns.iter().map(of_effect).collect()
    }
}

fn add_row(rows: &mut Matrix, from: usize, to: usize) {
    let width = rows.cols();
    let ranges = [from, to].map(|row| row * width..(row + 1) * width);
    let [source, sum] = rows.as_mut_slice().get_disjoint_mut(ranges).expect("two different rows");
    linalg::add_scaled(sum, 1.0, source);
}
