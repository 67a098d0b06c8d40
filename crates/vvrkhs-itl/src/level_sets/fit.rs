//! From settings and rows to level sets.

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Sample, TrainingSet};
use vvrkhs_solvers::shard::Shards;

use super::model::{Fitted, LevelSetModel};
use super::scorer::Scorer;
use super::settings::LevelSetEstimation;
use crate::defaults::level_sets as defaults;
use crate::engine::{CrossValidation, Penalty, Plan, Target};
use crate::loss::LevelSet;
use crate::settings::scalar_anchors;
use crate::share::{Grid, Scores};

impl LevelSetEstimation {
    /// Fits the rows.
    pub fn fit<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<LevelSetModel> {
        self.fit_with(Data::unlabelled(x), &Context::new())
    }

    /// Fits data with weights or groups, within a context. Targets are ignored.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<LevelSetModel> {
        context.run(|| self.fit_rows(&self.intake()?.read(data, context)?, context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<LevelSetModel> {
        context.run(|| self.fit_rows(&self.intake()?.read_shards(shards, context)?, context))
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<LevelSetModel> {
        let (settings, sample) = (&self.shared, &rows.sample);
        let (adapts, seed) = (settings.preset().adapts, settings.seed_or_default());
        let anchors = settings.anchors_on(defaults::ANCHORS, 0.0, 1.0)?;
        let rule = "θ must be above 0 and at most 1";
        let points = scalar_anchors(&anchors, rule, |theta| theta > 0.0 && theta <= 1.0)?;
        let (kernel, tuned) = settings.search().for_density(sample)?;
        let some = sample.subset(defaults::ROWS, seed);
        let (size, scale) = kernel_mean(&kernel, &some)?;
        let theta_kernel = settings.theta_kernel_or(defaults::theta_kernel()?)?;
        // The bias is −t, so that the engine's h is the paper's h − t.
        let plan = Plan {
            settings,
            loss: &LevelSet,
            anchors,
            kernels: vec![kernel],
            bias_kernel: Some(theta_kernel.clone()),
            theta_kernel,
            bias_slope: 1.0,
            penalty: Penalty::OnBias { weight: 0.5 },
            alphas: vec![defaults::THRESHOLD_PENALTY / size * rows.weight],
            target: Target::AS_GIVEN,
            scale,
            effort: defaults::EFFORT,
            tuned: Vec::from_iter(tuned.then_some("length_scale")),
        };
        let grid = Grid::new(points, settings.has_finite_measure(), [0.0, 1.0]);
        let scorer = Scorer::new(grid, sample, adapts.then_some(defaults::FLOOR), seed);
        let calibrate = self.cross_calibrate.unwrap_or(adapts);
        let validation = CrossValidation::new(&plan, rows, context)?;
        let (choice, out_of_fold) = if calibrate || validation.is_wanted() {
            validation.predict(&Matrix::from_column(scorer.grid.points.clone()))?
        } else {
            (plan.first_choice(rows), None)
        };
        let mut surface = plan.fit(rows, choice, context)?;

        let held_scores = out_of_fold.map(|held| {
            let rows = sample.select(&held.rows);
            let score =
                |i| scorer.score(rows.x.row(i), held.values.row(i), &held.offsets[held.fold_of[i]]);
            let scores =
                Scores::new(&(0..rows.rows()).map(score).collect::<Vec<_>>(), &rows.weights);
            let gaps = scores
                .values
                .iter()
                .zip(&scores.shares)
                .map(|(theta, share)| (theta - share).abs());
            surface.report.held_out =
                Some(held.held_out("flagged_share_gap", gaps.fold(0.0, f64::max)));
            scores
        });
        let model = LevelSetModel(Fitted { raw: surface.into(), scorer, calibration: None }.into());
        match held_scores {
            _ if !calibrate => Ok(model),
            Some(scores) => Ok(model.with_calibration(scores)),
            None => model.calibrate(some.data()),
        }
    }
}

/// The size of the kernel mean at the rows, and its spread, which is the scale of h − t.
fn kernel_mean(kernel: &Kernel, sample: &Sample) -> Result<(f64, f64)> {
    let means: Vec<f64> = kernel
        .gram(&sample.x, &sample.x)?
        .iter_rows()
        .map(|row| stats::mean(row, &sample.weights))
        .collect();
    let (centre, deviation) = stats::moments(&means, &sample.weights);
    let size = Some(centre.hypot(deviation)).filter(|&size| size > 1e-100).unwrap_or(1.0);
    Ok((size, deviation.max(0.01 * size)))
}
