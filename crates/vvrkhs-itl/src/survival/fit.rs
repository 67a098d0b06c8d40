//! From settings and rows to a survival model.

use std::sync::Arc;

use vvrkhs_kernels::internal::linalg;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::{Context, Error, MatrixView, Result};
use vvrkhs_solvers::internal::{
    Directions, Estimates, Holdout, Intake, Joint, KernelSearch, ProcessFit, ProcessSettings,
    Regressor, Response, Sample, TargetMap, TrainingSet,
};
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, Validation};

use super::censored::{log_likelihood, working_responses};
use super::model::{Fitted, HeldOutRows, SurvivalModel};
use super::settings::SurvivalRegression;
use super::timeline::Timeline;
use crate::defaults::shape::{ROWS, SCALE};
use crate::defaults::survival::{CELLS, SPREAD_FACTORS, SPREAD_PRIOR};
use crate::quantile::model::QuantileModel;
use crate::quantile::shaped::Shaped;
use crate::quantile::widths::Widths;
use crate::quantile::{FirstStage, Known};
use crate::report::HeldOut;
use crate::shape::cells::Cells;
use crate::shape::density::Location;
use crate::shape::fit::{Observation, Problem, ShapeFit, independent_counts};

impl SurvivalRegression {
    /// Fits rows of `y` that each hold a time and an event.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<SurvivalModel> {
        self.fit_with(Data::new(x, y), &Context::new())
    }

    /// Fits data with weights or groups, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<SurvivalModel> {
        context.run(|| self.fit_rows(&self.intake()?.read(data, context)?, context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<SurvivalModel> {
        context.run(|| self.fit_rows(&self.intake()?.read_shards(shards, context)?, context))
    }

    fn intake(&self) -> Result<Intake<'static>> {
        self.validation.map(Validation::validate).transpose()?;
        let mut intake = Intake::times(self.times());
        (intake.is_for_process, intake.seed) = (true, self.seed.unwrap_or_default());
        intake.keeps_rows = self.keep_rows == Some(true);
        Ok(intake)
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<SurvivalModel> {
        let (sample, times, seed) = (&rows.sample, self.times(), self.seed.unwrap_or_default());
        let spells = Vec::from_iter(sample.y.iter_rows().map(|y| times.spell(y)));
        if !spells.iter().any(|spell| spell.is_event) {
            return Err(Error::invalid(
                "the number of events",
                0,
                "some row's event must have happened",
            ));
        }
        let counts =
            Vec::from_iter(sample.distribution_weights().iter().map(|weight| weight / rows.unit));
        let timeline = Timeline::new(&spells, &counts);
        let observe = |(within, entry)| Observation { within, entry };
        let observations =
            Vec::from_iter(spells.iter().map(|spell| observe(timeline.scores(spell))));
        let holdout = Holdout::new(self.validation.unwrap_or(Validation::Holdout), sample, seed)?;
        let working = sample.with_target(working_responses(&observations, &counts));
        let settings = ProcessSettings {
            warps_target: false,
            directions: Directions::new(self.increasing.as_deref(), self.decreasing.as_deref()),
            ..ProcessSettings::new(Response::Gaussian, seed)
        };
        let mut fit = settings.fit(&rows.derived(&working), &holdout, context)?;
        keep_ties(&mut fit, sample, &counts)?;
        let widths = widths(&fit, sample, &observations, &counts);
        let ProcessFit { process, left_out, held_out, .. } = fit;

        let (chosen, target) = (Random::new(seed).subset(sample.rows(), ROWS), process.target());
        let score = |&row: &usize| {
            (target.forward(working.y[(row, 0)]) - left_out.means[row]) / left_out.spreads[row]
        };
        let mut some = sample.select(&chosen);
        some.x = process.held(&some.x).unwrap_or(some.x);
        let search =
            KernelSearch { choice: None, length_scale: None, learn: None, standardise: true, seed };
        let problem = Problem {
            cells: cells(&timeline, target),
            x: &some.x,
            kernels: vec![search.for_residuals(&some, SCALE)?, process.kernel().clone()],
            left_out: &widths.apply(&some.x, left_out.select(chosen.iter().copied())),
            observations: chosen.iter().map(|&row| mapped(observations[row], target)).collect(),
            may_end: true,
            counts: &independent_counts(
                &some,
                rows.unit,
                &Vec::from_iter(chosen.iter().map(score)),
            ),
        };
        let ShapeFit { shape, mut report, .. } = problem.fit(rows, seed, context)?;
        report.set_mean_stage(&*process);
        let first = FirstStage { joint: Arc::new(Joint::apart(vec![process])), task: 0 };
        let scores = QuantileModel::shaped(first, Shaped { widths, shape, report });
        let model = SurvivalModel(Fitted { scores, timeline, times, held_out: None }.into());
        model.with_report(sample, &held_out, &holdout)
    }
}

/// Rows with the same inputs that are censored when a study ends are merged, but are no copies. Leaving them all out would
/// leak their outcome into their centre. So all but one of them stay in.
fn keep_ties(fit: &mut ProcessFit, sample: &Sample, counts: &[f64]) -> Result<()> {
    let inputs = |row: usize| sample.x.row(row).iter().map(|x| x.to_bits());
    let shares_inputs =
        |row: usize, other: usize| other < sample.rows() && inputs(row).eq(inputs(other));
    let is_tied = |&row: &usize| {
        counts[row] > 1.0
            && (shares_inputs(row, row + 1) || shares_inputs(row, row.wrapping_sub(1)))
    };
    let rows = Vec::from_iter((0..sample.rows()).filter(is_tied));
    if rows.is_empty() || sample.has_groups() {
        return Ok(());
    }
    let (with, without) = (fit.process.at(sample.x.select_rows(&rows).view())?, &mut fit.left_out);
    for (k, row) in rows.into_iter().enumerate() {
        let pairs = [
            (&mut without.means, &with.means),
            (&mut without.spreads, &with.spreads),
            (&mut without.novelties, &with.novelties),
        ];
        for (without, with) in pairs {
            without[row] = stats::between(with[k], without[row], 1.0 / counts[row]);
        }
    }
    Ok(())
}

/// The process's spreads are those of the working responses, which censoring narrows. This is the likeliest one for the scores.
fn widths(
    fit: &ProcessFit,
    sample: &Sample,
    observations: &[Observation],
    counts: &[f64],
) -> Widths {
    let TargetMap { centre, unit, .. } = fit.process.target();
    let locations = |factor: f64| {
        let Estimates { means, spreads, .. } =
            Widths::constant(factor, &fit.left_out).apply(&sample.x, fit.left_out.clone());
        let location = |(mean, spread): (f64, f64)| Location {
            centre: centre + unit * mean,
            spread: unit * spread,
        };
        Vec::from_iter(means.into_iter().zip(spreads).map(location))
    };
    let cost = |&factor: &f64| {
        let terms =
            observations.iter().zip(locations(factor)).map(|(&seen, at)| log_likelihood(seen, at));
        (factor.ln() / SPREAD_PRIOR).powi(2) / 2.0 - linalg::dot(&Vec::from_iter(terms), counts)
    };
    let factors = SPREAD_FACTORS.values();
    let costs = Vec::from_iter(factors.iter().map(cost));
    // The vertex of the parabola through the least cost and those beside it.
    let best = stats::least(&costs).clamp(1, costs.len() - 2);
    let [before, at, after] = [best - 1, best, best + 1].map(|k| costs[k]);
    let steps = (before - after) / (2.0 * (before - 2.0 * at + after)).max(f64::MIN_POSITIVE);
    let factor = factors[best] * (factors[best + 1] / factors[best]).powf(steps.clamp(-1.0, 1.0));
    Widths::constant(factor, &fit.left_out)
}

fn mapped(Observation { within, entry }: Observation, target: TargetMap) -> Observation {
    Observation { within: within.map(|end| target.forward(end)), entry: target.forward(entry) }
}

/// Stretches of time with as many events each, and then all that lies past the follow-up. The outer two are empty.
fn cells(timeline: &Timeline, target: TargetMap) -> Cells {
    let shares = Sorted { values: timeline.ended.clone(), shares: timeline.ended.clone() };
    let last = timeline.ended[timeline.ended.len() - 1];
    let inner = (1..=CELLS)
        .map(|k| shares.quantile(last * k as f64 / CELLS as f64))
        .filter(|&share| share > 0.0);
    let scores = [-12.0].into_iter().chain(inner.map(stats::normal_quantile)).chain([12.0]);
    let mut thresholds = Vec::from_iter(scores.map(|score| target.forward(score)));
    thresholds.dedup_by(|next, kept| *next <= *kept);
    Cells {
        atoms: vec![None; thresholds.len() + 1],
        thresholds,
        bounds: [None; 2],
        is_whole: false,
    }
}

impl SurvivalModel {
    /// With the score of the held-out rows, of which the process has these `estimates`.
    fn with_report(
        self,
        sample: &Sample,
        estimates: &Estimates,
        holdout: &Holdout,
    ) -> Result<Self> {
        let rows = holdout.rows(sample);
        if rows.is_empty() {
            return Ok(self);
        }
        let known = Known { estimates: estimates.select(rows.iter().copied()), shares: None };
        let model =
            Self(Fitted { scores: self.0.scores.knowing(known), ..(*self.0).clone() }.into());
        let tested = sample.select(&rows);
        let score = model.score_sample(&tested, &[])?;
        let held_out = HeldOut {
            baseline: Some(score.kaplan_meier),
            concordance: score.concordance,
            ..HeldOut::new(holdout, "brier", score.brier)
        };
        let (scores, rows) = (
            self.0.scores.clone().with_held_out(Some(held_out)),
            HeldOutRows { model, sample: tested },
        );
        Ok(Self(Fitted { scores, held_out: Some(rows.into()), ..(*self.0).clone() }.into()))
    }
}
