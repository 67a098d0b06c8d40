//! Which column plays which part.

use super::{Column, Table, TableError, quoted};

/// The part that each named column plays. Every column that has none is an input.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    named: Vec<(String, Role)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Target,
    Weight,
    Group,
    Task,
    Ignored,
    Categorical,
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

    /// Names the column of groups that validation keeps together.
    pub fn group(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Group)
    }

    /// Names the column that says which task each row observes.
    pub fn task(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Task)
    }

    /// Leaves a column out.
    pub fn ignore(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Ignored)
    }

    /// Reads an input as categories, whatever its cells look like.
    pub fn categorical(self, column: impl Into<String>) -> Self {
        self.with(column, Role::Categorical)
    }

    fn with(mut self, column: impl Into<String>, role: Role) -> Self {
        self.named.push((column.into(), role));
        self
    }

    /// Finds the named columns, and checks that the parts agree.
    pub(super) fn cast<'a>(&self, table: &'a Table) -> Result<Vec<(Column<'a>, Role)>, TableError> {
        let mut cast: Vec<(Column<'_>, Role)> = Vec::new();
        for (name, role) in &self.named {
            let column = table.column(name)?;
            let single = matches!(role, Role::Weight | Role::Group | Role::Task);
            for (other, earlier) in &cast {
                let problem = if other.index == column.index && earlier == role {
                    format!("column {} is named twice as {}", quoted(name), role.name())
                } else if other.index == column.index {
                    format!(
                        "column {} cannot be both {} and {}",
                        quoted(name),
                        earlier.name(),
                        role.name()
                    )
                } else if single && earlier == role {
                    format!(
                        "{} and {} cannot both be {}",
                        quoted(other.name()),
                        quoted(name),
                        role.name()
                    )
                } else {
                    continue;
                };
                return Err(TableError::invalid(problem));
            }
            cast.push((column, *role));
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
            Self::Ignored => "ignored",
            Self::Categorical => "a categorical input",
        }
    }
}
