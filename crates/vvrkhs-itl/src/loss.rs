//! Families of losses, indexed by θ.

use std::ops::{Add, Mul};

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::simd;

/// A convex loss at one prediction u, with its Huber smoothing and slope.
///
/// Build it from [`smooth`](Self::smooth), [`absolute`](Self::absolute) and [`hinge`](Self::hinge)
/// with `+` and `*` by non-negative numbers. The duality gap then comes with it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LossValue {
    pub(crate) exact: f64,
    pub(crate) smoothed: f64,
    pub(crate) slope: f64,
    /// The value at u of the line with that slope which supports the exact loss.
    pub(crate) support: f64,
}

impl LossValue {
    /// A differentiable convex term, with its derivative in u.
    #[inline(always)]
    pub fn smooth(value: f64, slope: f64) -> Self {
        Self { exact: value, smoothed: value, slope, support: value }
    }

    /// |r| for r = u − constant, rounded off within `smoothing` of 0.
    #[inline(always)]
    pub fn absolute(r: f64, smoothing: f64) -> Self {
        let slope = (r * (1.0 / smoothing)).clamp(-1.0, 1.0);
        Self {
            exact: r.abs(),
            smoothed: slope * (r - 0.5 * smoothing * slope),
            slope,
            support: slope * r,
        }
    }

    /// max(0, r) for r = `sign` · u + constant, where `sign` is 1 or −1.
    ///
    /// Only the absolute value in (|r| + r)/2 is smoothed, which keeps the minimiser in place.
    #[inline(always)]
    pub fn hinge(r: f64, sign: f64, smoothing: f64) -> Self {
        let in_r = (Self::absolute(r, smoothing) + Self::smooth(r, 1.0)) * 0.5;
        Self { slope: sign * in_r.slope, ..in_r }
    }

    /// The loss without smoothing.
    pub fn value(&self) -> f64 {
        self.exact
    }
}

impl Add for LossValue {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            exact: self.exact + other.exact,
            smoothed: self.smoothed + other.smoothed,
            slope: self.slope + other.slope,
            support: self.support + other.support,
        }
    }
}

impl Mul<f64> for LossValue {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self {
            exact: self.exact * factor,
            smoothed: self.smoothed * factor,
            slope: self.slope * factor,
            support: self.support * factor,
        }
    }
}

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

    /// The name under which shards know it.
    #[doc(hidden)]
    fn built_in(&self) -> Option<BuiltIn> {
        None
    }
}

#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum BuiltIn {
    Pinball,
    Expectile,
    WeightedHinge,
    LevelSet,
}

impl BuiltIn {
    pub(crate) fn loss(self) -> &'static dyn Loss {
        match self {
            Self::Pinball => &Pinball,
            Self::Expectile => &Expectile,
            Self::WeightedHinge => &WeightedHinge,
            Self::LevelSet => &LevelSet,
        }
    }
}

/// max(θ(y − u), (θ − 1)(y − u)) for θ in (0, 1), whose minimiser is the θ-quantile.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pinball;

impl Loss for Pinball {
    #[inline(always)]
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, smoothing: f64) -> LossValue {
        LossValue::absolute(u - y, smoothing) * 0.5
            + LossValue::smooth((theta[0] - 0.5) * (y - u), 0.5 - theta[0])
    }

    fn built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::Pinball)
    }
}

/// (y − u)² times θ if y is above u and 1 − θ if not, whose minimiser is the θ-expectile.
#[derive(Debug, Clone, Copy, Default)]
pub struct Expectile;

impl Loss for Expectile {
    #[inline(always)]
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, _: f64) -> LossValue {
        let weight = if y > u { theta[0] } else { 1.0 - theta[0] };
        LossValue::smooth((y - u) * (y - u), 2.0 * (u - y)) * weight
    }

    fn built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::Expectile)
    }
}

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

    fn built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::WeightedHinge)
    }
}

/// max(0, −u)/θ for u = h − t. The engine adds the term −t.
pub(crate) struct LevelSet;

impl Loss for LevelSet {
    #[inline(always)]
    fn evaluate(&self, theta: &[f64], _: f64, u: f64, smoothing: f64) -> LossValue {
        LossValue::hinge(-u, -1.0, smoothing) * (1.0 / theta[0])
    }

    fn built_in(&self) -> Option<BuiltIn> {
        Some(BuiltIn::LevelSet)
    }
}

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
