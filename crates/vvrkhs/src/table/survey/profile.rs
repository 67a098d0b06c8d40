//! What one column holds, and so what kind it is.

use serde::{Deserialize, Serialize};

use super::excerpts::Excerpts;
use super::tally::{Occurrences, Tally, distinct};
use super::values::Values;
use crate::table::MAX_CATEGORIES;
use crate::table::column::Cells;
use crate::table::frame::Field;
use crate::table::lookup::loosen;
use crate::table::notation::Clues;
use crate::table::order::Order;
use crate::table::roles::Role;
use crate::table::text::is_language;
use crate::table::usable::WeightedRow;
use crate::table::written::{self, Quantity, Written, is_gap};
use crate::table::zone::LocalClock;

/// With fewer rows than this, values that never repeat say nothing about a column.
const ROWS_TO_TELL_AN_IDENTIFIER: usize = 8;
/// Up to so many values that repeat, such as the bands `18-25` and `26-35`, are categories for all their digits.
const MAX_BANDS: usize = 20;
/// The same for whole numbers with a few words among them, such as ages up to `90plus`.
const MAX_STEPS: usize = 100;
/// With more distinct fractions and dates than this, a column is measurements, and its texts need not be kept.
const MAX_MEASUREMENTS: usize = 1000;
/// Labels with more rows each than this, on average, have enough to learn from without their spelling.
const ROWS_FOR_A_LABEL: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Profile {
    /// Whether any row, usable or not, has something in it.
    pub(super) is_used: bool,
    /// Why the column is no input, unless it is given a role.
    pub(super) aside: Option<String>,
    /// Whether the column came typed as categories, or was named as such.
    is_declared: bool,
    pub(super) order: Option<Order>,
    /// Whether some cells came as numbers or dates, so that their texts are not tallied.
    has_typed_values: bool,
    /// The cells that are not gaps. The next four count among them.
    present: usize,
    like_numbers: usize,
    like_dates: usize,
    only_digits: usize,
    zero_padded: usize,
    pub(super) tally: Tally,
    /// Of the cells that are neither numbers nor dates.
    pub(super) excerpts: Excerpts,
    pub(super) numbers: Values,
    pub(super) dates: Values,
}

pub(super) enum Kind<'a> {
    Empty,
    Number,
    Date,
    Categories,
    /// Categories, though most cells are numbers or dates, because of this one.
    CategoriesFor(&'a str),
    /// Names or remarks. Where a model takes no text, they are left out if they hardly repeat.
    Text {
        hardly_repeats: bool,
    },
    Identifier,
    /// Values in some parts of the table, and text in others.
    Inconsistent,
}

impl Profile {
    pub(super) fn of(field: Field<'_>, rows: &[WeightedRow], role: Option<Role>) -> Self {
        let cells = field.cells();
        let is_declared = match role {
            None | Some(Role::Time) => matches!(cells, Cells::Categories { .. } | Cells::Flags(_)),
            Some(role) => matches!(role, Role::Categorical | Role::Task),
        };
        let mut profile = Self {
            is_used: (0..field.table.rows()).any(|row| !field.lacks(row, str::is_empty)),
            aside: field.reason_aside().map(Into::into),
            is_declared,
            order: match cells {
                Cells::Categories { order, .. } if role.is_none() => order.clone(),
                _ => None,
            },
            excerpts: Excerpts::default(),
            has_typed_values: false,
            present: 0,
            like_numbers: 0,
            like_dates: 0,
            only_digits: 0,
            zero_padded: 0,
            tally: Tally::of(field, if is_declared { rows } else { &[] }, MAX_CATEGORIES),
            numbers: Values::default(),
            dates: Values::default(),
        };
        match cells {
            _ if is_declared => {}
            _ if role == Some(Role::Text) => {
                let texts = distinct(field, rows, usize::MAX).unwrap_or_default();
                texts.iter().for_each(|(text, found)| profile.excerpts.add(text, found.rows));
                profile.present = texts.values().map(|found| found.rows).sum();
                profile.tally = Tally::new(Some(texts), MAX_CATEGORIES);
            }
            // A column that the model does not read may still show how the table is written.
            _ if matches!(role, Some(Role::Ignored | Role::Group)) => {
                profile.numbers.clues = field.own_clues(Quantity::Number).clone();
                profile.dates.clues = field.own_clues(Quantity::Date).clone();
            }
            Cells::Texts(_) | Cells::Categories { .. } => profile.read_texts(field, rows),
            _ => {
                let weighted = |&(row, weight): &WeightedRow| {
                    Some((cells.value(row).filter(|value| !value.is_nan())?, weight))
                };
                let values: Vec<_> = rows.iter().filter_map(weighted).collect();
                (profile.present, profile.has_typed_values) = (values.len(), !values.is_empty());
                if let Cells::Dates(_, zone) = cells {
                    let days = values.iter().map(|value| value.0);
                    let clock = zone.as_deref().map(|zone| LocalClock::in_zone(zone, days));
                    profile.like_dates = values.len();
                    profile.dates = Values::of_typed(values, "");
                    profile.dates.clock = clock.unwrap_or_default();
                } else {
                    profile.numbers = Values::of_typed(values, cells.unit());
                }
            }
        }
        profile
    }

