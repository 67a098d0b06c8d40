//! Every expectile.

use std::sync::Arc;

use super::question::Question;
use super::scores::{ExpectileScore, Figures, RowLosses, Score};
use super::traits::{Fit, Fitted};
use crate::itl::shard::Shards;
use crate::itl::{Expectile, Loss};
use crate::model::{Model, Task};
use crate::score::losses;
use crate::table::{Observations, Schema};
use crate::{Context, Data, ExpectileModel, ExpectileRegression, Matrix, MatrixView, Result};

const USUAL_LEVELS: [f64; 7] = [0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99];

impl Fit for ExpectileRegression {
    fn task(&self) -> Task {
        Task::Expectile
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

impl Fitted for ExpectileModel {
    fn main_question(&self) -> Question<'static> {
        Question::Expectiles(&[0.5])
    }

    fn covariances(&self, _: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.covariances(x)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        match question {
            Question::Expectiles(levels) => self.predict(x, levels),
            Question::Raw(thetas) => self
                .raw()
                .ok_or_else(|| Task::Expectile.lacks("raw h beside its residual_stage"))?
                .predict(x, thetas),
            other => Err(other.is_not_for(Task::Expectile)),
        }
    }

    fn score(&self, rows: &Observations, _: &Schema, thetas: &[f64]) -> Result<Score> {
        let levels = if thetas.is_empty() { &USUAL_LEVELS } else { thetas };
        let (y, predicted) = (rows.y.as_slice(), self.predict(&rows.x, levels)?);
        let each = predicted
            .mapped(|row, k, value| Expectile.evaluate(&[levels[k]], y[row], value, 0.0).value());
        let mean = |values: Vec<f64>| losses::mean(&values, rows.frequencies());
        let of_level = |(k, &level)| {
            let side = |sign: f64| {
                mean(
                    (0..y.len())
                        .map(|row| (sign * (y[row] - predicted[(row, k)])).max(0.0))
                        .collect(),
                )
            };
            let (below, above) = (side(-1.0)?, side(1.0)?);
            Ok(ExpectileScore {
                level,
                loss: mean(each.column(k))?,
                share_below: if below + above > 0.0 { below / (below + above) } else { level },
            })
        };
        let values =
            Vec::from_iter(each.iter_rows().map(|row| row.iter().sum::<f64>() / row.len() as f64));
        Ok(Score {
            figures: Figures::Expectiles {
                loss: mean(values.clone())?,
                levels: levels.iter().enumerate().map(of_level).collect::<Result<_>>()?,
            },
            losses: Some(RowLosses { name: "expectile loss", values }),
        })
    }

    fn calibrate(&self, _: Data<'_>) -> Result<Model> {
        Err(Task::Expectile.lacks("calibration"))
    }
}
