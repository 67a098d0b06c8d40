//! The inner loop of every built-in kernel: a reduction over columns, for a block of pairs.
//!
//! Distances are sums of squared differences. Expanding them into inner products halves the work but
//! loses digits away from the origin, so only a Gaussian kernel with near centres does that.

use std::f64::consts::LOG2_E;
use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::profile::distance;
use super::{Comparison, Profile, RadialTerm};
use crate::Matrix;
use crate::internal::linalg::dot;
use crate::internal::parallel;
use crate::internal::simd::exp2_negative;

/// Centres in a group: two of the widest vectors. Ranges of centres start at a multiple of it.
pub(super) const GROUP: usize = 16;
/// Rows held in registers at once.
const ROWS: usize = 4;
/// Centres that stay in the first-level cache while the rows go by.
const SPAN: usize = 16 * GROUP;
/// Within this squared distance of the origin, an expanded Gaussian is right to 10⁻¹⁴.
const NEAR: f64 = 25.0;

#[derive(Debug, Clone, Copy)]
pub(super) enum Reduction {
    /// Σ (x − z)²
    Distance,
    /// Σ |x − z|
    CityBlock,
    /// Σ x z
    Dot,
    /// Π min(x, z)
    Minimum,
    /// Σ (x − z)² / (x + z)
    ChiSquared,
    /// Σ min(|x|, |z|) where the signs agree
    Brownian,
}

/// What becomes of a reduction's result.
#[derive(Debug, Clone)]
enum Outer {
    Identity,
    Profile(Profile),
    /// Each term, with the reciprocal of its length scale.
    Mixture(Vec<(RadialTerm, f64)>),
    /// 2ˣ, where inner products of [`expand`]ed rows give a Gaussian's exponent.
    Expanded,
}

impl Outer {
    #[inline(always)]
    fn apply<S: Simd>(&self, values: &mut [f64]) {
        match self {
            // A mixture waits for whole spans.
            Self::Identity | Self::Mixture(_) => {}
            Self::Profile(profile) => profile.values_with::<S>(values),
            Self::Expanded => {
                for value in values {
                    *value = exp2_negative::<S>(*value);
                }
            }
        }
    }
}

/// From at most a span of squared distances to the sum of the terms. That is too much work to stay in registers, or to
/// waste on the padding of a block with few rows.
#[inline(always)]
fn mix<S: Simd>(terms: &[(RadialTerm, f64)], values: &mut [f64], buffers: &mut [[f64; SPAN]; 3]) {
    let [squares, roots, part] = buffers.each_mut().map(|buffer| &mut buffer[..values.len()]);
    for ((value, square), root) in values.iter_mut().zip(&mut *squares).zip(&mut *roots) {
        (*square, *root, *value) = (*value, distance(*value), 0.0);
    }
    for (term, rate) in terms {
        for (part, square) in part.iter_mut().zip(&*squares) {
            *part = rate * rate * square;
        }
        term.profile().values_from::<S>(
            part,
            #[inline(always)]
            |place, _| (rate * roots[place]).min(1e150),
        );
        for (sum, part) in values.iter_mut().zip(&*part) {
            *sum += term.variance * part;
        }
    }
}

/// A vector that straddles two cache lines loads at half the speed.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Aligned<T>(T);

/// Centres in groups, each group column after column.
#[derive(Debug, Clone)]
pub(super) struct Panel {
    centres: Matrix,
    data: Vec<Aligned<[f64; GROUP]>>,
    /// The pairs of columns at the end that hold a level's code and its squared scale.
    nominals: usize,
    reduction: Reduction,
    outer: Outer,
}

/// (√c x, 1, 1) with −c‖x‖²/2 in place of the 1 at `side`, for c = log₂e.
fn expand(x: &Matrix, side: usize) -> Matrix {
    let mut rows = Matrix::zeros(x.rows(), x.cols() + 2);
    for (i, x) in x.iter_rows().enumerate() {
        let (scaled, ends) = rows.row_mut(i).split_at_mut(x.len());
        scaled.iter_mut().zip(x).for_each(|(scaled, x)| *scaled = LOG2_E.sqrt() * x);
        (ends[side], ends[1 - side]) = (-0.5 * dot(scaled, scaled), 1.0);
    }
    rows
}

