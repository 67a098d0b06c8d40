//! The features that stand in for a kernel.

use vvrkhs_kernels::internal::PreparedFeatures;
use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::{Context, FeatureMap, Frequencies, Kernel, LowRank, Matrix, Result};

use crate::settings::Route;

/// Features in coordinates where the RKHS norm is the Euclidean norm of the coefficients.
pub struct Whitened {
    pub raw: PreparedFeatures,
    root: Option<Cholesky>,
}

impl Whitened {
    /// The map to at most `rank` features of a low-rank route. Nyström centres (Williams and Seeger,
    /// 2001) are chosen among `candidates`.
    pub fn choose_map(
        route: Route,
        kernel: &Kernel,
        candidates: &Matrix,
        rank: usize,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<FeatureMap> {
        let fourier =
            |frequencies| FeatureMap::fourier(kernel, candidates.cols(), rank, frequencies, seed);
        match route {
            Route::Fourier => fourier(Frequencies::Random),
            Route::FourierSobol => fourier(Frequencies::Sobol),
            _ => {
                let factor = LowRank::new()
                    .max_rank(rank)
                    .tolerance(1e-11)
                    .seed(seed)
                    .factor_with(kernel, candidates, None, context)?;
                FeatureMap::sections(kernel, candidates.select_rows(factor.pivots()))
            }
        }
    }

    pub fn new(map: &FeatureMap) -> Result<Self> {
        let raw = map.prepare()?;
        let root = map
            .centres()
            .map(|centres| Cholesky::with_jitter(|| raw.all(centres.view())))
            .transpose()?;
        Ok(Self { raw, root })
    }

    /// Takes the root of the centres' Gram matrix where it is already known.
    pub fn with_root(map: &FeatureMap, root: Cholesky) -> Result<Self> {
        Ok(Self { raw: map.prepare()?, root: Some(root) })
    }

    /// Turns rows of raw features, the first columns of `rows`, into whitened ones.
    pub fn whiten(&self, rows: &mut Matrix) {
        self.root.iter().for_each(|root| {
            root.solve_lower(rows.mat_mut().transpose_mut().subrows_mut(0, root.size()))
        });
    }

    /// The coefficients of the raw features that give the same function.
    pub fn raw_coefficients(&self, mut coefficients: Matrix) -> Matrix {
        self.root
            .iter()
            .for_each(|root| root.solve_upper(coefficients.mat_mut().subrows_mut(0, root.size())));
        coefficients
    }

    /// A gradient in the raw coefficients as one in the whitened.
    pub fn whitened_gradient(&self, mut gradient: Matrix) -> Matrix {
        self.root
            .iter()
            .for_each(|root| root.solve_lower(gradient.mat_mut().subrows_mut(0, root.size())));
        gradient
    }
}
