//! The one loop over pairs: many points against a few, which lie in the lanes of vectors.
//!
//! Lanes never mix, so the value for a pair does not depend on which other points are there.

use std::f64::consts::LOG2_E;

use pulp::{Arch, Simd, WithSimd};

use super::real::Real;
use crate::KernelFamily::{Gaussian, Laplace, Matern32};
use crate::Matrix;
use crate::internal::RadialTerm;

pub(super) const LANES: usize = 16;

pub(super) type Lanes<T> = [T; LANES];

/// g·exp(−(ρr)²/2) + m·(1 + r)·exp(−r) + l·exp(−r): a Gaussian, a Matérn 3/2 and a Laplace kernel of one distance r.
/// The last two share an exponential.
#[derive(Debug, Clone, Copy)]
pub struct Mixture {
    /// g, m and l.
    pub variances: [f64; 3],
    /// ρ.
    pub gaussian_rate: f64,
}

impl Mixture {
    pub fn terms(self) -> Vec<RadialTerm> {
        let scales =
            [(Gaussian, 1.0 / self.gaussian_rate), (Matern32, 3f64.sqrt()), (Laplace, 1.0)];
        let term =
            |((family, length_scale), variance)| RadialTerm { family, length_scale, variance };
        scales.into_iter().zip(self.variances).map(term).collect()
    }

    /// The reverse of [`terms`](Self::terms), if they are of that form.
    pub(super) fn of_terms(terms: &[RadialTerm]) -> Option<Self> {
        let [gaussian, matern, laplace] = terms else { return None };
        let fits = [gaussian.family, matern.family, laplace.family]
            == [Gaussian, Matern32, Laplace]
            && [matern.length_scale, laplace.length_scale] == [3f64.sqrt(), 1.0];
        fits.then(|| Self {
            variances: [gaussian.variance, matern.variance, laplace.variance],
            gaussian_rate: 1.0 / gaussian.length_scale,
        })
    }

    /// The distance, and the two exponentials at it.
    #[inline(always)]
    pub(super) fn decays<T: Real, S: Simd>(self, square: T) -> [T; 3] {
        // A distance that has overflowed would make ∞ · 0.
        let square = if square < T::of(1e30) { square } else { T::of(1e30) };
        let distance = square.root();
        let gaussian = square * T::of(-0.5 * LOG2_E * self.gaussian_rate * self.gaussian_rate);
        [distance, gaussian.power_of_two::<S>(), (distance * T::of(-LOG2_E)).power_of_two::<S>()]
    }
}

/// How a term compares two points, as [`Comparison`](crate::internal::Comparison) defines it.
#[derive(Debug, Clone, Copy)]
pub enum Pairing {
    Radial(Mixture),
    CityBlock(Mixture),
    Dot,
    Brownian,
}

/// A summand of a kernel, at some points.
#[derive(Debug, Clone)]
pub struct Term {
    pub pairing: Pairing,
    /// A row holds the dense coordinates, then a code and a squared scale for each nominal column.
    pub points: Matrix,
    pub dense: usize,
}

/// A term's points in one precision, padded with zeros to whole lanes.
pub(super) struct Points<T> {
    pub(super) pairing: Pairing,
    pub(super) dense: usize,
    /// Each point ends with one more number, the part of its sums that needs no other point.
    pub(super) width: usize,
    pub(super) data: Vec<T>,
}

impl<T: Real> Points<T> {
    pub(super) fn new(&Term { pairing, ref points, dense }: &Term) -> Self {
        let width = points.cols() + 1;
        let mut data = vec![T::default(); points.rows().next_multiple_of(LANES) * width];
        for (row, out) in points.iter_rows().zip(data.chunks_mut(width)) {
            out.iter_mut().zip(row).for_each(|(out, &value)| *out = T::of(value));
            let add = |sum: T, value: &T| sum + value.magnitude();
            out[width - 1] = match pairing {
                Pairing::Radial(_) | Pairing::CityBlock(_) => {
                    out[dense + 1..].iter().step_by(2).fold(T::default(), add)
                }
                Pairing::Brownian => out[..dense].iter().fold(T::default(), add),
                Pairing::Dot => T::default(),
            };
        }
        Self { pairing, dense, width, data }
    }

    #[inline(always)]
    pub(super) fn row(&self, i: usize) -> &[T] {
        &self.data[i * self.width..][..self.width]
    }

    /// The points from `first` on, one to a lane.
    pub(super) fn lanes(&self, first: usize) -> Vec<Lanes<T>> {
        let rows = &self.data[first * self.width..][..LANES * self.width];
        (0..self.width).map(|c| std::array::from_fn(|lane| rows[lane * self.width + c])).collect()
    }

