//! Every quantile.

use std::sync::Arc;

use super::joint_quantiles::JointQuantiles;
use super::question::Question;
use super::scores::{Figures, RowLosses, Score, TAILS};
use super::traits::{Fit, Fitted};
use crate::itl::shard::Shards;
use crate::model::{Model, Task};
use crate::score::{QuantileScore, TailScore, losses};
use crate::table::{Observations, Schema};
use crate::{Context, Data, Error, Matrix, MatrixView, QuantileModel, QuantileRegression, Result};

/// The median, and the ends of the central 50%, 80% and 90% intervals.
const USUAL_LEVELS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95];

impl Fit for QuantileRegression {
    fn task(&self) -> Task {
        Task::Quantile
    }

    fn needs_numbers(&self) -> bool {
        self.needs_numbers()
    }

    fn for_outputs(&self, count: usize) -> Option<Arc<dyn Fit>> {
        (count > 1).then(|| Arc::new(JointQuantiles(self.clone())) as _)
    }

    fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model> {
        self.fit_with(data, context).map(Model::from)
    }

    fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<Model> {
        self.fit_sharded(shards, context).map(Model::from)
    }
}

impl Fitted for QuantileModel {
    fn main_question(&self) -> Question<'static> {
        if self.exposure().is_some() { Question::Mean } else { Question::Quantiles(&[0.5]) }
    }

    fn covariances(&self, _: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.covariances(x)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        match question {
            Question::Quantiles(levels) => self.predict(x, levels),
            Question::Interval(coverage) => self.interval(x, coverage),
            Question::Mean => self.mean(x).map(Matrix::from_column),
            Question::Cdf(y) => self.cdf(x, y).map(Matrix::from_column),
            Question::Crps(y) => self.crps(x, y).map(Matrix::from_column),
            Question::TotalOverRows { levels, by } => self.total_over_rows(x, levels, by),
            Question::Draws { count, seed } => self.sample(x, count, seed),
            Question::Raw(thetas) => {
                let reason = "a quantile model has a raw h only without its residual_stage";
                self.raw().ok_or_else(|| Error::Unsupported(reason.into()))?.predict(x, thetas)
            }
            other => Err(other.is_not_for(Task::Quantile)),
        }
    }

    fn score(&self, rows: &Observations, _: &Schema, thetas: &[f64]) -> Result<Score> {
        let levels = if thetas.is_empty() { &USUAL_LEVELS } else { thetas };
        let (x, y, weights) = (&rows.x, rows.y.as_slice(), rows.frequencies());
        let predicted = self.predict(x, levels)?;
        let score = QuantileScore::new(y, &predicted, levels, weights)?;
        let crps = losses::mean(&self.crps(x, y)?, weights)?;
        // A model calibrated on few rows has no answer for the outer levels.
        let first = x.select_rows(&[0]);
        let known = Vec::from_iter(
            TAILS.into_iter().filter(|&level| self.predict(&first, &[level]).is_ok()),
        );
        let edges = self.predict(x, &known)?;
        let tail = |(k, &level)| TailScore::of_quantiles(y, &edges.column(k), level, weights);
        let tails = known.iter().enumerate().map(tail).collect::<Result<_>>()?;
        let values = losses::pinball(y, &predicted, levels)?;
        Ok(Score {
            figures: Figures::Quantiles { score, crps, tails },
            losses: Some(RowLosses { name: "pinball loss", values }),
        })
    }

    fn calibrate(&self, data: Data<'_>) -> Result<Model> {
        self.calibrate(data).map(Model::from)
    }
}
