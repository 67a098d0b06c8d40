//! Class labels as Python's scalars.

use pyo3::prelude::*;

/// Extraction tries the variants in order, and a Python `bool` is also an `int`.
#[derive(FromPyObject, IntoPyObject)]
pub enum Label {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

impl From<Label> for vvrkhs::Label {
    fn from(label: Label) -> Self {
        match label {
            Label::Bool(label) => label.into(),
            Label::Integer(label) => label.into(),
            Label::Float(label) => label.into(),
            Label::Text(label) => label.into(),
        }
    }
}

impl From<&vvrkhs::Label> for Label {
    fn from(label: &vvrkhs::Label) -> Self {
        match *label {
            vvrkhs::Label::Bool(label) => Self::Bool(label),
            vvrkhs::Label::Integer(label) => Self::Integer(label),
            vvrkhs::Label::Float(label) => Self::Float(label),
            _ => Self::Text(label.to_string()),
        }
    }
}
