//! The features Φ of the inputs, with K_X ≈ ΦΦᵀ.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::internal::parallel;
use vvrkhs_kernels::{Context, FeatureMap, Kernel, LowRank, Matrix, Result};
use vvrkhs_solvers::Route;
use vvrkhs_solvers::internal::{Blender, Nystrom, Sample, Whitened};

/// The directions of the features' covariance that are resolved for rescaling.
const RESOLVED: usize = 320;

/// Which features to use.
#[derive(Debug, Clone, Copy)]
pub(super) struct Approximation<'a> {
    pub(super) route: Route,
    pub(super) rank: usize,
    /// The share of the trace that may be left out.
    pub(super) tolerance: f64,
    pub(super) centres: Option<&'a Matrix>,
    pub(super) seed: u64,
}

pub(crate) struct Features {
    pub(super) map: FeatureMap,
    pub(super) whitened: Whitened,
    pub(super) values: Matrix,
    /// The share of the trace of K_X that the features leave out. Fourier features have none.
    pub(super) error: Option<f64>,
    pub(super) mean: Vec<f64>,
    /// The leading eigenpairs of the features' covariance, and a bound on the other values.
    pub(super) covariance: Eigen,
    pub(super) rest: f64,
}

impl Features {
    /// `centred` says whether a bias will absorb the features' mean.
    pub(super) fn new(
        kernel: &Kernel,
        sample: &Sample,
        how: Approximation<'_>,
        (centred, blender): (bool, Option<&Blender<'_>>),
        context: &Context<'_>,
    ) -> Result<Self> {
        let (map, whitened, features) = if how.centres.is_none()
            && matches!(how.route, Route::Cholesky | Route::Nystrom)
        {
            let settings =
                LowRank::new().max_rank(how.rank).tolerance(how.tolerance).seed(how.seed);
            let rows = (&sample.x, Some(&sample.weights[..]));
            let Nystrom { centres, root, features } =
                Nystrom::new((&settings, kernel), rows, blender, context)?;
            let map = FeatureMap::sections(kernel, centres)?;
            let whitened = Whitened::with_root(&map, root)?;
            (map, whitened, features)
        } else {
            context.reserve("the features", (sample.rows() + how.rank) as f64 * how.rank as f64)?;
            let map = Whitened::choose_map(
                how.route,
                kernel,
                how.centres.unwrap_or(&sample.x),
                how.rank,
                how.seed,
                context,
            )?;
            map.check_inputs(sample.x.view())?;
            let whitened = Whitened::new(&map)?;
            let mut features = whitened.raw.all(sample.x.view());
            whitened.whiten(&mut features);
            (map, whitened, features)
        };
        let total = sample.total_weight();
        let shares: Vec<f64> = sample.weights.iter().map(|weight| weight / total).collect();
        let error = map.centres().map(|_| {
            let kept: Vec<f64> = features.iter_rows().map(|row| linalg::dot(row, row)).collect();
            (1.0 - linalg::dot(&kept, &shares) / linalg::dot(&kernel.diagonal(&sample.x), &shares))
                .max(0.0)
        });
        let mean = match centred {
            true => product(features.t(), Matrix::from_column(shares.clone()).mat()).into_vec(),
            false => vec![0.0; features.cols()],
        };
        let (covariance, rest) = covariance(&features, &shares, &mean)?;
        Ok(Self { map, whitened, values: features, error, mean, covariance, rest })
    }

    pub(super) fn rank(&self) -> usize {
        self.values.cols()
    }
}

/// With many features, Nyström's approximation from the first few: one thin product in place of a
/// full eigendecomposition. Pivoting has put the important ones first.
fn covariance(features: &Matrix, shares: &[f64], mean: &[f64]) -> Result<(Eigen, f64)> {
    let (rank, count) = (features.cols(), features.cols().min(RESOLVED));
    let mut columns = Matrix::zeros(rank, count);
    for rows in parallel::blocks(features.rows(), 4096) {
        let first = Matrix::from_fn(rows.len(), count, |i, k| {
            shares[rows.start + i] * (features[(rows.start + i, k)] - mean[k])
        });
        linalg::add_product(
            columns.mat_mut(),
            1.0,
            features.t().subcols(rows.start, rows.len()),
            first.mat(),
        );
    }
    if count == rank {
        let mut eigen = Eigen::new(&columns)?;
        eigen.values.iter_mut().for_each(|value| *value = value.max(0.0));
        return Ok((eigen, 0.0));
    }
    let shift = 1e-10 * (0..count).map(|k| columns[(k, k)].abs()).sum::<f64>();
    let corner = || {
        columns.view().copy_rows(0..count).mapped(|a, b, entry| entry + f64::from(a == b) * shift)
    };
    Cholesky::with_jitter(corner)?.whiten_rows(&mut columns);
    // The later values come out too small, so they are dropped.
    let Eigen { values, mut vectors } =
        Eigen::new(&linalg::inner_products(columns.mat()))?.truncated(count * 3 / 4, 1e-12);
    vectors.update(|_, k, entry| entry / values[k].sqrt());
    let rest = 2.0 * values.last().copied().unwrap_or(0.0);
    Ok((Eigen { vectors: product(columns.mat(), vectors.mat()), values }, rest))
}
