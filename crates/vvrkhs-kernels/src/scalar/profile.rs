//! The shapes of radial kernels, as functions of the squared scaled distance s.

use std::f64::consts::LOG2_E;

use pulp::{Arch, Simd, WithSimd};

use crate::internal::simd::exp2_negative;

#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(hidden)]
pub enum Profile {
    Gaussian,
    Laplace,
    Matern32,
    Matern52,
    RationalQuadratic { alpha: f64 },
}

#[doc(hidden)]
impl Profile {
    /// The value and its first two derivatives in s, by the textbook formulas.
    pub fn derivatives(self, s: f64) -> [f64; 3] {
        let s = s.min(FARTHEST);
        match self {
            Self::Gaussian => [1.0, -0.5, 0.25].map(|factor| factor * (-s / 2.0).exp()),
            Self::Laplace => {
                let r = s.sqrt();
                [1.0, -0.5 / r, (1.0 + r) / (4.0 * r * s)].map(|factor| factor * (-r).exp())
            }
            Self::Matern32 => {
                let r = (3.0 * s).sqrt();
                [1.0 + r, -1.5, 2.25 / r].map(|factor| factor * (-r).exp())
            }
            Self::Matern52 => {
                let r = (5.0 * s).sqrt();
                [1.0 + r + r * r / 3.0, -5.0 / 6.0 * (1.0 + r), 25.0 / 12.0]
                    .map(|factor| factor * (-r).exp())
            }
            Self::RationalQuadratic { alpha } => {
                let base = 1.0 + s / (2.0 * alpha);
                let value = (-alpha * (s / (2.0 * alpha)).ln_1p()).exp();
                [1.0, -0.5 / base, (alpha + 1.0) / (4.0 * alpha * base * base)]
                    .map(|factor| factor * value)
            }
        }
    }

    /// Replaces each s by the kernel's value.
    pub fn values(self, squares: &mut [f64]) {
        Arch::new().dispatch(Apply { profile: self, squares, slopes: false });
    }

    /// Replaces each s by −2 dk/ds, so that ∂k/∂ln ℓ_c is the result times (Δ_c/ℓ_c)².
    pub fn slopes(self, squares: &mut [f64]) {
        Arch::new().dispatch(Apply { profile: self, squares, slopes: true });
    }

    #[inline(always)]
    pub(super) fn values_with<S: Simd>(self, squares: &mut [f64]) {
        match self {
            Self::Gaussian => {
                for s in squares {
                    *s = exp2_negative::<S>(-0.5 * LOG2_E * *s);
                }
            }
            Self::Laplace => decaying::<S>(squares, 1.0, |_| 1.0),
            Self::Matern32 => decaying::<S>(squares, 3.0, |r| 1.0 + r),
            Self::Matern52 => decaying::<S>(squares, 5.0, |r| 1.0 + r * (1.0 + r * (1.0 / 3.0))),
            Self::RationalQuadratic { .. } => {
                squares.iter_mut().for_each(|s| *s = self.derivatives(*s)[0]);
            }
        }
    }

    #[inline(always)]
    fn slopes_with<S: Simd>(self, squares: &mut [f64]) {
        match self {
            Self::Gaussian => self.values_with::<S>(squares),
            Self::Laplace => decaying::<S>(squares, 1.0, |r| if r > 1e-6 { 1.0 / r } else { 0.0 }),
            Self::Matern32 => decaying::<S>(squares, 3.0, |_| 3.0),
            Self::Matern52 => decaying::<S>(squares, 5.0, |r| 5.0 / 3.0 * (1.0 + r)),
            Self::RationalQuadratic { .. } => {
                squares.iter_mut().for_each(|s| *s = -2.0 * self.derivatives(*s)[1]);
            }
        }
    }
}

/// Keeps an overflowing distance from giving ∞ · 0.
const FARTHEST: f64 = 1e300;

/// `factor(r) · exp(−r)` at r = √(stretch · s).
#[inline(always)]
fn decaying<S: Simd>(squares: &mut [f64], stretch: f64, factor: impl Fn(f64) -> f64) {
    for s in squares {
        let r = (stretch * if *s < FARTHEST { *s } else { FARTHEST }).sqrt();
        *s = factor(r) * exp2_negative::<S>(-LOG2_E * r);
    }
}

struct Apply<'a> {
    profile: Profile,
    squares: &'a mut [f64],
    slopes: bool,
}

impl WithSimd for Apply<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        if self.slopes {
            self.profile.slopes_with::<S>(self.squares);
        } else {
            self.profile.values_with::<S>(self.squares);
        }
    }
}
