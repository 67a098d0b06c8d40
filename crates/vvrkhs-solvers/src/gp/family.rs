//! Processes of several targets on one kernel, each with an output scale and a noise of its own.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel, stats};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::fit::{Fitter, ProcessFit};
use super::kernel::Learned;
use super::settings::ProcessSettings;
use crate::defaults::NOISE_RATIOS;
use crate::defaults::joint::PROFILE_ROWS;
use crate::rows::{TargetMap, TrainingSet};
use crate::select::Holdout;

impl ProcessSettings {
    /// Learns the kernel on the sample's targets, and fits a process to each column of `targets`.
    pub(crate) fn fit_family(
        &self,
        rows: &TrainingSet<'_>,
        targets: &Matrix,
        holdout: &Holdout,
        context: &Context<'_>,
    ) -> Result<Vec<ProcessFit>> {
        let fitter = Fitter::new(self, rows, holdout, context)?;
        let priors = fitter.learn()?;
        let chosen = Random::new(self.seed).subset(rows.sample.rows(), PROFILE_ROWS);
        let (x, weights) =
            (rows.sample.x.select_rows(&chosen), fitter.counts.select(&chosen).weights);
        let profile = |k: usize| profiled(&priors[k], &x, &weights, &targets.select_rows(&chosen));
        let profiles = parallel::try_map(priors.len(), profile)?;
        parallel::try_map(targets.cols(), |k| {
            let sample = rows.sample.with_target(targets.column(k));
            let rows = rows.derived(&sample);
            let fitter = Fitter::new(self, &rows, holdout, context)?;
            fitter.calibrate(fitter.solve(profiles.iter().map(|each| each[k].clone()).collect())?)
        })
    }
}

/// For each target, the prior with the output scale and noise that maximise its profile likelihood on these rows.
fn profiled(
    prior: &Learned,
    x: &Matrix,
    weights: &[f64],
    targets: &Matrix,
) -> Result<Vec<Learned>> {
    let gram = prior.whole()?.prepare(x).gram(x.view());
    let Eigen { values, vectors } =
        Eigen::semidefinite(&gram.mapped(|i, j, value| value * (weights[i] * weights[j]).sqrt()))?;
    let (scaled, ratios) =
        (targets.mapped(|i, _, value| value * weights[i].sqrt()), NOISE_RATIOS.values());
    let of_target = |projections: &[f64]| {
        let scale = |ratio: f64| {
            let terms = projections.iter().zip(&values).map(|(p, value)| p * p / (value + ratio));
            (terms.sum::<f64>() / values.len() as f64).max(1e-12)
        };
        let cost = |&ratio: &f64| {
            values.iter().map(|value| (value + ratio).ln()).sum::<f64>()
                + values.len() as f64 * scale(ratio).ln()
        };
        let ratio = ratios[stats::least(&Vec::from_iter(ratios.iter().map(cost)))];
        let mut prior =
            Learned { scale: scale(ratio), target: TargetMap::IDENTITY, ..prior.clone() };
        prior.noise.typical = prior.scale * ratio;
        prior.effects.iter_mut().for_each(|(_, variance)| *variance *= prior.scale);
        linalg::scale(&mut prior.patterns.variances, prior.scale);
        prior
    };
    Ok(linalg::product(scaled.t(), vectors.mat()).iter_rows().map(of_target).collect())
}
