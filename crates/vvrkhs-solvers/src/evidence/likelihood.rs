//! The negative log marginal likelihood of one block of points, with its derivatives in the Gram
//! matrix K, the task matrix B and the noise variances D.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, dot, product};

pub(super) struct Likelihood {
    pub(super) value: f64,
    /// One for each layer.
    pub(super) in_grams: Vec<Matrix>,
    pub(super) in_couplings: Vec<Matrix>,
    pub(super) in_noise: Vec<f64>,
}

/// For columns `y` that are independent with this covariance: the value and its derivative.
fn gaussian(covariance: Matrix, y: &Matrix) -> Option<(f64, Matrix)> {
    let (factor, columns) = (Cholesky::new(covariance)?, y.cols() as f64);
    let mut derivative = factor.inverse();
    let solved = product(derivative.mat(), y.mat());
    linalg::scale(derivative.as_mut_slice(), 0.5 * columns);
    linalg::add_product(derivative.mat_mut(), -0.5, solved.mat(), solved.t());
    Some((
        0.5 * (dot(solved.as_slice(), y.as_slice()) + columns * factor.log_determinant()),
        derivative,
    ))
}

/// Complete outputs that are independent and have the same noise: one factorisation of size n.
pub(super) fn shared(
    mut gram: Matrix,
    noise: f64,
    weights: &[f64],
    y: &Matrix,
) -> Option<Likelihood> {
    linalg::add_diagonal(&mut gram, |i| noise / weights[i]);
    let (value, in_gram) = gaussian(gram, y)?;
    let slope = weights.iter().enumerate().map(|(i, weight)| in_gram[(i, i)] / weight).sum::<f64>();
    Some(Likelihood {
        value,
        in_grams: vec![in_gram],
        in_couplings: Vec::new(),
        in_noise: vec![slope / y.cols() as f64; y.cols()],
    })
}

/// Any observed (point, task) cells, under a sum of layers: one factorisation of their number.
pub(super) fn cells(
    grams: &[Matrix],
    couplings: &[Matrix],
    noise: &[f64],
    cells: &[(usize, usize)],
    weights: &[f64],
    y: &Matrix,
) -> Option<Likelihood> {
    let pair = |a: usize, b: usize| ((cells[a].0, cells[b].0), (cells[a].1, cells[b].1));
    let mut covariance = Matrix::zeros(cells.len(), cells.len());
    for (gram, coupling) in grams.iter().zip(couplings) {
        covariance.update(|a, b, sum| sum + gram[pair(a, b).0] * coupling[pair(a, b).1]);
    }
    linalg::add_diagonal(&mut covariance, |a| noise[cells[a].1] / weights[a]);
    let (value, derivative) = gaussian(covariance, y)?;
    let pull_back = |(gram, coupling): (&Matrix, &Matrix)| {
        let (mut in_gram, mut in_coupling) =
            (Matrix::zeros(gram.rows(), gram.rows()), Matrix::zeros(noise.len(), noise.len()));
        for (a, row) in derivative.iter_rows().enumerate() {
            for (b, slope) in row.iter().enumerate() {
                let (points, tasks) = pair(a, b);
                in_gram[points] += slope * coupling[tasks];
                in_coupling[tasks] += slope * gram[points];
            }
        }
        (in_gram, in_coupling)
    };
    let (in_grams, in_couplings) = grams.iter().zip(couplings).map(pull_back).unzip();
    let mut in_noise = vec![0.0; noise.len()];
    (0..cells.len()).for_each(|a| in_noise[cells[a].1] += derivative[(a, a)] / weights[a]);
    Some(Likelihood { value, in_grams, in_couplings, in_noise })
}

/// Complete outputs under a fixed K. In its eigenvectors, row i of `y` has covariance sᵢB + D, so
/// an evaluation costs nm². The derivative in K is left out.
pub(super) fn spectral(
    spectrum: &[f64],
    coupling: &Matrix,
    noise: &[f64],
    y: &Matrix,
) -> Option<Likelihood> {
    let Eigen { values: gains, vectors } =
        Eigen::new(&coupling.mapped(|a, b, entry| entry / (noise[a] * noise[b]).sqrt())).ok()?;
    // (sB + D)⁻¹ = T diag(1/(s·gain + 1)) Tᵀ.
    let transform = vectors.mapped(|j, _, entry| entry / noise[j].sqrt());
    let rotated = product(y.mat(), transform.mat());
    let variance = |i: usize, k: usize| spectrum[i] * gains[k].max(0.0) + 1.0;
    let solved = rotated.mapped(|i, k, value| value / variance(i, k));
    let determinants =
        rotated.mapped(|i, k, _| (variance(i, k) * noise[k]).ln()).as_slice().iter().sum::<f64>();
    let derivative = |weight: &dyn Fn(usize) -> f64| {
        let mut inner =
            product(solved.t(), solved.mapped(|i, _, value| -0.5 * weight(i) * value).mat());
        linalg::add_diagonal(&mut inner, |k| {
            (0..y.rows()).map(|i| 0.5 * weight(i) / variance(i, k)).sum()
        });
        product(product(transform.mat(), inner.mat()).mat(), transform.t())
    };
    let in_noise = derivative(&|_| 1.0);
    Some(Likelihood {
        value: 0.5 * (dot(solved.as_slice(), rotated.as_slice()) + determinants),
        in_grams: Vec::new(),
        in_couplings: vec![derivative(&|i| spectrum[i])],
        in_noise: (0..noise.len()).map(|j| in_noise[(j, j)]).collect(),
    })
}
