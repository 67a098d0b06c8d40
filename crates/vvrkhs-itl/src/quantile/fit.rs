//! From settings and rows to a quantile model.

use vvrkhs_kernels::internal::{linalg, robust, stats};
use vvrkhs_kernels::{Anchors, Context, Error, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Location, Sample, TargetMap, TrainingSet};
use vvrkhs_solvers::shard::Shards;

use super::distribution::Knots;
use super::model::{Fitted, QuantileModel};
use super::settings::{MeanStage, QuantileRegression};
use super::support::Support;
use crate::defaults::SCALES;
use crate::defaults::quantile::{self as defaults, Stage};
use crate::engine::{Criterion, CrossValidation, OutOfFold, Penalty, Plan, Surface, Target};
use crate::loss::{Loss, Pinball};
use crate::report::HeldOut;
use crate::settings::{Settings, scalar_anchors};

impl QuantileRegression {
    /// Fits one target.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<QuantileModel> {
        self.fit_with(Data::new(x, y), &Context::new())
    }

    /// Fits data with weights or groups, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        context.run(|| self.fit_rows(&self.intake()?.read(data, context)?, context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<QuantileModel> {
        context.run(|| self.fit_rows(&self.intake()?.read_shards(shards, context)?, context))
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        let (settings, preset) = (&self.shared, self.shared.preset());
        let mut support = Support::stated([self.lower_bound, self.upper_bound]);
        if preset.adapts || self.discrete == Some(true) {
            support = support.learn(rows, self.discrete);
        }
        let anchors = settings.anchors_on(defaults::anchors(preset), 0.0, 1.0)?;
        let rule = "a level must be above 0 and below 1";
        let points = scalar_anchors(&anchors, rule, |theta| theta > 0.0 && theta < 1.0)?;
        let fitter = Fitter { settings, rows, anchors, points, support: &support, context };

        let two_stages = self.residual_stage.unwrap_or(preset.adapts && settings.centres.is_none());
        if (two_stages && !preset.adapts) || (!two_stages && self.mean.is_some()) {
            let reason =
                "the mean's settings need the residual stage, which a plain fit cannot have";
            return Err(Error::Unsupported(reason.into()));
        }
        let (mut location, mut surface) = if two_stages {
            let (location, surface) =
                fitter.on_residuals(&self.mean.clone().unwrap_or_default())?;
            (Some(location), surface)
        } else {
            (None, fitter.on_targets()?)
        };
        // Where one value holds most rows, as zero does in insurance claims, quantiles may not follow a mean.
        let is_free = self.residual_stage.is_none() && self.mean.is_none();
        if two_stages && is_free && has_a_mass(&rows.sample) {
            let single = fitter.on_targets()?;
            let loss = |surface: &Surface| surface.report.held_out.as_ref().map(|held| held.score);
            if loss(&single).zip(loss(&surface)).is_some_and(|(single, double)| single < double) {
                (location, surface) = (None, single);
            }
        }
        let finite = settings.has_finite_measure();
        let stretch = if location.is_some() && !finite {
            defaults::stretch(rows.weight / rows.unit)
        } else {
            1.0
        };
        let knots = Knots::new(&fitter.points, finite, stretch);
        Ok(QuantileModel(
            Fitted { location, raw: surface.into(), knots, support, conformal: None }.into(),
        ))
    }
}

fn has_a_mass(sample: &Sample) -> bool {
    let sorted = stats::Sorted::new(sample.y.as_slice(), &sample.weights);
    let steps = sorted.shares.iter().zip([0.0].iter().chain(&sorted.shares));
    steps.map(|(share, before)| share - before).any(|mass| mass > 0.5)
}

struct Fitter<'a> {
    settings: &'a Settings,
    rows: &'a TrainingSet<'a>,
    anchors: Anchors,
    points: Vec<f64>,
    support: &'a Support,
    context: &'a Context<'a>,
}

