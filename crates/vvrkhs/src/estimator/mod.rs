//! One interface to every kind of model: fit, answer, score and calibrate.
//!
//! Each kind has a file here, in which its settings implement [`Fit`] and its model [`Fitted`].

mod classes;
mod curves;
mod custom;
mod expectiles;
mod joint_quantiles;
mod level_sets;
mod multi_class;
mod quantiles;
mod question;
mod ridge;
mod scores;
mod settings;
mod survival;
mod traits;

use std::sync::Arc;

pub use question::Question;
pub use scores::{ExpectileScore, Figures, Named, RowLosses, Score};
pub use settings::Settings;
use traits::Fit;
pub(crate) use traits::Fitted;

use crate::itl::shard::Shards;
use crate::kernels::internal::stats;
use crate::model::{Model, Task};
use crate::table::{Observations, Representation, Schema};
use crate::{
    Context, CostClassification, Data, ExpectileRegression, LevelSetEstimation, Matrix, MatrixView,
    MultiTaskRidge, QuantileRegression, Result, SurvivalRegression,
};

/// The settings of any estimator. `From` makes one of each.
///
/// ```
/// use vvrkhs::{Context, Data, Estimator, MultiTaskRidge, Question};
///
/// let estimator = Estimator::from(MultiTaskRidge::new());
/// let (x, y) = ([0.0, 1.0, 2.0, 3.0], [0.1, 0.9, 2.1, 2.9]);
/// let model = estimator.fit(Data::new(&x, &y), &Context::new())?;
/// assert!((model.answer(Question::Outputs, &[1.5])?[(0, 0)] - 1.5).abs() < 0.2);
/// # Ok::<(), vvrkhs::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Estimator(Arc<dyn Fit>);

impl Estimator {
    /// The estimator of a task, from settings by name.
    #[doc(hidden)]
    pub fn configured(task: Task, settings: &Settings) -> Result<Self> {
        Ok(Self(match task {
            Task::Ridge => ridge::configured(settings)?,
            Task::Quantile => Arc::new(settings.read::<QuantileRegression>()?),
            Task::Classify => Arc::new(settings.read::<CostClassification>()?),
            Task::Density => Arc::new(settings.read::<LevelSetEstimation>()?),
            Task::Expectile => Arc::new(settings.read::<ExpectileRegression>()?),
            Task::Curves => Arc::new(settings.read::<curves::CurveSettings>()?),
            Task::Survival => Arc::new(settings.read::<SurvivalRegression>()?),
            Task::Custom => return Err(task.lacks("loss among its settings")),
        }))
    }

    #[doc(hidden)]
    pub fn task(&self) -> Task {
        self.0.task()
    }

    /// How a table's categories and gaps should reach this estimator: as indicators and filled in, if a setting
    /// refers to columns of plain numbers.
    pub fn representation(&self) -> Representation {
        match self.task() {
            Task::Density => Representation::Outliers,
            _ if self.0.needs_numbers() => Representation::Indicators,
            _ => Representation::Codes,
        }
    }

    /// The same settings for so many targets or, in a classifier, classes. A ridge reads their number from the data.
    #[must_use]
    pub fn for_outputs(&self, count: usize) -> Self {
        self.0.for_outputs(count).map_or_else(|| self.clone(), Self)
    }

    /// Fits rows at hand. A classifier's classes are labelled `false` and `true`, or by their numbers.
    pub fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model> {
        self.0.fit(data, context)
    }

    /// Fits rows that live elsewhere.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<Model> {
        self.0.fit_sharded(shards, context)
    }
}

impl From<MultiTaskRidge> for Estimator {
    fn from(settings: MultiTaskRidge) -> Self {
        Self(Arc::new(settings))
    }
}

impl From<QuantileRegression> for Estimator {
    fn from(settings: QuantileRegression) -> Self {
        Self(Arc::new(settings))
    }
}

