//! Reads a column's cells as numbers or as dates.

use std::collections::BTreeMap;

use super::column::Cells;
use super::frame::Field;
use super::notation::{Clues, Notation, admits};
use super::warning::Event;
use super::written::{Quantity, Reading, is_gap};
use super::{Result, TableError, Warnings, quoted};

/// A column, and the one way in which all its cells are read.
pub(super) struct Parser<'a> {
    field: Field<'a>,
    quantity: Quantity,
    reading: Reading,
    /// The unit in training, or `None` to pass over any.
    unit: Option<&'a str>,
}

impl<'a> Parser<'a> {
    /// Reads the column as it was `trained`, unless the table shows that it is written another way.
    pub(super) fn new(
        field: Field<'a>,
        quantity: Quantity,
        name: &str,
        trained: &'a BTreeMap<String, Notation>,
    ) -> Result<Self> {
        let (dialect, clues) = (field.table.dialect, field.clues(quantity));
        let stored = |name: &str| trained.get(name).and_then(|notation| notation.reading);
        // Only columns that were written like this one can show that its notation has changed. So a part of the
        // training table, whatever rows it has, is read as the whole was.
        let of_peers = || {
            let mut as_trained = vec![None; field.table.names().len()];
            for name in trained.keys() {
                field.table.positions(name).iter().for_each(|&at| as_trained[at] = stored(name));
            }
            let peers = field.table.fields().filter(|peer| as_trained[peer.index] == stored(name));
            Clues::agreed(peers.map(|peer| peer.clues(quantity)))
        };
        let reading = (dialect.given(quantity).or(clues.proven()))
            .or_else(|| clues.is_ambiguous().then(of_peers).flatten())
            .or(stored(name))
            .or(clues.presumed(quantity, dialect))
            .ok_or_else(|| clues.question(quantity, field.name()))?;
        let unit = trained.get(name).map_or("", |notation| &notation.unit);
        Ok(Self { field, quantity, reading, unit: Some(unit) })
    }

    /// Reads numbers as well as one batch allows, before the notation of the whole column is known.
    pub(super) fn provisional(field: Field<'a>) -> Self {
        let quantity = Quantity::Number;
        let reading = field.table.dialect.given(quantity).or(field.clues(quantity).proven());
        Self { field, quantity, reading: reading.unwrap_or(Reading::First), unit: None }
    }

    /// The cell's finite value, or NaN if it is a gap.
    pub(super) fn value(&self, row: usize, warnings: &mut Warnings) -> Result<f64> {
        let cells = self.field.cells();
        let value = match cells.value(row) {
            Some(gap) if gap.is_nan() => gap,
            Some(value)
                if matches!(cells, Cells::Dates(_)) == (self.quantity == Quantity::Date) =>
            {
                value
            }
            Some(_) => return Err(self.unreadable(row)),
            None => self.parse(row, warnings)?,
        };
        if value.is_infinite() {
            Err(self.refuse(row, "is not a finite number"))
        } else {
            Ok(value)
        }
    }

    pub(super) fn refuse(&self, row: usize, rule: &str) -> TableError {
        self.field.refuse(row, rule)
    }

    fn parse(&self, row: usize, warnings: &mut Warnings) -> Result<f64> {
        let text = self.field.text(row);
        let Some(written) = self.quantity.read(&text) else {
            return if is_gap(&text) { Ok(f64::NAN) } else { Err(self.unreadable(row)) };
        };
        let value = written.value(self.reading).ok_or_else(|| self.unreadable(row))?;
        match (self.unit, written.unit) {
            (Some(usual), unit) if value != 0.0 && !admits(usual, unit) => match (usual, unit) {
                ("%", "") => {
                    warnings.count(Event::WithoutPercent { column: self.field.name().into() }, 1);
                }
                (_, "") => {}
                ("", _) => {
                    let rule = "is not a number as the column had them in training, with no unit";
                    return Err(self.refuse(row, rule));
                }
                _ => {
                    let rule = format!("is not in {}, the unit of the column", quoted(usual));
                    return Err(self.refuse(row, &rule));
                }
            },
            _ => {}
        }
        Ok(value)
    }

    fn unreadable(&self, row: usize) -> TableError {
        let text = self.field.text(row).into_owned();
        if self.quantity == Quantity::Number {
            let (place, column) = (self.field.table.place(row), self.field.name().to_owned());
            return TableError::NotANumber { place, column, text, mark: self.reading.mark() };
        }
        let rule = match (self.quantity.read(&text), self.reading) {
            (None, _) => "is not a date such as 2024-01-31 or 31 Jan 2024 14:30",
            (Some(_), Reading::First) => "is not a date here, where the day comes first",
            (Some(_), Reading::Second) => "is not a date here, where the month comes first",
        };
        self.refuse(row, rule)
    }
}
