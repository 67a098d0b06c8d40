//! One symmetric system: a scalar kernel on weighted rows, with targets that share it.

use vvrkhs_kernels::internal::Lazy;
use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::{Context, Kernel, LowRank, Matrix, Result};

use super::inverse::{Inverse, Smoother};
use crate::optimise::conjugate::{self, Convergence, column_dots};

/// How a block's Gram matrix is inverted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Backend {
    /// One decomposition serves every λ.
    Eigen,
    /// A factorisation for each λ, each about a tenth as dear.
    Cholesky,
    /// Conjugate gradients, preconditioned by a factor of this rank.
    Iterative { rank: usize, tolerance: f64 },
    /// The eigenpairs of a factor of this rank: an approximation for validating on many rows.
    Thin { rank: usize },
}

impl Backend {
    /// The numbers it holds at once for `size` rows.
    pub(crate) fn memory(self, size: usize) -> f64 {
        size as f64
            * match self {
                Self::Eigen => 6.0 * size as f64,
                Self::Cholesky => 2.0 * size as f64,
                Self::Iterative { rank, .. } | Self::Thin { rank } => 3.0 * rank.min(size) as f64,
            }
    }
}

/// Room for the factors of the first blocks of one system at one α.
pub(crate) struct Factors(Vec<Lazy<Smoother<'static>>>);

impl Factors {
    /// For as many blocks of this size as the budget holds.
    pub(crate) fn new(blocks: usize, size: usize, context: &Context<'_>) -> Self {
        let affordable = context.capacity() / Backend::Cholesky.memory(size.max(1));
        Self(vec![Lazy::default(); blocks.min(affordable as usize)])
    }
}

fn shifted(mut matrix: Matrix, shift: f64) -> Matrix {
    linalg::add_diagonal(&mut matrix, |_| shift);
    matrix
}

enum Decomposition {
    Spectral(Eigen),
    /// With the matrix that turns weights on the eigenvectors into coefficients of the pivots.
    Thin {
        eigen: Eigen,
        pivots: Vec<usize>,
        to_pivots: Matrix,
    },
    Deferred,
    Factor {
        features: Matrix,
        inner: Matrix,
        tolerance: f64,
    },
}

pub(super) struct Block {
    pub(super) kernel: Kernel,
    pub(super) rows: Matrix,
    /// The square root of each row's weight over its noise. It scales every matrix here.
    pub(super) roots: Vec<f64>,
    pub(super) design: Matrix,
    decomposition: Decomposition,
}

pub(super) struct BlockFit {
    /// α times the coefficient of each row.
    pub(super) coefficients: Matrix,
    pub(super) intercepts: Matrix,
    pub(super) jitter: f64,
    pub(super) convergence: Convergence,
}

impl Block {
    /// `design` says which intercept each row has, if any.
    pub(super) fn new(
        kernel: Kernel,
        rows: Matrix,
        roots: Vec<f64>,
        mut design: Matrix,
        backend: Backend,
        context: &Context<'_>,
    ) -> Result<Self> {
        design.update(|i, _, value| roots[i] * value);
        let mut block =
            Self { kernel, rows, roots, design, decomposition: Decomposition::Deferred };
        let factor = |rank: usize| -> Result<(Matrix, Matrix, Vec<usize>, Cholesky)> {
            let weights: Vec<f64> = block.roots.iter().map(|root| root * root).collect();
            let settings = LowRank::new().max_rank(rank).tolerance(1e-12);
            let factor =
                settings.factor_with(&block.kernel, &block.rows, Some(&weights), context)?;
            let (pivots, root, mut features) =
                (factor.pivots().to_vec(), factor.root(), factor.into_features());
            features.update(|i, _, value| block.roots[i] * value);
            let inner = linalg::inner_products(features.mat());
            Ok((features, inner, pivots, root))
        };
        block.decomposition = match backend {
            Backend::Eigen => Decomposition::Spectral(Eigen::semidefinite(&block.gram(1.0))?),
            Backend::Cholesky => Decomposition::Deferred,
            Backend::Iterative { rank, tolerance } => {
                let (features, inner, ..) = factor(rank)?;
                Decomposition::Factor { features, inner, tolerance }
            }
            Backend::Thin { rank } => {
                let (features, inner, pivots, root) = factor(rank)?;
                let Eigen { values, mut vectors } =
                    Eigen::semidefinite(&inner)?.truncated(usize::MAX, 1e-12);
                vectors.update(|_, k, entry| entry / values[k].sqrt());
                let mut to_pivots = vectors.mapped(|_, k, entry| entry * values[k]);
                root.solve_upper(to_pivots.mat_mut());
                Decomposition::Thin {
                    eigen: Eigen { values, vectors: product(features.mat(), vectors.mat()) },
                    pivots,
                    to_pivots,
                }
            }
        };
        Ok(block)
    }

    fn gram(&self, gain: f64) -> Matrix {
        let mut gram = self.kernel.prepare(&self.rows).gram(self.rows.view());
        for (i, root) in self.roots.iter().enumerate() {
            gram.row_mut(i)
                .iter_mut()
                .zip(&self.roots)
                .for_each(|(value, other)| *value *= gain * root * other);
        }
        gram
    }

    pub(super) fn smoother(&self, gain: f64, with_entries: bool) -> Result<Smoother<'_>> {
        let inverse = match &self.decomposition {
            _ if gain == 0.0 => Inverse::Identity,
            Decomposition::Spectral(eigen) | Decomposition::Thin { eigen, .. } => {
                Inverse::Spectral(eigen, gain)
            }
            Decomposition::Deferred => return self.factored(gain, with_entries),
            Decomposition::Factor { features, inner, .. } => {
                // A smaller shift would be lost to rounding, and the preconditioner turn indefinite.
                let least = 1e-13 * (0..inner.rows()).map(|k| inner[(k, k)]).sum::<f64>();
                Inverse::Woodbury(
                    features,
                    Cholesky::with_jitter(|| shifted(inner.clone(), least.max(1.0 / gain)))?,
                )
            }
        };
        Smoother::new(inverse, &self.design)
    }

    fn factored(&self, gain: f64, with_entries: bool) -> Result<Smoother<'static>> {
        let factor = Cholesky::with_jitter(|| shifted(self.gram(gain), 1.0))?;
        let root = with_entries.then(|| factor.inverse_root());
        Smoother::new(Inverse::Cholesky(factor, root), &self.design)
    }

    /// Does `work` with the factor of a system's block number `index`.
    pub(super) fn with_factor<T>(
        &self,
        gain: f64,
        (kept, index): (&Factors, usize),
        work: impl FnOnce(&Smoother<'_>) -> T,
    ) -> Result<T> {
        Ok(match kept.0.get(index) {
            Some(slot) => work(slot.get(|| self.factored(gain, false))?),
            None => work(&self.factored(gain, false)?),
        })
    }

    /// Fits scaled targets. `kernel_product` multiplies by the unscaled Gram matrix.
    pub(super) fn fit(
        &self,
        gain: f64,
        targets: &Matrix,
        kernel_product: &dyn Fn(&Matrix) -> Result<Matrix>,
        context: &Context<'_>,
    ) -> Result<BlockFit> {
        let smoother = self.smoother(gain, false)?;
        let Decomposition::Factor { tolerance, .. } = self.decomposition else {
            let (residuals, intercepts) = smoother.fit(targets);
            return Ok(BlockFit {
                coefficients: self.coefficients(&residuals),
                intercepts,
                jitter: smoother.jitter(),
                convergence: Convergence::default(),
            });
        };
        // Residuals are orthogonal to the intercepts, so the iteration stays in that subspace.
        let means = Smoother::new(Inverse::Identity, &self.design)?;
        let apply = |columns: &Matrix| -> Result<Matrix> {
            let applied = kernel_product(&columns.mapped(|i, _, value| self.roots[i] * value))?;
            Ok(applied.mapped(|i, j, value| gain * self.roots[i] * value + columns[(i, j)]))
        };
        let projected = |columns: &Matrix| Ok(means.fit(&apply(columns)?).0);
        let centred = means.fit(targets).0;
        let (residuals, convergence) = conjugate::solve(
            &centred,
            projected,
            |r| smoother.fit(r).0,
            (tolerance, &column_dots(&centred, &centred)),
            context,
        )?;
        let intercepts = match self.design.cols() {
            0 => Matrix::zeros(0, targets.cols()),
            _ => means.fit(&apply(&residuals)?.mapped(|i, j, value| targets[(i, j)] - value)).1,
        };
        Ok(BlockFit {
            coefficients: self.coefficients(&residuals),
            intercepts,
            jitter: 0.0,
            convergence,
        })
    }

    fn coefficients(&self, residuals: &Matrix) -> Matrix {
        let Decomposition::Thin { eigen, pivots, to_pivots } = &self.decomposition else {
            return residuals.mapped(|i, _, residual| self.roots[i] * residual);
        };
        let at_pivots = product(to_pivots.mat(), product(eigen.vectors.t(), residuals.mat()).mat());
        let mut coefficients = Matrix::zeros(residuals.rows(), residuals.cols());
        pivots
            .iter()
            .zip(at_pivots.iter_rows())
            .for_each(|(&i, row)| coefficients.row_mut(i).copy_from_slice(row));
        coefficients
    }

    /// The posterior covariances at `rows`, in units of the noise.
    pub(super) fn covariances(
        &self,
        smoother: &Smoother<'_>,
        gain: f64,
        rows: &Matrix,
        design: Matrix,
    ) -> Matrix {
        let prepared = self.kernel.prepare(rows);
        let across =
            prepared.gram(self.rows.view()).mapped(|i, _, value| gain * self.roots[i] * value);
        let mut covariances = smoother.covariance_change(&across, design);
        linalg::add_scaled(covariances.as_mut_slice(), gain, prepared.gram(rows.view()).as_slice());
        covariances
    }

    /// The posterior variance at `rows`, in units of the noise.
    pub(super) fn variance(
        &self,
        smoother: &Smoother<'_>,
        gain: f64,
        rows: &Matrix,
        design: Matrix,
    ) -> Vec<f64> {
        let mut covariances = self.kernel.prepare(rows).gram(self.rows.view());
        covariances.update(|i, _, value| gain * self.roots[i] * value);
        let change = smoother.variance_change(&covariances, design);
        self.kernel
            .diagonal(rows)
            .iter()
            .zip(change)
            .map(|(prior, change)| (gain * prior + change).max(0.0))
            .collect()
    }
}
