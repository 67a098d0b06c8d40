//! Cells of rows, by k-means in the kernel's metric, and the cells that answer for a new row.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::{Embedding, Prepared, linalg, parallel, stats};

use crate::defaults::cells::{NEAR_CELLS, OWN_ROWS};

#[derive(Debug, Clone)]
pub(crate) struct Partition {
    pub(crate) metric: Embedding,
    pub(crate) centres: Matrix,
}

/// A cell that answers for a row, and its weight.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub(super) cell: usize,
    pub(super) weight: f64,
}

impl Partition {
    /// With each cell's own rows.
    pub(super) fn new(metric: Embedding, x: &Matrix) -> (Self, Vec<Vec<usize>>) {
        let points = metric.apply(x);
        let count = (x.rows() as f64 / OWN_ROWS as f64).round().max(1.0) as usize;
        let mut cells = bisect(&points, Vec::from_iter(0..x.rows()), count);
        let mut centres = means(&points, &cells);
        for _ in 0..3 {
            cells = reassign(&points, &cells, &centres);
            centres = means(&points, &cells);
        }
        (Self { metric, centres }, cells)
    }

    /// For each cell, so many rows of other cells that just missed it, the nearest last. `is_weak` rows are taken only for
    /// want of others.
    pub(super) fn overlaps(
        &self,
        x: &Matrix,
        cells: &[Vec<usize>],
        overlap: usize,
        is_weak: &[bool],
    ) -> Vec<Vec<usize>> {
        let (points, centres) = (self.metric.apply(x), &self.centres);
        let mut to_own = vec![0.0; x.rows()];
        for (centre, rows) in centres.iter_rows().zip(cells) {
            rows.iter().for_each(|&row| to_own[row] = distance(points.row(row), centre));
        }
        let near = near_cells(centres);
        parallel::map(cells.len(), |cell| {
            let others =
                near[cell].iter().filter(|&&other| other != cell).flat_map(|&other| &cells[other]);
            let missed = |&row: &usize| {
                ((distance(points.row(row), centres.row(cell)) - to_own[row]) as f32, row)
            };
            let mut ranked = Vec::from_iter(others.map(missed));
            let order = |a: &(f32, usize), b: &(f32, usize)| {
                is_weak[a.1].cmp(&is_weak[b.1]).then(a.0.total_cmp(&b.0)).then(a.1.cmp(&b.1))
            };
            if ranked.len() > overlap {
                ranked.select_nth_unstable_by(overlap, order);
                ranked.truncate(overlap);
            }
            ranked.sort_unstable_by(order);
            ranked.into_iter().rev().map(|(_, row)| row).collect()
        })
    }

