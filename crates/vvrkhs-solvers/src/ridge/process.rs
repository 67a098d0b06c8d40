//! The default model: a Gaussian process for each task, and what the tasks share.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Context, Matrix, MatrixView, OperatorKernel, Result};

use super::model::RidgeModel;
use super::posterior::{Covariances, Moment, Posterior};
use super::report::RidgeReport;
use super::settings::MultiTaskRidge;
use crate::gp::calibrate::Balance;
use crate::gp::tasks::{Joint, JointFit};
use crate::gp::{Estimates, MeansFit, Regressor, Timetable};
use crate::rows::{Sample, TrainingSet, exposure_at};
use crate::select::{HeldOutAnswers, Holdout, Validation, baseline_rmse, rmse};
use crate::settings::{Route, Status};

#[derive(Debug)]
pub(crate) struct ProcessModel {
    pub(crate) joint: Joint,
    pub(crate) balances: Vec<Balance>,
    /// Each task's own, scaled so that one λ serves them all.
    kernel: OperatorKernel,
    intercept: Vec<f64>,
    /// The first task's inducing points.
    inputs: Matrix,
}

impl ProcessModel {
    pub(crate) fn new(joint: Joint, balances: Vec<Balance>) -> Result<Self> {
        let own = &joint.own[..];
        check::size("the number of balances", balances.len(), own.len(), "that of tasks")?;
        balances.iter().try_for_each(|balance| balance.validate(own[0].columns()))?;
        let noise = typical_noise(own);
        let scaled =
            |process: &Arc<dyn Regressor>| process.kernel().clone().scaled(noise / process.noise());
        let kernel = match own {
            [only] => only.kernel().clone().into(),
            _ => OperatorKernel::diagonal(own.iter().map(scaled).collect::<Result<Vec<_>>>()?)?,
        };
        let intercept = own.iter().map(|process| process.target().inverse()(0.0)).collect();
        let inputs = own[0].inducing_points();
        Ok(Self { joint, balances, kernel, intercept, inputs })
    }

    /// A column for each of these tasks.
    fn moments(&self, moment: Moment, x: MatrixView<'_>, tasks: &[usize]) -> Result<Matrix> {
        let deviations = |(&task, estimates): (&usize, Estimates)| {
            self.joint.own[task].deviations_of(&estimates)
        };
        let exposures = self.exposures(x)?;
        let columns: Vec<Vec<f64>> = match moment {
            Moment::Mean => {
                let (means, x) = (self.joint.means(x, tasks)?, x.to_matrix());
                tasks
                    .iter()
                    .zip(means)
                    .map(|(&task, means)| self.balances[task].apply(&x, means))
                    .collect()
            }
            Moment::Deviation => {
                tasks.iter().zip(self.joint.at(x, tasks)?).map(deviations).collect()
            }
        };
        Ok(Matrix::from_fn(x.rows(), tasks.len(), |i, k| exposures[i] * columns[k][i]))
    }

    /// What each row's rates are multiplied by.
    fn exposures(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        let of_row = |row| self.exposure().map_or(Ok(1.0), |column| exposure_at(x, (row, column)));
        (0..x.rows()).map(of_row).collect()
    }
}

/// The geometric mean of the noise variances.
fn typical_noise(own: &[Arc<dyn Regressor>]) -> f64 {
    (own.iter().map(|process| process.noise().ln()).sum::<f64>() / own.len() as f64).exp()
}

impl Posterior for ProcessModel {
    fn kernel(&self) -> &OperatorKernel {
        &self.kernel
    }

    fn intercept(&self) -> &[f64] {
        &self.intercept
    }

    fn exposure(&self) -> Option<usize> {
        self.joint.own[0].exposure()
    }

    fn timetable(&self) -> Option<Timetable> {
        self.joint.own[0].timetable()
    }

    fn typical_inputs(&self) -> &Matrix {
        &self.inputs
    }

    fn predict(&self, moment: Moment, x: MatrixView<'_>) -> Result<Matrix> {
        self.moments(moment, x, &Vec::from_iter(0..self.intercept.len()))
    }

    fn predict_tasks(
        &self,
        moment: Moment,
        x: MatrixView<'_>,
        tasks: &[usize],
    ) -> Result<Vec<f64>> {
        let (mut values, mut order) = (vec![0.0; tasks.len()], Vec::from_iter(0..tasks.len()));
        order.sort_by_key(|&row| tasks[row]);
        for rows in order.chunk_by(|&a, &b| tasks[a] == tasks[b]) {
            let found = self.moments(moment, x.select_rows(rows).view(), &[tasks[rows[0]]])?;
            rows.iter().zip(found.as_slice()).for_each(|(&row, &value)| values[row] = value);
        }
        Ok(values)
    }

    /// They are scaled from the latent units as a new observation's deviation is.
    fn covariances(&self, x: &Matrix) -> Result<Covariances> {
        let joint = &self.joint;
        let (tasks, exposures) = (joint.own.len(), self.exposures(x.view())?);
        let (mut slopes, mut noises) = (vec![0.0; x.rows() * tasks], vec![0.0; x.rows() * tasks]);
        for (task, estimates) in joint.at(x.view(), &Vec::from_iter(0..tasks))?.iter().enumerate() {
            for (row, deviation) in joint.own[task].deviations_of(estimates).into_iter().enumerate()
            {
                let slope = exposures[row] * deviation / estimates.spreads[row];
                (slopes[row * tasks + task], noises[row * tasks + task]) =
                    (slope, slope * estimates.noises[row].sqrt());
            }
        }
        let mut covariances = joint.covariances(x)?;
        covariances.update(|a, b, covariance| slopes[a] * slopes[b] * covariance);
        Ok(Covariances { function: covariances, noise_deviations: noises })
    }

