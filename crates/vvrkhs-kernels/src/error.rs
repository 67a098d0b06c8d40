//! The one error type of the workspace.

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Rows and columns count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or setting breaks a rule.
    #[error("{name} is {value}, but {rule}")]
    #[non_exhaustive]
    Invalid {
        /// The argument.
        name: String,
        /// What it was.
        value: String,
        /// What it has to be.
        rule: String,
    },
    /// One entry of a matrix breaks a rule.
    #[error("{name} has {} at row {row}, column {column}, but {rule}", number(*value))]
    #[non_exhaustive]
    Entry {
        /// The matrix.
        name: String,
        /// The entry's row.
        row: usize,
        /// The entry's column.
        column: usize,
        /// The entry.
        value: f64,
        /// What it has to be.
        rule: String,
    },
    /// The work does not fit the memory budget. Nothing large was allocated.
    #[error("{work} needs {} of memory, but the budget is {}", size(*needed), size(*budget))]
    #[non_exhaustive]
    Memory {
        /// What was asked for.
        work: String,
        /// The bytes it needs.
        needed: u64,
        /// The bytes allowed.
        budget: u64,
    },
    /// Valid settings that cannot be combined, or that this model cannot answer.
    #[error("{0}")]
    Unsupported(String),
    /// The arithmetic broke down, for instance by overflow.
    #[error("{0}")]
    Numerical(String),
    /// A shard of rows could not be reached or gave a malformed answer.
    #[error("a shard failed: {0}")]
    Shard(String),
    /// The [`Observer`](crate::Observer) asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// An [`Error::Invalid`], which reads "`name` is `value`, but `rule`".
    pub fn invalid(name: &str, value: impl ToString, rule: impl Into<String>) -> Self {
        Self::Invalid { name: name.into(), value: value.to_string(), rule: rule.into() }
    }

    #[doc(hidden)]
    pub fn entry(name: &str, (row, column): (usize, usize), value: f64, rule: &str) -> Self {
        Self::Entry { name: name.into(), row, column, value, rule: rule.into() }
    }
}

/// Without an exponent, the largest floats take 309 digits.
fn number(value: f64) -> String {
    if value.abs() >= 1e16 { format!("{value:e}") } else { value.to_string() }
}

fn size(bytes: u64) -> String {
    match bytes as f64 {
        b if b >= 1e9 => format!("{:.1} GB", b / 1e9),
        b if b >= 1e6 => format!("{:.1} MB", b / 1e6),
        b => format!("{b} bytes"),
    }
}
