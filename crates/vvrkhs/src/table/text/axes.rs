//! The directions in which sparse rows vary most, turned so that each has few large entries.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

/// Subspace iteration takes so many rounds, with so many directions to spare (Halko, Martinsson and Tropp, 2011). Only
/// the span matters here, so it need not converge further.
const ROUNDS: usize = 4;
const SPARE: usize = 10;
/// A direction with less than this share of the first one's fourth power of a singular value is rounding error.
const NEGLIGIBLE: f64 = 1e-10;
const VARIMAX_SWEEPS: usize = 12;

/// The columns that a row has, each with its value.
pub(super) type SparseRow = Vec<(usize, f64)>;

/// Up to `count` orthonormal axes, each of length `width`, that span the leading right singular vectors of the rows.
pub(super) fn sparse_axes(rows: &[SparseRow], width: usize, count: usize) -> Result<Vec<Vec<f64>>> {
    // On one thread, since a survey has no context to take others from.
    let basis = parallel::alone(|| leading_span(rows, width, count))?;
    let mut axes = Vec::from_iter((0..basis.cols().min(count)).map(|axis| basis.column(axis)));
    varimax(&mut axes);
    Ok(axes)
}

fn leading_span(rows: &[SparseRow], width: usize, count: usize) -> Result<Matrix> {
    let mut random = Random::new(0);
    let mut basis = Matrix::from_fn(width, count + SPARE, |_, _| random.normal());
    for _ in 0..ROUNDS {
        // The image is AᵀA · basis, a row of A at a time.
        let mut image = Matrix::zeros(width, basis.cols());
        for row in rows {
            let mut scores = vec![0.0; basis.cols()];
            row.iter().for_each(|&(j, value)| linalg::add_scaled(&mut scores, value, basis.row(j)));
            row.iter().for_each(|&(j, value)| linalg::add_scaled(image.row_mut(j), value, &scores));
        }
        let gram = Eigen::new(&linalg::inner_products(image.mat()))?;
        let Eigen { values, vectors } = gram.truncated(usize::MAX, NEGLIGIBLE);
        let whitening = vectors.mapped(|_, axis, entry| entry / values[axis].sqrt());
        basis = linalg::product(image.mat(), whitening.mat());
    }
    Ok(basis)
}

/// Turns each pair of orthonormal axes by the angle that maximises the sum of their entries' fourth powers (Kaiser, 1958).
/// An axis then stands for one word or phrase, which the kernel can weigh or ignore by itself.
fn varimax(axes: &mut [Vec<f64>]) {
    for _ in 0..VARIMAX_SWEEPS {
        for last in 1..axes.len() {
            let (earlier, later) = axes.split_at_mut(last);
            let b = &mut later[0];
            for a in earlier {
                // The angle is a quarter of the argument of Σ (x + iy)⁴.
                let (mut real, mut imaginary) = (0.0, 0.0);
                for (x, y) in a.iter().zip(&*b) {
                    let (u, v) = (x * x - y * y, 2.0 * x * y);
                    real += u * u - v * v;
                    imaginary += 2.0 * u * v;
                }
                let (sin, cos) = (f64::atan2(imaginary, real) / 4.0).sin_cos();
                for (x, y) in a.iter_mut().zip(&mut *b) {
                    (*x, *y) = (cos * *x + sin * *y, cos * *y - sin * *x);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three groups of rows use three sets of columns equally often, so any rotation of the sets is as principal.
    #[test]
    fn axes_are_the_planted_sets_of_columns() {
        let row = |k: usize| Vec::from_iter((0..4).map(|j| (4 * (k % 3) + j, 0.5)));
        let axes = sparse_axes(&Vec::from_iter((0..30).map(row)), 12, 5).unwrap();
        let mut found = Vec::from_iter(axes.iter().map(|axis| {
            Vec::from_iter(axis.iter().map(|entry| (2e6 * entry.abs()).round() / 1e6))
        }));
        found.sort_by(|a, b| b.partial_cmp(a).unwrap());
        let set = |k| Vec::from_iter((0..12).map(|j| f64::from(j / 4 == k)));
        assert_eq!(found, [set(0), set(1), set(2)]);
    }
}
