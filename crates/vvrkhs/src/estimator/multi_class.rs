//! A classifier of three or more classes.

use std::sync::Arc;

use super::question::Question;
use super::scores::{Figures, RowLosses, Score};
use super::traits::{Fit, Fitted};
use crate::itl::shard::Shards;
use crate::kernels::internal::check;
use crate::model::{Model, Task};
use crate::score::{MultiClassScore, SetScore};
use crate::table::{Observations, Schema};
use crate::{
    Context, CostClassification, Data, Error, Matrix, MatrixView, MultiClassModel, Result,
};

const USUAL_COVERAGES: [f64; 3] = [0.8, 0.9, 0.95];

/// With the number of classes.
#[derive(Debug)]
pub(super) struct MultiClass(pub(super) CostClassification, pub(super) usize);

impl Fit for MultiClass {
    fn task(&self) -> Task {
        Task::Classify
    }

    fn needs_numbers(&self) -> bool {
        self.0.needs_numbers()
    }

    fn for_outputs(&self, count: usize) -> Option<Arc<dyn Fit>> {
        Some(self.0.for_outputs(count).unwrap_or_else(|| Arc::new(self.0.clone())))
    }

    fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model> {
        self.0.fit_multi_class_with(data, self.1, context).map(Model::from)
    }

    fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<Model> {
        self.0.fit_multi_class_sharded(shards, self.1, context).map(Model::from)
    }
}

pub(super) fn cost_matrix(costs: &[f64], classes: usize) -> Result<Matrix> {
    check::size(
        "the number of costs",
        costs.len(),
        classes * classes,
        "the square of that of classes",
    )?;
    let costs = Matrix::new(classes, classes, costs.into())?;
    check::finite("the costs", costs.view()).map(|()| costs)
}

impl Fitted for MultiClassModel {
    fn main_question(&self) -> Question<'static> {
        Question::Probabilities
    }

    fn covariances(&self, _: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.covariances(x)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        let column = |classes: Vec<usize>| {
            Matrix::from_column(classes.into_iter().map(|class| class as f64).collect())
        };
        match question {
            Question::Class => self.predict(x).map(column),
            Question::Probabilities => self.probabilities(x),
            Question::CheapestClass(costs) => {
                self.decide(x, &cost_matrix(costs, self.classes())?).map(column)
            }
            Question::Sets(coverage) => self.sets(x, coverage),
            Question::Probability | Question::Decisions(_) | Question::Raw(_) => {
                Err(Error::Unsupported(format!(
                    "a positive class and θ are for two classes, and this model has {}",
                    self.classes()
                )))
            }
            other => Err(other.is_not_for(Task::Classify)),
        }
    }

    fn score(&self, rows: &Observations, _: &Schema, _: &[f64]) -> Result<Score> {
        let (observed, weights) = (rows.classes(), rows.frequencies());
        let probabilities = self.probabilities(&rows.x)?;
        let score = MultiClassScore::new(&observed, &probabilities, weights)?;
        let is_known = |coverage: &f64| self.sets(&rows.x.select_rows(&[0]), *coverage).is_ok();
        let of_sets =
            |coverage| SetScore::new(&observed, &self.sets(&rows.x, coverage)?, coverage, weights);
        let sets =
            USUAL_COVERAGES.into_iter().filter(is_known).map(of_sets).collect::<Result<_>>()?;
        let values = crate::score::losses::brier(&observed, &probabilities)?;
        Ok(Score {
            figures: Figures::MultiClass { score, sets },
            losses: Some(RowLosses { name: "Brier score", values }),
        })
    }

    fn calibrate(&self, data: Data<'_>) -> Result<Model> {
        self.calibrate(data).map(Model::from)
    }
}
