//! Generalisation bounds for infinite task learning.

mod bounds;
mod discrepancy;

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Anchors, Error, Jet, Kernel, Result};

use crate::settings::settings;
use crate::{DEFAULT_DELTA, Estimated, check};
pub use bounds::{InfiniteTaskBounds, InfiniteTaskReport, RiskBound};
pub use discrepancy::star_discrepancy;

/// A family of losses for which the bounds are proved. θ is uniform on its range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum TaskLoss {
    /// The pinball loss of quantile regression, for θ from 0 to 1.
    Pinball {
        /// V₀, at least the absolute value of every possible output.
        output_bound: f64,
    },
    /// The weighted hinge of cost-sensitive classification, for θ from −1 to 1. Its V₀ is 1.
    Hinge,
}

settings! {
    /// An infinite-task model h(x)(θ) = f(x)(θ) + b(θ), with the penalty λ‖f‖² + λ_b‖b‖².
    ///
    /// Suprema over θ are taken on 1,025 even points that include both ends. That is exact for the
    /// built-in kernels, whose diagonals are constant or peak at an end.
    InfiniteTaskAssumptions {
        /// The number of independent rows, n.
        samples: u64,
        /// The loss.
        loss: TaskLoss,
        /// k_X, which must be bounded.
        input_kernel: Kernel,
        /// At least k_X(x,x) at every possible input. It stands in for `input_kernel`.
        input_supremum: f64,
        /// k_Θ, which must be differentiable.
        theta_kernel: Kernel,
        /// k_b, likewise. Without it the model has no bias.
        bias_kernel: Kernel,
        /// λ.
        lambda: f64,
        /// λ_b, which must be positive if there is a bias.
        bias_lambda: f64,
        /// The anchors of the empirical risk.
        anchors: Anchors,
        /// Whether h is the exact minimiser, with no smoothing and no crossing penalty; false unless
        /// set. Only the stability bound needs it.
        exact_minimiser: bool,
        /// The probability δ with which each bound may fail; 0.05 unless set.
        delta: f64,
    }
}

impl InfiniteTaskAssumptions {
    /// Guarantees, for a model whose every setting, scaling and V₀ was fixed before the sample was seen.
    pub fn check(&self) -> Result<InfiniteTaskBounds> {
        self.check_as()
    }

    /// The same numbers as estimates, for a model that was tuned or scaled on its sample.
    pub fn estimate(&self) -> Result<InfiniteTaskBounds<Estimated>> {
        self.check_as()
    }

    fn check_as<B>(&self) -> Result<InfiniteTaskBounds<B>> {
        let (loss_at_zero, low, high) = match check::given("loss", self.loss)? {
            TaskLoss::Pinball { output_bound } => {
                (check::constant("output_bound", output_bound)?, 0.0, 1.0)
            }
            TaskLoss::Hinge => (1.0, -1.0, 1.0),
        };
        let lambda = check::required("lambda", self.lambda, check::constant)?;
        let mut parts = vec![(
            "theta_kernel",
            check::given("theta_kernel", self.theta_kernel.as_ref())?,
            self.input_peak()?,
        )];
        if let Some(kernel) = &self.bias_kernel {
            let bias_lambda = check::required("bias_lambda", self.bias_lambda, check::constant)?;
            parts.push(("bias_kernel", kernel, lambda / bias_lambda));
        }
        let (mut value_peak, mut slope_peak) = (0f64, 0f64);
        for theta in stats::evenly(low, high, 1025) {
            let (mut value, mut slope) = (0.0, 0.0);
            for &(name, kernel, weight) in &parts {
                let jet = diagonal_jet(name, kernel, theta)?;
                value += weight * jet.value;
                slope += weight * jet.dxdz;
            }
            (value_peak, slope_peak) = (value_peak.max(value), slope_peak.max(slope));
        }
        Ok(InfiniteTaskBounds {
            samples: check::required("samples", self.samples, check::at_least_one)?,
            lambda,
            delta: check::delta(self.delta.unwrap_or(DEFAULT_DELTA))?,
            loss_at_zero,
            width: high - low,
            value_factor: check::constant("the kernels' constant c", value_peak.sqrt())?,
            slope_factor: check::constant_or_zero("the kernels' constant c′", slope_peak.sqrt())?,
            discrepancy: star_discrepancy(
                check::given("anchors", self.anchors.as_ref())?,
                low,
                high,
            )?,
            exact_minimiser: self.exact_minimiser.unwrap_or(false),
            basis: PhantomData,
        })
    }

    fn input_peak(&self) -> Result<f64> {
        if let Some(supremum) = self.input_supremum {
            return check::constant("input_supremum", supremum);
        }
        let kernel = check::given("input_kernel", self.input_kernel.as_ref())?;
        let rule = "the bounds need a kernel that is known to be bounded, or an input_supremum";
        kernel.supremum().ok_or_else(|| Error::invalid("input_kernel", kernel, rule))
    }
}

fn diagonal_jet(name: &str, kernel: &Kernel, theta: f64) -> Result<Jet> {
    let jet = kernel
        .jet(&[theta], &[theta], 0)
        .filter(|jet| jet.value.is_finite() && jet.dxdz.is_finite());
    jet.ok_or_else(|| {
        let rule = format!(
            "the bounds need a finite value and derivative at every θ, which it lacks at {theta}"
        );
        Error::invalid(name, kernel, rule)
    })
}
