//! Cost-sensitive logistic regression.

use super::family::Loss;
use super::value::LossValue;

/// ln(1 + exp(−yu)), weighted as [`WeightedHinge`](super::WeightedHinge) is. Its minimiser is the log odds of the class
/// plus those of the cost, so that its zero in θ is the probability even where a class is rare.
#[derive(Debug, Clone, Copy)]
pub(crate) struct WeightedLogistic;

impl Loss for WeightedLogistic {
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, _: f64) -> LossValue {
        let sign = if y > 0.0 { 1.0 } else { -1.0 };
        let (margin, weight) = (sign * u, (1.0 + sign * theta[0]) / 2.0);
        let value = (-margin).max(0.0) + (-margin.abs()).exp().ln_1p();
        LossValue::smooth(value, -sign / (1.0 + margin.exp())) * weight
    }
}
