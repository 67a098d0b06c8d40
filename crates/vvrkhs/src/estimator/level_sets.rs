//! Every density level set.

use std::sync::Arc;

use super::question::Question;
use super::scores::{Figures, Score};
use super::traits::{Fit, Fitted};
use crate::itl::shard::Shards;
use crate::model::{Model, Task};
use crate::score::LevelSetScore;
use crate::table::{Observations, Schema};
use crate::{Context, Data, LevelSetEstimation, LevelSetModel, Matrix, MatrixView, Result};

/// Denser at small shares of outliers, which users ask for most.
const USUAL_SHARES: [f64; 7] = [0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9];

impl Fit for LevelSetEstimation {
    fn task(&self) -> Task {
        Task::Density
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

impl Fitted for LevelSetModel {
    fn main_question(&self) -> Question<'static> {
        Question::Level
    }

    fn covariances(&self, _: usize, _: &Matrix) -> Result<Option<Matrix>> {
        Ok(None)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        match question {
            Question::Level => self.level(x).map(Matrix::from_column),
            Question::Outliers(thetas) => self.outliers(x, thetas),
            Question::Raw(thetas) => self.raw().predict(x, thetas),
            other => Err(other.is_not_for(Task::Density)),
        }
    }

    fn score(&self, rows: &Observations, _: &Schema, thetas: &[f64]) -> Result<Score> {
        let thetas = if thetas.is_empty() { &USUAL_SHARES } else { thetas };
        let outliers = self.outliers(&rows.x, thetas)?;
        let score = LevelSetScore::new(&outliers, thetas, rows.frequencies())?;
        Ok(Score { figures: Figures::LevelSets(score), losses: None })
    }

    fn calibrate(&self, data: Data<'_>) -> Result<Model> {
        self.calibrate(data).map(Model::from)
    }
}
