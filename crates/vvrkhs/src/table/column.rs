//! The cells of one column, in the type that they came in.

use std::borrow::Cow;

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, date};
use unicode_normalization::UnicodeNormalization;

use super::order::Order;
use super::written::{CLOCK, SECONDS};
use super::{Result, TableError};

pub(super) const SECONDS_IN_A_DAY: f64 = 86_400.0;
/// Stands for a gap among whole numbers. No decimal of 38 digits is so low.
const NO_INTEGER: i128 = i128::MIN;

/// The cells of one column, any of which may be a gap. See [`Table::from_columns`](super::Table::from_columns).
#[derive(Clone, Debug)]
pub struct Column(pub(super) Cells);

#[derive(Clone, Debug)]
pub(super) enum Cells {
    Texts(Texts),
    Numbers(Vec<f64>),
    Integers(Vec<i128>),
    Flags(Vec<Option<bool>>),
    /// In days since 1970. With the name of a zone, they are moments and are counted in UTC.
    Dates(Vec<f64>, Option<String>),
    /// In seconds.
    Durations(Vec<f64>),
    /// In seconds since midnight.
    Times(Vec<f64>),
    Categories {
        names: Texts,
        codes: Vec<Option<u32>>,
        order: Option<Order>,
    },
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
        Self(Cells::integers(cells.into_iter().map(|cell| cell.map(i128::from))))
    }

    /// The categories `false` and `true`, which are 0 and 1 where a number is wanted.
    pub fn flags(cells: impl IntoIterator<Item = Option<bool>>) -> Self {
        Self(Cells::Flags(cells.into_iter().collect()))
    }

    /// Days since 1970-01-01, with the time of day as a fraction. NaN is a gap.
    pub fn dates(days: impl Into<Vec<f64>>) -> Self {
        Self(Cells::Dates(days.into(), None))
    }

    /// Moments, as ticks since 1970-01-01 in UTC. The same moment is the same date whatever the length of a tick.
    pub fn timestamps(ticks: impl IntoIterator<Item = Option<i64>>, ticks_per_second: u32) -> Self {
        let per_second = i64::from(ticks_per_second.max(1));
        let days = |ticks| seconds(ticks, per_second) / SECONDS_IN_A_DAY;
        Self(Cells::Dates(
            ticks.into_iter().map(|ticks| ticks.map_or(f64::NAN, days)).collect(),
            Some("UTC".into()),
        ))
    }

    /// Lengths of time, in seconds. NaN is a gap.
    pub fn durations(seconds: impl Into<Vec<f64>>) -> Self {
        Self(Cells::Durations(seconds.into()))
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
        Ok(Self(Cells::Categories { codes: codes.collect::<Result<_>>()?, names, order: None }))
    }

    /// Categories whose `names` go from the lowest to the highest. The default model reads each as its rank.
    pub fn ordered_categories(
        names: impl IntoIterator<Item = impl AsRef<str>>,
        codes: impl IntoIterator<Item = Option<usize>>,
    ) -> Result<Self> {
        let mut column = Self::categories(names, codes)?;
        if let Cells::Categories { names, order, .. } = &mut column.0 {
            *order = Order::of(names.iter());
        }
        Ok(column)
    }

    /// Adds the cells of a later batch. False if their type cannot share a column with that of the earlier ones.
    #[doc(hidden)]
    #[must_use]
    pub fn append(&mut self, more: Self) -> bool {
        self.0.append(more.0)
    }
}

/// The same length of time gives the same bits, whatever the length of a tick.
pub(super) fn seconds(ticks: i64, per_second: i64) -> f64 {
    (ticks / per_second) as f64 + (ticks % per_second) as f64 / per_second as f64
}

