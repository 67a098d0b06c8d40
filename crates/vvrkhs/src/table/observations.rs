//! Rows with their targets, for fitting and scoring.

use std::collections::{HashMap, HashSet};

use super::Result;
use super::input::{WeightedRow, tally};
use super::lookup::loosen;
use super::warning::Event;
use super::{Lookup, Schema, Table, TableError, Warnings, cell, listed, quoted};
use crate::{Classes, Data, Label, Matrix};

/// The rows of a table that have a target and a positive weight, as numbers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observations {
    /// The index of each row in the table.
    pub rows: Vec<usize>,
    /// The encoded inputs.
    pub x: Matrix,
    /// A column for each target, with NaN where one is missing. A class is 1 if positive and 0 if not.
    pub y: Matrix,
    /// The weights, if the table has the schema's weight column.
    pub weights: Option<Vec<f64>>,
    /// A number for each row's group, if the table has the schema's group column.
    pub groups: Option<Vec<usize>>,
    /// The index of each row's task, if a column names the tasks.
    pub tasks: Option<Vec<usize>>,
}

impl Observations {
    /// The rows as estimators take them.
    pub fn data(&self) -> Data<'_> {
        let data = if self.y.cols() == 0 {
            Data::unlabelled(&self.x)
        } else {
            Data::new(&self.x, &self.y)
        };
        let data = self.weights.iter().fold(data, |data, weights| data.weights(weights));
        let data = self.groups.iter().fold(data, |data, groups| data.groups(groups));
        self.tasks.iter().fold(data, |data, tasks| data.tasks(tasks))
    }

    /// The observations with these indices. Panics if one is missing, as indexing does.
    pub fn select(&self, indices: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], indices: &[usize]) -> Vec<T> {
            indices.iter().map(|&index| values[index]).collect()
        }
        Self {
            rows: pick(&self.rows, indices),
            x: self.x.select_rows(indices),
            y: self.y.select_rows(indices),
            weights: self.weights.as_deref().map(|weights| pick(weights, indices)),
            groups: self.groups.as_deref().map(|groups| pick(groups, indices)),
            tasks: self.tasks.as_deref().map(|tasks| pick(tasks, indices)),
        }
    }

    /// Whether each row is of the positive class.
    pub fn positives(&self) -> Vec<bool> {
        self.y.as_slice().iter().map(|&class| class == 1.0).collect()
    }
}

impl Schema {
    /// Reads inputs and targets. The target holds the labels of `classes` if they are given, and numbers if not.
    pub fn observations(
        &self,
        table: &Table,
        classes: Option<&Classes>,
        warnings: &mut Warnings,
    ) -> Result<Observations> {
        let (rows, weights): (Vec<usize>, Vec<f64>) =
            usable_rows(self, table, warnings)?.into_iter().unzip();
        let x = self.encode_rows(table, &rows, warnings)?;

        let targets =
            self.targets.iter().map(|name| table.column(name)).collect::<Result<Vec<_>>>()?;
        let labels =
            classes.map(|classes| [classes.negative(), classes.positive()].map(Label::to_string));
        let labels = labels.map(|labels| (Lookup::new(&labels), labels));
        let mut y = Matrix::zeros(rows.len(), targets.len());
        for (index, &row) in rows.iter().enumerate() {
            for (target, y) in targets.iter().zip(y.row_mut(index)) {
                *y = match &labels {
                    None => target.number(row)?.unwrap_or(f64::NAN),
                    Some((lookup, labels)) => match lookup.only(target.text(row)) {
                        Some(class) => class as f64,
                        None => Err(target.refuse(
                            row,
                            &format!("is neither of the classes {}", listed(labels)),
                        ))?,
                    },
                };
            }
        }

        let optional = |name: &Option<String>| table.column(name.as_ref()?).ok();
        let groups = optional(&self.group).map(|column| {
            let mut numbers = HashMap::new();
            let number = |&row: &usize| match (column.text(row), numbers.len()) {
                ("", _) => Err(column.refuse(row, "names no group")),
                (text, next) => Ok(*numbers.entry(text).or_insert(next)),
            };
            rows.iter().map(number).collect::<Result<Vec<_>>>()
        });
        Ok(Observations {
            x,
            y,
            weights: optional(&self.weight).map(|_| weights),
            groups: groups.transpose()?,
            tasks: self
                .tasks
                .as_ref()
                .map(|tasks| tasks.encode(table, rows.iter().copied()))
                .transpose()?,
            rows,
        })
    }

