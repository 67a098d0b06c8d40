//! Cost-sensitive classification (Bach, Heckerman and Horvitz, 2006).

use super::family::Loss;
use super::value::LossValue;

/// c · max(0, 1 − u) if y is positive and (1 − c) · max(0, 1 + u) if not, with c = (θ + 1)/2 for θ
/// in [−1, 1].
#[derive(Debug, Clone, Copy, Default)]
pub struct WeightedHinge;

impl Loss for WeightedHinge {
    #[inline(always)]
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, smoothing: f64) -> LossValue {
        let label = if y > 0.0 { 1.0 } else { -1.0 };
        LossValue::hinge(1.0 - label * u, -label, smoothing) * (0.5 + 0.5 * label * theta[0])
    }

    fn name(&self) -> Option<&'static str> {
        Some("weighted hinge")
    }
}
