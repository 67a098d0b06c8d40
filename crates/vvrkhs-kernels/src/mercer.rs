//! The spectrum of a kernel's integral operator.

use crate::internal::eigen::Eigen;
use crate::internal::{all_cells, check, linalg};
use crate::{Context, GramOperator, Kernel, Matrix, MatrixView, OperatorKernel, Result};

/// Eigenvalues below this share of the largest are rounding error.
const ROUNDING: f64 = 1e-13;

/// The eigenpairs (σⱼ, φⱼ) of L_K f = Σᵢ wᵢK(·, xᵢ)f(xᵢ), for weights that sum to 1.
///
/// Only positive eigenvalues are kept. A function is passed as its values at the points: one row a
/// point and one column a task. For a separable kernel only the two factors are decomposed.
///
/// ```
/// # use vvrkhs_kernels::{Anchors, Kernel, Mercer};
/// let uniform = Anchors::midpoints(200, 0.0, 1.0)?;
/// let mercer = Mercer::new(&Kernel::brownian().into(), uniform.points())?;
/// let exact = 4.0 / std::f64::consts::PI.powi(2);
/// assert!((mercer.eigenvalues()[0] - exact).abs() < 1e-5);
/// # Ok::<(), vvrkhs_kernels::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Mercer {
    gram: GramOperator,
    weights: Vec<f64>,
    tasks: usize,
    eigenvalues: Vec<f64>,
    /// φⱼ is column `pairs[j].0` of `functions` times column `pairs[j].1` of `directions`. A kernel
    /// that is not separable has a row of `functions` for each cell, and one direction.
    pairs: Vec<(usize, usize)>,
    functions: Matrix,
    directions: Matrix,
    trace: f64,
    residual: f64,
}

