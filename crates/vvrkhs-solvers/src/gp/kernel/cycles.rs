//! Cycles along a column, from its periodogram (Schuster, 1898). Descent cannot find a period: the likelihood is
//! flat until it is nearly right.

use std::f64::consts::TAU;

use vvrkhs_kernels::internal::{linalg, parallel, simd};

use super::axis::{Axis, heights};
use crate::defaults::cycles::{COLUMNS, LEAST_TURNS, LEAST_VALUES, ODDS, ROWS, SEGMENTS};
use crate::rows::Sample;

/// The plainest cycle of each column that has one, in the first target.
pub(super) fn find(sample: &Sample, axes: &[Axis]) -> Vec<Axis> {
    let numeric = axes.iter().filter(|axis| axis.is_amount());
    let columns: Vec<usize> = numeric.map(|axis| axis.column).take(COLUMNS).collect();
    let of_column = |k: usize| {
        let series = Series::new(sample, columns[k])?;
        Some(Axis::cycle(columns[k], series.origin, series.period(columns.len())?))
    };
    parallel::map(columns.len(), of_column).into_iter().flatten().collect()
}

/// The target along a column, less its trend, with one value for each distinct input.
struct Series {
    origin: f64,
    span: f64,
    /// In shares of the span.
    times: Vec<f64>,
    values: Vec<f64>,
}

impl Series {
    fn new(sample: &Sample, column: usize) -> Option<Self> {
        let pairs = (0..sample.rows()).map(|i| (sample.x[(i, column)], sample.y[(i, 0)]));
        let mut pairs: Vec<(f64, f64)> = pairs.filter(|(x, _)| !x.is_nan()).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mean = |run: &[(f64, f64)]| {
            (run[0].0, run.iter().map(|pair| pair.1).sum::<f64>() / run.len() as f64)
        };
        let points: Vec<(f64, f64)> = pairs.chunk_by(|a, b| a.0 == b.0).map(mean).collect();
        if points.len() < LEAST_VALUES {
            return None;
        }
        let (origin, span) = (points[0].0, points[points.len() - 1].0 - points[0].0);
        // The ranks of the residuals from a running mean, which neither a trend nor a wild value can sway.
        let (reach, unit) = (
            points.len() / SEGMENTS / 2,
            points.iter().map(|point| point.1.abs()).fold(0.0, f64::max),
        );
        let sums = heights(&Vec::from_iter(points.iter().map(|point| point.1 / unit)));
        let residual = |k: usize| {
            let reach = reach.min(k).min(points.len() - 1 - k);
            let mean = (sums[k + reach + 1] - sums[k - reach]) / (2 * reach + 1) as f64;
            (1e9 * (points[k].1 / unit - mean)).round()
        };
        // Steps of the golden ratio thin the points without a period of their own.
        let kept: Vec<usize> = (0..points.len())
            .filter(|&k| {
                (k as f64 * 0.618_033_988_749_895).fract() * (points.len() as f64) < ROWS as f64
            })
            .collect();
        let residuals: Vec<f64> = kept.iter().map(|&k| residual(k)).collect();
        let mut sorted = residuals.clone();
        sorted.sort_by(f64::total_cmp);
        let rank = |value: &f64| {
            (sorted.partition_point(|other| other < value)
                + sorted.partition_point(|other| other <= value)) as f64
        };
        let values =
            residuals.iter().map(|value| rank(value) / sorted.len() as f64 - 1.0).collect();
        Some(Self {
            origin,
            span,
            times: kept.iter().map(|&k| (points[k].0 - origin) / span).collect(),
            values,
        })
    }

    /// The power at `count` numbers of turns over the span. Under noise each is exponential, with mean 1.
    fn powers(&self, first: f64, step: f64, count: usize) -> Vec<f64> {
        let turned = |turns: f64| -> (Vec<f64>, Vec<f64>) {
            self.times.iter().map(|time| (TAU * turns * time).sin_cos()).unzip()
        };
        let ((mut sin, mut cos), (step_sin, step_cos)) = (turned(first), turned(step));
        let total = linalg::dot(&self.values, &self.values).max(f64::MIN_POSITIVE);
        let power = |_| {
            let power =
                linalg::dot(&sin, &self.values).powi(2) + linalg::dot(&cos, &self.values).powi(2);
            simd::dispatch(
                #[inline(always)]
                || {
                    for (((sin, cos), s), c) in
                        sin.iter_mut().zip(&mut cos).zip(&step_sin).zip(&step_cos)
                    {
                        (*sin, *cos) = (*sin * c + *cos * s, *cos * c - *sin * s);
                    }
                },
            );
            power / total
        };
        (0..count).map(power).collect()
    }

    /// A period whose peak chance would hardly give in any of so many columns, and which stands out among its
    /// neighbours, as that of a wandering level does not.
    fn period(&self, columns: usize) -> Option<f64> {
        const STEPS: usize = 4;
        let count = STEPS * (self.times.len() / 2).checked_sub(LEAST_TURNS)?;
        let powers = self.powers(LEAST_TURNS as f64, 1.0 / STEPS as f64, count + 1);
        let highest = |powers: &[f64]| {
            (0..powers.len()).fold(0, |best, k| if powers[k] > powers[best] { k } else { best })
        };
        let peak = highest(&powers);
        let mut around =
            powers[peak.saturating_sub(10 * STEPS)..powers.len().min(peak + 10 * STEPS)].to_vec();
        around.sort_by(f64::total_cmp);
        let background = (around[around.len() / 2] / 2f64.ln()).max(1.0);
        if powers[peak] / background < (ODDS * (count * columns) as f64).ln() {
            return None;
        }
        let (first, step) =
            (LEAST_TURNS as f64 + (peak as f64 - 1.0) / STEPS as f64, 0.02 / STEPS as f64);
        Some(self.span / (first + step * highest(&self.powers(first, step, 101)) as f64))
    }
}
