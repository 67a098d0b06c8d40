//! What the centres leave of the kernel, as a nearest-neighbour process (Vecchia, 1988). Together they are the
//! full-scale approximation (Gyger, Furrer and Sigrist, 2025).

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::stats::largest;
use vvrkhs_kernels::internal::{Prepared, linalg, parallel};
use vvrkhs_kernels::{Kernel, Matrix};

use super::centres::Dense;
use super::design::Whitening;
use crate::stored::constants::CANDIDATES;

/// The rows whose kernel values with all others are held at once.
pub(super) const TILE: usize = 16;

/// The rows that can be neighbours.
#[derive(Debug, Clone)]
pub(super) struct Local {
    near: Prepared,
    trend: Option<Prepared>,
    variances: Vec<f64>,
}

/// A neighbour, and its covariance with the row in what the centres leave.
pub(super) type Neighbour = (usize, f64);

/// The best linear prediction of a row's rest from its neighbours'.
pub(super) struct Kriging {
    pub(super) weights: Vec<(usize, f64)>,
    /// The variance that this explains.
    pub(super) explained: f64,
}

impl Local {
    pub(super) fn new(near: &Kernel, trend: Option<&Kernel>, points: &Matrix) -> Self {
        Self {
            near: near.prepare(points),
            trend: trend.map(|trend| trend.prepare(points)),
            variances: near.diagonal(points),
        }
    }

    /// For each row of `x`, with these features, at most `count` of the first `before(row)` points. Of the nearest it
    /// takes those whose rest says most of the row's, which gains as much as several times more neighbours.
    pub(super) fn neighbours(
        &self,
        (x, features): (&Matrix, &Matrix),
        before: impl Fn(usize) -> usize,
        (known, noises): (&Dense, &[f64]),
        count: usize,
    ) -> Vec<Vec<Neighbour>> {
        let tile = |kernel: &Prepared| {
            let mut tile = Matrix::default();
            kernel.tile(x, 0..before(x.rows() - 1), &mut tile);
            tile
        };
        let (near, trend) = (tile(&self.near), self.trend.as_ref().map(tile));
        let of_row = |i: usize| {
            let closeness = near.row(i)[..before(i)]
                .iter()
                .zip(&self.variances)
                .map(|(value, variance)| 2.0 * value - variance);
            let covariance = |j: usize| {
                let whole = near[(i, j)] + trend.as_ref().map_or(0.0, |trend| trend[(i, j)]);
                (j, whole - linalg::dot(&features.row(i)[1..], &known.features.row(j)[1..]))
            };
            let candidates: Vec<Neighbour> =
                largest(closeness, CANDIDATES * count).into_iter().map(covariance).collect();
            let gains = candidates
                .iter()
                .map(|&(j, covariance)| covariance.powi(2) / (known.rests[j] + noises[j]));
            largest(gains, count).into_iter().map(|k| candidates[k]).collect()
        };
        (0..x.rows()).map(of_row).collect()
    }

    pub(super) fn krige(
        &self,
        neighbours: &[Neighbour],
        (known, noises): (&Dense, &[f64]),
    ) -> Kriging {
        let (rows, covariances): (Vec<usize>, Vec<f64>) = neighbours.iter().copied().unzip();
        let mut gram = self.near.among(&rows);
        if let Some(trend) = &self.trend {
            linalg::add_scaled(gram.as_mut_slice(), 1.0, trend.among(&rows).as_slice());
        }
        let features = known.features.select_rows(&rows);
        let nystrom = features.mat().subcols(1, features.cols() - 1);
        linalg::add_product(gram.mat_mut(), -1.0, nystrom, nystrom.transpose());
        linalg::add_diagonal(&mut gram, |k| noises[rows[k]]);
        // Only rounding can fail this, where the rest is too small to matter.
        let Some(factor) = Cholesky::new(gram) else {
            return Kriging { weights: Vec::new(), explained: 0.0 };
        };
        let weights = factor.solve(Matrix::from_column(covariances.clone())).into_vec();
        Kriging {
            explained: linalg::dot(&weights, &covariances),
            weights: rows.into_iter().zip(weights).collect(),
        }
    }

    /// Each point's neighbours among the earlier ones.
    pub(super) fn graph(
        &self,
        points: &Matrix,
        known: (&Dense, &[f64]),
        count: usize,
    ) -> Vec<Vec<Neighbour>> {
        let tiles: Vec<_> = parallel::blocks(points.rows(), TILE).collect();
        let of_tile = |tile: usize| {
            let [x, features] =
                [points, &known.0.features].map(|all| all.view().copy_rows(tiles[tile].clone()));
            self.neighbours((&x, &features), |i| tiles[tile].start + i, known, count)
        };
        parallel::map(tiles.len(), of_tile).concat()
    }

    pub(super) fn whitening(&self, graph: &[Vec<Neighbour>], known: (&Dense, &[f64])) -> Whitening {
        parallel::map(graph.len(), |i| {
            let Kriging { weights, explained } = self.krige(&graph[i], known);
            let scale = ((known.0.rests[i] - explained).max(0.0) + known.1[i]).sqrt().recip();
            weights
                .into_iter()
                .map(|(j, weight)| (j, -scale * weight))
                .chain([(i, scale)])
                .collect()
        })
    }
}
