//! Vector loops over the pairs of a small block of rows, in the upper triangle of a matrix.
//!
//! A row's loop starts at the multiple of `LANES` below its diagonal, so what lies left of the diagonal is arbitrary.

use super::simd;
use crate::Matrix;

pub(super) const LANES: usize = 16;

/// Two numbers for each row of a block.
pub type Column = [Vec<f64>; 2];

#[inline(always)]
pub(super) fn start(row: usize) -> usize {
    row / LANES * LANES
}

/// Calls `work(lane, entry, inputs there)` for each entry of `out`, in groups that vectorise.
#[inline(always)]
pub(super) fn in_lanes<const N: usize>(
    out: &mut [f64],
    inputs: [&[f64]; N],
    mut work: impl FnMut(usize, &mut f64, [f64; N]),
) {
    let (whole, rest) = out.as_chunks_mut::<LANES>();
    let chunks = inputs.map(|input| &input.as_chunks::<LANES>().0[..whole.len()]);
    for (k, out) in whole.iter_mut().enumerate() {
        let (mut values, mut local) = ([[0.0; LANES]; N], *out);
        (0..N).for_each(|n| values[n] = chunks[n][k]);
        for lane in 0..LANES {
            work(lane, &mut local[lane], std::array::from_fn(|n| values[n][lane]));
        }
        *out = local;
    }
    for (lane, out) in rest.iter_mut().enumerate() {
        work(lane, out, std::array::from_fn(|n| inputs[n][whole.len() * LANES + lane]));
    }
}

/// A row of a symmetric matrix from its [`start`], with each pair counted once: half on the diagonal, and 0 left of it.
#[inline(always)]
pub(super) fn once<'a>(matrix: &Matrix, i: usize, buffer: &'a mut [f64]) -> &'a mut [f64] {
    let row = &mut buffer[start(i)..];
    row.copy_from_slice(&matrix.row(i)[start(i)..]);
    row[..i % LANES].fill(0.0);
    row[i % LANES] /= 2.0;
    row
}

/// Adds `term([aᵢ, aⱼ], [bᵢ, bⱼ])` of each column to each entry.
#[inline]
pub fn add(matrix: &mut Matrix, columns: &[Column], term: impl Fn([f64; 2], [f64; 2]) -> f64) {
    simd::dispatch(
        #[inline(always)]
        || {
            for i in 0..matrix.rows() {
                let row = &mut matrix.row_mut(i)[start(i)..];
                for [a, b] in columns {
                    let (a_i, b_i) = (a[i], b[i]);
                    in_lanes(
                        row,
                        [&a[start(i)..], &b[start(i)..]],
                        #[inline(always)]
                        |_, entry, [a_j, b_j]| *entry += term([a_i, a_j], [b_i, b_j]),
                    );
                }
            }
        },
    );
}

/// For each column and row i, the sum of the entry times `term(aᵢ, aⱼ)` over j above i, and half of that at j = i.
#[inline]
pub fn sums(matrix: &Matrix, columns: &[Column], term: impl Fn(f64, f64) -> f64) -> Matrix {
    let (mut sums, mut buffer) =
        (Matrix::zeros(columns.len(), matrix.rows()), vec![0.0; matrix.rows()]);
    simd::dispatch(
        #[inline(always)]
        || {
            for i in 0..matrix.rows() {
                let row = once(matrix, i, &mut buffer);
                for (c, [a, _]) in columns.iter().enumerate() {
                    let (a_i, mut lanes) = (a[i], [0.0; LANES]);
                    in_lanes(
                        row,
                        [&a[start(i)..]],
                        #[inline(always)]
                        |lane, entry, [a_j]| lanes[lane] += *entry * term(a_i, a_j),
                    );
                    sums[(c, i)] = total(lanes);
                }
            }
        },
    );
    sums
}

#[inline(always)]
pub(super) fn total(lanes: [f64; LANES]) -> f64 {
    let quarter = |k: usize| (lanes[k] + lanes[k + 8]) + (lanes[k + 4] + lanes[k + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

#[inline(always)]
pub fn same(a: f64, b: f64) -> f64 {
    if a == b { 1.0 } else { 0.0 }
}
