//! Rows with their targets, for fitting and scoring.

use std::collections::HashMap;

use vvrkhs_kernels::ColumnKind;

use super::frame::Field;
use super::lookup::Lookup;
use super::parser::Parser;
use super::usable::{RowCounts, Weights, usable_rows};
use super::warning::Event;
use super::written::{Quantity, is_gap, is_missing};
use super::{Representation, Result, Schema, Table, Warnings, listed};
use crate::{Classes, Data, Label, Matrix, WeightKind};

/// One label in so many may be none of the classes.
const MOST_UNSEEN: usize = 4;

/// The rows of a table that have a target and a positive weight, as numbers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observations {
    /// The index of each row in the table.
    pub rows: Vec<usize>,
    /// The encoded inputs.
    pub x: Matrix,
    /// A column for each target, with NaN where one is missing. A class is its number, which of two is 1 for the positive.
    /// A label that is none of the classes has the number after the last.
    pub y: Matrix,
    /// The weights, if the table has the schema's weight column.
    pub weights: Option<Vec<f64>>,
    /// What they stand for.
    pub weight_kind: WeightKind,
    /// The column of `x` that is time, if one is.
    pub time: Option<usize>,
    /// The column of `x` that is the exposure, if one is.
    pub exposure: Option<usize>,
    /// A number for each row's group, if the table has the schema's group column.
    pub groups: Option<Vec<usize>>,
    /// The index of each row's task, if a column names the tasks.
    pub tasks: Option<Vec<usize>>,
    /// The kind of each column of `x`, if it holds codes and gaps.
    pub kinds: Option<Vec<ColumnKind>>,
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
        let data = self.time.into_iter().fold(data.weight_kind(self.weight_kind), Data::time);
        let data = self.exposure.into_iter().fold(data, Data::exposure);
        let data = self.groups.iter().fold(data, |data, groups| data.groups(groups));
        let data = self.kinds.iter().fold(data, |data, kinds| data.kinds(kinds));
        self.tasks.iter().fold(data, |data, tasks| data.tasks(tasks))
    }

    /// The weights for a score, in which precisions have no part.
    #[doc(hidden)]
    pub fn frequencies(&self) -> Option<&[f64]> {
        self.weights.as_deref().filter(|_| self.weight_kind != WeightKind::Precisions)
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
            kinds: self.kinds.clone(),
            ..*self
        }
    }

    /// Adds the rows of a later [batch](Schema::batch). Panics if its columns are others.
    #[doc(hidden)]
    pub fn append(&mut self, more: Self) {
        fn join<T>(ours: &mut Option<Vec<T>>, more: Option<Vec<T>>) {
            ours.iter_mut().zip(more).for_each(|(ours, more)| ours.extend(more));
        }
        for (ours, more) in [(&mut self.x, more.x), (&mut self.y, more.y)] {
            let (rows, columns) = (ours.rows() + more.rows(), ours.cols());
            let mut cells = std::mem::replace(ours, Matrix::zeros(0, 0)).into_vec();
            cells.extend(more.into_vec());
            *ours = Matrix::new(rows, columns, cells).expect("batches with the same columns");
        }
        self.rows.extend(more.rows);
        join(&mut self.weights, more.weights);
        join(&mut self.groups, more.groups);
        join(&mut self.tasks, more.tasks);
    }

    /// The rows that observe this target, with it alone.
    #[doc(hidden)]
    pub fn of_target(&self, target: usize) -> Self {
        let rows = self.select(&Vec::from_iter(
            (0..self.y.rows()).filter(|&row| !self.y[(row, target)].is_nan()),
        ));
        Self { y: Matrix::from_column(rows.y.column(target)), ..rows }
    }

    /// The number of each row's class.
    pub fn classes(&self) -> Vec<usize> {
        self.y.as_slice().iter().map(|&class| class as usize).collect()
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
        let (mut observations, counts) = self.read(table, classes, warnings)?;
        counts.require_some(&self.targets)?;
        let mut numbers = HashMap::new();
        for group in observations.groups.iter_mut().flatten() {
            let next = numbers.len();
            *group = *numbers.entry(*group).or_insert(next);
        }
        Ok(Observations { x: self.expand(observations.x)?, ..observations })
    }

    /// The [`observations`](Self::observations) in a part of a table. There may be none, and a group has the same
    /// number in every part, whatever the order of the rows.
    pub fn batch(
        &self,
        table: &Table,
        classes: Option<&Classes>,
        warnings: &mut Warnings,
    ) -> Result<Observations> {
        let observations = self.coded_batch(table, classes, warnings)?;
        Ok(Observations { x: self.expand(observations.x)?, ..observations })
    }

    /// A [`batch`](Self::batch) whose inputs are still to be [expanded](Self::expand).
    #[doc(hidden)]
    pub fn coded_batch(
        &self,
        table: &Table,
        classes: Option<&Classes>,
        warnings: &mut Warnings,
    ) -> Result<Observations> {
        Ok(self.read(table, classes, warnings)?.0)
    }

    fn read(
        &self,
        table: &Table,
        classes: Option<&Classes>,
        warnings: &mut Warnings,
    ) -> Result<(Observations, RowCounts)> {
        let targets =
            self.targets.iter().map(|name| table.field(name)).collect::<Result<Vec<_>>>()?;
        let numbers =
            |name: &str, field| Parser::new(field, Quantity::Number, name, &self.notations);
        let weight_parser =
            self.weight.as_ref().and_then(|name| Some(numbers(name, table.field(name).ok()?)));
        let weight_parser = weight_parser.transpose()?;
        let is_mark = if classes.is_some() { is_missing } else { is_gap };
        let weights = weight_parser.as_ref().map_or(Weights::Equal, Weights::Column);
        let (rows, counts) = usable_rows(table, &targets, is_mark, weights)?;
        warnings.count(Event::NoTarget, counts.without_target);
        let (rows, weights): (Vec<usize>, Vec<f64>) = rows.into_iter().unzip();

        let x = self.code(table, &rows, warnings)?;
        let mut y = Matrix::zeros(rows.len(), targets.len());
        for (column, (name, &target)) in self.targets.iter().zip(&targets).enumerate() {
            let events = self.events.as_ref().filter(|_| column == 1);
            let values = match (classes, events) {
                (_, Some(events)) => events.numbers(target, &rows)?,
                (Some(classes), None) => class_numbers(target, classes, &rows, warnings)?,
                (None, None) => {
                    let parser = numbers(name, target)?;
                    rows.iter().map(|&row| parser.value(row, warnings)).collect::<Result<_>>()?
                }
            };
            values.into_iter().enumerate().for_each(|(row, value)| y.row_mut(row)[column] = value);
        }
        let groups = self.group.as_ref().and_then(|name| table.field(name).ok());
        let tasks = self.tasks.as_ref().map(|tasks| tasks.encode(table, rows.iter().copied()));
        let observations = Observations {
            x,
            y,
            weights: weight_parser.map(|_| weights),
            weight_kind: self.weight_kind,
            time: self.time_column(),
            exposure: self.exposure_column(),
            groups: groups.map(|field| group_numbers(field, &rows)).transpose()?,
            tasks: tasks.transpose()?,
            kinds: (self.representation() == Representation::Codes).then(|| self.kinds()),
            rows,
        };
        Ok((observations, counts))
    }
}