impl Panel {
    pub(super) fn new(centres: &Matrix, reduction: Reduction, profile: Option<Profile>) -> Self {
        if matches!((reduction, profile), (Reduction::Distance, Some(Profile::Gaussian)))
            && centres.cols() > 3
            && centres.iter_rows().all(|z| dot(z, z) <= NEAR)
        {
            return Self::pack(centres.clone(), 0, Reduction::Dot, Outer::Expanded);
        }
        Self::pack(centres.clone(), 0, reduction, profile.map_or(Outer::Identity, Outer::Profile))
    }

    /// For centres that an [`Embedding`](super::Embedding) has mapped.
    pub(super) fn embedded(centres: &Matrix, nominals: usize, comparison: &Comparison) -> Self {
        let mixture = |terms: &[RadialTerm]| {
            Outer::Mixture(terms.iter().map(|&term| (term, term.length_scale.recip())).collect())
        };
        let (reduction, outer) = match comparison {
            Comparison::Radial(terms) => (Reduction::Distance, mixture(terms)),
            Comparison::CityBlock(terms) => (Reduction::CityBlock, mixture(terms)),
            Comparison::Dot => (Reduction::Dot, Outer::Identity),
            Comparison::Brownian => (Reduction::Brownian, Outer::Identity),
        };
        Self::pack(centres.clone(), nominals, reduction, outer)
    }

    fn pack(centres: Matrix, nominals: usize, reduction: Reduction, outer: Outer) -> Self {
        let expanded = matches!(outer, Outer::Expanded).then(|| expand(&centres, 0));
        let z = expanded.as_ref().unwrap_or(&centres);
        let columns = z.cols();
        let mut data = vec![Aligned([0.0; GROUP]); z.rows().div_ceil(GROUP) * columns];
        for (i, centre) in z.iter_rows().enumerate() {
            for (column, &value) in data[i / GROUP * columns..].iter_mut().zip(centre) {
                column.0[i % GROUP] = value;
            }
        }
        Self { centres, data, nominals, reduction, outer }
    }

    /// The values of `x` with some of the centres, or without `x` the upper triangle of those among them.
    pub(super) fn with_chosen(&self, x: Option<&Matrix>, chosen: &[usize]) -> Matrix {
        let centres = self.centres.select_rows(chosen);
        let panel = Self::pack(centres, self.nominals, self.reduction, self.outer.clone());
        let (upper, x) = (x.is_none(), x.unwrap_or(&panel.centres));
        let mut values = Matrix::zeros(x.rows(), chosen.len());
        Fill { panel: &panel, x, centres: 0..chosen.len(), upper, out: values.as_mut_slice() }
            .run();
        values
    }

    /// Writes the reduction, then the outer function, for each row of `x` and each of `centres`.
    pub(super) fn fill(&self, x: &Matrix, centres: Range<usize>, out: &mut [f64]) {
        assert_eq!(centres.start % GROUP, 0);
        Fill { panel: self, x, centres, upper: false, out }.run();
    }
}

