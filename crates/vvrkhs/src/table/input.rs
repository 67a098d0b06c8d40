//! One input column: what kind it is, and the numbers that stand for its cells.

use std::collections::{HashMap, HashSet};

use super::lookup::loosen;
use super::warning::Event;
use super::{Column, Lookup, MAX_CATEGORIES, TableError, Warnings, cell, natural_order, quoted};

/// With fewer rows than this, values that never repeat say nothing about a column.
const ROWS_TO_TELL_AN_IDENTIFIER: usize = 8;

/// A column that a model reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub(crate) name: String,
    pub(crate) encoding: Encoding,
}

/// How an input's cells become numbers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Encoding {
    /// The number itself.
    #[non_exhaustive]
    Number {
        /// The training median, which stands in for a missing cell. Without it, a missing cell is an error.
        fill: Option<f64>,
    },
    /// Days since 1970-01-01, UTC.
    #[non_exhaustive]
    Date {
        /// The training median, which stands in for a missing cell.
        fill: f64,
    },
    /// A 0 or 1 for each category, or for the second alone if there are two.
    #[non_exhaustive]
    Categories {
        /// Each category with its share of the training rows. The shares stand in for a missing or unseen category.
        shares: Vec<(String, f64)>,
    },
}

/// A row of the table that takes part in a fit, and its weight.
pub(super) type WeightedRow = (usize, f64);

impl Input {
    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How its cells become numbers.
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// The names of the numbers that stand for one cell: the column's own, or `column=category`.
    pub fn encoded_names(&self) -> Vec<String> {
        match &self.encoding {
            Encoding::Categories { shares } => shares[shares.len() - self.width()..]
                .iter()
                .map(|(name, _)| format!("{}={name}", self.name))
                .collect(),
            _ => vec![self.name.clone()],
        }
    }

    pub(super) fn width(&self) -> usize {
        match &self.encoding {
            Encoding::Categories { shares } if shares.len() != 2 => shares.len(),
            _ => 1,
        }
    }

    /// Tells the column's kind from its cells. `None` if it has nothing to offer a model.
    pub(super) fn learn(
        column: Column<'_>,
        rows: &[WeightedRow],
        categorical: bool,
        warnings: &mut Warnings,
    ) -> Result<Option<Self>, TableError> {
        let cells: Vec<&str> = rows
            .iter()
            .map(|&(row, _)| column.text(row))
            .filter(|text| !cell::is_missing(text))
            .collect();
        if cells.is_empty() {
            warnings.remark(column.name(), "has no values and is left out");
            return Ok(None);
        }
        let encoding = match if categorical { Kind::Categories } else { Kind::of(column, &cells) } {
            Kind::Number => {
                let values = present(rows, |row| column.number(row))?;
                if is_numeric_identifier(column.name(), &values) {
                    warnings.remark(
                        column.name(),
                        "looks like an identifier, but is used as an input; ignore it if so",
                    );
                }
                Encoding::Number { fill: Some(median(values)) }
            }
            Kind::Date => Encoding::Date { fill: median(present(rows, |row| column.date(row))?) },
            Kind::Identifier => {
                warnings.remark(
                    column.name(),
                    "looks like an identifier, as its text hardly repeats, and is left out",
                );
                return Ok(None);
            }
            Kind::Categories => Encoding::Categories { shares: shares(column, rows, warnings)? },
        };
        Ok(Some(Self { name: column.name().to_owned(), encoding }))
    }

    /// Writes the numbers for each row into the slice that comes with it.
    pub(super) fn encode<'a>(
        &self,
        column: Column<'_>,
        rows: impl Iterator<Item = (usize, &'a mut [f64])>,
        warnings: &mut Warnings,
    ) -> Result<(), TableError> {
        let mut filled = 0;
        let mut filling = |value| {
            filled += 1;
            value
        };
        match &self.encoding {
            Encoding::Number { fill } => {
                for (row, numbers) in rows {
                    let number = column.number(row)?.or_else(|| fill.map(&mut filling));
                    numbers[0] = number.ok_or_else(|| {
                        column.refuse(row, "is a gap, which this model cannot fill")
                    })?;
                }
            }
            Encoding::Date { fill } => {
                for (row, numbers) in rows {
                    numbers[0] = column.date(row)?.unwrap_or_else(|| filling(*fill));
                }
            }
            Encoding::Categories { shares } => {
                let lookup = Lookup::new(shares.iter().map(|(name, _)| name));
                let first = shares.len() - self.width();
                for (row, numbers) in rows {
                    let text = column.text(row);
                    let found = lookup.only(text);
                    for (category, number) in (first..).zip(numbers) {
                        *number =
                            found.map_or(shares[category].1, |found| f64::from(found == category));
                    }
                    if found.is_none() && cell::is_missing(text) {
                        filled += 1;
                    } else if found.is_none() {
                        warnings.count(
                            Event::Unseen { column: self.name.clone(), example: text.to_owned() },
                            1,
                        );
                    }
                }
            }
        }
        warnings.count(Event::Filled { column: self.name.clone() }, filled);
        Ok(())
    }
}

enum Kind {
    Number,
    Date,
    Categories,
    Identifier,
}

