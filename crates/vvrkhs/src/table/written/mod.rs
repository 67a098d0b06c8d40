//! Numbers and dates as people write them.
//!
//! A cell may have two readings: `1,234` with a decimal point or a decimal comma, `01/02/2024` with the day or the month
//! first. Nothing here chooses between them, as only the whole column can.

mod clock;
mod date;
mod number;

use serde::{Deserialize, Serialize};

pub(super) use clock::{CLOCK, Clock, SECONDS, convert};
pub(super) use date::{date, resembles_date};
pub(super) use number::{is_currency, number, resembles_number};

/// The sign between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecimalMark {
    /// As in `1,234.5`.
    Point,
    /// As in `1.234,5`.
    Comma,
}

/// Which comes first in a date such as `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// The first of February.
    DayFirst,
    /// The second of January.
    MonthFirst,
}

/// One of the two ways to read a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Reading {
    /// With a decimal point, or with the day first.
    First,
    /// With a decimal comma, or with the month first.
    Second,
}

impl Reading {
    pub(super) const BOTH: [Self; 2] = [Self::First, Self::Second];

    pub(super) fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }

    pub(super) fn mark(self) -> DecimalMark {
        if self == Self::First { DecimalMark::Point } else { DecimalMark::Comma }
    }
}

impl From<DecimalMark> for Reading {
    fn from(mark: DecimalMark) -> Self {
        if mark == DecimalMark::Point { Self::First } else { Self::Second }
    }
}

impl From<DateOrder> for Reading {
    fn from(order: DateOrder) -> Self {
        if order == DateOrder::DayFirst { Self::First } else { Self::Second }
    }
}

/// What a column's cells measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    Number,
    Date,
}

impl Quantity {
    pub(super) fn read(self, text: &str) -> Option<Written<'_>> {
        match self {
            Self::Number => number(text),
            Self::Date => date(text),
        }
    }
}

/// A cell that is a number or a date under at least one reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Written<'a> {
    values: [Option<f64>; 2],
    /// The currency, `%` or other unit that stood beside a number.
    pub(super) unit: &'a str,
    /// The reading that nearly everyone who writes a cell this way means, as with the point in `1.234`.
    pub(super) customary: Option<Reading>,
    /// How it is written, if with colons.
    pub(super) clock: Option<Clock>,
    /// In seconds, if a time has one. Its value is in UTC.
    pub(super) offset: Option<i32>,
}

impl Written<'_> {
    pub(super) fn plain(value: f64) -> Self {
        Self { values: [Some(value); 2], unit: "", customary: None, clock: None, offset: None }
    }

    pub(super) fn value(&self, reading: Reading) -> Option<f64> {
        self.values[reading as usize]
    }

    /// The value under the first reading that gives one.
    pub(super) fn any_value(&self) -> f64 {
        self.values[0].or(self.values[1]).unwrap_or(f64::NAN)
    }

    /// Whether both readings give a value, and not the same one.
    pub(super) fn is_ambiguous(&self) -> bool {
        matches!(self.values, [Some(first), Some(second)] if first != second)
    }
}

/// Whether the text is one of the marks that R, pandas, spreadsheets and databases leave for "no value".
pub(super) fn is_missing(text: &str) -> bool {
    ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "NaT", "NULL", "\\N", "?", "."]
        .iter()
        .any(|mark| text.eq_ignore_ascii_case(mark))
}

/// Whether the text means "no value" among numbers or dates. Elsewhere `None` or `-` may well be a name.
pub fn is_gap(text: &str) -> bool {
    let marks = ["-", "--", "---", "–", "—", "..", "...", "…", "-nan", "(null)", "(blank)"];
    let words = ["none", "nil", "missing", "unknown", "n.a.", "n.a", "n/d", "n.d."];
    is_missing(text) || marks.iter().chain(&words).any(|mark| text.eq_ignore_ascii_case(mark))
}

/// Whether the text is a number or a date, and so unlikely to be a column's name. `2nd` and `10 km` may well be one.
pub fn is_value(text: &str) -> bool {
    let is_figure = |written: Written<'_>| {
        let is_word = written.unit.starts_with(char::is_alphabetic) && !is_currency(written.unit);
        written.any_value().is_finite() && !is_word
    };
    number(text).is_some_and(is_figure) || date(text).is_some()
}
