//! The four kinds of model as one type.

use serde::Serialize;

use crate::{
    Classes, CostModel, LevelSetModel, OperatorKernel, QuantileModel, RidgeModel, RidgeReport,
    Status, TaskReport,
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

impl Model {
    /// The kind of model, as `vvrkhs fit` names it: `ridge`, `quantile`, `classify` or `density`.
    pub fn task(&self) -> &'static str {
        match self {
            Self::Ridge(_) => "ridge",
            Self::Quantile(_) => "quantile",
            Self::Classify(..) => "classify",
            Self::Density(_) => "density",
        }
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
        if let Self::Classify(_, classes) = self { Some(classes) } else { None }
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
