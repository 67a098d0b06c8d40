//! The four kinds of model as one type.

use serde::{Deserialize, Serialize};

use crate::{
    Classes, CostModel, LevelSetModel, OperatorKernel, QuantileModel, RidgeModel, RidgeReport,
    Status, TaskModel, TaskReport,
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
}

impl Task {
    /// As `vvrkhs fit` names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ridge => "ridge",
            Self::Quantile => "quantile",
            Self::Classify => "classify",
            Self::Density => "density",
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
}

impl<'a> Kind<'a> {
    /// The kind alone.
    pub fn task(self) -> Task {
        match self {
            Self::Ridge(_) => Task::Ridge,
            Self::Quantile(_) => Task::Quantile,
            Self::Classify(..) => Task::Classify,
            Self::Density(_) => Task::Density,
        }
    }

    /// The function h(x)(θ), if the model is one.
    pub fn raw(self) -> Option<&'a TaskModel> {
        match self {
            Self::Ridge(_) => None,
            Self::Quantile(model) => model.raw(),
            Self::Classify(model, _) => Some(model.raw()),
            Self::Density(model) => Some(model.raw()),
        }
    }
}

impl Model {
    #[doc(hidden)]
    pub fn kind(&self) -> Kind<'_> {
        match self {
            Self::Ridge(model) => Kind::Ridge(model),
            Self::Quantile(model) => Kind::Quantile(model),
            Self::Classify(model, classes) => Kind::Classify(model, classes),
            Self::Density(model) => Kind::Density(model),
        }
    }

    /// The kind of model, as `vvrkhs fit` names it: `ridge`, `quantile`, `classify` or `density`.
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
        }
    }

    /// The number of targets or tasks that it was fitted to.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Ridge(model) => model.tasks(),
            Self::Quantile(_) | Self::Classify(..) => 1,
            Self::Density(_) => 0,
        }
    }

    /// The labels, if it is a classifier.
    pub fn classes(&self) -> Option<&Classes> {
        match self {
            Self::Classify(_, classes) => Some(classes),
            Self::Ridge(_) | Self::Quantile(_) | Self::Density(_) => None,
        }
    }

    /// Gives a classifier these labels, if there are any.
    #[doc(hidden)]
    pub fn with_classes(self, classes: Option<Classes>) -> Self {
        match (self, classes) {
            (Self::Classify(model, _), Some(classes)) => Self::Classify(model, classes),
            (model, _) => model,
        }
    }

    /// The lowest version of the file format that holds the model.
    pub(crate) fn format_version(&self) -> u32 {
        match self {
            Self::Ridge(model) => model.format_version(),
            Self::Quantile(model) => model.format_version(),
            Self::Classify(model, _) => model.format_version(),
            Self::Density(model) => model.format_version(),
        }
    }

    /// The kernel on the inputs. For a quantile model of two stages it is the mean's.
    pub fn kernel(&self) -> OperatorKernel {
        match self {
            Self::Ridge(model) => model.kernel().clone(),
            Self::Quantile(model) => model.kernel().clone().into(),
            Self::Classify(model, _) => model.raw().kernel().clone().into(),
            Self::Density(model) => model.raw().kernel().clone().into(),
        }
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> Report<'_> {
        match self {
            Self::Ridge(model) => Report::Ridge(model.report()),
            Self::Quantile(model) => Report::Task(model.report()),
            Self::Classify(model, _) => Report::Task(model.report()),
            Self::Density(model) => Report::Task(model.report()),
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
}

impl Report<'_> {
    /// How the solver ended.
    pub fn status(self) -> Status {
        match self {
            Self::Ridge(report) => report.status,
            Self::Task(report) => report.status,
        }
    }

    /// λ.
    pub fn lambda(self) -> f64 {
        match self {
            Self::Ridge(report) => report.lambda,
            Self::Task(report) => report.lambda,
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