    fn read_texts(&mut self, field: Field<'_>, rows: &[WeightedRow]) {
        let texts = distinct(field, rows, usize::MAX).unwrap_or_default();
        let (mut numbers, mut dates) = (Vec::new(), Vec::new());
        for (text, &found) in texts.iter().filter(|(text, _)| !is_gap(text)) {
            let count = |holds: bool| if holds { found.rows } else { 0 };
            let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
            self.present += found.rows;
            self.only_digits += count(is_digits);
            self.zero_padded += count(is_digits && is_zero_padded(text));
            if let Some(number) = written::number(text) {
                numbers.push((number, found));
                self.like_numbers += found.rows;
            } else if let Some(date) = written::date(text) {
                dates.push((date, found));
                self.like_dates += found.rows;
            } else {
                self.like_numbers += count(written::resembles_number(text));
                self.like_dates += count(written::resembles_date(text));
                self.excerpts.add(text, found.rows);
            }
        }
        let values = |cells: &[(Written<'_>, Occurrences)], quantity| {
            let clues = (!cells.is_empty()).then(|| field.own_clues(quantity).clone());
            Values::of_texts(cells, clues.unwrap_or_else(|| Clues::of_unreadable(self.present)))
        };
        self.numbers = values(&numbers, Quantity::Number);
        self.dates = values(&dates, Quantity::Date);
        let is_measured = has_many_measurements(texts.keys().map(|text| &**text));
        self.tally = Tally::new((!is_measured).then_some(texts), MAX_CATEGORIES);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.is_used |= other.is_used;
        self.aside = self.aside.take().or(other.aside);
        self.order = match (self.is_declared, other.is_declared) {
            (true, true) => Order::common(self.order.take(), other.order),
            _ => self.order.take().or(other.order),
        };
        self.is_declared |= other.is_declared;
        self.excerpts.merge(other.excerpts);
        self.has_typed_values |= other.has_typed_values;
        self.present += other.present;
        self.like_numbers += other.like_numbers;
        self.like_dates += other.like_dates;
        self.only_digits += other.only_digits;
        self.zero_padded += other.zero_padded;
        self.numbers.merge(other.numbers);
        self.dates.merge(other.dates);
        self.tally.merge(other.tally);
        let texts = self.tally.texts().into_iter().flatten().map(|(text, _)| text.as_str());
        if !self.is_declared && has_many_measurements(texts) {
            self.tally.forget();
        }
    }

    /// Those of the usable rows that are not gaps.
    pub(super) fn filled_cells(&self) -> usize {
        match self.tally.texts().filter(|_| self.is_declared) {
            Some(texts) => texts.values().map(|found| found.rows).sum(),
            None => self.present,
        }
    }

    pub(super) fn kind(&self, name: &str) -> Kind<'_> {
        let kind = match (self.is_declared, self.present) {
            (true, 0) if self.tally.texts().is_some_and(|texts| texts.is_empty()) => Kind::Empty,
            (true, _) => Kind::Categories,
            (false, 0) => Kind::Empty,
            (false, _) => self.kind_by_cells(name),
        };
        let is_values = matches!(kind, Kind::Number | Kind::Date);
        if self.has_typed_values && !is_values { Kind::Inconsistent } else { kind }
    }

