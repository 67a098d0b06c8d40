//! From settings and rows to a classifier.

use vvrkhs_kernels::internal::{Warp, stats};
use vvrkhs_kernels::{Context, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{
    ClassifierFit, HeldOutAnswers, Intake, ProcessSettings, Response, TrainingSet,
};
use vvrkhs_solvers::shard::Shards;

use super::machine;
use super::model::{CostModel, Fitted, Link, brier, by_class, check_classes};
use super::settings::CostClassification;
use crate::defaults::classes::ANCHORS;
use crate::engine::Surface;
use crate::report::{HeldOut, TaskReport};

impl CostClassification {
    /// Fits rows that are positive or not.
    pub fn fit<'a>(&self, x: impl Into<MatrixView<'a>>, positive: &[bool]) -> Result<CostModel> {
        let y: Vec<f64> = positive.iter().map(|&positive| f64::from(positive)).collect();
        self.fit_with(Data::new(x.into(), &y), &Context::new())
    }

    /// Fits data with weights or groups, within a context. `y` is 1 for the positive class, and 0
    /// or −1 for the other.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<CostModel> {
        context.run(|| self.fit_rows(&self.intake()?.read(data, context)?, context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<CostModel> {
        context.run(|| self.fit_rows(&self.intake()?.read_shards(shards, context)?, context))
    }

    fn intake(&self) -> Result<Intake<'_>> {
        let mut intake = Intake::two_classes();
        intake.is_for_process = self.takes_process();
        self.shared.intake(intake, self.needs_numbers())
    }

    /// Whether nothing is set that only the support vector machine has.
    fn takes_process(&self) -> bool {
        let settings = &self.shared;
        settings.lambda.is_none()
            && settings.rank.is_none()
            && !settings.needs_numbers()
            && settings.of_infinite_task().is_none()
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<CostModel> {
        check_classes(&rows.sample)?;
        self.shared.directions().require_process(self.takes_process())?;
        if self.takes_process() {
            self.fit_process(rows, context)
        } else {
            machine::fit(&self.shared, rows, context)
        }
    }

    /// Given the probability p, the best decision at θ is the sign of h = Φ⁻¹(p) + Φ⁻¹((1 + θ)/2).
    fn fit_process(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<CostModel> {
        let (settings, sample) = (&self.shared, &rows.sample);
        let process = ProcessSettings {
            directions: settings.directions(),
            ..ProcessSettings::new(Response::Probit, settings.seed_or_default())
        };
        let holdout = settings.holdout(sample)?;
        let ClassifierFit { classifier, held_out } =
            process.fit_classifier(rows, &holdout, context)?;
        let report = TaskReport {
            mean_stage: Some(classifier.process().describe()),
            gain_from_rows: classifier.process().gain_from_rows(),
            lambda: classifier.process().noise() * rows.unit / rows.weight,
            tuned: ["length_scale", "lambda"].map(String::from).into(),
            held_out: HeldOut::of_classes(&holdout, sample, |row| {
                brier(held_out[(row, 1)], sample.y[(row, 0)])
            }),
            ..TaskReport::closed_form(classifier.process().kernel().to_string(), rows)
        };
        // A hair wider than the range of θ, whose ends must have a probit.
        let (origin, scale) = (-1.0 - 1e-9, 2.0 + 2e-9);
        let threshold = (
            1.0,
            &[Warp::Affine { origin, scale }, Warp::Probit][..],
            origin + scale * stats::normal_cdf(1.0),
        );
        let raw = Surface::closed_form(
            classifier,
            threshold,
            settings.anchors_on(ANCHORS, -1.0, 1.0)?,
            report,
        )?
        .into();
        Ok(CostModel(
            Fitted {
                raw,
                link: Link::Probit,
                classes: by_class(sample, &held_out.column(1)),
                calibration: None,
                held_out: HeldOutAnswers::new(sample, &holdout.rows(sample), |rows| {
                    Ok(held_out.select_rows(rows))
                })?,
            }
            .into(),
        ))
    }
}
