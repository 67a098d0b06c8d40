//! Solving a regression from its sums, or by preconditioned passes as in FALKON (Rudi, Carratino and
//! Rosasco, 2017).

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::linalg;
use vvrkhs_kernels::{Context, Matrix, Result};

use super::features::Whitened;
use super::passes::{NormalProduct, NormalSums};
use super::regression::{Regression, Sums};
use crate::network::problem::Rotation;
use crate::optimise::conjugate::{self, Convergence, column_dots};
use crate::rows::TrainingSet;

/// A sketch's predictions are off by about a third of the noise. By default that is cut by this factor.
const REDUCTION: f64 = 3e-3;

pub(crate) struct Fit {
    /// In whitened coordinates, one column for each of [`Regression::gains`].
    pub(crate) unknowns: Matrix,
    /// The weighted squares plus the penalty.
    pub(crate) penalised_squares: f64,
    pub(crate) jitter: f64,
    pub(crate) convergence: Convergence,
}

impl Regression {
    pub(crate) fn sums(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<Sums> {
        rows.run(&NormalSums { regression: self.clone(), fold: 1 }, context).map(Sums::from)
    }

    /// The penalty on each feature's coefficient for a gain. A gain of 0 pins them to 0.
    fn penalty(alpha: f64, gain: f64) -> f64 {
        (alpha / gain).min(1e100)
    }

    /// Factors the sums plus the penalty, once for each distinct gain.
    fn factors(&self, sums: &Sums, alpha: f64) -> Result<Vec<(Cholesky, Vec<usize>)>> {
        let features = sums.normal.rows() - self.intercepts();
        let factor = |(gain, columns): (f64, Vec<usize>)| {
            let build = || {
                let mut normal = sums.normal.clone();
                linalg::add_diagonal(&mut normal, |k| {
                    if k < features { Self::penalty(alpha, gain) } else { 0.0 }
                });
                normal
            };
            Ok((Cholesky::with_jitter(build)?, columns))
        };
        self.rotation
            .as_ref()
            .map_or(vec![(1.0, vec![0])], Rotation::groups)
            .into_iter()
            .map(factor)
            .collect()
    }

    /// Solves from the sums of all the rows.
    pub(crate) fn solve(&self, sums: &Sums, alpha: f64) -> Result<Fit> {
        let factors = self.factors(sums, alpha)?;
        let jitter = factors.iter().map(|(factor, _)| factor.jitter()).fold(0.0, f64::max);
        let Sums { moments, squares, .. } = sums;
        let unknowns = solve_each(&factors, moments);
        let explained = linalg::dot(unknowns.as_slice(), moments.as_slice());
        let penalised_squares = (squares[(0, 0)] - explained).max(0.0);
        Ok(Fit { unknowns, penalised_squares, jitter, convergence: Convergence::default() })
    }

    /// Solves a sketch that adds up each `fold` rows, and corrects that by passes over the rows, which
    /// the sketch preconditions.
    pub(crate) fn iterate(
        &self,
        rows: &TrainingSet<'_>,
        fold: usize,
        alpha: f64,
        tolerance: Option<f64>,
        context: &Context<'_>,
    ) -> Result<Fit> {
        let sketch = NormalSums { regression: self.clone(), fold };
        let sums = Sums::from(rows.run(&sketch, context)?);
        let factors = self.factors(&sums, alpha)?;
        let (mut unknowns, sizes) =
            (solve_each(&factors, &sums.moments), column_dots(&sums.moments, &sums.moments));
        drop(sums);

        let (whitened, gains) = (Whitened::new(&self.map)?, self.gains());
        // Half the gradient of the penalised squares, and their value.
        let pass = |unknowns: &Matrix, residual: bool| -> Result<(Matrix, f64)> {
            let raw = whitened.raw_coefficients(unknowns.clone());
            let pass = NormalProduct { regression: self.clone(), unknowns: raw, residual };
            let [product, squares] = rows.run(&pass, context)?;
            let mut slopes = unknowns.mapped(|k, j, value| {
                if k < whitened.raw.count() { Self::penalty(alpha, gains[j]) * value } else { 0.0 }
            });
            let value = squares[(0, 0)] + linalg::dot(slopes.as_slice(), unknowns.as_slice());
            linalg::add_scaled(
                slopes.as_mut_slice(),
                1.0,
                whitened.whitened_gradient(product).as_slice(),
            );
            Ok((slopes, value))
        };
        let (slopes, value) = pass(&unknowns, true)?;
        let tolerance = tolerance.unwrap_or_else(|| {
            let left = column_dots(&slopes, &slopes).into_iter().zip(&sizes);
            left.map(|(left, size)| REDUCTION * (left / size).sqrt())
                .fold(1e-4, f64::min)
                .max(1e-10)
        });
        let (excess, convergence) = conjugate::solve(
            &slopes,
            |direction| Ok(pass(direction, false)?.0),
            |residual| solve_each(&factors, residual),
            (tolerance, &sizes),
            context,
        )?;
        linalg::add_scaled(unknowns.as_mut_slice(), -1.0, excess.as_slice());
        let penalised_squares =
            (value - linalg::dot(excess.as_slice(), slopes.as_slice())).max(0.0);
        Ok(Fit { unknowns, penalised_squares, jitter: 0.0, convergence })
    }
}

fn solve_each(factors: &[(Cholesky, Vec<usize>)], rhs: &Matrix) -> Matrix {
    let mut solution = rhs.clone();
    for (factor, columns) in factors {
        let solved = factor.solve(linalg::select_columns(rhs, columns));
        for (at, &j) in columns.iter().enumerate() {
            (0..rhs.rows()).for_each(|k| solution[(k, j)] = solved[(k, at)]);
        }
    }
    solution
}
