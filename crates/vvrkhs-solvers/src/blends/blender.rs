//! Finding a row's partners, and blending it with them.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{ColumnMap, Prepared, linalg, parallel, stats};
use vvrkhs_kernels::{ColumnKind, Matrix, Result};

use super::levels::LevelCounts;
use crate::defaults::blends::{
    ATTEMPTS, LEADING_FEATURES, PARTNER_SHARES, PHASE_JITTER, SHARED_BY,
};
use crate::rows::{Sample, TrainingSet, compare};

/// A code that no row can have, now or later.
const NO_LEVEL: f64 = -1.0;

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

enum Column {
    /// With the periods at which a kernel reads it, the longest first.
    Number(Vec<f64>),
    Category(LevelCounts),
    /// A task, or a forecast's date or series, which stays the row's own.
    Label,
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
        let column = |column: usize| match rows.sample.kind(column) {
            _ if *time == Some(column) || series.contains(&column) => Column::Label,
            ColumnKind::Category if column >= inputs => Column::Label,
            ColumnKind::Category => Column::Category(LevelCounts::new(&x.column(column), &copies)),
            _ => Column::Number(Vec::new()),
        };
        Some(Self {
            x,
            inputs,
            distinct: all.chunk_by(agree(inputs)).map(of_run).collect(),
            columns: (0..x.cols()).map(column).collect(),
            is_forecast: time.is_some(),
            secret: secret(x),
        })
    }

    /// For points that are other numbers of the same rows, such as their coordinates.
    #[must_use]
    pub fn of_numbers(&self) -> Self {
        Self { inputs: usize::MAX, distinct: Vec::new(), columns: Vec::new(), ..*self }
    }

    /// Its blends will keep their rows' places in the cycles that this map reads.
    pub(crate) fn follow(&mut self, map: &ColumnMap) {
        let (column, period) = match *map {
            ColumnMap::Cycle { column, period, .. } => (column, period),
            ColumnMap::Curve { column, phase: Some(phase), .. } => (column, phase.period()),
            _ => return,
        };
        if let Column::Number(periods) = &mut self.columns[column] {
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
        let (mut random, mut point) =
            (Random::new(self.secret.wrapping_add(draw as u64)), Vec::new());
        for _ in 0..ATTEMPTS {
            point.clear();
            point.extend(
                (0..rows[0].len()).map(|c| self.value(c, rows.map(|row| row[c]), &mut random)),
            );
            let is_a_row =
                self.exposes(&point) || rows.iter().any(|row| self.are_alike(row, &point));
            if !is_a_row || self.is_forecast || self.is_shared(&point) {
                return point;
            }
        }
        // Every mixture of these categories is some row. One that the partners differ in matters least.
        let categories =
            (0..self.columns.len()).filter(|&c| matches!(self.columns[c], Column::Category(_)));
        if let Some(c) = categories.max_by_key(|&c| rows[0][c] != rows[1][c]) {
            point[c] = NO_LEVEL;
        }
        point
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

    /// A number is a weighted mean. A level or a gap is a partner's with the square of the partners' weight, which moves a
    /// point as far in squared distance.
    fn value(&self, column: usize, values: [f64; 3], random: &mut Random) -> f64 {
        // A constant column takes no draws, and so changes no other.
        if values == [values[0]; 3] {
            return values[0];
        }
        let [least, most] = PARTNER_SHARES;
        let shares = [(); 2].map(|()| stats::between(least, most, random.uniform()));
        let total = shares[0] + shares[1];
        let donor = match random.uniform() / total {
            level if level < shares[0] => 1,
            level if level < total => 2,
            _ => 0,
        };
        let periods = match self.columns.get(column) {
            Some(Column::Label) => return values[0],
            Some(Column::Category(counts)) => {
                let is_common = |&code: &f64| code.is_nan() || counts.of(code) >= SHARED_BY as f64;
                let mut offered = [values[donor]].into_iter().chain(values);
                return offered.find(is_common).unwrap_or(NO_LEVEL);
            }
            Some(Column::Number(periods)) => &periods[..],
            None => &[],
        };
        let present = || values.into_iter().filter(|value| !value.is_nan());
        let (Some(own), Some(_), false) =
            (present().next(), present().nth(1), values[donor].is_nan())
        else {
            return f64::NAN;
        };
        let steps =
            present().skip(1).zip(shares).map(|(other, share)| step(other - own, share, periods));
        let jitter = periods.last().map_or(0.0, |period| PHASE_JITTER * period * random.uniform());
        own + steps.sum::<f64>() + jitter
    }
}

/// About this `share` of a difference, and in each cycle about that share of the shorter way round.
fn step(difference: f64, share: f64, periods: &[f64]) -> f64 {
    periods.iter().fold(share * difference, |step, period| {
        let wrapped = |length: f64| length - period * (length / period + 1e-6).round();
        step - wrapped(step - share * wrapped(difference))
    })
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
