//! From settings and rows to the distribution of several targets.

use std::sync::Arc;

use vvrkhs_kernels::internal::{dependence, parallel, stats};
use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{
    Estimates, Intake, Joint, Member, Procedure, Sample, TrainingSet, Trials,
};
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, Status};

use super::model::{Fitted, JointQuantileModel};
use crate::defaults::quantile::{COPULA_REACH, COPULA_ROWS};
use crate::quantile::fit::Fitter;
use crate::quantile::tested::{covers, levels};
use crate::quantile::{Mean, QuantileModel, QuantileRegression};
use crate::report::{HeldOut, JointReport};

impl QuantileRegression {
    /// Fits a column of `y` for each target, in which NaN is a gap. The settings hold for every target.
    ///
    /// ```
    /// # use vvrkhs_itl::QuantileRegression;
    /// let x: Vec<f64> = (0..80).map(|i| f64::from(i) / 10.0).collect();
    /// // What one target gains by chance, the other loses.
    /// let y: Vec<[f64; 2]> = x.iter().map(|x| (x, (999.0 * x * x).sin())).map(|(x, luck)| [x + luck, x - luck]).collect();
    /// let model = QuantileRegression::new().fit_joint(&x, &y)?;
    /// let (each, total) = (model.predict(&[4.0], &[0.05, 0.95])?, model.total(&[4.0], &[0.05, 0.95])?);
    /// assert!(total[(0, 1)] - total[(0, 0)] < each[(0, 2)] - each[(0, 0)]);
    /// # Ok::<(), vvrkhs_itl::Error>(())
    /// ```
    pub fn fit_joint<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<JointQuantileModel> {
        self.fit_joint_with(Data::new(x, y), &Context::new())
    }

    /// The same of data with weights or groups, within a context.
    pub fn fit_joint_with(
        &self,
        data: Data<'_>,
        context: &Context<'_>,
    ) -> Result<JointQuantileModel> {
        context.run(|| {
            self.fit_targets(&self.intake(Intake::several_targets)?.read(data, context)?, context)
        })
    }

    /// The same of rows that live elsewhere.
    pub fn fit_joint_sharded(
        &self,
        shards: &dyn Shards,
        context: &Context<'_>,
    ) -> Result<JointQuantileModel> {
        context.run(|| {
            self.fit_targets(
                &self.intake(Intake::several_targets)?.read_shards(shards, context)?,
                context,
            )
        })
    }

