//! The marginal likelihood of a small block of rows, and its gradient. Learning a kernel spends most of its time here.
//!
//! With A = K + 1 + diag(noises) and α = A⁻¹y, the negative log likelihood changes by ½ Σ Gᵢⱼ dKᵢⱼ, where
//! G = A⁻¹ − ααᵀ (Rasmussen and Williams, 2006, section 5.4).

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use pulp::{Arch, Simd, WithSimd};

use super::factor::{Lower, Square, not_positive, precisions};
use super::mapped::{Mapped, Strips};
use super::real::{Precision, Real};
use super::strip::{LANES, Lanes, Mixture, Pairing, Points};
use crate::internal::{check, simd};
use crate::{Matrix, Result};

pub trait Block {
    /// Factors A, and returns the diagonal of its inverse. It fails if the precision is too low for that.
    fn factor(&mut self, noises: &[f64]) -> Result<Vec<f64>>;

    /// A⁻¹y.
    fn solve(&self, y: &Matrix) -> Matrix;

    /// Forms G, with ααᵀ averaged over the columns of `alphas`, and returns the gradient in each term.
    fn slopes(&mut self, alphas: &Matrix) -> Vec<Slopes>;

    /// G, once it is formed.
    fn in_gram(&self) -> Matrix;
}

/// The gradient of ½ Σ Gᵢⱼ Kᵢⱼ in a term.
pub enum Slopes {
    Radial {
        /// In the logarithms of the mixture's three variances and of its Gaussian's rate.
        mixture: [f64; 4],
        /// In each point's dense coordinates, and then in the logarithm of its scale on each nominal column. The
        /// latter are right once summed over a level.
        points: Matrix,
    },
    /// In the logarithm of each dense and each nominal column's variance.
    Variances(Vec<f64>),
}

pub fn block(points: &Mapped, precision: Precision) -> Result<Box<dyn Block>> {
    let scales = Vec::from_iter(points.diagonal().into_iter().map(|variance| variance + 1.0));
    check::computed("the kernel matrix", &scales)?;
    Ok(match precision {
        Precision::Single => Box::new(Evaluated::<f32>::new(points, scales)),
        Precision::Double => Box::new(Evaluated::<f64>::new(points, scales)),
    })
}

struct Evaluated<T> {
    terms: Vec<Points<T>>,
    /// For each group of lanes and each term, what the Gram matrix left of its sums.
    sums: Vec<Vec<Vec<Lanes<T>>>>,
    scales: Vec<f64>,
    /// K + 1, until it is replaced by G with half its diagonal and zeros below.
    matrix: Square<T>,
    /// L⁻¹.
    root: Square<T>,
}

impl<T: Real> Evaluated<T> {
    fn new(points: &Mapped, scales: Vec<f64>) -> Self {
        let (mut strips, mut sums) = (Strips::new(points), Vec::new());
        let keep = |strips: &mut Strips<T>| {
            sums.push(strips.sums.iter_mut().map(std::mem::take).collect());
        };
        let matrix = Square::gram(&mut strips, points.rows(), 1.0, keep);
        Self { terms: strips.terms, sums, scales, matrix, root: Square::zeros(0) }
    }

    fn form_g(&mut self, alphas: &Matrix) {
        use BlockStructure::{TriangularLower as Lower, TriangularUpper as Upper};
        let (root, g, one) = (self.root.lower(), &mut self.matrix, T::of(1.0));
        triangular::matmul(
            g.lower_mut(),
            Lower,
            Accum::Replace,
            root.transpose(),
            Upper,
            root,
            Lower,
            one,
            Par::Seq,
        );
        let outputs = alphas.cols();
        let alphas = Mat::from_fn(alphas.rows(), outputs, |i, k| T::of(alphas[(i, k)]));
        g.add_outer_products(-1.0 / outputs as f64, alphas.as_ref());
        let size = g.size;
        for (i, row) in g.data.chunks_mut(g.stride).map(<[_]>::as_flattened_mut).enumerate() {
            row[i / LANES * LANES..i].fill(T::default());
            row[i] = T::of(0.5 * row[i].double());
            row[size..].fill(T::default());
        }
    }