impl Fitter<'_> {
    fn on_targets(&self) -> Result<Surface> {
        let kernels = self.settings.search().isotropic(&self.rows.sample, &SCALES)?;
        let plan = self.plan(&self.rows.sample, kernels, &defaults::ON_TARGETS)?;
        self.run(&plan, self.rows, |_, value| value)
    }

    fn on_residuals(&self, mean: &MeanStage) -> Result<(Location, Surface)> {
        let given = &self.rows.sample;
        let stage = defaults::on_residuals(given.rows());
        let validation = self.settings.validation_for(given, stage.effort.folds);
        let settings = mean.location(validation, self.settings.seed_or_default());
        let (location, left_out) = settings.fit(self.rows, self.context)?;
        let residual = |(i, &y): (usize, &f64)| {
            ((location.target.forward(y) - left_out.centres[i]) / left_out.spreads[i])
                .clamp(-1e100, 1e100)
        };
        let mut sample =
            given.with_target(given.y.as_slice().iter().enumerate().map(residual).collect());
        // Centres are rows of the inputs alone, so with them the first stage adds no columns.
        if self.settings.centres.is_none() {
            sample.x = linalg::beside(&given.x, &left_out.extras);
            sample.kinds = None;
        }
        let (kernels, tuned) = self.residual_kernels(&sample)?;
        let plan = Plan { tuned, ..self.plan(&sample, kernels, &stage)? };
        let inverse = location.target.inverse();
        let restore =
            |i: usize, value: f64| inverse(left_out.centres[i] + left_out.spreads[i] * value);
        let mut surface = self.run(&plan, &self.rows.derived(&sample), restore)?;
        surface.report.mean_stage = Some(location.describe());
        surface.report.total_weight = self.rows.weight;
        Ok((location, surface))
    }

    /// The kernel that is set, on the inputs; or else one on the inputs plus one on what the first stage
    /// adds to them.
    fn residual_kernels(&self, sample: &Sample) -> Result<(Vec<Kernel>, Vec<&'static str>)> {
        let (search, given) = (self.settings.search(), &self.rows.sample);
        let (inputs, all) = (given.x.cols(), sample.x.cols());
        let on_inputs = |kernel: Kernel| {
            if inputs == all { Ok(kernel) } else { kernel.on_columns(Vec::from_iter(0..inputs)) }
        };
        if !search.is_free() || inputs == all {
            let kernels = search.isotropic(given, &defaults::RESIDUAL_SCALES)?;
            return Ok((kernels.into_iter().map(on_inputs).collect::<Result<_>>()?, vec!["mean"]));
        }
        // A row's left-out centre differs from the fit at its inputs by a multiple of its own target. To
        // keep that out of reach, the centre is seen only coarsely, and never jointly with the inputs.
        let of_inputs = on_inputs(search.for_residuals(given, defaults::RESIDUAL_SCALE)?)?;
        let scale = |c: usize| {
            let (_, deviation) = robust::moments(&sample.x.column(c), &sample.weights);
            ((all - inputs) as f64).sqrt() * deviation.max(0.5)
        };
        let added = Vec::from_iter(inputs..all);
        let of_added = Kernel::gaussian(added.iter().map(|&c| scale(c)).collect::<Vec<_>>())?
            .on_columns(added)?;
        Ok((vec![(of_inputs + of_added).scaled(0.5)?], vec!["mean", "length_scale"]))
    }

    fn plan(&self, sample: &Sample, kernels: Vec<Kernel>, stage: &Stage) -> Result<Plan<'_>> {
        let (settings, preset) = (self.settings, self.settings.preset());
        let (centre, unit) = robust::moments(sample.y.as_slice(), &sample.weights);
        let (target, scale) = if preset.standardise {
            (Target { map: TargetMap { warp: None, centre, unit }, limit: defaults::LIMIT }, 1.0)
        } else {
            (Target::AS_GIVEN, unit)
        };
        let default =
            if preset.adapts { stage.theta_kernel()? } else { defaults::textbook_kernel()? };
        let theta_kernel = settings.theta_kernel_or(default)?;
        let bias_kernel = if !preset.adapts {
            theta_kernel.clone()
        } else if settings.has_finite_measure() {
            // Each of a few levels gets an intercept of its own (Sangnier, Fercoq and d'Alché-Buc, 2016).
            let gap = self.points.windows(2).map(|pair| pair[1] - pair[0]).fold(1.0, f64::min);
            Kernel::gaussian(gap / 2.0)? + Kernel::constant(1.0)?
        } else {
            defaults::bias_kernel()?
        };
        Ok(Plan {
            settings,
            loss: &Pinball,
            anchors: self.anchors.clone(),
            kernels,
            theta_kernel,
            bias_kernel: settings.has_bias().then_some(bias_kernel),
            bias_slope: 0.0,
            penalty: Penalty::OnFunction {
                bias_alpha: defaults::BIAS_ALPHA * self.rows.unit / scale,
            },
            alphas: stage.path.times(self.rows.unit / scale),
            target,
            scale,
            effort: stage.effort,
            tuned: Vec::new(),
        })
    }

    /// Tunes and fits. `restore(row, value)` takes a value of these rows' target back to the user's.
    fn run(
        &self,
        plan: &Plan<'_>,
        rows: &TrainingSet<'_>,
        restore: impl Fn(usize, f64) -> f64,
    ) -> Result<Surface> {
        let finite = self.settings.has_finite_measure();
        let levels = if finite { self.points.clone() } else { stats::evenly(0.05, 0.95, 19) };
        let pinball = |quantiles: &[f64], y: f64| {
            let loss = |(&level, &q): (&f64, &f64)| Pinball.evaluate(&[level], y, q, 1.0).value();
            levels.iter().zip(quantiles).map(loss).sum::<f64>() / levels.len() as f64
        };
        let grid = Matrix::from_column(levels.clone());
        let criterion = Criterion { grid: &grid, loss: &pinball };
        let (choice, out_of_fold) =
            CrossValidation::new(plan, rows, self.context)?.choose(&criterion)?;
        let mut surface = plan.fit(rows, choice, self.context)?;

        let (inverse, given) = (plan.target.map.inverse(), &self.rows.sample);
        let held_out = |mut held: OutOfFold| {
            held.values
                .update(|k, _, value| self.support.nearest(restore(held.rows[k], inverse(value))));
            (0..held.rows.len()).for_each(|k| held.values.row_mut(k).sort_by(f64::total_cmp));
            let score = held.mean(given, |i, quantiles| pinball(quantiles, given.y[(i, 0)]));
            let covers = |i: usize, quantiles: &[f64]| {
                f64::from((quantiles[0]..=quantiles[levels.len() - 1]).contains(&given.y[(i, 0)]))
            };
            HeldOut {
                coverage: (!finite).then(|| held.mean(given, covers)),
                ..held.held_out("pinball", score)
            }
        };
        surface.report.held_out = out_of_fold.map(held_out);
        Ok(surface)
    }
}
