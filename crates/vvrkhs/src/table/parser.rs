//! Reads a column's cells as numbers or as dates.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use super::column::Cells;
use super::frame::Field;
use super::notation::{Clues, Notation, admits};
use super::warning::Event;
use super::written::{Quantity, Reading, SECONDS, convert, is_gap};
use super::zone::{LocalClock, offset_at, zone};
use super::{Result, TableError, Warnings, quoted};

/// A column, and the one way in which all its cells are read.
pub(super) struct Parser<'a> {
    field: Field<'a>,
    quantity: Quantity,
    reading: Reading,
    /// The unit in training, or `None` to pass over any.
    unit: Option<&'a str>,
    has_seconds: Option<bool>,
    /// The clock in training with its zone, and the zone of typed cells.
    clock: Option<(&'a LocalClock, Option<TimeZone>)>,
    own_zone: Option<TimeZone>,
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
        let has_seconds = trained.get(name).and_then(|notation| notation.has_seconds);
        let clock = trained.get(name).and_then(|notation| notation.clock.as_ref());
        let own_zone = match field.cells() {
            Cells::Dates(_, Some(name)) if clock.is_some() => zone(name),
            _ => None,
        };
        let clock = clock.map(|clock| (clock, clock.zone()));
        Ok(Self { field, quantity, reading, unit: Some(unit), has_seconds, clock, own_zone })
    }

    /// Reads numbers as well as one batch allows, before the notation of the whole column is known.
    pub(super) fn provisional(field: Field<'a>) -> Self {
        let quantity = Quantity::Number;
        let reading = field.table.dialect.given(quantity).or(field.clues(quantity).proven());
        let reading = reading.unwrap_or(Reading::First);
        Self {
            field,
            quantity,
            reading,
            unit: None,
            has_seconds: None,
            clock: None,
            own_zone: None,
        }
    }

    /// The cell's finite value, or NaN if it is a gap.
    pub(super) fn value(&self, row: usize, warnings: &mut Warnings) -> Result<f64> {
        let cells = self.field.cells();
        let value = match cells.value(row) {
            Some(gap) if gap.is_nan() => gap,
            Some(value)
                if matches!(cells, Cells::Dates(..)) == (self.quantity == Quantity::Date) =>
            {
                let offset = self.own_zone.as_ref().map(|zone| offset_at(zone, value));
                self.local(self.typed_in_unit(row, value)?, offset)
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

    /// A time with no offset is on the column's clock already.
    fn local(&self, days: f64, offset: Option<i32>) -> f64 {
        let known = self.clock.as_ref().zip(offset);
        known.map_or(days, |((clock, zone), offset)| clock.read(zone.as_ref(), days, offset))
    }

    /// A plain number is taken to be in the column's unit. Where that is none, a time counts in seconds.
    fn typed_in_unit(&self, row: usize, value: f64) -> Result<f64> {
        match (self.field.cells().unit(), self.unit.unwrap_or_default()) {
            ("", _) => Ok(value),
            (unit, usual) => convert(value, unit, if usual.is_empty() { SECONDS } else { usual })
                .ok_or_else(|| self.in_another_unit(row, usual)),
        }
    }

    fn in_another_unit(&self, row: usize, usual: &str) -> TableError {
        self.refuse(row, &format!("is not in {}, the unit of the column", quoted(usual)))
    }

    fn parse(&self, row: usize, warnings: &mut Warnings) -> Result<f64> {
        let text = self.field.text(row);
        let Some(written) = self.quantity.read(&text) else {
            return if is_gap(&text) { Ok(f64::NAN) } else { Err(self.unreadable(row)) };
        };
        let value = written.value(self.reading).ok_or_else(|| self.unreadable(row))?;
        let value = self.local(value, written.offset);
        if let (Some(clock), Some(has_seconds)) = (written.clock, self.has_seconds)
            && clock.has_seconds != has_seconds
        {
            let rule = "mixes times of two parts and of three, and two may be h:mm or m:ss: write all as h:mm:ss";
            return Err(self.refuse(row, rule));
        }
        if let Some(converted) = self.unit.and_then(|usual| convert(value, written.unit, usual)) {
            return Ok(converted);
        }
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
                _ => return Err(self.in_another_unit(row, usual)),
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
