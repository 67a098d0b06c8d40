//! The distribution of several targets.

use std::sync::Arc;

use super::question::Question;
use super::scores::{Figures, Named, RowLosses, Score};
use super::traits::{Fit, Fitted};
use crate::itl::shard::Shards;
use crate::kernels::internal::{check, parallel};
use crate::model::{Model, Task};
use crate::score::losses;
use crate::table::{Observations, Schema};
use crate::{Context, Data, JointQuantileModel, Matrix, MatrixView, QuantileRegression, Result};

/// The energy score is unbiased for any number of draws. More change its mean over a table by under 1%.
const ENERGY_DRAWS: usize = 100;
const ENERGY_ROWS: usize = 4096;

#[derive(Debug)]
pub(super) struct JointQuantiles(pub(super) QuantileRegression);

impl Fit for JointQuantiles {
    fn task(&self) -> Task {
        Task::Quantile
    }

    fn needs_numbers(&self) -> bool {
        self.0.needs_numbers()
    }

    fn for_outputs(&self, count: usize) -> Option<Arc<dyn Fit>> {
        (count < 2).then(|| Arc::new(self.0.clone()) as _)
    }

    fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model> {
        self.0.fit_joint_with(data, context).map(Model::from)
    }

    fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<Model> {
        self.0.fit_joint_sharded(shards, context).map(Model::from)
    }
}

impl Fitted for JointQuantileModel {
    fn main_question(&self) -> Question<'static> {
        self.margins()[0].main_question()
    }

    fn covariances(&self, answer: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.margins()[answer].covariances(x)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        let with_targets = |y: &[f64], ask: fn(&[f64]) -> Question<'_>| {
            check::size(
                "the number of values",
                y.len(),
                x.rows() * self.targets(),
                "that of rows times that of targets",
            )?;
            let y = Matrix::new(x.rows(), self.targets(), y.into())?;
            self.of_each(x, |target, margin| margin.answer(ask(&y.column(target)), x))
        };
        match question {
            Question::TotalOverRows { levels, by } => self.total_over_rows(x, levels, by),
            Question::Draws { count, seed } => self.sample(x, count, seed),
            Question::Total(levels) => self.total(x, levels),
            Question::Cdf(y) => with_targets(y, |y| Question::Cdf(y)),
            Question::Crps(y) => with_targets(y, |y| Question::Crps(y)),
            other => self.of_each(x, |_, margin| margin.answer(other, x)),
        }
    }

    fn score(&self, rows: &Observations, schema: &Schema, thetas: &[f64]) -> Result<Score> {
        let mut targets = Vec::new();
        for (target, (margin, name)) in self.margins().iter().zip(schema.targets()).enumerate() {
            let own = rows.of_target(target);
            if own.x.rows() > 0 {
                targets.push(Named {
                    name: name.clone(),
                    score: margin.score(&own, schema, thetas)?.figures,
                });
            }
        }
        let mut values = Vec::new();
        for block in parallel::blocks(rows.x.rows(), ENERGY_ROWS) {
            let [x, y] = [&rows.x, &rows.y].map(|all| all.view().copy_rows(block.clone()));
            values.extend(losses::energy(&y, &self.sample(&x, ENERGY_DRAWS, block.start as u64)?)?);
        }
        let energy_score = losses::mean(&values, rows.frequencies())?;
        Ok(Score {
            figures: Figures::JointQuantiles { targets, energy_score },
            losses: Some(RowLosses { name: "energy score", values }),
        })
    }

    fn calibrate(&self, data: Data<'_>) -> Result<Model> {
        self.calibrate(data).map(Model::from)
    }
}
