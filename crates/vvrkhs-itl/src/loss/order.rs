//! Terms that keep h rising in θ.

use super::family::Loss;
use super::value::LossValue;

/// max(0, −u), where u is a slope in θ.
pub(crate) struct Crossing;

impl Loss for Crossing {
    #[inline(always)]
    fn evaluate(&self, _: &[f64], _: f64, u: f64, smoothing: f64) -> LossValue {
        LossValue::hinge(-u, -1.0, smoothing)
    }
}

/// The augmented Lagrangian of u ≥ 0, with its multiplier in the place of y.
pub(crate) struct NonNegative;

impl Loss for NonNegative {
    #[inline(always)]
    fn evaluate(&self, _: &[f64], multiplier: f64, u: f64, softness: f64) -> LossValue {
        let next = (multiplier - u / softness).max(0.0);
        let smoothed = 0.5 * softness * (next * next - multiplier * multiplier);
        LossValue { exact: 0.0, smoothed, slope: -next, support: -next * u }
    }
}
