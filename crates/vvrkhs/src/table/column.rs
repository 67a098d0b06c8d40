//! The cells of one column, in the type that they came in.

use std::borrow::Cow;

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, date};
use unicode_normalization::UnicodeNormalization;

use super::{Result, TableError};

const SECONDS_IN_A_DAY: f64 = 86_400.0;

/// The cells of one column, any of which may be a gap. See [`Table::from_columns`](super::Table::from_columns).
#[derive(Clone, Debug)]
pub struct Column(pub(super) Cells);

#[derive(Clone, Debug)]
pub(super) enum Cells {
    Texts(Texts),
    Numbers(Vec<f64>),
    Integers(Vec<Option<i64>>),
    Flags(Vec<Option<bool>>),
    Dates(Vec<f64>),
    Categories { names: Texts, codes: Vec<Option<u32>> },
}

impl Column {
    /// Text as a file holds it, which may turn out to be numbers, dates or categories. An empty cell is a gap.
    pub fn texts(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Cells::Texts(cells.into_iter().collect()))
    }

    /// Numbers. NaN is a gap.
    pub fn numbers(cells: impl Into<Vec<f64>>) -> Self {
        Self(Cells::Numbers(cells.into()))
    }

    /// Whole numbers, which keep every digit where they name a group, a task or a category.
    pub fn integers(cells: impl IntoIterator<Item = Option<i64>>) -> Self {
        Self(Cells::Integers(cells.into_iter().collect()))
    }

    /// The categories `false` and `true`, which are 0 and 1 where a number is wanted.
    pub fn flags(cells: impl IntoIterator<Item = Option<bool>>) -> Self {
        Self(Cells::Flags(cells.into_iter().collect()))
    }

    /// Days since 1970-01-01, with the time of day as a fraction. NaN is a gap.
    pub fn dates(days: impl Into<Vec<f64>>) -> Self {
        Self(Cells::Dates(days.into()))
    }

    /// Moments, as ticks since 1970-01-01 in UTC. The same moment is the same date whatever the length of a tick.
    pub fn timestamps(ticks: impl IntoIterator<Item = Option<i64>>, ticks_per_second: u32) -> Self {
        let per_second = i64::from(ticks_per_second.max(1));
        let days = |ticks: i64| {
            let fraction = (ticks % per_second) as f64 / per_second as f64;
            ((ticks / per_second) as f64 + fraction) / SECONDS_IN_A_DAY
        };
        Self(Cells::Dates(ticks.into_iter().map(|ticks| ticks.map_or(f64::NAN, days)).collect()))
    }

    /// Categories, each cell an index into `names`. Neither the order of the names nor unused ones affect a model.
    pub fn categories(
        names: impl IntoIterator<Item = impl AsRef<str>>,
        codes: impl IntoIterator<Item = Option<usize>>,
    ) -> Result<Self> {
        let names: Texts = names.into_iter().collect();
        let checked = |code: usize| {
            u32::try_from(code).ok().filter(|_| code < names.len()).ok_or_else(|| {
                let count = names.len();
                TableError::invalid(format!("the code {code} is past the {count} categories named"))
            })
        };
        let codes = codes.into_iter().map(|code| code.map(checked).transpose());
        Ok(Self(Cells::Categories { codes: codes.collect::<Result<_>>()?, names }))
    }
}

impl Cells {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Texts(texts) => texts.len(),
            Self::Numbers(values) | Self::Dates(values) => values.len(),
            Self::Integers(values) => values.len(),
            Self::Flags(flags) => flags.len(),
            Self::Categories { codes, .. } => codes.len(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Texts(texts) => texts.bytes(),
            Self::Numbers(values) | Self::Dates(values) => size_of_val(&values[..]),
            Self::Integers(values) => size_of_val(&values[..]),
            Self::Flags(flags) => size_of_val(&flags[..]),
            Self::Categories { names, codes } => names.bytes() + size_of_val(&codes[..]),
        }
    }

    /// The cell's text, if that is how it is held.
    pub(super) fn written(&self, row: usize) -> Option<&str> {
        match self {
            Self::Texts(texts) => Some(texts.get(row)),
            Self::Categories { names, codes } => {
                Some(codes[row].map_or("", |code| names.get(code as usize)))
            }
            Self::Numbers(_) | Self::Integers(_) | Self::Flags(_) | Self::Dates(_) => None,
        }
    }

    /// The cell's number or date, if that is how it is held. A gap is NaN.
    pub(super) fn value(&self, row: usize) -> Option<f64> {
        match self {
            Self::Numbers(values) | Self::Dates(values) => Some(values[row]),
            Self::Integers(values) => Some(values[row].map_or(f64::NAN, |value| value as f64)),
            Self::Flags(flags) => Some(flags[row].map_or(f64::NAN, f64::from)),
            Self::Texts(_) | Self::Categories { .. } => None,
        }
    }

    /// The cell as a name or in a message. A gap is empty.
    pub(super) fn text(&self, row: usize) -> Cow<'_, str> {
        let shown = match self {
            Self::Texts(_) | Self::Categories { .. } => self.written(row).map(Cow::from),
            Self::Flags(flags) => flags[row].map(|flag| if flag { "true" } else { "false" }.into()),
            Self::Integers(values) => values[row].map(|value| value.to_string().into()),
            Self::Numbers(values) | Self::Dates(values) if values[row].is_nan() => None,
            Self::Numbers(values) => Some((values[row] + 0.0).to_string().into()),
            Self::Dates(days) => Some(iso_date(days[row]).into()),
        };
        shown.unwrap_or_default()
    }
}

/// To the millisecond, which a count of days holds without rounding noise.
pub(super) fn iso_date(days: f64) -> String {
    let since = SignedDuration::from_millis((days * SECONDS_IN_A_DAY * 1e3).round() as i64);
    match DateTime::from(date(1970, 1, 1)).checked_add(since) {
        Ok(moment) if moment.time() == Time::midnight() => moment.date().to_string(),
        Ok(moment) => moment.to_string(),
        Err(_) => days.to_string(),
    }
}

/// Many short strings in one allocation, each trimmed and with its accents composed.
#[derive(Clone, Debug, Default)]
pub(super) struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(super) fn push(&mut self, text: &str) {
        if text.is_ascii() {
            self.joined.push_str(text.trim());
        } else {
            self.joined.extend(text.trim_matches(is_blank).nfc());
        }
        self.ends.push(self.joined.len());
    }

    pub(super) fn get(&self, index: usize) -> &str {
        &self.joined[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    fn bytes(&self) -> usize {
        self.joined.len() + size_of_val(&self.ends[..])
    }
}

/// Spaces, and the marks of no width that come along when text is pasted.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut texts = Self::default();
        cells.into_iter().for_each(|cell| texts.push(cell.as_ref()));
        texts
    }
}
