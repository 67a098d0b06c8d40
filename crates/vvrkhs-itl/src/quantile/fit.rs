//! From settings and rows to a quantile model.

use std::sync::Arc;

use vvrkhs_kernels::internal::{linalg, robust, stats};
use vvrkhs_kernels::{Anchors, ColumnKind, Context, Error, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Procedure, Process, Sample, TargetMap, TrainingSet, Trials};
use vvrkhs_solvers::shard::Shards;

use super::distribution::Knots;
use super::mean::Mean;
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

    fn has_two_stages(&self) -> bool {
        self.residual_stage.unwrap_or(self.shared.preset().adapts && self.shared.centres.is_none())
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        let two_stages = self.has_two_stages();
        if (two_stages && !self.shared.preset().adapts) || (!two_stages && self.mean.is_some()) {
            let reason =
                "the mean's settings need the residual stage, which a plain fit cannot have";
            return Err(Error::Unsupported(reason.into()));
        }
        if !two_stages && !self.shared.search().learns() {
            return self.fit_once(rows, context);
        }
        let (y, weights) = (rows.sample.y.as_slice(), &rows.sample.weights);
        let (centre, deviation) = stats::moments(y, weights);
        let tested = Tested {
            settings: Self { shared: self.shared.within_trials(), ..self.clone() },
            levels: levels(&self.shared)?,
            y,
            unit: if deviation > 0.0 { deviation } else { centre.abs().max(1.0) },
        };
        let (model, trials) =
            Trials::run(&tested, rows, self.shared.trials(&rows.sample), context)?;
        let held_out = trials.map(|trials| HeldOut {
            coverage: (!self.shared.has_finite_measure())
                .then(|| trials.mean(|quantiles, row| covers(quantiles, y[row]))),
            ..HeldOut::of_trials(&trials, "pinball", |quantiles, row| {
                pinball(&tested.levels, quantiles, y[row])
            })
        });
        let fitted = Arc::unwrap_or_clone(model.0);
        Ok(QuantileModel(Fitted { raw: fitted.raw.with_held_out(held_out), ..fitted }.into()))
    }

    fn fit_once(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        let (settings, preset) = (&self.shared, self.shared.preset());
        let mut support = Support::stated([self.lower_bound, self.upper_bound]);
        if preset.adapts || self.discrete == Some(true) {
            support = support.learn(rows, self.discrete);
        }
        let (anchors, points) = anchors(settings)?;
        let fitter = Fitter { settings, rows, anchors, points, support: &support, context };
        let (location, surface) = if self.has_two_stages() {
            let (process, surface) = fitter.on_residuals(&self.mean.clone().unwrap_or_default())?;
            (Some(Mean::Process(process)), surface)
        } else {
            (None, fitter.on_targets()?)
        };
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

/// The anchors, and their levels in rising order.
fn anchors(settings: &Settings) -> Result<(Anchors, Vec<f64>)> {
    let anchors = settings.anchors_on(defaults::anchors(settings.preset()), 0.0, 1.0)?;
    let rule = "a level must be above 0 and below 1";
    let points = scalar_anchors(&anchors, rule, |theta| theta > 0.0 && theta < 1.0)?;
    Ok((anchors, points))
}

/// The levels at which a fit is scored.
fn levels(settings: &Settings) -> Result<Vec<f64>> {
    Ok(if settings.has_finite_measure() {
        anchors(settings)?.1
    } else {
        stats::evenly(0.05, 0.95, 19)
    })
}

fn pinball(levels: &[f64], quantiles: &[f64], y: f64) -> f64 {
    let loss = |(&level, &q): (&f64, &f64)| Pinball.evaluate(&[level], y, q, 1.0).value();
    levels.iter().zip(quantiles).map(loss).sum::<f64>() / levels.len() as f64
}

fn covers(quantiles: &[f64], y: f64) -> f64 {
    f64::from((quantiles[0]..=quantiles[quantiles.len() - 1]).contains(&y))
}

struct Tested<'a> {
    settings: QuantileRegression,
    levels: Vec<f64>,
    y: &'a [f64],
    unit: f64,
}

impl Procedure for Tested<'_> {
    type Model = QuantileModel;

    fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        self.settings.fit_once(rows, context)
    }

    fn can_fit(&self, sample: &Sample) -> bool {
        sample.rows() > 0
    }

    fn answer(&self, model: &QuantileModel, x: &Matrix) -> Result<Matrix> {
        model.predict(x, &self.levels)
    }

    fn loss(&self, quantiles: &[f64], row: usize) -> f64 {
        pinball(&self.levels, quantiles, self.y[row]) / self.unit
    }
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
        let kernels =
            self.settings.search().candidates(&self.rows.sample, &SCALES, self.context)?;
        let plan = self.plan(&self.rows.sample, kernels, &defaults::ON_TARGETS)?;
        self.run(&plan, self.rows, |_, value| value)
    }

    fn on_residuals(&self, mean: &MeanStage) -> Result<(Process, Surface)> {
        let given = &self.rows.sample;
        let stage = defaults::on_residuals(given.rows());
        let validation = self.settings.validation_for(given, stage.effort.folds);
        let fit = mean
            .process(given, validation, self.settings.seed_or_default())?
            .fit(self.rows, self.context)?;
        let (location, left_out) = (fit.process, fit.left_out);
        let residual = |(i, &y): (usize, &f64)| {
            let miss = location.target().forward(y) - left_out.centres[i];
            (location.optimism() * miss / left_out.spreads[i]).clamp(-1e100, 1e100)
        };
        let mut sample =
            given.with_target(given.y.as_slice().iter().enumerate().map(residual).collect());
        // Centres are rows of the inputs alone, so with them the first stage adds no columns.
        if self.settings.centres.is_none() {
            sample.x = linalg::beside(&given.x, &left_out.extras());
            sample
                .kinds
                .iter_mut()
                .for_each(|kinds| kinds.resize(sample.x.cols(), ColumnKind::Number));
        }
        let (kernels, tuned) = self.residual_kernels(&sample)?;
        let plan = Plan { tuned, ..self.plan(&sample, kernels, &stage)? };
        let inverse = location.target().inverse();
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
        if self.settings.needs_numbers() {
            let residuals = given.with_target(sample.y.column(0));
            let kernels =
                search.candidates(&residuals, &defaults::RESIDUAL_SCALES, self.context)?;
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
            defaults::bias_kernel(self.rows.weight / self.rows.unit)?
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
        let levels = levels(self.settings)?;
        let pinball = |quantiles: &[f64], y: f64| pinball(&levels, quantiles, y);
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
            let covers = |i: usize, quantiles: &[f64]| covers(quantiles, given.y[(i, 0)]);
            HeldOut {
                coverage: (!finite).then(|| held.mean(given, covers)),
                ..held.held_out("pinball", score)
            }
        };
        surface.report.held_out = out_of_fold.map(held_out);
        Ok(surface)
    }
}
