//! Corrections that make means add up to the targets, over all rows and within large groups of them.
//!
//! Mapping a warped target back assumes one shape of residual everywhere, and learned noise discounts the rows where large
//! values fell. Both bias a mean, in ways that the residuals in the target's own units show.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::internal::{ColumnMap, Embedding, check, linalg};
use vvrkhs_kernels::{ColumnKind, Matrix, Result};

use crate::defaults::calibration::{BINS, FALSE_ALARMS, SLOPE_PRIOR};
use crate::rows::Sample;

/// Some columns' effects are added to a mean or to its logarithm. It is then shrunk towards the `centre`, and offset likewise.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Balance {
    /// No target was negative, so no mean is, and each is corrected in proportion to its size.
    is_proportional: bool,
    centre: f64,
    shrinkage: f64,
    effects: Embedding,
    offset: f64,
}

/// A model's leave-one-out predictions of a sample, in the target's units.
pub(crate) struct LeftOut<'a> {
    pub(crate) sample: &'a Sample,
    pub(crate) means: Vec<f64>,
    pub(crate) deviations: Vec<f64>,
    pub(crate) novelties: &'a [f64],
}

/// Sums over some rows, each with its weight.
#[derive(Clone, Copy, Default)]
struct Bin {
    weight: f64,
    place: f64,
    residual: f64,
    /// The residual's derivative in the correction, less its sign.
    scale: f64,
    /// The residual's variance, as the rows show it and as the model has it; and the sum of the squared scales.
    variances: [f64; 2],
    squares: f64,
}

impl Balance {
    /// It changes nothing.
    pub(crate) fn none(columns: usize) -> Self {
        let effects = Embedding {
            bounds: Vec::new(),
            columns,
            dimension: 1,
            maps: Vec::new(),
            takes_gaps: true,
        };
        Self { is_proportional: false, centre: 0.0, shrinkage: 0.0, effects, offset: 0.0 }
    }

    /// Only the `free` columns may get an effect.
    pub(crate) fn learn(left_out: &LeftOut<'_>, free: &[usize]) -> Self {
        let (sample, weights) = (left_out.sample, left_out.sample.weights_in_totals());
        let is_proportional = sample.y.as_slice().iter().all(|&y| y >= 0.0);
        let mut balance = Self { is_proportional, ..Self::none(sample.x.cols()) };
        let balanced = |balance: &Self| {
            balance
                .clone()
                .with_total(sample, left_out.means.clone())
                .apply(&sample.x, left_out.means.clone())
        };
        let mut means = balanced(&balance);
        for &column in free {
            if let Some(effect) = balance.effect(left_out, &means, &weights, (column, free.len())) {
                balance.effects.maps.push(effect);
                means = balanced(&balance);
            }
        }
        // A novel row may have any mean, and would decide the slope alone.
        let known = weights
            .iter()
            .zip(left_out.novelties)
            .map(|(weight, novelty)| weight * (1.0 - novelty).powi(2));
        let (means, weights) =
            (balance.apply(&sample.x, left_out.means.clone()), Vec::from_iter(known));
        let (centre, deviation) = stats::moments(&means, &weights);
        // Held-out groups and forecasts would bias the slope: a high group leaves the others low, and a forecast lags a change.
        if deviation > 0.0 && !sample.has_groups() && sample.time.is_none() {
            balance.centre = centre;
            balance.shrinkage = balance.best_shrinkage(left_out, &means, &weights);
        }
        balance
    }

    /// With the offset at which the model's own `means` of the training rows add up to their targets.
    pub(crate) fn with_total(self, sample: &Sample, means: Vec<f64>) -> Self {
        let weights = sample.weights_in_totals();
        let [found, wanted] = [&self.apply(&sample.x, means), sample.y.as_slice()]
            .map(|values| stats::mean(values, &weights));
        let offset = if self.is_proportional { (wanted / found).ln() } else { wanted - found };
        Self { offset: if offset.is_finite() { offset } else { 0.0 }, ..self }
    }

