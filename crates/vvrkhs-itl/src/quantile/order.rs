//! Keeps every quantile rising with the centre, and so with whatever the centre rises with.
//!
//! With the constrained columns held still, they reach a row's curve through its centre alone. So the curve is found at
//! fixed centres, sorted along those, and interpolated. Sorting one way keeps the order of the other.

use vvrkhs_kernels::internal::stats;

use super::distribution::Knots;
use crate::frozen::{MONOTONE_CENTRES, ORDERED_KNOTS, ORDERED_REACH, TAIL_DOUBLINGS};

#[derive(Debug, Clone)]
pub(crate) struct Order {
    pub(crate) centres: Vec<f64>,
    /// They reach far into the tails, whose slopes could otherwise undo the order.
    pub(super) knots: Knots,
}

impl Order {
    /// About the `knots` of a model of curves. A shape has none of its own.
    pub(crate) fn new([low, high]: [f64; 2], knots: Option<&Knots>) -> Self {
        let inner = knots.map_or_else(
            || stats::evenly(-ORDERED_REACH, ORDERED_REACH, ORDERED_KNOTS),
            |knots| knots.scores.clone(),
        );
        let steps = || (0..TAIL_DOUBLINGS).map(|k| 0.25 * 2f64.powi(k));
        let (first, last) = (inner[0], inner[inner.len() - 1]);
        let scores = steps()
            .rev()
            .map(|step| first - step)
            .chain(inner.iter().copied())
            .chain(steps().map(|step| last + step));
        Self {
            centres: stats::evenly(low, high, MONOTONE_CENTRES),
            knots: Knots { scores: scores.collect(), levels: Vec::new() },
        }
    }

    pub(crate) fn range(&self) -> [f64; 2] {
        [self.centres[0], self.centres[self.centres.len() - 1]]
    }

    pub(super) fn within_knots(&self, score: f64) -> f64 {
        score.clamp(self.knots.scores[0], self.knots.scores[self.knots.scores.len() - 1])
    }

    /// The values at the knots for this `centre`, from those at each of the fixed ones. Beyond them the curve just moves.
    pub(super) fn curve(&self, at_centres: &[Vec<f64>], centre: f64) -> Vec<f64> {
        let ([low, high], mut along) = (self.range(), Vec::new());
        let at_knot = |knot: usize| {
            along.clear();
            along.extend(at_centres.iter().map(|values| values[knot]));
            along.sort_unstable_by(f64::total_cmp);
            stats::interpolate(&self.centres, &along, centre) + (centre - centre.clamp(low, high))
        };
        (0..self.knots.scores.len()).map(at_knot).collect()
    }
}
