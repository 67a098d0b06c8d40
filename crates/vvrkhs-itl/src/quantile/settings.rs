//! The quantile model's settings.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{LengthScale, Result};
use vvrkhs_solvers::internal::{Intake, KernelSearch, ProcessSettings, Response, Sample};
use vvrkhs_solvers::{KernelChoice, setters};

use super::functional::Functional;
use crate::settings::{Settings, shared_setters};

/// The settings of a quantile model's first stage, a Gaussian process for the mean. Whatever is not set is tuned.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct MeanStage {
    kernel: Option<KernelChoice>,
    length_scale: Option<LengthScale>,
    lambda: Option<f64>,
    rank: Option<usize>,
    neighbours: Option<usize>,
    warp: Option<bool>,
}

impl MeanStage {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// A [`KernelFamily`](crate::KernelFamily), whose scales are learned, or a
        /// [`Kernel`](crate::Kernel).
        kernel: impl Into<KernelChoice>,
        /// The family's length scale, or one for each column, in the data's units.
        length_scale: impl Into<LengthScale>,
        /// The noise, as a ridge's λ.
        lambda: f64,
        /// The most inducing points, which carry what is smooth across the cells.
        rank: usize,
        /// The number of nearby rows that each cell takes in beside its own.
        neighbours: usize,
        /// Whether a skewed target may be compressed by a logarithm-like warp.
        warp: bool,
    }

    fn is_free(&self) -> bool {
        self.kernel.is_none() && self.length_scale.is_none()
    }

    pub(super) fn process(&self, sample: &Sample, seed: u64) -> Result<ProcessSettings> {
        let (choice, length_scale) = (self.kernel.as_ref(), self.length_scale.as_ref());
        Ok(ProcessSettings {
            start: KernelSearch { choice, length_scale, learn: None, standardise: true, seed }
                .start(sample)?,
            warps_target: self.warp != Some(false),
            lambda: self.lambda,
            rank: self.rank,
            neighbours: self.neighbours,
            ..ProcessSettings::new(Response::Contaminated, seed)
        })
    }
}

/// Every conditional quantile from one fit. Whatever is not set is tuned.
///
/// A Gaussian process on the learned kernel first fits a centre and a spread. An infinite task over thresholds then learns
/// the shape about them from its leave-one-out residuals: skew, modes, point masses and bounds. With a kernel, λ, anchors or
/// another setting of an [`InfiniteTask`](crate::InfiniteTask), that task has the [`Pinball`](crate::Pinball) loss instead.
/// No two quantiles cross. Time grows linearly with the rows past a few thousand.
///
/// ```
/// # use vvrkhs_itl::QuantileRegression;
/// let x: Vec<f64> = (0..200).map(|i| f64::from(i) / 20.0).collect();
/// let y: Vec<f64> = x.iter().map(|x| x.sin() + 0.1 * x * (999.0 * x * x).sin()).collect();
/// let bands = QuantileRegression::new().fit(&x, &y)?.predict(&[1.0, 9.0], &[0.05, 0.95])?;
/// let width = |i| bands[(i, 1)] - bands[(i, 0)];
/// assert!(width(1) > 2.0 * width(0));
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct QuantileRegression {
    pub(super) residual_stage: Option<bool>,
    pub(super) mean: Option<MeanStage>,
    pub(super) lower_bound: Option<f64>,
    pub(super) upper_bound: Option<f64>,
    pub(super) discrete: Option<bool>,
    #[serde(skip)]
    pub(super) functional: Functional,
    #[serde(flatten)]
    pub(super) shared: Settings,
}

impl QuantileRegression {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    shared_setters!(monotone);

    setters! {
        /// Whether to fit the residuals of a model of the mean. It is on unless the fit is plain or
        /// given centres. Without it,
        /// the infinite task fits the standardised target.
        residual_stage: bool,
        /// The settings of that model.
        mean: MeanStage,
        /// No quantile goes below this, and no target may.
        lower_bound: f64,
        /// No quantile goes above this, and no target may.
        upper_bound: f64,
        /// `true` moves quantiles to the nearest value that the target took. `false` turns off point masses, whole numbers,
        /// and bounds that were not stated.
        discrete: bool,
    }

    /// Whether the settings need inputs that are all amounts, with no categories or gaps.
    #[doc(hidden)]
    pub fn needs_numbers(&self) -> bool {
        self.shared.needs_numbers() || self.mean.as_ref().is_some_and(|mean| !mean.is_free())
    }

    pub(super) fn intake<'a>(&'a self, within: fn(f64, f64) -> Intake<'a>) -> Result<Intake<'a>> {
        let low = check::number("a bound on the target", self.lower_bound.unwrap_or(f64::MIN))?;
        let high = check::number("a bound on the target", self.upper_bound.unwrap_or(f64::MAX))?;
        check::require(low <= high, "the lower bound", low, "it must not be above the upper one")?;
        let mut intake = within(low, high);
        intake.is_for_process = self.has_two_stages();
        intake.takes_exposure = self.is_shaped() && self.mean.is_none() && self.discrete.is_none();
        intake.keeps_rows = self.needs_numbers();
        self.shared.intake(intake, self.needs_numbers())
    }
}
