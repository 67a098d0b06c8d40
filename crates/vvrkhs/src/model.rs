//! Every kind of model as one type.

use serde::{Deserialize, Serialize};

use crate::kernels::internal::check;
use crate::solvers::internal::Timetable;
use crate::{
    Classes, CostModel, CurveModel, ExpectileModel, JointQuantileModel, JointReport, LevelSetModel,
    MultiClassModel, OperatorKernel, QuantileModel, Result, RidgeModel, RidgeReport, Status,
    SurvivalModel, TaskModel, TaskReport,
};

/// A fitted model of any kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Model {
    /// A multi-task regularization network.
    Ridge(RidgeModel),
    /// Every quantile.
    Quantile(QuantileModel),
    /// A classifier for every cost, and the labels of its classes.
    Classify(CostModel, Classes),
    /// Every density level set.
    Density(LevelSetModel),
    /// The distribution of several targets.
    JointQuantile(JointQuantileModel),
    /// A classifier of three or more classes, and their labels.
    MultiClass(MultiClassModel, Classes),
    /// Every expectile.
    Expectile(ExpectileModel),
    /// Whole curves.
    Curves(CurveModel),
    /// An infinite task under a user's own loss.
    Custom(TaskModel),
    /// The time to an event.
    Survival(SurvivalModel),
}

/// A kind of model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the variants are those of `Model`")]
pub enum Task {
    Ridge,
    Quantile,
    Classify,
    Density,
    Expectile,
    Curves,
    Custom,
    Survival,
}

impl Task {
    /// As in "a ridge model".
    pub fn a_model(self) -> String {
        format!("{} {} model", if self == Self::Expectile { "an" } else { "a" }, self.name())
    }

    pub(crate) fn lacks(self, what: &str) -> crate::Error {
        crate::Error::Unsupported(format!("{} has no {what}", self.a_model()))
    }

    /// As `vvrkhs fit` names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ridge => "ridge",
            Self::Quantile => "quantile",
            Self::Classify => "classify",
            Self::Density => "density",
            Self::Expectile => "expectile",
            Self::Curves => "curves",
            Self::Custom => "custom",
            Self::Survival => "survival",
        }
    }
}

