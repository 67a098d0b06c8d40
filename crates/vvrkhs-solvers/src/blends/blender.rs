//! Finding a row's partners, and blending it with them.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{ColumnMap, Prepared, linalg, parallel};
use vvrkhs_kernels::{ColumnKind, Matrix, Result};

use super::column::{Column, NO_LEVEL};
use super::levels::LevelCounts;
use crate::defaults::blends::{ATTEMPTS, LEADING_FEATURES, SHARED_BY};
use crate::rows::{Sample, TrainingSet, compare};

/// The blends of one table's rows. Columns past those of its inputs are blended too, but tell no row from another.
pub struct Blender<'a> {
    x: &'a Matrix,
    /// The number of inputs.
    inputs: usize,
    /// The first row of each distinct input, in order, and whether enough rows share it.
    distinct: Vec<(usize, bool)>,
    columns: Vec<Column>,
    /// Its points keep their dates, and so are rows again if they agree with their partners in all else.
    is_forecast: bool,
    secret: u64,
}

impl<'a> Blender<'a> {
    /// There is none for a fit that keeps its rows.
    pub fn new(rows: &'a TrainingSet<'_>) -> Option<Self> {
        if rows.keeps_rows {
            return None;
        }
        let (x, copies) = (&rows.sample.x, rows.copies());
        let (inputs, all) = (rows.inputs.min(x.cols()), Vec::from_iter(0..x.rows()));
        let agree = |columns: usize| {
            move |&a: &usize, &b: &usize| compare(&x.row(a)[..columns], x.row(b)).is_eq()
        };
        let is_shared =
            |run: &[usize]| run.iter().map(|&row| copies[row]).sum::<f64>() >= SHARED_BY as f64;
        let of_run = |run: &[usize]| (run[0], run.chunk_by(agree(x.cols())).any(is_shared));
        let Sample { time, series, .. } = &rows.sample;
        let once = copies.iter().zip(rows.sample.firsts());
        let once = Vec::from_iter(once.map(|(copies, is_first)| copies * f64::from(is_first)));
        let column = |column: usize| match rows.sample.kind(column) {
            _ if *time == Some(column) || series.contains(&column) => Column::Label,
            ColumnKind::Category if column >= inputs => Column::Label,
            ColumnKind::Category => Column::Category(LevelCounts::new(&x.column(column), &once)),
            _ => Column::of_numbers(&x.column(column), &once),
        };
        Some(Self {
            x,
            inputs,
            distinct: all.chunk_by(agree(inputs)).map(of_run).collect(),
            columns: parallel::map(x.cols(), column),
            is_forecast: time.is_some(),
            secret: secret(x),
        })
    }

    /// For points that are other numbers of the same rows, such as their centres and spreads.
    #[must_use]
    pub fn of_numbers(&self) -> Self {
        Self { inputs: usize::MAX, distinct: Vec::new(), columns: Vec::new(), ..*self }
    }

