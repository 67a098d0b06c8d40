//! A schema as a model file holds it. Files in use depend on every name here.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Error;
use vvrkhs_kernels::internal::check;

use super::notation::Notation;
use super::schema::Tasks;
use super::written::Reading;
use super::zone::LocalClock;
use super::{Encoding, Events, Input, Representation, Result, Schema, TableError, Topics};
use crate::WeightKind;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredSchema {
    inputs: Vec<(String, StoredEncoding)>,
    targets: Vec<String>,
    tasks: Option<(String, Vec<String>)>,
    weight: Option<String>,
    group: Option<String>,
    /// Since format 2. Before it every model took indicators.
    #[serde(default)]
    codes: bool,
    /// Since format 2.
    #[serde(default)]
    notations: BTreeMap<String, StoredNotation>,
    /// Since format 2: by the index of each input that has one.
    #[serde(default)]
    ranges: Vec<(usize, [f64; 2])>,
    /// Since format 2.
    #[serde(default)]
    time: Option<usize>,
    /// Since format 2, if they are not counts.
    #[serde(default)]
    weight_kind: Option<WeightKind>,
    /// Since format 3.
    #[serde(default)]
    exposure: Option<usize>,
    /// Since format 3.
    #[serde(default)]
    events: Option<Events>,
    /// Since format 3: the index of each input that had few gaps or none.
    #[serde(default)]
    few_gaps: Vec<usize>,
    /// Since format 3: whether the model was fitted on types as Arrow gives them.
    #[serde(default)]
    arrow: bool,
    /// Since format 3, for level sets: by the index of each input of categories, the rows between new ones.
    #[serde(default)]
    novelties: Option<Vec<(usize, f64)>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredEncoding {
    Number {
        fill: Option<f64>,
    },
    Date {
        fill: f64,
    },
    Categories {
        shares: Vec<(String, f64)>,
    },
    /// Since format 3, as is the next.
    Ranks {
        shares: Vec<(String, f64)>,
    },
    Text {
        shares: Vec<(String, f64)>,
        pieces: Vec<(u32, u8)>,
        loadings: Vec<i8>,
        scales: Vec<f64>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredNotation {
    comma_or_month_first: Option<bool>,
    unit: String,
    /// Since format 3.
    #[serde(default)]
    has_seconds: Option<bool>,
    /// Since format 3.
    #[serde(default)]
    clock: Option<LocalClock>,
}

impl Schema {
    /// The schema, to be sent to another process of the same version.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        to_bytes(&StoredSchema::from(self.clone()))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let stored: StoredSchema = from_bytes(bytes)?;
        stored.try_into().map_err(|error: Error| TableError::invalid(error.to_string()))
    }
}

pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("plain data can be written to memory");
    bytes
}

pub(super) fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    ciborium::from_reader(bytes).map_err(|error| {
        TableError::invalid(format!("the bytes are not from this version of vvrkhs: {error}"))
    })
}

impl From<Schema> for StoredSchema {
    fn from(schema: Schema) -> Self {
        let (representation, arrow) = (schema.representation(), !schema.predates_arrow);
        let Schema {
            inputs,
            targets,
            tasks,
            weight,
            weight_kind,
            group,
            time,
            exposure,
            events,
            notations,
            ..
        } = schema;
        let novelty = |(k, input): (usize, &Input)| Some((k, input.rows_per_novelty?));
        let novelties = (representation == Representation::Outliers)
            .then(|| inputs.iter().enumerate().filter_map(novelty).collect());
        let few_gaps = (0..inputs.len()).filter(|&k| inputs[k].has_few_gaps).collect();
        let ranges =
            inputs.iter().enumerate().filter_map(|(k, input)| Some((k, input.range?))).collect();
        let input = |Input { name, encoding, .. }| match encoding {
            Encoding::Number { fill } => (name, StoredEncoding::Number { fill }),
            Encoding::Date { fill } => (name, StoredEncoding::Date { fill }),
            Encoding::Categories { shares, is_ordered: false } => {
                (name, StoredEncoding::Categories { shares })
            }
            Encoding::Categories { shares, .. } => (name, StoredEncoding::Ranks { shares }),
            Encoding::Text { shares, topics: Topics { pieces, loadings, scales } } => {
                let (pieces, loadings) = (pieces.to_vec(), loadings.to_vec());
                (name, StoredEncoding::Text { shares, pieces, loadings, scales })
            }
        };
        let notation = |(name, Notation { reading, unit, has_seconds, clock })| {
            let comma_or_month_first = reading.map(|reading| reading == Reading::Second);
            (name, StoredNotation { comma_or_month_first, unit, has_seconds, clock })
        };
        Self {
            inputs: inputs.into_iter().map(input).collect(),
            targets,
            tasks: tasks.map(|Tasks { column, names }| (column, names)),
            weight,
            group,
            codes: representation == Representation::Codes,
            arrow,
            novelties,
            ranges,
            time,
            exposure,
            events,
            few_gaps,
            weight_kind: Some(weight_kind).filter(|&kind| kind != WeightKind::Counts),
            notations: notations.into_iter().map(notation).collect(),
        }
    }
}

