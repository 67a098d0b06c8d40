//! One input column of a model, and the number that stands for each of its cells.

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
use super::{Representation, Result, Warnings};

/// A value is far once it is outside the training range by this share of it, which chance alone seldom does.
const FAR: f64 = 0.25;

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
    /// Days since 1970-01-01, UTC.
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
            lookup: OnceLock::new(),
        }
    }

    pub(super) fn with_range(self, range: Option<[f64; 2]>) -> Self {
        Self { range, ..self }
    }

    pub(super) fn is_far(&self, value: f64) -> bool {
        self.range.is_some_and(|[low, high]| (low - value).max(value - high) > FAR * (high - low))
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

    /// The names of the numbers that stand for one cell: the column's own, or `column=category` for each indicator.
    pub fn encoded_names(&self) -> Vec<String> {
        match self.indicated() {
            Some(shares) => {
                shares.iter().map(|(name, _)| format!("{}={name}", self.name)).collect()
            }
            None => vec![self.name.clone()],
        }
    }

    /// The categories that have an indicator, if the input is encoded so. Of two, the second is enough.
    pub(super) fn indicated(&self) -> Option<&[(String, f64)]> {
        match (&self.encoding, self.representation) {
            (Encoding::Categories { shares }, Representation::Indicators) => {
                Some(&shares[usize::from(shares.len() == 2)..])
            }
            _ => None,
        }
    }

    pub(super) fn width(&self) -> usize {
        self.indicated().map_or(1, <[_]>::len)
    }

    pub(super) fn kind(&self) -> ColumnKind {
        match self.encoding {
            Encoding::Date { .. } => ColumnKind::Date,
            Encoding::Categories { .. } if self.indicated().is_none() => ColumnKind::Category,
            Encoding::Number { .. } | Encoding::Categories { .. } => ColumnKind::Number,
        }
    }

    /// Writes each row's number, day or code. A gap is NaN, and an unseen category has the code after the last.
    pub(super) fn code<'a>(
        &self,
        field: Field<'_>,
        notations: &BTreeMap<String, Notation>,
        rows: impl Iterator<Item = (usize, &'a mut f64)>,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let quantity = match &self.encoding {
            Encoding::Number { .. } => Quantity::Number,
            Encoding::Date { .. } => Quantity::Date,
            Encoding::Categories { shares } => {
                let names = shares.iter().map(|(name, _)| name);
                let lookup = self.lookup.get_or_init(|| Lookup::new(names));
                let mut gaps = 0;
                for (row, code) in rows {
                    let text = field.text(row);
                    *code = match lookup.only(&text).filter(|_| !text.is_empty()) {
                        Some(found) => found as f64,
                        None if is_missing(&text) => f64::NAN,
                        None => {
                            let (column, example) = (self.name.clone(), text.into_owned());
                            warnings.count(Event::Unseen { column, example }, 1);
                            shares.len() as f64
                        }
                    };
                    gaps += usize::from(code.is_nan());
                }
                self.count_filled(gaps, warnings);
                return Ok(());
            }
        };
        let parser = Parser::new(field, quantity, &self.name, notations)?;
        let mut gaps = 0;
        for (row, value) in rows {
            *value = parser.value(row, warnings)?;
            if value.is_nan() && self.encoding == (Encoding::Number { fill: None }) {
                return Err(field.refuse(row, "is a gap, which this model cannot fill"));
            }
            gaps += usize::from(value.is_nan());
        }
        self.count_filled(gaps, warnings);
        Ok(())
    }

    fn count_filled(&self, gaps: usize, warnings: &mut Warnings) {
        if self.representation == Representation::Indicators {
            warnings.count(Event::Filled { column: self.name.clone() }, gaps);
        }
    }
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.encoding, self.representation, self.range, self.has_few_gaps)
            == (&other.name, &other.encoding, other.representation, other.range, other.has_few_gaps)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Input");
        fields.field("name", &self.name).field("encoding", &self.encoding).finish_non_exhaustive()
    }
}
