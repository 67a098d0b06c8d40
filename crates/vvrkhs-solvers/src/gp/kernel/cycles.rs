//! Cycles along a column, from its periodogram (Schuster, 1898). Descent cannot find a period: the likelihood is
//! flat until it is nearly right.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use vvrkhs_kernels::internal::{Phase, linalg, parallel, robust, stats};

use super::axis::{Axis, heights};
use super::fourier;
use crate::defaults::cycles::{HARMONICS, LEAST_TURNS, LEAST_VALUES, MOST, ODDS, SEGMENTS};
use crate::rows::Sample;

/// The periodogram is taken at so many frequencies for each turn over the span.
const STEPS: usize = 2;

/// The plain cycles of each column, in the first target.
pub(super) fn find(sample: &Sample, axes: &[Axis]) -> Vec<Axis> {
    let columns =
        Vec::from_iter(axes.iter().filter(|axis| axis.is_amount()).map(|axis| axis.column));
    let of_column = |k: usize| {
        let Some(mut series) = Series::new(sample, columns[k]) else { return Vec::new() };
        let phases =
            axes.iter().filter(|axis| axis.column == columns[k]).filter_map(|axis| axis.phase);
        // Twice, as the days from a month's start and from its end overlap.
        phases.clone().chain(phases).for_each(|phase| series.take_out(phase));
        // Either end would be a row's value.
        let origin = series.origin + series.span / 2.0;
        series
            .periods(columns.len())
            .into_iter()
            .map(|period| Axis::cycle(columns[k], origin, period))
            .collect()
    };
    parallel::map(columns.len(), of_column).concat()
}

