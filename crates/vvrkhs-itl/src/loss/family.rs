//! What the engine asks of a loss.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::simd;

use super::value::LossValue;

/// A family of tasks: the loss v(θ, y, u) of predicting u for the target y, convex in u.
///
/// [`InfiniteTask`](crate::InfiniteTask) fits one, and has an example.
pub trait Loss: Send + Sync {
    /// The loss at one θ. Pass `smoothing` on to [`LossValue::absolute`] or [`LossValue::hinge`].
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, smoothing: f64) -> LossValue;

    /// Returns `share` times the weighted sum over rows, and replaces each u by its term's slope.
    #[doc(hidden)]
    fn accumulate(
        &self,
        theta: &[f64],
        share: f64,
        smoothing: f64,
        y: &[f64],
        weights: &[f64],
        u: &mut [f64],
    ) -> LossValue {
        const LANES: usize = 64;
        simd::dispatch(
            #[inline(always)]
            || {
                // Separate sums for each lane let the loop vectorise.
                let mut sums = [[0.0; LANES]; 4];
                for ((u, y), weights) in
                    u.chunks_mut(LANES).zip(y.chunks(LANES)).zip(weights.chunks(LANES))
                {
                    for k in 0..u.len().min(y.len()).min(weights.len()).min(LANES) {
                        let term =
                            self.evaluate(theta, y[k], u[k], smoothing) * (share * weights[k]);
                        u[k] = term.slope;
                        sums[0][k] += term.exact;
                        sums[1][k] += term.smoothed;
                        sums[2][k] += term.slope;
                        sums[3][k] += term.support;
                    }
                }
                let mut width = LANES / 2;
                while width > 0 {
                    for sum in &mut sums {
                        for k in 0..width {
                            sum[k] += sum[k + width];
                        }
                    }
                    width /= 2;
                }
                LossValue {
                    exact: sums[0][0],
                    smoothed: sums[1][0],
                    slope: sums[2][0],
                    support: sums[3][0],
                }
            },
        )
    }

    /// If calls are dear: the loss at every θ and every row at once. `u` and the result have a row for each θ, and `u`
    /// may have more.
    #[doc(hidden)]
    fn evaluate_batch(&self, _thetas: &Matrix, _y: &[f64], _u: &Matrix) -> Option<Vec<LossValue>> {
        None
    }

    /// The name under which shards know it.
    #[doc(hidden)]
    fn name(&self) -> Option<&'static str> {
        None
    }
}
