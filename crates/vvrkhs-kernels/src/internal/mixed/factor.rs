//! Cholesky factors of a kernel's covariance, in the precision that its pivots call for.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use pulp::{Arch, Simd, WithSimd};

use super::mapped::{Mapped, Strips};
use super::real::Real;
use super::strip::{LANES, Lanes, over_columns};
use crate::internal::{check, simd};
use crate::{Error, Matrix, Result};

/// A = K − UUᵀ + diag(`noises`), for the Gram matrix K of the `points`.
pub struct Covariance<'a> {
    pub points: &'a Mapped,
    /// U.
    pub features: Option<&'a Matrix>,
    pub noises: &'a [f64],
}

/// A = LLᵀ.
pub trait Factor {
    /// A⁻¹b.
    fn solve(&self, b: &Matrix) -> Matrix;

    /// The last so many entries of the diagonal of A⁻¹, which need only that corner of L.
    fn last_precisions(&self, count: usize) -> Vec<f64>;

    fn inverse_root(&self) -> InverseRoot;
}

impl Covariance<'_> {
    pub fn factor(&self) -> Result<Box<dyn Factor>> {
        let scales = self.points.diagonal();
        check::computed("the kernel matrix", &scales)?;
        if let Some(factor) = Lower::<f32>::new(|| self.matrix(), self.noises, &scales) {
            return Ok(Box::new(factor));
        }
        let factor = Lower::<f64>::new(|| self.matrix(), self.noises, &scales);
        Ok(Box::new(factor.ok_or_else(not_positive)?))
    }

    fn matrix<T: Real>(&self) -> Square<T> {
        let mut matrix =
            Square::gram(&mut Strips::new(self.points), self.noises.len(), 0.0, |_| ());
        if let Some(features) = self.features {
            let data = Vec::from_iter(features.as_slice().iter().map(|&value| T::of(value)));
            let u = MatRef::from_row_major_slice(&data, features.rows(), features.cols());
            matrix.add_outer_products(-1.0, u);
        }
        matrix
    }
}

pub(super) fn not_positive() -> Error {
    Error::Numerical("the kernel matrix is not positive semidefinite".into())
}

/// A row-major matrix of which the upper triangle counts. faer sees that as the lower one of a column-major matrix.
#[derive(Clone)]
pub(super) struct Square<T> {
    pub(super) size: usize,
    /// In groups of lanes. It is odd, so that rows do not compete for the same sets of the cache.
    pub(super) stride: usize,
    pub(super) data: Vec<Lanes<T>>,
}

impl<T: Real> Square<T> {
    pub(super) fn zeros(size: usize) -> Self {
        let stride = size.div_ceil(LANES) | 1;
        Self { size, stride, data: vec![[T::default(); LANES]; size * stride] }
    }

    /// `keep` is called after each strip.
    pub(super) fn gram(
        strips: &mut Strips<T>,
        size: usize,
        constant: f64,
        mut keep: impl FnMut(&mut Strips<T>),
    ) -> Self {
        let (mut gram, constant) = (Self::zeros(size), T::of(constant));
        for group in 0..size.div_ceil(LANES) {
            let strip = strips.among(group * LANES, size.min((group + 1) * LANES));
            for (out, values) in gram.data[group..].iter_mut().step_by(gram.stride).zip(strip) {
                (0..LANES).for_each(|lane| out[lane] = values[lane] + constant);
            }
            keep(strips);
        }
        gram
    }

    pub(super) fn lower(&self) -> MatRef<'_, T> {
        let (rows, size) = (self.stride * LANES, self.size);
        MatRef::from_column_major_slice(self.data.as_flattened(), rows, size).subrows(0, size)
    }

    pub(super) fn lower_mut(&mut self) -> MatMut<'_, T> {
        let (rows, size) = (self.stride * LANES, self.size);
        MatMut::from_column_major_slice_mut(self.data.as_flattened_mut(), rows, size)
            .subrows_mut(0, size)
    }

    /// Adds `scale` · uuᵀ.
    pub(super) fn add_outer_products(&mut self, scale: f64, u: MatRef<'_, T>) {
        use BlockStructure::{Rectangular as Full, TriangularLower};
        let (out, scale) = (self.lower_mut(), T::of(scale));
        triangular::matmul(
            out,
            TriangularLower,
            Accum::Add,
            u,
            Full,
            u.transpose(),
            Full,
            scale,
            Par::Seq,
        );
        simd::clear_upper_registers();
    }
}

/// L.
pub(super) struct Lower<T>(Square<T>);

impl<T: Real> Lower<T> {
    /// Of `build()` plus the noises, unless a pivot is too small beside its row's entry in `scales`.
    pub(super) fn new(
        build: impl Fn() -> Square<T>,
        noises: &[f64],
        scales: &[f64],
    ) -> Option<Self> {
        T::JITTERS.iter().find_map(|jitter| {
            let mut matrix = build();
            let scratch = cholesky_in_place_scratch::<T>(matrix.size, Par::Seq, Default::default());
            let (mut lower, mut scratch) = (matrix.lower_mut(), MemBuffer::new(scratch));
            for (i, (noise, scale)) in noises.iter().zip(scales).enumerate() {
                lower[(i, i)] += T::of(noise + jitter * scale);
            }
            let stack = MemStack::new(&mut scratch);
            let outcome = cholesky_in_place(
                lower.as_mut(),
                Default::default(),
                Par::Seq,
                stack,
                Default::default(),
            );
            simd::clear_upper_registers();
            let is_sound = |(i, scale): (usize, &f64)| {
                let pivot = lower[(i, i)].double();
                pivot.is_finite() && pivot * pivot > T::LEAST_PIVOT * scale
            };
            (outcome.is_ok() && scales.iter().enumerate().all(is_sound)).then_some(Self(matrix))
        })
    }

