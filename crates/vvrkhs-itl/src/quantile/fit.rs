//! From settings and rows to a quantile model of each target.

use std::sync::Arc;

use vvrkhs_kernels::internal::parallel;
use vvrkhs_kernels::{Context, Error, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{
    Directions, Holdout, Intake, Joint, JointFit, ProcessSettings, Response, Task, TrainingSet,
};
use vvrkhs_solvers::shard::Shards;

use super::first_stage::FirstStage;
use super::functional::Functional;
use super::held_out::Margin;
use super::masses::{self, Labelled, Masses};
use super::model::QuantileModel;
use super::second_stage::SecondStage;
use super::settings::QuantileRegression;
use super::support::Support;
use crate::settings::Settings;
use crate::shape::cells::Frequencies;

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

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        Ok(self.fit_margins(rows, context)?.remove(0).model)
    }

    /// Each target's masses, then the first stage of all targets together, and then each one's second stage.
    pub(super) fn fit_margins(
        &self,
        rows: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<Vec<Margin>> {
        let (settings, two_stages, tasks) = (&self.shared, self.has_two_stages(), rows.tasks());
        if (two_stages && !settings.preset().adapts) || (!two_stages && self.mean.is_some()) {
            return Err(Error::Unsupported(
                "the mean's settings need the residual stage, which a plain fit cannot have".into(),
            ));
        }
        settings.directions().require_process(two_stages && settings.centres.is_none())?;
        let inner = if tasks > 1 { context.silent() } else { *context };
        let of_task = |task: usize| {
            context.step("fitting each target's quantiles", task, Some(tasks))?;
            rows.of_task(task)
        };
        if !two_stages {
            return parallel::try_fork(tasks, |task| {
                let stage = SecondStage::new(self, of_task(task)?, &inner)?;
                Ok(Margin {
                    model: QuantileModel(stage.on_targets()?.into()),
                    left_out: None,
                    labelled: None,
                })
            });
        }
        let holdout = settings.holdout(&rows.sample)?;
        if rows.sample.exposure.is_some() {
            return self.fit_totals(rows, &holdout, context);
        }
        let split = parallel::try_fork(tasks, |task| {
            self.without_masses(of_task(task)?, &holdout, &inner)
        })?;
        let (stages, labelled): (Vec<_>, Vec<_>) = split.into_iter().unzip();
        let task = |stage: &SecondStage<'_>| self.first_stage(stage);
        let first = stages
            .iter()
            .map(|stage| Ok(Task { rows: stage.rows.clone(), settings: task(stage)? }))
            .collect::<Result<Vec<_>>>()?;
        // The shared kernels are learned, so a mean with settings of its own stands alone.
        let JointFit { joint, left_out, held_out, .. } =
            Joint::fit(rows, &first, &holdout, self.mean.is_none(), context)?;
        let (joint, mut margins) = (Arc::new(joint), Vec::new());
        let models = parallel::try_fork(tasks, |task| {
            stages[task].on_residuals(FirstStage { joint: joint.clone(), task }, &left_out[task])
        })?;
        for (task, ((fitted, labelled), Task { rows: fitted_rows, .. })) in
            models.into_iter().zip(labelled).zip(first).enumerate()
        {
            let left_out = Some((fitted_rows.sample, held_out[task].clone()));
            let margin = Margin { model: QuantileModel(fitted.into()), left_out, labelled };
            margins.push(margin.with_report(self, &rows.of_task(task)?.sample, &holdout)?);
        }
        Ok(margins)
    }

    fn without_masses<'a>(
        &'a self,
        rows: TrainingSet<'a>,
        holdout: &Holdout,
        context: &'a Context<'a>,
    ) -> Result<(SecondStage<'a>, Option<Labelled>)> {
        let settings = &self.shared;
        let (frequencies, directions) = (Frequencies::of_rows(&rows), settings.directions());
        // A mass moves the other rows' levels, so their distribution must be known at all of them.
        let takes_mass = !settings.has_finite_measure() && self.discrete != Some(false);
        let value = masses::find(&frequencies, !directions.is_empty()).filter(|_| takes_mass);
        let mut stage = SecondStage::new(self, rows, context)?;
        let Some(value) = value else { return Ok((stage, None)) };
        let classifier = ProcessSettings {
            directions: match value == frequencies.values[0] {
                true => {
                    Directions::new(settings.decreasing.as_deref(), settings.increasing.as_deref())
                }
                false => directions,
            },
            ..ProcessSettings::new(Response::Probit, settings.seed_or_default())
        };
        let (masses, labelled, rest) =
            Masses::fit(value, &stage.rows, (&classifier, holdout), context)?;
        let all = &stage.rows.sample;
        stage.at_mass =
            all.select(&Vec::from_iter((0..all.rows()).filter(|&row| all.y[(row, 0)] == value)));
        (stage.rows, stage.masses) = (stage.rows.narrowed(rest), masses);
        Ok((stage, Some(labelled)))
    }

    /// Whether the second stage is the default one. A setting of the infinite task asks for the paper's, with the pinball loss.
    pub(super) fn is_shaped(&self) -> bool {
        let Settings { lambda, rank, .. } = self.shared;
        self.has_two_stages()
            && self.functional == Functional::Quantile
            && self.shared.search().is_free()
            && self.shared.of_infinite_task().is_none()
            && lambda.is_none()
            && rank.is_none()
    }

    pub(super) fn support(&self, frequencies: &Frequencies) -> Support {
        let stated = Support::stated([self.lower_bound, self.upper_bound]);
        let learns =
            (self.shared.preset().adapts && !self.is_shaped()) || self.discrete == Some(true);
        if learns { stated.learn(frequencies, self.discrete) } else { stated }
    }

    fn first_stage(&self, stage: &SecondStage<'_>) -> Result<ProcessSettings> {
        let settings = ProcessSettings {
            skipped: stage.masses.0.iter().map(|mass| mass.value).collect(),
            directions: self.shared.directions(),
            ..self
                .mean
                .clone()
                .unwrap_or_default()
                .process(&stage.rows.sample, self.shared.seed_or_default())?
        };
        Ok(match self.functional {
            Functional::Quantile => settings,
            // An expectile heeds outliers, and follows no warp.
            Functional::Expectile => {
                ProcessSettings { response: Response::Gaussian, warps_target: false, ..settings }
            }
        })
    }
}
