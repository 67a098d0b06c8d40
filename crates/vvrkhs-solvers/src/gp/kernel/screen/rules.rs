//! Rules: boxes in which the rows that the main effects miss by far, all on one side, are common. A stationary kernel would
//! take such rows for noise, or blur every other row to reach them.
//!
//! A box grows by one condition at a time, as in bump hunting (Friedman and Fisher, 1999), and is kept if its likelihood
//! ratio pays for naming its conditions.

use std::ops::Range;

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{ColumnMap, parallel};

use super::Patterns;
use super::runs::{Runs, robust_deviation};
use crate::defaults::screen::{CONDITIONS, CUTS, ODDS, OUTLYING, RULES};
use crate::gp::kernel::axis::Shape;
use crate::rows::Rounding;

/// The rows in these runs of an order, or all others.
#[derive(Clone)]
struct Condition {
    order: usize,
    runs: Range<usize>,
    is_inside: bool,
    /// For a number, the values on either side of the cut among the rows that meet the other conditions.
    ramp: [f64; 2],
}

#[derive(Clone, Default)]
struct Rule {
    conditions: Vec<Condition>,
    /// The log likelihood ratio, less the cost of the conditions.
    evidence: f64,
    /// The mean residual of its rows.
    jump: f64,
}

/// A number of rows, and of the outlying ones among them. As one integer, they take one addition.
type Tally = u64;
const ROW: Tally = 1;
const OUTLIER: Tally = 1 << 32;

fn counts(tally: Tally) -> [f64; 2] {
    [tally % OUTLIER, tally / OUTLIER].map(|count| count as f64)
}

/// Of so many outliers among so many rows, at their own rate.
fn log_likelihood(tally: Tally) -> f64 {
    let [rows, outliers] = counts(tally);
    [outliers, rows - outliers]
        .into_iter()
        .filter(|&count| count > 0.0)
        .map(|count| count * (count / rows).ln())
        .sum()
}

struct Search<'a> {
    orders: &'a [Runs],
    /// Of each row. It is 0 for one that is held out.
    tallies: Vec<Tally>,
}

/// Adds the best rules of all targets.
pub(super) fn add(
    orders: &[Runs],
    residuals: &[Vec<f64>],
    is_seen: &[bool],
    patterns: &mut Patterns,
) {
    let of_side = |k: usize| Search::rules(orders, &residuals[k / 2], [1.0, -1.0][k % 2], is_seen);
    let mut rules = parallel::map(2 * residuals.len(), of_side).concat();
    rules.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
    for Rule { conditions, jump, .. } in rules.into_iter().take(RULES) {
        let features = &mut patterns.features;
        // The feature is 1 less the number of conditions that fail, clipped at 0. The first map carries the 1.
        let map = |(k, condition): (usize, &Condition)| {
            condition.map(orders, features.dimension, f64::from(k == 0))
        };
        let maps = Vec::from_iter(conditions.iter().enumerate().map(map));
        features.maps.extend(maps);
        features.dimension += 1;
        features.bounds.push([0.0, 1.0]);
        patterns.variances.push(jump * jump);
    }
}

impl<'a> Search<'a> {
    /// For the outliers of this `sign`. Those that a rule explains are left out of the search for the next.
    fn rules(orders: &'a [Runs], residuals: &[f64], sign: f64, is_seen: &[bool]) -> Vec<Rule> {
        let bound = OUTLYING * robust_deviation(residuals);
        let tally = |(residual, &is_seen): (&f64, &bool)| {
            Tally::from(is_seen) * (ROW + OUTLIER * Tally::from(sign * residual > bound))
        };
        let (mut search, mut rules) = (
            Self { orders, tallies: residuals.iter().zip(is_seen).map(tally).collect() },
            Vec::new(),
        );
        while rules.len() < RULES
            && let Some(rule) = search.grow()
        {
            let inside = search.within(&rule.conditions);
            let rows = Vec::from_iter((0..inside.len()).filter(|&row| inside[row] > 0));
            rows.iter().for_each(|&row| search.tallies[row] = 0);
            let jump = rows.iter().map(|&row| residuals[row]).sum::<f64>() / rows.len() as f64;
            // Where rows are merely noisy, outliers are common on both sides.
            let squares = rows.iter().map(|&row| (residuals[row] - jump).powi(2)).sum::<f64>();
            if sign * jump < (squares / rows.len() as f64).sqrt().max(bound / 2.0) {
                break;
            }
            rules.push(Rule { jump, ..rule });
        }
        rules
    }

    /// The tallies, with 0 for the rows that fail a condition.
    fn within(&self, conditions: &[Condition]) -> Vec<Tally> {
        let mut tallies = self.tallies.clone();
        for Condition { order, runs, is_inside, .. } in conditions {
            let order = &self.orders[*order];
            let failing = if *is_inside {
                [0..runs.start, runs.end..order.values.len()]
            } else {
                [runs.clone(), 0..0]
            };
            failing.into_iter().flat_map(|runs| order.rows(runs)).for_each(|row| tallies[row] = 0);
        }
        tallies
    }

