//! Which θ a model can be asked about, and which options it can answer.

use anyhow::Result;
use vvrkhs::internal::Task;
use vvrkhs::{CostModel, Model, Question};

use crate::arguments::{Thetas, wrong_call};

/// More θ than this are refused, since a column is held for each.
const MOST_THETAS: usize = 10_000;

/// The θ that the options ask for, in order.
pub(super) fn requested(thetas: &Thetas, model: &Model) -> Result<Vec<f64>> {
    let Thetas { at, costs, sensitivity, specificity } = thetas;
    let given = [
        ("--costs", costs.len()),
        ("--sensitivity", sensitivity.len()),
        ("--specificity", specificity.len()),
    ];
    only_for(Task::Classify, model, given.map(|(option, count)| (option, count > 0)))?;
    if let Model::MultiClass(model, _) = model
        && let Some((option, _)) =
            given.iter().chain(&[("--at", at.len())]).find(|(_, count)| *count > 0)
    {
        let count = model.classes();
        return Err(wrong_call(format!(
            "{option} is for two classes, and this model has {count}: see `predict --cost-matrix`"
        )));
    }
    check("--at", at, model.kind().task())?;
    let Model::Classify(model, _) = model else { return Ok(at.clone()) };
    let thetas = (at.iter().copied().map(Ok))
        .chain(costs.iter().map(|&(miss, alarm)| CostModel::theta_for_costs(miss, alarm)))
        .chain(sensitivity.iter().map(|&share| model.theta_for_sensitivity(share)))
        .chain(specificity.iter().map(|&share| model.theta_for_specificity(share)));
    Ok(thetas.collect::<Result<_, _>>()?)
}

/// The number that the model answers at this θ, if there is just one θ. A classifier's or an outlier's answer there is no number.
pub(super) fn question_at<'a>(
    model: &Model,
    thetas: &'a [f64],
    lasted: &'a [f64],
) -> Option<Question<'a>> {
    match model.kind().task() {
        _ if thetas.len() != 1 => None,
        Task::Quantile => Some(Question::Quantiles(thetas)),
        Task::Expectile => Some(Question::Expectiles(thetas)),
        Task::Survival => Some(Question::Survival { times: thetas, lasted }),
        Task::Curves => Some(Question::Curve(thetas)),
        Task::Custom => Some(Question::Raw(thetas)),
        Task::Ridge | Task::Classify | Task::Density => None,
    }
}

pub(super) fn check(option: &str, thetas: &[f64], task: Task) -> Result<()> {
    let (holds, rule): (fn(f64) -> bool, _) = match task {
        Task::Quantile => {
            (|theta| theta > 0.0 && theta < 1.0, "a quantile's level lies strictly between 0 and 1")
        }
        Task::Expectile => (
            |theta| theta > 0.0 && theta < 1.0,
            "an expectile's level lies strictly between 0 and 1",
        ),
        Task::Curves | Task::Custom => (|_| true, ""),
        Task::Classify => (|theta| theta.abs() <= 1.0, "a classifier's θ lies from -1 to 1"),
        Task::Density => {
            (|theta| (0.0..=1.0).contains(&theta), "a share of outliers lies from 0 to 1")
        }
        Task::Survival => (|theta| theta >= 0.0, "a time is at least 0"),
        Task::Ridge => (|_| false, "a ridge model has no θ"),
    };
    if thetas.len() > MOST_THETAS {
        return Err(wrong_call(format!(
            "{option} has {} values, and the limit is {MOST_THETAS}",
            thetas.len()
        )));
    }
    match thetas.iter().find(|&&theta| !holds(theta)) {
        Some(theta) => Err(wrong_call(format!("{option} has {theta}, but {rule}"))),
        None => Ok(()),
    }
}

/// Refuses those of `options` that were given, unless the model is of this task.
pub(super) fn only_for<const N: usize>(
    task: Task,
    model: &Model,
    options: [(&str, bool); N],
) -> Result<()> {
    match options.iter().find(|(_, given)| *given && model.kind().task() != task) {
        Some((option, _)) => Err(wrong_call(format!(
            "{option} is for {}, and this is {}",
            task.a_model(),
            model.kind().task().a_model()
        ))),
        None => Ok(()),
    }
}
