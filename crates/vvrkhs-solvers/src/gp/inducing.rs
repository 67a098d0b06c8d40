//! Inducing points, and the Nyström features on them (Williams and Seeger, 2001).

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::mixed::Mapped;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{check, linalg};
use vvrkhs_kernels::{Matrix, Result};

use crate::defaults::cells::CANDIDATES;

/// The share by which the variance at an inducing point is raised, which keeps the factor reproducible. Saved models
/// depend on it.
const NUGGET: f64 = 1e-11;

pub(super) struct Inducing {
    points: Mapped,
    /// Of their Gram matrix.
    pub(super) root: Cholesky,
}

/// At most `rank` of the rows, and no more than leave out a thousandth of this `noise`, by randomly pivoted Cholesky in
/// blocks (Epperly, Tropp and Webber, 2024).
pub(super) fn choose(points: &Mapped, rank: usize, noise: f64, seed: u64) -> Result<Vec<usize>> {
    let mut random = Random::new(seed);
    let rows = random.subset(points.rows(), CANDIDATES.max(rank));
    let (candidates, mut pivots, mut features) =
        (points.select(&rows), Vec::new(), Matrix::zeros(rank, rows.len()));
    let mut rests = candidates.diagonal();
    check::computed("the kernel matrix", &rests)?;
    let enough = 1e-3 * (noise * rows.len() as f64).max(1e-9 * rests.iter().sum::<f64>());
    // One is always taken, even of a kernel that is 0.
    rests[0] = rests[0].max(f64::MIN_POSITIVE.sqrt());
    while pivots.is_empty() || (pivots.len() < rank && rests.iter().sum::<f64>() > enough) {
        let (sums, known) = (
            Vec::from_iter(rests.iter().scan(0.0, |sum, rest| {
                *sum += rest;
                Some(*sum)
            })),
            pivots.len(),
        );
        let draw = |share: f64| {
            sums.partition_point(|&sum| sum <= share * sums[sums.len() - 1]).min(sums.len() - 1)
        };
        let proposed = [(); 16].map(|()| draw(random.uniform()));
        let bars = proposed.map(|row| random.uniform().max(1e-6) * rests[row]);
        let (mut columns, earlier) = (
            candidates.gram(&candidates.select(&proposed)).transposed(),
            features.view().copy_rows(0..known),
        );
        linalg::add_product(
            columns.mat_mut(),
            -1.0,
            linalg::select_columns(&earlier, &proposed).t(),
            earlier.mat(),
        );
        for (k, &pivot) in proposed.iter().enumerate() {
            if rests[pivot] <= bars[k] || pivots.len() == rank {
                continue;
            }
            let column = columns.row_mut(k);
            (known..pivots.len())
                .for_each(|j| linalg::add_scaled(column, -features[(j, pivot)], features.row(j)));
            linalg::scale(column, rests[pivot].sqrt().recip());
            rests
                .iter_mut()
                .zip(&*column)
                .for_each(|(rest, value)| *rest = (*rest - value * value).max(0.0));
            features.row_mut(pivots.len()).copy_from_slice(column);
            rests[pivot] = 0.0;
            pivots.push(rows[pivot]);
        }
    }
    Ok(pivots)
}

impl Inducing {
    pub(super) fn new(points: Mapped) -> Result<Self> {
        let raised = |i, j, value| if i == j { value * (1.0 + NUGGET) } else { value };
        let gram = points.gram(&points).mapped(raised);
        Ok(Self { root: Cholesky::with_jitter(|| gram.clone())?, points })
    }

    pub(super) fn rank(&self) -> usize {
        self.points.rows()
    }

    /// U, with a row for each point, such that UUᵀ is their Nyström approximation.
    pub(super) fn features(&self, points: &Mapped) -> Matrix {
        let mut features = points.gram(&self.points);
        self.root.whiten_rows(&mut features);
        features
    }
}

/// R = K − UUᵀ.
pub(super) fn residual_covariance(points: &Mapped, features: &Matrix) -> Matrix {
    let mut covariance = points.gram(points);
    linalg::add_product(covariance.mat_mut(), -1.0, features.mat(), features.t());
    covariance
}
