//! Means that can be summed, for each task.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::{Context, Result};

use super::calibrate::{Balance, LeftOut};
use super::estimates::Estimates;
use super::monotone::Directions;
use super::settings::ProcessSettings;
use super::tasks::{Joint, JointFit, Task};
use crate::defaults::SAMPLE_ROWS;
use crate::rows::TrainingSet;
use crate::select::Holdout;

pub struct MeansFit<'a> {
    /// Without their gross errors.
    pub tasks: Vec<Task<'a>>,
    pub fit: JointFit,
    pub balances: Vec<Balance>,
    /// The task and the value of each.
    pub gross_errors: Vec<(usize, f64)>,
}

impl<'a> MeansFit<'a> {
    /// Unless it `shares`, each task stands alone. So do rates, as what tasks share knows of no exposure.
    pub fn new(
        rows: &TrainingSet<'a>,
        (directions, seed): (&Directions, u64),
        holdout: &Holdout,
        shares: bool,
        context: &Context<'_>,
    ) -> Result<Self> {
        let (mut tasks, mut gross_errors) = (Vec::new(), Vec::new());
        for task in 0..rows.tasks() {
            let mut rows = rows.of_task(task)?;
            let wrong = rows.sample.gross_errors();
            if !wrong.is_empty() {
                let values = rows.sample.select(&wrong).into_totals().y.into_vec();
                gross_errors.extend(values.into_iter().map(|value| (task, value)));
                let others = (0..rows.sample.rows()).filter(|row| !wrong.contains(row));
                rows = rows.narrowed(rows.sample.select(&Vec::from_iter(others)));
            }
            let settings = ProcessSettings {
                directions: directions.clone(),
                ..ProcessSettings::of_mean(&rows.sample, seed)
            };
            tasks.push(Task { rows, settings });
        }
        let fit =
            Joint::fit(rows, &tasks, holdout, shares && rows.sample.exposure.is_none(), context)?;
        let of_task = |(index, task)| {
            context.step("balancing the means", index, Some(tasks.len()))?;
            balance(&fit, index, task)
        };
        let balances = tasks.iter().enumerate().map(of_task).collect::<Result<_>>()?;
        Ok(Self { tasks, fit, balances, gross_errors })
    }
}

/// No correction may bend a constrained column, or carry a time's into the future.
fn balance(fit: &JointFit, index: usize, task: &Task<'_>) -> Result<Balance> {
    let (own, all) = (&fit.joint.own[index], &task.rows.sample);
    let is_free = |&column: &usize| {
        !task.settings.directions.constrains(column)
            && !all.series.contains(&column)
            && ![all.time, all.exposure].contains(&Some(column))
    };
    let some = Random::new(task.settings.seed).subset(all.rows(), SAMPLE_ROWS);
    // A warped mean depends on the noise, which must be as an answer will have it.
    let [left_out, held_out] =
        [&fit.left_out, &fit.held_out].map(|all| all[index].select(some.iter().copied()));
    let estimates = Estimates { noises: held_out.noises, ..left_out };
    let left_out = LeftOut {
        sample: &all.select(&some),
        means: own.means_of(&estimates),
        deviations: own.deviations_of(&estimates),
        novelties: &estimates.novelties,
    };
    let balance = Balance::learn(&left_out, &Vec::from_iter((0..all.x.cols()).filter(is_free)));
    Ok(balance.with_total(all, fit.joint.means(all.x.view(), &[index])?.remove(0)))
}
