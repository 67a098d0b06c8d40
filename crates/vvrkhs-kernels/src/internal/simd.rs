//! Run-time choice of vector instructions, and elementary functions that vectorise.
//!
//! Loops over these functions are compiled once for each instruction set, so all that they call
//! must be `#[inline(always)]`.

use std::f64::consts::{LOG2_E, PI};

use pulp::{Arch, Simd};

/// Adding and subtracting this rounds to an integer, which is left in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// 1/k!, for k up to 20.
const TAYLOR: [f64; 21] = {
    let (mut terms, mut k) = ([1.0; 21], 1);
    while k < terms.len() {
        terms[k] = terms[k - 1] / k as f64;
        k += 1;
    }
    terms
};

/// Runs `work`, which must be inlined, with the best instructions of this processor.
#[inline(always)]
pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

/// faer's products leave the upper halves of the registers dirty, which slows later scalar code.
pub fn clear_upper_registers() {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new() {
        simd.avx._mm256_zeroupper();
    }
}

/// `a b + c`, fused only where the hardware can: emulating that is 8 times slower.
#[inline(always)]
fn multiply_add<S: Simd>(a: f64, b: f64, c: f64) -> f64 {
    if S::F64_LANES > 1 { a.mul_add(b, c) } else { a * b + c }
}

/// Four terms of the exponential series from the k-th, without their common power of x.
#[inline(always)]
fn cubic<S: Simd>(k: usize, x: f64, square: f64) -> f64 {
    let upper = multiply_add::<S>(TAYLOR[k + 3], x, TAYLOR[k + 2]);
    multiply_add::<S>(upper, square, multiply_add::<S>(TAYLOR[k + 1], x, TAYLOR[k]))
}

/// exp(x) for x ≤ 0, to a few units in the last place. Values below 10⁻¹⁵⁰ become 0, so that their
/// products are never subnormal, which is slow.
#[inline(always)]
pub fn exp_negative<S: Simd>(x: f64) -> f64 {
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    let shifted = multiply_add::<S>(x, LOG2_E, ROUNDER);
    let exponent = shifted - ROUNDER;
    let rest = multiply_add::<S>(exponent, -LN_2_LOW, multiply_add::<S>(exponent, -LN_2_HIGH, x));
    // Estrin's scheme: its chain of dependent operations is a third as long as Horner's.
    let square = rest * rest;
    let fourth = square * square;
    let high = multiply_add::<S>(fourth, TAYLOR[12], cubic::<S>(8, rest, square));
    let middle = multiply_add::<S>(fourth, high, cubic::<S>(4, rest, square));
    let series = multiply_add::<S>(fourth, middle, cubic::<S>(0, rest, square));
    let power = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    if x > -345.0 { series * power } else { 0.0 }
}

/// The cosine and sine of `turns` full turns.
#[inline(always)]
pub fn cos_sin(turns: f64) -> (f64, f64) {
    let half = PI * (turns - ((turns + ROUNDER) - ROUNDER));
    let (mut cos, mut sin) = (TAYLOR[20], 0.0);
    for k in (0..10).rev() {
        cos = TAYLOR[2 * k] - cos * (half * half);
        sin = TAYLOR[2 * k + 1] - sin * (half * half);
    }
    sin *= half;
    (1.0 - 2.0 * sin * sin, 2.0 * sin * cos)
}
