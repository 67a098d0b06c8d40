//! The negative log marginal likelihood of one block of points, with its derivatives in the task matrix B and the noise
//! variances D.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, dot, product};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::parameters::Tasks;
use crate::rows::Observations;

pub(super) struct Likelihood {
    pub(super) value: f64,
    pub(super) slopes: Tasks,
}

/// The means of some points' cells, times the roots of their weights, with the Gram matrix K scaled likewise.
pub(super) struct Block {
    y: Matrix,
    gram: Gram,
    /// For each task, the squares within cells, and their degrees of freedom.
    scatter: Vec<f64>,
    freedom: Vec<f64>,
}

enum Gram {
    /// With complete outputs, `y` has a column for each task and is in the eigenvectors of K.
    Spectrum(Vec<f64>),
    /// Otherwise it has a row for each cell.
    Cells { gram: Matrix, tasks: Vec<usize> },
}

impl Block {
    pub(super) fn new(
        kernel: &Kernel,
        observations: &Observations,
        points: &[usize],
    ) -> Result<Self> {
        let all_tasks = Vec::from_iter(0..observations.tasks());
        let totals = |of: &Matrix, unit: f64| {
            all_tasks.iter().map(|&j| points.iter().map(|&i| of[(i, j)] / unit).sum()).collect()
        };
        let scatter = totals(&observations.scatter, observations.unit);
        let freedom = totals(&observations.freedom, 1.0);
        let is_complete = observations.is_complete();
        let cells =
            observations.cells(points.iter().copied(), if is_complete { &[0] } else { &all_tasks });
        let x = observations.points.select_rows(&Vec::from_iter(cells.iter().map(|cell| cell.0)));
        let roots = Vec::from_iter(
            cells.iter().map(|&cell| (observations.weight[cell] / observations.unit).sqrt()),
        );
        let gram = kernel.prepare(&x).gram(x.view());
        if is_complete {
            let eigen = Eigen::semidefinite(&gram.mapped(|a, b, k| roots[a] * k * roots[b]))?;
            let y = observations.mean.select_rows(points).mapped(|a, _, y| roots[a] * y);
            let y = product(eigen.vectors.t(), y.mat());
            return Ok(Self { y, gram: Gram::Spectrum(eigen.values), scatter, freedom });
        }
        // A constant stands for the intercepts, which centring only estimates.
        let gram = gram.mapped(|a, b, k| roots[a] * (k + 1.0) * roots[b]);
        let y = Matrix::from_fn(cells.len(), 1, |a, _| roots[a] * observations.mean[cells[a]]);
        let tasks = cells.iter().map(|cell| cell.1).collect();
        Ok(Self { y, gram: Gram::Cells { gram, tasks }, scatter, freedom })
    }

    pub(super) fn observations(&self) -> f64 {
        self.y.as_slice().len() as f64 + self.freedom.iter().sum::<f64>()
    }

    /// There is none where a factorisation fails.
    pub(super) fn likelihood(&self, at: &Tasks) -> Option<Likelihood> {
        let mut found = match &self.gram {
            Gram::Spectrum(spectrum) => spectral(spectrum, at, &self.y)?,
            Gram::Cells { gram, tasks } => of_cells(gram, tasks, at, &self.y)?,
        };
        for (j, noise) in at.noise.iter().enumerate() {
            found.value += 0.5 * (self.scatter[j] / noise + self.freedom[j] * noise.ln());
            found.slopes.noise[j] += 0.5 * (self.freedom[j] - self.scatter[j] / noise) / noise;
        }
        Some(found)
    }
}

/// With the covariance C = K ∘ B + D and α = C⁻¹y, the derivative in C is (C⁻¹ − ααᵀ)/2.
fn of_cells(gram: &Matrix, tasks: &[usize], at: &Tasks, y: &Matrix) -> Option<Likelihood> {
    let mut covariance = gram.mapped(|a, b, k| k * at.matrix[(tasks[a], tasks[b])]);
    linalg::add_diagonal(&mut covariance, |a| at.noise[tasks[a]]);
    let factor = Cholesky::new(covariance)?;
    let inverse = factor.inverse();
    let alpha = product(inverse.mat(), y.mat()).into_vec();
    let mut slopes =
        Tasks { matrix: at.matrix.mapped(|_, _, _| 0.0), noise: vec![0.0; at.noise.len()] };
    for (a, &task) in tasks.iter().enumerate() {
        let slope = |b: usize| 0.5 * (inverse[(a, b)] - alpha[a] * alpha[b]);
        (0..tasks.len()).for_each(|b| slopes.matrix[(task, tasks[b])] += slope(b) * gram[(a, b)]);
        slopes.noise[task] += slope(a);
    }
    Some(Likelihood { value: 0.5 * (dot(&alpha, y.as_slice()) + factor.log_determinant()), slopes })
}

/// Row i of `y` has the covariance sᵢB + D, so an evaluation costs nm².
fn spectral(spectrum: &[f64], Tasks { matrix, noise }: &Tasks, y: &Matrix) -> Option<Likelihood> {
    let Eigen { values: gains, vectors } =
        Eigen::new(&matrix.mapped(|a, b, entry| entry / (noise[a] * noise[b]).sqrt())).ok()?;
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
    let noise = (0..noise.len()).map(|j| in_noise[(j, j)]).collect();
    Some(Likelihood {
        value: 0.5 * (dot(solved.as_slice(), rotated.as_slice()) + determinants),
        slopes: Tasks { matrix: derivative(&|i| spectrum[i]), noise },
    })
}
