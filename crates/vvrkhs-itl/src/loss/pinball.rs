//! Quantiles (Koenker and Bassett, 1978).

use super::family::Loss;
use super::value::LossValue;

/// max(θ(y − u), (θ − 1)(y − u)) for θ in (0, 1), whose minimiser is the θ-quantile.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pinball;

impl Loss for Pinball {
    #[inline(always)]
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, smoothing: f64) -> LossValue {
        LossValue::absolute(u - y, smoothing) * 0.5
            + LossValue::smooth((theta[0] - 0.5) * (y - u), 0.5 - theta[0])
    }

    fn name(&self) -> Option<&'static str> {
        Some("pinball")
    }
}
