//! What the numbers in a column of inputs stand for.

use serde::{Deserialize, Serialize};

/// What the numbers in a column of inputs stand for. In a column of any kind, NaN is a gap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ColumnKind {
    /// An amount.
    #[default]
    Number,
    /// Days since the start of 1970, with the time of day as a fraction.
    Date,
    /// Codes 0, 1, 2, …, whose order means nothing. A code that training never saw is a new category.
    Category,
}
