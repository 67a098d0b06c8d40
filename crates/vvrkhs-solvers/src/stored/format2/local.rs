//! What the centres leave of the kernel, as a nearest-neighbour process (Vecchia, 1988). Together they are the
//! full-scale approximation (Gyger, Furrer and Sigrist, 2025).

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::gather::{self, Rounded};
use vvrkhs_kernels::internal::stats::largest;
use vvrkhs_kernels::internal::{Closeness, Prepared, linalg};
use vvrkhs_kernels::{Kernel, Matrix};

use super::centres::Dense;

/// For each neighbour, so many of the nearest rows are considered.
const CANDIDATES: usize = 3;

/// The rows whose closeness to all others is held at once.
pub(super) const TILE: usize = 16;

/// The rows that can be neighbours.
#[derive(Debug, Clone)]
pub(super) struct Local {
    closeness: Closeness,
    prior: Prepared,
    /// Their Nyström features.
    features: Rounded,
}

/// A neighbour, and its prior covariance with the row.
pub(super) type Neighbour = (usize, f64);

/// The best linear prediction of a row's rest from its neighbours'.
pub(super) struct Kriging {
    pub(super) weights: Vec<(usize, f64)>,
    /// The variance that this explains.
    pub(super) explained: f64,
}

/// A row of dense features without the constant.
fn nystrom(features: &[f64]) -> &[f64] {
    &features[1..]
}

impl Local {
    pub(super) fn new(
        near: &Kernel,
        trend: Option<&Kernel>,
        points: &Matrix,
        known: &Dense,
    ) -> Self {
        Self {
            closeness: Closeness::new(near, points),
            prior: trend
                .iter()
                .fold(near.clone(), |near, &trend| near + trend.clone())
                .prepare(points),
            features: Rounded::new(known.features.iter_rows().map(nystrom)),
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
        let closeness = self.closeness.of(x, before(x.rows() - 1));
        let of_row = |i: usize| {
            let closeness = closeness[i][..before(i)].iter().copied().map(f64::from);
            let candidates = largest(closeness, CANDIDATES * count);
            let priors = self.prior.row_with(x.row(i), &candidates);
            let of_centres = self.features.dots(nystrom(features.row(i)), &candidates);
            let gain = |(k, &j): (usize, &usize)| {
                (priors[k] - of_centres[k]).powi(2) / (known.rests[j] + noises[j])
            };
            let best = largest(candidates.iter().enumerate().map(gain), count);
            best.into_iter().map(|k| (candidates[k], priors[k])).collect()
        };
        (0..x.rows()).map(of_row).collect()
    }

    pub(super) fn krige(
        &self,
        features: &[f64],
        neighbours: &[Neighbour],
        (known, noises): (&Dense, &[f64]),
    ) -> Kriging {
        let (rows, mut covariances): (Vec<usize>, Vec<f64>) = neighbours.iter().copied().unzip();
        let mut gram = self.prior.among(&rows);
        let lines = rows.iter().map(|&row| known.features.row(row)).chain([features]);
        let of_centres = gather::inner_products(&Vec::from_iter(lines.map(nystrom)));
        for (k, covariance) in covariances.iter_mut().enumerate() {
            linalg::add_scaled(gram.row_mut(k), -1.0, of_centres.row(k));
            *covariance -= of_centres[(k, rows.len())];
        }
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
}
