//! Regression of every quantile.

mod distribution;
mod fit;
mod local;
mod mean;
mod model;
mod neighbours;

mod selection;

pub use model::QuantileModel;
use serde::{Deserialize, Serialize};
use vvrkhs_kernels::{Context, LengthScale, MatrixView, Result};
use vvrkhs_solvers::internal::source::Source;
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, KernelChoice, setters};

use crate::settings::{Settings, shared_setters};

/// The settings of a quantile model's first stage, a ridge for the mean. Whatever is not set is tuned.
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
        /// The ridge's λ.
        lambda: f64,
        /// The most centres. With no more distinct inputs than this, the ridge is exact.
        rank: usize,
        /// The number of nearest rows that correct a low-rank ridge. 0 turns that off.
        neighbours: usize,
        /// Whether skewed inputs and targets may be drawn in by a logarithm-like warp.
        warp: bool,
    }
}

/// Every conditional quantile from one fit. Whatever is not set is tuned.
///
/// A ridge first fits the mean. Its leave-one-out residuals, over their predicted spread, are the
/// targets of an [`InfiniteTask`](crate::InfiniteTask) with the [`Pinball`](crate::Pinball) loss,
/// which the settings here belong to. The result is sorted in θ at every input, so no two quantiles
/// cross. Time grows linearly with the rows past a few thousand.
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
    residual_stage: Option<bool>,
    mean: Option<MeanStage>,
    lower_bound: Option<f64>,
    upper_bound: Option<f64>,
    discrete: Option<bool>,
    #[serde(flatten)]
    shared: Settings,
}

impl QuantileRegression {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    shared_setters!(supervised);

    setters! {
            /// Whether to fit the residuals of a model of the mean. It is on unless the fit is plain or
    /// given centres, or one value holds most rows and cross-validation prefers it off. Without it,
    /// the infinite task fits the standardised target.
            residual_stage: bool,
            /// The settings of that model.
            mean: MeanStage,
            /// No quantile goes below this, and no target may.
            lower_bound: f64,
            /// No quantile goes above this, and no target may.
            upper_bound: f64,
            /// Whether quantiles are moved to the nearest value that the target took. By default they
            /// are if it took only a few, each many times.
            discrete: bool,
        }

    /// Whether the settings need inputs that are all amounts, with no categories or gaps.
    #[doc(hidden)]
    pub fn needs_numbers(&self) -> bool {
        true
    }

    /// Fits one target.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<QuantileModel> {
        self.fit_with(Data::new(x, y), &Context::new())
    }

    /// Fits data with weights or groups, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<QuantileModel> {
        context.run(|| fit::fit(self, Source::Local(data), context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<QuantileModel> {
        context.run(|| fit::fit(self, Source::Remote(shards), context))
    }
}
