//! From settings and rows to level sets.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Sample, TrainingSet};
use vvrkhs_solvers::shard::Shards;

use super::isolation::Isolation;
use super::model::{Fitted, LevelSetModel};
use super::scorer::Scorer;
use super::settings::LevelSetEstimation;
use crate::defaults::level_sets as defaults;
use crate::engine::{CrossValidation, Penalty, Plan, Surface, Target};
use crate::loss::LevelSet;
use crate::report::{HeldOut, TaskReport};
use crate::settings::scalar_anchors;
use crate::share::{Grid, Scores};

const MEASURE: &str = "flagged_share_gap";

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
        if self.shared.is_free() {
            self.on_isolation(rows, context)
        } else {
            self.on_inputs(rows, context)
        }
    }

    /// Whether the levels are for the training rows themselves.
    fn is_for_own_rows(&self) -> bool {
        !self
            .cross_calibrate
            .unwrap_or(self.shared.preset().adapts && self.contaminated != Some(true))
    }

    /// With the anchors' values of θ.
    fn plan(&self, kernel: Kernel, rows: &TrainingSet<'_>) -> Result<(Plan<'_>, Vec<f64>)> {
        let settings = &self.shared;
        let anchors = settings.anchors_on(defaults::ANCHORS, 0.0, 1.0)?;
        let points = scalar_anchors(&anchors, "θ must be above 0 and at most 1", |theta| {
            theta > 0.0 && theta <= 1.0
        })?;
        let (size, scale) =
            kernel_mean(&kernel, &rows.sample.subset(defaults::ROWS, settings.seed_or_default()))?;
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
            tuned: Vec::new(),
        };
        Ok((plan, points))
    }

    /// The level of a row's isolation says at which θ it leaves the set, so h − t is that level less θ.
    fn on_isolation(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<LevelSetModel> {
        let (own_rows, seed) = (self.is_for_own_rows(), self.shared.seed_or_default());
        let (isolation, left_out) =
            Isolation::fit(rows, [self.contaminated.unwrap_or(own_rows), own_rows], seed, context)?;
        let (neighbours, crowd) = (isolation.crowd.ranks[1].round(), isolation.crowd.points.rows());
        let report = TaskReport {
            held_out: between_halves(&left_out, &rows.sample.weights, seed).filter(|_| !own_rows),
            ..TaskReport::closed_form(
                format!("the level of a row's distance to {neighbours} neighbours among {crowd}"),
                rows,
            )
        };
        let surface = Surface::closed_form(
            isolation,
            (-1.0, &[], 1.0),
            self.shared.anchors_on(defaults::ANCHORS, 0.0, 1.0)?,
            report,
        )?;
        Ok(LevelSetModel(Fitted { raw: surface.into(), scorer: None, calibration: None }.into()))
    }

    fn on_inputs(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<LevelSetModel> {
        let (settings, sample) = (&self.shared, &rows.sample);
        let (adapts, seed) = (settings.preset().adapts, settings.seed_or_default());
        let (kernel, tuned) = settings.search().for_density(sample)?;
        let (mut plan, points) = self.plan(kernel, rows)?;
        plan.tuned.extend(tuned.then_some("length_scale"));
        let grid = Grid::new(points, settings.has_finite_measure(), [0.0, 1.0]);
        let scorer = Scorer::new(grid, sample, adapts.then_some(defaults::FLOOR), seed);
        let calibrate = !self.is_for_own_rows();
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
            surface.report.held_out = Some(held.held_out(MEASURE, largest_gap(&scores)));
            scores
        });
        let model = LevelSetModel(
            Fitted { raw: surface.into(), scorer: Some(scorer), calibration: None }.into(),
        );
        match held_scores {
            _ if !calibrate => Ok(model),
            Some(scores) => Ok(model.with_calibration(scores)),
            None => model.calibrate(sample.subset(defaults::ROWS, seed).data()),
        }
    }
}

/// Between θ and the share of these levels that it flags.
fn largest_gap(levels: &Scores) -> f64 {
    levels
        .values
        .iter()
        .zip(&levels.shares)
        .map(|(theta, share)| (theta - share).abs())
        .fold(0.0, f64::max)
}

/// How the levels that half of these scores give hold on the other half.
fn between_halves(scores: &[f64], weights: &[f64], seed: u64) -> Option<HeldOut> {
    let order = Random::new(seed).permutation(scores.len());
    let (first, second) = order.split_at(order.len() / 2);
    let pick = |rows: &[usize], all: &[f64]| Vec::from_iter(rows.iter().map(|&row| all[row]));
    let known =
        (!first.is_empty()).then(|| Scores::new(&pick(first, scores), &pick(first, weights)))?;
    let score =
        largest_gap(&Scores::new(&known.levels(pick(second, scores)), &pick(second, weights)));
    Some(HeldOut::of_folds(2, false, MEASURE, score))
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
