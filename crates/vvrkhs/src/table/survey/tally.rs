//! A column's distinct texts.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use vvrkhs_solvers::internal::SHARED_BY;

use crate::table::frame::Field;
use crate::table::lookup::Lookup;
use crate::table::usable::WeightedRow;
use crate::table::{Warnings, natural_order, quoted};

/// The rows that hold one text.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Occurrences {
    pub(super) rows: usize,
    pub(super) weight: f64,
}

impl Occurrences {
    fn add(&mut self, other: Self) {
        self.rows += other.rows;
        self.weight += other.weight;
    }
}

/// The distinct texts in these rows but the empty one, or `None` once there are more than `most`.
pub(super) fn distinct<'a>(
    field: Field<'a>,
    rows: &[WeightedRow],
    most: usize,
) -> Option<HashMap<Cow<'a, str>, Occurrences>> {
    let mut found: HashMap<_, Occurrences> = HashMap::new();
    for &(row, weight) in rows {
        let text = field.text(row);
        if !text.is_empty() {
            found.entry(text).or_default().add(Occurrences { rows: 1, weight });
        }
        if found.len() > most {
            return None;
        }
    }
    Some(found)
}

/// Distinct texts, which are forgotten if they grow too many.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tally {
    texts: Option<BTreeMap<String, Occurrences>>,
    most: usize,
}

impl Tally {
    pub(super) fn new(texts: Option<HashMap<Cow<'_, str>, Occurrences>>, most: usize) -> Self {
        let owned = |texts: HashMap<Cow<'_, str>, _>| {
            texts.into_iter().map(|(text, found)| (text.into_owned(), found)).collect()
        };
        Self { texts: texts.filter(|texts| texts.len() <= most).map(owned), most }
    }

    pub(super) fn of(field: Field<'_>, rows: &[WeightedRow], most: usize) -> Self {
        Self::new(distinct(field, rows, most), most)
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.texts = self.texts.take().zip(other.texts).and_then(|(mut ours, theirs)| {
            theirs.into_iter().for_each(|(text, found)| ours.entry(text).or_default().add(found));
            (ours.len() <= self.most).then_some(ours)
        });
    }

    pub(super) fn forget(&mut self) {
        self.texts = None;
    }

    pub(super) fn texts(&self) -> Option<&BTreeMap<String, Occurrences>> {
        self.texts.as_ref()
    }

    /// The shares of the texts that several rows share. There are none once the texts are forgotten.
    pub(super) fn shares_of_repeats(&self) -> Vec<(String, f64)> {
        let repeats =
            |text: &String| self.texts.as_ref().is_some_and(|all| all[text].rows >= SHARED_BY);
        self.shares().into_iter().flatten().filter(|(text, _)| repeats(text)).collect()
    }

    /// How many texts occur once.
    pub(super) fn singletons(&self) -> usize {
        self.texts.iter().flatten().filter(|(_, found)| found.rows == 1).count()
    }

    /// How many rows pass between new texts, by the Good–Turing estimate.
    pub(super) fn rows_per_novelty(&self) -> f64 {
        let rows: usize = self.texts.iter().flatten().map(|(_, found)| found.rows).sum();
        rows as f64 / (1 + self.singletons()) as f64
    }

    /// Each text with its share of the weight, in an order that depends on the texts alone.
    pub(super) fn shares(&self) -> Option<Vec<(String, f64)>> {
        let texts = self.texts.as_ref()?;
        let total: f64 = texts.values().map(|found| found.weight).sum();
        let share = |(text, found): (&String, &Occurrences)| (text.clone(), found.weight / total);
        let mut shares: Vec<_> = texts.iter().map(share).collect();
        shares.sort_by(|a, b| natural_order(&a.0, &b.0));
        Some(shares)
    }
}

/// Points out two of the names that are probably one.
pub(super) fn warn_of_twins(column: &str, shares: &[(String, f64)], warnings: &mut Warnings) {
    if let Some((first, second)) = Lookup::new(shares.iter().map(|(name, _)| name)).twins() {
        let [first, second] = [first, second].map(|index| quoted(&shares[index].0));
        warnings.remark(column, format!("has both {first} and {second}, which are kept apart"));
    }
}
