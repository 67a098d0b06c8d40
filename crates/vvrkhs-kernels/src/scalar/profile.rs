//! Radial kernels, as functions of the squared scaled distance s (Rasmussen and Williams, 2006,
//! section 4.2.1). All that one is, apart from its stored name, is here.

use std::f64::consts::LOG2_E;

use pulp::{Arch, Simd, WithSimd};

use super::{Formula, Kernel, LengthScale, short};
use crate::Result;
use crate::internal::simd::exp2_negative;
use crate::internal::{check, stats};

impl Kernel {
    /// exp(−r²/2). scikit-learn's `gamma` is 1/(2ℓ²).
    pub fn gaussian(length_scale: impl Into<LengthScale>) -> Result<Self> {
        Self::radial(Profile::Gaussian, length_scale.into())
    }

    /// exp(−r), the Matérn kernel of smoothness 1/2.
    pub fn laplace(length_scale: impl Into<LengthScale>) -> Result<Self> {
        Self::radial(Profile::Laplace, length_scale.into())
    }

    /// (1 + √3 r) exp(−√3 r).
    pub fn matern32(length_scale: impl Into<LengthScale>) -> Result<Self> {
        Self::radial(Profile::Matern32, length_scale.into())
    }

    /// (1 + √5 r + 5r²/3) exp(−√5 r).
    pub fn matern52(length_scale: impl Into<LengthScale>) -> Result<Self> {
        Self::radial(Profile::Matern52, length_scale.into())
    }

    /// (1 + r²/2α)^(−α).
    pub fn rational_quadratic(length_scale: impl Into<LengthScale>, alpha: f64) -> Result<Self> {
        Self::radial(Profile::RationalQuadratic { alpha }, length_scale.into())
    }