/// Whether a cycle goes round a whole number of times in another, whose shape it then is part of.
pub(super) fn is_harmonic(period: f64, of: f64) -> bool {
    let multiple = (of / period).round();
    (1.0..=HARMONICS).contains(&multiple) && (of / period / multiple - 1.0).abs() < 0.002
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
        let mut points: Vec<(f64, f64)> = pairs.chunk_by(|a, b| a.0 == b.0).map(mean).collect();
        if points.len() < LEAST_VALUES {
            return None;
        }
        // A stray input would stretch the span, and leave no frequency high enough.
        let [low, high] =
            [points.len() / 12, points.len() - 1 - points.len() / 12].map(|k| points[k].0);
        points.retain(|point| {
            (low - (high - low) / 2.0..=high + (high - low) / 2.0).contains(&point.0)
        });
        let (origin, span) = (points[0].0, points[points.len() - 1].0 - points[0].0);
        let (inputs, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        let (ones, reach) = (vec![1.0; y.len()], y.len() / SEGMENTS / 2);
        let (centre, unit) = robust::moments(&y, &ones);
        let y = Vec::from_iter(y.iter().map(|y| ((y - centre) / unit).clamp(-4.0, 4.0)));
        let sums = heights(&y);
        let residual = |k: usize| {
            let reach = reach.min(k).min(y.len() - 1 - k);
            let mean = (sums[k + reach + 1] - sums[k - reach]) / (2 * reach + 1) as f64;
            (1e9 * (y[k] - mean)).round()
        };
        let times = inputs.iter().map(|input| (input - origin) / span).collect();
        Some(Self { origin, span, times, values: (0..y.len()).map(residual).collect() })
    }

    /// The mean at each value of a phase, if it has a few rows on average. A pay day would otherwise pass for many cycles.
    fn take_out(&mut self, phase: Phase) {
        let places = Vec::from_iter(
            self.times.iter().map(|time| phase.of(self.origin + time * self.span) as u32),
        );
        let mut sums = BTreeMap::new();
        for (place, value) in places.iter().zip(&self.values) {
            linalg::add_scaled(sums.entry(place).or_insert([0.0; 2]), 1.0, &[*value, 1.0]);
        }
        if places.len() >= LEAST_TURNS * sums.len() {
            self.values
                .iter_mut()
                .zip(&places)
                .for_each(|(value, place)| *value -= sums[place][0] / sums[place][1]);
        }
    }

    /// The strongest first. Each is taken out before the next is looked for.
    fn periods(mut self, columns: usize) -> Vec<f64> {
        let mut periods: Vec<f64> = Vec::new();
        for _ in 0..2 * MOST {
            let Some(peak) = self.peak(columns) else { break };
            // Golden sections of the peak's own lobe.
            let mut ends = [-1.0, 1.0].map(|side| peak + side / STEPS as f64);
            for _ in 0..14 {
                let inner = [0.382, 0.618].map(|share| stats::between(ends[0], ends[1], share));
                let [left, right] = inner.map(|turns| self.wave(turns).0);
                ends = if left > right { [ends[0], inner[1]] } else { [inner[0], ends[1]] };
            }
            let (turns, wave) = (ends[0].midpoint(ends[1]), self.wave(ends[0].midpoint(ends[1])).1);
            linalg::add_scaled(&mut self.values, -1.0, &wave);
            // A peak beside an earlier one is that cycle's changing size.
            let is_known = |&known: &f64| {
                is_harmonic(self.span / turns, known) || (self.span / known - turns).abs() < 3.0
            };
            if !periods.iter().any(is_known) {
                periods.retain(|&known| !is_harmonic(known, self.span / turns));
                periods.push(self.span / turns);
            }
        }
        periods.truncate(MOST);
        periods
    }

    /// The sum of squares that a wave of so many turns over the span explains, and that wave.
    fn wave(&self, turns: f64) -> (f64, Vec<f64>) {
        let (mut sin, cos): (Vec<f64>, Vec<f64>) =
            self.times.iter().map(|time| (TAU * turns * time).sin_cos()).unzip();
        let weight =
            |values: &[f64], on: &[f64]| linalg::dot(values, on) / (linalg::dot(on, on) + 1e-3);
        let shared = weight(&sin, &cos);
        linalg::add_scaled(&mut sin, -shared, &cos);
        let mut wave = vec![0.0; sin.len()];
        [sin, cos]
            .iter()
            .for_each(|part| linalg::add_scaled(&mut wave, weight(&self.values, part), part));
        (linalg::dot(&wave, &wave), wave)
    }

    /// The turns at a peak that chance would hardly give in any of so many columns, and which stands out among its
    /// neighbours, as that of a wandering level does not.
    fn peak(&self, columns: usize) -> Option<f64> {
        // Each value goes to the nearest of twice as many points as there are values, and the rest are 0.
        let size = (2 * STEPS * self.times.len()).next_power_of_two();
        let mut grid = vec![0.0; size];
        for (time, value) in self.times.iter().zip(&self.values) {
            grid[(time * (size / STEPS) as f64).round() as usize] += value;
        }
        let total = linalg::dot(&self.values, &self.values).max(f64::MIN_POSITIVE);
        let mut powers = fourier::squared_magnitudes(grid);
        // Under noise each is then exponential, with mean 1.
        powers.truncate(STEPS * (self.times.len() / 2) + 1);
        linalg::scale(&mut powers, 1.0 / total);
        let least = (ODDS * (powers.len() * columns) as f64).ln();
        let is_top = |&k: &usize| {
            powers[k] > least && powers[k] >= powers[k - 1] && powers.get(k + 1) <= Some(&powers[k])
        };
        let stands_out = |&k: &usize| {
            let reach = (10 * STEPS).min(k / 2 + STEPS);
            let mut around = powers[k - reach..powers.len().min(k + reach)].to_vec();
            around.sort_by(f64::total_cmp);
            powers[k] * 2f64.ln() / around[around.len() / 2] > least
        };
        let peaks = (STEPS * LEAST_TURNS..powers.len()).filter(is_top).filter(stands_out);
        peaks.max_by(|&a, &b| powers[a].total_cmp(&powers[b])).map(|k| k as f64 / STEPS as f64)
    }
}