impl From<ExpectileRegression> for Estimator {
    fn from(settings: ExpectileRegression) -> Self {
        Self(Arc::new(settings))
    }
}

impl From<SurvivalRegression> for Estimator {
    fn from(settings: SurvivalRegression) -> Self {
        Self(Arc::new(settings))
    }
}

impl From<CostClassification> for Estimator {
    fn from(settings: CostClassification) -> Self {
        Self(Arc::new(settings))
    }
}

impl From<LevelSetEstimation> for Estimator {
    fn from(settings: LevelSetEstimation) -> Self {
        Self(Arc::new(settings))
    }
}

impl Model {
    /// A row of answers for each row of `x`. A question for another kind of model is an error.
    pub fn answer<'a>(
        &self,
        question: Question<'_>,
        x: impl Into<MatrixView<'a>>,
    ) -> Result<Matrix> {
        self.fitted().answer(question, x.into())
    }

    /// How well the model does on these rows, at `thetas` or, if there are none, at its usual ones.
    #[doc(hidden)]
    pub fn score(&self, rows: &Observations, schema: &Schema, thetas: &[f64]) -> Result<Score> {
        self.fitted().score(rows, schema, thetas)
    }

    /// The model calibrated on rows that its fit never saw. A ridge has no calibration. For a classifier, the number
    /// after the last class's stands for a label that training lacked, and that row is a miss.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        self.calibrated(data, |data| self.fitted().calibrate(data))
    }

    /// The same for quantiles or sets of classes, with their guarantee within each value of this column of `x`.
    pub fn calibrate_within(&self, data: Data<'_>, column: usize) -> Result<Self> {
        self.calibrated(data, |data| match self {
            Self::Quantile(model) => model.calibrate_within(data, column).map(Self::from),
            Self::JointQuantile(model) => model.calibrate_within(data, column).map(Self::from),
            Self::MultiClass(model, _) => model.calibrate_within(data, column).map(Self::from),
            _ => Err(self
                .kind()
                .task()
                .lacks("intervals or sets to calibrate within a column's values")),
        })
    }

    fn calibrated(
        &self,
        data: Data<'_>,
        calibrate: impl Fn(Data<'_>) -> Result<Self>,
    ) -> Result<Self> {
        let y = data.y.map(|y| self.unseen_as_misses(data.x, y.to_matrix())).transpose()?;
        let mut data = data;
        data.y = y.as_ref().map(Matrix::view);
        let calibrated = calibrate(data)?;
        Ok(calibrated.with_classes(self.classes().cloned()))
    }

    /// A classifier's targets, with the row's least likely class for each label that training lacked.
    #[doc(hidden)]
    pub fn unseen_as_misses(&self, x: MatrixView<'_>, mut y: Matrix) -> Result<Matrix> {
        let Some(classes) = self.classes().filter(|_| (y.rows(), y.cols()) == (x.rows(), 1)) else {
            return Ok(y);
        };
        let rows = Vec::from_iter(
            (0..y.rows()).filter(|&row| y[(row, 0)] == classes.labels().len() as f64),
        );
        if !rows.is_empty() {
            let probabilities = self.answer(Question::Probabilities, &x.select_rows(&rows))?;
            for (row, probabilities) in rows.into_iter().zip(probabilities.iter_rows()) {
                y[(row, 0)] = stats::least(probabilities) as f64;
            }
        }
        Ok(y)
    }

    pub(crate) fn fitted(&self) -> &dyn Fitted {
        match self {
            Self::Ridge(model) => model,
            Self::Quantile(model) => model,
            Self::Classify(model, _) => model,
            Self::Density(model) => model,
            Self::JointQuantile(model) => model,
            Self::MultiClass(model, _) => model,
            Self::Expectile(model) => model,
            Self::Curves(model) => model,
            Self::Custom(model) => model,
            Self::Survival(model) => model,
        }
    }
}
