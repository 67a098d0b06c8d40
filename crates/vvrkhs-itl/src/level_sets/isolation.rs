//! How far a row is from its nearest training rows (Ramaswamy, Rastogi and Shim, 2000), as a level.

use std::collections::HashMap;
use std::sync::Arc;

use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::internal::{Lazy, Prepared, check, linalg, parallel};
use vvrkhs_kernels::{Context, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{Blender, Sample, TrainingSet};

use super::blends::{Without, blend};
use super::geometry::Geometry;
use crate::defaults::isolation as defaults;
use crate::engine::Score;
use crate::share::Scores;

const TILE: usize = 16;

/// The rows that others are measured against, or blends of them.
#[derive(Debug, Clone)]
pub(crate) struct Crowd {
    pub(crate) geometry: Geometry,
    /// In its coordinates, and the number of observations that each is.
    pub(crate) points: Matrix,
    pub(crate) counts: Vec<f64>,
    /// A row's isolation is its mean distance to the observations between these two ranks.
    pub(crate) ranks: [f64; 2],
    pub(crate) distances: Lazy<Prepared>,
}

#[derive(Debug, Clone)]
pub(crate) struct Isolation {
    pub(crate) crowd: Arc<Crowd>,
    /// Whether a row that is among the crowd is taken for that very row, and so is no neighbour of itself.
    pub(crate) own_rows: bool,
    /// Of the training rows, each without itself.
    pub(crate) closeness: Scores,
    /// A Gaussian kernel of the columns' scales, for those who ask.
    pub(crate) kernel: Kernel,
}

/// A point of the crowd, its distance, and its share in a row's isolation.
type Neighbour = (usize, f64, f64);

impl Crowd {
    /// `ranks` are shares of the observations.
    fn new(geometry: Geometry, sample: &Sample, unit: f64, [from, to]: [f64; 2]) -> Self {
        let counts = Vec::from_iter(sample.weights.iter().map(|weight| weight / unit));
        let total: f64 = counts.iter().sum();
        let last = (to * total).max(defaults::LEAST_NEIGHBOURS);
        Self {
            points: geometry.apply(&sample.x),
            geometry,
            counts,
            ranks: [(from * total).min(last - 1.0), last],
            distances: Lazy::default(),
        }
    }

    /// `answer(coordinates, neighbours)` for each row. `correct(row, coordinates, squares)` may change its squared distances
    /// first. Infinite ones are passed over.
    fn for_each<T: Send>(
        &self,
        x: MatrixView<'_>,
        own_rows: bool,
        correct: impl Fn(usize, &[f64], &mut [f64]) + Sync,
        answer: impl Fn(&[f64], &[Neighbour]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let distances = self.distances.get(|| Ok(Prepared::squared_distances(&self.points)))?;
        let lightest = self.counts.iter().copied().fold(f64::INFINITY, f64::min);
        let enough = (((self.ranks[1] + 1.0) / lightest).ceil() as usize).min(self.counts.len());
        let tiles = Vec::from_iter(parallel::blocks(x.rows(), TILE));
        let of_tile = |tile: usize| {
            let (coordinates, mut squares) =
                (self.geometry.apply(&x.copy_rows(tiles[tile].clone())), Matrix::default());
            distances.tile(&coordinates, 0..self.counts.len(), &mut squares);
            for (k, row) in tiles[tile].clone().enumerate() {
                correct(row, coordinates.row(k), squares.row_mut(k));
            }
            let of_row = |(k, squares): (usize, &[f64])| {
                let mut nearest = stats::largest(squares.iter().map(|square| -square), enough);
                nearest.sort_by(|&a, &b| squares[a].total_cmp(&squares[b]));
                answer(coordinates.row(k), &self.neighbours(&nearest, squares, own_rows))
            };
            Vec::from_iter(squares.iter_rows().enumerate().map(of_row))
        };
        Ok(parallel::map(tiles.len(), of_tile).into_iter().flatten().collect())
    }

    fn neighbours(&self, nearest: &[usize], squares: &[f64], own_rows: bool) -> Vec<Neighbour> {
        let count = |k: usize| match self.counts[nearest[k]] {
            count if own_rows && k == 0 && squares[nearest[0]] == 0.0 => (count - 1.0).max(0.0),
            count => count,
        };
        let last = self.ranks[1].min((0..nearest.len()).map(count).sum());
        let (first, mut below) = (self.ranks[0].min(last - 1.0).max(0.0), 0.0_f64);
        let neighbour = |(k, &point): (usize, &usize)| {
            let part = (below + count(k)).min(last) - below.max(first);
            below += count(k);
            (part > 0.0).then(|| (point, squares[point].sqrt(), part / (last - first)))
        };
        nearest.iter().enumerate().filter_map(neighbour).collect()
    }

    /// It falls from ½ to 0 with the isolation. Rows that have none are above ½, by how common they are.
    fn closeness(&self, neighbours: &[Neighbour], own_rows: bool) -> f64 {
        let others = |&(point, ..): &Neighbour| (self.counts[point] - f64::from(own_rows)).max(0.0);
        match neighbours.iter().map(|&(_, distance, share)| distance * share).sum::<f64>() {
            0.0 => 1.0 - 0.5 / (1.0 + neighbours.first().map_or(0.0, others)),
            isolation => 0.5 / (1.0 + isolation),
        }
    }

    /// That of each of the sample's rows, without itself or any of its group among `members`, which the crowd is of.
    fn left_out(
        &self,
        sample: &Sample,
        members: &Sample,
        blends: Option<&Without>,
    ) -> Result<Vec<f64>> {
        let groups =
            sample.groups.as_ref().zip(members.groups.as_ref()).filter(|_| members.has_groups());
        let places = HashMap::<usize, usize>::from_iter(members.positions.iter().copied().zip(0..));
        let correct = |row: usize, coordinates: &[f64], squares: &mut [f64]| {
            if let Some((blends, &member)) = blends.zip(places.get(&sample.positions[row])) {
                blends.correct(member, coordinates, squares);
            }
            if let Some((own, others)) = groups {
                let relatives = squares.iter_mut().zip(others).filter(|pair| *pair.1 == own[row]);
                relatives.for_each(|(square, _)| *square = f64::INFINITY);
            }
        };
        let own_rows = groups.is_none();
        self.for_each(sample.x.view(), own_rows, correct, |_, neighbours| {
            self.closeness(neighbours, own_rows)
        })
    }
}

impl Score for Isolation {
    fn at(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        self.levels(x)
    }

    fn columns(&self) -> usize {
        self.columns()
    }

    fn kernel(&self) -> &Kernel {
        &self.kernel
    }
}

impl Isolation {
    /// With the training rows' left-out closeness.
    pub(super) fn fit(
        rows: &TrainingSet<'_>,
        [contaminated, own_rows]: [bool; 2],
        seed: u64,
        context: &Context<'_>,
    ) -> Result<(Self, Vec<f64>)> {
        let (sample, view) =
            (&rows.sample, if contaminated { defaults::CONTAMINATED } else { defaults::CLEAN });
        let mut members = sample.subset(view.rows, seed);
        context.step("measuring distances", 0, None)?;
        if contaminated {
            let crowd = Crowd::new(
                Geometry::learn(&members, view.softness, seed)?,
                &members,
                rows.unit,
                defaults::TRIMMING_RANKS,
            );
            let closeness = crowd.left_out(&members, &members, None)?;
            let least = Sorted::new(&closeness, &members.weights).quantile(defaults::TRIMMED);
            members = members.select(&Vec::from_iter(
                (0..members.rows()).filter(|&row| closeness[row] >= least),
            ));
        }
        let geometry =
            Geometry::learn(if contaminated { &members } else { sample }, view.softness, seed)?;
        let kernel = Kernel::gaussian(Vec::from_iter(
            geometry.scales.iter().map(|scale| scale.clamp(1e-100, 1e100)),
        ))?;
        let varies =
            |&column: &usize| sample.x.iter_rows().any(|row| row[column] != sample.x[(0, column)]);
        let dimension = (0..sample.x.cols()).filter(varies).count().max(1);
        let mut crowd = Crowd::new(
            geometry,
            &members,
            rows.unit,
            (view.ranks)(members.total_weight() / rows.unit, dimension as f64),
        );
        let without = Blender::new(rows).map(|blender| {
            let without;
            (crowd.points, without) = blend(&blender, &members, &crowd.points);
            without
        });
        let mut scores = Vec::new();
        for block in parallel::blocks(sample.rows(), 4096) {
            context.step("measuring distances", block.start, Some(sample.rows()))?;
            let some = sample.select(&Vec::from_iter(block));
            // Levels for the training rows themselves must be of the answers that those will get.
            scores.extend(match own_rows {
                true => crowd.for_each(
                    some.x.view(),
                    true,
                    |_, _, _| (),
                    |_, near| crowd.closeness(near, true),
                )?,
                false => crowd.left_out(&some, &members, without.as_ref())?,
            });
        }
        let closeness = Scores::new(&scores, &sample.weights);
        Ok((Self { crowd: crowd.into(), own_rows, closeness, kernel }, scores))
    }

    pub(crate) fn columns(&self) -> usize {
        self.crowd.geometry.scales.len()
    }

    fn for_each<T: Send>(
        &self,
        x: MatrixView<'_>,
        answer: impl Fn(&[f64], &[Neighbour]) -> T + Sync,
    ) -> Result<Vec<T>> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::finite("x", x)?;
        check::input_sizes(x)?;
        self.crowd.for_each(x, self.own_rows, |_, _, _| (), answer)
    }

    fn closeness(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        self.for_each(x, |_, neighbours| self.crowd.closeness(neighbours, self.own_rows))
    }

    /// The share of the training rows that are at least as isolated as each row.
    pub(crate) fn levels(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        Ok(self.closeness.levels(self.closeness(x)?))
    }

    /// Each column's share of the squared distance from a row to its neighbours.
    pub(super) fn blame(&self, x: MatrixView<'_>) -> Result<Matrix> {
        let Crowd { geometry, points, .. } = &*self.crowd;
        let rows = self.for_each(x, |row, neighbours| {
            let mut squares = vec![1e-100; self.columns()];
            for &(point, _, share) in neighbours {
                linalg::add_scaled(
                    &mut squares,
                    share,
                    &geometry.squares_by_column(row, points.row(point)),
                );
            }
            let total: f64 = squares.iter().sum();
            linalg::scale(&mut squares, 1.0 / total);
            squares
        })?;
        Matrix::new(x.rows(), self.columns(), rows.concat())
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Crowd { geometry, points, counts, ranks: [first, last], .. } = &*self.crowd;
        geometry.validate()?;
        self.closeness.validate()?;
        check::weights(counts, points.rows())?;
        check::finite("the stored rows", points.view())?;
        check::size(
            "the number of coordinates",
            points.cols(),
            self.columns() + geometry.usual.len(),
            "the geometry's",
        )?;
        check::require(
            0.0 <= *first && first < last && last.is_finite(),
            "the number of neighbours",
            last,
            "the ranks must rise",
        )
    }
}
