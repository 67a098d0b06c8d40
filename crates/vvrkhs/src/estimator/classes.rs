//! A classifier for every cost.

use std::sync::Arc;

use super::multi_class::{MultiClass, cost_matrix};
use super::question::Question;
use super::scores::{Figures, RowLosses, Score, TAILS};
use super::traits::{Fit, Fitted};
use crate::itl::shard::Shards;
use crate::model::{Model, Task};
use crate::score::{DecisionScore, ProbabilityScore, TailScore, losses};
use crate::table::{Observations, Schema};
use crate::{Context, CostClassification, CostModel, Data, Matrix, MatrixView, Result};

/// Ratios of costs from 1:9 to 9:1.
const USUAL_THETAS: [f64; 5] = [-0.8, -0.4, 0.0, 0.4, 0.8];

impl Fit for CostClassification {
    fn task(&self) -> Task {
        Task::Classify
    }

    fn needs_numbers(&self) -> bool {
        self.needs_numbers()
    }

    fn for_outputs(&self, count: usize) -> Option<Arc<dyn Fit>> {
        (count > 2).then(|| Arc::new(MultiClass(self.clone(), count)) as _)
    }

    fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model> {
        self.fit_with(data, context).map(Model::from)
    }

    fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<Model> {
        self.fit_sharded(shards, context).map(Model::from)
    }
}

impl Fitted for CostModel {
    fn main_question(&self) -> Question<'static> {
        Question::Probability
    }

    fn covariances(&self, _: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.covariances(x)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        match question {
            Question::Class => {
                Ok(Matrix::from_column(self.predict(x)?.into_iter().map(f64::from).collect()))
            }
            Question::Probability => self.probability(x).map(Matrix::from_column),
            Question::Probabilities => {
                let positive = self.probability(x)?;
                Ok(Matrix::from_fn(x.rows(), 2, |i, class| {
                    if class == 1 { positive[i] } else { 1.0 - positive[i] }
                }))
            }
            Question::CheapestClass(costs) => {
                let costs = cost_matrix(costs, 2)?;
                let saving = |class: usize| costs[(class, 0)] - costs[(class, 1)];
                let is_cheaper = |p: f64| f64::from((1.0 - p) * saving(0) + p * saving(1) > 0.0);
                Ok(Matrix::from_column(self.probability(x)?.into_iter().map(is_cheaper).collect()))
            }
            Question::Decisions(thetas) => self.decisions(x, thetas),
            Question::Raw(thetas) => self.raw().predict(x, thetas),
            other => Err(other.is_not_for(Task::Classify)),
        }
    }

    fn score(&self, rows: &Observations, _: &Schema, thetas: &[f64]) -> Result<Score> {
        let thetas = if thetas.is_empty() { &USUAL_THETAS } else { thetas };
        let (x, observed, weights) = (&rows.x, rows.positives(), rows.frequencies());
        let probabilities = self.probability(x)?;
        let score = ProbabilityScore::new(&observed, &probabilities, weights)?;
        let tail = |level| TailScore::of_probabilities(&observed, &probabilities, level, weights);
        let tails = TAILS.into_iter().map(tail).collect::<Result<_>>()?;
        let accuracy = DecisionScore::new(&observed, &self.predict(x)?, 0.0, weights)?.accuracy;
        let decided = self.decisions(x, thetas)?;
        let decisions = DecisionScore::for_each(&observed, &decided, thetas, weights)?;
        let values = losses::cost(&observed, &decided, thetas)?;
        Ok(Score {
            figures: Figures::Classes { score, accuracy, decisions, tails },
            losses: Some(RowLosses { name: "cost", values }),
        })
    }

    fn calibrate(&self, data: Data<'_>) -> Result<Model> {
        self.calibrate(data).map(Model::from)
    }
}