    /// For each point j and each of the term's columns from `first` on, the sum over i ≤ j of wᵢⱼ times the column's
    /// own kernel: |sᵢ − sⱼ| for a dense one, and whether the levels agree for a nominal one.
    fn column_sums(points: &Points<T>, weights: &Square<T>, first: usize) -> Matrix {
        let (dense, size) = (points.dense, weights.size);
        let mut sums = Matrix::zeros(size, dense - first + (points.width - 1 - dense) / 2);
        for group in (0..size.div_ceil(LANES)).filter(|_| first + 1 < points.width) {
            let lanes = points.lanes(group * LANES);
            let mut found = vec![[T::default(); LANES]; sums.cols()];
            let (of_dense, of_nominal) = found.split_at_mut(dense - first);
            simd::dispatch(
                #[inline(always)]
                || {
                    for i in 0..size.min((group + 1) * LANES) {
                        let (w, row) = (weights.data[i * weights.stride + group], points.row(i));
                        for ((sum, &s), t) in
                            of_dense.iter_mut().zip(&row[first..]).zip(&lanes[first..])
                        {
                            let (mut next, t) = (*sum, *t);
                            (0..LANES).for_each(|k| next[k] += w[k] * (s - t[k]).magnitude());
                            *sum = next;
                        }
                        for (sum, c) in of_nominal.iter_mut().zip((dense..).step_by(2)) {
                            let (mut next, code, codes) = (*sum, row[c], lanes[c]);
                            for k in 0..LANES {
                                next[k] += if codes[k] == code { w[k] } else { T::default() };
                            }
                            *sum = next;
                        }
                    }
                },
            );
            for (lane, j) in (group * LANES..size).take(LANES).enumerate() {
                sums.row_mut(j)
                    .iter_mut()
                    .zip(&found)
                    .for_each(|(out, sum)| *out = sum[lane].double());
            }
        }
        sums
    }

    /// (W + Wᵀ)Z for the first so many coordinates Z, row by row, and (W + Wᵀ)1.
    fn symmetric_product(
        weights: &Square<T>,
        points: &Points<T>,
        columns: usize,
    ) -> (Vec<T>, Vec<f64>) {
        use BlockStructure::{Rectangular as Full, TriangularLower, TriangularUpper};
        let (w, size, one) = (weights.lower(), weights.size, T::of(1.0));
        let z = MatRef::from_column_major_slice(
            &points.data[..size * points.width],
            points.width,
            size,
        )
        .subrows(0, columns);
        let mut product = vec![T::default(); size * columns];
        for (w, shape) in [(w, TriangularLower), (w.transpose(), TriangularUpper)] {
            let out = MatMut::from_column_major_slice_mut(&mut product, columns, size);
            triangular::matmul(out, Full, Accum::Add, z, Full, w, shape, one, Par::Seq);
        }
        simd::clear_upper_registers();
        let (mut down, mut across) =
            (vec![[T::default(); LANES]; size.div_ceil(LANES)], Vec::new());
        for (i, row) in weights.data.chunks(weights.stride).enumerate() {
            let mut sums = [T::default(); LANES];
            for (down, values) in down.iter_mut().zip(row).skip(i / LANES) {
                (0..LANES)
                    .for_each(|k| (down[k], sums[k]) = (down[k] + values[k], sums[k] + values[k]));
            }
            across.push(sums.iter().map(|sum| sum.double()).sum::<f64>());
        }
        (
            product,
            across
                .iter()
                .zip(down.as_flattened())
                .map(|(across, down)| across + down.double())
                .collect(),
        )
    }

    fn radial_slopes(&self, term: usize, mixture: Mixture, pulls: &mut Square<T>) -> Slopes {
        let (points, size) = (&self.terms[term], self.matrix.size);
        let squares = Vec::from_iter(self.sums.iter().map(|of_group| &of_group[term][..]));
        let mixture = Arch::new().dispatch(Pulls { mixture, squares, g: &self.matrix, pulls });
        let dense = points.dense;
        let squared = if matches!(points.pairing, Pairing::CityBlock(_)) { 0 } else { dense };
        let (pulled, totals) = Self::symmetric_product(pulls, points, squared);
        let together = Self::column_sums(points, pulls, dense);
        let mut slopes = Matrix::zeros(size, dense + together.cols());
        for i in 0..size {
            let (total, row, out) = (totals[i], points.row(i), slopes.row_mut(i));
            for ((out, pulled), value) in
                out[..squared].iter_mut().zip(&pulled[i * squared..]).zip(row)
            {
                *out = pulled.double() - total * value.double();
            }
            for (c, out) in out[dense..].iter_mut().enumerate() {
                *out = (2.0 * together[(i, c)] - total) * row[dense + 2 * c + 1].double();
            }
        }
        if squared < dense {
            Self::set_city_block_slopes(points, pulls, &mut slopes);
        }
        Slopes::Radial { mixture, points: slopes }
    }

