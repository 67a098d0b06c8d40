//! The library's errors as Python's own exceptions.

use std::path::Path;

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use vvrkhs::Error;
use vvrkhs::file::FileError;
use vvrkhs::table::TableError;

pub type Result<T> = std::result::Result<T, Exception>;

/// A [`PyErr`] that `?` can make from the library's errors.
pub struct Exception(PyErr);

impl Exception {
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }

    /// With the code and the path, Python picks the subclass, such as `FileNotFoundError`.
    pub fn of_file(error: FileError, path: &Path) -> Self {
        let path = path.display().to_string();
        match error {
            FileError::Io(io) if cfg!(unix) && io.raw_os_error().is_some() => {
                Self(PyOSError::new_err((io.raw_os_error(), io.kind().to_string(), path)))
            }
            FileError::Io(io) => Self(io.into()),
            other => Self::value(format!("{path}: {other}")),
        }
    }
}

impl From<Exception> for PyErr {
    fn from(exception: Exception) -> Self {
        exception.0
    }
}

impl From<PyErr> for Exception {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        match error {
            Error::Memory { .. } => Self(PyMemoryError::new_err(error.to_string())),
            Error::Shard(_) => Self(PyRuntimeError::new_err(error.to_string())),
            _ => Self::value(error),
        }
    }
}

impl From<TableError> for Exception {
    /// Python counts rows from 0.
    fn from(mut error: TableError) -> Self {
        use TableError::{AmbiguousDate, AmbiguousNumber, Cell, NotANumber};
        let remedy = match &error {
            AmbiguousDate { .. } => ": convert the column to dates",
            AmbiguousNumber { .. } => ": convert the column to numbers",
            _ => "",
        };
        if let AmbiguousDate { place, .. }
        | AmbiguousNumber { place, .. }
        | Cell { place, .. }
        | NotANumber { place, .. } = &mut error
        {
            place.row -= 1;
        }
        Self::value(format!("{error}{remedy}"))
    }
}

macro_rules! value_errors {
    ($($source:ty),+) => {$(
        impl From<$source> for Exception {
            fn from(error: $source) -> Self {
                Self::value(error)
            }
        }
    )+};
}

value_errors!(FileError, serde_json::Error, numpy::AsSliceError, arrow_schema::ArrowError);