    /// Adds the term's values between the first points and the `lanes`. `sums` is left with the squared distances of a
    /// radial term. Both have a multiple of 4 entries.
    pub(super) fn add_values(
        &self,
        lanes: &[Lanes<T>],
        sums: &mut [Lanes<T>],
        values: &mut [Lanes<T>],
    ) {
        Arch::new().dispatch(Values { points: self, lanes, sums, values });
    }
}

struct Values<'a, T> {
    points: &'a Points<T>,
    lanes: &'a [Lanes<T>],
    sums: &'a mut [Lanes<T>],
    values: &'a mut [Lanes<T>],
}

impl<T: Real> WithSimd for Values<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { points, lanes, sums, values } = self;
        // So many rows at a time fill eight registers of 256 bits.
        if size_of::<T>() == 4 {
            fill::<T, S, 4>(points, lanes, sums);
        } else {
            fill::<T, S, 2>(points, lanes, sums);
        }
        let pairs = values.as_flattened_mut().iter_mut().zip(sums.as_flattened());
        let (Pairing::Radial(mixture) | Pairing::CityBlock(mixture)) = points.pairing else {
            return pairs.for_each(|(value, &sum)| *value += sum);
        };
        let [gaussian, matern, laplace] = mixture.variances;
        let (gaussian, matern, at_zero) = (T::of(gaussian), T::of(matern), T::of(matern + laplace));
        for (value, &square) in pairs {
            let [distance, smooth, rough] = mixture.decays::<T, S>(square);
            let factor = T::fused::<S>(matern, distance, at_zero);
            *value = T::fused::<S>(factor, rough, T::fused::<S>(gaussian, smooth, *value));
        }
    }
}

#[inline(always)]
fn fill<T: Real, S: Simd, const ROWS: usize>(
    points: &Points<T>,
    lanes: &[Lanes<T>],
    sums: &mut [Lanes<T>],
) {
    let (dense, last) = (points.dense, points.width - 1);
    for (group, out) in sums.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
        let mut rows = [&[][..]; ROWS];
        for (k, row) in rows.iter_mut().enumerate() {
            *row = points.row(group * ROWS + k);
        }
        // The squared scales of the levels that the two points share.
        let mut sum = [[T::default(); LANES]; ROWS];
        for c in (dense..last).step_by(2) {
            let codes = lanes[c];
            for k in 0..ROWS {
                let (code, square) = (rows[k][c], rows[k][c + 1]);
                for lane in 0..LANES {
                    sum[k][lane] += if codes[lane] == code { square } else { T::default() };
                }
            }
        }
        let own = lanes[last];
        match points.pairing {
            Pairing::Radial(_) | Pairing::CityBlock(_) => {
                for k in 0..ROWS {
                    for lane in 0..LANES {
                        // A lane of padding has the code 0 but no scale, and must not go below 0.
                        sum[k][lane] =
                            (rows[k][last] - sum[k][lane]) + (own[lane] - sum[k][lane]).magnitude();
                    }
                }
                *out = match points.pairing {
                    Pairing::CityBlock(_) => over_columns(
                        rows,
                        &lanes[..dense],
                        sum,
                        #[inline(always)]
                        |sum, a, b| sum + (a - b).magnitude(),
                    ),
                    _ => over_columns(
                        rows,
                        &lanes[..dense],
                        sum,
                        #[inline(always)]
                        |sum, a, b| T::fused::<S>(a - b, a - b, sum),
                    ),
                };
            }
            Pairing::Dot => {
                *out = over_columns(
                    rows,
                    &lanes[..dense],
                    sum,
                    #[inline(always)]
                    |sum, a, b| T::fused::<S>(a, b, sum),
                );
            }
            Pairing::Brownian => {
                for k in 0..ROWS {
                    for lane in 0..LANES {
                        sum[k][lane] += T::of(0.5) * (rows[k][last] + own[lane]);
                    }
                }
                *out = over_columns(
                    rows,
                    &lanes[..dense],
                    sum,
                    #[inline(always)]
                    |sum, a, b| T::fused::<S>(T::of(-0.5), (a - b).magnitude(), sum),
                );
            }
        }
    }
}

#[inline(always)]
pub(super) fn over_columns<T: Real, const ROWS: usize>(
    mut rows: [&[T]; ROWS],
    lanes: &[Lanes<T>],
    mut sum: [Lanes<T>; ROWS],
    step: impl Fn(T, T, T) -> T,
) -> [Lanes<T>; ROWS] {
    // With lengths that it can see to be equal, the compiler drops the checks of bounds.
    for row in &mut rows {
        *row = &row[..lanes.len()];
    }
    for (c, column) in lanes.iter().enumerate() {
        for k in 0..ROWS {
            let value = rows[k][c];
            for lane in 0..LANES {
                sum[k][lane] = step(sum[k][lane], value, column[lane]);
            }
        }
    }
    sum
}