    /// The inverse of the last so many rows and columns.
    pub(super) fn inverse_corner(&self, count: usize) -> Square<T> {
        let (mut inverse, first) = (Square::zeros(count), self.0.size - count);
        let corner = self.0.lower().submatrix(first, first, count, count);
        invert_lower_triangular(inverse.lower_mut(), corner, Par::Seq);
        simd::clear_upper_registers();
        inverse
    }
}

/// The diagonal of WᵀW, for a lower triangular W with zeros above.
pub(super) fn precisions<T: Real>(root: &Square<T>) -> Vec<f64> {
    let of_column = |(k, column): (usize, &[Lanes<T>])| {
        let mut sums = [T::default(); LANES];
        for values in &column[k / LANES..] {
            (0..LANES).for_each(|lane| sums[lane] += values[lane] * values[lane]);
        }
        sums.iter().map(|sum| sum.double()).sum()
    };
    root.data.chunks(root.stride).enumerate().map(of_column).collect()
}

impl<T: Real> Factor for Lower<T>
where
    InverseRoot: From<Panels<T>>,
{
    fn solve(&self, b: &Matrix) -> Matrix {
        let mut x = Mat::from_fn(b.rows(), b.cols(), |i, k| T::of(b[(i, k)]));
        solve_lower_triangular_in_place(self.0.lower(), x.as_mut(), Par::Seq);
        solve_upper_triangular_in_place(self.0.lower().transpose(), x.as_mut(), Par::Seq);
        simd::clear_upper_registers();
        Matrix::from_fn(b.rows(), b.cols(), |i, k| x[(i, k)].double())
    }

    fn last_precisions(&self, count: usize) -> Vec<f64> {
        precisions(&self.inverse_corner(count))
    }

    fn inverse_root(&self) -> InverseRoot {
        let (size, root) = (self.0.size, self.inverse_corner(self.0.size));
        let (root, mut data) = (root.lower(), Vec::new());
        for i in 0..size.next_multiple_of(PANEL) {
            let length = size.min((i + 1).next_multiple_of(PANEL));
            data.extend((0..length).map(|j| if i < size { root[(i, j)] } else { T::default() }));
        }
        Panels { size, data }.into()
    }
}

/// The rows of a triangle that are multiplied at once.
const PANEL: usize = 4;

/// The rows of L⁻¹, each as long as the last of its panel.
#[derive(Debug, Clone)]
pub struct Panels<T> {
    size: usize,
    data: Vec<T>,
}

/// L⁻¹, for the variance that some rows explain.
#[derive(Debug, Clone)]
pub enum InverseRoot {
    Single(Panels<f32>),
    Double(Panels<f64>),
}

impl From<Panels<f32>> for InverseRoot {
    fn from(panels: Panels<f32>) -> Self {
        Self::Single(panels)
    }
}

impl From<Panels<f64>> for InverseRoot {
    fn from(panels: Panels<f64>) -> Self {
        Self::Double(panels)
    }
}

impl InverseRoot {
    /// ‖L⁻¹k‖² in each lane, where k is the end of the strip.
    pub(super) fn squares(&self, strip: &[Lanes<f64>]) -> Lanes<f64> {
        match self {
            Self::Single(panels) => Arch::new().dispatch(Squares { panels, strip }),
            Self::Double(panels) => Arch::new().dispatch(Squares { panels, strip }),
        }
    }
}

struct Squares<'a, T> {
    panels: &'a Panels<T>,
    strip: &'a [Lanes<f64>],
}

impl<T: Real> WithSimd for Squares<'_, T> {
    type Output = Lanes<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Lanes<f64> {
        let Self { panels: Panels { size, data }, strip } = self;
        let mut k = vec![[T::default(); LANES]; *size];
        let values = strip[strip.len() - size..].as_flattened();
        k.as_flattened_mut().iter_mut().zip(values).for_each(|(out, &value)| *out = T::of(value));
        let (mut squares, mut rest) = ([0.0; LANES], &data[..]);
        for first in (0..*size).step_by(PANEL) {
            let (length, mut rows) = ((first + PANEL).min(*size), [&[][..]; PANEL]);
            for row in &mut rows {
                (*row, rest) = rest.split_at(length);
            }
            let zeros = [[T::default(); LANES]; PANEL];
            let products = over_columns(
                rows,
                &k[..length],
                zeros,
                #[inline(always)]
                |sum, a, b| T::fused::<S>(a, b, sum),
            );
            for product in std::hint::black_box(products) {
                (0..LANES).for_each(|lane| squares[lane] += product[lane].double().powi(2));
            }
        }
        squares
    }
}