    /// For these `points`, which are the coordinates of the rows `x`, and so give them away as well.
    pub fn of_coordinates<'b>(&self, points: &'b Matrix, x: &Matrix) -> Blender<'b> {
        let (mut order, ones) = (Vec::from_iter(0..points.rows()), vec![1.0; points.rows()]);
        order.sort_by(|&a, &b| compare(points.row(a), points.row(b)));
        order.dedup_by(|a, b| compare(points.row(*a), points.row(*b)).is_eq());
        Blender {
            x: points,
            inputs: points.cols(),
            distinct: order.into_iter().map(|row| (row, self.is_shared(x.row(row)))).collect(),
            columns: parallel::map(points.cols(), |c| Column::of_numbers(&points.column(c), &ones)),
            is_forecast: false,
            secret: self.secret,
        }
    }

    /// Its blends will keep their rows' places in the cycles that this map reads.
    pub(crate) fn follow(&mut self, map: &ColumnMap) {
        let (column, period) = match *map {
            ColumnMap::Cycle { column, period, .. } => (column, period),
            ColumnMap::Curve { column, phase: Some(phase), .. } => (column, phase.period()),
            _ => return,
        };
        if let Column::Number { periods, .. } = &mut self.columns[column] {
            periods.push(period);
            periods.sort_by(|a, b| b.total_cmp(a));
            periods.dedup();
        }
    }

    fn are_alike(&self, a: &[f64], b: &[f64]) -> bool {
        compare(&a[..self.inputs.min(a.len())], b).is_eq()
    }

    /// Whether enough rows share these inputs, if any row has them.
    fn sharing(&self, row: &[f64]) -> Option<bool> {
        let order = |&(first, _): &(usize, bool)| compare(&self.x.row(first)[..self.inputs], row);
        self.distinct.binary_search_by(order).ok().map(|k| self.distinct[k].1)
    }

    pub fn is_shared(&self, row: &[f64]) -> bool {
        self.sharing(row) == Some(true)
    }

    /// Whether these are the inputs of a training row, and of too few.
    pub fn exposes(&self, row: &[f64]) -> bool {
        self.sharing(row) == Some(false)
    }

    /// For each of these `rows` of `x`, the three `candidates` with the nearest `coordinates` that differ from it and from
    /// each other. The first two are its partners. The row itself stands in for any that are lacking.
    pub fn neighbours(
        &self,
        (x, coordinates): (&Matrix, &Matrix),
        rows: &[usize],
        candidates: &[usize],
    ) -> Vec<[usize; 3]> {
        let distances = Prepared::squared_distances(&coordinates.select_rows(candidates));
        let of_row = |(&row, squares): (&usize, &[f64])| {
            // Single precision keeps rounding from deciding between rows that are equally near.
            let mut nearest = [(f32::INFINITY, row); 3];
            for (&other, &square) in candidates.iter().zip(squares) {
                let is_alike = |known: usize| self.are_alike(x.row(known), x.row(other));
                if (square as f32) < nearest[2].0
                    && !is_alike(row)
                    && !nearest.iter().any(|near| is_alike(near.1))
                {
                    nearest[2] = (square as f32, other);
                    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
                }
            }
            nearest.map(|(_, other)| other)
        };
        let tiles = Vec::from_iter(rows.chunks(32));
        let of_tile = |k: usize| {
            let mut squares = Matrix::default();
            distances.tile(&coordinates.select_rows(tiles[k]), 0..candidates.len(), &mut squares);
            Vec::from_iter(tiles[k].iter().zip(squares.iter_rows()).map(of_row))
        };
        parallel::map(tiles.len(), of_tile).concat()
    }

    /// The blend of the first of these rows with its two partners. A row that enough others share stays as it is. Each
    /// `draw` has its own weights.
    pub fn blend(&self, mut rows: [&[f64]; 3], draw: usize) -> Vec<f64> {
        if self.is_shared(rows[0]) {
            return rows[0].into();
        }
        // Rounding may decide which partner is the nearer.
        rows[1..].sort_by(|a, b| compare(a, b));
        let (mut random, columns) =
            (Random::new(self.secret.wrapping_add(draw as u64)), 0..rows[0].len());
        let continuous = Column::Number { periods: Vec::new(), levels: None };
        let mut mixture = |attempt: usize| {
            let value = |c: usize| {
                self.columns.get(c).unwrap_or(&continuous).blend(
                    rows.map(|row| row[c]),
                    attempt,
                    &mut random,
                )
            };
            Vec::from_iter(columns.clone().map(value))
        };
        let mut first = mixture(0);
        let is_safe = |point: &[f64]| {
            let is_a_row = self.exposes(point) || rows.iter().any(|row| self.are_alike(row, point));
            !is_a_row || self.is_shared(point)
        };
        if self.is_forecast || is_safe(&self.rounded(&first)) {
            return first;
        }
        let mut others = (1..ATTEMPTS).map(mixture).chain(self.steps(rows));
        if let Some(point) = others.find(|point| is_safe(&self.rounded(point))) {
            return point;
        }
        // Every point nearby is some row, so numbers that round to one tell nothing more. Of the categories, one that the
        // partners differ in matters least.
        let categories =
            (0..self.columns.len()).filter(|&c| matches!(self.columns[c], Column::Category(_)));
        if let Some(c) =
            categories.max_by_key(|&c| rows[0][c] != rows[1][c]).filter(|_| !is_safe(&first))
        {
            first[c] = NO_LEVEL;
        }
        first
    }

    /// The first row with one discrete number moved to the next value, starting with those that its partners differ in.
    fn steps<'b>(&'b self, rows: [&'b [f64]; 3]) -> impl Iterator<Item = Vec<f64>> + 'b {
        let mut order = Vec::from_iter(0..self.columns.len());
        order.sort_by_key(|&c| rows.iter().all(|row| row[c] == rows[0][c]));
        order.into_iter().flat_map(move |c| {
            let beside = self.columns[c]
                .levels()
                .into_iter()
                .flat_map(move |levels| levels.beside(rows[0][c]));
            beside.map(move |value| [&rows[0][..c], &[value], &rows[0][c + 1..]].concat())
        })
    }

    /// With each discrete number at the nearest value that its column takes.
    fn rounded(&self, point: &[f64]) -> Vec<f64> {
        let cell = |(c, &value): (usize, &f64)| match self.columns.get(c).and_then(Column::levels) {
            Some(levels) if !value.is_nan() => levels.nearest(value),
            _ => value,
        };
        point.iter().enumerate().map(cell).collect()
    }

    /// The blends of these `rows` of `x`, with the partners that are nearest in the leading `features`.
    pub fn of_rows(&self, x: &Matrix, features: &Matrix, rows: &[usize]) -> Result<Matrix> {
        let leading = Vec::from_iter(0..features.cols().min(LEADING_FEATURES));
        let coordinates = linalg::select_columns(features, &leading);
        let near = self.neighbours((x, &coordinates), rows, &Vec::from_iter(0..x.rows()));
        let blend = |(&row, [a, b, _]): (&usize, [usize; 3])| {
            self.blend([row, a, b].map(|row| x.row(row)), row)
        };
        Matrix::new(rows.len(), x.cols(), rows.iter().zip(near).flat_map(blend).collect())
    }
}

/// A seed that only the rows themselves give, in any units. With known weights, a linear solve would undo the blends.
fn secret(x: &Matrix) -> u64 {
    let cells = (2..x.rows()).flat_map(|row| (0..x.cols()).map(move |column| (row, column)));
    let widens = |(row, c): (usize, usize)| {
        ((x[(row, c)] - x[(row - 1, c)]) / (x[(row - 1, c)] - x[(row - 2, c)])).abs() as f32 > 1.0
    };
    // Fowler, Noll and Vo's hash.
    let mix = |hash: u64, bit: bool| (hash ^ u64::from(bit)).wrapping_mul(0x0100_0000_01b3);
    let varies = |&(row, c): &(usize, usize)| (x[(row, c)] - x[(row - 1, c)]).abs() > 0.0;
    cells.filter(varies).take(512).map(widens).fold(0xcbf2_9ce4_8422_2325, mix)
}
