//! The multi-task ridge.

use std::sync::Arc;

use super::question::Question;
use super::scores::{Figures, Named, RowLosses, Score};
use super::settings::Settings;
use super::traits::{Fit, Fitted};
use crate::diagnostics::refit_at_theory_lambda;
use crate::itl::shard::Shards;
use crate::model::{Model, Task};
use crate::score::{RegressionScore, losses};
use crate::table::{Observations, Schema};
use crate::{
    Context, Data, Error, Matrix, MatrixView, MultiTaskRidge, Result, RidgeModel, Uncertainty,
};

/// A ridge's `lambda` may also be the word `theory`.
pub(super) fn configured(settings: &Settings) -> Result<Arc<dyn Fit>> {
    Ok(match settings.without("lambda", "theory") {
        Some(others) => Arc::new(AtTheoryLambda(others.read()?)),
        None => Arc::new(settings.read::<MultiTaskRidge>()?),
    })
}

impl Fit for MultiTaskRidge {
    fn task(&self) -> Task {
        Task::Ridge
    }

    fn needs_numbers(&self) -> bool {
        self.needs_numbers()
    }

    fn for_outputs(&self, _: usize) -> Option<Arc<dyn Fit>> {
        None
    }

    fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model> {
        self.fit_with(data, context).map(Model::from)
    }

    fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<Model> {
        self.fit_sharded(shards, context).map(Model::from)
    }
}

/// A ridge whose λ comes from Gui and Zhang's theorem.
#[derive(Debug)]
struct AtTheoryLambda(MultiTaskRidge);

impl Fit for AtTheoryLambda {
    fn task(&self) -> Task {
        Task::Ridge
    }

    fn needs_numbers(&self) -> bool {
        true
    }

    fn for_outputs(&self, _: usize) -> Option<Arc<dyn Fit>> {
        None
    }

    fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model> {
        refit_at_theory_lambda(&self.0, data, context).map(Model::from)
    }

    fn fit_sharded(&self, _: &dyn Shards, _: &Context<'_>) -> Result<Model> {
        Err(Error::Unsupported("the theory's λ needs all the rows in memory".into()))
    }
}

impl Fitted for RidgeModel {
    fn main_question(&self) -> Question<'static> {
        Question::Outputs
    }

    fn covariances(&self, answer: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.own_covariances(answer, x)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        match question {
            Question::Outputs => self.predict(x),
            Question::OutputOf(tasks) => self.predict_tasks(x, tasks).map(Matrix::from_column),
            Question::Deviations => self.predict_std(x),
            Question::DeviationOf(tasks) => {
                self.predict_tasks_std(x, tasks).map(Matrix::from_column)
            }
            Question::Covariance(of) => self.covariance(x, of),
            Question::Gradient => self.gradient(x),
            Question::Draws { count, seed } => {
                self.sample(x, Uncertainty::Observations, count, seed)
            }
            Question::FunctionDraws { count, seed } => {
                self.sample(x, Uncertainty::Function, count, seed)
            }
            other => Err(other.is_not_for(Task::Ridge)),
        }
    }

    fn score(&self, rows: &Observations, schema: &Schema, _: &[f64]) -> Result<Score> {
        let (y, weights) = (&rows.y, rows.frequencies());
        let question = rows.tasks.as_deref().map_or(Question::Outputs, Question::OutputOf);
        let predicted = self.answer(question, rows.x.view())?;
        let targets = named_scores(schema.targets(), weights, |target| {
            (y.column(target), predicted.column(target))
        })?;
        let by_task = |tasks: &Vec<usize>| {
            named_scores(schema.outputs(), weights, |task| {
                let observed = tasks.iter().zip(y.as_slice());
                let observed = observed.map(|(&own, &y)| if own == task { y } else { f64::NAN });
                (observed.collect(), predicted.column(0))
            })
        };
        let tasks = rows.tasks.as_ref().map(by_task).transpose()?;
        let values = losses::squared(y, &predicted)?;
        Ok(Score {
            figures: Figures::Regression { targets, tasks },
            losses: Some(RowLosses { name: "squared error", values }),
        })
    }

    fn calibrate(&self, _: Data<'_>) -> Result<Model> {
        Err(Error::Unsupported(
            "only quantile, classify and density models can be calibrated, and this is a ridge model".into(),
        ))
    }
}

/// The errors of each output that some row observes. `columns` gives its observations and predictions.
pub(super) fn named_scores(
    names: &[String],
    weights: Option<&[f64]>,
    columns: impl Fn(usize) -> (Vec<f64>, Vec<f64>),
) -> Result<Vec<Named<RegressionScore>>> {
    let mut scores = Vec::new();
    for (output, name) in names.iter().enumerate() {
        let (observed, predicted) = columns(output);
        if observed.iter().any(|y| !y.is_nan()) {
            let score = RegressionScore::new(&observed, &predicted, weights)?;
            scores.push(Named { name: name.clone(), score });
        }
    }
    Ok(scores)
}
