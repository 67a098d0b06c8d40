//! Which rows take part in a fit.

use serde::{Deserialize, Serialize};

use super::frame::Field;
use super::parser::Parser;
use super::{Result, Table, TableError, Warnings, listed};

/// A row of the table that takes part in a fit, and its weight.
pub(super) type WeightedRow = (usize, f64);

/// How many rows there were, and what became of them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct RowCounts {
    pub(super) all: usize,
    pub(super) without_target: usize,
    pub(super) usable: usize,
}

/// Where the rows' weights are.
#[derive(Clone, Copy)]
pub(super) enum Weights<'a> {
    Equal,
    Column(&'a Parser<'a>),
    /// Beside the table, one for each row.
    Given(&'a [f64]),
}

/// The rows that have a positive weight and, if there are targets, one that `is_mark` does not call missing.
pub(super) fn usable_rows(
    table: &Table,
    targets: &[Field<'_>],
    is_mark: fn(&str) -> bool,
    weights: Weights<'_>,
) -> Result<(Vec<WeightedRow>, RowCounts)> {
    let (mut rows, mut without_target) = (Vec::new(), 0);
    for row in 0..table.rows() {
        if !targets.is_empty() && targets.iter().all(|target| target.lacks(row, is_mark)) {
            without_target += 1;
            continue;
        }
        let weight = match weights {
            Weights::Equal => 1.0,
            Weights::Given(weights) => weights[row],
            Weights::Column(cells) => match cells.value(row, &mut Warnings::new())? {
                weight if weight >= 0.0 => weight,
                _ => return Err(cells.refuse(row, "is not a weight, which is a number from 0 up")),
            },
        };
        if weight > 0.0 {
            rows.push((row, weight));
        }
    }
    let counts = RowCounts { all: table.rows(), without_target, usable: rows.len() };
    Ok((rows, counts))
}

impl RowCounts {
    pub(super) fn merge(&mut self, other: Self) {
        self.all += other.all;
        self.without_target += other.without_target;
        self.usable += other.usable;
    }

    /// Says why, if no row is usable.
    pub(super) fn require_some(self, targets: &[impl AsRef<str>]) -> Result<()> {
        let problem = match self {
            Self { usable: 1.., .. } => return Ok(()),
            Self { all: 0, .. } => "the table has no rows".into(),
            _ if self.all == self.without_target => {
                format!("no row has a value under {}", listed(targets))
            }
            _ => "every row has weight 0".into(),
        };
        Err(TableError::invalid(problem))
    }
}
