//! The cells of a column that are numbers, or those that are dates.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::histogram::Histogram;
use super::tally::Occurrences;
use crate::table::Result;
use crate::table::notation::{Clues, Dialect, Notation, admits};
use crate::table::written::{Quantity, Reading, Written, is_currency};
use crate::table::zone::LocalClock;

/// A column with more units than this is prose, and which of them are remembered does not matter.
const MAX_UNITS: usize = 16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Values {
    /// How many cells have each unit. Zero needs none, and is counted apart.
    units: BTreeMap<String, usize>,
    zeros: usize,
    /// Under each reading.
    histograms: [Histogram; 2],
    range: Option<(f64, f64)>,
    has_fractions: bool,
    /// Whether a cell with colons has three parts, and whether one is no time of day.
    has_seconds: bool,
    has_durations: bool,
    pub(super) clock: LocalClock,
    pub(super) clues: Clues,
}

impl Values {
    pub(super) fn of_texts(cells: &[(Written<'_>, Occurrences)], clues: Clues) -> Self {
        let histograms = Reading::BOTH.map(|reading| {
            let weighted = |(written, found): &(Written<'_>, Occurrences)| {
                Some((written.value(reading)?, found.weight))
            };
            Histogram::of(cells.iter().filter_map(weighted).collect())
        });
        let mut values = Self { histograms, clues, ..Self::default() };
        let mut units: BTreeMap<&str, usize> = BTreeMap::new();
        for (written, found) in cells {
            values.note(written.any_value());
            written
                .offset
                .into_iter()
                .for_each(|offset| values.clock.note(written.any_value(), offset));
            values.has_seconds |= written.clock.is_some_and(|clock| clock.has_seconds);
            values.has_durations |= written.clock.is_some_and(|clock| !clock.is_time_of_day);
            match (written.any_value(), written.unit) {
                (0.0, "") => values.zeros += found.rows,
                (_, unit) => *units.entry(unit).or_default() += found.rows,
            }
        }
        let units = units.into_iter().take(MAX_UNITS);
        Self { units: units.map(|(unit, rows)| (unit.to_owned(), rows)).collect(), ..values }
    }

    /// Of typed cells, each with its weight.
    pub(super) fn of_typed(cells: Vec<(f64, f64)>, unit: &str) -> Self {
        let mut values = Self::default();
        cells.iter().for_each(|(value, _)| values.note(*value));
        values.units.insert(unit.into(), cells.len());
        let histogram = Histogram::of(cells);
        Self { histograms: [histogram.clone(), histogram], ..values }
    }

    fn note(&mut self, value: f64) {
        let (least, greatest) = self.range.unwrap_or((value, value));
        self.range = Some((least.min(value), greatest.max(value)));
        self.has_fractions |= value.fract() != 0.0;
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (unit, rows) in other.units {
            *self.units.entry(unit).or_default() += rows;
        }
        self.units = std::mem::take(&mut self.units).into_iter().take(MAX_UNITS).collect();
        self.zeros += other.zeros;
        let histograms = self.histograms.iter_mut().zip(other.histograms);
        histograms.for_each(|(ours, theirs)| ours.merge(theirs));
        other.range.into_iter().flat_map(<[f64; 2]>::from).for_each(|end| self.note(end));
        self.has_fractions |= other.has_fractions;
        self.has_seconds |= other.has_seconds;
        self.has_durations |= other.has_durations;
        self.clock.merge(other.clock);
        self.clues.merge(other.clues);
    }

    /// The commonest unit. Sums of money have theirs even if most are written without it.
    fn unit(&self) -> &str {
        let commonest = self.units.iter().filter(|(unit, _)| !unit.is_empty()).max_by_key(|x| x.1);
        let bare = self.units.get("").unwrap_or(&0);
        commonest.filter(|(unit, rows)| *rows > bare || is_currency(unit)).map_or("", |x| x.0)
    }

    /// Whether the cell is in the column's unit.
    pub(super) fn admits(&self, written: Written<'_>) -> bool {
        (written.any_value(), written.unit) == (0.0, "") || admits(self.unit(), written.unit)
    }

    /// How many cells are in the column's unit.
    pub(super) fn count(&self) -> usize {
        let admitted = self.units.iter().filter(|(unit, _)| admits(self.unit(), unit));
        self.zeros + admitted.map(|(_, rows)| rows).sum::<usize>()
    }

    /// The least and the greatest, if the values are whole numbers that do not seem to repeat.
    pub(super) fn range_of_serial_numbers(&self) -> Option<(f64, f64)> {
        let is_serial = !self.has_fractions && self.histograms[0].may_be_distinct(self.count());
        self.range.filter(|_| is_serial)
    }

    /// How the column is written, and its values when so read.
    pub(super) fn settle(&self, name: &str, habits: &Habits) -> Result<(Notation, &Histogram)> {
        let Habits { quantity, dialect, agreed, is_mixed } = *habits;
        let clues = &self.clues;
        let known = dialect.given(quantity).or(clues.proven()).or(agreed);
        // Beside 300, `2,070` is in the thousands, and `2.070` is in doubt.
        let is_beside_hundreds =
            quantity == Quantity::Number && clues.is_ambiguous() && clues.has_hundreds;
        let presumed = match is_beside_hundreds && !dialect.has_semicolons() {
            true => clues.lacks_custom().then_some(Reading::First),
            false => clues.presumed(quantity, dialect),
        };
        let reading = known.or(presumed).ok_or_else(|| clues.question(quantity, name))?;
        // A reading is stored only where a later table might be read another way without it.
        let is_notable = match quantity {
            Quantity::Number => {
                let is_unusual = clues.has_commas || is_mixed || dialect.has_semicolons();
                reading == Reading::Second
                    || (is_unusual && (known.is_some() || clues.is_ambiguous()))
            }
            Quantity::Date => !clues.is_silent(),
        };
        // A time of day means the same with its seconds and without. `9:15` passes for one, if no cell has seconds.
        let passes_a_day = self.range.is_some_and(|(_, greatest)| greatest > 24.0);
        let is_in_doubt = self.has_durations && (self.has_seconds || passes_a_day);
        let notation = Notation {
            reading: is_notable.then_some(reading),
            unit: self.unit().into(),
            has_seconds: is_in_doubt.then_some(self.has_seconds),
            clock: self.clock.unless_utc(),
        };
        Ok((notation, &self.histograms[reading as usize]))
    }
}

/// How the table as a whole writes its numbers, or its dates.
#[derive(Clone, Copy)]
pub(super) struct Habits {
    quantity: Quantity,
    dialect: Dialect,
    agreed: Option<Reading>,
    /// Whether any cell at all needs the second reading.
    is_mixed: bool,
}

impl Habits {
    pub(super) fn of<'a>(
        columns: impl Iterator<Item = &'a Values> + Clone,
        quantity: Quantity,
        dialect: Dialect,
    ) -> Self {
        let mut clues = columns.map(|values| &values.clues);
        let agreed = Clues::agreed(clues.clone());
        Self {
            quantity,
            dialect,
            agreed,
            is_mixed: clues.any(|clues| clues.needs(Reading::Second)),
        }
    }
}
