//! The one-class support vector machine (Schölkopf and others, 2001).

use super::family::Loss;
use super::value::LossValue;

/// max(0, −u)/θ for u = h − t. The term −t is the slope of the bias.
pub(crate) struct LevelSet;

impl Loss for LevelSet {
    #[inline(always)]
    fn evaluate(&self, theta: &[f64], _: f64, u: f64, smoothing: f64) -> LossValue {
        LossValue::hinge(-u, -1.0, smoothing) * (1.0 / theta[0])
    }

    fn name(&self) -> Option<&'static str> {
        Some("level set")
    }
}
