//! The columns that a model was fitted on.

use super::Result;
use super::input::{WeightedRow, tally, warn_of_twins};
use super::observations::usable_rows;
use super::roles::Role;
use super::{Column, Encoding, Input, Lookup, Roles, Table, TableError, Warnings};
use super::{MAX_CELLS, MAX_COLUMNS, MAX_TASKS, listed, quoted};
use crate::Matrix;

/// The names of a model's columns, and how each input becomes numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub(crate) inputs: Vec<Input>,
    pub(crate) targets: Vec<String>,
    pub(crate) tasks: Option<Tasks>,
    pub(crate) weight: Option<String>,
    pub(crate) group: Option<String>,
}

/// The column that names each row's task, and the tasks in the order of the model's outputs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tasks {
    pub(crate) column: String,
    pub(crate) names: Vec<String>,
}

impl Schema {
    /// The schema of a matrix whose columns have names: every input is a number, and none may be missing.
    /// `targets` may be empty.
    pub fn numeric(
        inputs: impl IntoIterator<Item = impl Into<String>>,
        targets: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let number = |name| Input { name, encoding: Encoding::Number { fill: None } };
        let inputs = inputs.into_iter().map(Into::into).map(number).collect();
        Self {
            inputs,
            targets: targets.into_iter().map(Into::into).collect(),
            tasks: None,
            weight: None,
            group: None,
        }
    }

    /// Learns each input's kind and encoding from the rows that have a target and a positive weight.
    ///
    /// An unnamed index, an empty column and a column of identifying text are left out, each with a warning.
    pub fn learn(table: &Table, roles: &Roles, warnings: &mut Warnings) -> Result<Self> {
        let cast = roles.cast(table)?;
        let playing = |role| cast.iter().filter(move |part| part.1 == role).map(|part| part.0);
        let name = |column: Column<'_>| column.name().to_owned();
        let mut schema = Self {
            inputs: Vec::new(),
            targets: playing(Role::Target).map(name).collect(),
            tasks: None,
            weight: playing(Role::Weight).map(name).next(),
            group: playing(Role::Group).map(name).next(),
        };
        // These rows are counted when they are read as observations.
        let rows = usable_rows(&schema, table, &mut Warnings::new())?;
        if let Some(column) = playing(Role::Task).next() {
            if schema.targets.len() != 1 {
                return Err(TableError::invalid("a task column goes with exactly one target"));
            }
            schema.tasks = Some(Tasks::learn(column, &rows, warnings)?);
        }
        for column in (0..table.names.len()).map(|index| Column { table, index }) {
            let role = cast.iter().find(|part| part.0.index == column.index).map(|part| part.1);
            if matches!(role, None | Some(Role::Categorical)) && is_named(column, warnings)? {
                // Later tables are searched by name, so the name must be this column's alone.
                table.column(column.name())?;
                schema.inputs.extend(Input::learn(column, &rows, role.is_some(), warnings)?);
            }
        }
        let problem = match schema.width() {
            0 => format!("no column is left as an input; the columns are {}", listed(&table.names)),
            1..=MAX_COLUMNS => return Ok(schema),
            width => format!(
                "the inputs and their categories make {width} columns, and the limit is {MAX_COLUMNS}"
            ),
        };
        Err(TableError::invalid(problem))
    }

    /// The same schema with other names for the targets.
    pub fn with_targets(self, targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { targets: targets.into_iter().map(Into::into).collect(), ..self }
    }

    /// The input columns, in the model's order.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The names of the target columns.
    pub fn targets(&self) -> &[String] {
        &self.targets
    }

    /// The column that names each row's task.
    pub fn task_column(&self) -> Option<&str> {
        self.tasks.as_ref().map(|tasks| tasks.column.as_str())
    }

    /// The names of the model's outputs: the tasks if a column names them, else the targets.
    pub fn outputs(&self) -> &[String] {
        self.tasks.as_ref().map_or(&self.targets, |tasks| &tasks.names)
    }

