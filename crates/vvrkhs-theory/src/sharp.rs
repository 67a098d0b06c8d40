//! The bound through the effective dimension, which is small enough to say something.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::Serialize;
use vvrkhs_kernels::Result;

use crate::bound::Short;
use crate::settings::settings;
use crate::{Basis, Bennett, Bound, DEFAULT_DELTA, Proved, check, search};

settings! {
    /// What the effective-dimension bound assumes, all of it fixed before the sample is seen.
    ///
    /// Rows are independent and of one distribution, and every output is observed. The kernel need
    /// not be universal, and the regression function need not lie in its space.
    SharpAssumptions {
        /// The number of rows, n.
        samples: u64,
        /// k², at least the operator norm of every K(x,x).
        operator_norm: f64,
        /// F, at least the Frobenius norm of every K(x,x).
        frobenius_norm: f64,
        /// R, at least the Euclidean norm of every y − f_ρ(x).
        noise_bound: f64,
        /// v, at least the operator norm of every Cov(y | x).
        noise_variance: f64,
        /// Any r > 0 for which the regression function is f_ρ = L_K^r g.
        smoothness: f64,
        /// ν, at least ‖g‖_ρ.
        source_norm: f64,
        /// S, at least the Euclidean norm of every f_ρ(x). Only an r below ½ needs it.
        function_bound: f64,
        /// Eigenvalues of L_K for the distribution of the inputs (not for a sample), or bounds on them.
        eigenvalues: Vec<f64>,
        /// At least the sum of the eigenvalues that were left out; 0 unless set.
        remaining_trace: f64,
        /// The probability δ with which the bound may fail; 0.05 unless set.
        delta: f64,
    }
}

impl SharpAssumptions {
    /// The bound that follows, or an error naming the assumption that is missing or violated.
    pub fn check(&self) -> Result<SharpRate> {
        self.check_as(f64::INFINITY)
    }

    pub(crate) fn check_as<B>(&self, target_norm: f64) -> Result<SharpRate<B>> {
        use check::{constant, constant_or_zero, required};
        let r = required("smoothness", self.smoothness, constant)?;
        let rule = "it must be given where the smoothness is below 1/2";
        check::require(
            r >= 0.5 || self.function_bound.is_some(),
            "function_bound",
            "missing",
            rule,
        )?;
        let function_bound = self
            .function_bound
            .map_or(Ok(f64::INFINITY), |bound| constant("function_bound", bound))?;
        let operator_norm = required("operator_norm", self.operator_norm, constant)?;
        let source_norm = required("source_norm", self.source_norm, constant)?;
        let eigenvalues = check::given("eigenvalues", self.eigenvalues.as_deref())?;
        check::entries(
            "eigenvalues",
            eigenvalues.into(),
            "each must be from 0 to 1e60",
            |sigma| (0.0..=1e60).contains(&sigma),
        )?;
        let remaining_trace =
            constant_or_zero("remaining_trace", self.remaining_trace.unwrap_or(0.0))?;
        let largest = eigenvalues.iter().copied().fold(remaining_trace, f64::max);
        constant("the largest of the eigenvalues", largest)?;
        // The ridge saturates at r = 1, so a smoother f_ρ counts as L_K applied to L_K^(r−1) g.
        let (largest, excess) = (largest.min(operator_norm), (r - 1.0).max(0.0));
        let (r, source_norm) = (r.min(1.0), largest.powf(excess) * source_norm);
        constant_or_zero(
            "source_norm times the largest eigenvalue to the power r − 1",
            source_norm,
        )?;
        Ok(SharpRate {
            samples: required("samples", self.samples, check::at_least_one)?,
            operator_norm,
            frobenius_norm: required("frobenius_norm", self.frobenius_norm, constant)?,
            noise_bound: required("noise_bound", self.noise_bound, constant_or_zero)?,
            noise_variance: required("noise_variance", self.noise_variance, constant_or_zero)?,
            smoothness: r,
            source_norm,
            function_bound,
            eigenvalues: eigenvalues.into(),
            remaining_trace,
            delta: check::delta(self.delta.unwrap_or(DEFAULT_DELTA))?,
            trivial: (largest.powf(r) * source_norm).min(function_bound).min(target_norm),
            basis: PhantomData,
        })
    }
}

