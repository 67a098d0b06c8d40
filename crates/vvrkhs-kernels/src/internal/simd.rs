//! Run-time choice of vector instructions, and elementary functions that vectorise.
//!
//! Loops over these functions are compiled once for each instruction set, so all that they call
//! must be `#[inline(always)]`.

use std::f64::consts::PI;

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

/// 2ʳ for |r| ≤ ½, to 6·10⁻¹⁶: (2ʳ − 1)/r interpolated at Chebyshev's nodes.
const POWER_OF_TWO: [f64; 11] = [
    1.0,
    0.693_147_180_559_946_2,
    0.240_226_506_959_100_75,
    0.055_504_108_664_651_67,
    0.009_618_129_107_618_665,
    0.001_333_355_820_079_459_2,
    0.000_154_035_304_247_765_29,
    1.525_267_292_485_073_7e-5,
    1.321_545_163_322_143_4e-6,
    1.020_590_541_376_559_5e-7,
    7.070_977_866_508_139e-9,
];

/// 2ˣ for x up to about 0, to a few units in the last place. NaN and values below 10⁻¹⁵⁰ become 0, so
/// that their products are never subnormal, which is slow.
#[inline(always)]
pub fn exp2_negative<S: Simd>(x: f64) -> f64 {
    // With the exponent's bias added here, the low bits only need shifting into place.
    let shifted = x + (ROUNDER + 1023.0);
    let rest = x - (shifted - (ROUNDER + 1023.0));
    // Odd and even terms apart, which halves the chain of dependent operations.
    let (square, mut even, mut odd) = (rest * rest, POWER_OF_TWO[10], POWER_OF_TWO[9]);
    for k in [8, 6, 4, 2] {
        even = multiply_add::<S>(even, square, POWER_OF_TWO[k]);
        odd = multiply_add::<S>(odd, square, POWER_OF_TWO[k - 1]);
    }
    let series = multiply_add::<S>(odd, rest, multiply_add::<S>(even, square, 1.0));
    if x > -498.0 { series * f64::from_bits(shifted.to_bits() << 52) } else { 0.0 }
}

/// The same in single precision, where values below 10⁻¹⁵ become 0.
#[inline(always)]
pub fn exp2_negative_single<S: Simd>(x: f32) -> f32 {
    const BIASED_ROUNDER: f32 = 1.5 * (1 << 23) as f32 + 127.0;
    let shifted = x + BIASED_ROUNDER;
    let (rest, mut series) = (x - (shifted - BIASED_ROUNDER), POWER_OF_TWO[6] as f32);
    for k in (0..6).rev() {
        let term = POWER_OF_TWO[k] as f32;
        series = if S::F64_LANES > 1 { series.mul_add(rest, term) } else { series * rest + term };
    }
    if x > -50.0 { series * f32::from_bits(shifted.to_bits() << 23) } else { 0.0 }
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
