//! The infinite task of a quantile model: a shape by default, or curves of the first stage's residuals or of the target itself.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, robust, stats};
use vvrkhs_kernels::{Anchors, ColumnKind, Context, Kernel, Matrix, Result};
use vvrkhs_solvers::internal::{Estimates, Sample, TargetMap, TrainingSet};

use super::balance::Balance;
use super::curves::Curves;
use super::distribution::Knots;
use super::first_stage::FirstStage;
use super::functional::Functional;
use super::masses::Masses;
use super::model::{Fitted, Law};
use super::order::Order;
use super::settings::QuantileRegression;
use super::shaped::{Kind, Shaped};
use super::support::Support;
use super::tails::Tails;
use crate::defaults::SCALES;
use crate::defaults::quantile::{self as defaults, Stage};
use crate::engine::{
    Criterion, CrossValidation, OutOfFold, Penalty, Plan, Surface, Target, row_by_row,
};
use crate::report::HeldOut;
use crate::settings::{Settings, scalar_anchors};
use crate::shape::cells::Frequencies;

/// The anchors, and their levels in rising order.
fn anchors(settings: &Settings) -> Result<(Anchors, Vec<f64>)> {
    let anchors = settings.anchors_on(defaults::anchors(settings.preset()), 0.0, 1.0)?;
    let rule = "a level must be above 0 and below 1";
    let points = scalar_anchors(&anchors, rule, |theta| theta > 0.0 && theta < 1.0)?;
    Ok((anchors, points))
}

/// The levels at which a fit is scored.
pub(super) fn levels(settings: &Settings) -> Result<Vec<f64>> {
    Ok(if settings.has_finite_measure() {
        anchors(settings)?.1
    } else {
        stats::evenly(0.05, 0.95, 19)
    })
}

pub(super) fn covers(quantiles: &[f64], y: f64) -> f64 {
    f64::from((quantiles[0]..=quantiles[quantiles.len() - 1]).contains(&y))
}

pub(super) struct SecondStage<'a> {
    all: &'a QuantileRegression,
    settings: Settings,
    /// Those that are at no mass.
    pub(super) rows: TrainingSet<'a>,
    pub(super) masses: Masses,
    /// The other rows.
    pub(super) at_mass: Sample,
    anchors: Anchors,
    points: Vec<f64>,
    support: Support,
    kind: Kind,
    context: &'a Context<'a>,
}

impl<'a> SecondStage<'a> {
    pub(super) fn new(
        all: &'a QuantileRegression,
        rows: TrainingSet<'a>,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let ((anchors, points), mut settings) = (anchors(&all.shared)?, all.shared.clone());
        if all.has_two_stages() {
            // The stated validation is the first stage's. Its residuals are no series any more, and only choose λ.
            (settings.folds, settings.validation) = (None, None);
        }
        let frequencies = Frequencies::of_rows(&rows);
        Ok(Self {
            all,
            settings,
            support: all.support(&frequencies),
            kind: Kind::new(all, &frequencies),
            at_mass: rows.sample.select(&[]),
            rows,
            masses: Masses::default(),
            anchors,
            points,
            context,
        })
    }

    fn model(&self, law: Law) -> Fitted {
        Fitted {
            first_stage: None,
            known: None,
            held_out: None,
            law,
            masses: self.masses.clone(),
            support: self.support.clone(),
            conformal: None,
            order: None,
        }
    }

    fn curves(&self, surface: Surface, knots: Knots, tails: Tails) -> Law {
        Law::Curves(Curves::new(surface.into(), knots, tails, self.all.functional))
    }

    pub(super) fn on_targets(&self) -> Result<Fitted> {
        let sample = &self.rows.sample;
        let (kernels, unseen) = self.settings.kernels(sample, &SCALES, self.context)?;
        let (plan, levels) =
            (self.plan(sample, kernels, &defaults::ON_TARGETS)?, levels(&self.settings)?);
        let (mut surface, out_of_fold) = self.run(&plan, &self.rows)?;
        let (inverse, functional) = (plan.target.map.inverse(), self.all.functional);
        surface.report.held_out =
            out_of_fold.and_then(|held| held.among(unseen.as_deref())).map(|mut held| {
                held.values.update(|_, _, value| self.support.nearest(inverse(value)));
                (0..held.rows.len()).for_each(|k| held.values.row_mut(k).sort_by(f64::total_cmp));
                let score = held.mean(sample, |i, quantiles| {
                    functional.mean_loss(&levels, quantiles, sample.y[(i, 0)])
                });
                let coverage =
                    || held.mean(sample, |i, quantiles| covers(quantiles, sample.y[(i, 0)]));
                let constants = functional.of_sample(&levels, sample);
                let baseline = held.mean(sample, |i, _| {
                    functional.mean_loss(&levels, &constants, sample.y[(i, 0)])
                });
                HeldOut {
                    baseline: Some(baseline),
                    coverage: self.all.has_intervals().then(coverage),
                    ..held.held_out(functional.measure(), score)
                }
            });
        let knots = Knots::new(&self.points, self.settings.has_finite_measure());
        Ok(self.model(self.curves(surface, knots, Tails::default())))
    }