    /// The two nearest cells of each row. With dᵢ the distance to the i-th nearest centre, the second has the first one's
    /// weight where d₂ = d₁, and none once d₂ is half way to d₃. So the blend is continuous, and many rows need one cell.
    pub(super) fn routes(&self, x: &Matrix) -> Vec<[Route; 2]> {
        let (points, count) = (self.metric.apply(x), self.centres.rows());
        let (centres, mut squares) =
            (Prepared::squared_distances(&self.centres), Matrix::default());
        let route = |squares: &[f64]| {
            let mut nearest = [(f64::INFINITY, 0); 3];
            for (cell, &square) in squares.iter().enumerate() {
                if square < nearest[2].0 {
                    nearest[2] = (square, cell);
                    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
                }
            }
            let [first, second, third] = nearest.map(|(square, _)| square.sqrt());
            let ratio = match count {
                1 => 0.0,
                2 => 1.0,
                _ => (2.0 * (third - second) / (third - first) - 1.0).clamp(0.0, 1.0),
            };
            // Centres that coincide, or are all beyond the range of numbers, count alike.
            let second_weight = if ratio.is_nan() { 0.5 } else { ratio / (1.0 + ratio) };
            [
                Route { cell: nearest[0].1, weight: 1.0 - second_weight },
                Route { cell: nearest[1].1, weight: second_weight },
            ]
        };
        let mut routes = Vec::with_capacity(x.rows());
        for rows in parallel::blocks(x.rows(), 32) {
            centres.tile(&points.view().copy_rows(rows), 0..count, &mut squares);
            routes.extend(squares.iter_rows().map(route));
        }
        routes
    }
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

pub(super) fn means(points: &Matrix, cells: &[Vec<usize>]) -> Matrix {
    let mut means = Matrix::zeros(cells.len(), points.cols());
    for (cell, rows) in cells.iter().enumerate() {
        rows.iter().for_each(|&row| {
            linalg::add_scaled(means.row_mut(cell), 1.0 / rows.len() as f64, points.row(row))
        });
    }
    means
}

/// So many cells of equal size, by cuts across the line between two distant rows.
pub fn bisect(points: &Matrix, mut rows: Vec<usize>, count: usize) -> Vec<Vec<usize>> {
    if count == 1 {
        rows.sort_unstable();
        return vec![rows];
    }
    let some = Vec::from_iter(rows.iter().copied().step_by(rows.len().div_ceil(OWN_ROWS)));
    let farthest = |from: usize| {
        some[stats::largest(
            some.iter().map(|&row| distance(points.row(row), points.row(from)).min(1e30)),
            1,
        )[0]]
    };
    let (first, mut line) = (farthest(some[0]), points.row(farthest(farthest(some[0]))).to_vec());
    linalg::add_scaled(&mut line, -1.0, points.row(first));
    // Single precision keeps rounding from deciding between rows that are equally far along.
    let mut along =
        Vec::from_iter(rows.iter().map(|&row| (linalg::dot(points.row(row), &line) as f32, row)));
    along.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let (left, right) = along.split_at(rows.len() * (count / 2) / count);
    let halves = [(left, count / 2), (right, count - count / 2)];
    let cut =
        |k: usize| bisect(points, halves[k].0.iter().map(|entry| entry.1).collect(), halves[k].1);
    parallel::map(2, cut).concat()
}

/// For each cell the nearest few. Only they are searched, which keeps the cost linear in the rows.
fn near_cells(centres: &Matrix) -> Vec<Vec<usize>> {
    let distances = Prepared::squared_distances(centres);
    parallel::map(centres.rows(), |cell| {
        let mut squares = vec![0.0; centres.rows()];
        distances.fill(&centres.select_rows(&[cell]), 0..centres.rows(), &mut squares);
        stats::largest(squares.into_iter().map(|square| -square.min(1e30)), NEAR_CELLS)
    })
}

/// One of Lloyd's steps, in which no cell grows past twice the usual size. Cells that are left empty go.
fn reassign(points: &Matrix, cells: &[Vec<usize>], centres: &Matrix) -> Vec<Vec<usize>> {
    let near = near_cells(centres);
    let wishes = parallel::map(cells.len(), |cell| {
        let choices = [&[cell], &near[cell][..]].concat();
        let distances = Prepared::squared_distances(&centres.select_rows(&choices));
        let squares = distances
            .gram(points.select_rows(&cells[cell]).view())
            .mapped(|_, _, square| (square as f32).into());
        Vec::from_iter(squares.iter_rows().map(|squares| choices[stats::least(squares)]))
    });
    let (mut sizes, mut moved) =
        (Vec::from_iter(cells.iter().map(Vec::len)), vec![Vec::new(); cells.len()]);
    for (cell, (rows, wishes)) in cells.iter().zip(wishes).enumerate() {
        for (&row, wish) in rows.iter().zip(wishes) {
            let to = if sizes[wish] < 2 * OWN_ROWS { wish } else { cell };
            sizes[cell] -= 1;
            sizes[to] += 1;
            moved[to].push(row);
        }
    }
    moved.retain(|rows| !rows.is_empty());
    moved
}
