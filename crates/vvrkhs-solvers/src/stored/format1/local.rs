//! A nearest-neighbour process (Vecchia, 1988) for the fine structure that a low-rank fit leaves in its
//! residuals.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::{Prepared, Profile, Warp, check, linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use super::constants::{NEIGHBOUR_DECAY, NEIGHBOUR_PRIOR_COUNT};
use super::neighbours::Neighbours;

/// A Laplace kernel with its own length scales.
#[derive(Debug, Clone)]
pub(crate) struct Local {
    /// For each coordinate: its column, and the warps that take it into length scales.
    pub(crate) coordinates: Vec<(usize, Vec<Warp>)>,
    pub(crate) points: Matrix,
    pub(crate) residuals: Vec<f64>,
    /// The noise at each point and of a new row, over the kernel's variance.
    pub(crate) noises: Vec<f64>,
    pub(crate) noise: f64,
    /// The weight of one observation.
    pub(crate) unit: f64,
    /// The kernel's variance.
    pub(crate) variance: f64,
    pub(crate) neighbours: usize,
}

/// What the neighbours say of one row.
#[derive(Debug, Clone, Copy)]
pub(super) struct Correction {
    pub(super) shift: f64,
    /// The spread that the distances imply, and the factor by which the neighbours exceed theirs.
    pub(super) spread: f64,
    pub(super) roughness: f64,
}

impl Local {
    /// The correction for each row.
    pub(super) fn correct(&self, x: &Matrix) -> Vec<Correction> {
        let tree = Neighbours::new(&self.points);
        let one = |i: usize| {
            let warped = |(column, warps): &(usize, Vec<Warp>)| {
                warps.iter().fold(x[(i, *column)], |value, warp| warp.apply(value))
            };
            let query: Vec<f64> = self.coordinates.iter().map(warped).collect();
            let nearest = tree.nearest(&query, self.neighbours).into_iter();
            let known: Vec<_> = nearest.map(|j| (j, self.residuals[j], self.noises[j])).collect();
            self.solve(&query, &known)
        };
        let blocks: Vec<_> = parallel::blocks(x.rows(), 256).collect();
        parallel::map(blocks.len(), |b| blocks[b].clone().map(one).collect::<Vec<_>>()).concat()
    }

    /// With the query last, the factor's last row holds its prediction and variance.
    fn solve(&self, query: &[f64], known: &[(usize, f64, f64)]) -> Correction {
        let count = known.len();
        let points = Matrix::from_fn(count + 1, query.len(), |i, c| {
            known.get(i).map_or(0.0, |&(j, ..)| self.points[(j, c)] - query[c])
        });
        let mut gram = Prepared::squared_distances(&points).gram(points.view());
        Profile::Laplace.values(gram.as_mut_slice());
        linalg::add_diagonal(&mut gram, |i| {
            1e-9 + known.get(i).map_or(self.noise, |&(.., noise)| noise)
        });
        let Some(factor) = Cholesky::new(gram) else {
            return Correction { shift: 0.0, spread: 1.0, roughness: 1.0 };
        };
        let mut whitened = Matrix::from_fn(count + 1, 1, |i, _| {
            known.get(i).map_or(0.0, |&(_, residual, _)| residual)
        });
        factor.solve_lower(whitened.mat_mut());
        let (of_known, deviation) = (&whitened.as_slice()[..count], factor.pivot(count));
        // Nearer neighbours say more of the scatter here.
        let weight = |i: usize| 1.0 / (1.0 + i as f64 / NEIGHBOUR_DECAY);
        let (squares, total) = of_known
            .iter()
            .enumerate()
            .fold((0.0, 0.0), |(s, t), (i, e)| (s + weight(i) * e * e, t + weight(i)));
        let prior = NEIGHBOUR_PRIOR_COUNT * weight(count / 2) / 2.0;
        Correction {
            shift: -whitened[(count, 0)] * deviation,
            spread: deviation * self.variance.sqrt(),
            roughness: ((prior + squares / self.variance) / (prior + total)).sqrt(),
        }
    }

    pub(super) fn validate(&self, columns: usize) -> Result<()> {
        let n = check::count("the number of neighbours' rows", self.points.rows(), 1, usize::MAX)?;
        let sound = [self.residuals.len(), self.noises.len(), self.coordinates.len()]
            == [n, n, self.points.cols()]
            && self.coordinates.iter().all(|(column, _)| *column < columns);
        check::count("the number of neighbours", self.neighbours, 1, 1000)?;
        check::require(
            sound,
            "the number of neighbours' rows",
            n,
            "their parts do not fit together",
        )
    }
}
