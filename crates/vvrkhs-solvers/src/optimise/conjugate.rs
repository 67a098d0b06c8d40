//! Preconditioned conjugate gradients for several right-hand sides (Hestenes and Stiefel, 1952).

use vvrkhs_kernels::{Context, Matrix, Result};

use crate::settings::Status;

const MOST_ITERATIONS: usize = 1000;

/// How an iterative solve ended. The default is that of a direct one.
#[derive(Debug, Clone, Copy)]
pub struct Convergence {
    pub status: Status,
    pub iterations: usize,
    /// The largest true residual, relative to its right-hand side.
    pub residual: f64,
}

impl Default for Convergence {
    fn default() -> Self {
        Self { status: Status::Converged, iterations: 0, residual: 0.0 }
    }
}

impl Convergence {
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            status: if self.status == Status::Converged { other.status } else { self.status },
            iterations: self.iterations + other.iterations,
            residual: self.residual.max(other.residual),
        }
    }
}

pub(crate) fn column_dots(a: &Matrix, b: &Matrix) -> Vec<f64> {
    let mut dots = vec![0.0; a.cols()];
    for (a, b) in a.iter_rows().zip(b.iter_rows()) {
        (0..dots.len()).for_each(|j| dots[j] += a[j] * b[j]);
    }
    dots
}

/// Solves `apply(x) = rhs`. Columns share products but iterate independently, so they may be
/// linearly dependent. Residuals are relative to `sizes`, a squared length for each column.
pub(crate) fn solve(
    rhs: &Matrix,
    apply: impl Fn(&Matrix) -> Result<Matrix>,
    precondition: impl Fn(&Matrix) -> Matrix,
    (tolerance, sizes): (f64, &[f64]),
    context: &Context<'_>,
) -> Result<(Matrix, Convergence)> {
    let ratio = |top: f64, bottom: f64| if bottom > 0.0 { top / bottom } else { 0.0 };
    let relative = |residual: &Matrix| -> Vec<f64> {
        column_dots(residual, residual)
            .iter()
            .zip(sizes)
            .map(|(&left, &size)| ratio(left, size).sqrt())
            .collect()
    };
    let (mut solution, mut residual) = (Matrix::zeros(rhs.rows(), rhs.cols()), rhs.clone());
    let (mut direction, mut fits) = (solution.clone(), vec![0.0; rhs.cols()]);
    let mut iterations = 0;
    loop {
        let open: Vec<bool> = relative(&residual).iter().map(|&left| left > tolerance).collect();
        if iterations == MOST_ITERATIONS || !open.contains(&true) {
            break;
        }
        context.step("conjugate gradients", iterations, None)?;
        let preconditioned = precondition(&residual);
        let earlier = std::mem::replace(&mut fits, column_dots(&residual, &preconditioned));
        direction.update(|i, j, old| {
            if open[j] { preconditioned[(i, j)] + ratio(fits[j], earlier[j]) * old } else { 0.0 }
        });
        let applied = apply(&direction)?;
        let steps: Vec<f64> = fits
            .iter()
            .zip(column_dots(&direction, &applied))
            .map(|(&fit, bend)| ratio(fit, bend))
            .collect();
        solution.update(|i, j, value| value + steps[j] * direction[(i, j)]);
        residual.update(|i, j, value| value - steps[j] * applied[(i, j)]);
        iterations += 1;
    }
    // The recurrence drifts from the true residual when the system is badly conditioned.
    let missed = apply(&solution)?.mapped(|i, j, value| rhs[(i, j)] - value);
    let residual = relative(&missed).into_iter().max_by(f64::total_cmp).unwrap_or(0.0);
    let status = match residual <= 10.0 * tolerance {
        true => Status::Converged,
        false if iterations == MOST_ITERATIONS => Status::OutOfIterations,
        false => Status::Inaccurate,
    };
    Ok((solution, Convergence { status, iterations, residual }))
}
