//! The inner loop of every built-in kernel: a reduction over columns, for a block of pairs.
//!
//! Distances are sums of squared differences. Expanding them into inner products would be no faster
//! on processors with separate adders, and would lose every digit for near points.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::Profile;
use crate::Matrix;

/// Centres in a group: two of the widest vectors. Ranges of centres start at a multiple of it.
pub(super) const GROUP: usize = 16;
/// Rows held in registers at once.
const ROWS: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(super) enum Reduction {
    /// Σ (x − z)²
    Distance,
    /// Σ x z
    Dot,
    /// Π min(x, z)
    Minimum,
    /// Σ (x − z)² / (x + z)
    ChiSquared,
}

/// Centres in groups, each group column after column.
#[derive(Debug, Clone)]
pub(super) struct Panel {
    data: Vec<f64>,
    reduction: Reduction,
    profile: Option<Profile>,
}

impl Panel {
    pub(super) fn new(centres: &Matrix, reduction: Reduction, profile: Option<Profile>) -> Self {
        let columns = centres.cols();
        let mut data = vec![0.0; centres.rows().next_multiple_of(GROUP) * columns];
        for (i, centre) in centres.iter_rows().enumerate() {
            for (c, &value) in centre.iter().enumerate() {
                data[(i / GROUP * columns + c) * GROUP + i % GROUP] = value;
            }
        }
        Self { data, reduction, profile }
    }

    /// Writes the reduction, then the profile, for each row of `x` and each of `centres`.
    pub(super) fn fill(&self, x: &Matrix, centres: Range<usize>, out: &mut [f64]) {
        assert_eq!(centres.start % GROUP, 0);
        if !out.is_empty() {
            Arch::new().dispatch(Fill { panel: self, x, centres, out });
        }
    }
}

struct Fill<'a> {
    panel: &'a Panel,
    x: &'a Matrix,
    centres: Range<usize>,
    out: &'a mut [f64],
}

impl WithSimd for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        match self.panel.reduction {
            Reduction::Distance => self.reduce(
                simd,
                0.0,
                #[inline(always)]
                |sum, x, z| {
                    let difference = simd.sub_f64s(x, z);
                    simd.mul_add_e_f64s(difference, difference, sum)
                },
            ),
            Reduction::Dot => self.reduce(
                simd,
                0.0,
                #[inline(always)]
                |sum, x, z| simd.mul_add_e_f64s(x, z, sum),
            ),
            Reduction::Minimum => {
                self.reduce(
                    simd,
                    1.0,
                    #[inline(always)]
                    |product, x, z| simd.mul_f64s(product, simd.min_f64s(x, z)),
                );
            }
            Reduction::ChiSquared => self.reduce(
                simd,
                0.0,
                #[inline(always)]
                |sum, x, z| {
                    let difference = simd.sub_f64s(x, z);
                    let total =
                        simd.max_f64s(simd.add_f64s(x, z), simd.splat_f64s(f64::MIN_POSITIVE));
                    simd.mul_add_e_f64s(difference, simd.div_f64s(difference, total), sum)
                },
            ),
        }
    }
}

impl Fill<'_> {
    #[inline(always)]
    fn reduce<S: Simd>(
        self,
        simd: S,
        start: f64,
        step: impl Fn(S::f64s, S::f64s, S::f64s) -> S::f64s,
    ) {
        let (columns, width) = (self.x.cols(), self.centres.len());
        let groups =
            &self.panel.data.as_chunks::<GROUP>().0[self.centres.start / GROUP * columns..];
        let mut rows = vec![[0.0; ROWS]; columns];
        for (block, out) in self.out.chunks_mut(ROWS * width).enumerate() {
            let height = out.len() / width;
            for r in 0..height {
                for (column, &value) in rows.iter_mut().zip(self.x.row(block * ROWS + r)) {
                    column[r] = value;
                }
            }
            for group in 0..width.div_ceil(GROUP) {
                let mut tile = [[0.0; GROUP]; ROWS];
                for pair in 0..GROUP / (2 * S::F64_LANES) {
                    let mut sums = [[simd.splat_f64s(start); 2]; ROWS];
                    for (x, z) in rows.iter().zip(&groups[group * columns..]) {
                        let z = S::as_simd_f64s(z).0;
                        for r in 0..ROWS {
                            let x = simd.splat_f64s(x[r]);
                            sums[r][0] = step(sums[r][0], x, z[2 * pair]);
                            sums[r][1] = step(sums[r][1], x, z[2 * pair + 1]);
                        }
                    }
                    for (row, sums) in tile.iter_mut().zip(sums) {
                        S::as_mut_simd_f64s(row).0[2 * pair..][..2].copy_from_slice(&sums);
                    }
                }
                let first = group * GROUP;
                for (r, row) in tile.iter().enumerate().take(height) {
                    let out = &mut out[r * width + first..];
                    // Copying a constant length needs no call.
                    if first + GROUP <= width {
                        out[..GROUP].copy_from_slice(row);
                    } else {
                        out[..width - first].copy_from_slice(&row[..width - first]);
                    }
                }
            }
            if let Some(profile) = self.panel.profile {
                profile.values_with::<S>(out);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internal::random::Random;

    fn filled<S: Simd>(simd: S, panel: &Panel, x: &Matrix, centres: usize) -> Vec<f64> {
        let mut out = vec![0.0; x.rows() * centres];
        simd.vectorize(Fill { panel, x, centres: 0..centres, out: &mut out });
        out
    }

    #[test]
    fn every_instruction_set_agrees_with_the_portable_path() {
        use {Profile::*, Reduction::*};
        let mut random = Random::new(1);
        let x = Matrix::from_fn(7, 5, |_, _| 6.0 * random.uniform());
        let z = Matrix::from_fn(37, 5, |_, _| 6.0 * random.uniform());
        let radial = [Gaussian, Laplace, Matern32, Matern52].map(|p| (Distance, Some(p)));
        for (reduction, profile) in
            radial.into_iter().chain([Dot, Minimum, ChiSquared].map(|r| (r, None)))
        {
            let panel = Panel::new(&z, reduction, profile);
            let portable = filled(pulp::Scalar::new(), &panel, &x, 37);
            let mut best = vec![0.0; portable.len()];
            panel.fill(&x, 0..37, &mut best);
            #[cfg(target_arch = "x86_64")]
            let narrower = pulp::x86::V3::try_new().map(|avx2| filled(avx2, &panel, &x, 37));
            #[cfg(not(target_arch = "x86_64"))]
            let narrower = None;
            for values in narrower.into_iter().chain([best]) {
                for (a, b) in values.iter().zip(&portable) {
                    assert!((a - b).abs() <= 1e-13 * b, "{reduction:?} {profile:?}: {a} and {b}");
                }
            }
        }
    }
}