struct Fill<'a> {
    panel: &'a Panel,
    x: &'a Matrix,
    centres: Range<usize>,
    /// Whether whole blocks below the diagonal are skipped.
    upper: bool,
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
            Reduction::CityBlock => self.reduce(
                simd,
                0.0,
                #[inline(always)]
                |sum, x, z| simd.add_f64s(sum, simd.abs_f64s(simd.sub_f64s(x, z))),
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
            Reduction::Brownian => self.reduce(
                simd,
                0.0,
                #[inline(always)]
                |sum, x, z| {
                    let zero = simd.splat_f64s(0.0);
                    let (low, high) = (simd.min_f64s(x, zero), simd.max_f64s(x, zero));
                    simd.add_f64s(sum, simd.abs_f64s(simd.min_f64s(simd.max_f64s(z, low), high)))
                },
            ),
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
    fn run(self) {
        if !self.out.is_empty() {
            Arch::new().dispatch(self);
        }
    }

    #[inline(always)]
    fn reduce<S: Simd>(
        self,
        simd: S,
        start: f64,
        step: impl Fn(S::f64s, S::f64s, S::f64s) -> S::f64s,
    ) {
        let expanded = matches!(self.panel.outer, Outer::Expanded).then(|| expand(self.x, 1));
        let x = expanded.as_ref().unwrap_or(self.x);
        let (columns, width) = (x.cols(), self.centres.len());
        let dense = columns - 2 * self.panel.nominals;
        let distance = matches!(self.panel.reduction, Reduction::Distance | Reduction::CityBlock);
        let groups = &self.panel.data[self.centres.start / GROUP * columns..];
        let mut packed = vec![[0.0; ROWS]; x.rows().div_ceil(ROWS) * columns];
        for (i, row) in x.iter_rows().enumerate() {
            for (column, &value) in packed[i / ROWS * columns..].iter_mut().zip(row) {
                column[i % ROWS] = value;
            }
        }
        let mut buffers = Aligned([[0.0; SPAN]; 3]);
        for span in parallel::blocks(width, SPAN) {
            for (block, out) in self.out.chunks_mut(ROWS * width).enumerate() {
                let rows = &packed[block * columns..][..columns];
                let step_size = 2 * S::F64_LANES;
                let skipped = if self.upper { block * ROWS / step_size * step_size } else { 0 };
                let span = skipped.clamp(span.start, span.end)..span.end;
                for first in span.clone().step_by(step_size) {
                    let mut sums = [[simd.splat_f64s(start); 2]; ROWS];
                    let group = &groups[first / GROUP * columns..][..columns];
                    for (x, z) in rows[..dense].iter().zip(group) {
                        let z = S::as_simd_f64s(&z.0[first % GROUP..]).0;
                        for r in 0..ROWS {
                            let x = simd.splat_f64s(x[r]);
                            sums[r] = [step(sums[r][0], x, z[0]), step(sums[r][1], x, z[1])];
                        }
                    }
                    let levels = rows[dense..].as_chunks().0.iter();
                    for ([code, square], z) in levels.zip(group[dense..].as_chunks::<2>().0) {
                        let codes = S::as_simd_f64s(&z[0].0[first % GROUP..]).0;
                        let squares = S::as_simd_f64s(&z[1].0[first % GROUP..]).0;
                        for r in 0..ROWS {
                            let x = [simd.splat_f64s(code[r]), simd.splat_f64s(square[r])];
                            for half in 0..2 {
                                let term =
                                    nominal_term(simd, distance, x, [codes[half], squares[half]]);
                                sums[r][half] = simd.add_f64s(sums[r][half], term);
                            }
                        }
                    }
                    // Vectors on the stack are otherwise unaligned, and may even straddle two pages.
                    let mut sums = Aligned(sums);
                    let values: &mut [f64] =
                        pulp::bytemuck::cast_slice_mut(sums.0.as_flattened_mut());
                    self.panel.outer.apply::<S>(values);
                    for (r, sums) in sums.0.iter().enumerate() {
                        let Some(out) = out.get_mut(r * width + first..(r + 1) * width) else {
                            break;
                        };
                        match S::as_mut_simd_f64s(out).0 {
                            [left, right, ..] => [*left, *right] = *sums,
                            _ => store_end(out, pulp::bytemuck::cast_slice(sums)),
                        }
                    }
                }
                if let Outer::Mixture(terms) = &self.panel.outer {
                    for row in out.chunks_mut(width) {
                        mix::<S>(terms, &mut row[span.clone()], &mut buffers.0);
                    }
                }
            }
        }
    }
}