    /// `left_out` has the first stage's leave-one-out predictions.
    pub(super) fn on_residuals(&self, first: FirstStage, left_out: &Estimates) -> Result<Fitted> {
        let law = match self.all.is_shaped() {
            true => {
                let mut shaped = Shaped::fit(
                    self.all,
                    (&self.rows, self.kind),
                    (first.own(), left_out),
                    self.context,
                )?;
                let (rest, seed) = (&self.rows, self.settings.seed_or_default());
                // A tilt that mends the past's total would bias a forecast at another level.
                if rest.sample.time.is_none() {
                    Balance::new(&first, &self.masses, (rest, left_out), &self.at_mass, seed)?
                        .apply(&mut shaped)?;
                }
                Law::Shaped(shaped)
            }
            false => self.residual_curves(&first, left_out)?,
        };
        let end = |pick: fn(f64, f64) -> f64| left_out.means.iter().copied().fold(f64::NAN, pick);
        let knots = law.curves().map(|curves| &curves.knots);
        let order = first.is_monotone().then(|| Order::new([end(f64::min), end(f64::max)], knots));
        Ok(Fitted { first_stage: Some(first), order, ..self.model(law) })
    }

    fn residual_curves(&self, first: &FirstStage, left_out: &Estimates) -> Result<Law> {
        let chosen = Random::new(self.settings.seed_or_default())
            .subset(self.rows.sample.rows(), defaults::RESIDUAL_ROWS);
        let (given, left_out, own) = (
            self.rows.sample.select(&chosen),
            left_out.select(chosen.iter().copied()),
            first.own(),
        );
        let residual = |(i, &y): (usize, &f64)| {
            ((own.target().forward(y) - left_out.means[i]) / left_out.spreads[i])
                .clamp(-1e100, 1e100)
        };
        let mut sample = given
            .with_target(given.y.as_slice().iter().enumerate().map(residual).collect())
            .into_distribution();
        // Centres are rows of the inputs alone, so with them the first stage adds no columns.
        if self.settings.centres.is_none() {
            sample.x =
                linalg::beside(own.held(&given.x).as_ref().unwrap_or(&given.x), &left_out.extras());
            sample
                .kinds
                .iter_mut()
                .for_each(|kinds| kinds.resize(sample.x.cols(), ColumnKind::Number));
        }
        let (kernels, tuned) = self.residual_kernels(&given, &sample)?;
        sample.time = None;
        let plan =
            Plan { tuned, ..self.plan(&sample, kernels, &defaults::on_residuals(given.rows()))? };
        let (mut surface, _) = self.run(&plan, &self.rows.derived(&sample))?;
        surface.report.set_mean_stage(own);
        surface.report.total_weight = self.rows.weight;
        let (knots, tails) = if self.all.has_intervals() {
            let inner =
                self.points.iter().map(|level| level.clamp(defaults::TAIL, 1.0 - defaults::TAIL));
            let knots = Knots::new(&Vec::from_iter(inner), false);
            let tails = self.tails(&surface, &knots, &sample)?;
            (knots, tails)
        } else {
            (Knots::new(&self.points, self.settings.has_finite_measure()), Tails::default())
        };
        Ok(self.curves(surface, knots, tails))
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
    fn residual_kernels(
        &self,
        given: &Sample,
        sample: &Sample,
    ) -> Result<(Vec<Kernel>, Vec<&'static str>)> {
        let search = self.settings.search();
        let (inputs, all) = (given.x.cols(), sample.x.cols());
        let on_inputs = |kernel: Kernel| {
            if inputs == all { Ok(kernel) } else { kernel.on_columns(Vec::from_iter(0..inputs)) }
        };
        if self.settings.needs_numbers() {
            let residuals = given.with_target(sample.y.column(0));
            let (kernels, _) =
                self.settings.kernels(&residuals, &defaults::RESIDUAL_SCALES, self.context)?;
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
        let (settings, preset) = (&self.settings, self.settings.preset());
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

    /// Tunes and fits.
    fn run(&self, plan: &Plan<'_>, rows: &TrainingSet<'_>) -> Result<(Surface, Option<OutOfFold>)> {
        let levels = levels(&self.settings)?;
        let loss =
            row_by_row(|values: &[f64], y: f64| self.all.functional.mean_loss(&levels, values, y));
        let criterion = Criterion { grid: &Matrix::from_column(levels.clone()), loss: &loss };
        let (choice, out_of_fold) =
            CrossValidation::new(plan, rows, self.context)?.choose(&criterion)?;
        Ok((plan.fit(rows, choice, self.context)?, out_of_fold))
    }
}