    /// A column that is mostly numbers or dates is of that kind: a stray cell is then an error, where calling the
    /// column categories would hide the slip.
    fn kind_by_cells(&self, name: &str) -> Kind<'_> {
        let are_codes = self.zero_padded > 0 && self.only_digits == self.present;
        let is_most = |count: usize| 2 * count >= self.present;
        let (quantity, values, kind) = match is_most(self.like_dates) {
            true => (Quantity::Date, &self.dates, Kind::Date),
            false => (Quantity::Number, &self.numbers, Kind::Number),
        };
        let is_mostly_values = quantity == Quantity::Date || is_most(values.count());
        if values.count() == self.present && !are_codes {
            return kind;
        }
        let Some(texts) = self.tally.texts() else {
            let is_values = (is_mostly_values || is_most(self.like_numbers)) && !are_codes;
            return if is_values { kind } else { self.text_or(Kind::Identifier, name) };
        };
        let texts: Vec<&str> = texts.keys().map(|text| &**text).filter(|x| !is_gap(x)).collect();
        let fits = |text: &&str| quantity.read(text).is_some_and(|cell| values.admits(cell));
        let strays: Vec<&str> = texts.iter().copied().filter(|text| !fits(text)).collect();
        let are_few = |most: usize| texts.len() <= most && 2 * texts.len() <= self.present;
        let are_unique =
            self.present >= ROWS_TO_TELL_AN_IDENTIFIER && 10 * texts.len() >= 9 * self.present;
        // Remarks may be one stock phrase in most rows, and unique in the others.
        let are_rare = ROWS_FOR_A_LABEL * texts.len() >= self.present
            || 2 * self.tally.singletons() > texts.len();

        if are_unique && (are_codes || (is_identifier_name(name) && !is_mostly_values)) {
            Kind::Identifier
        } else if are_codes {
            Kind::CategoriesFor(texts.iter().find(|text| is_zero_padded(text)).unwrap_or(&""))
        } else if is_mostly_values || 2 * strays.len() < texts.len() {
            let are_steps = !texts.iter().any(|text| is_measurement(text));
            let strays_repeat = self.present - values.count() >= 2 * strays.len();
            match strays.first() {
                Some(stray)
                    if strays_repeat && are_few(if are_steps { MAX_STEPS } else { MAX_BANDS }) =>
                {
                    Kind::CategoriesFor(stray)
                }
                _ => kind,
            }
        } else if is_most(self.like_numbers) && !are_few(MAX_BANDS) {
            Kind::Number
        } else if are_unique {
            self.text_or(Kind::Identifier, name)
        } else if texts.len() > MAX_BANDS && are_rare {
            self.text_or(Kind::Categories, name)
        } else {
            Kind::Categories
        }
    }

    fn text_or(&self, otherwise: Kind<'static>, name: &str) -> Kind<'static> {
        let is_text = !is_identifier_name(name) && is_language(&self.excerpts.texts());
        let hardly_repeats = matches!(otherwise, Kind::Identifier);
        if is_text { Kind::Text { hardly_repeats } } else { otherwise }
    }

    /// Whole numbers that count the rows, or that never repeat under a name like `id`.
    pub(super) fn is_numeric_identifier(&self, name: &str) -> bool {
        self.numbers.range_of_serial_numbers().is_some_and(|(least, greatest)| {
            let counts_rows =
                [0.0, 1.0].contains(&least) && greatest - least + 1.0 == self.present as f64;
            self.present >= ROWS_TO_TELL_AN_IDENTIFIER && (counts_rows || is_identifier_name(name))
        })
    }
}

/// `007` is a code, but `07` is more often a month or an hour.
fn is_zero_padded(digits: &str) -> bool {
    digits.len() > 2 && digits.starts_with('0')
}

fn is_measurement(text: &str) -> bool {
    match written::number(text) {
        Some(number) => number.any_value().fract() != 0.0,
        None => written::date(text).is_some(),
    }
}

fn has_many_measurements<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    texts.filter(|text| is_measurement(text)).nth(MAX_MEASUREMENTS).is_some()
}

fn is_identifier_name(name: &str) -> bool {
    let name_loosened = loosen(name);
    let last_word = name_loosened.rsplit([' ', '_', '.', '-']).next().unwrap_or_default();
    ["id", "uuid", "key", "rownames"].contains(&last_word)
        || name.ends_with("ID")
        || name.ends_with("Id")
}