/// The squared distance or the inner product of two levels, each on its own axis.
#[inline(always)]
fn nominal_term<S: Simd>(simd: S, distance: bool, x: [S::f64s; 2], z: [S::f64s; 2]) -> S::f64s {
    let ([x_code, x_square], [z_code, z_square]) = (x, z);
    let (same, zero) = (simd.equal_f64s(x_code, z_code), simd.splat_f64s(0.0));
    if distance {
        simd.select_f64s(same, zero, simd.add_f64s(x_square, z_square))
    } else {
        simd.select_f64s(same, x_square, zero)
    }
}

/// Inlined, this would be merged with the store of a whole pair, and make that a call too.
#[cold]
#[inline(never)]
fn store_end(out: &mut [f64], values: &[f64]) {
    out.copy_from_slice(&values[..out.len()]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internal::random::Random;

    fn filled<S: Simd>(simd: S, panel: &Panel, x: &Matrix, centres: usize) -> Vec<f64> {
        let mut out = vec![0.0; x.rows() * centres];
        simd.vectorize(Fill { panel, x, centres: 0..centres, upper: false, out: &mut out });
        out
    }

    #[test]
    fn an_expanded_gaussian_keeps_its_digits_and_survives_overflow() {
        let mut random = Random::new(2);
        let z = Matrix::from_fn(300, 4, |_, _| 5.0 * random.uniform() - 2.5);
        let x = z.mapped(|i, _, z| if i == 0 { f64::MAX } else { z + 1e-9 });
        let panel = Panel::new(&z, Reduction::Distance, Some(Profile::Gaussian));
        assert!(matches!(panel.outer, Outer::Expanded));
        let mut best = vec![0.0; 300 * 300];
        panel.fill(&x, 0..300, &mut best);
        for values in [best, filled(pulp::Scalar::new(), &panel, &x, 300)] {
            for (at, value) in values.iter().enumerate() {
                let pairs = x.row(at / 300).iter().zip(z.row(at % 300));
                let exact = pairs.map(|(x, z)| -0.5 * (x - z) * (x - z)).sum::<f64>().exp();
                assert!((value - exact).abs() < 1e-14, "{value} and {exact}");
            }
        }
    }

    #[test]
    fn every_instruction_set_agrees_with_the_portable_path() {
        use {Profile::*, Reduction::*};
        let mut random = Random::new(1);
        let x = Matrix::from_fn(7, 5, |_, _| 6.0 * random.uniform());
        let z = Matrix::from_fn(37, 5, |_, _| 6.0 * random.uniform());
        let radial = [Gaussian, Laplace, Matern32, Matern52].map(|p| (Distance, Some(p)));
        let plain = radial.into_iter().chain([Dot, Minimum, ChiSquared].map(|r| (r, None)));
        // Column 3 doubles as the code of a level, and column 4 as its squared scale.
        let [x, z] = [x, z].map(|rows| rows.mapped(|_, c, v| if c == 3 { v.ceil() } else { v }));
        let term =
            RadialTerm { family: crate::KernelFamily::Laplace, length_scale: 2.0, variance: 0.5 };
        let embedded = [
            Comparison::Radial(vec![term; 2]),
            Comparison::CityBlock(vec![term]),
            Comparison::Dot,
            Comparison::Brownian,
        ];
        for panel in plain
            .map(|(reduction, profile)| Panel::new(&z, reduction, profile))
            .chain(embedded.iter().map(|comparison| Panel::embedded(&z, 1, comparison)))
        {
            let portable = filled(pulp::Scalar::new(), &panel, &x, 37);
            let mut best = vec![0.0; portable.len()];
            panel.fill(&x, 0..37, &mut best);
            #[cfg(target_arch = "x86_64")]
            let narrower = pulp::x86::V3::try_new().map(|avx2| filled(avx2, &panel, &x, 37));
            #[cfg(not(target_arch = "x86_64"))]
            let narrower = None;
            for values in narrower.into_iter().chain([best]) {
                for (a, b) in values.iter().zip(&portable) {
                    assert!(
                        (a - b).abs() <= 1e-13 * b,
                        "{:?} {:?}: {a} and {b}",
                        panel.reduction,
                        panel.outer
                    );
                }
            }
        }
    }
}
