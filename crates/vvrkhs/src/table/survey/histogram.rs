//! A column's values in bounded memory, the same however they are ordered or divided.

use serde::{Deserialize, Serialize};

/// With more distinct values than this, neighbours share a bin. The median is then off by about a thousandth of the spread.
const MAX_BINS: usize = 8192;

/// Values in bins that are as narrow as [`MAX_BINS`] allows: those of a bin differ only in their last `coarseness` bits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Histogram {
    /// The least value in each bin and the bin's weight, in order.
    bins: Vec<(f64, f64)>,
    coarseness: u32,
}

impl Histogram {
    /// Of values with their weights. Infinite values are passed over.
    pub(super) fn of(mut bins: Vec<(f64, f64)>) -> Self {
        bins.retain(|(value, _)| value.is_finite());
        bins.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut histogram = Self { bins, coarseness: 0 };
        histogram.compact();
        histogram
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.bins.extend(other.bins);
        self.bins.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.coarseness = self.coarseness.max(other.coarseness);
        self.compact();
    }

    fn compact(&mut self) {
        let differing_bits = |a: f64, b: f64| 64 - (a.to_bits() ^ b.to_bits()).leading_zeros();
        // How many neighbours stay apart until so many bits are dropped.
        let mut borders = [0; 65];
        for pair in self.bins.windows(2) {
            borders[differing_bits(pair[0].0, pair[1].0) as usize] += 1;
        }
        while borders[self.coarseness as usize + 1..].iter().sum::<usize>() >= MAX_BINS {
            self.coarseness += 1;
        }
        self.bins.dedup_by(|next, bin| {
            let is_same_bin = differing_bits(next.0, bin.0) <= self.coarseness;
            bin.1 += if is_same_bin { next.1 } else { 0.0 };
            is_same_bin
        });
        self.bins.shrink_to_fit();
    }

    /// The weighted median, or 0 if there are no values.
    pub(super) fn median(&self) -> f64 {
        let half = self.bins.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
        reaching(half, self.bins.iter()).midpoint(reaching(half, self.bins.iter().rev()))
    }

    /// The least value, and the greatest to within a bin, [rounded](Self::rounded) outward.
    pub(super) fn range(&self) -> Option<[f64; 2]> {
        Some([
            self.rounded(self.bins.first()?.0, f64::floor),
            self.rounded(self.bins.last()?.0, f64::ceil),
        ])
    }

    /// Without the digits that only one row has: by no more than half the way to the next value, or a hundredth of the range.
    pub(super) fn rounded(&self, value: f64, round: fn(f64) -> f64) -> f64 {
        let Some(((low, _), (high, _))) = self.bins.first().zip(self.bins.last()) else {
            return value;
        };
        let gaps =
            self.bins.iter().map(|(other, _)| (other - value).abs()).filter(|&gap| gap > 0.0);
        let reach = gaps.fold((high - low) / 50.0, f64::min) / 2.0;
        let digit = reach.log10().floor();
        let unit = 10f64.powf(digit.abs());
        let found =
            if digit < 0.0 { round(value * unit) / unit } else { round(value / unit) * unit };
        // Scaling may have lifted a value that was round already past its own digit.
        let is_round = ((value / 10f64.powf(digit)).round() * 10f64.powf(digit) - value).abs()
            <= 1e-14 * value.abs();
        if found.is_finite() && !is_round { found + 0.0 } else { value }
    }

    /// Whether these may be `count` values of which no two are equal.
    pub(super) fn may_be_distinct(&self, count: usize) -> bool {
        self.coarseness > 0 || self.bins.len() == count
    }
}

/// The value at which the weights so far first add up to `total`.
fn reaching<'a>(total: f64, mut bins: impl Iterator<Item = &'a (f64, f64)>) -> f64 {
    let mut passed = 0.0;
    let found = bins.find(|(_, weight)| {
        passed += weight;
        passed >= total
    });
    found.map_or(0.0, |(value, _)| *value)
}
