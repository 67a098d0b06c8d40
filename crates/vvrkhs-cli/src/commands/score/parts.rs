//! The rows of a score, divided by a column.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Serialize;
use vvrkhs::Model;
use vvrkhs::internal::Figures;
use vvrkhs::table::{Representation, Roles, Survey, Table, Warnings};

use crate::dataset::Dataset;

/// Numbers or dates with more values than this are cut into so many ranges, of about as many rows each.
const MOST_VALUES: usize = 24;
const RANGES: usize = 5;
const MOST_PARTS: usize = 10_000;

#[derive(Serialize)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) rows: usize,
    #[serde(flatten)]
    pub(super) figures: Figures,
}

pub(super) fn scored(
    model: &Model,
    data: &Dataset,
    column: &str,
    thetas: &[f64],
) -> Result<Vec<Part>> {
    let table = data.reader.table();
    let texts = Vec::from_iter(table.cells(column).map_err(|error| data.reader.blame(error))?);
    let texts: Vec<&str> = data.seen.rows.iter().map(|&row| texts[row]).collect();
    let parts = match amounts(table, column) {
        Some(amounts) => {
            by_amount(&texts, &Vec::from_iter(data.seen.rows.iter().map(|&row| amounts[row])))
        }
        None => by_text(&texts),
    };
    if parts.len() > MOST_PARTS {
        bail!("--by {column} makes {} parts, and the limit is {MOST_PARTS}", parts.len());
    }
    let score = |(name, rows): (String, Vec<usize>)| {
        let score = model.score(&data.seen.select(&rows), &data.schema, thetas);
        let name = if name.is_empty() { "(none)".into() } else { name };
        Ok(Part {
            name,
            rows: rows.len(),
            figures: score.map_err(|error| data.blame(error))?.figures,
        })
    };
    parts.into_iter().map(score).collect()
}

/// The column's numbers or dates, if a fit would read it so.
fn amounts(table: &Table, column: &str) -> Option<Vec<f64>> {
    let own = &table.names()[*table.positions(column).first()?];
    let others = table.names().iter().filter(|name| *name != own).fold(Roles::new(), Roles::ignore);
    let schema = Survey::of(table, &others)
        .ok()?
        .schema(Representation::Codes, &mut Warnings::new())
        .ok()?;
    if schema.inputs()[0].labels().is_some() {
        return None;
    }
    Some(schema.encode(table, &mut Warnings::new()).ok()?.into_vec())
}

fn by_text(texts: &[&str]) -> Vec<(String, Vec<usize>)> {
    let mut parts: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    texts.iter().enumerate().for_each(|(row, text)| parts.entry(text).or_default().push(row));
    parts.into_iter().map(|(name, rows)| (name.into(), rows)).collect()
}

/// Equal amounts stay together, and gaps come last.
fn by_amount(texts: &[&str], amounts: &[f64]) -> Vec<(String, Vec<usize>)> {
    let (gaps, mut rows): (Vec<usize>, Vec<usize>) =
        (0..amounts.len()).partition(|&row| amounts[row].is_nan());
    rows.sort_by(|&a, &b| amounts[a].total_cmp(&amounts[b]));
    let runs: Vec<&[usize]> = rows.chunk_by(|&a, &b| amounts[a] == amounts[b]).collect();
    let (mut ranges, mut passed): (BTreeMap<usize, Vec<usize>>, _) = (BTreeMap::new(), 0);
    for run in &runs {
        let middle = RANGES * (passed + run.len() / 2) / rows.len();
        ranges
            .entry(if runs.len() > MOST_VALUES { middle } else { passed })
            .or_default()
            .extend(*run);
        passed += run.len();
    }
    let named = |rows: Vec<usize>| {
        let (first, last) = (rows[0], rows[rows.len() - 1]);
        let is_one = amounts[first] == amounts[last];
        (
            if is_one {
                texts[first].into()
            } else {
                format!("{} to {}", texts[first], texts[last])
            },
            rows,
        )
    };
    ranges
        .into_values()
        .map(named)
        .chain((!gaps.is_empty()).then(|| (String::new(), gaps)))
        .collect()
}
