//! The column that says whether each row's time ended in its event.

use serde::{Deserialize, Serialize};

use super::Result;
use super::frame::Field;
use super::lookup::loosen;
use super::written::is_missing;

/// For an event, and then for a row that is censored.
const USUAL: [[&str; 5]; 2] = [["1", "true", "yes", "t", "y"], ["0", "false", "no", "f", "n"]];

/// How events are written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Events {
    /// As 1, true or yes, against 0, false or no.
    Usual,
    /// As this label. A row with any other is censored.
    Labelled(String),
}

impl Events {
    /// 1 for an event, 0 for a censored row, and NaN for a gap. There is none for a word that is not usual.
    #[doc(hidden)]
    pub fn read(&self, text: &str) -> Option<f64> {
        let word = loosen(text);
        match self {
            Self::Labelled(label) if loosen(label) == word => Some(1.0),
            _ if is_missing(text) => Some(f64::NAN),
            Self::Labelled(_) => Some(0.0),
            Self::Usual => {
                USUAL.iter().position(|words| words.contains(&&*word)).map(|k| f64::from(k == 0))
            }
        }
    }

    pub(super) fn numbers(&self, field: Field<'_>, rows: &[usize]) -> Result<Vec<f64>> {
        let number = |&row: &usize| {
            match self.read(&field.text(row)) {
            Some(gap) if gap.is_nan() => Err(field.refuse(row, "is a gap, but each time ends in an event or is censored")),
            Some(number) => Ok(number),
            None => Err(field.refuse(
                row,
                "is not 0 or 1, true or false, or yes or no: name the value that marks an event with --event-label",
            )),
        }
        };
        rows.iter().map(number).collect()
    }
}
