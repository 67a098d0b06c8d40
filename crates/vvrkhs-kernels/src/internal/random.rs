//! Seeded random and quasi-random numbers.
//!
//! Saved models draw from these streams when they answer, so no stream may ever change.

use std::collections::BTreeSet;

use super::{check, stats};
use crate::{Matrix, Result};

/// The generator xoshiro256++ (Blackman and Vigna, 2021).
#[derive(Debug, Clone)]
pub struct Random([u64; 4]);

impl Random {
    /// Spreads the seed over the state by SplitMix64.
    pub fn new(seed: u64) -> Self {
        Self([1, 2, 3, 4].map(|step: u64| {
            let mut word = seed.wrapping_add(step.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            word ^ (word >> 31)
        }))
    }

    fn word(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), (b ^ d).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// Uniform, strictly between 0 and 1.
    pub fn uniform(&mut self) -> f64 {
        ((self.word() >> 12) as f64 + 0.5) * f64::EPSILON
    }

    pub fn normal(&mut self) -> f64 {
        stats::normal_quantile(self.uniform())
    }

    /// `bound` times a fraction of so many bits: the whole part, and the bits of the rest.
    fn times_fraction(&mut self, bound: usize, bits: u32) -> (usize, u128) {
        let product = u128::from(self.word() >> (64 - bits)) * bound as u128;
        ((product >> bits) as usize, product % (1 << bits))
    }

    /// An index below `bound`, by Canon's method: a second draw settles whether the first carries.
    fn below(&mut self, bound: usize) -> usize {
        let bits = bits_for(bound);
        let (index, rest) = self.times_fraction(bound, bits);
        let carries = rest + bound as u128 > 1 << bits
            && rest + self.times_fraction(bound, bits).0 as u128 >= 1 << bits;
        index + usize::from(carries)
    }

    /// An index below `bound`, by rejection (Lemire, 2019).
    fn below_by_rejection(&mut self, bound: usize) -> usize {
        let bits = bits_for(bound);
        loop {
            let (index, rest) = self.times_fraction(bound, bits);
            if rest >= (1 << bits) % bound as u128 {
                return index;
            }
        }
    }

    /// A Fisher–Yates shuffle. One draw of 32 bits serves as many steps as it can, as digits in a
    /// mixed radix.
    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..length).collect();
        let mut first = 1;
        while first < length {
            let (mut last, mut outcomes) = (first, first + 1);
            while outcomes <= u32::MAX as usize / (last + 2) {
                last += 1;
                outcomes *= last + 1;
            }
            let mut digits = self.below(outcomes);
            for i in first..length.min(last + 1) {
                order.swap(i, digits % (i + 1));
                digits /= i + 1;
            }
            first = last + 1;
        }
        order
    }

    /// At most `count` distinct indices below `length`, in rising order.
    pub fn subset(&mut self, length: usize, count: usize) -> Vec<usize> {
        let count = count.min(length);
        let mut chosen = BTreeSet::new();
        match Sampling::for_sizes(length, count) {
            Sampling::Floyd => {
                for last in length - count..length {
                    if !chosen.insert(self.below(last + 1)) {
                        chosen.insert(last);
                    }
                }
            }
            Sampling::Shuffle => {
                let mut order: Vec<usize> = (0..length).collect();
                (0..count).for_each(|i| order.swap(i, i + self.below(length - i)));
                chosen.extend(&order[..count]);
            }
            Sampling::Rejection => {
                while chosen.len() < count {
                    chosen.insert(self.below_by_rejection(length));
                }
            }
        }
        chosen.into_iter().collect()
    }
}

fn bits_for(bound: usize) -> u32 {
    if u32::try_from(bound).is_ok() { 32 } else { 64 }
}

/// Ways to draw without replacement.
enum Sampling {
    /// Bentley and Floyd (1987).
    Floyd,
    Shuffle,
    Rejection,
}

impl Sampling {
    /// The thresholds are those of rand 0.9, with which the first models were saved.
    fn for_sizes(length: usize, count: usize) -> Self {
        let (indices, draws) = (length as f32, count as f32);
        let (base, growth, most) = if length < 500_000 {
            (10.0, 1.6, 270.0)
        } else {
            (70.0 / 9.0, 8.0 / 45.0, 330.0 / 9.0)
        };
        match count {
            _ if bits_for(length) > 32 => Self::Rejection,
            12..163 if indices < (base + growth * draws) * draws => Self::Shuffle,
            0..163 => Self::Floyd,
            _ if indices < most * draws => Self::Shuffle,
            _ => Self::Rejection,
        }
    }
}

/// Scrambled Sobol points strictly inside the unit cube.
pub fn sobol(count: usize, dimensions: usize, seed: u64) -> Result<Matrix> {
    // Past these limits the generator repeats itself or panics.
    check::count("the number of Sobol points", count, 1, 1 << 16)?;
    check::count("the dimension of Sobol points", dimensions, 1, 256)?;
    let seed = (seed ^ (seed >> 32)) as u32;
    Ok(Matrix::from_fn(count, dimensions, |i, j| {
        f64::from(sobol_burley::sample(i as u32, j as u32, seed)) + 2f64.powi(-24)
    }))
}