    /// Each point is pulled along each coordinate by ½ Σᵢ wᵢⱼ sign(sᵢ − sⱼ).
    fn set_city_block_slopes(points: &Points<T>, weights: &mut Square<T>, slopes: &mut Matrix) {
        let (size, stride, zero) = (weights.size, weights.stride, T::default());
        let entries = weights.data.as_flattened_mut();
        for i in 0..size {
            (0..i).for_each(|j| entries[i * stride * LANES + j] = entries[j * stride * LANES + i]);
        }
        let columns = Vec::from_iter(
            (0..points.dense).flat_map(|c| (0..size).map(move |i| points.row(i)[c])),
        );
        for group in 0..size.div_ceil(LANES) {
            let pulls =
                Vec::from_iter(weights.data[group..].iter().step_by(stride).take(size).copied());
            for (c, (column, own)) in
                columns.chunks(size).zip(points.lanes(group * LANES)).enumerate()
            {
                let (mut up, mut down) = ([zero; LANES], [zero; LANES]);
                simd::dispatch(
                    #[inline(always)]
                    || {
                        let (mut above, mut below) = (up, down);
                        for (&other, pull) in column.iter().zip(&pulls) {
                            let pull = *pull;
                            (0..LANES).for_each(|k| {
                                above[k] += if other > own[k] { pull[k] } else { zero }
                            });
                            (0..LANES).for_each(|k| {
                                below[k] += if other < own[k] { pull[k] } else { zero }
                            });
                        }
                        (up, down) = (above, below);
                    },
                );
                for (lane, j) in (group * LANES..size).take(LANES).enumerate() {
                    slopes[(j, c)] = 0.5 * (up[lane] - down[lane]).double();
                }
            }
        }
    }

    fn variance_slopes(&self, points: &Points<T>) -> Slopes {
        let (dense, g, is_dot) =
            (points.dense, &self.matrix, matches!(points.pairing, Pairing::Dot));
        let linear = if is_dot { dense } else { 0 };
        let (applied, totals) = Self::symmetric_product(g, points, linear);
        let sums = Self::column_sums(points, g, linear);
        let mut slopes = vec![0.0; linear + sums.cols()];
        for i in 0..g.size {
            let (row, sums, total) = (points.row(i), sums.row(i), totals[i]);
            for (c, slope) in slopes.iter_mut().enumerate() {
                *slope += match c.checked_sub(dense) {
                    None if is_dot => 0.5 * row[c].double() * applied[i * linear + c].double(),
                    None => 0.5 * (total * row[c].double().abs() - sums[c]),
                    Some(nominal) => sums[c - linear] * row[dense + 2 * nominal + 1].double(),
                };
            }
        }
        Slopes::Variances(slopes)
    }
}

impl<T: Real> Block for Evaluated<T> {
    fn factor(&mut self, noises: &[f64]) -> Result<Vec<f64>> {
        let lower = Lower::new(|| self.matrix.clone(), noises, &self.scales);
        self.root = lower.ok_or_else(not_positive)?.inverse_corner(noises.len());
        Ok(precisions(&self.root))
    }

