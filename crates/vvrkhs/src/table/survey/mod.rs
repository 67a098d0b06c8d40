//! Learns a schema from a table, whole or in parts.

mod excerpts;
mod histogram;
mod inputs;
mod labels;
mod profile;
mod tally;
mod values;

use serde::{Deserialize, Serialize};
use vvrkhs_solvers::internal::FEW_GAPS;

use super::frame::Field;
use super::notation::{Dialect, Notation};
use super::parser::Parser;
use super::roles::Role;
use super::schema::Tasks;
use super::text::most_topics;
use super::usable::{RowCounts, Weights, usable_rows};
use super::written::{Quantity, is_missing};
use super::{MAX_COLUMN_BYTES, MAX_COLUMNS, MAX_TASKS, listed, quoted, stored};
use super::{Representation, Result, Roles, Schema, Table, TableError, Warnings};
use crate::{Classes, WeightKind};
use inputs::Settler;
use labels::Labels;
use profile::{Kind, Profile};
use tally::warn_of_twins;
use values::Habits;

/// All that a [`Schema`] is learned from, in memory that does not grow with the rows.
///
/// The surveys of a table's parts [`merge`](Self::merge) into that of the whole, however its rows are ordered or divided.
#[derive(Clone, Debug)]
pub struct Survey(Findings);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Findings {
    names: Vec<String>,
    cast: Vec<(usize, Role)>,
    weight_kind: WeightKind,
    dialect: Dialect,
    rows: RowCounts,
    profiles: Vec<Profile>,
    /// If there is exactly one target.
    labels: Option<Labels>,
}

impl Survey {
    /// Looks at the rows that have a target and a positive weight. There need not be any.
    pub fn of(table: &Table, roles: &Roles) -> Result<Self> {
        Self::weighted(table, roles, None)
    }

    /// The same, with any weights that come apart from the table. Panics unless there is one for each row.
    #[doc(hidden)]
    pub fn weighted(table: &Table, roles: &Roles, given: Option<&[f64]>) -> Result<Self> {
        let cast = roles.cast(table)?;
        let fields = |role| playing(&cast, role).map(|index| Field { table, index });
        let targets: Vec<_> = fields(Role::Target).collect();
        let column = fields(Role::Weight).next().map(Parser::provisional);
        let weights = given.map(Weights::Given).or(column.as_ref().map(Weights::Column));
        let (usable, rows) =
            usable_rows(table, &targets, is_missing, weights.unwrap_or(Weights::Equal))?;
        let parts = role_of_each(&cast, table.names().len());
        for field in table.fields().filter(|field| may_be_text(parts[field.index])) {
            usable.iter().try_for_each(|&(row, _)| field.check_length(row))?;
        }
        let profile = |field: Field<'_>| Profile::of(field, &usable, parts[field.index]);
        let survey = Self(Findings {
            names: table.names().to_vec(),
            weight_kind: roles.weight_kind,
            dialect: table.dialect,
            rows,
            profiles: table.fields().map(profile).collect(),
            labels: if let [target] = targets[..] {
                Some(Labels::of(target, &usable))
            } else {
                None
            },
            cast,
        });
        survey.check_size()?;
        Ok(survey)
    }

