//! One input column of a model, and the numbers that stand for each of its cells.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use vvrkhs_kernels::ColumnKind;

use super::frame::Field;
use super::lookup::Lookup;
use super::notation::Notation;
use super::parser::Parser;
use super::warning::Event;
use super::written::{Quantity, is_missing};
use super::{Representation, Result, Topics, Warnings};

/// A value is far once it is outside the training range by this share of it, which chance alone seldom does.
const FAR: f64 = 0.25;
/// With more columns than this, chance has as many more tries. Tails may be heavy, so the share grows in proportion.
const COLUMNS_AT_THAT_SHARE: f64 = 16.0;

/// A column that a model reads.
#[derive(Clone)]
pub struct Input {
    pub(super) name: String,
    pub(super) encoding: Encoding,
    pub(super) representation: Representation,
    /// The least and the greatest number or date in training.
    pub(super) range: Option<[f64; 2]>,
    /// Whether training had too few gaps in it for a model to learn what they mean.
    pub(super) has_few_gaps: bool,
    /// Under [`Representation::Outliers`], how many training rows passed between new categories.
    pub(super) rows_per_novelty: Option<f64>,
    /// Finds a category. It is kept, since one row may be asked for among 100,000 categories.
    lookup: OnceLock<Lookup>,
}

/// What an input holds. The medians and shares fill its gaps under [`Representation::Indicators`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Encoding {
    /// The number itself.
    #[non_exhaustive]
    Number {
        /// The training median. Without it, a missing cell is an error.
        fill: Option<f64>,
    },
    /// Days since 1970-01-01, on the local clock that the column had in training.
    #[non_exhaustive]
    Date {
        /// The training median.
        fill: f64,
    },
    /// One of a set of names.
    #[non_exhaustive]
    Categories {
        /// Each category with its share of the training rows, in the order of their codes.
        shares: Vec<(String, f64)>,
        /// Whether that order was declared. The codes are then ranks, and count as numbers.
        is_ordered: bool,
    },
    /// Free text: a code for each text that repeats and one for all others, and then a score for each topic. Where
    /// categories are indicators, it is the scores alone.
    #[non_exhaustive]
    Text {
        /// Each text that three or more training rows have, with its share of the rows, in the order of their codes.
        shares: Vec<(String, f64)>,
        /// What similar texts share.
        topics: Topics,
    },
}

impl Input {
    pub(super) fn new(name: String, encoding: Encoding, representation: Representation) -> Self {
        Self {
            name,
            encoding,
            representation,
            range: None,
            has_few_gaps: false,
            rows_per_novelty: None,
            lookup: OnceLock::new(),
        }
    }

    pub(super) fn with_range(self, range: Option<[f64; 2]>) -> Self {
        Self { range, ..self }
    }

    /// In a table where so many `columns` have a range.
    pub(super) fn is_far(&self, value: f64, columns: usize) -> bool {
        let share = FAR * (columns as f64 / COLUMNS_AT_THAT_SHARE).max(1.0);
        self.range.is_some_and(|[low, high]| (low - value).max(value - high) > share * (high - low))
    }

