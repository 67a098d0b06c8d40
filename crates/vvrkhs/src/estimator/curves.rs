//! Whole curves.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::question::Question;
use super::ridge::named_scores;
use super::scores::{Figures, RowLosses, Score};
use super::traits::{Fit, Fitted};
use crate::itl::shard::Shards;
use crate::model::{Model, Task};
use crate::score::losses;
use crate::table::{Observations, Schema};
use crate::{
    Anchors, Context, CurveModel, CurveRegression, Data, Error, Kernel, KernelChoice, LengthScale,
    Matrix, MatrixView, Result, Validation,
};

/// The settings of [`CurveRegression`] by name, where the grid is a list of numbers, by default 0, 1, 2 and so on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CurveSettings {
    grid: Option<Vec<f64>>,
    kernel: Option<KernelChoice>,
    length_scale: Option<LengthScale>,
    theta_kernel: Option<Kernel>,
    lambda: Option<f64>,
    validation: Option<Validation>,
    plain: Option<bool>,
    rank: Option<usize>,
    seed: Option<u64>,
    keep_rows: Option<bool>,
}

impl Fit for CurveSettings {
    fn task(&self) -> Task {
        Task::Curves
    }

    fn needs_numbers(&self) -> bool {
        true
    }

    fn for_outputs(&self, _: usize) -> Option<Arc<dyn Fit>> {
        None
    }

    fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model> {
        let Self {
            grid,
            kernel,
            length_scale,
            theta_kernel,
            lambda,
            validation,
            plain,
            rank,
            seed,
            keep_rows,
        } = self.clone();
        let grid = grid.unwrap_or_else(|| {
            (0..data.y.map_or(0, |y| y.cols())).map(|place| place as f64).collect()
        });
        let mut settings = CurveRegression::new(Anchors::new(&grid)?);
        macro_rules! set {
            ($($name:ident),+) => { $(settings = $name.into_iter().fold(settings, CurveRegression::$name);)+ };
        }
        set!(kernel, length_scale, theta_kernel, lambda, validation, plain, rank, seed, keep_rows);
        settings.fit_with(data, context).map(Model::from)
    }

    fn fit_sharded(&self, _: &dyn Shards, _: &Context<'_>) -> Result<Model> {
        Err(Error::Unsupported("curves need all the rows in memory".into()))
    }
}

impl Fitted for CurveModel {
    fn main_question(&self) -> Question<'static> {
        Question::Outputs
    }

    fn covariances(&self, _: usize, _: &Matrix) -> Result<Option<Matrix>> {
        Ok(None)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        match question {
            Question::Outputs => self.predict(x, self.grid()),
            Question::Curve(thetas) => self.predict(x, thetas),
            other => Err(other.is_not_for(Task::Curves)),
        }
    }

    fn score(&self, rows: &Observations, schema: &Schema, _: &[f64]) -> Result<Score> {
        let predicted = self.predict(&rows.x, self.grid())?;
        let targets = named_scores(schema.targets(), rows.frequencies(), |point| {
            (rows.y.column(point), predicted.column(point))
        })?;
        Ok(Score {
            figures: Figures::Regression { targets, tasks: None },
            losses: Some(RowLosses {
                name: "squared error",
                values: losses::squared(&rows.y, &predicted)?,
            }),
        })
    }

    fn calibrate(&self, _: Data<'_>) -> Result<Model> {
        Err(Task::Curves.lacks("calibration"))
    }
}
