//! The payload of format 1, in CBOR. Files in use depend on every name here.

use serde::{Deserialize, Serialize};

use super::{FileError, ModelFile};
use crate::table::{Encoding, Input, Schema, Tasks};
use crate::{
    Classes, CostModel, Error, Label, LevelSetModel, Model, QuantileModel, Result, RidgeModel,
};

pub(super) fn encode(file: &ModelFile) -> Result<Vec<u8>, FileError> {
    let model = match file.model.clone() {
        Model::Ridge(model) => StoredModel::Ridge(model),
        Model::Quantile(model) => StoredModel::Quantile(model),
        Model::Classify(model, classes) => StoredModel::Classify {
            model,
            negative: classes.negative().into(),
            positive: classes.positive().into(),
        },
        Model::Density(model) => StoredModel::Density(model),
    };
    let mut bytes = Vec::new();
    match ciborium::into_writer(
        &Payload { model, columns: file.schema.clone().map(Into::into) },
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
}

/// Each model has its own versioned form, which it checks as it is read.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredModel {
    Ridge(RidgeModel),
    Quantile(QuantileModel),
    Classify { model: CostModel, negative: StoredLabel, positive: StoredLabel },
    Density(LevelSetModel),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredLabel {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSchema {
    inputs: Vec<(String, StoredEncoding)>,
    targets: Vec<String>,
    tasks: Option<(String, Vec<String>)>,
    weight: Option<String>,
    group: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredEncoding {
    Number { fill: Option<f64> },
    Date { fill: f64 },
    Categories { shares: Vec<(String, f64)> },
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
        });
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

impl From<Schema> for StoredSchema {
    fn from(Schema { inputs, targets, tasks, weight, group }: Schema) -> Self {
        let store = |Input { name, encoding }| match encoding {
            Encoding::Number { fill } => (name, StoredEncoding::Number { fill }),
            Encoding::Date { fill } => (name, StoredEncoding::Date { fill }),
            Encoding::Categories { shares } => (name, StoredEncoding::Categories { shares }),
        };
        let tasks = tasks.map(|Tasks { column, names }| (column, names));
        Self { inputs: inputs.into_iter().map(store).collect(), targets, tasks, weight, group }
    }
}

impl TryFrom<StoredSchema> for Schema {
    type Error = Error;

    fn try_from(
        StoredSchema { inputs, targets, tasks, weight, group }: StoredSchema,
    ) -> Result<Self> {
        let restore = |(name, encoding): (String, StoredEncoding)| {
            let (sound, encoding) = match encoding {
                StoredEncoding::Number { fill } => {
                    (fill.is_none_or(f64::is_finite), Encoding::Number { fill })
                }
                StoredEncoding::Date { fill } => (fill.is_finite(), Encoding::Date { fill }),
                StoredEncoding::Categories { shares } => {
                    let sound = !shares.is_empty()
                        && shares.iter().all(|(_, share)| (0.0..=1.0).contains(share));
                    (sound, Encoding::Categories { shares })
                }
            };
            if sound {
                Ok(Input { name, encoding })
            } else {
                Err(Error::invalid("an input", name, "nothing valid fills its gaps"))
            }
        };
        let tasks = tasks.map(|(column, names)| Tasks { column, names });
        Ok(Self {
            inputs: inputs.into_iter().map(restore).collect::<Result<_>>()?,
            targets,
            tasks,
            weight,
            group,
        })
    }
}
