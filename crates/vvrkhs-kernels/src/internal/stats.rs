//! Summaries of weighted numbers, and the normal distribution.

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::erf::{erfc, erfc_inv};
use statrs::function::gamma::gamma_lr;

pub fn normal_quantile(level: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * level)
}

pub fn normal_cdf(z: f64) -> f64 {
    0.5 * erfc(-z / SQRT_2)
}

pub fn normal_density(z: f64) -> f64 {
    (-0.5 * z * z).exp() / TAU.sqrt()
}

/// The quantile of a Gamma distribution of scale 1, by bisection of its logarithm. (statrs' own is
/// NaN in the lower tail.)
pub fn gamma_quantile(shape: f64, level: f64) -> f64 {
    let (mut low, mut high) = (-80.0, (shape + 10.0 * shape.sqrt() + 50.0).ln());
    for _ in 0..56 {
        let middle = f64::midpoint(low, high);
        if gamma_lr(shape, middle.exp()) < level { low = middle } else { high = middle }
    }
    high.exp()
}

/// The mean, exact for a constant.
pub fn mean(values: &[f64], weights: &[f64]) -> f64 {
    let first = values.first().copied().unwrap_or(0.0);
    let total: f64 = weights.iter().sum();
    first + values.iter().zip(weights).map(|(v, w)| w / total * (v - first)).sum::<f64>()
}

/// The mean and standard deviation. The deviation is 0 if the values differ by rounding only.
pub fn moments(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let centre = mean(values, weights);
    let reach = values.iter().fold(0.0, |most: f64, v| most.max((v - centre).abs()));
    if reach <= 4.0 * f64::EPSILON * centre.abs() || reach < f64::MIN_POSITIVE {
        return (centre, 0.0);
    }
    let squares: Vec<f64> = values.iter().map(|v| ((v - centre) / reach).powi(2)).collect();
    (centre, reach * mean(&squares, weights).max(0.0).sqrt())
}

/// Weighted values in rising order.
#[derive(Debug, Clone)]
pub struct Sorted {
    pub values: Vec<f64>,
    /// The share of the weight up to and including each value.
    pub shares: Vec<f64>,
}

impl Sorted {
    pub fn new(values: &[f64], weights: &[f64]) -> Self {
        let mut pairs: Vec<(f64, f64)> =
            values.iter().copied().zip(weights.iter().copied()).collect();
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (total, mut below) = (weights.iter().sum::<f64>(), 0.0);
        let mut sorted = Self { values: Vec::new(), shares: Vec::new() };
        for (value, weight) in pairs {
            below += weight;
            if sorted.values.last() == Some(&value) {
                sorted.shares.pop();
            } else {
                sorted.values.push(value);
            }
            sorted.shares.push(below / total);
        }
        sorted
    }

    /// The share of the weight at each value.
    pub fn masses(&self) -> Vec<f64> {
        self.shares
            .iter()
            .zip([0.0].iter().chain(&self.shares))
            .map(|(to, from)| to - from)
            .collect()
    }

    /// The least value with at least `level` of the weight at or below it.
    pub fn quantile(&self, level: f64) -> f64 {
        let index = self.shares.partition_point(|&share| share < level - 1e-12);
        self.values[index.min(self.values.len() - 1)]
    }
}

/// Linear interpolation through rising `knots`, constant beyond them. It is exactly monotone where
/// `values` are.
pub fn interpolate(knots: &[f64], values: &[f64], at: f64) -> f64 {
    match knots.partition_point(|&knot| knot <= at) {
        0 => values[0],
        k if k == knots.len() => values[k - 1],
        k => between(values[k - 1], values[k], (at - knots[k - 1]) / (knots[k] - knots[k - 1])),
    }
}

/// The point `share` of the way from `from` to `to`, never rounded past either.
#[inline]
pub fn between(from: f64, to: f64, share: f64) -> f64 {
    (from + share * (to - from)).max(from.min(to)).min(from.max(to))
}

/// `count` evenly spaced numbers from `low` to `high`.
pub fn evenly(low: f64, high: f64, count: usize) -> Vec<f64> {
    (0..count).map(|i| between(low, high, i as f64 / (count - 1).max(1) as f64)).collect()
}

/// `count` values that start at `first`, each the one before over `divisor`.
#[derive(Debug, Clone, Copy)]
pub struct Geometric {
    pub first: f64,
    pub divisor: f64,
    pub count: i32,
}

impl Geometric {
    pub fn values(self) -> Vec<f64> {
        self.times(1.0)
    }

    pub fn times(self, factor: f64) -> Vec<f64> {
        (0..self.count).map(|k| self.first * factor / self.divisor.powi(k)).collect()
    }
}

/// The index of the least value; the first of equals.
pub fn least(values: &[f64]) -> usize {
    (0..values.len())
        .fold(0, |best, i| if values[i] < values[best] || values[best].is_nan() { i } else { best })
}

/// The places of the `count` largest values, in order. They are compared in single precision, so that rounding does
/// not decide between equal ones: the earlier wins.
pub fn largest(values: impl Iterator<Item = f64>, count: usize) -> Vec<usize> {
    // With the value in the high half and the place in the low, the least keys are the ones wanted.
    let key = |value: f32, place: usize| {
        let bits = value.to_bits();
        let falling = if value.is_sign_negative() { bits } else { !bits & (u32::MAX >> 1) };
        u64::from(falling) << 32 | place as u64
    };
    let thin = |kept: &mut Vec<u64>| {
        let cut = *kept.select_nth_unstable(count).1;
        kept.truncate(count);
        let falling = (cut >> 32) as u32;
        f32::from_bits(if falling >> 31 == 1 { falling } else { !falling & (u32::MAX >> 1) })
    };
    let (mut kept, mut least) = (Vec::with_capacity(2 * count + 1), f32::NEG_INFINITY);
    for (place, value) in values.enumerate() {
        if value as f32 > least {
            kept.push(key(value as f32, place));
            if kept.len() > 2 * count {
                least = thin(&mut kept);
            }
        }
    }
    if kept.len() > count {
        thin(&mut kept);
    }
    let mut places = Vec::from_iter(kept.into_iter().map(|key| key as u32 as usize));
    places.sort_unstable();
    places
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_largest_are_those_that_a_stable_sort_puts_first() {
        let values = Vec::from_iter((0..200).map(|i| f64::from(i * 37 % 23) - 15.5));
        let mut sorted = Vec::from_iter(0..200);
        sorted.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
        for count in [1, 12, 80, 200] {
            let mut expected = sorted[..count].to_vec();
            expected.sort_unstable();
            assert_eq!(super::largest(values.iter().copied(), count), expected);
        }
    }
}
