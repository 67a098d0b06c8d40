//! From a free process to one that is monotone in some columns.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::stats;

use super::fit::{Fitter, ProcessFit, Weighed};
use super::model::Estimates;
use crate::defaults::shape::NOISE_ROUNDS;
use crate::rows::{TargetMap, TrainingSet};
use crate::shape::distil;

impl Fitter<'_> {
    /// The mean absolute error of an amount, on the mapped scale. Labels have none.
    pub(super) fn error(&self, left_out: &Estimates, target: TargetMap) -> f64 {
        let pairs = self.sample.y.as_slice().iter().zip(&left_out.centres);
        let errors = Vec::from_iter(pairs.map(|(&y, centre)| (target.forward(y) - centre).abs()));
        if self.signs.is_some() { 0.0 } else { stats::mean(&errors, &self.sample.weights) }
    }

    /// Learns the monotone part from the `free` fit, and weighs the same kernel on what that part leaves.
    pub(super) fn take_shape(&mut self, free: Weighed, rows: &TrainingSet<'_>) -> Result<Weighed> {
        let (mut learned, gain) = (free.learned.clone(), free.gain);
        let ProcessFit { process: teacher, left_out, .. } = self.condition(free, rows)?;
        self.free_error = self.error(&left_out, teacher.target());
        let shape = distil(
            &teacher,
            &rows.sample,
            &self.settings.directions,
            self.settings.seed,
            self.context,
        )?;
        (self.offsets, self.sample.x) = (shape.at(&rows.sample.x)?, shape.held(&self.sample.x));
        self.shape = Some(shape);
        if self.signs.is_some() {
            return self.weigh_learned(learned, gain);
        }
        for _ in 0..NOISE_ROUNDS {
            let Weighed { sites, left_out, .. } = self.weigh_learned(learned.clone(), gain)?;
            let square = |i: usize| {
                (sites.targets[i] - left_out.means[i]).powi(2)
                    / (left_out.variances[i] + sites.noises[i])
            };
            let squares = Vec::from_iter((0..self.sample.rows()).map(square));
            learned.noise.typical *= stats::mean(&squares, &self.sample.weights).max(0.5);
        }
        self.weigh_learned(learned, gain)
    }
}