impl Mercer {
    /// Every eigenpair, for equal weights.
    pub fn new<'a>(kernel: &OperatorKernel, points: impl Into<MatrixView<'a>>) -> Result<Self> {
        Self::with(kernel, points, None, None, &Context::new())
    }

    /// The `leading` eigenpairs, or all, for weights in the given proportions, or equal ones.
    ///
    /// All of them take O(n³) time and O(n²) memory. A few take O(n²) time and O(n) memory.
    pub fn with<'a>(
        kernel: &OperatorKernel,
        points: impl Into<MatrixView<'a>>,
        weights: Option<&[f64]>,
        leading: Option<usize>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let points = points.into();
        let n = check::count("the number of points", points.rows(), 1, usize::MAX)?;
        let count =
            check::count("the number of eigenpairs", leading.unwrap_or(usize::MAX), 1, usize::MAX)?;
        let mut weights = weights.map_or_else(|| vec![1.0; n], <[f64]>::to_vec);
        let total = check::weights(&weights, n)?;
        linalg::scale(&mut weights, 1.0 / total);
        let (gram, tasks) = (kernel.gram(points)?, kernel.tasks());

        let (scalar, rows, coupling) = match kernel.as_separable() {
            Some((scalar, coupling)) => {
                (scalar.clone(), points.to_matrix(), coupling.matrix().clone())
            }
            None => (kernel.on_cells(), all_cells(&points.to_matrix(), tasks), Matrix::identity(1)),
        };
        let row_weights: Vec<f64> =
            (0..rows.rows()).map(|i| weights[i * n / rows.rows()]).collect();
        let (spatial, residual) =
            context.run(|| decompose(&scalar, &rows, &row_weights, count, context))?;
        let between = Eigen::semidefinite(&coupling)?.truncated(usize::MAX, ROUNDING);
        let trace =
            linalg::dot(&scalar.diagonal(&rows), &row_weights) * between.values.iter().sum::<f64>();

        let value = |&(a, b): &(usize, usize)| spatial.values[a] * between.values[b];
        let mut pairs: Vec<_> = (0..spatial.values.len())
            .flat_map(|a| (0..between.values.len()).map(move |b| (a, b)))
            .collect();
        pairs.sort_by(|a, b| value(b).total_cmp(&value(a)));
        pairs.truncate(count);
        let eigenvalues = pairs.iter().map(value).collect();
        let (functions, directions) = (spatial.vectors, with_fixed_signs(between.vectors));
        Ok(Self {
            gram,
            weights,
            tasks,
            eigenvalues,
            pairs,
            functions,
            directions,
            trace,
            residual,
        })
    }

    /// The eigenvalues, largest first.
    pub fn eigenvalues(&self) -> &[f64] {
        &self.eigenvalues
    }

    /// The sum of all eigenvalues, computed or not.
    pub fn trace(&self) -> f64 {
        self.trace
    }

    /// The largest ‖L_K φⱼ − σⱼφⱼ‖/σ₁ that the iteration for a few pairs left. It has converged if
    /// this is below 10⁻¹⁰. A full decomposition gives 0.
    pub fn residual(&self) -> f64 {
        self.residual
    }

    /// φⱼ, counted from 0, at any inputs: one row an input and one column a task.
    pub fn eigenfunction<'a>(&self, j: usize, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        let rule = format!("there are {} eigenpairs", self.pairs.len());
        check::require(j < self.pairs.len(), "the eigenfunction's index", j, &rule)?;
        let (a, b) = self.pairs[j];
        let mut values = Matrix::from_fn(self.functions.rows(), self.directions.rows(), |i, t| {
            self.functions[(i, a)] * self.directions[(t, b)]
        });
        values.reshape(self.weights.len(), self.tasks);
        values.update(|i, _, value| value * self.weights[i] / self.eigenvalues[j]);
        self.gram.apply_at(x.into(), &values)
    }

    /// Σⱼ σⱼφⱼ(x)φⱼ(z)ᵀ over the first `terms` pairs.
    pub fn expansion(&self, x: &[f64], z: &[f64], terms: usize) -> Result<Matrix> {
        let both = Matrix::from_rows(&[x, z])?;
        let mut sum = Matrix::zeros(self.tasks, self.tasks);
        for (j, sigma) in self.eigenvalues.iter().enumerate().take(terms) {
            let phi = self.eigenfunction(j, &both)?;
            sum.update(|a, b, entry| entry + sigma * phi[(0, a)] * phi[(1, b)]);
        }
        Ok(sum)
    }

    /// What the first `terms` pairs miss of the kernel, in trace norm: the sum of the other
    /// eigenvalues.
    pub fn truncation_error(&self, terms: usize) -> f64 {
        (self.trace - self.eigenvalues.iter().take(terms).sum::<f64>()).max(0.0)
    }

    /// N(λ) = Σⱼ σⱼ/(σⱼ + λ). Pairs that were not computed count σⱼ/λ, so it is then an upper bound.
    pub fn effective_dimension(&self, lambda: f64) -> Result<f64> {
        check::positive("lambda", lambda)?;
        let known: f64 = self.eigenvalues.iter().map(|sigma| sigma / (sigma + lambda)).sum();
        let rest = self.truncation_error(usize::MAX);
        let others = (self.weights.len() * self.tasks - self.pairs.len()) as f64;
        Ok(known + if rest > 1e-12 * self.trace { (rest / lambda).min(others) } else { 0.0 })
    }

    /// ⟨f, φⱼ⟩ for each pair.
    pub fn coefficients<'a>(&self, f: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
        let f = f.into();
        check::size("the number of rows of f", f.rows(), self.weights.len(), "that of points")?;
        check::size("the number of columns of f", f.cols(), self.tasks, "that of tasks")?;
        check::finite("f", f)?;
        let mut weighted =
            Matrix::from_fn(f.rows(), f.cols(), |i, t| self.weights[i] * f.get(i, t));
        weighted.reshape(self.functions.rows(), self.directions.rows());
        let by_task = linalg::product(self.functions.t(), weighted.mat());
        let all = linalg::product(by_task.mat(), self.directions.mat());
        Ok(self.pairs.iter().map(|&pair| all[pair]).collect())
    }

    /// L_K^r f at the points, for any real r.
    pub fn power<'a>(&self, r: f64, f: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        check::number("r", r)?;
        self.filter(f.into(), |j| self.eigenvalues[j].powf(r))
    }

    /// The projection of f on the first `terms` eigenfunctions, at the points.
    pub fn project<'a>(&self, f: impl Into<MatrixView<'a>>, terms: usize) -> Result<Matrix> {
        self.filter(f.into(), |j| f64::from(j < terms))
    }

    /// ‖f‖_K. It is exact for f in the span of the computed eigenfunctions, and a lower bound
    /// otherwise.
    pub fn rkhs_norm<'a>(&self, f: impl Into<MatrixView<'a>>) -> Result<f64> {
        let terms = self.coefficients(f)?.into_iter().zip(&self.eigenvalues);
        Ok(terms.map(|(c, sigma)| c * c / sigma).sum::<f64>().sqrt())
    }

    fn filter(&self, f: MatrixView<'_>, gain: impl Fn(usize) -> f64) -> Result<Matrix> {
        let mut all = Matrix::zeros(self.functions.cols(), self.directions.cols());
        for (j, coefficient) in self.coefficients(f)?.into_iter().enumerate() {
            all[self.pairs[j]] = gain(j) * coefficient;
        }
        let by_task = linalg::product(all.mat(), self.directions.t());
        let mut values = linalg::product(self.functions.mat(), by_task.mat());
        values.reshape(self.weights.len(), self.tasks);
        check::computed("the power of the operator", values.as_slice())?;
        Ok(values)
    }
}

