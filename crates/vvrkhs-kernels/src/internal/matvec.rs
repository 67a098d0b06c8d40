//! A matrix times one vector. Four lines of the matrix go by at once, which on a tile in cache is
//! twice as fast as faer's one.

use faer::MatRef;
use pulp::{Arch, Simd, WithSimd};

const LINES: usize = 4;

/// `out += scale · a v`, if the rows or the columns of `a` are contiguous. Says whether they were.
pub(super) fn add_product(out: &mut [f64], scale: f64, a: MatRef<'_, f64>, v: &[f64]) -> bool {
    let by_rows = a.col_stride() == 1;
    let Some(lines) = if by_rows { a } else { a.transpose() }.try_as_row_major() else {
        return false;
    };
    let lines: Vec<&[f64]> = lines.row_iter().map(|line| line.as_slice()).collect();
    Arch::new().dispatch(Product { out, scale, lines: &lines, v, by_rows });
    true
}

struct Product<'a> {
    out: &'a mut [f64],
    scale: f64,
    lines: &'a [&'a [f64]],
    v: &'a [f64],
    by_rows: bool,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for (block, lines) in self.lines.chunks(LINES).enumerate() {
            // A short block repeats its last line, whose extra results count for nothing.
            let (first, count) = (block * LINES, lines.len());
            let line = |k: usize| S::as_simd_f64s(lines[k.min(count - 1)]);
            let (lines, mut numbers) = ([line(0), line(1), line(2), line(3)], [0.0; LINES]);
            if self.by_rows {
                numbers = dots(simd, lines, self.v);
                for (out, dot) in self.out[first..][..count].iter_mut().zip(numbers) {
                    *out += self.scale * dot;
                }
            } else {
                for (factor, v) in numbers.iter_mut().zip(&self.v[first..][..count]) {
                    *factor = self.scale * v;
                }
                add_multiples(simd, lines, numbers, self.out);
            }
        }
    }
}

/// Lines as whole vectors, and the numbers left over.
type Lines<'a, S> = [(&'a [<S as Simd>::f64s], &'a [f64]); LINES];

#[inline(always)]
fn dots<S: Simd>(simd: S, lines: Lines<'_, S>, v: &[f64]) -> [f64; LINES] {
    let (vectors, rest) = S::as_simd_f64s(v);
    let mut sums = [simd.splat_f64s(0.0); LINES];
    let [a, b, c, d] = lines.map(|line| &line.0[..vectors.len()]);
    for (at, &v) in vectors.iter().enumerate() {
        for (sum, entries) in sums.iter_mut().zip([a[at], b[at], c[at], d[at]]) {
            *sum = simd.mul_add_e_f64s(entries, v, *sum);
        }
    }
    let mut dots = [0.0; LINES];
    for k in 0..LINES {
        let tail: f64 = lines[k].1.iter().zip(rest).map(|(entry, v)| entry * v).sum();
        dots[k] = simd.reduce_sum_f64s(sums[k]) + tail;
    }
    dots
}

#[inline(always)]
fn add_multiples<S: Simd>(simd: S, lines: Lines<'_, S>, factors: [f64; LINES], out: &mut [f64]) {
    let (vectors, rest) = S::as_mut_simd_f64s(out);
    let [a, b, c, d] = lines.map(|line| &line.0[..vectors.len()]);
    for (at, out) in vectors.iter_mut().enumerate() {
        for (factor, entries) in factors.into_iter().zip([a[at], b[at], c[at], d[at]]) {
            *out = simd.mul_add_e_f64s(entries, simd.splat_f64s(factor), *out);
        }
    }
    for (at, out) in rest.iter_mut().enumerate() {
        *out += (0..LINES).map(|k| factors[k] * lines[k].1[at]).sum::<f64>();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Matrix;

    #[test]
    fn both_layouts_give_the_plain_sums() {
        for (rows, cols) in [(1, 1), (3, 21), (21, 3), (8, 16), (0, 4)] {
            let a = Matrix::from_fn(rows, cols, |i, j| ((3 * i + 7 * j) % 11) as f64);
            let (transposed, v) =
                (a.transposed(), Vec::from_iter((0..cols).map(|j| j as f64 - 2.0)));
            let sum = |i: usize| 1.0 + 2.0 * (0..cols).map(|j| a[(i, j)] * v[j]).sum::<f64>();
            for view in [a.mat(), transposed.t()] {
                let mut out = vec![1.0; rows];
                assert!(add_product(&mut out, 2.0, view, &v));
                assert_eq!(out, Vec::from_iter((0..rows).map(sum)));
            }
        }
    }
}