    /// In nats, of naming a condition on this order.
    fn cost(&self, order: usize) -> f64 {
        ((self.orders.len() * self.orders[order].values.len().min(CUTS)) as f64).ln()
    }

    /// The best rule on the way to the most conditions, if it beats chance. Each new condition moves the earlier ones' cuts.
    fn grow(&self) -> Option<Rule> {
        let (mut best, mut conditions) =
            (Rule { evidence: ODDS.ln(), ..Rule::default() }, Vec::new());
        let all = self.tallies.iter().sum::<Tally>();
        if -log_likelihood(all) < best.evidence {
            return None;
        }
        while conditions.len() < CONDITIONS {
            let inside = self.within(&conditions);
            let each =
                (0..self.orders.len()).filter_map(|order| self.best_condition(order, &inside, all));
            let net = |(ratio, condition): &(f64, Condition)| ratio - self.cost(condition.order);
            let Some((mut ratio, next)) = each.max_by(|a, b| net(a).total_cmp(&net(b))) else {
                break;
            };
            conditions.push(next);
            for _ in 0..conditions.len() {
                let first = conditions.remove(0);
                if let Some((found, moved)) =
                    self.best_condition(first.order, &self.within(&conditions), all)
                {
                    conditions.push(moved);
                    ratio = found;
                } else {
                    conditions.push(first);
                }
            }
            let evidence =
                ratio - conditions.iter().map(|condition| self.cost(condition.order)).sum::<f64>();
            if evidence > best.evidence {
                best = Rule { conditions: conditions.clone(), evidence, jump: 0.0 };
            }
        }
        (!best.conditions.is_empty()).then_some(best)
    }

    /// For the rows `inside` a box, with the log likelihood ratio of the narrower box against `all` rows.
    fn best_condition(
        &self,
        order: usize,
        inside: &[Tally],
        all: Tally,
    ) -> Option<(f64, Condition)> {
        let (runs, mut best) = (&self.orders[order], None::<(f64, Condition)>);
        let (total, [rows, outliers]) = (inside.iter().sum::<Tally>(), counts(all));
        let mut consider = |part: Tally, chosen: Range<usize>, ramp: [f64; 2]| {
            for (tally, is_inside) in [(part, true), (total - part, false)] {
                let [some_rows, some_outliers] = counts(tally);
                if tally == total || some_outliers * rows <= outliers * some_rows {
                    continue;
                }
                let ratio = log_likelihood(tally) + log_likelihood(all - tally);
                if best.as_ref().is_none_or(|best| ratio > best.0) {
                    best =
                        Some((ratio, Condition { order, runs: chosen.clone(), is_inside, ramp }));
                }
            }
        };
        let (mut below, mut last) = (0, None::<(usize, Tally)>);
        for run in 0..runs.values.len() {
            let tally = runs.rows(run..run + 1).map(|row| inside[row]).sum::<Tally>();
            if tally == 0 {
                continue;
            }
            match last {
                _ if runs.axis.is_nominal() => consider(tally, run..run + 1, [0.0; 2]),
                // The best cut lies beside an outlier.
                Some((last, before)) if before.max(tally) >= OUTLIER => {
                    consider(below, 0..last + 1, [runs.values[last], runs.values[run]]);
                }
                _ => {}
            }
            (below, last) = (below + tally, Some((run, tally)));
        }
        best.map(|(ratio, condition)| (ratio - log_likelihood(all), condition))
    }
}

impl Condition {
    /// To a coordinate: `held` where it holds, and 1 less where it does not.
    fn map(&self, orders: &[Runs], coordinate: usize, held: f64) -> ColumnMap {
        let Runs { axis, values, .. } = &orders[self.order];
        let [inside, outside] =
            if self.is_inside { [held, held - 1.0] } else { [held - 1.0, held] };
        match &axis.shape {
            Shape::Levels { codes } => {
                let level = Vec::from_iter(codes.get(values[self.runs.start] as usize).copied());
                ColumnMap::Levels {
                    column: axis.column,
                    coordinate,
                    values: Matrix::from_column(vec![inside; level.len()]),
                    gap: vec![if level.is_empty() { inside } else { outside }],
                    levels: level,
                    unseen: vec![outside],
                }
            }
            Shape::Ramps { fill, .. } => {
                let mut ramp = axis.clone();
                // Its ends lie just inside the two values, which may be single rows'.
                let ([low, high], rounding) = (self.ramp, Rounding::new(values));
                let reach = (high - low) / 8.0;
                let knots =
                    vec![rounding.between(low, low + reach), rounding.between(high - reach, high)];
                ramp.shape = Shape::Ramps { knots, fill: *fill };
                ramp.function(coordinate, &[inside, outside])
            }
            Shape::Gap | Shape::Cycle { .. } => axis.function(coordinate, &[inside, outside]),
        }
    }
}