/// A [`Model`] that other crates can match without a wildcard, which would hide what a new kind lacks.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the variants are those of `Model`")]
pub enum Kind<'a> {
    Ridge(&'a RidgeModel),
    Quantile(&'a QuantileModel),
    Classify(&'a CostModel, &'a Classes),
    Density(&'a LevelSetModel),
    JointQuantile(&'a JointQuantileModel),
    MultiClass(&'a MultiClassModel, &'a Classes),
    Expectile(&'a ExpectileModel),
    Curves(&'a CurveModel),
    Custom(&'a TaskModel),
    Survival(&'a SurvivalModel),
}

impl<'a> Kind<'a> {
    /// The kind alone.
    pub fn task(self) -> Task {
        match self {
            Self::Ridge(_) => Task::Ridge,
            Self::Quantile(_) | Self::JointQuantile(_) => Task::Quantile,
            Self::Classify(..) | Self::MultiClass(..) => Task::Classify,
            Self::Density(_) => Task::Density,
            Self::Expectile(_) => Task::Expectile,
            Self::Curves(_) => Task::Curves,
            Self::Custom(_) => Task::Custom,
            Self::Survival(_) => Task::Survival,
        }
    }

    /// The function h(x)(θ), if the model is one.
    pub fn raw(self) -> Option<&'a TaskModel> {
        match self {
            Self::Ridge(_)
            | Self::JointQuantile(_)
            | Self::MultiClass(..)
            | Self::Curves(_)
            | Self::Survival(_) => None,
            Self::Expectile(model) => model.raw(),
            Self::Custom(model) => Some(model),
            Self::Quantile(model) => model.raw(),
            Self::Classify(model, _) => Some(model.raw()),
            Self::Density(model) => Some(model.raw()),
        }
    }
}

impl Model {
    /// When its series were observed, if it forecasts amounts.
    pub(crate) fn timetable(&self) -> Option<Timetable> {
        match self {
            Self::Ridge(model) => model.timetable(),
            Self::Quantile(model) => model.timetable(),
            Self::JointQuantile(model) => model.margins()[0].timetable(),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn kind(&self) -> Kind<'_> {
        match self {
            Self::Ridge(model) => Kind::Ridge(model),
            Self::Quantile(model) => Kind::Quantile(model),
            Self::Classify(model, classes) => Kind::Classify(model, classes),
            Self::Density(model) => Kind::Density(model),
            Self::JointQuantile(model) => Kind::JointQuantile(model),
            Self::MultiClass(model, classes) => Kind::MultiClass(model, classes),
            Self::Expectile(model) => Kind::Expectile(model),
            Self::Curves(model) => Kind::Curves(model),
            Self::Custom(model) => Kind::Custom(model),
            Self::Survival(model) => Kind::Survival(model),
        }
    }

    /// The kind of model, as `vvrkhs fit` names it: `ridge`, `quantile`, `expectile`, `curves`, `survival`, `classify` or `density`. That of
    /// a user's own loss is `custom`.
    pub fn task(&self) -> &'static str {
        self.kind().task().name()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        match self {
            Self::Ridge(model) => model.columns(),
            Self::Quantile(model) => model.columns(),
            Self::Classify(model, _) => model.columns(),
            Self::Density(model) => model.columns(),
            Self::JointQuantile(model) => model.columns(),
            Self::MultiClass(model, _) => model.columns(),
            Self::Expectile(model) => model.columns(),
            Self::Curves(model) => model.columns(),
            Self::Custom(model) => model.columns(),
            Self::Survival(model) => model.columns(),
        }
    }

    /// The number of targets or tasks that it was fitted to.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Ridge(model) => model.tasks(),
            Self::JointQuantile(model) => model.targets(),
            Self::Quantile(_)
            | Self::Classify(..)
            | Self::MultiClass(..)
            | Self::Expectile(_)
            | Self::Custom(_) => 1,
            Self::Curves(model) => model.grid().rows(),
            Self::Survival(model) => model.outcome_columns(),
            Self::Density(_) => 0,
        }
    }

    /// The labels, if it is a classifier.
    pub fn classes(&self) -> Option<&Classes> {
        match self {
            Self::Classify(_, classes) | Self::MultiClass(_, classes) => Some(classes),
            Self::Ridge(_)
            | Self::Quantile(_)
            | Self::Density(_)
            | Self::JointQuantile(_)
            | Self::Expectile(_)
            | Self::Curves(_)
            | Self::Survival(_)
            | Self::Custom(_) => None,
        }
    }

    /// Gives a classifier these labels, if there are any.
    #[doc(hidden)]
    pub fn with_classes(self, classes: Option<Classes>) -> Self {
        match (self, classes) {
            (Self::Classify(model, _), Some(classes)) => Self::Classify(model, classes),
            (Self::MultiClass(model, _), Some(classes)) => Self::MultiClass(model, classes),
            (model, _) => model,
        }
    }

    pub(crate) fn check_labels(&self) -> Result<()> {
        let classes = if let Self::MultiClass(model, _) = self { model.classes() } else { 2 };
        let labels = self.classes().map_or(classes, |classes| classes.labels().len());
        check::size("the number of labels", labels, classes, "that of classes")
    }

    /// The kernel on the inputs. For a quantile model of two stages it is the mean's, and of several targets
    /// the first one's own.
    pub fn kernel(&self) -> OperatorKernel {
        match self {
            Self::Ridge(model) => model.kernel().clone(),
            Self::Quantile(model) => model.kernel().clone().into(),
            Self::Classify(model, _) => model.raw().kernel().clone().into(),
            Self::Density(model) => model.raw().kernel().clone().into(),
            Self::JointQuantile(model) => model.margins()[0].kernel().clone().into(),
            Self::MultiClass(model, _) => model.kernel().clone().into(),
            Self::Expectile(model) => model.kernel().clone().into(),
            Self::Curves(model) => model.ridge().kernel().clone(),
            Self::Custom(model) => model.kernel().clone().into(),
            Self::Survival(model) => model.kernel().clone().into(),
        }
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> Report<'_> {
        match self {
            Self::Ridge(model) => Report::Ridge(model.report()),
            Self::Quantile(model) => Report::Task(model.report()),
            Self::Classify(model, _) => Report::Task(model.report()),
            Self::Density(model) => Report::Task(model.report()),
            Self::JointQuantile(model) => Report::Joint(model.report()),
            Self::MultiClass(model, _) => Report::Joint(model.report()),
            Self::Expectile(model) => Report::Task(model.report()),
            Self::Curves(model) => Report::Ridge(model.report()),
            Self::Custom(model) => Report::Task(model.report()),
            Self::Survival(model) => Report::Task(model.report()),
        }
    }
}

/// The report of a [`Model`]. It serialises as the report inside it.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Report<'a> {
    /// A ridge's.
    Ridge(&'a RidgeReport),
    /// That of a model of infinitely many tasks.
    Task(&'a TaskReport),
    /// That of several targets' distribution, or of three or more classes.
    Joint(&'a JointReport),
}

impl Report<'_> {
    /// How the solver ended.
    pub fn status(self) -> Status {
        match self {
            Self::Ridge(report) => report.status,
            Self::Task(report) => report.status,
            Self::Joint(report) => report.status,
        }
    }

    /// If the model holds no training rows: an estimate of the share of its loss that `keep_rows` would save.
    pub fn gain_from_rows(self) -> Option<f64> {
        match self {
            Self::Ridge(report) => report.gain_from_rows,
            Self::Task(report) => report.gain_from_rows,
            Self::Joint(report) => report.gain_from_rows,
        }
    }

    /// What the fit has left out of the data, in sentences.
    pub fn warnings(self) -> Vec<String> {
        match self {
            Self::Ridge(report) => report.warnings().collect(),
            Self::Task(_) | Self::Joint(_) => Vec::new(),
        }
    }

    /// λ.
    pub fn lambda(self) -> f64 {
        match self {
            Self::Ridge(report) => report.lambda,
            Self::Task(report) => report.lambda,
            Self::Joint(report) => report.lambda,
        }
    }
}

impl From<RidgeModel> for Model {
    fn from(model: RidgeModel) -> Self {
        Self::Ridge(model)
    }
}

impl From<QuantileModel> for Model {
    fn from(model: QuantileModel) -> Self {
        Self::Quantile(model)
    }
}

impl From<CostModel> for Model {
    /// The classes are labelled `false` and `true`.
    fn from(model: CostModel) -> Self {
        Self::Classify(model, Classes::default())
    }
}

impl From<LevelSetModel> for Model {
    fn from(model: LevelSetModel) -> Self {
        Self::Density(model)
    }
}

impl From<JointQuantileModel> for Model {
    fn from(model: JointQuantileModel) -> Self {
        Self::JointQuantile(model)
    }
}

impl From<MultiClassModel> for Model {
    /// The classes are labelled 0, 1, 2 and so on.
    fn from(model: MultiClassModel) -> Self {
        let classes = Classes::numbered(model.classes());
        Self::MultiClass(model, classes)
    }
}

impl From<ExpectileModel> for Model {
    fn from(model: ExpectileModel) -> Self {
        Self::Expectile(model)
    }
}

impl From<SurvivalModel> for Model {
    fn from(model: SurvivalModel) -> Self {
        Self::Survival(model)
    }
}

impl From<CurveModel> for Model {
    fn from(model: CurveModel) -> Self {
        Self::Curves(model)
    }
}

impl From<TaskModel> for Model {
    fn from(model: TaskModel) -> Self {
        Self::Custom(model)
    }
}
