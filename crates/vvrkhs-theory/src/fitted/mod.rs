//! Bounds on a regularization network's error that use the inputs at hand. The manual derives them.

mod spectrum;

use std::fmt;
use std::marker::PhantomData;

use serde::Serialize;
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg;
use vvrkhs_kernels::{Context, Matrix, MatrixView, OperatorKernel, Result};

use crate::bound::Short;
use crate::search::argmin_on_log_scale;
use crate::settings::settings;
use crate::{Basis, Bound, DEFAULT_DELTA, Estimated, Proved, check};
use spectrum::Block;

settings! {
    /// What [`FittedBounds`] rest on. The kernel and λ may depend on the inputs, but not on the outputs.
    ///
    /// ```
    /// use vvrkhs_theory::{FittedAssumptions, known::Generator};
    ///
    /// let problem = Generator::new().tasks(2).generate()?;
    /// let (x, _) = problem.sample(200, 0)?;
    /// let assumptions = FittedAssumptions::new().norm_bound(problem.target().norms().rkhs).noise(0.15);
    /// let bounds = assumptions.check(problem.kernel(), &x, &Default::default())?;
    /// assert!(!bounds.at_training_inputs(bounds.lambda())?.error.is_vacuous());
    /// # Ok::<(), vvrkhs_theory::Error>(())
    /// ```
    FittedAssumptions {
        /// B, at least ‖f_ρ‖_K.
        norm_bound: f64,
        /// σ, for which the noise is sub-Gaussian in every direction, given the inputs. Normal noise's deviation is one,
        /// and so is half the range of bounded, independent noise.
        noise: f64,
        /// The probability with which a bound may fail; 0.05 unless set.
        delta: f64,
    }
}

/// Bounds on the error of the exact fit without an intercept, for one kernel and one set of inputs.
///
/// Making them takes an eigendecomposition of up to 6,000 rows. The tasks of a separable kernel cost nothing more.
#[derive(Clone, Debug)]
pub struct FittedBounds<B> {
    kernel: OperatorKernel,
    blocks: Vec<Block>,
    samples: f64,
    norm_bound: f64,
    noise: f64,
    /// ln(1/δ).
    confidence: f64,
    basis: PhantomData<B>,
}

/// A bound on the root mean square, over some inputs, of ‖f_z(x) − f_ρ(x)‖.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(bound = "B: Basis")]
#[non_exhaustive]
pub struct FittedBound<B> {
    /// The bound. Its fields are serialised at the top level.
    #[serde(flatten)]
    pub error: Bound<B>,
    /// λ.
    pub lambda: f64,
    /// The part that shrinking the function makes.
    pub approximation: f64,
    /// The part that the noise makes.
    pub sampling: f64,
}

impl FittedAssumptions {
    /// The bounds for a kernel and constants that were fixed before the outputs were seen.
    pub fn check<'a>(
        &self,
        kernel: &OperatorKernel,
        x: impl Into<MatrixView<'a>>,
        context: &Context<'_>,
    ) -> Result<FittedBounds<Proved>> {
        self.bounds(kernel, x.into(), context)
    }

    /// The same formulas, where something came from the outputs.
    pub fn estimate<'a>(
        &self,
        kernel: &OperatorKernel,
        x: impl Into<MatrixView<'a>>,
        context: &Context<'_>,
    ) -> Result<FittedBounds<Estimated>> {
        self.bounds(kernel, x.into(), context)
    }

    fn bounds<B>(
        &self,
        kernel: &OperatorKernel,
        x: MatrixView<'_>,
        context: &Context<'_>,
    ) -> Result<FittedBounds<B>> {
        kernel.check_inputs("x", x)?;
        Ok(FittedBounds {
            norm_bound: check::required("norm_bound", self.norm_bound, check::constant_or_zero)?,
            noise: check::required("noise", self.noise, check::constant_or_zero)?,
            confidence: -check::delta(self.delta.unwrap_or(DEFAULT_DELTA))?.ln(),
            blocks: context.run(|| Block::all(kernel, &x.to_matrix(), context))?,
            kernel: kernel.clone(),
            samples: x.rows() as f64,
            basis: PhantomData,
        })
    }
}

/// What a bound needs to know of the two linear maps that make up the error.
#[derive(Default)]
struct Maps {
    /// Over functions of norm 1: the largest squared bias of the fit, and the largest squared norm of the function's values.
    missed: f64,
    whole: f64,
    /// For the map M from the noise: the trace of MMᵀ, that of its square, and its largest eigenvalue.
    noise: [f64; 3],
}

impl Maps {
    fn add_noise(&mut self, eigenvalue: f64) {
        let [trace, squares, largest] = self.noise;
        self.noise =
            [trace + eigenvalue, squares + eigenvalue * eigenvalue, largest.max(eigenvalue)];
    }
}

fn largest_eigenvalue(matrix: &Matrix) -> Result<f64> {
    Ok(Eigen::new(matrix)?.values[0].max(0.0))
}

impl<B: Basis> FittedBounds<B> {
    fn eigenvalues(&self) -> impl Iterator<Item = f64> {
        self.blocks.iter().flat_map(|block| {
            block
                .gains
                .iter()
                .flat_map(|gain| block.eigen.values.iter().map(move |value| gain * value))
        })
    }

