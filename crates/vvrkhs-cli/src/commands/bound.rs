//! `vvrkhs bound`.

use std::fmt::Display;

use anyhow::{Result, anyhow, bail};
use serde::Serialize;
use serde_json::json;
use vvrkhs::diagnostics::{RiskBounds, ridge_estimates};
use vvrkhs::theory::{Assumptions, Norm};
use vvrkhs::{Context, Model};

use super::{draw, print_json};
use crate::arguments::{Bound, Constants, DataFile, ModelAndData, wrong_call};
use crate::console::Console;
use crate::dataset::{Dataset, load_model};
use crate::output::{check_writable, print};
use crate::plots;

pub(super) fn run(arguments: &Bound, console: &Console, context: &Context<'_>) -> Result<()> {
    match (&arguments.constants, arguments.model.clone().zip(arguments.data.clone())) {
        (Some(constants), _) => from_constants(arguments, constants),
        (None, Some((model, data))) => {
            let file = DataFile { data, dialect: arguments.dialect.clone() };
            from_model(
                arguments,
                &ModelAndData { model, file, target: arguments.target.clone() },
                console,
                context,
            )
        }
        (None, None) => Err(wrong_call("give a model and its data, or the assumptions")),
    }
}

fn from_constants(arguments: &Bound, constants: &Constants) -> Result<()> {
    let assumptions = Assumptions::new()
        .samples(constants.samples)
        .tasks(constants.tasks)
        .kappa(constants.kappa)
        .smoothness(constants.smoothness)
        .source_norm(constants.source_norm)
        .delta(arguments.delta);
    let rate = arguments
        .output_bound
        .into_iter()
        .fold(assumptions, Assumptions::output_bound)
        .check()
        .map_err(wrong_call)?;
    let (mut json, mut text) = (json!(rate.report()), rate.report().to_string());
    if let Some(error) = constants.error {
        let needed = rate.samples_needed(error, Norm::L2).map_err(wrong_call)?;
        json["samples_needed"] = json!(needed);
        text += &format!(
            "\nAn L² bound of {error} needs {} rows",
            needed.map_or("more than 2⁵³".into(), |rows| rows.to_string())
        );
    }
    show(arguments, &json, text)
}

fn from_model(
    arguments: &Bound,
    source: &ModelAndData,
    console: &Console,
    context: &Context<'_>,
) -> Result<()> {
    let plot = arguments.presentation.plot.as_deref();
    plot.iter().try_for_each(|path| check_writable(path, &[&source.model, &source.file.data]))?;
    let file = load_model(&source.model)?;
    super::thetas::only_for(
        "quantile",
        file.model(),
        [("--output-bound", arguments.output_bound.is_some())],
    )?;
    let data = Dataset::labelled(&file, source, console)?;
    if data.weights().is_some() {
        bail!("the bounds assume rows without weights");
    }
    let (lambda, delta) = (file.model().report().lambda(), arguments.delta);
    if let Model::Ridge(model) = file.model() {
        let estimates = ridge_estimates(model, &data.seen.x, &data.seen.y, context)
            .map_err(|error| data.blame(error))?;
        console.clear();
        let report = estimates.report(Some(lambda), delta)?;
        if let Some(path) = plot {
            draw(path, &plots::error_bounds(&estimates.curves(delta)?, lambda, &data))?;
        }
        return show(arguments, &report, &report);
    }
    let bounds =
        RiskBounds::new(file.model(), data.seen.y.as_slice(), arguments.output_bound, delta);
    let (report, bounds) = bounds.and_then(|bounds| Ok((bounds.report()?, bounds))).map_err(|error| match file.model() {
        Model::Density(_) => anyhow!("{error}"),
        _ => anyhow!("{error}\nhint: `score --loss-bound B` certifies any model on rows that it has not seen"),
    })?;
    if let Some(path) = plot {
        draw(path, &plots::risk_bounds(&bounds, lambda, &data)?)?;
    }
    show(arguments, &report, &report)
}

fn show(arguments: &Bound, json: &impl Serialize, text: impl Display) -> Result<()> {
    if arguments.presentation.json { print_json(json) } else { print(format!("{text}\n")) }
}
