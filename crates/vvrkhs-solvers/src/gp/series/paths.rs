//! Joint draws of the series' futures. Kalman's filter turns observations into independent innovations, so run the other way
//! it turns independent scores into observations.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::random::Random;

use super::drift::Drift;
use super::dynamics::State;
use crate::rows::compare;

pub(in crate::gp) struct Paths<'a> {
    drift: &'a Drift,
    seed: u64,
    /// The series that is being drawn, its time, and its state with a column of means for each draw.
    current: Option<(Vec<f64>, f64, State)>,
}

impl<'a> Paths<'a> {
    pub(in crate::gp) fn new(drift: &'a Drift, seed: u64) -> Self {
        Self { drift, seed, current: None }
    }

    /// The order in which the rows must come: by series, and then by time.
    pub(in crate::gp) fn order(&self, x: &Matrix) -> Vec<usize> {
        let key = |row: &[f64]| [self.drift.names.of(row), vec![self.drift.locate(row).1]].concat();
        let (keys, mut order) =
            (Vec::from_iter(x.iter_rows().map(key)), Vec::from_iter(0..x.rows()));
        order.sort_by(|&a, &b| compare(&keys[a], &keys[b]));
        order
    }

    /// From a row's independent normal scores to those of its drift plus its noise, which have these variances.
    pub(in crate::gp) fn correlate(
        &mut self,
        row: &[f64],
        [drift, noise]: [f64; 2],
        scores: &mut [f64],
    ) {
        let ((track, time), name) = (self.drift.locate(row), self.drift.names.of(row));
        if !track.is_forecast(time) {
            return;
        }
        let (dynamics, start) = (&self.drift.dynamics, track.end());
        self.current.take_if(|current| current.0 != name);
        let is_first = self.current.as_ref().is_none_or(|current| current.1 < time);
        let (_, before, state) = self.current.get_or_insert_with(|| {
            let means = Matrix::zeros(dynamics.size(), scores.len());
            (name, time, State { means, covariance: track.last.covariance.clone() })
        });
        let from = if is_first && *before == time { start } else { before.max(start) };
        self.drift.markov(track).advance(state, dynamics.transition(from.min(time), time));
        *before = time;
        // Every series meets the same shocks at one time.
        let mut shocks = Random::new(self.seed ^ time.to_bits());
        let (loading, unit) = (track.loading * f64::from(is_first), (drift + noise).sqrt());
        let own = (1.0 - loading * loading).sqrt();
        state.observe((&dynamics.loadings(time), noise), |means, variance| {
            for (mean, score) in means.iter_mut().zip(scores) {
                let shock = if loading == 0.0 { 0.0 } else { loading * shocks.normal() };
                let innovation = variance.sqrt() * (shock + own * *score);
                (*score, *mean) = ((*mean + innovation) / unit, innovation);
            }
        });
    }
}
