//! The default model: a Gaussian process for each task, and what the tasks share.

use vvrkhs_kernels::internal::{linalg, stats};
use vvrkhs_kernels::{Context, Matrix, MatrixView, OperatorKernel, Result};

use super::model::RidgeModel;
use super::posterior::{Covariances, Moment, Posterior};
use super::report::RidgeReport;
use super::settings::MultiTaskRidge;
use crate::joint::{Joint, JointFit, Member};
use crate::process::{Estimates, Process, ProcessSettings, Response};
use crate::rows::{Sample, TrainingSet, task_moments};
use crate::select::{Procedure, Trials, Validation};
use crate::settings::{Route, Status};

#[derive(Debug)]
pub(crate) struct ProcessModel {
    pub(crate) joint: Joint,
    /// Each task's own, scaled so that one λ serves them all.
    kernel: OperatorKernel,
    intercept: Vec<f64>,
    /// The first task's inducing points.
    inputs: Matrix,
}

impl ProcessModel {
    pub(crate) fn new(joint: Joint) -> Result<Self> {
        let own = joint.own();
        let noise = typical_noise(own);
        let scaled =
            |process: &Process| process.kernel().clone().scaled(noise / process.0.noise.typical);
        let kernel = match own {
            [only] => only.kernel().clone().into(),
            _ => OperatorKernel::diagonal(own.iter().map(scaled).collect::<Result<Vec<_>>>()?)?,
        };
        let intercept = own.iter().map(|process| process.target().inverse()(0.0)).collect();
        let inputs = linalg::select_columns(own[0].centres(), &Vec::from_iter(0..own[0].columns()));
        Ok(Self { joint, kernel, intercept, inputs })
    }

    /// A column for each of these tasks.
    fn moments(&self, moment: Moment, x: MatrixView<'_>, tasks: &[usize]) -> Result<Matrix> {
        let column = |(&task, estimates): (&usize, Estimates)| {
            let (means, deviations) = self.joint.own()[task].moments(&estimates);
            if moment == Moment::Mean { means } else { deviations }
        };
        let columns = Vec::from_iter(tasks.iter().zip(self.joint.at(x, tasks)?).map(column));
        Ok(Matrix::from_fn(x.rows(), tasks.len(), |i, k| columns[k][i]))
    }
}

/// The geometric mean of the noise variances.
fn typical_noise(own: &[Process]) -> f64 {
    (own.iter().map(|process| process.0.noise.typical.ln()).sum::<f64>() / own.len() as f64).exp()
}

impl Posterior for ProcessModel {
    fn kernel(&self) -> &OperatorKernel {
        &self.kernel
    }

    fn intercept(&self) -> &[f64] {
        &self.intercept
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
        let tasks = joint.own().len();
        let (mut slopes, mut noises) = (vec![0.0; x.rows() * tasks], vec![0.0; x.rows() * tasks]);
        for (task, estimates) in joint.at(x.view(), &Vec::from_iter(0..tasks))?.iter().enumerate() {
            for (row, deviation) in joint.own()[task].moments(estimates).1.into_iter().enumerate() {
                let slope = deviation / estimates.spreads[row];
                (slopes[row * tasks + task], noises[row * tasks + task]) =
                    (slope, slope * estimates.noises[row].sqrt());
            }
        }
        let mut covariances = joint.covariances(x)?;
        covariances.update(|a, b, covariance| slopes[a] * slopes[b] * covariance);
        Ok(Covariances { function: covariances, noise_deviations: noises })
    }

    fn own_covariances(&self, task: usize, x: &Matrix) -> Result<Option<Matrix>> {
        self.joint.own()[task].target_covariances(x).map(Some)
    }

    fn noise_levels(&self) -> Vec<f64> {
        let level = |(process, &intercept): (&Process, &f64)| {
            process.0.noise.typical.sqrt() / process.target().slope(intercept)
        };
        self.joint.own().iter().zip(&self.intercept).map(level).collect()
    }

    fn noise_correlations(&self) -> Matrix {
        self.joint.0.noise_correlations.clone()
    }

    fn task_correlations(&self) -> Option<Matrix> {
        Some(self.joint.0.correlations.clone())
    }

    fn to_latent(&self, task: usize, y: f64) -> f64 {
        self.joint.own()[task].target().forward(y)
    }

    fn residual(&self, task: usize, y: f64, residual: f64) -> f64 {
        y - self.joint.own()[task].target().inverse()(self.to_latent(task, y) - residual)
    }

    fn latent_unit(&self, task: usize) -> f64 {
        1.0 / self.joint.own()[task].target().slope(self.intercept[task])
    }
}

struct Tested<'a> {
    settings: &'a MultiTaskRidge,
    validation: Validation,
    sample: &'a Sample,
    /// Each task's deviation, or 1 if it is constant.
    units: Vec<f64>,
}