/// A few labels may be new. If many are, it is the wrong column or another spelling.
fn class_numbers(
    target: Field<'_>,
    classes: &Classes,
    rows: &[usize],
    warnings: &mut Warnings,
) -> Result<Vec<f64>> {
    let labels = Vec::from_iter(classes.labels().iter().map(Label::to_string));
    let (lookup, none) = (Lookup::new(&labels), if labels.len() == 2 { "neither" } else { "none" });
    let found = Vec::from_iter(rows.iter().map(|&row| lookup.only(&target.text(row))));
    if let Some(first) = found.iter().position(Option::is_none) {
        let unseen = found.iter().filter(|class| class.is_none()).count();
        if MOST_UNSEEN * unseen > rows.len() {
            return Err(target
                .refuse(rows[first], &format!("is {none} of the classes {}", listed(&labels))));
        }
        warnings
            .count(Event::UnseenLabel { example: target.text(rows[first]).into_owned() }, unseen);
    }
    Ok(found.into_iter().map(|class| class.unwrap_or(labels.len()) as f64).collect())
}

/// The FNV-1a hash of each name, cut to the 52 bits that travel unchanged between shards.
/// Should two groups ever share a number, validation only keeps them together.
fn group_numbers(field: Field<'_>, rows: &[usize]) -> Result<Vec<usize>> {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let number = |&row: &usize| match &*field.text(row) {
        "" => Err(field.refuse(row, "names no group")),
        name => Ok((name.bytes().fold(0xcbf2_9ce4_8422_2325, mix) >> 12) as usize),
    };
    rows.iter().map(number).collect()
}
