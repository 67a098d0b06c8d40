//! A loss at one prediction, from which its smoothing, slope and duality gap all follow.

use std::ops::{Add, Mul};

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
