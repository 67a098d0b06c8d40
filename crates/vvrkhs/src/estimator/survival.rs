//! The time to an event.

use std::sync::Arc;

use super::question::Question;
use super::scores::{Figures, Score};
use super::traits::{Fit, Fitted};
use crate::itl::shard::Shards;
use crate::model::{Model, Task};
use crate::table::{Observations, Schema};
use crate::{Context, Data, Matrix, MatrixView, Result, SurvivalModel, SurvivalRegression};

impl Fit for SurvivalRegression {
    fn task(&self) -> Task {
        Task::Survival
    }

    fn needs_numbers(&self) -> bool {
        false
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

impl Fitted for SurvivalModel {
    fn main_question(&self) -> Question<'static> {
        Question::Mean
    }

    fn covariances(&self, _: usize, _: &Matrix) -> Result<Option<Matrix>> {
        Ok(None)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        match question {
            Question::Survival { times, lasted } => self.survival(x, times, lasted),
            Question::Hazard(times) => self.hazard(x, times),
            Question::TimeQuantiles { levels, lasted } => self.quantiles(x, levels, lasted),
            Question::MeanTime { horizons, lasted } => self.mean(x, horizons, lasted),
            Question::Mean => self.mean(x, &[self.follow_up()], &[]),
            other => Err(other.is_not_for(Task::Survival)),
        }
    }

    fn score(&self, rows: &Observations, _: &Schema, horizons: &[f64]) -> Result<Score> {
        Ok(Score { figures: Figures::Survival(self.score(rows.data(), horizons)?), losses: None })
    }

    fn calibrate(&self, _: Data<'_>) -> Result<Model> {
        Err(Task::Survival.lacks("calibration"))
    }
}