    fn radial(profile: Profile, length_scale: LengthScale) -> Result<Self> {
        Self::new(Formula::Radial { profile, length_scale })
    }
}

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
    pub(super) fn validate(self) -> Result<()> {
        if let Self::RationalQuadratic { alpha } = self {
            check::positive("alpha", alpha)?;
        }
        Ok(())
    }

    pub(super) fn describe(self, length_scale: &LengthScale) -> String {
        match self {
            Self::Gaussian => format!("gaussian(ℓ = {length_scale})"),
            Self::Laplace => format!("laplace(ℓ = {length_scale})"),
            Self::Matern32 => format!("matern32(ℓ = {length_scale})"),
            Self::Matern52 => format!("matern52(ℓ = {length_scale})"),
            Self::RationalQuadratic { alpha } => {
                format!("rational_quadratic(ℓ = {length_scale}, α = {})", short(alpha))
            }
        }
    }

    /// Whether the kernel has a derivative where its arguments meet.
    pub(super) fn is_differentiable(self) -> bool {
        match self {
            Self::Laplace => false,
            Self::Gaussian | Self::Matern32 | Self::Matern52 | Self::RationalQuadratic { .. } => {
                true
            }
        }
    }

    /// A frequency of the kernel's spectrum is a normal vector times a random length (Schoenberg,
    /// 1938). This turns a uniform `level` into that length.
    pub(crate) fn spectral_radius(self, level: f64) -> f64 {
        let root_of_gamma = |shape: f64| (stats::gamma_quantile(shape, level) / shape).sqrt();
        match self {
            Self::Gaussian => 1.0,
            Self::Laplace => 1.0 / root_of_gamma(0.5),
            Self::Matern32 => 1.0 / root_of_gamma(1.5),
            Self::Matern52 => 1.0 / root_of_gamma(2.5),
            Self::RationalQuadratic { alpha } => root_of_gamma(alpha),
        }
    }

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
        self.values_from::<S>(squares, |_, s| distance(s));
    }

    /// With `root(place, s)` for √s, which several kernels of one distance need take only once.
    #[inline(always)]
    pub(super) fn values_from<S: Simd>(
        self,
        squares: &mut [f64],
        root: impl Fn(usize, f64) -> f64,
    ) {
        match self {
            Self::Gaussian => {
                for s in squares {
                    *s = exp2_negative::<S>(-0.5 * LOG2_E * *s);
                }
            }
            Self::Laplace => decaying::<S>(squares, root, 1.0, |_| 1.0),
            Self::Matern32 => decaying::<S>(squares, root, 3.0, |r| 1.0 + r),
            Self::Matern52 => {
                decaying::<S>(squares, root, 5.0, |r| 1.0 + r * (1.0 + r * (1.0 / 3.0)))
            }
            Self::RationalQuadratic { .. } => {
                squares.iter_mut().for_each(|s| *s = self.derivatives(*s)[0]);
            }
        }
    }

    /// Adds `variance` times the values at `rate` times the distances, to within 0.1% of the variance.
    #[inline(always)]
    pub(super) fn add_roughly<const N: usize>(
        self,
        sums: &mut [f32; N],
        distances: &[f32; N],
        rate: f32,
        variance: f32,
    ) {
        let lanes = (sums, distances, rate, variance);
        match self {
            Self::Gaussian => add_decaying(lanes, |r| 0.5 * r * r, |_| 1.0),
            Self::Laplace => add_decaying(lanes, |r| r, |_| 1.0),
            Self::Matern32 => add_decaying(lanes, |r| 3f32.sqrt() * r, |t| 1.0 + t),
            Self::Matern52 => {
                add_decaying(lanes, |r| 5f32.sqrt() * r, |t| 1.0 + t * (1.0 + t / 3.0));
            }
            Self::RationalQuadratic { .. } => {
                for (sum, distance) in lanes.0.iter_mut().zip(distances) {
                    *sum +=
                        variance * self.derivatives(f64::from(rate * distance).powi(2))[0] as f32;
                }
            }
        }
    }

    #[inline(always)]
    fn slopes_with<S: Simd>(self, squares: &mut [f64]) {
        let root = |_, s| distance(s);
        match self {
            Self::Gaussian => self.values_with::<S>(squares),
            Self::Laplace => {
                decaying::<S>(squares, root, 1.0, |r| if r > 1e-6 { 1.0 / r } else { 0.0 })
            }
            Self::Matern32 => decaying::<S>(squares, root, 3.0, |_| 3.0),
            Self::Matern52 => decaying::<S>(squares, root, 5.0, |r| 5.0 / 3.0 * (1.0 + r)),
            Self::RationalQuadratic { .. } => {
                squares.iter_mut().for_each(|s| *s = -2.0 * self.derivatives(*s)[1]);
            }
        }
    }
}

/// Adds the variance times `factor(t) · exp(−t)`, for the exponent t of each scaled distance. The exponential is three
/// terms of its series at t/32, squared five times.
#[inline(always)]
fn add_decaying<const N: usize>(
    (sums, distances, rate, variance): (&mut [f32; N], &[f32; N], f32, f32),
    exponent: impl Fn(f32) -> f32,
    factor: impl Fn(f32) -> f32,
) {
    // Further out, the product would rise again.
    const LAST: f32 = 24.0;
    for lane in 0..N {
        let t = exponent(rate * distances[lane]);
        let t = if t < LAST { t } else { LAST };
        let mut decay = 1.0 - t * (1.0 / 32.0 - t * (0.5 / 1024.0));
        for _ in 0..5 {
            decay *= decay;
        }
        sums[lane] += variance * factor(t) * decay;
    }
}

/// Keeps an overflowing distance from giving ∞ · 0.
const FARTHEST: f64 = 1e300;

#[inline(always)]
pub(super) fn distance(square: f64) -> f64 {
    if square < FARTHEST { square } else { FARTHEST }.sqrt()
}

/// `factor(r) · exp(−r)` at r = √(stretch · s).
#[inline(always)]
fn decaying<S: Simd>(
    squares: &mut [f64],
    root: impl Fn(usize, f64) -> f64,
    stretch: f64,
    factor: impl Fn(f64) -> f64,
) {
    for (place, s) in squares.iter_mut().enumerate() {
        let r = stretch.sqrt() * root(place, *s);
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
