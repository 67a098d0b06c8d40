//! The made-up rows that explanations are relative to.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::itl::shard::Shards;
use crate::kernels::internal::check;
use crate::kernels::internal::random::Random;
use crate::solvers::internal::{Blender, Intake, Rounding, Sample, TrainingSet};
use crate::table::Schema;
use crate::{ColumnKind, Context, Data, Matrix, MatrixView, Model, Result};

/// They fix an importance to about 5% of itself.
const ROWS: usize = 256;
/// The rows among which they are drawn by weight.
const CANDIDATES: usize = 1000;

/// Up to 256 made-up rows that stand for these, by their weights: blends of near rows, with each column's values drawn from
/// its distribution. None is a row of the table, unless three or more share it, and the order of a small table does not matter.
pub fn reference_rows(data: Data<'_>) -> Result<Matrix> {
    made_up(&Intake::unlabelled().read(data, &Context::new())?)
}

/// The same of rows that live elsewhere.
pub fn reference_of_shards(shards: &dyn Shards) -> Result<Matrix> {
    made_up(&Intake::unlabelled().read_shards(shards, &Context::new())?)
}

fn made_up(table: &TrainingSet<'_>) -> Result<Matrix> {
    let sample = table.sample.subset(CANDIDATES, 0).into_distribution();
    let (x, rows) = (&sample.x, by_weight(&sample));
    let Some(blender) = Blender::new(table) else { return Ok(x.select_rows(&rows)) };
    let near = blender.neighbours((x, &ranks(&sample)), &rows, &Vec::from_iter(0..x.rows()));
    let blend =
        |k: usize| blender.blend([rows[k], near[k][0], near[k][1]].map(|row| x.row(row)), k);
    let blends = Matrix::new(rows.len(), x.cols(), (0..rows.len()).flat_map(blend).collect())?;

    let (mut found, own) = (blends.clone(), x.select_rows(&rows));
    for column in 0..x.cols() {
        let values = match sample.kind(column) {
            ColumnKind::Category => {
                known_levels(blends.column(column), &own.column(column), &x.column(column))
            }
            _ => restored(
                blends.column(column),
                &own.column(column),
                &Rounding::new(&x.column(column)),
            ),
        };
        values.into_iter().enumerate().for_each(|(k, value)| found[(k, column)] = value);
    }
    for place in indicators(x) {
        (0..rows.len()).for_each(|k| {
            found.row_mut(k)[place.clone()].copy_from_slice(&own.row(k)[place.clone()])
        });
    }
    // Where columns have few values, that may give a row of the table again.
    let kept = Vec::from_iter((0..rows.len()).filter(|&k| !blender.exposes(found.row(k))));
    Ok(if 2 * kept.len() >= rows.len() { found.select_rows(&kept) } else { blends })
}

/// Coordinates in which every column counts alike. A gap is beyond all values.
fn ranks(sample: &Sample) -> Matrix {
    let orders = Vec::from_iter((0..sample.x.cols()).map(|column| sorted(&sample.x, column)));
    sample.x.mapped(|_, column, value| {
        orders[column].partition_point(|&other| other < value || value.is_nan()) as f64
    })
}

/// Blends spread less than rows do, and fall between whole numbers. So they take the rows' `own` values, rounded, by rank.
fn restored(mut blends: Vec<f64>, own: &[f64], rounding: &Rounding) -> Vec<f64> {
    let mut values = Vec::from_iter(own.iter().copied().filter(|value| !value.is_nan()));
    values.sort_by(f64::total_cmp);
    let mut order =
        Vec::from_iter((0..blends.len()).filter(|&k| !blends[k].is_nan() && !values.is_empty()));
    order.sort_by(|&a, &b| blends[a].total_cmp(&blends[b]));
    for (rank, &k) in order.iter().enumerate() {
        blends[k] = rounding.outward(values[(2 * rank + 1) * values.len() / (2 * order.len())]);
    }
    blends
}

/// A blend of rare levels has a code that is none of the table's. It takes that of an unrelated row.
fn known_levels(mut blends: Vec<f64>, own: &[f64], all: &[f64]) -> Vec<f64> {
    for (k, code) in
        blends.iter_mut().enumerate().filter(|(_, code)| !code.is_nan() && !all.contains(code))
    {
        *code = own[(k + 1) % own.len()];
    }
    blends
}

/// The runs of two or more columns that may be one category's indicators, and so must stay together: no row has two 1s there.
fn indicators(x: &Matrix) -> Vec<Range<usize>> {
    let (mut runs, mut start, mut is_taken) = (Vec::new(), 0, vec![false; x.rows()]);
    for column in 0..x.cols() {
        let values = x.column(column);
        let is_flag = values.iter().all(|value| (0.0..=1.0).contains(value))
            && values.iter().filter(|value| value.fract() == 0.0).count() > x.rows() / 2;
        if !is_flag
            || values.iter().zip(&is_taken).any(|(&value, &is_taken)| is_taken && value == 1.0)
        {
            runs.push(start..column);
            start = column + usize::from(!is_flag);
            is_taken.fill(false);
        }
        is_taken
            .iter_mut()
            .zip(values)
            .for_each(|(is_taken, value)| *is_taken |= is_flag && value == 1.0);
    }
    runs.push(start..x.cols());
    runs.into_iter().filter(|run| run.len() > 1).collect()
}

fn by_weight(sample: &Sample) -> Vec<usize> {
    let (count, total) = (sample.rows().min(ROWS), sample.total_weight());
    let (mut rows, mut below) = (Vec::new(), 0.0);
    // Shuffled, since even steps through a sorted grid of inputs could keep to a few of its lines.
    for row in Random::new(0).permutation(sample.rows()) {
        below += sample.weights[row];
        rows.resize((below / total * count as f64).round() as usize, row);
    }
    rows
}

pub(super) fn thinned(rows: MatrixView<'_>) -> Matrix {
    rows.select_rows(&Random::new(0).subset(rows.rows(), ROWS))
}

pub(crate) fn check(model: &Model, rows: &Matrix) -> Result<()> {
    check::count("the number of reference rows", rows.rows(), 1, usize::MAX)?;
    check::size("the number of their columns", rows.cols(), model.columns(), "the model's")
}

/// The distinct encodings of one input in these rows, each with a row that has it and their number, the commonest first.
pub(super) fn by_frequency(rows: &Matrix, place: Range<usize>) -> Vec<(usize, usize)> {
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
    let of_input = |(input, place): (&crate::table::Input, Range<usize>)| match input.labels() {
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
