//! From settings and rows to a classifier of several classes.

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Context, Error, MatrixView, Result};
use vvrkhs_solvers::internal::{
    ClassifierFit, HeldOutAnswers, Intake, ProcessSettings, Response, TrainingSet,
};
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, Status};

use super::model::{Fitted, MultiClassModel};
use crate::classes::CostClassification;
use crate::report::{HeldOut, JointReport};
use crate::settings::Settings;

impl CostClassification {
    /// Fits any number of classes, counted from 0. Of the settings, those of k_X, λ, the rank, validation and the seed
    /// apply, and any other is an error.
    ///
    /// ```
    /// # use vvrkhs_itl::CostClassification;
    /// let x: Vec<f64> = (0..90).map(f64::from).collect();
    /// let classes: Vec<usize> = (0..90).map(|i| (i + i % 4) / 31).collect();
    /// let model = CostClassification::new().fit_multi_class(&x, &classes)?;
    /// assert_eq!(model.predict(&[5.0, 45.0, 85.0])?, [0, 1, 2]);
    /// # Ok::<(), vvrkhs_itl::Error>(())
    /// ```
    pub fn fit_multi_class<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        classes: &[usize],
    ) -> Result<MultiClassModel> {
        let y = Vec::from_iter(classes.iter().map(|&class| class as f64));
        let count = classes.iter().max().map_or(0, |last| last.saturating_add(1));
        self.fit_multi_class_with(Data::new(x.into(), &y), count, &Context::new())
    }

    /// The same of data with weights or groups, within a context. `y` is from 0 to below `classes`.
    pub fn fit_multi_class_with(
        &self,
        data: Data<'_>,
        classes: usize,
        context: &Context<'_>,
    ) -> Result<MultiClassModel> {
        context.run(|| {
            fit(
                &self.shared,
                &intake(&self.shared, classes)?.read(data, context)?,
                classes,
                context,
            )
        })
    }

    /// The same of rows that live elsewhere.
    pub fn fit_multi_class_sharded(
        &self,
        shards: &dyn Shards,
        classes: usize,
        context: &Context<'_>,
    ) -> Result<MultiClassModel> {
        context.run(|| {
            fit(
                &self.shared,
                &intake(&self.shared, classes)?.read_shards(shards, context)?,
                classes,
                context,
            )
        })
    }
}

fn intake(settings: &Settings, classes: usize) -> Result<Intake<'_>> {
    check::count("the number of classes", classes, 2, MultiClassModel::MOST_CLASSES)?;
    let monotone = [("increasing", &settings.increasing), ("decreasing", &settings.decreasing)];
    if let Some(name) = settings
        .of_infinite_task()
        .or(monotone.into_iter().find_map(|(name, set)| set.as_ref().and(Some(name))))
    {
        return Err(Error::Unsupported(format!(
            "the setting `{name}` is for two classes, and there are {classes}"
        )));
    }
    let mut intake = Intake::classes(classes);
    intake.is_for_process = true;
    settings.intake(intake, settings.needs_numbers())
}

fn fit(
    settings: &Settings,
    rows: &TrainingSet<'_>,
    classes: usize,
    context: &Context<'_>,
) -> Result<MultiClassModel> {
    let name = "the number of classes among the rows of positive weight";
    check::count(
        name,
        stats::Sorted::new(rows.sample.y.as_slice(), &rows.sample.weights).values.len(),
        2,
        classes,
    )?;
    let (sample, holdout) = (&rows.sample, settings.holdout(&rows.sample)?);
    let process = ProcessSettings {
        start: settings.search().start(sample)?,
        lambda: settings.lambda,
        rank: settings.rank,
        ..ProcessSettings::new(Response::Indicators(classes), settings.seed_or_default())
    };
    let ClassifierFit { classifier, held_out } = process.fit_classifier(rows, &holdout, context)?;
    let report = JointReport {
        status: Status::Converged,
        kernel: classifier.process().describe(),
        lambda: settings.lambda.unwrap_or(classifier.process().noise() * rows.unit / rows.weight),
        rows: rows.rows,
        total_weight: rows.weight,
        gain_from_rows: classifier.process().gain_from_rows(),
        held_out: HeldOut::of_classes(&holdout, sample, |row| {
            brier(held_out.row(row), sample.y[(row, 0)])
        }),
    };
    Ok(MultiClassModel(
        Fitted {
            classifier,
            conformal: None,
            report,
            held_out: HeldOutAnswers::new(sample, &holdout.rows(sample), |rows| {
                Ok(held_out.select_rows(rows))
            })?,
        }
        .into(),
    ))
}

/// Half the squared error over the classes, which for two is the usual Brier score.
fn brier(probabilities: &[f64], y: f64) -> f64 {
    let square = |(class, p): (usize, &f64)| (p - f64::from(class as f64 == y)).powi(2);
    probabilities.iter().enumerate().map(square).sum::<f64>() / 2.0
}
