//! How each input is to be read, once its kind is known.

use super::histogram::Histogram;
use super::profile::{Kind, Profile};
use super::tally::warn_of_twins;
use super::values::Habits;
use crate::table::notation::Notation;
use crate::table::roles::Role;
use crate::table::{Encoding, Input, MAX_CATEGORIES, Representation, Topics};
use crate::table::{Result, TableError, Warnings, quoted};

/// What holds for all of a table's inputs.
pub(super) struct Settler<'a> {
    /// Of numbers, and of dates.
    pub(super) habits: &'a [Habits; 2],
    pub(super) representation: Representation,
    pub(super) most_topics: usize,
}

impl Settler<'_> {
    /// The input and its notation, or `None` if the column has nothing to offer a model.
    pub(super) fn input(
        &self,
        name: &str,
        profile: &Profile,
        (role, kind): (Option<Role>, Kind<'_>),
        warnings: &mut Warnings,
    ) -> Result<Option<(Input, Notation)>> {
        let input = |encoding| Input::new(name.into(), encoding, self.representation);
        let why_left_out = match kind {
            Kind::Number => {
                if role.is_none() && profile.is_numeric_identifier(name) {
                    let remark =
                        "looks like an identifier, but is used as an input; ignore it if so";
                    warnings.remark(name, remark);
                }
                let (notation, values) = profile.numbers.settle(name, &self.habits[0])?;
                let encoding = Encoding::Number { fill: Some(self.fill(values)) };
                return Ok(Some((input(encoding).with_range(values.range()), notation)));
            }
            Kind::Date => {
                let (notation, values) = profile.dates.settle(name, &self.habits[1])?;
                let encoding = Encoding::Date { fill: self.fill(values) };
                return Ok(Some((input(encoding).with_range(values.range()), notation)));
            }
            kind if role == Some(Role::Time) => {
                let cause = match kind {
                    Kind::CategoriesFor(cell) => format!(", because of {}", quoted(cell)),
                    _ => String::new(),
                };
                let problem = format!("is the time, but holds neither dates nor numbers{cause}");
                return Err(unusable(name, problem));
            }
            Kind::Inconsistent => {
                let problem = "has text in some parts of the table, and not in others";
                return Err(unusable(name, problem));
            }
            Kind::Text { hardly_repeats } => match self.text(name, profile, role)? {
                Some(encoding) => return Ok(Some((input(encoding), Notation::default()))),
                None if hardly_repeats => {
                    "holds free text, which only the default regressions and classifiers read, and is left out"
                }
                None => return self.categories(name, profile, warnings).map(Some),
            },
            Kind::CategoriesFor(cell) => {
                let remark = format!("is read as categories, because of {}", quoted(cell));
                warnings.remark(name, remark);
                return self.categories(name, profile, warnings).map(Some);
            }
            Kind::Categories => return self.categories(name, profile, warnings).map(Some),
            Kind::Empty => "has no values and is left out",
            Kind::Identifier if profile.tally.texts().is_none() => {
                "has too many distinct values for categories, and is left out"
            }
            Kind::Identifier => {
                "looks like an identifier, as its text hardly repeats, and is left out"
            }
        };
        warnings.remark(name, why_left_out);
        Ok(None)
    }

    /// The median, which may be one row's value. Only a model of plain numbers is promised all its digits.
    fn fill(&self, values: &Histogram) -> f64 {
        match self.representation {
            Representation::Indicators => values.median(),
            _ => values.rounded(values.median(), f64::round),
        }
    }

    /// A kernel that does not learn would weigh each topic as a whole column, so it gets them only if the user insists.
    fn text(&self, name: &str, profile: &Profile, role: Option<Role>) -> Result<Option<Encoding>> {
        if self.representation != Representation::Codes && role != Some(Role::Text) {
            return Ok(None);
        }
        let topics = Topics::learn(&profile.excerpts.texts(), self.most_topics)
            .map_err(|error| unusable(name, format!("cannot be read as text: {error}")))?;
        let shares = profile.tally.shares_of_repeats();
        Ok((topics.count() > 0).then_some(Encoding::Text { shares, topics }))
    }

    fn categories(
        &self,
        name: &str,
        profile: &Profile,
        warnings: &mut Warnings,
    ) -> Result<(Input, Notation)> {
        let shares = profile.tally.shares().ok_or_else(|| {
            unusable(name, format!("has more than {MAX_CATEGORIES} categories, the limit"))
        })?;
        warn_of_twins(name, &shares, warnings);
        let order = profile.order.as_ref().filter(|_| self.representation == Representation::Codes);
        let ranks = order.and_then(|order| order.arrange(&shares));
        let encoding =
            Encoding::Categories { is_ordered: ranks.is_some(), shares: ranks.unwrap_or(shares) };
        let mut input = Input::new(name.into(), encoding, self.representation);
        if self.representation == Representation::Outliers {
            input.rows_per_novelty = Some(profile.tally.rows_per_novelty());
        }
        Ok((input, Notation::default()))
    }
}

fn unusable(name: &str, problem: impl Into<String>) -> TableError {
    TableError::UnusableInput { column: name.into(), problem: problem.into() }
}
