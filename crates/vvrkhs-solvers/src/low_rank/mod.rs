//! Regularization networks on a fixed set of features. They need only sums over the rows.

mod features;
mod passes;

use std::ops::Range;

pub use features::{Whitened, feature_map};
pub(crate) use passes::{NormalProduct, NormalSums};
use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::{cell_rows, check, linalg};
use vvrkhs_kernels::{Context, Error, FeatureMap, Matrix, Result};

use crate::Data;
use crate::exact::Rotation;
use crate::exact::conjugate::{self, Convergence, column_dots};
use crate::internal::TargetMap;
use crate::internal::source::Source;

/// A sketch's predictions are off by about a third of the noise. By default that is cut by this factor.
const REDUCTION: f64 = 3e-3;

/// How rows become a linear regression, whose unknowns are the features' coefficients and then the
/// intercepts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Regression {
    pub(crate) map: FeatureMap,
    /// With a rotation, all tasks share scalar features. Without, each cell is a row.
    pub(crate) rotation: Option<Rotation>,
    pub(crate) noise: Vec<f64>,
    pub(crate) centre: Vec<f64>,
    pub(crate) intercept: bool,
    /// Applied to each target first, with the range it is then clipped to.
    pub(crate) target: Option<(TargetMap, [f64; 2])>,
}

/// A block of rows of that regression.
struct Rows {
    inputs: Matrix,
    intercepts: Matrix,
    targets: Matrix,
    weights: Vec<f64>,
}

/// AᵀWA (upper triangle), AᵀWy and yᵀWy for the whitened design A. Sums of disjoint rows add.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Sums(pub(crate) [Matrix; 3]);

pub(crate) struct Fit {
    /// In whitened coordinates, one column for each of [`Regression::gains`].
    pub(crate) unknowns: Matrix,
    /// The weighted squares plus the penalty.
    pub(crate) penalised_squares: f64,
    pub(crate) jitter: f64,
    pub(crate) convergence: Convergence,
}

impl Regression {
    pub(crate) fn gains(&self) -> Vec<f64> {
        self.rotation.as_ref().map_or(vec![1.0], |rotation| rotation.gains.clone())
    }

    pub(crate) fn intercepts(&self) -> usize {
        usize::from(self.intercept) * if self.rotation.is_some() { 1 } else { self.noise.len() }
    }

    /// Checks a stored regression and its sums against each other.
    pub(crate) fn validate(&self, sums: &Sums, tasks: usize) -> Result<()> {
        let size = self.map.prepare()?.count() + self.intercepts();
        let shapes = sums.0.each_ref().map(|sum| (sum.rows(), sum.cols()));
        let sound = shapes == [(size, size), (size, self.gains().len()), (1, 1)]
            && [self.noise.len(), self.centre.len()] == [tasks; 2]
            && self
                .rotation
                .as_ref()
                .map_or(self.map.tasks() == Some(tasks), |rotation| rotation.has_tasks(tasks));
        check::require(
            sound,
            "the shape of the stored sums",
            format!("{shapes:?}"),
            "it does not fit the model",
        )
    }

    fn rows(&self, shard: Data<'_>, range: Range<usize>) -> Result<Rows> {
        let (x, m) = (shard.x.copy_rows(range.clone()), self.noise.len());
        let (mut cells, mut values, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for i in range.clone().filter(|&i| shard.weight(i) > 0.0) {
            let before = values.len();
            for (task, y) in shard.outputs(i) {
                check::count("a task's number", task, 0, m - 1)?;
                let y =
                    self.target.map_or(y, |(map, [low, high])| map.forward(y).max(low).min(high));
                values.push(y - self.centre[task]);
                if self.rotation.is_none() || values.len() == before + 1 {
                    cells.push((i - range.start, task));
                    weights.push(
                        shard.weight(i)
                            / if self.rotation.is_none() { self.noise[task] } else { 1.0 },
                    );
                }
            }
            if self.rotation.is_some() && values.len() != cells.len() * m {
                return Err(Error::Unsupported(format!(
                    "row {i} lacks an output, and the model was built for rows with all of them"
                )));
            }
        }
        let (inputs, targets) = match &self.rotation {
            Some(rotation) => {
                let kept: Vec<usize> = cells.iter().map(|cell| cell.0).collect();
                (x.select_rows(&kept), rotation.forward(&Matrix::new(kept.len(), m, values)?))
            }
            None => (cell_rows(&x, &cells), Matrix::from_column(values)),
        };
        self.map.check_inputs(inputs.view())?;
        let intercepts =
            Matrix::from_fn(cells.len(), self.intercepts(), |i, j| f64::from(cells[i].1 == j));
        Ok(Rows { inputs, intercepts, targets, weights })
    }

    /// The rows of data that give about `cells` rows of the regression.
    fn block(&self, cells: usize) -> usize {
        if self.rotation.is_some() { cells } else { cells.div_ceil(self.noise.len()).max(16) }
    }

    pub(crate) fn sums(&self, source: Source<'_>, context: &Context<'_>) -> Result<Sums> {
        source
            .run(&NormalSums { regression: self.clone(), fold: 1 }, context)?
            .into_sums()
            .map(Sums)
    }

    /// The penalty on each feature's coefficient for a gain. A gain of 0 pins them to 0.
    fn penalty(alpha: f64, gain: f64) -> f64 {
        (alpha / gain).min(1e100)
    }

    /// Factors the sums plus the penalty, once for each distinct gain.
    fn factors(&self, sums: &Sums, alpha: f64) -> Result<Vec<(Cholesky, Vec<usize>)>> {
        let features = sums.0[0].rows() - self.intercepts();
        let factor = |(gain, columns): (f64, Vec<usize>)| {
            let build = || {
                let mut normal = sums.0[0].clone();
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
        let ([_, moments, squares], convergence) = (&sums.0, Convergence::default());
        let unknowns = solve_each(&factors, moments);
        let explained = linalg::dot(unknowns.as_slice(), moments.as_slice());
        let penalised_squares = (squares[(0, 0)] - explained).max(0.0);
        Ok(Fit { unknowns, penalised_squares, jitter, convergence })
    }

    /// Solves a sketch that adds up each `fold` rows, and corrects that by passes over the rows, which
    /// the sketch preconditions.
    pub(crate) fn iterate(
        &self,
        source: Source<'_>,
        fold: usize,
        alpha: f64,
        tolerance: Option<f64>,
        context: &Context<'_>,
    ) -> Result<Fit> {
        let sketch = NormalSums { regression: self.clone(), fold };
        let sums = Sums(source.run(&sketch, context)?.into_sums()?);
        let factors = self.factors(&sums, alpha)?;
        let (mut unknowns, sizes) =
            (solve_each(&factors, &sums.0[1]), column_dots(&sums.0[1], &sums.0[1]));
        drop(sums);

        let (whitened, gains) = (Whitened::new(&self.map)?, self.gains());
        // Half the gradient of the penalised squares, and their value.
        let pass = |unknowns: &Matrix, residual: bool| -> Result<(Matrix, f64)> {
            let raw = whitened.raw_coefficients(unknowns.clone());
            let pass = NormalProduct { regression: self.clone(), unknowns: raw, residual };
            let [product, squares] = source.run(&pass, context)?.into_sums()?;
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