impl Cells {
    pub(super) fn integers(cells: impl Iterator<Item = Option<i128>>) -> Self {
        Self::Integers(cells.map(|cell| cell.unwrap_or(NO_INTEGER)).collect())
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Texts(texts) => texts.len(),
            Self::Numbers(values)
            | Self::Dates(values, _)
            | Self::Durations(values)
            | Self::Times(values) => values.len(),
            Self::Integers(values) => values.len(),
            Self::Flags(flags) => flags.len(),
            Self::Categories { codes, .. } => codes.len(),
        }
    }

    /// The cell's text, if that is how it is held.
    pub(super) fn written(&self, row: usize) -> Option<&str> {
        match self {
            Self::Texts(texts) => Some(texts.get(row)),
            Self::Categories { names, codes, .. } => {
                Some(codes[row].map_or("", |code| names.get(code as usize)))
            }
            _ => None,
        }
    }

    /// The cell's number or date, in the column's [unit](Self::unit), if that is how it is held. A gap is NaN.
    pub(super) fn value(&self, row: usize) -> Option<f64> {
        match self {
            Self::Numbers(values) | Self::Dates(values, _) | Self::Durations(values) => {
                Some(values[row])
            }
            Self::Times(seconds) => Some(seconds[row] / 3600.0),
            Self::Integers(values) if values[row] == NO_INTEGER => Some(f64::NAN),
            Self::Integers(values) => Some(values[row] as f64),
            Self::Flags(flags) => Some(flags[row].map_or(f64::NAN, f64::from)),
            Self::Texts(_) | Self::Categories { .. } => None,
        }
    }

    /// The unit that these cells would be read in, were they written out.
    pub(super) fn unit(&self) -> &'static str {
        match self {
            Self::Durations(_) => SECONDS,
            Self::Times(_) => CLOCK,
            _ => "",
        }
    }

    /// Whether the cell has no value, where `is_mark` knows the texts that say so.
    pub(super) fn lacks(&self, row: usize, is_mark: fn(&str) -> bool) -> bool {
        self.written(row).map_or_else(|| self.value(row).is_some_and(f64::is_nan), is_mark)
    }

    /// The cell as a name or in a message. A gap is empty.
    pub(super) fn text(&self, row: usize) -> Cow<'_, str> {
        match self {
            Self::Texts(_) | Self::Categories { .. } => self.written(row).unwrap_or("").into(),
            _ if self.lacks(row, str::is_empty) => "".into(),
            Self::Flags(flags) => if flags[row] == Some(true) { "true" } else { "false" }.into(),
            Self::Integers(values) => values[row].to_string().into(),
            Self::Numbers(values) => (values[row] + 0.0).to_string().into(),
            Self::Dates(days, _) => iso_date(days[row]).into(),
            Self::Durations(seconds) => format!("{} {SECONDS}", seconds[row] + 0.0).into(),
            Self::Times(seconds) => {
                let since = SignedDuration::from_micros((seconds[row] * 1e6).round() as i64);
                Time::midnight().wrapping_add(since).to_string().into()
            }
        }
    }

    fn is_empty_throughout(&self) -> bool {
        (0..self.len()).all(|row| self.lacks(row, str::is_empty))
    }

    /// So many gaps, of this type.
    fn gaps(&self, count: usize) -> Self {
        let nan = || vec![f64::NAN; count];
        match self {
            Self::Texts(_) => Self::Texts(std::iter::repeat_n("", count).collect()),
            Self::Numbers(_) => Self::Numbers(nan()),
            Self::Integers(_) => Self::Integers(vec![NO_INTEGER; count]),
            Self::Flags(_) => Self::Flags(vec![None; count]),
            Self::Dates(_, zone) => Self::Dates(nan(), zone.clone()),
            Self::Durations(_) => Self::Durations(nan()),
            Self::Times(_) => Self::Times(nan()),
            Self::Categories { order, .. } => Self::Categories {
                names: Texts::default(),
                codes: vec![None; count],
                order: order.clone(),
            },
        }
    }

    fn to_numbers(&self) -> Self {
        Self::Numbers((0..self.len()).filter_map(|row| self.value(row)).collect())
    }

    fn append(&mut self, more: Self) -> bool {
        let as_categories = |texts: Texts, order: &Option<Order>| Self::Categories {
            codes: (0..texts.len() as u32).map(Some).collect(),
            names: texts,
            order: order.clone(),
        };
        match (&mut *self, more) {
            (ours, more) if ours.len() == 0 => *ours = more,
            (Self::Texts(ours), Self::Texts(more)) => ours.append(&more),
            (Self::Integers(ours), Self::Integers(more)) => ours.extend(more),
            (Self::Flags(ours), Self::Flags(more)) => ours.extend(more),
            (Self::Numbers(ours), Self::Numbers(more))
            | (Self::Dates(ours, _), Self::Dates(more, _))
            | (Self::Durations(ours), Self::Durations(more))
            | (Self::Times(ours), Self::Times(more)) => ours.extend(more),
            (
                Self::Categories { names, codes, order },
                Self::Categories { names: more_names, codes: more_codes, order: other },
            ) => {
                let before = names.len() as u32;
                codes.extend(more_codes.into_iter().map(|code| Some(before + code?)));
                names.append(&more_names);
                *order = Order::common(order.take(), other);
            }
            // A column that is empty throughout a file has no type there.
            (ours, more) if more.is_empty_throughout() => {
                return ours.append(ours.gaps(more.len()));
            }
            (ours, more) if ours.is_empty_throughout() => {
                *ours = more.gaps(ours.len());
                return ours.append(more);
            }
            // pandas writes whole numbers as doubles in any file where one is missing.
            (Self::Numbers(_), more @ Self::Integers(_)) => return self.append(more.to_numbers()),
            (Self::Integers(_), more @ Self::Numbers(_)) => {
                *self = self.to_numbers();
                return self.append(more);
            }
            (Self::Categories { order, .. }, Self::Texts(more)) => {
                let more = as_categories(more, order);
                return self.append(more);
            }
            (Self::Texts(ours), Self::Categories { names, codes, order }) => {
                *self = as_categories(std::mem::take(ours), &order);
                return self.append(Self::Categories { names, codes, order });
            }
            _ => return false,
        }
        true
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

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }

    fn append(&mut self, more: &Self) {
        self.ends.extend(more.ends.iter().map(|end| self.joined.len() + end));
        self.joined.push_str(&more.joined);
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
