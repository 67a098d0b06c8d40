//! A ridge whose kernel is learned, with errors from rows that the kernel was not learned on.

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Matrix, Result};

use super::model::RidgeModel;
use super::report::RidgeReport;
use super::settings::MultiTaskRidge;
use crate::joint::{Joint, JointFit, Member};
use crate::process::{ProcessSettings, Response};
use crate::rows::{Sample, TrainingSet, task_moments};
use crate::select::{Procedure, Trials, Validation};
use crate::settings::{Route, Status};

struct Tested<'a> {
    settings: &'a MultiTaskRidge,
    validation: Validation,
    sample: &'a Sample,
    /// Each task's deviation, or 1 if it is constant.
    units: Vec<f64>,
}

impl MultiTaskRidge {
    pub(super) fn fit_and_test(
        &self,
        rows: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<RidgeModel> {
        let (sample, tasks) = (&rows.sample, rows.observed.len());
        self.validate(tasks)?;
        let validation = self.validation.unwrap_or(Validation::Holdout).for_rows(sample);
        let unit = |(mean, deviation): (f64, f64)| {
            if deviation > 0.0 { deviation } else { mean.abs().max(1.0) }
        };
        let units = task_moments(sample, tasks).into_iter().map(unit).collect();
        let tested = Tested { settings: self, validation, sample, units };
        // Leaving rows out has a closed form, with the kernel of all rows.
        if matches!(validation, Validation::LeaveOneOut | Validation::Generalised) {
            return tested.fit(rows, context);
        }
        let (model, trials) =
            Trials::run(&tested, rows, (validation, self.seed_or_default()), context)?;
        let errors = trials.as_ref().map(|trials| tested.errors(&trials.rows, &trials.answers));
        Ok(model.with_errors(errors.is_some().then_some(validation), errors.unwrap_or_default()))
    }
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

    fn fit_processes(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<RidgeModel> {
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
        let log_noise = joint.own().iter().map(|process| process.0.noise.typical.ln()).sum::<f64>();
        let lambda = (log_noise / members.len() as f64).exp() * rows.unit / rows.weight;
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
        RidgeModel::of_processes(joint, report)
    }
}

impl Procedure for Tested<'_> {
    type Model = RidgeModel;

    fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<RidgeModel> {
        if self.settings.takes_processes(rows.observed.len()) {
            self.fit_processes(rows, context)
        } else {
            self.settings.fit_network(rows, context)
        }
    }

    fn can_fit(&self, sample: &Sample) -> bool {
        let (data, mut is_observed) = (sample.data(), vec![false; self.units.len()]);
        (0..sample.rows())
            .flat_map(|row| data.outputs(row))
            .for_each(|(task, _)| is_observed[task] = true);
        let has_groups = sample.has_groups() || !matches!(self.validation, Validation::Grouped(_));
        !is_observed.contains(&false)
            && (has_groups || self.settings.takes_processes(self.units.len()))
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
