//! Settings in, reports out.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Exception, Result};

/// Reads a value. Its errors have no line and column, which would mean nothing to the caller.
pub fn read<T: DeserializeOwned>(json: &str) -> Result<T> {
    Ok(T::deserialize(serde_json::from_str::<Value>(json)?)?)
}

/// Reads settings whose fields are all optional, and names the one that is wrong.
pub fn settings<T: DeserializeOwned>(json: &str) -> Result<T> {
    read(json).map_err(|whole| {
        let fields: Map<String, Value> = serde_json::from_str(json).unwrap_or_default();
        let culprit = fields.into_iter().find_map(|(name, value)| {
            let error = T::deserialize(Map::from_iter([(name.clone(), value)])).err()?;
            Some(Exception::value(format!("the setting `{name}` is wrong: {error}")))
        });
        culprit.unwrap_or(whole)
    })
}

pub fn write(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}
