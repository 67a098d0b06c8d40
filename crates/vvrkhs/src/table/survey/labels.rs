//! The classes that a target holds.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use crate::table::frame::Field;
use crate::table::lookup::{Lookup, loosen};
use crate::table::written::is_missing;
use crate::table::{Result, TableError, listed, natural_order, quoted};
use crate::{Classes, MultiClassModel};

/// A target with more distinct values than this is no column of labels, and they are not kept.
const MAX_LABELS: usize = 1000;
const MOST_CLASSES: usize = MultiClassModel::MOST_CLASSES;
/// More values than this that hardly repeat are no classes.
const MOST_LONE_CLASSES: usize = 20;

/// The distinct values of a target, with the weight of each. That may be 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Labels(Tally);

impl Labels {
    pub(super) fn of(target: Field<'_>, usable: &[(usize, f64)]) -> Self {
        let mut rows: Vec<_> = (0..target.table.rows()).map(|row| (row, 0.0)).collect();
        usable.iter().for_each(|&(row, weight)| rows[row].1 = weight);
        rows.retain(|&(row, _)| !target.lacks(row, is_missing));
        Self(Tally::of(target, &rows, MAX_LABELS))
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }

    pub(super) fn classes(
        &self,
        (column, rows): (&str, usize),
        positive: Option<&str>,
    ) -> Result<Classes> {
        let refuse = |problem| TableError::invalid(format!("column {} {problem}", quoted(column)));
        let Some(texts) = self.0.texts() else {
            let problem = format!("has over {MAX_LABELS} classes, and the limit is {MOST_CLASSES}");
            return Err(refuse(problem));
        };
        let weighted = texts.iter().filter(|(_, found)| found.weight > 0.0);
        let mut labels: Vec<&str> = weighted.map(|(text, _)| text.as_str()).collect();
        labels.sort_by(|a, b| natural_order(a, b));
        if labels.len() > 2 {
            // `Yes`, `yes` and `no` are two classes, each spelt as it first sorts.
            let mut seen = HashSet::new();
            labels.retain(|label| seen.insert(loosen(label)));
        }
        let lookup = Lookup::new(&labels);
        let weightless = texts.keys().find(|text| lookup.find(text).is_empty());
        Err(refuse(match (&labels[..], weightless) {
            ([negative, last], _) => {
                let classes = Classes::parse(&[negative, last]);
                match positive.map(|label| (label, lookup.only(label))) {
                    None | Some((_, Some(1))) => return Ok(classes),
                    Some((_, Some(_))) => return Ok(classes.swapped()),
                    Some((label, None)) => {
                        format!("has no class {}, only {}", quoted(label), listed(&labels))
                    }
                }
            }
            ([_], Some(other)) => {
                format!("is left with one class, as every row of {} has weight 0", quoted(other))
            }
            ([only], None) => {
                format!("has only one class, {}, and classification needs two", quoted(only))
            }
            (all, _) if all.len() > MOST_CLASSES => {
                format!("has {} classes, and the limit is {MOST_CLASSES}", all.len())
            }
            (all, _) if all.len() > MOST_LONE_CLASSES && 2 * all.len() > rows => {
                format!(
                    "has {} classes in {rows} rows ({}): amounts are for a regression",
                    all.len(),
                    listed(all)
                )
            }
            (all, _) if positive.is_none() => return Ok(Classes::parse(all)),
            (all, _) => format!(
                "has {} classes ({}), and only one of two can be positive",
                all.len(),
                listed(all)
            ),
        }))
    }
}
