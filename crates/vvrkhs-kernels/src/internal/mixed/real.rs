//! The two precisions.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

use pulp::Simd;

use crate::internal::simd;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Single,
    Double,
}

pub(super) trait Real:
    faer::traits::RealField
    + Copy
    + Default
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
{
    /// The least share of a prior variance that may be left given the other rows. Below it a factor has too few digits.
    const LEAST_PIVOT: f64;
    /// The shares by which a diagonal may be raised to get there.
    const JITTERS: &[f64];

    fn of(value: f64) -> Self;
    fn double(self) -> f64;
    fn root(self) -> Self;
    fn magnitude(self) -> Self;
    /// `a b + c`.
    fn fused<S: Simd>(a: Self, b: Self, c: Self) -> Self;
    /// 2ˣ for x ≤ 0.
    fn power_of_two<S: Simd>(self) -> Self;
}

macro_rules! real {
    ($kind:ty, $least_pivot:expr, $jitters:expr, $power:ident) => {
        impl Real for $kind {
            const LEAST_PIVOT: f64 = $least_pivot;
            const JITTERS: &[f64] = &$jitters;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $kind
            }

            #[inline(always)]
            fn double(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn root(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn fused<S: Simd>(a: Self, b: Self, c: Self) -> Self {
                if S::F64_LANES > 1 { a.mul_add(b, c) } else { a * b + c }
            }

            #[inline(always)]
            fn power_of_two<S: Simd>(self) -> Self {
                simd::$power::<S>(self)
            }
        }
    };
}

real!(f32, 2e-4, [0.0], exp2_negative_single);
real!(f64, 2e-14, [0.0, 1e-13, 1e-11, 1e-9, 1e-7, 1e-5], exp2_negative);
