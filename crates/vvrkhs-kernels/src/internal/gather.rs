//! Products with a few rows that lie scattered in a large matrix.
//!
//! Waiting for memory is most of their cost, so each loop reads several rows at once, where they lie.

use pulp::{Arch, Simd, WithSimd};

use super::simd;
use crate::Matrix;

/// A row, and the factor on it.
pub type Term = (usize, f64);

/// Adds these multiples of some rows, from their column `first` on.
pub fn add_combination(sum: &mut [f64], terms: &[Term], rows: &Matrix, first: usize) {
    let (entries, stride, width) = (&rows.as_slice()[first..], rows.cols(), sum.len());
    simd::dispatch(
        #[inline(always)]
        || {
            let rest = add_columns::<32>(sum, terms, entries, stride);
            let rest = add_columns::<8>(rest, terms, &entries[width / 32 * 32..], stride);
            add_columns::<1>(rest, terms, &entries[width / 8 * 8..], stride);
        },
    );
}

/// Takes `N` columns at a time, whose sums stay in registers, and returns those that are left.
#[inline(always)]
fn add_columns<'a, const N: usize>(
    sum: &'a mut [f64],
    terms: &[Term],
    entries: &[f64],
    stride: usize,
) -> &'a mut [f64] {
    let (groups, rest) = sum.as_chunks_mut::<N>();
    for (group, out) in groups.iter_mut().enumerate() {
        let mut sums = *out;
        for &(row, factor) in terms {
            let values = &entries[row * stride + group * N..][..N];
            for lane in 0..N {
                sums[lane] += factor * values[lane];
            }
        }
        *out = sums;
    }
    rest
}

/// The inner products of lines of one length, in the upper triangle.
pub fn inner_products(lines: &[&[f64]]) -> Matrix {
    Arch::new().dispatch(InnerProducts(lines))
}

struct InnerProducts<'a>(&'a [&'a [f64]]);

impl WithSimd for InnerProducts<'_> {
    type Output = Matrix;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Matrix {
        let count = self.0.len();
        let mut products = Matrix::zeros(count, count);
        // A short block repeats the last line.
        let line = |k: usize| self.0[k.min(count - 1)];
        for top in (0..count).step_by(3) {
            for left in (top..count).step_by(4) {
                let (a, b) =
                    ([0, 1, 2].map(|k| line(top + k)), [0, 1, 2, 3].map(|k| line(left + k)));
                let found = three_by_four(simd, a, b);
                for i in top..count.min(top + 3) {
                    for j in left..count.min(left + 4) {
                        products[(i, j)] = found[i - top][j - left];
                    }
                }
            }
        }
        products
    }
}

/// The sums and what they are made of fit in sixteen registers.
#[inline(always)]
fn three_by_four<S: Simd>(simd: S, a: [&[f64]; 3], b: [&[f64]; 4]) -> [[f64; 4]; 3] {
    let (length, whole) = (a[0].len(), a[0].len() / S::F64_LANES);
    let (mut left, mut right) = ([&[][..]; 3], [&[][..]; 4]);
    for k in 0..3 {
        left[k] = &S::as_simd_f64s(a[k]).0[..whole];
    }
    for k in 0..4 {
        right[k] = &S::as_simd_f64s(b[k]).0[..whole];
    }
    let mut sums = [[simd.splat_f64s(0.0); 4]; 3];
    for at in 0..whole {
        for j in 0..4 {
            for i in 0..3 {
                sums[i][j] = simd.mul_add_e_f64s(left[i][at], right[j][at], sums[i][j]);
            }
        }
    }
    let mut products = [[0.0; 4]; 3];
    for i in 0..3 {
        for j in 0..4 {
            products[i][j] = simd.reduce_sum_f64s(sums[i][j]);
        }
    }
    for at in whole * S::F64_LANES..length {
        for i in 0..3 {
            for j in 0..4 {
                products[i][j] += a[i][at] * b[j][at];
            }
        }
    }
    products
}

/// Rows in single precision, which is enough to rank them and half as much to read.
#[derive(Debug, Clone)]
pub struct Rounded {
    groups: Vec<[f32; 8]>,
    width: usize,
}

impl Rounded {
    pub fn new<'a>(rows: impl Iterator<Item = &'a [f64]>) -> Self {
        let (mut groups, mut width) = (Vec::new(), 0);
        for row in rows {
            width = row.len().div_ceil(8);
            groups.extend(in_groups(row).map(|group| group.map(|value| value as f32)));
        }
        Self { groups, width }
    }

    /// The inner product of `line` with each of the chosen rows.
    pub fn dots(&self, line: &[f64], chosen: &[usize]) -> Vec<f64> {
        const ROWS: usize = 6;
        let (line, mut dots) = (Vec::from_iter(in_groups(line)), Vec::with_capacity(chosen.len()));
        for some in chosen.chunks(ROWS) {
            let sums = simd::dispatch(
                #[inline(always)]
                || {
                    // With lengths that it can see to be equal, the compiler drops the checks of bounds.
                    let (line, mut rows) = (&line[..self.width], [&[][..]; ROWS]);
                    for k in 0..ROWS {
                        let row = some[k.min(some.len() - 1)];
                        rows[k] = &self.groups[row * self.width..][..line.len()];
                    }
                    let mut sums = [[0.0; 8]; ROWS];
                    for (at, factors) in line.iter().enumerate() {
                        for k in 0..ROWS {
                            let values = rows[k][at];
                            for lane in 0..8 {
                                sums[k][lane] += factors[lane] * f64::from(values[lane]);
                            }
                        }
                    }
                    sums
                },
            );
            dots.extend(sums[..some.len()].iter().map(|lanes| lanes.iter().sum::<f64>()));
        }
        dots
    }
}

/// The last is filled with zeros.
fn in_groups(line: &[f64]) -> impl Iterator<Item = [f64; 8]> {
    let (whole, rest) = line.as_chunks();
    let last = std::array::from_fn(|k| rest.get(k).copied().unwrap_or(0.0));
    whole.iter().copied().chain((!rest.is_empty()).then_some(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_product_is_the_plain_sum() {
        for width in [1, 8, 43, 75] {
            let rows = Matrix::from_fn(20, width, |i, j| ((3 * i + 7 * j * j) % 11) as f64);
            let chosen = [19, 2, 2, 7, 0, 11, 5, 3, 16, 8];
            let dot =
                |a: usize, b: usize| (0..width).map(|j| rows[(a, j)] * rows[(b, j)]).sum::<f64>();
            let products = inner_products(&chosen.map(|row| rows.row(row)));
            for (i, &row) in chosen.iter().enumerate() {
                assert_eq!(products.row(i)[i..], chosen.map(|other| dot(row, other))[i..]);
            }
            let dots = Rounded::new(rows.iter_rows()).dots(rows.row(4), &chosen);
            assert_eq!(dots, chosen.map(|row| dot(4, row)));

            let mut sum = vec![1.0; width - 1];
            add_combination(&mut sum, &[(19, 2.0), (3, -1.0)], &rows, 1);
            let expected = (1..width).map(|j| 1.0 + 2.0 * rows[(19, j)] - rows[(3, j)]);
            assert_eq!(sum, Vec::from_iter(expected));
        }
    }
}
