//! A set of rows that can be recognised, but not read back.

use vvrkhs_kernels::{Matrix, MatrixView};

/// A hash of each row, in rising order. Saved models depend on how it is computed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Digests(pub(crate) Vec<u64>);

impl Digests {
    pub(crate) fn new(rows: &Matrix) -> Self {
        Self::sorted((0..rows.rows()).map(|row| digest(rows.view(), row)).collect())
    }

    pub(crate) fn sorted(mut digests: Vec<u64>) -> Self {
        digests.sort_unstable();
        Self(digests)
    }

    pub(super) fn contains(&self, x: MatrixView<'_>, row: usize) -> bool {
        !self.0.is_empty() && self.0.binary_search(&digest(x, row)).is_ok()
    }
}

/// 0 and −0 are one value, and so are all gaps.
fn digest(x: MatrixView<'_>, row: usize) -> u64 {
    let values = (0..x.cols()).map(|column| x.get(row, column));
    let bits = values.map(|value| if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() });
    // SplitMix64's mixing, with its input added back so that it cannot be undone. JSON holds 48 bits exactly.
    let mix = |hash: u64, bits: u64| {
        let start = (hash ^ bits).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (start ^ (start >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ (z >> 31)).wrapping_add(start)
    };
    bits.fold(0, mix) >> 16
}