    fn fit_targets(
        &self,
        rows: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<JointQuantileModel> {
        if !self.needs_trials()? {
            return self.fit_targets_once(rows, context);
        }
        let unit = |task: usize| {
            let Sample { y, weights, .. } = rows.of_task(task)?.sample;
            let (centre, deviation) = stats::moments(y.as_slice(), &weights);
            Ok(if deviation > 0.0 { deviation } else { centre.abs().max(1.0) })
        };
        let tested = Tested {
            settings: Self { shared: self.shared.within_trials(), ..self.clone() },
            levels: levels(&self.shared)?,
            y: &rows.sample.y,
            units: (0..rows.tasks()).map(unit).collect::<Result<_>>()?,
        };
        let (model, trials) =
            Trials::run(&tested, rows, self.shared.trials(&rows.sample), context)?;
        let covers = |quantiles: &[f64], row| {
            tested.over_targets(quantiles, row, |quantiles, y, _| covers(quantiles, y))
        };
        let mut fitted = Arc::unwrap_or_clone(model.0);
        fitted.report.held_out = trials.map(|trials| HeldOut {
            coverage: (!self.shared.has_finite_measure()).then(|| trials.mean(covers)),
            ..HeldOut::of_trials(&trials, "pinball", |quantiles, row| tested.loss(quantiles, row))
        });
        Ok(JointQuantileModel(fitted.into()))
    }

    fn fit_targets_once(
        &self,
        rows: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<JointQuantileModel> {
        let (tasks, quiet) = (rows.tasks(), context.silent());
        let fitters =
            parallel::try_map(tasks, |task| Fitter::new(self, &rows.of_task(task)?, &quiet))?;
        let mean = self.has_two_stages().then(|| {
            let members = fitters.iter().map(|fitter| {
                Ok(Member { rows: fitter.rows.clone(), settings: fitter.mean_settings()? })
            });
            Joint::fit(rows, &members.collect::<Result<Vec<_>>>()?, self.shares_mean(), context)
        });
        let mean = mean.transpose()?;
        let margins = parallel::try_map(tasks, |task| {
            context.step("fitting each target's quantiles", task, Some(tasks))?;
            let Some(fit) = &mean else { return fitters[task].on_targets() };
            let shared = Mean::Shared { joint: fit.joint.clone(), task, known: None };
            fitters[task].on_residuals(shared, &fit.joint.own()[task], &fit.left_out[task])
        })?;
        let some = rows.sample.subset(COPULA_ROWS, self.shared.seed_or_default());
        let scores = parallel::try_map(tasks, |task| {
            let left_out =
                mean.as_ref().map(|fit| (&fitters[task].rows.sample, &fit.left_out[task]));
            normal_scores(&margins[task], (&some.x, &some.y.column(task)), left_out)
        })?;
        let counts = Vec::from_iter(some.weights.iter().map(|weight| weight / rows.unit));
        let copula = dependence::correlations(&Matrix::from_rows(&scores)?.transposed(), &counts)?;
        let (reports, joint) =
            (|| margins.iter().map(QuantileModel::report), mean.map(|fit| fit.joint));
        let report = JointReport {
            status: reports()
                .map(|report| report.status)
                .find(|&status| status != Status::Converged)
                .unwrap_or(Status::Converged),
            kernel: joint.as_ref().map_or("none that the targets share".into(), Joint::describe),
            lambda: (reports().map(|report| report.lambda.ln()).sum::<f64>() / tasks as f64).exp(),
            rows: rows.rows,
            total_weight: rows.weight,
            held_out: None,
        };
        Ok(JointQuantileModel(Fitted { margins, joint, copula, report }.into()))
    }

    /// The shared kernels are learned, so a mean with settings of its own stands alone.
    fn shares_mean(&self) -> bool {
        self.mean.is_none()
    }
}

/// Where each target lies in its distribution, and NaN for a gap. A row that the mean was fitted to is left out of it.
fn normal_scores(
    margin: &QuantileModel,
    (x, y): (&Matrix, &[f64]),
    left_out: Option<(&Sample, &Estimates)>,
) -> Result<Vec<f64>> {
    let mut scores = vec![f64::NAN; y.len()];
    let place = |row: usize| left_out.and_then(|(sample, _)| sample.place_of(x.row(row), y[row]));
    let (fitted, others): (Vec<usize>, Vec<usize>) =
        (0..y.len()).filter(|&row| !y[row].is_nan()).partition(|&row| place(row).is_some());
    let known = left_out
        .map(|(_, estimates)| estimates.select(fitted.iter().filter_map(|&row| place(row))));
    for (rows, margin) in [(fitted, margin.knowing(known)), (others, margin.clone())] {
        let found = margin.for_each(x.select_rows(&rows).view(), 1, |k, row, out| {
            out[0] = row.score(y[rows[k]], 0.5)
        })?;
        rows.iter()
            .zip(found.as_slice())
            .for_each(|(&row, score)| scores[row] = score.clamp(-COPULA_REACH, COPULA_REACH));
    }
    Ok(scores)
}

struct Tested<'a> {
    settings: QuantileRegression,
    levels: Vec<f64>,
    y: &'a Matrix,
    units: Vec<f64>,
}

impl Tested<'_> {
    /// The mean of `value(quantiles, y, unit)` over a row's observed targets.
    fn over_targets(
        &self,
        answers: &[f64],
        row: usize,
        value: impl Fn(&[f64], f64, f64) -> f64,
    ) -> f64 {
        let observed = self.y.row(row).iter().enumerate().filter(|(_, y)| !y.is_nan());
        let of_target = |(task, &y): (usize, &f64)| {
            let quantiles =
                Vec::from_iter(answers[task..].iter().step_by(self.units.len()).copied());
            value(&quantiles, y, self.units[task])
        };
        observed.clone().map(of_target).sum::<f64>() / observed.count() as f64
    }
}

impl Procedure for Tested<'_> {
    type Model = JointQuantileModel;

    fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<JointQuantileModel> {
        self.settings.fit_targets_once(rows, context)
    }

    fn can_fit(&self, sample: &Sample) -> bool {
        (0..sample.y.cols()).all(|task| sample.y.column(task).iter().any(|y| !y.is_nan()))
    }

    fn answer(&self, model: &JointQuantileModel, rows: &Sample) -> Result<Matrix> {
        model.predict(&rows.x, &self.levels)
    }

    fn loss(&self, answers: &[f64], row: usize) -> f64 {
        self.over_targets(answers, row, |quantiles, y, unit| {
            self.settings.functional.mean_loss(&self.levels, quantiles, y) / unit
        })
    }
}
