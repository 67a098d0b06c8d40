//! Co-kriging: a task with too many gaps to shape the factors, as a regression on them plus a process for what that leaves
//! (Kennedy and O'Hagan, 2000). So it follows the other tasks into regions where it was never seen.

use std::sync::Arc;

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::{linalg, stats};
use vvrkhs_kernels::{Context, Matrix, Result};

use crate::defaults::joint::{PENALTIES, most_unexplained};
use crate::gp::likelihood::Marginals;
use crate::gp::{Process, ProcessSettings, Regressor};
use crate::rows::{Sample, TrainingSet};
use crate::select::Holdout;

pub(super) struct Cokriging {
    /// On each shared factor, on the remainder, and last a constant.
    pub(super) loadings: Vec<f64>,
    pub(super) remainder: Arc<Process>,
    /// What is said of each of its rows without it.
    pub(super) left_out: Marginals,
}

impl Cokriging {
    /// `task` is a sample from `all`, and `factors` are the shared ones at its rows. It is `None` if they explain little.
    pub(super) fn fit(
        (task, all): (&Sample, &TrainingSet<'_>),
        factors: &[Marginals],
        (settings, holdout): (&ProcessSettings, &Holdout),
        context: &Context<'_>,
    ) -> Result<Option<Self>> {
        // Rows count less where the factors' leave-one-out variance is high, since the error there is the factors'.
        let variances = Vec::from_iter(
            (0..task.rows()).map(|i| factors.iter().map(|factor| factor.variances[i]).sum()),
        );
        let usual = stats::Sorted::new(&variances, &task.weights).quantile(0.75);
        let weight = |(weight, &variance): (&f64, &f64)| {
            weight * if variance > usual { (usual / variance).max(1e-9) } else { 1.0 }
        };
        let (y, weights) =
            (task.y.as_slice(), &Vec::from_iter(task.weights.iter().zip(&variances).map(weight)));
        let inputs = Matrix::from_fn(y.len(), factors.len(), |i, k| factors[k].means[(i, 0)]);
        let Regression { slopes, intercept, errors } = Regression::new(&inputs, y, weights)?;
        let unexplained = mean_square(&errors, weights) / stats::moments(y, weights).1.powi(2);
        if unexplained.is_nan() || unexplained > most_unexplained(y.len()) {
            return Ok(None);
        }

        let left_over = Sample {
            y: Matrix::from_column(errors.clone()),
            weights: weights.clone(),
            ..task.clone()
        };
        let fit = settings.fit(&all.derived(&left_over), holdout, context)?;
        let (centre, unit) = (fit.process.target().centre, fit.process.target().unit);
        let mut left_out = fit.held_out.function();
        left_out.means.update(|i, _, mean| y[i] - errors[i] + centre + unit * mean);
        linalg::scale(&mut left_out.variances, unit * unit);
        for (factor, slope) in factors.iter().zip(&slopes) {
            linalg::add_scaled(&mut left_out.variances, slope * slope, &factor.variances);
        }
        let loadings = [slopes, vec![unit, intercept + centre]].concat();
        Ok(Some(Self { loadings, remainder: fit.process, left_out }))
    }
}

fn mean_square(values: &[f64], weights: &[f64]) -> f64 {
    stats::mean(&Vec::from_iter(values.iter().map(|value| value * value)), weights)
}

/// A linear ridge, at the penalty whose left-out errors are least.
struct Regression {
    slopes: Vec<f64>,
    intercept: f64,
    /// Of each row, without it.
    errors: Vec<f64>,
}

impl Regression {
    fn new(x: &Matrix, y: &[f64], weights: &[f64]) -> Result<Self> {
        let total: f64 = weights.iter().sum();
        let shares = Vec::from_iter(weights.iter().map(|weight| weight / total));
        let means = Vec::from_iter((0..x.cols()).map(|k| stats::mean(&x.column(k), weights)));
        let level = stats::mean(y, weights);
        let centred = x.mapped(|_, k, value| value - means[k]);
        let Eigen { values, vectors } = Eigen::semidefinite(&linalg::inner_products(
            centred.mapped(|i, _, value| value * shares[i].sqrt()).mat(),
        ))?;
        let rotated = linalg::product(centred.mat(), vectors.mat());
        let weighted = Vec::from_iter(y.iter().zip(&shares).map(|(y, share)| share * (y - level)));
        let moments =
            Vec::from_iter((0..rotated.cols()).map(|k| linalg::dot(&rotated.column(k), &weighted)));

        let at_penalty = |penalty: f64| {
            let shrunk = |k: usize, value: f64| value / (values[k] + penalty);
            let along = Vec::from_iter(moments.iter().enumerate().map(|(k, &m)| shrunk(k, m)));
            let error = |(i, row): (usize, &[f64])| {
                let distance: f64 = row.iter().enumerate().map(|(k, z)| shrunk(k, z * z)).sum();
                (y[i] - level - linalg::dot(row, &along)) / (1.0 - shares[i] * (1.0 + distance))
            };
            let slopes = Vec::from_iter(vectors.iter_rows().map(|row| linalg::dot(row, &along)));
            Self {
                intercept: level - linalg::dot(&slopes, &means),
                slopes,
                errors: rotated.iter_rows().enumerate().map(error).collect(),
            }
        };
        let penalties = PENALTIES.values();
        let loss = |&penalty: &f64| mean_square(&at_penalty(penalty).errors, weights);
        Ok(at_penalty(penalties[stats::least(&Vec::from_iter(penalties.iter().map(loss)))]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_errors_are_those_of_lines_through_the_other_rows() {
        let (x, weights) = ([0.0, 1.0, 2.5, 3.0, 5.0], [1.0, 2.0, 1.0, 3.0, 1.0]);
        let y = x.map(|x: f64| 1.0 - 2.0 * x + 0.01 * (9.0 * x).sin());
        let found = Regression::new(&Matrix::from_column(x.to_vec()), &y, &weights).unwrap();
        let (level, deviation) = stats::moments(&x, &weights);
        let covariance = |weights: &[f64], centre: f64| {
            stats::mean(&std::array::from_fn::<_, 5, _>(|i| (x[i] - centre) * y[i]), weights)
        };
        // The penalty, which acts on the sums of all 8 rows.
        let penalty = 8.0 * (covariance(&weights, level) / found.slopes[0] - deviation.powi(2));
        for i in 0..5 {
            let mut others = weights;
            others[i] = 0.0;
            let (centre, deviation) = stats::moments(&x, &others);
            let slope =
                covariance(&others, centre) / (deviation.powi(2) + penalty / (8.0 - weights[i]));
            let error = y[i] - stats::mean(&y, &others) - slope * (x[i] - centre);
            assert!((found.errors[i] - error).abs() < 1e-9 && error.abs() < 0.05, "row {i}");
        }
    }
}
