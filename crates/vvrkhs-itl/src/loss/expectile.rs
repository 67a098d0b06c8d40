//! Expectiles (Newey and Powell, 1987).

use super::family::Loss;
use super::value::LossValue;

/// (y − u)² times θ if y is above u and 1 − θ if not, whose minimiser is the θ-expectile.
#[derive(Debug, Clone, Copy, Default)]
pub struct Expectile;

impl Loss for Expectile {
    #[inline(always)]
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, _: f64) -> LossValue {
        let weight = if y > u { theta[0] } else { 1.0 - theta[0] };
        LossValue::smooth((y - u) * (y - u), 2.0 * (u - y)) * weight
    }

    fn name(&self) -> Option<&'static str> {
        Some("expectile")
    }
}
