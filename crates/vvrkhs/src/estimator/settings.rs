//! Settings by name, as a configuration file, the program's options and Python all give them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Result};

/// Values under the names that a configuration file has for them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Settings(Map<String, Value>);

impl Settings {
    /// Replaces a setting, if a value is given.
    pub fn set(&mut self, name: &str, value: Option<impl Serialize>) -> Result<()> {
        if let Some(value) = value {
            let value = serde_json::to_value(value).map_err(|error| wrong(name, &error))?;
            self.0.insert(name.to_owned(), value);
        }
        Ok(())
    }

    /// Whether it has this setting.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The other settings, if this one is the word `value`.
    pub(super) fn without(&self, name: &str, value: &str) -> Option<Self> {
        let mut others = self.clone();
        (others.0.remove(name)? == value).then_some(others)
    }

    /// An estimator's own form of the settings.
    pub(super) fn read<T: Default + Serialize + DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.0).map_err(|whole| {
            // serde does not say which of several settings was at fault, so each is tried alone.
            let culprit = self.0.iter().find_map(|(name, value)| refusal::<T>(name, value));
            culprit.unwrap_or_else(|| Error::Unsupported(whole.to_string()))
        })
    }
}

/// Why `T` does not take this one setting, if it does not.
fn refusal<T: Default + Serialize + DeserializeOwned>(name: &str, value: &Value) -> Option<Error> {
    let error = T::deserialize(Map::from_iter([(name.to_owned(), value.clone())])).err()?;
    Some(match serde_json::to_value(T::default()) {
        Ok(Value::Object(known)) if !known.contains_key(name) => {
            let known: Vec<&str> = known.keys().map(String::as_str).collect();
            let known = known.join(", ");
            Error::Unsupported(format!("there is no setting {name:?}; the settings are {known}"))
        }
        _ => wrong(name, &error),
    })
}

fn wrong(name: &str, error: &serde_json::Error) -> Error {
    Error::Unsupported(format!("`{name}`: {error}"))
}