    fn solve(&self, y: &Matrix) -> Matrix {
        let (root, one): (MatRef<'_, T>, _) = (self.root.lower(), T::of(1.0));
        let mut x = Mat::from_fn(y.rows(), y.cols(), |i, k| T::of(y[(i, k)]));
        let mut whitened = x.clone();
        matmul(whitened.as_mut(), Accum::Replace, root, x.as_ref(), one, Par::Seq);
        matmul(x.as_mut(), Accum::Replace, root.transpose(), whitened.as_ref(), one, Par::Seq);
        simd::clear_upper_registers();
        Matrix::from_fn(y.rows(), y.cols(), |i, k| x[(i, k)].double())
    }

    fn slopes(&mut self, alphas: &Matrix) -> Vec<Slopes> {
        self.form_g(alphas);
        // L⁻¹ has served, and its room is warm.
        let mut pulls = std::mem::replace(&mut self.root, Square::zeros(0));
        let of_term = |(term, points): (usize, &Points<T>)| match points.pairing {
            Pairing::Radial(mixture) | Pairing::CityBlock(mixture) => {
                self.radial_slopes(term, mixture, &mut pulls)
            }
            Pairing::Dot | Pairing::Brownian => self.variance_slopes(points),
        };
        self.terms.iter().enumerate().map(of_term).collect()
    }

    fn in_gram(&self) -> Matrix {
        let (half, size) = (self.matrix.lower(), self.matrix.size);
        let entry = |i: usize, j: usize| half[(i.max(j), i.min(j))].double();
        Matrix::from_fn(size, size, |i, j| if i == j { 2.0 * entry(i, j) } else { entry(i, j) })
    }
}

/// Writes −2 Gᵢⱼ ∂k/∂r² for each pair, and sums the gradient in the mixture.
struct Pulls<'a, T> {
    mixture: Mixture,
    squares: Vec<&'a [Lanes<T>]>,
    g: &'a Square<T>,
    pulls: &'a mut Square<T>,
}

impl<T: Real> WithSimd for Pulls<'_, T> {
    type Output = [f64; 4];

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> [f64; 4] {
        let Self { mixture, squares, g, pulls } = self;
        let ([gaussian, matern, laplace], rate) =
            (mixture.variances, mixture.gaussian_rate.powi(2));
        let [of_smooth, of_matern, of_laplace] = [gaussian * rate, matern, laplace].map(T::of);
        let (mut totals, zero) = ([0.0; 4], T::default());
        let (mut weights, mut found) = (Vec::new(), Vec::new());
        for (group, squares) in squares.iter().enumerate() {
            let count = g.size.min((group + 1) * LANES);
            weights.clear();
            weights.extend(g.data[group..].iter().step_by(g.stride).take(count));
            found.resize(3 * count, [zero; LANES]);
            let (smooths, rest) = found.split_at_mut(count);
            let (roughs, distances) = rest.split_at_mut(count);
            let outputs = smooths.as_flattened_mut().iter_mut().zip(roughs.as_flattened_mut());
            let outputs = outputs.zip(distances.as_flattened_mut());
            let inputs = weights.as_flattened_mut().iter_mut().zip(squares.as_flattened());
            for (((smooth, rough), distance), (weight, &square)) in outputs.zip(inputs) {
                let decays = mixture.decays::<T, S>(square);
                (*distance, *smooth, *rough) =
                    (decays[0], *weight * decays[1], *weight * decays[2]);
                // A Laplace kernel's slope has no limit where two rows meet, and there nothing pulls them.
                let apart = if *distance > T::of(1e-4) { *distance } else { T::of(1e-4) };
                let pull = of_smooth * *smooth + (of_matern + of_laplace / apart) * *rough;
                *weight = if square > zero { pull } else { zero };
            }
            let mut sums = [[zero; LANES]; 4];
            for i in 0..count {
                let (smooth, rough, distance) = (smooths[i], roughs[i], distances[i]);
                for k in 0..LANES {
                    sums[0][k] += smooth[k];
                    sums[1][k] += rough[k];
                    sums[2][k] += rough[k] * distance[k];
                    sums[3][k] += smooth[k] * distance[k] * distance[k];
                }
                pulls.data[i * pulls.stride + group] = weights[i];
            }
            for (total, lanes) in totals.iter_mut().zip(std::hint::black_box(sums)) {
                *total += lanes.iter().map(|sum| sum.double()).sum::<f64>();
            }
        }
        let [smooth, rough, rough_far, smooth_far] = totals;
        [
            gaussian * smooth,
            matern * (rough + rough_far),
            laplace * rough,
            -gaussian * rate * smooth_far,
        ]
    }
}