    pub fn apply(&self, x: &Matrix, mut means: Vec<f64>) -> Vec<f64> {
        let shrunk = |mean: f64| mean + self.shrinkage * (self.centre - mean);
        let factor = self.offset.exp();
        for (mean, effect) in means.iter_mut().zip(self.effects.apply(x).as_slice()) {
            *mean = if self.is_proportional {
                let mean = mean.max(0.0) * effect.exp();
                // Spreading the means out must not take a small one to 0.
                factor * shrunk(mean).max(mean / 2.0)
            } else {
                shrunk(*mean + effect) + self.offset
            };
        }
        means
    }

    /// The derivative of a mean in its correction.
    fn scale(&self, mean: f64) -> f64 {
        if self.is_proportional { mean.max(0.0) } else { 1.0 }
    }

    /// By least squares (Mincer and Zarnowitz, 1969). Precise rows count for more, so that a shift which is slight beside
    /// large means cannot swamp small ones. It stays near 0 unless the rows say otherwise.
    fn best_shrinkage(&self, left_out: &LeftOut<'_>, means: &[f64], weights: &[f64]) -> f64 {
        let (LeftOut { sample, deviations, .. }, rows) = (left_out, 0..weights.len());
        let weighted = |value: &dyn Fn(usize) -> f64| {
            Vec::from_iter(rows.clone().map(|i| value(i) * (weights[i] / deviations[i]).sqrt()))
        };
        let of_offset = weighted(&|i| self.scale(means[i]));
        let [inputs, residuals] =
            [weighted(&|i| self.centre - means[i]), weighted(&|i| sample.y[(i, 0)] - means[i])]
                .map(|mut values| {
                    let along =
                        linalg::dot(&values, &of_offset) / linalg::dot(&of_offset, &of_offset);
                    linalg::add_scaled(&mut values, -along, &of_offset);
                    values
                });
        let square = linalg::dot(&inputs, &inputs);
        // Means that hardly vary could ask for any slope.
        let best = (linalg::dot(&inputs, &residuals) / square).clamp(-1.0, 1.0);
        let term = |i: usize| (inputs[i] * (residuals[i] - best * inputs[i]) / square).powi(2);
        let (error, prior) =
            (rows.clone().map(term).sum::<f64>(), SLOPE_PRIOR.powi(2) + best * best);
        let shrinkage = best * prior / (prior + error);
        if shrinkage.is_finite() && rows.len() > 2 { shrinkage } else { 0.0 }
    }

    /// Of one of so many columns, if its bins' residuals differ by more than chance would make any column's.
    fn effect(
        &self,
        LeftOut { sample, deviations, .. }: &LeftOut<'_>,
        means: &[f64],
        weights: &[f64],
        (column, columns): (usize, usize),
    ) -> Option<ColumnMap> {
        let (values, is_nominal) =
            (sample.x.column(column), sample.kind(column) == ColumnKind::Category);
        let tops = tops(&values, is_nominal);
        // The last bin is for gaps.
        let mut bins = vec![Bin::default(); tops.len() + 1];
        for (i, (&value, &weight)) in values.iter().zip(weights).enumerate() {
            let k =
                if value.is_nan() { tops.len() } else { tops.partition_point(|&top| top < value) };
            let (bin, residual) = (&mut bins[k], weight * (sample.y[(i, 0)] - means[i]));
            bin.weight += weight;
            bin.place += weight * value;
            bin.residual += residual;
            bin.scale += weight * self.scale(means[i]);
            bin.squares += (weight * self.scale(means[i])).powi(2);
            bin.variances[0] += residual * residual;
            bin.variances[1] += (weight * deviations[i]).powi(2);
        }
        let effects = shrunk(&bins, sample.rows_per_group(), (columns as f64 / FALSE_ALARMS).ln())?;
        let correction =
            |effect: f64| if self.is_proportional { effect.max(-0.9).ln_1p() } else { effect };
        let (coordinate, gap) = (0, vec![correction(effects[tops.len()])]);
        let kept = Vec::from_iter((0..tops.len()).filter(|&k| bins[k].weight > 0.0));
        let values = Matrix::from_column(kept.iter().map(|&k| correction(effects[k])).collect());
        if is_nominal {
            let (levels, unseen) = (kept.iter().map(|&k| tops[k]).collect(), vec![0.0]);
            return Some(ColumnMap::Levels { column, coordinate, levels, values, unseen, gap });
        }
        let knots = Vec::from_iter(kept.iter().map(|&k| bins[k].place / bins[k].weight));
        let is_sound = knots.last()?.is_finite() && knots.is_sorted_by(|a, b| a < b);
        let (phase, slopes) = (None, Matrix::zeros(2, 1));
        is_sound.then_some(ColumnMap::Curve {
            column,
            phase,
            coordinate,
            knots,
            values,
            slopes,
            gap,
        })
    }

