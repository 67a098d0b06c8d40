//! Searches of all rows for structure that descent on small blocks would find only by luck, or never: rare rules, fixed dates, small
//! differences of nearly equal columns, codes that are given as numbers, and the few columns of a wide table that matter.
//!
//! A search only proposes. What it finds gets a variance, which the marginal likelihood can take back.

mod codes;
mod contrast;
mod dates;
mod lines;
mod relevance;
mod rules;
mod runs;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{Comparison, Embedding, Phase, parallel, stats};
use vvrkhs_kernels::{ColumnKind, Kernel, Matrix, Result};

use self::contrast::Components;
use self::runs::Runs;
use super::axis::Axis;
use super::layout::Layout;
use crate::rows::{Counts, Sample};

/// Features that read several columns each, with the prior variance of each one's weight.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Patterns {
    pub(crate) features: Embedding,
    pub(crate) variances: Vec<f64>,
}

impl Patterns {
    /// Of the rows that `like` reads.
    pub(crate) fn none(like: &Embedding) -> Self {
        Self { features: like.with_maps(0, Vec::new()), variances: Vec::new() }
    }

    /// The prior variance that they add at each row.
    pub(crate) fn variances_at(&self, x: &Matrix) -> Vec<f64> {
        let features = self.features.apply(x);
        let of_row = |i: usize| {
            features
                .row(i)
                .iter()
                .zip(&self.variances)
                .map(|(value, variance)| value * value * variance)
                .sum()
        };
        (0..x.rows()).map(of_row).collect()
    }

    pub(super) fn kernel(&self) -> Result<Option<Kernel>> {
        let deviations = Vec::from_iter(self.variances.iter().map(|variance| variance.sqrt()));
        let kernel =
            || Kernel::embedded(self.features.clone().scaled(&deviations), Comparison::Dot);
        (!deviations.is_empty()).then(kernel).transpose()
    }
}

/// What the rows of one fold show.
#[derive(Clone)]
pub(super) struct Findings {
    pub(super) patterns: Patterns,
    /// Each with the share of its rule's mean square that is spread within the rule.
    pub(super) rows_in_rules: Vec<(usize, f64)>,
    /// For each axis, its share of what single columns explain beyond the rough main effects.
    pub(super) relevances: Vec<f64>,
}

pub(super) struct Screen<'a> {
    sample: &'a Sample,
    /// The rows in their order along each axis of an input. A rule on the time itself would say nothing of the future.
    orders: Vec<Runs>,
    /// For each target, standardised: what rough main effects leave of it.
    residuals: Vec<Vec<f64>>,
    components: Option<Components>,
}

impl<'a> Screen<'a> {
    /// The model has the first so many `columns`, and `targets` are standardised.
    pub(super) fn new(
        sample: &'a Sample,
        columns: usize,
        axes: &[Axis],
        targets: &Matrix,
    ) -> Result<Self> {
        let mut orders = parallel::map(axes.len(), |k| Runs::new(k, &axes[k], &sample.x));
        let residuals = parallel::map(targets.cols(), |k| {
            runs::without_main_effects(&orders, targets.column(k))
        });
        orders.retain(|Runs { axis, .. }| {
            axis.column < columns && !(axis.is_amount() && sample.time == Some(axis.column))
        });
        let components = Components::new(&sample.x, orders.iter().map(|runs| &runs.axis))?;
        Ok(Self { sample, orders, residuals, components })
    }

    /// The columns of numbers whose values have effects of their own, as a category's levels do.
    pub(super) fn coded_columns(&self) -> Vec<usize> {
        let is_coded = |runs: &&Runs| {
            self.sample.kind(runs.axis.column) == ColumnKind::Number
                && self.residuals.iter().any(|residuals| codes::are_codes(runs, residuals))
        };
        self.orders.iter().filter(is_coded).map(|runs| runs.axis.column).collect()
    }

    /// From the rows that count. Without `wants_rules` the patterns are only dates and contrasts.
    pub(super) fn findings(&self, counts: &Counts, layout: &Layout, wants_rules: bool) -> Findings {
        let Self { orders, residuals, components, .. } = self;
        let is_seen = Vec::from_iter(counts.weights.iter().map(|&weight| weight > 0.0));
        let mut patterns = Patterns::none(&layout.embedding(0, Vec::new()));
        if wants_rules {
            rules::add(orders, residuals, &is_seen, &mut patterns);
        }
        for Runs { axis, .. } in
            orders.iter().filter(|runs| runs.axis.phase == Some(Phase::DayOfYear))
        {
            dates::add((&self.sample.x, axis.column), &residuals[0], &is_seen, &mut patterns);
        }
        let rules = patterns.features.apply(&self.sample.x);
        let of_rule = |rule: usize| {
            let rows = Vec::from_iter((0..rules.rows()).filter(|&row| rules[(row, rule)] > 0.0));
            let inside = Vec::from_iter(rows.iter().map(|&row| residuals[0][row]));
            // A row on a rule's edge may be on either side of it.
            let weights = Vec::from_iter(rows.iter().map(|&row| rules[(row, rule)].powi(8)));
            let (jump, spread) = stats::moments(&inside, &weights);
            let share = (spread / jump.hypot(spread).max(f64::MIN_POSITIVE)).powi(2);
            rows.into_iter().map(move |row| (row, share))
        };
        let rows_in_rules = (0..rules.cols()).flat_map(of_rule).collect();
        // With more rows than columns, descent finds the lines.
        if wants_rules && orders.len() > self.sample.rows() {
            let columns = Vec::from_iter(
                orders.iter().filter(|runs| runs.axis.is_amount()).map(|runs| runs.axis.column),
            );
            lines::add((&self.sample.x, &columns), &residuals[0], &is_seen, &mut patterns);
        }
        if let Some(components) = components {
            residuals
                .iter()
                .for_each(|residuals| components.add_contrast(residuals, &is_seen, &mut patterns));
        }
        let mut relevances = vec![0.0; layout.axes.len()];
        for (runs, share) in orders.iter().zip(relevance::shares(orders, residuals, &is_seen)) {
            relevances[runs.index] = share;
        }
        Findings { patterns, rows_in_rules, relevances }
    }
}
