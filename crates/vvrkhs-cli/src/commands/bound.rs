//! `vvrkhs bound`.

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};
use vvrkhs::Context;
use vvrkhs::diagnostics::Bounds;
use vvrkhs::internal::Task;
use vvrkhs::theory::{Assumptions, Norm};

use super::{draw, print_json};
use crate::arguments::{Bound, Constants, DataFile, ModelAndData, wrong_call};
use crate::console::Console;
use crate::dataset::{Dataset, load_model};
use crate::output::{check_writable, print};
use crate::plots;

const CERTIFICATE_HINT: &str =
    "`score --loss-bound B` certifies any model on rows that it has not seen";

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
    show(arguments, &json, &text)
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
        Task::Quantile,
        file.model(),
        [("--output-bound", arguments.output_bound.is_some())],
    )?;
    let data = Dataset::labelled(&file, source, console)?;
    if data.seen.weights.is_some() {
        bail!("the bounds assume rows without weights");
    }
    let (model, x, y) = (file.model(), data.seen.x.view(), data.seen.y.view());
    let explain = |error| match model.kind().task() {
        Task::Ridge | Task::Density => data.blame(error),
        Task::Quantile | Task::Classify => anyhow!("{error}\nhint: {CERTIFICATE_HINT}"),
    };
    let bounds = Bounds::new(model, x, y, arguments.output_bound, arguments.delta, context)
        .map_err(explain)?;
    console.clear();
    let report = bounds.report().map_err(explain)?;
    if let Some(path) = plot {
        let lambda = model.report().lambda();
        let figure = match &bounds {
            Bounds::Rates { estimates, delta, .. } => {
                plots::error_bounds(&estimates.curves(*delta)?, lambda, &data)
            }
            Bounds::Risk(bounds) => plots::risk_bounds(bounds, lambda, &data)?,
        };
        draw(path, &figure)?;
    }
    show(arguments, &report.figures, &report.text)
}

fn show(arguments: &Bound, json: &Value, text: &str) -> Result<()> {
    if arguments.presentation.json { print_json(json) } else { print(format!("{text}\n")) }
}