    pub fn validate(&self, columns: usize) -> Result<()> {
        self.effects.validate_function("the means' balance", columns, 1)?;
        check::finite("the means' balance", (&[self.centre, self.offset]).into())?;
        check::within("the means' shrinkage", self.shrinkage, -1.0, 1.0).map(drop)
    }
}

/// The greatest value in each bin. A category has a bin to itself.
fn tops(values: &[f64], is_nominal: bool) -> Vec<f64> {
    let present = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    let sorted = Sorted::new(&present, &vec![1.0; present.len()]);
    if is_nominal || sorted.values.len() <= BINS {
        return sorted.values;
    }
    let mut tops = Vec::from_iter((1..=BINS).map(|k| sorted.quantile(k as f64 / BINS as f64)));
    tops.dedup();
    tops
}

/// Each bin's correction by empirical Bayes, if their χ² is past a bound that chance passes once in exp(`log_odds`)
/// (Laurent and Massart, 2000). Variances count so many `times`.
fn shrunk(bins: &[Bin], times: f64, log_odds: f64) -> Option<Vec<f64>> {
    let total = |of: fn(&Bin) -> f64| bins.iter().map(of).sum::<f64>();
    let scale = total(|bin| bin.scale);
    // A bin that happens to lack the rare large values shows too small a variance. The model's is a floor, and so is
    // that of all bins, but either may be far too large for it.
    let pooled = total(|bin| bin.variances[0]) / total(|bin| bin.squares);
    let estimate = |bin: &Bin| {
        let variance = times * bin.variances[0].max(bin.variances[1].min(pooled * bin.squares))
            / bin.scale.powi(2);
        variance.is_normal().then(|| (bin.residual / bin.scale, variance, bin.scale / scale))
    };
    let estimates = Vec::from_iter(bins.iter().map(estimate));
    let sum = |of: fn(f64, f64, f64) -> f64| {
        estimates
            .iter()
            .flatten()
            .map(|&(effect, error, share)| of(effect, error, share))
            .sum::<f64>()
    };
    let (squares, freedom) = (sum(|effect, error, _| effect * effect / error), sum(|_, _, _| 1.0));
    let prior = sum(|effect, error, share| share * (effect * effect - error))
        .max((squares - freedom) / sum(|_, error, _| 1.0 / error));
    let shrink = |estimate: &Option<(f64, f64, f64)>| {
        let (effect, error, _) = estimate.unwrap_or((0.0, 1.0, 0.0));
        // The prior has heavy tails: an effect that is plain by itself is hardly shrunk.
        let prior = prior + (effect * effect / error - 2.0).max(0.0) * effect * effect;
        effect * prior / (prior + error)
    };
    (squares > freedom + 2.0 * (freedom * log_odds).sqrt() + 2.0 * log_odds)
        .then(|| estimates.iter().map(shrink).collect())
}