/// The eigenvalues of a scalar kernel's operator, with the eigenfunctions' values at the rows.
fn decompose(
    kernel: &Kernel,
    rows: &Matrix,
    weights: &[f64],
    count: usize,
    context: &Context<'_>,
) -> Result<(Eigen, f64)> {
    let (n, prepared) = (rows.rows(), kernel.prepare(rows));
    let roots: Vec<f64> = weights.iter().map(|w| w.sqrt()).collect();
    let weigh = |columns: &Matrix| columns.mapped(|i, _, value| roots[i] * value);
    let (eigen, residual) = if n <= 256 || count >= n / 16 {
        context.reserve("a full eigendecomposition", 6.0 * (n as f64).powi(2))?;
        let mut gram = prepared.gram(rows.view());
        gram.update(|i, j, value| roots[i] * value * roots[j]);
        (Eigen::semidefinite(&gram)?, 0.0)
    } else {
        context.reserve("the leading eigenpairs", 16.0 * n as f64 * (count + 8) as f64)?;
        Eigen::leading(
            n,
            count,
            |basis| weigh(&prepared.apply_symmetric(rows, &weigh(basis))),
            context,
        )?
    };
    let Eigen { values, vectors } = eigen.truncated(count, ROUNDING);
    // A point of weight 0 says nothing in the eigenvector, and gets its value as a new point does.
    let extended = weights.contains(&0.0).then(|| prepared.apply_symmetric(rows, &weigh(&vectors)));
    let functions = vectors.mapped(|i, j, entry| match &extended {
        Some(extended) if roots[i] == 0.0 => extended[(i, j)] / values[j],
        _ => entry / roots[i],
    });
    Ok((Eigen { values, vectors: with_fixed_signs(functions) }, residual))
}

/// Makes the first sizeable entry of each column positive, so that signs do not depend on the route.
fn with_fixed_signs(mut columns: Matrix) -> Matrix {
    let sign = |j: usize| {
        let column = columns.column(j);
        let largest = column.iter().fold(0.0, |most: f64, entry| most.max(entry.abs()));
        column.iter().find(|entry| entry.abs() > 0.1 * largest).map_or(1.0, |entry| entry.signum())
    };
    let signs: Vec<f64> = (0..columns.cols()).map(sign).collect();
    columns.update(|_, j, entry| entry * signs[j]);
    columns
}
