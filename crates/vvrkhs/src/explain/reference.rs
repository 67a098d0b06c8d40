//! The rows that explanations are relative to.

use std::collections::BTreeMap;

use crate::itl::shard::Shards;
use crate::kernels::internal::check;
use crate::kernels::internal::random::Random;
use crate::solvers::internal::{Intake, Sample};
use crate::table::Schema;
use crate::{Context, Data, Matrix, MatrixView, Model, Result};

/// They fix an importance to about 5% of itself.
const ROWS: usize = 256;
/// The rows among which they are drawn by weight.
const CANDIDATES: usize = 1000;

/// Up to 256 rows that stand for these, by their weights. They do not depend on the order of a small table's rows.
pub fn reference_rows(data: Data<'_>) -> Result<Matrix> {
    Ok(by_weight(intake().read(data, &Context::new())?.sample))
}

/// The same of rows that live elsewhere.
pub fn reference_of_shards(shards: &dyn Shards) -> Result<Matrix> {
    Ok(by_weight(intake().read_shards(shards, &Context::new())?.sample))
}

fn intake() -> Intake<'static> {
    let mut intake = Intake::unlabelled();
    intake.most_rows = CANDIDATES;
    intake
}

fn by_weight(sample: Sample) -> Matrix {
    let sample = sample.into_distribution();
    let (count, total) = (sample.rows().min(ROWS), sample.total_weight());
    let (mut rows, mut below) = (Vec::new(), 0.0);
    // Shuffled, since even steps through a sorted grid of inputs could keep to a few of its lines.
    for row in Random::new(0).permutation(sample.rows()) {
        below += sample.weights[row];
        rows.resize((below / total * count as f64).round() as usize, row);
    }
    sample.x.select_rows(&rows)
}

pub(super) fn thinned(rows: MatrixView<'_>) -> Matrix {
    rows.select_rows(&Random::new(0).subset(rows.rows(), ROWS))
}

pub(crate) fn check(model: &Model, rows: &Matrix) -> Result<()> {
    check::count("the number of reference rows", rows.rows(), 1, usize::MAX)?;
    check::size("the number of their columns", rows.cols(), model.columns(), "the model's")
}

/// The distinct encodings of one input in these rows, each with a row that has it and their number, the commonest first.
pub(super) fn by_frequency(rows: &Matrix, place: std::ops::Range<usize>) -> Vec<(usize, usize)> {
    let mut found: BTreeMap<Vec<u64>, (usize, usize)> = BTreeMap::new();
    for (row, cells) in rows.iter_rows().enumerate() {
        found
            .entry(cells[place.clone()].iter().map(|cell| cell.to_bits()).collect())
            .or_insert((row, 0))
            .1 += 1;
    }
    let mut found = Vec::from_iter(found.into_values());
    found.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    found
}

/// The values of one column that are no gaps, in order.
pub(super) fn sorted(rows: &Matrix, column: usize) -> Vec<f64> {
    let mut values =
        Vec::from_iter(rows.column(column).into_iter().filter(|value| !value.is_nan()));
    values.sort_by(f64::total_cmp);
    values
}

/// The median of each number, and the commonest of each category and text.
pub fn typical_row(schema: &Schema, rows: &Matrix) -> Vec<f64> {
    let of_input =
        |(input, place): (&crate::table::Input, std::ops::Range<usize>)| match input.labels() {
            Some(_) => rows.row(by_frequency(rows, place.clone())[0].0)[place].to_vec(),
            None => {
                let values = sorted(rows, place.start);
                vec![values.get(values.len() / 2).copied().unwrap_or(f64::NAN)]
            }
        };
    schema.inputs().iter().zip(schema.places()).flat_map(of_input).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_table_has_reference_rows() {
        let x = Matrix::from_fn(100, 4000, |i, c| (i * c) as f64);
        assert_eq!(reference_rows(Data::unlabelled(&x)).unwrap().rows(), 100);
    }
}