    /// Adds the survey of another part of the table, which has the same columns and roles.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        let (ours, theirs) = (&mut self.0, other.0);
        if (&ours.names, &ours.cast) != (&theirs.names, &theirs.cast) {
            return Err(TableError::invalid(format!(
                "the parts of the table differ in their columns or roles: one has {}, and another {}",
                listed(&ours.names),
                listed(&theirs.names)
            )));
        }
        ours.rows.merge(theirs.rows);
        ours.profiles.iter_mut().zip(theirs.profiles).for_each(|(ours, theirs)| ours.merge(theirs));
        ours.labels.iter_mut().zip(theirs.labels).for_each(|(ours, theirs)| ours.merge(theirs));
        self.check_size()
    }

    /// Refuses too much free text as soon as it has been met.
    fn check_size(&self) -> Result<()> {
        let Findings { names, cast, profiles, .. } = &self.0;
        for (index, role) in role_of_each(cast, names.len()).into_iter().enumerate() {
            let (name, profile) = (&names[index], &profiles[index]);
            if profile.excerpts.bytes > MAX_COLUMN_BYTES
                && may_be_text(role)
                && matches!(kind(name, profile, role), Kind::Text { .. })
            {
                let problem = format!("has over {MAX_COLUMN_BYTES} bytes of text, the limit");
                return Err(TableError::UnusableInput { column: name.clone(), problem });
            }
        }
        Ok(())
    }

    /// The number of rows in the table.
    pub fn rows(&self) -> usize {
        self.0.rows.all
    }

    /// The number of rows that have a target and a positive weight.
    pub fn usable_rows(&self) -> usize {
        self.0.rows.usable
    }

    /// Decides each input's kind and encoding. A cell that does not fit them is an error when it is encoded.
    ///
    /// An index, an empty column and a column of identifiers are left out, each with a warning.
    pub fn schema(
        &self,
        representation: Representation,
        warnings: &mut Warnings,
    ) -> Result<Schema> {
        let Findings { names, cast, dialect, rows, profiles, .. } = &self.0;
        let named = |role| playing(cast, role).map(|index| names[index].clone());
        let mut schema = Schema::numeric([""; 0], named(Role::Target));
        rows.require_some(&schema.targets)?;
        (schema.weight, schema.group) = (named(Role::Weight).next(), named(Role::Group).next());
        schema.weight_kind = self.0.weight_kind;
        if let Some(index) = playing(cast, Role::Task).next() {
            if schema.targets.len() != 1 {
                return Err(TableError::invalid("a task column goes with exactly one target"));
            }
            schema.tasks = Some(tasks(&names[index], &profiles[index], warnings)?);
        }
        let habits = [
            Habits::of(profiles.iter().map(|column| &column.numbers), Quantity::Number, *dialect),
            Habits::of(profiles.iter().map(|column| &column.dates), Quantity::Date, *dialect),
        ];
        let roles = role_of_each(cast, names.len());
        let kinds =
            Vec::from_iter((0..names.len()).map(|k| kind(&names[k], &profiles[k], roles[k])));
        let is_text = |&k: &usize| may_be_text(roles[k]) && matches!(kinds[k], Kind::Text { .. });
        let most_topics = most_topics((0..names.len()).filter(is_text).count());
        let settler = Settler { habits: &habits, representation, most_topics };
        let header = Table::new(names)?;
        for (index, (role, kind)) in roles.into_iter().zip(kinds).enumerate() {
            let (name, profile) = (&names[index], &profiles[index]);
            let notation = match role {
                Some(Role::Ignored | Role::Group | Role::Task) => continue,
                // A stated kernel learns no series, and a model cannot hold every number of them.
                _ if schema.group.as_ref() == Some(name)
                    && (representation != Representation::Codes
                        || profile.tally.texts().is_none()) =>
                {
                    continue;
                }
                Some(Role::Target | Role::Weight) => profile.numbers.settle(name, &habits[0])?.0,
                None if !is_offered(index, name, profile, warnings)? => continue,
                None
                | Some(
                    Role::Categorical | Role::Numeric | Role::Text | Role::Time | Role::Exposure,
                ) => {
                    let Some((mut input, notation)) =
                        settler.input(name, profile, (role, kind), warnings)?
                    else {
                        continue;
                    };
                    // Later tables are searched by name, so the name must be this column's alone.
                    header.field(name)?;
                    schema.time =
                        schema.time.or((role == Some(Role::Time)).then_some(schema.inputs.len()));
                    schema.exposure = schema
                        .exposure
                        .or((role == Some(Role::Exposure)).then_some(schema.inputs.len()));
                    input.has_few_gaps =
                        rows.usable.saturating_sub(profile.filled_cells()) < FEW_GAPS;
                    schema.inputs.push(input);
                    notation
                }
            };
            if notation != Notation::default() {
                schema.notations.insert(name.clone(), notation);
            }
        }
        check_width(&schema, names)?;
        Ok(schema)
    }

    /// The classes in the target column, sorted. Of two, the positive one is `positive`, or else the one that sorts last.
    pub fn classes(&self, positive: Option<&str>) -> Result<Classes> {
        let Findings { names, cast, rows, labels, .. } = &self.0;
        let (Some(labels), Some(target)) = (labels, playing(cast, Role::Target).next()) else {
            return Err(TableError::invalid("classification takes exactly one target"));
        };
        rows.require_some(&names[target..=target])?;
        labels.classes((&names[target], rows.usable), positive)
    }

    /// The survey, to be sent to another process of the same version.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        stored::to_bytes(&self.0)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        stored::from_bytes(bytes).map(Self)
    }
}

