//! How a column's numbers or dates are written, and the clues that tell.

use serde::{Deserialize, Serialize};

use super::written::{Quantity, Reading, is_currency, is_gap};
use super::zone::LocalClock;
use super::{Place, TableError};

/// How a column was written in training. The default is as programs write: `1234.5` and `2024-01-31`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Notation {
    /// How to read a cell that has two readings.
    pub(super) reading: Option<Reading>,
    pub(super) unit: String,
    /// Whether cells with colons must have three parts, or two. Beside `1:02:10`, `59:45` may be minutes or hours.
    pub(super) has_seconds: Option<bool>,
    /// If times are not read in UTC.
    pub(super) clock: Option<LocalClock>,
}

/// Whether a cell with `unit` belongs in a column whose unit is `usual`. A sum of money is the same without its sign.
pub(super) fn admits(usual: &str, unit: &str) -> bool {
    usual == unit
        || (usual.is_empty() && is_currency(unit))
        || (unit.is_empty() && is_currency(usual))
}

/// What is known of a table's notation apart from its cells.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Dialect {
    pub(super) numbers: Option<Reading>,
    pub(super) dates: Option<Reading>,
    pub(super) delimiter: Option<u8>,
}

impl Dialect {
    /// The reading that the user asked for.
    pub(super) fn given(self, quantity: Quantity) -> Option<Reading> {
        if quantity == Quantity::Number { self.numbers } else { self.dates }
    }

    /// Cells are parted by semicolons mainly where the comma is the decimal mark.
    pub(super) fn has_semicolons(self) -> bool {
        self.delimiter == Some(b';')
    }
}

/// What a column's cells show of the reading that they need.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clues {
    /// How many cells have only the first reading, and only the second.
    only: [usize; 2],
    /// How many have no reading at all.
    unreadable: usize,
    /// The row, line and text of the first cell whose readings differ.
    ambiguous: Option<(usize, Option<u64>, String)>,
    /// Whether there is such a cell with no customary reading, like `1,234` or `01/02/2024`.
    lacks_custom: bool,
    /// Whether a whole number has three digits, beside which `2.070` is likely to be in the thousands.
    pub(super) has_hundreds: bool,
    pub(super) has_commas: bool,
}

impl Clues {
    pub(super) fn among<'a>(
        texts: impl Iterator<Item = &'a str>,
        quantity: Quantity,
        place: impl Fn(usize) -> Place,
    ) -> Self {
        let mut clues = Self::default();
        for (row, text) in texts.enumerate() {
            let Some(written) = quantity.read(text) else {
                clues.unreadable += usize::from(!is_gap(text));
                continue;
            };
            clues.has_commas |= text.contains(',');
            match Reading::BOTH.map(|reading| written.value(reading)) {
                [Some(_), Some(_)] if written.is_ambiguous() => {
                    let Place { row, line } = place(row);
                    clues.ambiguous.get_or_insert_with(|| (row, line, text.to_owned()));
                    clues.lacks_custom |= written.customary.is_none();
                }
                [Some(value), Some(_)] => clues.has_hundreds |= (1e2..1e3).contains(&value.abs()),
                [first, _] => clues.only[usize::from(first.is_none())] += 1,
            }
        }
        clues
    }

    /// Of so many cells that have no reading.
    pub(super) fn of_unreadable(unreadable: usize) -> Self {
        Self { unreadable, ..Self::default() }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.only = [0, 1].map(|reading| self.only[reading] + other.only[reading]);
        self.unreadable += other.unreadable;
        self.ambiguous = self.ambiguous.take().into_iter().chain(other.ambiguous).min();
        self.lacks_custom |= other.lacks_custom;
        self.has_hundreds |= other.has_hundreds;
        self.has_commas |= other.has_commas;
    }

    /// Whether every cell means the same under both readings.
    pub(super) fn is_silent(&self) -> bool {
        self.only == [0, 0] && !self.is_ambiguous()
    }

    pub(super) fn is_ambiguous(&self) -> bool {
        self.ambiguous.is_some()
    }

    pub(super) fn lacks_custom(&self) -> bool {
        self.lacks_custom
    }

    pub(super) fn needs(&self, reading: Reading) -> bool {
        self.only[reading as usize] > 0
    }

    /// The reading that more cells need.
    pub(super) fn proven(&self) -> Option<Reading> {
        let [first, second] = self.only;
        (first + second > 0).then_some(if first >= second {
            Reading::First
        } else {
            Reading::Second
        })
    }

    /// The reading that some of these columns prove and none disproves. A stray number among text proves nothing.
    pub(super) fn agreed<'a>(columns: impl Iterator<Item = &'a Self>) -> Option<Reading> {
        let witnesses = columns.filter(|clues| clues.only[0] + clues.only[1] > clues.unreadable);
        let mut proven = witnesses.filter_map(Self::proven);
        let first = proven.next()?;
        proven.all(|reading| reading == first).then_some(first)
    }

    /// The reading to take when no cell proves one, if custom is strong enough.
    pub(super) fn presumed(&self, quantity: Quantity, dialect: Dialect) -> Option<Reading> {
        let is_safe = match quantity {
            Quantity::Number if dialect.has_semicolons() => !self.is_ambiguous(),
            Quantity::Number => !self.lacks_custom || dialect.delimiter == Some(b','),
            Quantity::Date => !self.lacks_custom,
        };
        is_safe.then_some(Reading::First)
    }

    /// The error that asks how to read the column.
    pub(super) fn question(&self, quantity: Quantity, column: &str) -> TableError {
        let (row, line, text) = self.ambiguous.clone().unwrap_or_default();
        let (place, column) = (Place { row, line }, column.to_owned());
        match quantity {
            Quantity::Number => TableError::AmbiguousNumber { place, column, text },
            Quantity::Date => TableError::AmbiguousDate { place, column, text },
        }
    }
}