    /// The two classes in the target column. The positive one is `positive`, or else the one that sorts last.
    pub fn classes(&self, table: &Table, positive: Option<&str>) -> Result<Classes> {
        let [target] = &self.targets[..] else {
            return Err(TableError::invalid("classification takes exactly one target"));
        };
        let column = table.column(target)?;
        let rows = usable_rows(self, table, &mut Warnings::new())?;
        let mut labels: Vec<String> =
            tally(column, &rows).into_iter().map(|(label, _)| label).collect();
        if labels.len() > 2 {
            // `Yes`, `yes` and `no` are two classes, each spelt as it first sorts.
            let mut seen = HashSet::new();
            labels.retain(|label| seen.insert(loosen(label)));
        }
        let lookup = Lookup::new(&labels);
        let weightless = (0..table.rows()).map(|row| column.text(row));
        let mut weightless =
            weightless.filter(|text| !cell::is_missing(text) && lookup.find(text).is_empty());
        let problem = match &labels[..] {
            [negative, last] => {
                let classes = Classes::parse(negative, last);
                match positive.map(|label| (label, lookup.only(label))) {
                    None | Some((_, Some(1))) => return Ok(classes),
                    Some((_, Some(_))) => return Ok(classes.swapped()),
                    Some((label, None)) => {
                        format!("has no class {}, only {}", quoted(label), listed(&labels))
                    }
                }
            }
            [only] => match weightless.next() {
                Some(other) => format!(
                    "is left with one class, as every row of {} has weight 0",
                    quoted(other)
                ),
                None => {
                    format!("has only one class, {}, and classification needs two", quoted(only))
                }
            },
            _ => format!(
                "has {} classes ({}), and classification needs exactly two",
                labels.len(),
                listed(&labels)
            ),
        };
        Err(TableError::invalid(format!("column {} {problem}", quoted(target))))
    }
}

/// The rows that have a positive weight and, if there are targets, at least one of them.
pub(super) fn usable_rows(
    schema: &Schema,
    table: &Table,
    warnings: &mut Warnings,
) -> Result<Vec<WeightedRow>> {
    let targets =
        schema.targets.iter().map(|name| table.column(name)).collect::<Result<Vec<_>>>()?;
    let weights = schema.weight.as_ref().and_then(|name| table.column(name).ok());
    let (mut rows, mut without_target) = (Vec::new(), 0);
    for row in 0..table.rows() {
        if !targets.is_empty() && targets.iter().all(|target| cell::is_missing(target.text(row))) {
            without_target += 1;
            continue;
        }
        let weight = weights.map_or(Ok(1.0), |column| {
            let weight = column.number(row)?.filter(|weight| *weight >= 0.0);
            weight.ok_or_else(|| column.refuse(row, "is not a weight, which is a number from 0 up"))
        })?;
        if weight > 0.0 {
            rows.push((row, weight));
        }
    }
    warnings.count(Event::NoTarget, without_target);
    match (rows.len(), table.rows()) {
        (1.., _) => Ok(rows),
        (_, 0) => Err(TableError::invalid("the table has no rows")),
        (_, all) if all == without_target => Err(TableError::invalid(format!(
            "no row has a value under {}",
            listed(&schema.targets)
        ))),
        _ => Err(TableError::invalid("every row has weight 0")),
    }
}
