//! The settings of level sets.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::{Error, Result};
use vvrkhs_solvers::internal::Intake;
use vvrkhs_solvers::setters;

use crate::settings::{Settings, shared_setters};

/// The shared settings that mean nothing without a target.
const REFUSED: [&str; 8] = [
    "increasing",
    "decreasing",
    "learn_kernel",
    "lambdas",
    "bias_lambda",
    "crossing_penalty",
    "hard_non_crossing",
    "regulariser",
];

/// A one-class support vector machine for every share θ of outliers at once. Whatever is not set is
/// tuned.
///
/// It minimises Σⱼ wⱼ [(1/nθⱼ) Σᵢ max(0, t(θⱼ) − h(xᵢ)(θⱼ)) − t(θⱼ) + ½‖h(·)(θⱼ)‖²] + (λ/2)‖t‖², at
/// the cost of an [`InfiniteTask`](crate::InfiniteTask). θ is scikit-learn's `nu`. Unless a kernel or a setting of the
/// solver is given, nothing is solved: h − t is the level of a row's distance to its nearest neighbours, less θ.
///
/// ```
/// # use vvrkhs_itl::LevelSetEstimation;
/// let ring: Vec<[f64; 2]> = (0..200).map(f64::from).map(|t| [t.cos(), t.sin() + (7.7 * t).sin() / 9.0]).collect();
/// let model = LevelSetEstimation::new().fit(&ring)?;
/// assert_eq!(model.is_outlier(&[[0.0, 0.0], [1.0, 0.0]], 0.05)?, [true, false]);
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema), schemars(transform = hide_refused))]
#[serde(deny_unknown_fields)]
pub struct LevelSetEstimation {
    pub(super) cross_calibrate: Option<bool>,
    pub(super) contaminated: Option<bool>,
    #[serde(flatten)]
    pub(super) shared: Settings,
}

impl LevelSetEstimation {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    shared_setters!();

    setters! {
        /// Whether a share θ of new rows is flagged at θ, and not of the training rows. It is on unless the fit is plain
        /// or contaminated.
        cross_calibrate: bool,
        /// Whether the training rows hold outliers, which must then not hide each other. By default they are taken to
        /// if `cross_calibrate` is off.
        contaminated: bool,
    }

    /// Whether the settings need inputs that are all amounts, with no categories or gaps.
    #[doc(hidden)]
    pub fn needs_numbers(&self) -> bool {
        true
    }

    pub(super) fn intake(&self) -> Result<Intake<'_>> {
        let Settings {
            learn_kernel: None,
            lambdas: None,
            bias_lambda: None,
            crossing_penalty: None,
            hard_non_crossing: None,
            regulariser: None,
            increasing: None,
            decreasing: None,
            ..
        } = &self.shared
        else {
            return Err(Error::Unsupported(format!(
                "level sets take none of {}",
                REFUSED.join(", ")
            )));
        };
        let mut intake = Intake::unlabelled();
        intake.keeps_rows = !self.shared.is_free();
        self.shared.intake(intake, self.needs_numbers())
    }
}

#[cfg(feature = "schemars-1")]
fn hide_refused(schema: &mut schemars::Schema) {
    if let Some(properties) = schema.get_mut("properties").and_then(|value| value.as_object_mut()) {
        properties.retain(|name, _| !REFUSED.contains(&name.as_str()));
    }
}
