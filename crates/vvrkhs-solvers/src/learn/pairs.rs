//! Vector loops over the pairs of a block's rows.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::simd;

/// Adds `term(aᵢ, aⱼ, bᵢ, bⱼ)` to each entry.
#[inline]
pub(super) fn add(
    matrix: &mut Matrix,
    [a, b]: [&[f64]; 2],
    term: impl Fn([f64; 2], [f64; 2]) -> f64,
) {
    simd::dispatch(
        #[inline(always)]
        || {
            for i in 0..a.len() {
                let (a_i, b_i) = (a[i], b[i]);
                for ((entry, &a_j), &b_j) in matrix.row_mut(i).iter_mut().zip(a).zip(b) {
                    *entry += term([a_i, a_j], [b_i, b_j]);
                }
            }
        },
    );
}

/// For each j, the sum over i of the entry times `term(aᵢ, aⱼ)`.
#[inline]
pub(super) fn sums(matrix: &Matrix, a: &[f64], term: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; a.len()];
    simd::dispatch(
        #[inline(always)]
        || {
            for (row, &a_i) in matrix.iter_rows().zip(a) {
                for ((sum, entry), &a_j) in sums.iter_mut().zip(row).zip(a) {
                    *sum += entry * term(a_i, a_j);
                }
            }
        },
    );
    sums
}

#[inline(always)]
pub(super) fn same(a: f64, b: f64) -> f64 {
    if a == b { 1.0 } else { 0.0 }
}
