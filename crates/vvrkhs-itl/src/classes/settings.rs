//! The classifier's settings.

use serde::{Deserialize, Serialize};

use crate::settings::{Settings, shared_setters};

/// A classifier for every cost at once. Whatever is not set is tuned.
///
/// At θ in [−1, 1], missing a positive costs c = (θ + 1)/2 and a false alarm 1 − c. By default a Gaussian process gives
/// the probability, from which every decision follows. With a kernel, λ, anchors or any other setting of the infinite
/// task it is the paper's support vector machine, which minimises the
/// mean of the [`WeightedHinge`](crate::WeightedHinge) loss over rows and θ, plus λ‖f‖² + λ_b‖b‖², at the cost of an
/// [`InfiniteTask`](crate::InfiniteTask).
///
/// ```
/// # use vvrkhs_itl::CostClassification;
/// let x: Vec<f64> = (0..100).map(f64::from).collect();
/// let positive: Vec<bool> = (0..100).map(|i| i + i * 7 % 30 > 65).collect();
/// let model = CostClassification::new().fit(&x, &positive)?;
/// // Where the classes overlap, the costs decide.
/// assert_eq!(model.decide(&[50.0], -0.9)?, [false]);
/// assert_eq!(model.decide(&[50.0], 0.9)?, [true]);
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CostClassification {
    #[serde(flatten)]
    pub(crate) shared: Settings,
}

impl CostClassification {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    shared_setters!(monotone);

    /// Whether the settings need inputs that are all amounts, with no categories or gaps.
    #[doc(hidden)]
    pub fn needs_numbers(&self) -> bool {
        self.shared.needs_numbers()
    }
}