    /// The name of each column of the encoded inputs.
    pub fn encoded_names(&self) -> Vec<String> {
        self.inputs.iter().flat_map(Input::encoded_names).collect()
    }

    /// The inputs of every row, as the model takes them. Columns are matched by name, and others are passed over.
    pub fn encode(&self, table: &Table, warnings: &mut Warnings) -> Result<Matrix> {
        self.encode_rows(table, &(0..table.rows()).collect::<Vec<_>>(), warnings)
    }

    /// The index among [`outputs`](Self::outputs) of every row's task, if a column names the tasks.
    pub fn encode_tasks(&self, table: &Table) -> Result<Option<Vec<usize>>> {
        self.tasks.as_ref().map(|tasks| tasks.encode(table, 0..table.rows())).transpose()
    }

    pub(crate) fn width(&self) -> usize {
        self.inputs.iter().map(Input::width).sum()
    }

    pub(super) fn encode_rows(
        &self,
        table: &Table,
        rows: &[usize],
        warnings: &mut Warnings,
    ) -> Result<Matrix> {
        let width = self.width();
        if rows.len().saturating_mul(width) > MAX_CELLS {
            let problem = format!(
                "{} rows of {width} numbers pass the limit of {MAX_CELLS} in all",
                rows.len()
            );
            return Err(TableError::invalid(problem));
        }
        let columns = self
            .inputs
            .iter()
            .map(|input| table.column(&input.name))
            .collect::<Result<Vec<_>>>()?;
        // A loose match must not let one column stand in for a missing one, as `x` would for `X`.
        let mut readers = vec![None; table.names.len()];
        for (input, column) in self.inputs.iter().zip(&columns) {
            if let Some(other) = readers[column.index].replace(&input.name) {
                let problem = format!(
                    "the model needs both {} and {} as columns",
                    quoted(other),
                    quoted(&input.name)
                );
                return Err(TableError::invalid(problem));
            }
        }
        let mut numbers = Matrix::zeros(rows.len(), width);
        let mut start = 0;
        for (input, column) in self.inputs.iter().zip(columns) {
            let end = start + input.width();
            let slices =
                numbers.as_mut_slice().chunks_exact_mut(width).map(|row| &mut row[start..end]);
            input.encode(column, rows.iter().copied().zip(slices), warnings)?;
            start = end;
        }
        Ok(numbers)
    }
}

/// False for the index that R and pandas write first, and for the empty column that a trailing delimiter makes.
fn is_named(column: Column<'_>, warnings: &mut Warnings) -> Result<bool> {
    let name = column.name();
    if !name.is_empty() && name != "...1" && !name.starts_with("Unnamed: ") {
        return Ok(true);
    }
    if (0..column.table.rows()).all(|row| column.text(row).is_empty()) {
        return Ok(false);
    }
    if column.index > 0 && name.is_empty() {
        return Err(TableError::invalid(format!(
            "column {} has values, but no name in the header",
            column.index + 1
        )));
    }
    warnings.note(format!(
        "column {} has no name, so it is taken for an index and left out",
        column.index + 1
    ));
    Ok(false)
}

impl Tasks {
    fn learn(column: Column<'_>, rows: &[WeightedRow], warnings: &mut Warnings) -> Result<Self> {
        let names: Vec<_> = tally(column, rows).into_iter().map(|(name, _)| name).collect();
        if names.len() > MAX_TASKS {
            let name = quoted(column.name());
            return Err(TableError::invalid(format!(
                "{name} names {} tasks, and the limit is {MAX_TASKS}",
                names.len()
            )));
        }
        warn_of_twins(column, &names, warnings);
        Ok(Self { column: column.name().to_owned(), names })
    }

    pub(super) fn encode(
        &self,
        table: &Table,
        rows: impl Iterator<Item = usize>,
    ) -> Result<Vec<usize>> {
        let (column, lookup) = (table.column(&self.column)?, Lookup::new(&self.names));
        let unknown =
            |row| column.refuse(row, &format!("is none of the tasks {}", listed(&self.names)));
        rows.map(|row| lookup.only(column.text(row)).ok_or_else(|| unknown(row))).collect()
    }
}
