//! Factors on the process's spread, by single columns.
//!
//! The process keeps its noise within a narrow range, so that no row outweighs the others, and takes a rare noisy group
//! for gross errors. Its left-out residuals show what that missed.

use vvrkhs_kernels::internal::{check, linalg, stats};
use vvrkhs_kernels::{Matrix, Result};
use vvrkhs_solvers::internal::{Estimates, Sample};

use super::bins::{Bins, convincing, random_effect};
use crate::defaults::widths::{
    DEVIATIONS, FREEDOM, LEAST_SCORE, MOST_COLUMNS, MOST_PULL, NORMAL_SCALE, STEPS,
};
use crate::frozen::{DISTRUSTED_FACTOR, MOST_TILT};

#[derive(Debug, Clone)]
pub(crate) struct Widths {
    /// The logarithm of the factor is a sum over columns, of a value for each bin.
    pub(crate) columns: Vec<(Bins, Vec<f64>)>,
    /// The geometric mean of the training rows' spreads.
    pub(crate) typical: f64,
    /// From 0 to 1: how far the differences between spreads are kept, at most.
    pub(crate) trust: f64,
}

impl Widths {
    /// Column by column, for as long as one is convincing. Each row has its `estimates` without it, and its residual.
    pub(super) fn learn(
        sample: &Sample,
        estimates: &Estimates,
        residuals: &[f64],
        counts: &[f64],
    ) -> Self {
        let (columns, mut widths) = (Bins::of_columns(sample), Self::new(Vec::new(), estimates));
        let sizes = |widths: &Self| {
            let spreads = widths.apply(&sample.x, estimates.clone()).spreads;
            let size = |(residual, spread): (&f64, f64)| {
                (residual.abs() / spread).clamp(LEAST_SCORE, 1e100)
            };
            let sizes = Vec::from_iter(residuals.iter().zip(spreads).map(size));
            [sizes.iter().map(|size| size.ln()).collect(), sizes]
        };
        while widths.columns.len() < MOST_COLUMNS {
            let before = sizes(&widths);
            let rivals = columns.iter().map(|(bins, rows)| {
                let (gain, effects) = effects(&log_scales(bins.count(), rows, &before, counts));
                (gain, (bins, rows, effects))
            });
            let Some((bins, rows, first)) = convincing(rivals.collect()) else { break };
            let last = widths.columns.len();
            widths.columns.push((bins.clone(), first));
            // A factor does not act on the whole spread, so it takes a few steps to settle.
            for _ in 0..STEPS {
                let [mut scales, seen] = log_scales(bins.count(), rows, &sizes(&widths), counts);
                linalg::add_scaled(&mut scales, 1.0, &widths.columns[last].1);
                widths.columns[last].1 = effects(&[scales, seen]).1;
            }
        }
        widths
    }

    fn new(columns: Vec<(Bins, Vec<f64>)>, Estimates { spreads, .. }: &Estimates) -> Self {
        Self {
            columns,
            trust: 1.0,
            typical: (spreads.iter().map(|spread| spread.ln()).sum::<f64>() / spreads.len() as f64)
                .exp(),
        }
    }

    /// The same spread for all familiar rows: this multiple of the typical one among these estimates.
    pub(crate) fn constant(factor: f64, estimates: &Estimates) -> Self {
        let everywhere = Bins { column: 0, knots: Vec::new(), is_ordered: false };
        Self { trust: 0.0, ..Self::new(vec![(everywhere, vec![factor.ln()])], estimates) }
    }

    fn factor(&self, row: &[f64]) -> f64 {
        self.columns
            .iter()
            .map(|(bins, effects)| bins.blend(row, |bin| effects[bin]))
            .sum::<f64>()
            .clamp(-MOST_TILT, MOST_TILT)
            .exp()
    }

    /// The larger a row's factor, the more its spread shrinks to the typical one, since the process has misjudged it. The
    /// variance that comes from a row's novelty stays.
    pub(crate) fn apply(&self, x: &Matrix, mut estimates: Estimates) -> Estimates {
        for (i, row) in x.iter_rows().enumerate().filter(|_| !self.columns.is_empty()) {
            let (factor, novel) = (self.factor(row), estimates.novelties[i]);
            let trust = self.trust / (1.0 + ((factor - 1.0).max(0.0) / DISTRUSTED_FACTOR).powi(2));
            let familiar = (1.0 - novel).powf(trust)
                * (self.typical / estimates.spreads[i]).powf(2.0 - 2.0 * trust);
            let ratio = novel + factor * factor * familiar;
            estimates.spreads[i] *= ratio.sqrt();
            estimates.novelties[i] = novel / ratio;
        }
        estimates
    }

    pub(crate) fn validate(&self, columns: usize) -> Result<()> {
        check::within("the trust in the spreads", self.trust, 0.0, 1.0)?;
        check::positive("the typical spread", self.typical)?;
        self.columns.iter().try_for_each(|(bins, effects)| {
            bins.validate(columns, effects.len())?;
            check::finite("the widths", effects.into())
        })
    }
}

/// For each bin: the logarithm of the scale of Student's distribution, by Fisher scoring, and its observations.
fn log_scales(
    bins: usize,
    rows: &[usize],
    [logs, sizes]: &[Vec<f64>; 2],
    counts: &[f64],
) -> [Vec<f64>; 2] {
    let sum = |term: &dyn Fn(usize, usize) -> f64| {
        let mut sums = vec![0.0; bins];
        rows.iter().enumerate().for_each(|(i, &bin)| sums[bin] += counts[i] * term(i, bin));
        sums
    };
    let seen = sum(&|_, _| 1.0);
    let mean = |sums: Vec<f64>| {
        sums.into_iter().zip(&seen).map(|(sum, seen)| sum / seen.max(f64::MIN_POSITIVE))
    };
    let mut scales = Vec::from_iter(mean(sum(&|i, _| logs[i] + 0.5)));
    for _ in 0..3 {
        let widths = Vec::from_iter(scales.iter().map(|scale| FREEDOM * (2.0 * scale).exp()));
        let slopes =
            sum(&|i, bin| FREEDOM - (FREEDOM + 1.0) / (1.0 + sizes[i] * sizes[i] / widths[bin]));
        scales
            .iter_mut()
            .zip(mean(slopes))
            .for_each(|(scale, slope)| *scale += slope / INFORMATION);
    }
    [scales, seen]
}

/// Fisher's, of one observation about the logarithm of the scale.
const INFORMATION: f64 = 2.0 * FREEDOM / (FREEDOM + 3.0);

/// The gain in log evidence from a random effect of each bin, and the logarithms of the factors that it gives.
fn effects([scales, seen]: &[Vec<f64>; 2]) -> (f64, Vec<f64>) {
    let usual = stats::mean(scales, seen);
    // A gross error in a bin of a few rows does not make them all noisy.
    let misses = || {
        scales.iter().zip(seen).map(|(scale, seen)| {
            ((scale - usual).clamp(-MOST_PULL * seen, MOST_PULL * seen), INFORMATION * seen)
        })
    };
    let of_prior = |deviation: f64| {
        let each =
            || misses().map(|(miss, precision)| (miss, random_effect(miss, precision, deviation)));
        let effects = each().map(|(miss, effect)| usual + effect.kept * miss - NORMAL_SCALE.ln());
        (each().map(|(_, effect)| effect.gain).sum::<f64>(), effects.collect())
    };
    DEVIATIONS
        .values()
        .into_iter()
        .map(of_prior)
        .fold((f64::MIN, Vec::new()), |best, next| if next.0 > best.0 { next } else { best })
}
