//! Whether a mean is fitted as that of a count.

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Result};

use super::fit::ProcessFit;
use super::likelihood::Response;
use super::regressor::Regressor;
use super::settings::ProcessSettings;
use crate::defaults::counts::{EXACT, LEAST_ZEROS, NOISY, SMALL};
use crate::rows::{Sample, TrainingSet};
use crate::select::Holdout;

impl ProcessSettings {
    /// Poisson's, for counts and amounts: targets that are never negative, and have an exposure or are often 0. A warp
    /// serves other skewed targets better, as it tames their large values.
    pub(super) fn of_mean(sample: &Sample, seed: u64) -> Self {
        let y = sample.y.as_slice();
        let zeros =
            stats::mean(&Vec::from_iter(y.iter().map(|&y| f64::from(y == 0.0))), &sample.weights);
        let is_count = y.iter().all(|&y| y >= 0.0)
            && y.iter().any(|&y| y > 1e-100)
            && (sample.exposure.is_some() || zeros >= LEAST_ZEROS);
        Self::new(if is_count { Response::Poisson } else { Response::Gaussian }, seed)
    }

    /// As [`fit`](Self::fit). But a target with many zeros that the inputs mostly explain may be a measurement with a
    /// floor, whose logarithm has no smooth shape. The held-out rows then decide between Poisson's likelihood and Gauss's.
    pub(super) fn fit_suited(
        &self,
        rows: &TrainingSet<'_>,
        holdout: &Holdout,
        context: &Context<'_>,
    ) -> Result<ProcessFit> {
        let (fit, sample) = (self.fit(rows, holdout, context)?, &rows.sample);
        if self.response != Response::Poisson || sample.exposure.is_some() {
            return Ok(fit);
        }
        let (y, weights) = (sample.y.as_slice(), &sample.weights);
        let centre = stats::mean(y, weights);
        let deviance = |means: Vec<f64>| {
            let term = |(y, mean): (&f64, f64)| {
                let [y, mean] = [*y, mean.max(0.0)].map(|value| value / centre + SMALL);
                y * (y / mean).ln() - y + mean
            };
            stats::mean(&Vec::from_iter(y.iter().zip(means).map(term)), weights)
        };
        let squares = |means: Vec<f64>| {
            let square = |(y, mean): (&f64, f64)| ((y - mean) / centre).powi(2);
            stats::mean(&Vec::from_iter(y.iter().zip(means).map(square)), weights)
        };
        // A series may have left its floor after the last fold began, which only forecasts from later times can show. The
        // deviance would judge those by the one day on which it left.
        let in_time = sample.time.is_some();
        let held_out = |fit: &ProcessFit| match in_time {
            true => squares(fit.process.means_of(&fit.left_out)),
            false => deviance(fit.process.means_of(&fit.held_out)),
        };
        if !in_time && held_out(&fit) >= NOISY * deviance(vec![centre; y.len()]) {
            return Ok(fit);
        }
        let other =
            Self { response: Response::Gaussian, ..self.clone() }.fit(rows, holdout, context)?;
        let enough = if in_time { EXACT * squares(vec![centre; y.len()]) } else { 0.0 };
        Ok(if held_out(&other) < held_out(&fit).max(enough) { other } else { fit })
    }
}