    fn alpha(&self, lambda: f64) -> Result<f64> {
        Ok(self.samples * check::constant("lambda", lambda)?)
    }

    fn bound(
        &self,
        lambda: f64,
        Maps { missed, whole, noise: [trace, squares, largest] }: Maps,
        inputs: f64,
    ) -> FittedBound<B> {
        let t = self.confidence;
        let approximation = self.norm_bound * (missed / inputs).sqrt();
        let sampling =
            self.noise * ((trace + 2.0 * (t * squares).sqrt() + 2.0 * t * largest) / inputs).sqrt();
        FittedBound {
            error: Bound::new(approximation + sampling, self.norm_bound * (whole / inputs).sqrt()),
            lambda,
            approximation,
            sampling,
        }
    }

    /// At the training inputs. The trivial bound is that of predicting 0.
    pub fn at_training_inputs(&self, lambda: f64) -> Result<FittedBound<B>> {
        let (alpha, mut maps) = (self.alpha(lambda)?, Maps::default());
        for value in self.eigenvalues() {
            maps.missed = maps.missed.max(value * (alpha / (value + alpha)).powi(2));
            maps.whole = maps.whole.max(value);
            maps.add_noise((value / (value + alpha)).powi(2));
        }
        Ok(self.bound(lambda, maps, self.samples))
    }

    /// The λ at which that bound is least. It depends on no output, so the guarantee holds there.
    pub fn lambda(&self) -> f64 {
        let largest = (self.eigenvalues().fold(0.0, f64::max) / self.samples).clamp(1e-45, 1e55);
        argmin_on_log_scale(1e-12 * largest, 1e3 * largest, |lambda| {
            self.at_training_inputs(lambda).map_or(f64::INFINITY, |bound| bound.error.value())
        })
    }

    /// At other inputs, which were chosen without seeing the outputs.
    pub fn at<'a>(&self, inputs: impl Into<MatrixView<'a>>, lambda: f64) -> Result<FittedBound<B>> {
        let (z, alpha, mut maps) =
            (inputs.into().to_matrix(), self.alpha(lambda)?, Maps::default());
        for block in &self.blocks {
            let ([among, across], values) = (block.at(&z)?, &block.eigen.values);
            maps.whole = maps.whole.max(largest_eigenvalue(&among)? * block.gains[0]);
            for &gain in &block.gains {
                let smoother =
                    across.mapped(|_, k, entry| entry * gain / (gain * values[k] + alpha));
                Eigen::new(&linalg::inner_products(smoother.t()))?
                    .values
                    .into_iter()
                    .for_each(|value| maps.add_noise(value.max(0.0)));
                let (mut missed, found) = (
                    among.mapped(|_, _, entry| gain * entry),
                    smoother.mapped(|_, k, entry| entry * (gain * values[k] + 2.0 * alpha).sqrt()),
                );
                linalg::add_product(missed.mat_mut(), -1.0, found.mat(), found.t());
                maps.missed = maps.missed.max(largest_eigenvalue(&missed)?);
            }
        }
        Ok(self.bound(lambda, maps, z.rows() as f64))
    }

    /// A bound on ‖f_z(x) − f_ρ(x)‖ at each of these inputs. It holds at every x at once, so they may be chosen afterwards.
    pub fn band<'a>(
        &self,
        inputs: impl Into<MatrixView<'a>>,
        lambda: f64,
    ) -> Result<Vec<Bound<B>>> {
        let (z, alpha) = (inputs.into(), self.alpha(lambda)?);
        self.kernel.check_inputs("x", z)?;
        let information: f64 = self.eigenvalues().map(|value| (value / alpha).ln_1p()).sum();
        let factor =
            self.norm_bound + self.noise * ((2.0 * self.confidence + information) / alpha).sqrt();
        let at_row = |row: usize| {
            let (mut prior, mut posterior) = (0.0_f64, 0.0_f64);
            for block in &self.blocks {
                // The posterior variance grows with the gain, an eigenvalue of the task matrix, and the first gain is the largest.
                let ([mut among, across], gain) =
                    (block.at(&z.copy_rows(row..row + 1))?, block.gains[0]);
                prior = prior.max(gain * largest_eigenvalue(&among)?);
                let found = across.mapped(|_, k, entry| {
                    entry * (gain / (gain * block.eigen.values[k] + alpha)).sqrt()
                });
                linalg::add_product(among.mat_mut(), -1.0, found.mat(), found.t());
                posterior = posterior.max(gain * largest_eigenvalue(&among)?);
            }
            Ok(Bound::new(factor * posterior.sqrt(), self.norm_bound * prior.sqrt()))
        };
        (0..z.rows()).map(at_row).collect()
    }
}

impl<B: Basis> FittedBound<B> {
    /// The same for outputs that are so many times as large.
    #[doc(hidden)]
    pub fn scaled(self, factor: f64) -> Self {
        let error = Bound::new(factor * self.error.value(), factor * self.error.trivial());
        Self {
            error,
            approximation: factor * self.approximation,
            sampling: factor * self.sampling,
            ..self
        }
    }
}

impl<B: Basis> fmt::Display for FittedBound<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at λ = {}", self.error, Short(self.lambda))
    }
}
