//! Processes of several targets on one kernel, each with a variance and a noise of its own.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel, stats};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::fit::{Fitter, ProcessFit};
use super::settings::ProcessSettings;
use crate::defaults::process::{GAUGE_ROWS, NOISE_RATIOS};
use crate::learn::{Learned, Learner};
use crate::rows::{TargetMap, TrainingSet};

impl ProcessSettings {
    /// Learns the kernel on the sample's targets, and fits a process to each column of `members`.
    pub(crate) fn fit_family(
        &self,
        rows: &TrainingSet<'_>,
        members: &Matrix,
        context: &Context<'_>,
    ) -> Result<Vec<ProcessFit>> {
        let fitter = Fitter::new(self, &rows.sample, context);
        let mut learned = fitter.learn_shared()?;
        learned.determined /= rows.sample.y.cols() as f64;
        let levels = fitter.gauge(&learned, members)?;
        parallel::try_map(members.cols(), |k| {
            let (sample, [gain, noise]) = (rows.sample.with_target(members.column(k)), levels[k]);
            let (fitter, mut learned) = (Fitter::new(self, &sample, context), learned.clone());
            learned.noise.typical = noise;
            fitter.condition(fitter.weigh_learned(learned, gain)?, &rows.derived(&sample))
        })
    }
}

impl Fitter<'_> {
    /// One kernel for all targets, under constant noise.
    pub(super) fn learn_shared(&self) -> Result<Learned> {
        let learner = Learner { warps_target: false, noise_varies: false, ..self.learner() };
        Ok(Learned { target: TargetMap::IDENTITY, ..learner.learn(&self.sample, self.context)? })
    }

    /// For each column, the likeliest factor on the kernel and variance of the noise.
    fn gauge(&self, learned: &Learned, members: &Matrix) -> Result<Vec<[f64; 2]>> {
        let chosen = Random::new(self.effort().1).subset(self.sample.rows(), GAUGE_ROWS);
        let (x, weights) =
            (self.sample.x.select_rows(&chosen), self.counts.select(&chosen).weights);
        let gram = learned.parts.whole(&self.sample)?.prepare(&x).gram(x.view());
        let Eigen { values, vectors } = Eigen::semidefinite(
            &gram.mapped(|i, j, value| value * (weights[i] * weights[j]).sqrt()),
        )?;
        let scaled = members.select_rows(&chosen).mapped(|i, _, value| value * weights[i].sqrt());
        let ratios = NOISE_RATIOS.values();
        let of_member = |projections: &[f64]| {
            let gain = |ratio: f64| {
                let terms =
                    projections.iter().zip(&values).map(|(p, value)| p * p / (value + ratio));
                (terms.sum::<f64>() / values.len() as f64).max(1e-12)
            };
            let cost = |&ratio: &f64| {
                values.iter().map(|value| (value + ratio).ln()).sum::<f64>()
                    + values.len() as f64 * gain(ratio).ln()
            };
            let ratio = ratios[stats::least(&Vec::from_iter(ratios.iter().map(cost)))];
            [gain(ratio), gain(ratio) * ratio]
        };
        Ok(linalg::product(scaled.t(), vectors.mat()).iter_rows().map(of_member).collect())
    }
}