fn playing(cast: &[(usize, Role)], role: Role) -> impl Iterator<Item = usize> {
    cast.iter().filter(move |(_, part)| *part == role).map(|(index, _)| *index)
}

fn role_of_each(cast: &[(usize, Role)], columns: usize) -> Vec<Option<Role>> {
    let mut roles = vec![None; columns];
    // In time the same groups come again, so the group names a series.
    let has_time = playing(cast, Role::Time).next().is_some();
    for &(index, role) in cast {
        roles[index] = Some(if role == Role::Group && has_time { Role::Categorical } else { role });
    }
    roles
}

fn may_be_text(role: Option<Role>) -> bool {
    matches!(role, None | Some(Role::Text))
}

fn kind<'a>(name: &str, profile: &'a Profile, role: Option<Role>) -> Kind<'a> {
    match role {
        Some(Role::Numeric | Role::Exposure) => Kind::Number,
        Some(Role::Text) if profile.excerpts.bytes > 0 => Kind::Text { hardly_repeats: false },
        _ => profile.kind(name),
    }
}

fn tasks(column: &str, profile: &Profile, warnings: &mut Warnings) -> Result<Tasks> {
    let Some(shares) = profile.tally.shares().filter(|shares| shares.len() <= MAX_TASKS) else {
        let problem = format!("{} names more than {MAX_TASKS} tasks, the limit", quoted(column));
        return Err(TableError::invalid(problem));
    };
    warn_of_twins(column, &shares, warnings);
    Ok(Tasks { column: column.into(), names: shares.into_iter().map(|(name, _)| name).collect() })
}

/// False for a column that was set aside, for the index that R and pandas write first, and for the empty column that a
/// trailing delimiter makes.
fn is_offered(
    index: usize,
    name: &str,
    profile: &Profile,
    warnings: &mut Warnings,
) -> Result<bool> {
    if let Some(reason) = &profile.aside {
        warnings.remark(name, format!("{reason}, and is left out"));
        return Ok(false);
    }
    if !name.is_empty() && name != "...1" && !name.starts_with("Unnamed: ") {
        return Ok(true);
    }
    let position = index + 1;
    if profile.is_used && index > 0 && name.is_empty() {
        let problem = format!("column {position} has values, but no name in the header");
        return Err(TableError::invalid(problem));
    }
    if profile.is_used {
        warnings.note(format!(
            "column {position} has no name, so it is taken for an index and left out"
        ));
    }
    Ok(false)
}

fn check_width(schema: &Schema, names: &[String]) -> Result<()> {
    let Some(widest) = schema.inputs.iter().max_by_key(|input| input.width()) else {
        let problem = format!("no column is left as an input; the columns are {}", listed(names));
        return Err(TableError::invalid(problem));
    };
    if schema.width() <= MAX_COLUMNS {
        return Ok(());
    }
    let problem = format!(
        "has {} categories. These settings need a column for each, and the limit is {MAX_COLUMNS} in all",
        widest.width()
    );
    Err(TableError::UnusableInput { column: widest.name.clone(), problem })
}
