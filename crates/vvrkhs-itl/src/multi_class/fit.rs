//! From settings and rows to a classifier of several classes.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Context, Error, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{
    Intake, Procedure, ProcessSettings, Response, Sample, TrainingSet, Trials,
};
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, Status};

use super::model::{Fitted, MultiClassModel};
use super::softmax::{Means, Softmax};
use crate::classes::CostClassification;
use crate::defaults::multi_class::FOLDS;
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
    if let Some(name) = settings.of_infinite_task() {
        return Err(Error::Unsupported(format!(
            "the setting `{name}` is for two classes, and there are {classes}"
        )));
    }
    settings.intake(Intake::classes(classes), settings.needs_numbers())
}

fn fit(
    settings: &Settings,
    rows: &TrainingSet<'_>,
    classes: usize,
    context: &Context<'_>,
) -> Result<MultiClassModel> {
    let name = "the number of classes among the rows of positive weight";
    check::count(name, seen_classes(&rows.sample), 2, classes)?;
    // Each class has several columns as long as the sample.
    context.reserve(&format!("{classes} classes"), 4.0 * (classes * rows.sample.rows()) as f64)?;
    let tested =
        Tested { settings: settings.within_trials(), classes, y: rows.sample.y.as_slice() };
    let (model, trials) = Trials::run(&tested, rows, settings.trials(&rows.sample), context)?;
    let mut fitted = Arc::unwrap_or_clone(model.0);
    fitted.report.held_out =
        trials.map(|trials| HeldOut::of_trials(&trials, "brier", |p, row| brier(p, tested.y[row])));
    Ok(MultiClassModel(fitted.into()))
}

fn seen_classes(sample: &Sample) -> usize {
    stats::Sorted::new(sample.y.as_slice(), &sample.weights).values.len()
}

/// Half the squared error over the classes, which for two is the usual Brier score.
fn brier(probabilities: &[f64], y: f64) -> f64 {
    let square = |(class, p): (usize, &f64)| (p - f64::from(class as f64 == y)).powi(2);
    probabilities.iter().enumerate().map(square).sum::<f64>() / 2.0
}

struct Tested<'a> {
    settings: Settings,
    classes: usize,
    y: &'a [f64],
}

impl Procedure for Tested<'_> {
    type Model = MultiClassModel;

    fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<MultiClassModel> {
        let (settings, sample) = (&self.settings, &rows.sample);
        let validation = settings.validation_for(sample, FOLDS);
        let process = ProcessSettings {
            start: settings.search().start(sample)?,
            lambda: settings.lambda,
            rank: settings.rank,
            ..ProcessSettings::new(
                Response::Classes(self.classes),
                validation,
                settings.seed_or_default(),
            )
        };
        let fit = process.fit(rows, context)?;
        let (means, process) = (Means::new(&fit.process, fit.left_out), fit.process);
        let report = JointReport {
            status: Status::Converged,
            kernel: process.describe(),
            lambda: settings.lambda.unwrap_or(process.lambda(rows.weight / rows.unit)),
            rows: rows.rows,
            total_weight: rows.weight,
            held_out: None,
        };
        let softmax = Softmax::learn(&means, &sample.clone().into_distribution(), rows.unit)?;
        Ok(MultiClassModel(Fitted { process, softmax, conformal: None, report }.into()))
    }

    fn can_fit(&self, sample: &Sample) -> bool {
        sample.rows() > 1 && seen_classes(sample) > 1
    }

    fn answer(&self, model: &MultiClassModel, rows: &Sample) -> Result<Matrix> {
        model.probabilities(&rows.x)
    }

    fn loss(&self, probabilities: &[f64], row: usize) -> f64 {
        3.0 * brier(probabilities, self.y[row])
    }
}
