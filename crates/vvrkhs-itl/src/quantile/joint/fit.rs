//! From settings and rows to the distribution of several targets.

use vvrkhs_kernels::internal::{parallel, stats};
use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{Intake, Sample, TrainingSet};
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, Status};

use super::copula::Copula;
use super::model::{Fitted, JointQuantileModel};
use crate::defaults::quantile::{COPULA_REACH, COPULA_ROWS};
use crate::quantile::held_out::Margin;
use crate::quantile::{QuantileModel, QuantileRegression};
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
        let (margins, some) = (
            self.fit_margins(rows, context)?,
            rows.sample.subset(COPULA_ROWS, self.shared.seed_or_default()).into_totals(),
        );
        let scores =
            parallel::try_map(margins.len(), |task| normal_scores(&margins[task], &some, task))?;
        let counts = Vec::from_iter(some.weights.iter().map(|weight| weight / rows.unit));
        let copula = Copula::learn(&some, &Matrix::from_rows(&scores)?.transposed(), &counts)?;
        let margins = Vec::from_iter(margins.into_iter().map(|margin| margin.model));
        let reports = || margins.iter().map(QuantileModel::report);
        let report = JointReport {
            status: reports()
                .map(|report| report.status)
                .find(|&status| status != Status::Converged)
                .unwrap_or(Status::Converged),
            kernel: margins[0]
                .0
                .first_stage
                .as_ref()
                .map_or("none that the targets share".into(), |stage| stage.joint.describe()),
            lambda: (reports().map(|report| report.lambda.ln()).sum::<f64>()
                / margins.len() as f64)
                .exp(),
            rows: rows.rows,
            total_weight: rows.weight,
            gain_from_rows: reports()
                .map(|report| report.gain_from_rows)
                .sum::<Option<f64>>()
                .map(|sum| sum / margins.len() as f64),
            held_out: mean_score(&margins, &rows.sample.clone().into_totals()),
        };
        Ok(JointQuantileModel(Fitted { margins, copula, report }.into()))
    }
}

/// Where a task's target lies in its distribution without the row, and NaN for a gap.
fn normal_scores(margin: &Margin, rows: &Sample, task: usize) -> Result<Vec<f64>> {
    let observed = rows.of_task(task);
    let found = margin.without(&observed)?.for_each(observed.x.view(), 1, |i, row, out| {
        out[0] = row.score(observed.y[(i, 0)], 0.5).clamp(-COPULA_REACH, COPULA_REACH)
    })?;
    let mut found = found.into_vec().into_iter();
    Ok(rows
        .y
        .column(task)
        .into_iter()
        .map(|y| if y.is_nan() { y } else { found.next().unwrap_or(y) })
        .collect())
}

/// Over the margins that have one, each in its target's standard deviation.
fn mean_score(margins: &[QuantileModel], rows: &Sample) -> Option<HeldOut> {
    let scaled = |(task, margin): (usize, &QuantileModel)| {
        let (Sample { y, weights, .. }, held_out) =
            (rows.of_task(task), margin.report().held_out.clone()?);
        let (centre, deviation) = stats::moments(y.as_slice(), &weights);
        let unit = if deviation > 0.0 { deviation } else { centre.abs().max(1.0) };
        Some(HeldOut {
            score: held_out.score / unit,
            baseline: held_out.baseline.map(|baseline| baseline / unit),
            ..held_out
        })
    };
    let all = Vec::from_iter(margins.iter().enumerate().filter_map(scaled));
    let mean = |figure: fn(&HeldOut) -> Option<f64>| {
        all.iter().map(figure).sum::<Option<f64>>().map(|sum| sum / all.len() as f64)
    };
    Some(HeldOut {
        score: mean(|each| Some(each.score))?,
        coverage: mean(|each| each.coverage),
        baseline: mean(|each| each.baseline),
        ..all.first()?.clone()
    })
}