/// ‖f_z − f_ρ‖_ρ ≤ λ^r ν + η/(1 − β) with probability 1 − δ, under checked [`SharpAssumptions`].
///
/// β and η are Bennett's deviations, at δ/2 each, of the covariance operator and of the residual,
/// both whitened by (L_K + λ)^(−½).
#[derive(Clone, Debug)]
pub struct SharpRate<B = Proved> {
    samples: u64,
    operator_norm: f64,
    frobenius_norm: f64,
    noise_bound: f64,
    noise_variance: f64,
    smoothness: f64,
    source_norm: f64,
    function_bound: f64,
    eigenvalues: Arc<[f64]>,
    remaining_trace: f64,
    delta: f64,
    trivial: f64,
    basis: PhantomData<B>,
}

/// The effective-dimension bound at one λ, with its parts.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(bound = "B: Basis")]
#[non_exhaustive]
pub struct SharpBound<B> {
    /// λ.
    pub lambda: f64,
    /// N(λ) = Σ σ/(σ + λ) over the eigenvalues given, plus the remaining trace over λ.
    pub effective_dimension: f64,
    /// λ^r ν, with an r above 1 reduced to 1.
    pub approximation: f64,
    /// β. From 1 up, the samples are too few for this λ and the bound is infinite.
    pub covariance_deviation: f64,
    /// η.
    pub residual_deviation: f64,
    /// The bound on ‖f_z − f_ρ‖_ρ.
    pub l2: Bound<B>,
}

impl<B: Basis> fmt::Display for SharpBound<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lambda, dimension] = [self.lambda, self.effective_dimension].map(Short);
        writeln!(f, "The sharper bound, at λ = {lambda}, where N(λ) = {dimension}")?;
        write!(f, "  L² error    {}", self.l2)
    }
}

impl<B: Basis> SharpRate<B> {
    /// The bound at a λ fixed beforehand.
    pub fn at(&self, lambda: f64) -> Result<SharpBound<B>> {
        Ok(self.evaluate(check::constant("lambda", lambda)?))
    }

    /// The bound at the λ that minimises it.
    ///
    /// That λ depends on the assumptions alone, so choosing it costs no confidence.
    pub fn best(&self) -> SharpBound<B> {
        // β is above 1 at the low end for any n below 2⁵³, and below 1 at the high end for any n.
        let scale = self.operator_norm.max(self.frobenius_norm);
        let cost = |lambda| self.evaluate(lambda).l2.value();
        self.evaluate(search::argmin_on_log_scale(scale * 1e-18, scale * 1e9, cost))
    }

    /// The fewest samples that bring [`best`](Self::best) down to `error`; `None` past 2⁵³.
    pub fn samples_needed(&self, error: f64) -> Result<Option<u64>> {
        check::constant("error", error)?;
        Ok(search::first_count(|n| self.with_samples(n).best().l2.value() <= error))
    }

    pub(crate) fn with_samples(&self, samples: u64) -> Self {
        Self { samples, ..self.clone() }
    }

    fn evaluate(&self, lambda: f64) -> SharpBound<B> {
        let listed: f64 = self.eigenvalues.iter().map(|sigma| sigma / (sigma + lambda)).sum();
        let dimension = listed + self.remaining_trace / lambda;
        let approximation = lambda.powf(self.smoothness) * self.source_norm;
        // k/√λ bounds the operator norm of a whitened K(·,x).
        let gain = (self.operator_norm / lambda).sqrt();
        // kλ^(r−½)ν bounds ‖f_ρ(x) − f_λ(x)‖ from r = ½ up, and below that only ‖f_λ(x)‖.
        let whitened_bias = gain * approximation;
        let sup_bias =
            whitened_bias + if self.smoothness < 0.5 { self.function_bound } else { 0.0 };

        let deviation = |norm_bound, root_moment| {
            Bennett::from_root_moment(norm_bound, root_moment).exact(self.samples, self.delta / 2.0)
        };
        let beta = deviation(self.frobenius_norm / lambda, gain * dimension.sqrt());
        let noise = (self.noise_variance * dimension).sqrt();
        let eta = deviation(gain * (self.noise_bound + sup_bias), noise.hypot(whitened_bias));
        let value = if beta < 1.0 { approximation + eta / (1.0 - beta) } else { f64::INFINITY };
        SharpBound {
            lambda,
            effective_dimension: dimension,
            approximation,
            covariance_deviation: beta,
            residual_deviation: eta,
            l2: Bound::new(value, self.trivial),
        }
    }
}