impl Kind {
    /// A column that is mostly numbers or dates, however badly written, is of that kind: its odd cells are then errors,
    /// where calling them categories would hide the fault.
    fn of(column: Column<'_>, cells: &[&str]) -> Self {
        let is_number = |text: &str| column.table.decimal_mark.parse(text).is_some();
        let most = |test: &dyn Fn(&str) -> bool| {
            2 * cells.iter().filter(|text| test(text)).count() >= cells.len()
        };
        if most(&is_number) {
            return Self::Number;
        }
        if most(&|text| cell::days_since_1970(text).is_some() || cell::resembles_date(text)) {
            return Self::Date;
        }
        let distinct: HashSet<&str> = cells.iter().copied().collect();
        let numbers = distinct.iter().filter(|text| is_number(text)).count();
        // A few values that repeat, such as the age bands 18-25 and 26-35, are categories for all their digits.
        let few = distinct.len() <= 20 && 2 * distinct.len() <= cells.len();
        let unique =
            cells.len() >= ROWS_TO_TELL_AN_IDENTIFIER && 10 * distinct.len() >= 9 * cells.len();
        if unique && is_identifier_name(column.name()) {
            Self::Identifier
        } else if 2 * numbers > distinct.len() || (!few && most(&cell::resembles_number)) {
            Self::Number
        } else if unique {
            Self::Identifier
        } else {
            Self::Categories
        }
    }
}

fn is_identifier_name(name: &str) -> bool {
    let name_loosened = loosen(name);
    let last_word = name_loosened.rsplit([' ', '_', '.', '-']).next().unwrap_or_default();
    ["id", "uuid", "key", "rownames"].contains(&last_word)
        || name.ends_with("ID")
        || name.ends_with("Id")
}

/// Whole numbers that count the rows, or that never repeat under a name like `id`.
fn is_numeric_identifier(name: &str, values: &[(f64, f64)]) -> bool {
    let numbers = || values.iter().map(|(number, _)| *number);
    let counts_from =
        |start: u32| numbers().zip(start..).all(|(number, count)| number == f64::from(count));
    let never_repeat = || numbers().map(f64::to_bits).collect::<HashSet<_>>().len() == values.len();
    values.len() >= ROWS_TO_TELL_AN_IDENTIFIER
        && numbers().all(|number| number.fract() == 0.0)
        && (counts_from(0) || counts_from(1) || (is_identifier_name(name) && never_repeat()))
}

/// The value and weight of each row that has a value.
fn present(
    rows: &[WeightedRow],
    read: impl Fn(usize) -> Result<Option<f64>, TableError>,
) -> Result<Vec<(f64, f64)>, TableError> {
    rows.iter()
        .filter_map(|&(row, weight)| read(row).map(|value| Some((value?, weight))).transpose())
        .collect()
}

/// The weighted median of at least one value.
fn median(mut values: Vec<(f64, f64)>) -> f64 {
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let half = values.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    reaching(half, values.iter()).midpoint(reaching(half, values.iter().rev()))
}

/// The value at which the weights so far first add up to `total`.
fn reaching<'a>(total: f64, mut values: impl Iterator<Item = &'a (f64, f64)>) -> f64 {
    let mut passed = 0.0;
    let found = values.find(|(_, weight)| {
        passed += weight;
        passed >= total
    });
    found.map_or(0.0, |(value, _)| *value)
}

/// The column's distinct texts in order, each with its share of the weight. `NA` is a category like any other.
pub(super) fn tally(column: Column<'_>, rows: &[WeightedRow]) -> Vec<(String, f64)> {
    let mut weights: HashMap<&str, f64> = HashMap::new();
    let mut total = 0.0;
    for &(row, weight) in rows.iter().filter(|(row, _)| !column.text(*row).is_empty()) {
        *weights.entry(column.text(row)).or_default() += weight;
        total += weight;
    }
    let mut shares: Vec<_> =
        weights.into_iter().map(|(text, weight)| (text.to_owned(), weight / total)).collect();
    shares.sort_by(|a, b| natural_order(&a.0, &b.0));
    shares
}

/// Points out two of the names that are probably one.
pub(super) fn warn_of_twins(
    column: Column<'_>,
    names: &[impl AsRef<str>],
    warnings: &mut Warnings,
) {
    if let Some((first, second)) = Lookup::new(names).twins() {
        let [first, second] = [first, second].map(|index| quoted(names[index].as_ref()));
        warnings
            .remark(column.name(), format!("has both {first} and {second}, which are kept apart"));
    }
}

fn shares(
    column: Column<'_>,
    rows: &[WeightedRow],
    warnings: &mut Warnings,
) -> Result<Vec<(String, f64)>, TableError> {
    let shares = tally(column, rows);
    if shares.len() > MAX_CATEGORIES {
        let problem = format!("has {} categories, and the limit is {MAX_CATEGORIES}", shares.len());
        return Err(TableError::UnusableInput { column: column.name().to_owned(), problem });
    }
    warn_of_twins(column, &shares.iter().map(|(name, _)| name).collect::<Vec<_>>(), warnings);
    Ok(shares)
}
