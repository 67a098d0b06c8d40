//! The default second stage: a distribution of any shape about the first stage's centre.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::{Context, Result};
use vvrkhs_solvers::internal::{Estimates, Regressor, TrainingSet};

use super::settings::QuantileRegression;
use super::widths::Widths;
use crate::defaults::quantile::{NEARLY_WHOLE, ROWS_PER_COUNT, SIGNED_ROWS, WHOLES};
use crate::defaults::shape::{LEAST_NOISE_SHARE, REPEATS, ROWS, SCALE};
use crate::report::TaskReport;
use crate::shape::cells::{Bound, Cells, Frequencies};
use crate::shape::fit::{Observation, Problem, ShapeFit, independent_counts};
use crate::shape::model::{Shape, extended};

#[derive(Debug, Clone)]
pub(crate) struct Shaped {
    pub(crate) widths: Widths,
    pub(crate) shape: Shape,
    pub(crate) report: TaskReport,
}

/// What is known of a target before its shape is fitted.
#[derive(Debug, Clone, Copy)]
pub(super) struct Kind {
    bounds: [Option<f64>; 2],
    is_whole: bool,
    /// Whether point masses and further bounds may be learned.
    learns: bool,
}

impl Kind {
    pub(super) fn new(settings: &QuantileRegression, frequencies: &Frequencies) -> Self {
        let (Frequencies { values, counts, total, .. }, learns) =
            (frequencies, settings.discrete != Some(false));
        let is_whole =
            learns && frequencies.is_whole() && *total >= ROWS_PER_COUNT * values.len() as f64;
        let is_amount = is_whole || *total >= SIGNED_ROWS || (values[0] == 0.0 && counts[0] > 1.0);
        let zero = (learns && is_amount && values[0] >= 0.0).then_some(0.0);
        let floor = zero.into_iter().chain(settings.lower_bound).reduce(f64::max);
        let is_cap = |cap: &f64| {
            let near = counts[values.partition_point(|&y| y < 0.99 * cap)..].iter().sum::<f64>();
            let is_crowded = near > REPEATS.max(NEARLY_WHOLE * total);
            let last = values.len() - 1;
            let is_passing = values[last] == *cap && !frequencies.recurs[last];
            zero.is_some() && values[last] <= *cap && is_crowded && !is_passing
        };
        let cap = WHOLES.into_iter().filter(is_cap).chain(settings.upper_bound).reduce(f64::min);
        Self { bounds: [floor, cap], is_whole, learns }
    }

    /// With the ends that the fit found closed.
    fn bounds(self, frequencies: &Frequencies, is_closed: [bool; 2]) -> [Option<Bound>; 2] {
        let values = &frequencies.values;
        [0, 1].map(|side| {
            let is_learned = values.len() == 1 || (self.learns && is_closed[side]);
            let ends = is_learned
                .then(|| frequencies.round_end(side))
                .into_iter()
                .chain(self.bounds[side]);
            let at = ends.reduce([f64::max, f64::min][side])?;
            Some(match self.is_whole {
                true => Bound { at: [at.ceil(), at.floor()][side], margin: 0.0 },
                false => Bound::new(at, values, side),
            })
        })
    }
}

impl Shaped {
    /// `left_out` has the process's leave-one-out predictions.
    pub(super) fn fit(
        settings: &QuantileRegression,
        (rows, kind): (&TrainingSet<'_>, Kind),
        (process, left_out): (&dyn Regressor, &Estimates),
        context: &Context<'_>,
    ) -> Result<Self> {
        let (seed, target) = (settings.shared.seed_or_default(), extended(process.target(), 0.0));
        let chosen = Random::new(seed).subset(rows.sample.rows(), ROWS);
        let (mut sample, left_out) =
            (rows.sample.select(&chosen), left_out.select(chosen.into_iter()));
        sample.x = process.held(&sample.x).unwrap_or(sample.x);
        let score = |(i, &y): (usize, &f64)| {
            ((target.forward(y) - left_out.means[i]) / left_out.spreads[i]).clamp(-1e100, 1e100)
        };
        let scores = Vec::from_iter(sample.y.as_slice().iter().enumerate().map(score));
        let mut counts = independent_counts(&sample, rows.unit, &scores);
        // The part of a forecast's error that is not noise is shared with the forecasts around it.
        for (i, count) in counts.iter_mut().enumerate().filter(|_| sample.time.is_some()) {
            *count *= (left_out.noises[i] / left_out.spreads[i].powi(2)).max(LEAST_NOISE_SHARE);
        }
        let residuals =
            Vec::from_iter(scores.iter().zip(&left_out.spreads).map(|(z, spread)| z * spread));
        let widths = Widths::learn(&sample, &left_out, &residuals, &counts);
        let left_out = widths.apply(&sample.x, left_out);

        let frequencies = Frequencies::of_rows(rows);
        let cells = Cells::new(&frequencies, target, kind.learns, kind.is_whole);
        let observe =
            |&y: &f64| Observation { within: cells.interval(y, target), entry: f64::NEG_INFINITY };
        let problem = Problem {
            observations: sample.y.as_slice().iter().map(observe).collect(),
            cells,
            x: &sample.x,
            kernels: vec![settings.shared.search().for_residuals(&sample, SCALE)?],
            left_out: &left_out,
            counts: &counts,
            may_end: sample.time.is_none(),
        };
        let ShapeFit { mut shape, is_closed, mut report } = problem.fit(rows, seed, context)?;
        shape.cells.bounds = kind.bounds(&frequencies, is_closed);
        report.set_mean_stage(process);
        Ok(Self { widths, shape, report })
    }
}