    fn own_covariances(&self, task: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.joint.own[task].target_covariances(x)
    }

    fn noise_levels(&self) -> Vec<f64> {
        let level = |(process, &intercept): (&Arc<dyn Regressor>, &f64)| {
            process.noise().sqrt() / process.target().slope(intercept)
        };
        self.joint.own.iter().zip(&self.intercept).map(level).collect()
    }

    fn noise_correlations(&self) -> Matrix {
        self.joint.noise_correlations.clone()
    }

    fn task_correlations(&self) -> Option<Matrix> {
        Some(self.joint.correlations.clone())
    }

    fn to_latent(&self, task: usize, y: f64) -> f64 {
        self.joint.own[task].target().forward(y)
    }

    fn residual(&self, task: usize, y: f64, residual: f64) -> f64 {
        y - self.joint.own[task].target().inverse()(self.to_latent(task, y) - residual)
    }

    fn latent_unit(&self, task: usize) -> f64 {
        1.0 / self.joint.own[task].target().slope(self.intercept[task])
    }
}

pub(super) fn fit(
    settings: &MultiTaskRidge,
    rows: &TrainingSet<'_>,
    context: &Context<'_>,
) -> Result<RidgeModel> {
    let validation = settings.validation.unwrap_or(Validation::Holdout).for_rows(&rows.sample);
    let (holdout, seed) = (
        Holdout::new(validation, &rows.sample, settings.seed_or_default())?,
        settings.seed_or_default(),
    );
    let MeansFit {
        tasks,
        fit: JointFit { joint, held_out, squares: [misfit, norm], .. },
        balances,
        gross_errors,
    } = MeansFit::new(
        rows,
        (&settings.directions(), seed),
        &holdout,
        settings.coupling.is_none(),
        context,
    )?;

    let (mut errors, mut answers) = (Vec::new(), Vec::new());
    let (mut baselines, mut coverages) = (Vec::new(), Vec::new());
    for (index, (task, own)) in tasks.iter().zip(&joint.own).enumerate() {
        let sample = task.rows.sample.clone().into_totals();
        let (exposures, tested) = (sample.exposures(), holdout.rows(&sample));
        let means = |rows: &[usize]| {
            let rates = own.means_of(&held_out[index].select(rows.iter().copied()));
            let rates = balances[index].apply(&sample.x.select_rows(rows), rates);
            Vec::from_iter(rates.iter().zip(rows).map(|(rate, &row)| rate * exposures[row]))
        };
        let (observed, predicted) = (sample.select(&tested), means(&tested));
        let deviations = own.deviations_of(&held_out[index].select(tested.iter().copied()));
        let misses = observed.y.as_slice().iter().zip(&predicted).map(|(y, mean)| y - mean);
        errors.push(rmse(&Vec::from_iter(misses), &observed.weights));
        baselines.extend(baseline_rmse(&sample, &observed, 1));
        coverages.push(coverage(&observed, &predicted, &deviations));
        answers.push(HeldOutAnswers::new(&sample, &tested, |rows| {
            Ok(Matrix::from_column(means(rows)))
        })?);
    }
    let (lambda, is_tested) =
        (typical_noise(&joint.own) * rows.unit / rows.weight, errors.iter().any(Option::is_some));
    let if_tested = |figures| if is_tested { figures } else { Vec::new() };
    let report = RidgeReport {
        status: Status::Converged,
        route: Route::Nystrom,
        kernel: joint.describe(),
        lambda,
        tuned: ["length_scale", "lambda"].map(String::from).into(),
        plain: false,
        rows: rows.rows,
        total_weight: rows.weight,
        objective: lambda * (misfit + norm),
        rkhs_norm: norm.sqrt(),
        iterations: 0,
        residual: 0.0,
        gain_from_rows: joint.gain_from_rows(),
        jitter: 0.0,
        rank: joint.own.iter().map(|process| process.inducing_points().rows()).max(),
        validation: is_tested.then_some(validation),
        validation_rmse: if_tested(errors),
        baseline_rmse: if_tested(baselines),
        validation_coverage: if_tested(coverages),
        gross_errors,
    };
    Ok(RidgeModel {
        held_out: answers,
        ..RidgeModel::new(ProcessModel::new(joint, balances)?, report)
    })
}

/// The share of the targets inside the 90% interval of a normal distribution.
fn coverage(tested: &Sample, means: &[f64], rate_deviations: &[f64]) -> Option<f64> {
    let (exposures, reach) = (tested.exposures(), stats::normal_quantile(0.95));
    let is_inside = |row: usize| {
        f64::from(
            (tested.y[(row, 0)] - means[row]).abs()
                <= reach * exposures[row] * rate_deviations[row],
        )
    };
    let inside = Vec::from_iter((0..tested.rows()).map(is_inside));
    (!inside.is_empty()).then(|| stats::mean(&inside, &tested.distribution_weights()))
}
