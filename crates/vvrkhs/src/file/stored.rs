//! The payload, in CBOR. Files in use depend on every name here.

use serde::{Deserialize, Serialize};

use super::{FileError, ModelFile};
use crate::table::StoredSchema;
use crate::{
    Classes, CostModel, CurveModel, ExpectileModel, JointQuantileModel, Label, LevelSetModel,
    Matrix, Model, MultiClassModel, QuantileModel, Result, RidgeModel, SurvivalModel, TaskModel,
};

pub(super) fn encode(file: &ModelFile) -> Result<Vec<u8>, FileError> {
    file.model.check_labels().map_err(|error| FileError::Unsavable(error.to_string()))?;
    let model = match file.model.clone() {
        Model::Ridge(model) => StoredModel::Ridge(model),
        Model::Quantile(model) => StoredModel::Quantile(model),
        Model::Classify(model, classes) => StoredModel::Classify {
            model,
            negative: classes.negative().into(),
            positive: classes.positive().into(),
        },
        Model::Density(model) => StoredModel::Density(model),
        Model::Expectile(model) => StoredModel::Expectile(model),
        Model::Curves(model) => StoredModel::Curves(model),
        Model::Custom(model) => StoredModel::Custom(model),
        Model::Survival(model) => StoredModel::Survival(model),
        Model::JointQuantile(model) => StoredModel::JointQuantile(model),
        Model::MultiClass(model, classes) => StoredModel::MultiClass {
            model,
            labels: classes.labels().iter().map(Into::into).collect(),
        },
    };
    let mut bytes = Vec::new();
    match ciborium::into_writer(
        &Payload {
            model,
            columns: file.schema.clone().map(Into::into),
            parameters: file.parameters.clone(),
            reference: file.reference.clone(),
            importance: file.importance.clone(),
            is_of_format_2: file.is_of_format_2,
        },
        &mut bytes,
    ) {
        Ok(()) => Ok(bytes),
        Err(ciborium::ser::Error::Value(reason)) => Err(FileError::Unsavable(reason)),
        Err(ciborium::ser::Error::Io(error)) => Err(error.into()),
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<ModelFile, FileError> {
    let payload: Payload = ciborium::from_reader(bytes).map_err(|error| {
        FileError::Invalid(match error {
            ciborium::de::Error::Semantic(_, reason) => reason,
            ciborium::de::Error::RecursionLimitExceeded => "it is nested too deeply".into(),
            ciborium::de::Error::Syntax(_) | ciborium::de::Error::Io(_) => {
                "it is not well-formed CBOR".into()
            }
        })
    })?;
    payload.restore().map_err(|error| FileError::Invalid(error.to_string()))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Payload {
    model: StoredModel,
    columns: Option<StoredSchema>,
    /// Since format 2, as is the next.
    #[serde(default)]
    parameters: Option<String>,
    #[serde(default)]
    reference: Option<Matrix>,
    /// Since format 3, as is the next.
    #[serde(default)]
    importance: Option<Vec<f64>>,
    #[serde(default)]
    is_of_format_2: bool,
}

/// Each model has its own versioned form, which it checks as it is read.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredModel {
    Ridge(RidgeModel),
    Quantile(QuantileModel),
    Classify {
        model: CostModel,
        negative: StoredLabel,
        positive: StoredLabel,
    },
    Density(LevelSetModel),
    /// Since format 2, as are those below.
    JointQuantile(JointQuantileModel),
    MultiClass {
        model: MultiClassModel,
        labels: Vec<StoredLabel>,
    },
    Expectile(ExpectileModel),
    Curves(CurveModel),
    Custom(TaskModel),
    /// Since format 3.
    Survival(SurvivalModel),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredLabel {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

impl Payload {
    fn restore(self) -> Result<ModelFile> {
        let file = ModelFile::new(match self.model {
            StoredModel::Ridge(model) => Model::Ridge(model),
            StoredModel::Quantile(model) => Model::Quantile(model),
            StoredModel::Classify { model, negative, positive } => {
                Model::Classify(model, Classes::new(negative, positive)?)
            }
            StoredModel::Density(model) => Model::Density(model),
            StoredModel::Expectile(model) => Model::Expectile(model),
            StoredModel::Curves(model) => Model::Curves(model),
            StoredModel::Custom(model) => Model::Custom(model),
            StoredModel::Survival(model) => Model::Survival(model),
            StoredModel::JointQuantile(model) => Model::JointQuantile(model),
            StoredModel::MultiClass { model, labels } => {
                Model::MultiClass(model, Classes::of(labels)?)
            }
        })
        .with_parameters(self.parameters)
        .with_shares(self.importance)?;
        let file = ModelFile { is_of_format_2: self.is_of_format_2, ..file };
        file.model.check_labels()?;
        let file = self.reference.into_iter().try_fold(file, ModelFile::with_reference)?;
        match self.columns {
            Some(schema) => file.with_schema(schema.try_into()?),
            None => Ok(file),
        }
    }
}

impl From<&Label> for StoredLabel {
    fn from(label: &Label) -> Self {
        match label.clone() {
            Label::Bool(label) => Self::Bool(label),
            Label::Integer(label) => Self::Integer(label),
            Label::Float(label) => Self::Float(label),
            Label::Text(label) => Self::Text(label),
        }
    }
}

impl From<StoredLabel> for Label {
    fn from(label: StoredLabel) -> Self {
        match label {
            StoredLabel::Bool(label) => label.into(),
            StoredLabel::Integer(label) => label.into(),
            StoredLabel::Float(label) => label.into(),
            StoredLabel::Text(label) => label.into(),
        }
    }
}
