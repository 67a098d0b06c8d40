//! Which centres are nearest to a row, in a kernel's own distance. Ranking them needs few digits, so a table's radial
//! parts are taken in single precision, with a short formula for the exponential.
//!
//! Saved models' answers depend on the ranks. So nothing here is fused or summed across lanes, and every processor
//! gets the same bits.

use std::ops::Range;
use std::sync::Arc;

use pulp::{Arch, Simd, WithSimd};

use super::{Comparison, Embedding, Formula, Kernel, Prepared, Profile, RadialTerm};
use crate::Matrix;
use crate::internal::linalg;

/// Enough centres at once to hide the latency of each step.
const GROUP: usize = 32;

type Lanes<T> = [T; GROUP];

/// −‖k(x, ·) − k(z, ·)‖² for each centre z, up to a constant for each row x.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct Closeness {
    /// By how much each centre's variance exceeds the least.
    excesses: Vec<f32>,
    radials: Vec<Radial>,
    /// The other terms of the kernel, each with its factor.
    others: Vec<(f64, Prepared)>,
}

impl Closeness {
    pub fn new(kernel: &Kernel, centres: &Matrix) -> Self {
        let variances = kernel.diagonal(centres);
        let least = variances.iter().copied().fold(f64::INFINITY, f64::min);
        let excesses = variances.iter().map(|variance| (variance - least) as f32).collect();
        let mut closeness = Self { excesses, radials: Vec::new(), others: Vec::new() };
        closeness.push(2.0, kernel, centres);
        closeness
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any kernel can be evaluated in full")]
    fn push(&mut self, weight: f64, kernel: &Kernel, centres: &Matrix) {
        match kernel.formula() {
            Formula::Sum { terms } => {
                terms.iter().for_each(|term| self.push(weight, term, centres));
            }
            Formula::Scaled { factor, kernel } => self.push(weight * factor, kernel, centres),
            Formula::Fixed { kernel } => self.push(weight, kernel, centres),
            Formula::Embedded { embedding, comparison: Comparison::Radial(terms) } => {
                self.radials.push(Radial::new(embedding, (weight, terms), centres));
            }
            _ => self.others.push((weight, kernel.prepare(centres))),
        }
    }

    /// For each row of `x`, that of the first so many centres.
    pub fn of(&self, x: &Matrix, centres: usize) -> Vec<Vec<f32>> {
        let mut start = Vec::from_iter(self.excesses[..centres].iter().map(|excess| -excess));
        start.resize(centres.next_multiple_of(GROUP), 0.0);
        let (mut rows, mut tile) = (vec![start; x.rows()], Matrix::default());
        for radial in &self.radials {
            let points = points(&radial.embedding, x);
            Arch::new().dispatch(Add { radial, points, rows: &mut rows });
        }
        for (weight, other) in &self.others {
            other.tile(x, 0..centres, &mut tile);
            linalg::scale(tile.as_mut_slice(), *weight);
            for (i, row) in rows.iter_mut().enumerate() {
                row.iter_mut().zip(tile.row(i)).for_each(|(sum, value)| *sum += *value as f32);
            }
        }
        rows.iter_mut().for_each(|row| row.truncate(centres));
        rows
    }
}

/// A mixture of radial kernels, with its centres in groups, each group column after column.
#[derive(Debug, Clone)]
struct Radial {
    embedding: Arc<Embedding>,
    /// With the reciprocal of the length scale, and the variance.
    terms: Vec<(Profile, f32, f32)>,
    coordinates: Vec<Lanes<f32>>,
    levels: Vec<(Lanes<u32>, Lanes<f32>)>,
}

/// A mapped row: its dense coordinates, and the code and squared scale of each level.
struct Point {
    coordinates: Vec<f32>,
    levels: Vec<(u32, f32)>,
}

fn points(embedding: &Embedding, x: &Matrix) -> Vec<Point> {
    // Rounding would merge large codes that are close. Adding 0 gives both zeros the same bits.
    let folded = |code: f64| {
        let bits = (code + 0.0).to_bits();
        (bits ^ bits >> 32) as u32
    };
    let mapped = embedding.apply(x);
    let point = |i: usize| {
        let (dense, levels) = mapped.row(i).split_at(embedding.dimension);
        let levels = levels.as_chunks().0.iter();
        Point {
            coordinates: dense.iter().map(|&value| value as f32).collect(),
            levels: levels.map(|&[code, square]| (folded(code), square as f32)).collect(),
        }
    };
    (0..x.rows()).map(point).collect()
}

/// Where a group's columns lie.
fn of_group(group: usize, columns: usize) -> Range<usize> {
    group * columns..(group + 1) * columns
}

impl Radial {
    fn new(
        embedding: &Arc<Embedding>,
        (weight, terms): (f64, &[RadialTerm]),
        centres: &Matrix,
    ) -> Self {
        let (mut coordinates, mut levels) = (Vec::new(), Vec::new());
        for group in points(embedding, centres).chunks(GROUP) {
            // A short group repeats its last centre.
            let at = |lane: usize| &group[lane.min(group.len() - 1)];
            for c in 0..embedding.dimension {
                coordinates.push(std::array::from_fn(|lane| at(lane).coordinates[c]));
            }
            for c in 0..group[0].levels.len() {
                let lanes: Lanes<_> = std::array::from_fn(|lane| at(lane).levels[c]);
                levels.push((lanes.map(|level| level.0), lanes.map(|level| level.1)));
            }
        }
        let term = |term: &RadialTerm| {
            (term.profile(), term.length_scale.recip() as f32, (weight * term.variance) as f32)
        };
        let terms = terms.iter().map(term).collect();
        Self { embedding: embedding.clone(), terms, coordinates, levels }
    }

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, point: &Point, group: usize) -> Lanes<f32> {
        let (Point { coordinates, levels }, mut lanes) = (point, [0.0; GROUP]);
        let sums = S::as_mut_simd_f32s(&mut lanes).0;
        let columns = &self.coordinates[of_group(group, coordinates.len())];
        for (&x, z) in coordinates.iter().zip(columns) {
            for (sum, &z) in sums.iter_mut().zip(S::as_simd_f32s(z).0) {
                let difference = simd.sub_f32s(simd.splat_f32s(x), z);
                *sum = simd.add_f32s(*sum, simd.mul_f32s(difference, difference));
            }
        }
        let columns = &self.levels[of_group(group, levels.len())];
        for (&(code, square), (codes, squares)) in levels.iter().zip(columns) {
            let others = S::as_simd_u32s(codes).0.iter().zip(S::as_simd_f32s(squares).0);
            for (sum, (&codes, &squares)) in sums.iter_mut().zip(others) {
                let same = simd.equal_u32s(simd.splat_u32s(code), codes);
                let apart = simd.add_f32s(simd.splat_f32s(square), squares);
                *sum = simd.add_f32s(*sum, simd.select_f32s(same, simd.splat_f32s(0.0), apart));
            }
        }
        for sum in sums {
            *sum = simd.sqrt_f32s(*sum);
        }
        lanes
    }
}

/// Adds each point's values to its row, which holds whole groups.
struct Add<'a> {
    radial: &'a Radial,
    points: Vec<Point>,
    rows: &'a mut [Vec<f32>],
}

impl WithSimd for Add<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for group in 0..self.rows.first().map_or(0, Vec::len) / GROUP {
            for (point, row) in self.points.iter().zip(&mut *self.rows) {
                let distances = self.radial.distances(simd, point, group);
                let sums = &mut row.as_chunks_mut::<GROUP>().0[group];
                for &(profile, rate, variance) in &self.radial.terms {
                    profile.add_roughly(sums, &distances, rate, variance);
                }
            }
        }
    }
}
