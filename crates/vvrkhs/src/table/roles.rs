//! Which column plays which part.

use serde::{Deserialize, Serialize};

use super::{Result, Table, TableError, quoted};
use crate::WeightKind;

/// The part that each named column plays. Every column that has none is an input.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    named: Vec<(String, Role)>,
    pub(super) weight_kind: WeightKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    Target,
    Weight,
    Group,
    Task,
    Time,
    Exposure,
    Ignored,
    Categorical,
    Numeric,
    Text,
}

impl Roles {
    /// Every column is an input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column to predict.
    pub fn target(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Target)
    }

    /// Names the column of sample weights.
    pub fn weight(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Weight)
    }

    /// Says what the weights stand for, if they are not counts.
    pub fn weight_kind(self, weight_kind: WeightKind) -> Self {
        Self { weight_kind, ..self }
    }

    /// Names the input of dates or numbers by which later rows are to be predicted from earlier ones.
    pub fn time(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Time)
    }

    /// Names the input of [exposures](crate::Data::exposure), over which each target is a count or a total.
    pub fn exposure(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Exposure)
    }

    /// Names the column of groups that validation keeps together.
    pub fn group(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Group)
    }

    /// Names the column that says which task each row observes.
    pub fn task(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Task)
    }

    /// Leaves out a column, or all of that name.
    pub fn ignore(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Ignored)
    }

    /// Reads an input as categories, whatever its cells look like.
    pub fn categorical(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Categorical)
    }

    /// Reads an input as numbers, and keeps it even if it is empty or looks like an index.
    pub fn numeric(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Numeric)
    }

    /// Reads an input as free text, whatever its cells look like.
    pub fn text(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Text)
    }

    fn with(mut self, column: impl Into<String>, role: Role) -> Self {
        self.named.push((column.into(), role));
        self
    }

    /// The index of each named column with its part, in the order of naming. The parts must agree.
    pub(super) fn cast(&self, table: &Table) -> Result<Vec<(usize, Role)>> {
        let mut cast: Vec<(usize, Role)> = Vec::new();
        let mut taken = vec![None; table.names().len()];
        for (name, role) in &self.named {
            let indices = match table.positions(name) {
                several @ [_, _, ..] if *role == Role::Ignored => several.to_vec(),
                _ => vec![table.field(name)?.index],
            };
            for index in indices {
                let (name, part) = (quoted(name), role.name());
                let is_single = matches!(
                    role,
                    Role::Weight | Role::Group | Role::Task | Role::Time | Role::Exposure
                );
                let rival = is_single.then(|| cast.iter().find(|other| other.1 == *role)).flatten();
                let problem = match (taken[index].replace(*role), rival) {
                    (Some(Role::Ignored), _) if *role == Role::Ignored => continue,
                    (Some(earlier), _) if earlier == *role => {
                        format!("column {name} is named twice as {part}")
                    }
                    (Some(earlier), _) => {
                        format!("column {name} cannot be both {} and {part}", earlier.name())
                    }
                    (None, Some(&(other, _))) => {
                        let other = quoted(&table.names()[other]);
                        format!("{other} and {name} cannot both be {part}")
                    }
                    (None, None) => {
                        cast.push((index, *role));
                        continue;
                    }
                };
                return Err(TableError::invalid(problem));
            }
        }
        Ok(cast)
    }
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Target => "a target",
            Self::Weight => "the weight",
            Self::Group => "the group",
            Self::Task => "the task column",
            Self::Time => "the time",
            Self::Exposure => "the exposure",
            Self::Ignored => "ignored",
            Self::Categorical => "a categorical input",
            Self::Numeric => "a numeric input",
            Self::Text => "an input of text",
        }
    }
}
