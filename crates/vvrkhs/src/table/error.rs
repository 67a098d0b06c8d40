//! What can be wrong with a table.

use std::fmt;

use super::lookup::nearest;
use super::written::{self, Reading};
use super::{DecimalMark, listed, quoted};

/// Where a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The row's number, counted from 1 below the header.
    pub row: usize,
    /// Its line in the file that it came from.
    pub line: Option<u64>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}", self.row)?;
        self.line.map_or(Ok(()), |line| write!(f, " (line {line})"))
    }
}

/// A table that cannot be read as asked. The message names the place and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// No column has the name.
    #[error("there is no column named {}; {}", quoted(name), suggestion(name, columns))]
    #[non_exhaustive]
    NoSuchColumn {
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        columns: Vec<String>,
    },
    /// A row is longer or shorter than the header.
    #[error("{place} has {cells} cell{}, but the header has {columns}", if *cells == 1 { "" } else { "s" })]
    #[non_exhaustive]
    RowLength {
        /// The row.
        place: Place,
        /// How many cells it has.
        cells: usize,
        /// How many it should have.
        columns: usize,
    },
    /// A column of numbers holds something else.
    #[error("{place}, column {}: {} is not a number{}", quoted(column), quoted(text), diagnosis(text, *mark))]
    #[non_exhaustive]
    NotANumber {
        /// The cell's row.
        place: Place,
        /// The cell's column.
        column: String,
        /// What it holds.
        text: String,
        /// The decimal mark that was expected.
        mark: DecimalMark,
    },
    /// A number such as `1,234` has two readings, and nothing in the table tells which is meant.
    #[error(
        "{place}, column {}: {} may be a whole number or have three decimals, and no other cell tells which",
        quoted(column),
        quoted(text)
    )]
    #[non_exhaustive]
    AmbiguousNumber {
        /// The cell's row.
        place: Place,
        /// The cell's column.
        column: String,
        /// What it holds.
        text: String,
    },
    /// A date such as `01/02/2024` has two readings, and nothing in the table tells which is meant.
    #[error(
        "{place}, column {}: {} may have the day or the month first, and no other cell tells which",
        quoted(column),
        quoted(text)
    )]
    #[non_exhaustive]
    AmbiguousDate {
        /// The cell's row.
        place: Place,
        /// The cell's column.
        column: String,
        /// What it holds.
        text: String,
    },
    /// A cell breaks another rule.
    #[error("{place}, column {}: {problem}", quoted(column))]
    #[non_exhaustive]
    Cell {
        /// The cell's row.
        place: Place,
        /// The cell's column.
        column: String,
        /// What it holds, and the rule.
        problem: String,
    },
    /// A column cannot serve as an input, but the table could be read without it.
    #[error("column {} {problem}", quoted(column))]
    #[non_exhaustive]
    UnusableInput {
        /// The column.
        column: String,
        /// Why not.
        problem: String,
    },
    /// Anything else about the table as a whole.
    #[error("{problem}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        problem: String,
    },
}

impl TableError {
    pub(crate) fn invalid(problem: impl Into<String>) -> Self {
        Self::Invalid { problem: problem.into() }
    }

    /// The decimal mark under which the cell in question would be a number, if there is one.
    pub fn mending_mark(&self) -> Option<DecimalMark> {
        let Self::NotANumber { text, mark, .. } = self else { return None };
        mending_mark(text, *mark)
    }
}

fn suggestion(name: &str, columns: &[String]) -> String {
    match nearest(name, columns) {
        Some(near) => format!("did you mean {}?", quoted(near)),
        None => format!("the columns are {}", listed(columns)),
    }
}

fn mending_mark(text: &str, mark: DecimalMark) -> Option<DecimalMark> {
    let other = Reading::from(mark).other();
    written::number(text)?.value(other).map(|_| other.mark())
}

fn diagnosis(text: &str, mark: DecimalMark) -> &'static str {
    match (mending_mark(text, mark), mark) {
        (Some(_), DecimalMark::Point) => " here, where the decimal mark is a point",
        (Some(_), DecimalMark::Comma) => " here, where the decimal mark is a comma",
        _ if written::date(text).is_some() => "; a date can only be an input, in a column of dates",
        _ => "",
    }
}