impl TryFrom<StoredSchema> for Schema {
    type Error = Error;

    fn try_from(stored: StoredSchema) -> Result<Self, Error> {
        let StoredSchema {
            inputs,
            targets,
            tasks,
            weight,
            group,
            codes,
            notations,
            ranges,
            time,
            weight_kind,
            exposure,
            events,
            few_gaps,
            arrow,
            novelties,
        } = stored;
        let representation = match (codes, &novelties) {
            (true, _) => Representation::Codes,
            (false, None) => Representation::Indicators,
            (false, Some(_)) => Representation::Outliers,
        };
        let novelties = novelties.unwrap_or_default();
        let are_shares =
            |shares: &[(String, f64)]| shares.iter().all(|(_, share)| (0.0..=1.0).contains(share));
        let categories = |shares: Vec<(String, f64)>, is_ordered| {
            (!shares.is_empty() && are_shares(&shares), Encoding::Categories { shares, is_ordered })
        };
        let input = |(name, encoding): (String, StoredEncoding)| {
            let (sound, encoding) = match encoding {
                StoredEncoding::Number { fill } => {
                    (fill.is_none_or(f64::is_finite), Encoding::Number { fill })
                }
                StoredEncoding::Date { fill } => (fill.is_finite(), Encoding::Date { fill }),
                StoredEncoding::Categories { shares } => categories(shares, false),
                StoredEncoding::Ranks { shares } => categories(shares, true),
                StoredEncoding::Text { shares, pieces, loadings, scales } => {
                    let topics =
                        Topics { pieces: pieces.into(), loadings: loadings.into(), scales };
                    topics.validate()?;
                    (are_shares(&shares), Encoding::Text { shares, topics })
                }
            };
            if sound {
                Ok(Input::new(name, encoding, representation))
            } else {
                Err(Error::invalid("an input", name, "nothing valid fills its gaps"))
            }
        };
        let notation =
            |(name, StoredNotation { comma_or_month_first, unit, has_seconds, clock })| {
                let reading = comma_or_month_first.map(|second| Reading::BOTH[usize::from(second)]);
                (name, Notation { reading, unit, has_seconds, clock })
            };
        let mut inputs = inputs.into_iter().map(input).collect::<Result<Vec<_>, Error>>()?;
        let mut indices = ranges
            .iter()
            .map(|range| range.0)
            .chain(novelties.iter().map(|novelty| novelty.0))
            .chain(time)
            .chain(exposure)
            .chain(few_gaps.iter().copied());
        if let Some(index) = indices.find(|&index| index >= inputs.len()) {
            return Err(Error::invalid("the index of an input", index, "there are not so many"));
        }
        few_gaps.iter().for_each(|&index| inputs[index].has_few_gaps = true);
        for (index, range) in ranges {
            check::range("the range of an input", range)?;
            inputs[index].range = Some(range);
        }
        for (index, rows) in novelties {
            check::positive("the rows between new categories", rows)?;
            inputs[index].rows_per_novelty = Some(rows);
        }
        Ok(Self {
            predates_arrow: !arrow,
            inputs,
            time,
            exposure,
            events,
            weight_kind: weight_kind.unwrap_or_default(),
            targets,
            tasks: tasks.map(|(column, names)| Tasks { column, names }),
            weight,
            group,
            notations: notations.into_iter().map(notation).collect(),
        })
    }
}
