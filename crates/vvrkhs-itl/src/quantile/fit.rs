//! From settings and rows to a quantile model.

use vvrkhs_kernels::internal::{linalg, robust};
use vvrkhs_kernels::{Anchors, ColumnKind, Context, Error, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{
    Estimates, Intake, Process, ProcessSettings, Response, Sample, TargetMap, TrainingSet,
};
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, Validation};

use super::distribution::Knots;
use super::functional::Functional;
use super::masses::{self, Masses};
use super::mean::Mean;
use super::model::{Fitted, QuantileModel};
use super::order::Order;
use super::settings::QuantileRegression;
use super::support::{Frequencies, Support};
use super::tails::Tails;
use super::tested::{covers, levels};
use crate::defaults::SCALES;
use crate::defaults::quantile::{self as defaults, Stage};
use crate::engine::{
    Criterion, CrossValidation, OutOfFold, Penalty, Plan, Surface, Target, row_by_row,
};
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
        context
            .run(|| self.fit_rows(&self.intake(Intake::one_target)?.read(data, context)?, context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<QuantileModel> {
        context.run(|| {
            self.fit_rows(&self.intake(Intake::one_target)?.read_shards(shards, context)?, context)
        })
    }

    pub(super) fn has_two_stages(&self) -> bool {
        self.residual_stage.unwrap_or(self.shared.preset().adapts && self.shared.centres.is_none())
    }

    /// Whether the levels make up a distribution.
    pub(super) fn has_intervals(&self) -> bool {
        self.functional == Functional::Quantile && !self.shared.has_finite_measure()
    }

    /// Whether the fit learns a kernel, and so is tested as a whole.
    pub(super) fn needs_trials(&self) -> Result<bool> {
        let two_stages = self.has_two_stages();
        if (two_stages && !self.shared.preset().adapts) || (!two_stages && self.mean.is_some()) {
            let reason =
                "the mean's settings need the residual stage, which a plain fit cannot have";
            return Err(Error::Unsupported(reason.into()));
        }
        self.shared.directions().require_process(two_stages && self.shared.centres.is_none())?;
        Ok(two_stages || self.shared.search().learns())
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        if self.needs_trials()? {
            self.fit_and_test(rows, context)
        } else {
            self.fit_once(rows, context)
        }
    }

    pub(super) fn fit_once(
        &self,
        rows: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<QuantileModel> {
        let fitter = Fitter::new(self, rows, context)?;
        if !self.has_two_stages() {
            return fitter.on_targets();
        }
        let fit = fitter.mean_settings()?.fit(&fitter.rows, context)?;
        fitter.on_residuals(Mean::Process(fit.process.clone()), &fit.process, &fit.left_out)
    }
}

/// The anchors, and their levels in rising order.
pub(super) fn anchors(settings: &Settings) -> Result<(Anchors, Vec<f64>)> {
    let anchors = settings.anchors_on(defaults::anchors(settings.preset()), 0.0, 1.0)?;
    let rule = "a level must be above 0 and below 1";
    let points = scalar_anchors(&anchors, rule, |theta| theta > 0.0 && theta < 1.0)?;
    Ok((anchors, points))
}

/// One target's fit, once its point masses are found.
pub(super) struct Fitter<'a> {
    all: &'a QuantileRegression,
    settings: &'a Settings,
    /// Those that are at no mass.
    pub(super) rows: TrainingSet<'a>,
    masses: Masses,
    anchors: Anchors,
    points: Vec<f64>,
    support: Support,
    context: &'a Context<'a>,
}

impl<'a> Fitter<'a> {
    pub(super) fn new(
        all: &'a QuantileRegression,
        rows: &TrainingSet<'a>,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let (settings, frequencies) = (&all.shared, Frequencies::new(rows));
        let mut support = Support::stated([all.lower_bound, all.upper_bound]);
        if settings.preset().adapts || all.discrete == Some(true) {
            support = support.learn(&frequencies, all.discrete);
        }
        // A mass moves the curve's levels, so the curve must be known at all of them. Its chance would keep no shape.
        let takes_masses = all.has_two_stages()
            && !settings.has_finite_measure()
            && all.discrete != Some(false)
            && settings.directions().is_empty();
        let values = if takes_masses { masses::find(&frequencies) } else { Vec::new() };
        let classifier =
            ProcessSettings::new(Response::Class, Validation::Holdout, settings.seed_or_default());
        let (masses, rest) = Masses::fit(&values, rows, &classifier, context)?;
        let (anchors, points) = anchors(settings)?;
        let rows = if values.is_empty() { rows.clone() } else { rows.narrowed(rest) };
        Ok(Self { all, settings, rows, masses, anchors, points, support, context })
    }

    fn model(&self, surface: Surface, knots: Knots) -> Fitted {
        Fitted {
            location: None,
            raw: surface.into(),
            knots,
            tails: Tails::default(),
            masses: self.masses.clone(),
            support: self.support.clone(),
            conformal: None,
            order: None,
            functional: self.all.functional,
            at_knots: Default::default(),
        }
    }

    pub(super) fn on_targets(&self) -> Result<QuantileModel> {
        let kernels =
            self.settings.search().candidates(&self.rows.sample, &SCALES, self.context)?;
        let plan = self.plan(&self.rows.sample, kernels, &defaults::ON_TARGETS)?;
        let knots = Knots::new(&self.points, self.settings.has_finite_measure(), 1.0);
        Ok(QuantileModel(self.model(self.run(&plan, &self.rows, |_, value| value)?, knots).into()))
    }

    pub(super) fn mean_settings(&self) -> Result<ProcessSettings> {
        let (given, mean) = (&self.rows.sample, self.all.mean.clone().unwrap_or_default());
        let validation =
            self.settings.validation_for(given, defaults::on_residuals(given.rows()).effort.folds);
        let skipped = self.masses.0.iter().map(|mass| mass.value).collect();
        let settings = ProcessSettings {
            skipped,
            directions: self.settings.directions(),
            ..mean.process(given, validation, self.settings.seed_or_default())?
        };
        Ok(match self.all.functional {
            Functional::Quantile => settings,
            // An expectile heeds outliers, and follows no warp.
            Functional::Expectile => {
                ProcessSettings { response: Response::Mean, warps_target: false, ..settings }
            }
        })
    }

    /// `location` is the target's own process, and `left_out` what the mean says of each row without it.
    pub(super) fn on_residuals(
        &self,
        mean: Mean,
        location: &Process,
        left_out: &Estimates,
    ) -> Result<QuantileModel> {
        let given = &self.rows.sample;
        let stage = defaults::on_residuals(given.rows());
        let residual = |(i, &y): (usize, &f64)| {
            let miss = location.target().forward(y) - left_out.centres[i];
            (location.optimism() * miss / left_out.spreads[i]).clamp(-1e100, 1e100)
        };
        let mut sample = given
            .with_target(given.y.as_slice().iter().enumerate().map(residual).collect())
            .into_distribution();
        // Centres are rows of the inputs alone, so with them the first stage adds no columns.
        if self.settings.centres.is_none() {
            sample.x = linalg::beside(&location.held(given.x.clone()), &left_out.extras());
            sample
                .kinds
                .iter_mut()
                .for_each(|kinds| kinds.resize(sample.x.cols(), ColumnKind::Number));
        }
        let (kernels, tuned) = self.residual_kernels(&sample)?;
        // Residuals from rows on both sides are no series any more.
        sample.time = None;
        let plan = Plan { tuned, ..self.plan(&sample, kernels, &stage)? };
        let inverse = location.target().inverse();
        let restore =
            |i: usize, value: f64| inverse(left_out.centres[i] + left_out.spreads[i] * value);
        let mut surface = self.run(&plan, &self.rows.derived(&sample), restore)?;
        surface.report.mean_stage = Some(location.describe());
        surface.report.total_weight = self.rows.weight;
        let (knots, tails) = if self.all.has_intervals() {
            let inner =
                self.points.iter().map(|level| level.clamp(defaults::TAIL, 1.0 - defaults::TAIL));
            let knots = Knots::new(
                &Vec::from_iter(inner),
                false,
                defaults::stretch(self.rows.weight / self.rows.unit),
            );
            let tails = self.tails(&surface, &knots, &sample)?;
            (knots, tails)
        } else {
            (Knots::new(&self.points, self.settings.has_finite_measure(), 1.0), Tails::default())
        };
        let end = |pick: fn(f64, f64) -> f64| left_out.centres.iter().copied().fold(f64::NAN, pick);
        let order =
            location.is_shaped().then(|| Order::new([end(f64::min), end(f64::max)], &knots));
        Ok(QuantileModel(
            Fitted { location: Some(mean), tails, order, ..self.model(surface, knots) }.into(),
        ))
    }

    fn tails(&self, surface: &Surface, knots: &Knots, residuals: &Sample) -> Result<Tails> {
        let slice = surface.slice((&knots.levels).into())?;
        let mut values = slice.values(&surface.coordinates(residuals.x.view())?);
        let score = |row: usize| {
            knots
                .rearrange(values.row_mut(row))
                .score(surface.target.forward(residuals.y[(row, 0)]))
        };
        let scores: Vec<f64> = (0..residuals.rows()).map(score).collect();
        let counts = Vec::from_iter(residuals.weights.iter().map(|weight| weight / self.rows.unit));
        Ok(Tails::learn([knots.scores[0], knots.scores[knots.scores.len() - 1]], &scores, &counts))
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
        let (functional, limit) = (
            self.all.functional,
            if self.all.functional == Functional::Quantile { defaults::LIMIT } else { f64::MAX },
        );
        let (target, scale) = if preset.standardise {
            (Target { map: TargetMap { warp: None, centre, unit }, limit }, 1.0)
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
        // λ is in units of loss over squared prediction.
        let unit = self.rows.unit * (functional.unit(scale) / scale) / scale;
        Ok(Plan {
            settings,
            loss: functional.loss(),
            anchors: self.anchors.clone(),
            kernels,
            theta_kernel,
            bias_kernel: settings.has_bias().then_some(bias_kernel),
            bias_slope: 0.0,
            penalty: Penalty::OnFunction { bias_alpha: defaults::BIAS_ALPHA * unit },
            alphas: stage.path.times(unit),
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
        let (functional, levels) = (self.all.functional, levels(self.settings)?);
        let loss = |values: &[f64], y: f64| functional.mean_loss(&levels, values, y);
        let grid = Matrix::from_column(levels.clone());
        let criterion = Criterion { grid: &grid, loss: &row_by_row(loss) };
        let (choice, out_of_fold) =
            CrossValidation::new(plan, rows, self.context)?.choose(&criterion)?;
        let mut surface = plan.fit(rows, choice, self.context)?;

        let (inverse, given) = (plan.target.map.inverse(), &self.rows.sample);
        let held_out = |mut held: OutOfFold| {
            held.values
                .update(|k, _, value| self.support.nearest(restore(held.rows[k], inverse(value))));
            (0..held.rows.len()).for_each(|k| held.values.row_mut(k).sort_by(f64::total_cmp));
            let score = held.mean(given, |i, quantiles| loss(quantiles, given.y[(i, 0)]));
            let covers = |i: usize, quantiles: &[f64]| covers(quantiles, given.y[(i, 0)]);
            HeldOut {
                coverage: self.all.has_intervals().then(|| held.mean(given, covers)),
                ..held.held_out(functional.measure(), score)
            }
        };
        surface.report.held_out = out_of_fold.map(held_out);
        Ok(surface)
    }
}