    /// Its number or code, if it had one throughout training.
    pub(super) fn only_value(&self) -> Option<f64> {
        let of_range = self.range.filter(|[low, high]| low == high).map(|[low, _]| low);
        of_range
            .or(self.labels().filter(|labels| labels.len() == 1 && self.topics() == 0).map(|_| 0.0))
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A number of days as a date, if the input holds dates.
    #[doc(hidden)]
    pub fn written(&self, days: f64) -> Option<String> {
        matches!(self.encoding, Encoding::Date { .. }).then(|| super::column::iso_date(days))
    }

    /// How its cells become numbers.
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// The least and the greatest number or date in training.
    pub(crate) fn range(&self) -> Option<[f64; 2]> {
        self.range
    }

    /// The categories, or the texts that repeat, each with its share of the training rows. `None` for a number or a date.
    #[doc(hidden)]
    pub fn labels(&self) -> Option<&[(String, f64)]> {
        match &self.encoding {
            Encoding::Categories { shares, .. } | Encoding::Text { shares, .. } => Some(shares),
            Encoding::Number { .. } | Encoding::Date { .. } => None,
        }
    }

    /// Whether an answer can be said to rise with the input.
    #[doc(hidden)]
    pub fn is_ordered(&self) -> bool {
        match &self.encoding {
            Encoding::Number { .. } | Encoding::Date { .. } => true,
            Encoding::Categories { shares, is_ordered } => *is_ordered || shares.len() <= 2,
            Encoding::Text { .. } => false,
        }
    }

    /// The names of the numbers that stand for one cell: the column's own, `column=category` for each indicator, and
    /// `column[1]` onwards for a text's topics.
    pub fn encoded_names(&self) -> Vec<String> {
        let name = &self.name;
        if let Some(shares) = self.indicated() {
            return shares.iter().map(|(category, _)| format!("{name}={category}")).collect();
        }
        let topics = (1..=self.topics()).map(|topic| format!("{name}[{topic}]"));
        self.has_code().then(|| name.clone()).into_iter().chain(topics).collect()
    }

    /// The categories that have an indicator, if the input is encoded so. Of two, the second is enough.
    pub(super) fn indicated(&self) -> Option<&[(String, f64)]> {
        match &self.encoding {
            Encoding::Categories { shares, .. } if self.representation != Representation::Codes => {
                Some(&shares[usize::from(shares.len() == 2)..])
            }
            _ => None,
        }
    }

    fn topics(&self) -> usize {
        if let Encoding::Text { topics, .. } = &self.encoding { topics.count() } else { 0 }
    }

    /// Whether a cell has a number or a code, beside any topics.
    fn has_code(&self) -> bool {
        self.topics() == 0 || self.representation == Representation::Codes
    }

    /// How many numbers [`code`](Self::code) writes for a cell.
    pub(super) fn coded_width(&self) -> usize {
        usize::from(self.has_code()) + self.topics()
    }

    /// How many the model takes.
    pub(super) fn width(&self) -> usize {
        self.indicated().map_or(self.coded_width(), <[_]>::len)
    }

    /// The kind of each of those.
    pub(super) fn kinds(&self) -> impl Iterator<Item = ColumnKind> {
        let has_codes = self.representation == Representation::Codes;
        let first = match self.encoding {
            Encoding::Date { .. } => ColumnKind::Date,
            Encoding::Categories { is_ordered: false, .. } | Encoding::Text { .. } if has_codes => {
                ColumnKind::Category
            }
            _ => ColumnKind::Number,
        };
        std::iter::once(first).chain(std::iter::repeat(ColumnKind::Number)).take(self.width())
    }

    /// Writes each row's number, day or code, and any topics. A gap is NaN, and an unseen category has the code after
    /// the last.
    pub(super) fn code<'a>(
        &self,
        field: Field<'_>,
        notations: &BTreeMap<String, Notation>,
        rows: impl Iterator<Item = (usize, &'a mut [f64])>,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let quantity = match &self.encoding {
            Encoding::Number { .. } => Quantity::Number,
            Encoding::Date { .. } => Quantity::Date,
            Encoding::Categories { shares, is_ordered } => {
                let mut gaps = 0;
                for (row, numbers) in rows {
                    let text = field.text(row);
                    numbers[0] = self.find(&text).unwrap_or_else(|| {
                        let (column, example) = (self.name.clone(), text.into_owned());
                        warnings.count(Event::Unseen { column, example }, 1);
                        // It has no place among ranks.
                        if *is_ordered { f64::NAN } else { shares.len() as f64 }
                    });
                    gaps += usize::from(numbers[0].is_nan());
                }
                self.count_filled(gaps, warnings);
                return Ok(());
            }
            Encoding::Text { .. } => {
                for (row, numbers) in rows {
                    field.check_length(row)?;
                    self.code_text(&field.text(row), numbers);
                }
                return Ok(());
            }
        };
        let parser = Parser::new(field, quantity, &self.name, notations)?;
        let mut gaps = 0;
        for (row, numbers) in rows {
            numbers[0] = parser.value(row, warnings)?;
            if numbers[0].is_nan() && self.encoding == (Encoding::Number { fill: None }) {
                return Err(field.refuse(row, "is a gap, which this model cannot fill"));
            }
            gaps += usize::from(numbers[0].is_nan());
        }
        self.count_filled(gaps, warnings);
        Ok(())
    }

    /// The code of a label, or NaN for a gap.
    fn find(&self, text: &str) -> Option<f64> {
        let names = self.labels().into_iter().flatten().map(|(name, _)| name);
        match self.lookup.get_or_init(|| Lookup::new(names)).only(text) {
            Some(code) if !text.is_empty() => Some(code as f64),
            _ => is_missing(text).then_some(f64::NAN),
        }
    }

    /// Writes the numbers that stand for a text, if the input is one.
    pub(super) fn code_text(&self, text: &str, numbers: &mut [f64]) {
        let Encoding::Text { shares, topics } = &self.encoding else { return };
        let (code, scores) = numbers.split_at_mut(usize::from(self.has_code()));
        code.fill_with(|| self.find(text).unwrap_or(shares.len() as f64));
        topics.score(text, scores);
        // A text that training had nothing like is a gap, and stands for any text.
        let is_blank = scores.iter().all(|&score| score == 0.0);
        if is_blank
            && self.has_few_gaps
            && self.has_code()
            && !topics.knows(text)
            && self.find(text).is_none_or(f64::is_nan)
        {
            scores.fill(f64::NAN);
        }
    }

    fn count_filled(&self, gaps: usize, warnings: &mut Warnings) {
        if self.representation != Representation::Codes {
            warnings.count(Event::Filled { column: self.name.clone() }, gaps);
        }
    }
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.encoding, self.representation, self.range, self.has_few_gaps)
            == (&other.name, &other.encoding, other.representation, other.range, other.has_few_gaps)
            && self.rows_per_novelty == other.rows_per_novelty
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Input");
        fields.field("name", &self.name).field("encoding", &self.encoding).finish_non_exhaustive()
    }
}