/// The model, with errors from rows that its kernels were not learned on.
pub(super) fn fit(
    settings: &MultiTaskRidge,
    rows: &TrainingSet<'_>,
    context: &Context<'_>,
) -> Result<RidgeModel> {
    let sample = &rows.sample;
    let validation = settings.validation.unwrap_or(Validation::Holdout).for_rows(sample);
    let unit = |(mean, deviation): (f64, f64)| {
        if deviation > 0.0 { deviation } else { mean.abs().max(1.0) }
    };
    let units = task_moments(sample, rows.tasks()).into_iter().map(unit).collect();
    let tested = Tested { settings, validation, sample, units };
    // Leaving rows out has a closed form, with the kernel of all rows.
    if matches!(validation, Validation::LeaveOneOut | Validation::Generalised) {
        return tested.fit(rows, context);
    }
    let (model, trials) =
        Trials::run(&tested, rows, (validation, settings.seed_or_default()), context)?;
    let errors = trials.map(|trials| tested.errors(&trials.rows, &trials.answers));
    let report = RidgeReport {
        validation: errors.is_some().then_some(validation),
        validation_rmse: errors.unwrap_or_default(),
        ..model.report().clone()
    };
    Ok(RidgeModel { report: report.into(), ..model })
}

impl Tested<'_> {
    /// Each task's root mean square error, where it has one.
    fn errors(&self, rows: &[usize], answers: &Matrix) -> Vec<Option<f64>> {
        let (data, mut squares) =
            (self.sample.data(), vec![(Vec::new(), Vec::new()); self.units.len()]);
        for (&row, answers) in rows.iter().zip(answers.iter_rows()) {
            for (task, y) in data.outputs(row) {
                squares[task]
                    .0
                    .push(((answers[task % answers.len()] - y) / self.units[task]).powi(2));
                squares[task].1.push(self.sample.weights[row]);
            }
        }
        let rmse = |((squares, weights), unit): (&(Vec<f64>, Vec<f64>), &f64)| {
            (!squares.is_empty()).then(|| unit * stats::mean(squares, weights).sqrt())
        };
        squares.iter().zip(&self.units).map(rmse).collect()
    }
}

impl Procedure for Tested<'_> {
    type Model = RidgeModel;

    fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<RidgeModel> {
        let leaves_out =
            matches!(self.validation, Validation::LeaveOneOut | Validation::Generalised);
        let validation = if leaves_out { self.validation } else { Validation::Holdout };
        let settings = ProcessSettings {
            directions: self.settings.directions(),
            ..ProcessSettings::new(Response::Mean, validation, self.settings.seed_or_default())
        };
        let member = |task| Ok(Member { rows: rows.of_task(task)?, settings: settings.clone() });
        let members = (0..rows.tasks()).map(member).collect::<Result<Vec<_>>>()?;
        let JointFit { joint, left_out, squares: [misfit, norm] } =
            Joint::fit(rows, &members, self.settings.coupling.is_none(), context)?;
        let lambda = typical_noise(joint.own()) * rows.unit / rows.weight;
        let is_left_out = leaves_out && rows.sample.rows() > 1;
        let error = |task: usize| {
            let (Sample { y, weights, .. }, unit) = (&members[task].rows.sample, self.units[task]);
            let means = joint.own()[task].moments(&left_out[task]).0;
            let squares =
                means.iter().zip(y.as_slice()).map(|(mean, y)| ((mean - y) / unit).powi(2));
            (y.rows() > 1).then(|| unit * stats::mean(&Vec::from_iter(squares), weights).sqrt())
        };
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
            jitter: 0.0,
            rank: joint.own().iter().map(|process| process.centres().rows()).max(),
            validation: is_left_out.then_some(self.validation),
            validation_rmse: if is_left_out {
                (0..members.len()).map(error).collect()
            } else {
                Vec::new()
            },
        };
        Ok(RidgeModel::new(ProcessModel::new(joint)?, report))
    }

    fn can_fit(&self, sample: &Sample) -> bool {
        let (data, mut is_observed) = (sample.data(), vec![false; self.units.len()]);
        (0..sample.rows())
            .flat_map(|row| data.outputs(row))
            .for_each(|(task, _)| is_observed[task] = true);
        !is_observed.contains(&false)
    }

    fn answer(&self, model: &RidgeModel, rows: &Sample) -> Result<Matrix> {
        match &rows.tasks {
            Some(tasks) => model.predict_tasks(&rows.x, tasks).map(Matrix::from_column),
            None => model.predict(&rows.x),
        }
    }

    fn loss(&self, answers: &[f64], row: usize) -> f64 {
        let square = |(task, y): (usize, f64)| {
            ((answers[task % answers.len()] - y) / self.units[task]).powi(2)
        };
        self.sample.data().outputs(row).map(square).sum::<f64>() / self.sample.y.cols() as f64
    }
}
