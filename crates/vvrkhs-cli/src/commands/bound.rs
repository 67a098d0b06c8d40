//! `vvrkhs bound`.

use anyhow::Result;
use serde_json::{Value, json};
use vvrkhs::Context;
use vvrkhs::diagnostics::{Bounds, Known};
use vvrkhs::internal::Task;
use vvrkhs::theory::{Assumptions, Norm, SharpAssumptions};

use super::{draw, print_json};
use crate::arguments::{Bound, Constants, DataFile, ModelAndData, wrong_call};
use crate::console::Console;
use crate::dataset::{Dataset, load_model};
use crate::output::{check_writable, print};
use crate::plots;

const CERTIFICATE_HINT: &str =
    "`score --loss-bound B` certifies any model on rows that it has not seen";

const SHARE_HINT: &str = "`calibrate` on held-out rows makes a share θ of new rows outliers, and `score --loss-bound B` certifies models that have a target";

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
    let assumptions =
        arguments.output_bound.into_iter().fold(assumptions, Assumptions::output_bound);
    let (mut json, mut text) = (json!({}), String::new());
    let rows_for = |error: f64, needed: Option<u64>| {
        let rows = needed.map_or("more than 2⁵³".into(), |rows| rows.to_string());
        format!("\nAn L² bound of {error} needs {rows} rows")
    };
    if assumptions.has_papers_smoothness() {
        let rate = assumptions.check().map_err(wrong_call)?;
        (json, text) = (json!(rate.report()), rate.report().to_string());
        if let Some(error) = constants.error {
            let needed = rate.samples_needed(error, Norm::L2).map_err(wrong_call)?;
            json["samples_needed"] = json!(needed);
            text += &rows_for(error, needed);
        }
    } else {
        text += "Gui and Zhang's theorem needs a smoothness above 1/2 and at most 1.";
    }
    let sharp = sharpened(assumptions.sharp().map_err(wrong_call)?, constants)
        .check()
        .map_err(wrong_call)?;
    json["sharp"] = json!(sharp.best());
    text += &format!("\n{}", sharp.best());
    if let Some(error) = constants.error {
        let needed = sharp.samples_needed(error).map_err(wrong_call)?;
        json["sharp"]["samples_needed"] = json!(needed);
        text += &rows_for(error, needed);
    }
    show(arguments, &json, &text)
}

/// With each constant that the options give in place of its worst case.
fn sharpened(worst: SharpAssumptions, given: &Constants) -> SharpAssumptions {
    let sharp = match &given.eigenvalues[..] {
        [] => worst,
        listed => {
            worst.eigenvalues(listed.into()).remaining_trace(given.remaining_trace.unwrap_or(0.0))
        }
    };
    let sharp = given.operator_norm.into_iter().fold(sharp, SharpAssumptions::operator_norm);
    let sharp = given.frobenius_norm.into_iter().fold(sharp, SharpAssumptions::frobenius_norm);
    let sharp = given.noise_bound.into_iter().fold(sharp, SharpAssumptions::noise_bound);
    let sharp = given.noise_variance.into_iter().fold(sharp, SharpAssumptions::noise_variance);
    given.function_bound.into_iter().fold(sharp, SharpAssumptions::function_bound)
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
    let norm_and_noise = arguments.norm_bound.zip(arguments.noise).map(Into::into);
    let known =
        Known { output_bound: arguments.output_bound, norm_and_noise, delta: arguments.delta };
    let bounds = Bounds::new(file.model(), data.seen.data(), known, context)
        .map_err(|error| data.blame(error))?;
    console.clear();
    let mut report =
        bounds.report(if file.model().outputs() == 0 { SHARE_HINT } else { CERTIFICATE_HINT })?;
    let lambda = file.model().report().lambda();
    match (plot, &bounds) {
        (None, _) => {}
        (Some(path), Bounds::Rates { estimates, delta, .. }) => {
            draw(path, &plots::error_bounds(&estimates.curves(*delta)?, lambda, &data))?
        }
        (Some(path), Bounds::Risk(bounds)) => {
            draw(path, &plots::risk_bounds(bounds, lambda, &data)?)?
        }
        (Some(path), Bounds::None(_)) => {
            console.warn(format_args!("there is no bound to draw in {}", path.display()))
        }
    }
    if let Bounds::Rates { fitted: None, .. } = bounds {
        report.text += "\nFor a far tighter bound at these inputs, give --norm-bound and --noise.";
    }
    show(arguments, &report.figures, &report.text)
}

fn show(arguments: &Bound, json: &Value, text: &str) -> Result<()> {
    if arguments.presentation.json { print_json(json) } else { print(format!("{text}\n")) }
}
