//! One module for each command.

mod answers;
mod bound;
mod contributions;
mod costs;
mod explain;
mod fit;
mod predict;
mod reference;
mod schema;
mod score;
mod settings;
mod spectrum;
mod thetas;

use std::path::Path;

use anyhow::Result;
use clap::CommandFactory;
use serde::Serialize;
use vvrkhs::Context;

use crate::arguments::{
    Arguments, Calibrate, Command, Inspect, Plot, is_standard_stream, wrong_call,
};
use crate::chart::Figure;
use crate::console::Console;
use crate::dataset::{Dataset, input_named, load_model, output_names};
use crate::output::{check_writable, print, save};
use crate::plots::{self, Rows};
use crate::summary;
use crate::text::counted;

pub(crate) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let context = Context::new().observer(console);
    let context = arguments.threads.map_or(context, |threads| context.threads(threads.into()));
    let context = arguments.memory.map_or(context, |bytes| context.memory(bytes));
    context.run(|| {
        Ok(match &arguments.command {
            Command::Fit(estimator) => fit::run(estimator, console, &context),
            Command::Predict(arguments) => predict::run(arguments, console),
            Command::Score(arguments) => score::run(arguments, console),
            Command::Plot(arguments) => plot(arguments, console),
            Command::Explain(arguments) => explain::run(arguments, console),
            Command::Inspect(arguments) => inspect(arguments),
            Command::Calibrate(arguments) => calibrate(arguments, console),
            Command::Spectrum(arguments) => spectrum::run(arguments, console, &context),
            Command::Bound(arguments) => bound::run(arguments, console, &context),
            Command::Reference => print(reference::page()),
            Command::Schema => print_json(&schema::of_configurations()),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "vvrkhs", &mut script);
                print(script)
            }
        })
    })?
}

fn plot(Plot { source, output, drawing }: &Plot, console: &Console) -> Result<()> {
    check_writable(output, &[&source.model, &source.file.data])?;
    let file = load_model(&source.model)?;
    thetas::check("--levels", &drawing.levels, file.model().kind().task())?;
    let data = Dataset::labelled(&file, source, console)?;
    draw(output, &plots::model(file.model(), data, Rows::Given, drawing)?)
}

fn inspect(Inspect { model: path, plot, json }: &Inspect) -> Result<()> {
    let file = load_model(path)?;
    if let Some(plot) = plot {
        check_writable(plot, &[path])?;
        let Some(correlations) = summary::task_correlations(file.model()) else {
            return Err(wrong_call(
                "--plot draws task correlations, which only a separable ridge or a quantile model of several tasks has",
            ));
        };
        let panel =
            plots::task_correlations(&correlations, &output_names(file.model(), file.schema()));
        draw(
            plot,
            &Figure::new(
                format!("A {} model of {} tasks", file.model().task(), correlations.rows()),
                [panel],
            ),
        )?;
    }
    if *json { print_json(&summary::json(&file)) } else { print(summary::long(&file)) }
}

fn calibrate(Calibrate { source, by, output }: &Calibrate, console: &Console) -> Result<()> {
    check_writable(output, &[&source.file.data])?;
    let file = load_model(&source.model)?;
    let data = Dataset::labelled(&file, source, console)?;
    let calibrated = match by {
        Some(name) => {
            let input = &data.schema.inputs()[input_named(&data.schema, &data.reader, name)?];
            file.model().calibrate_within(data.seen.data(), data.schema.only_place(input.name())?)
        }
        None => file.model().calibrate(data.seen.data()),
    };
    let calibrated = calibrated.map_err(|error| data.blame(error))?;
    save(output, file.with_model(calibrated)?.to_bytes()?)?;
    if console.is_quiet() || is_standard_stream(output) {
        return Ok(());
    }
    print(format!(
        "Calibrated on {}, and saved as {}\n",
        counted(data.seen.x.rows(), "row"),
        output.display()
    ))
}

fn draw(path: &Path, figure: &Figure) -> Result<()> {
    save(path, figure.to_svg())
}

fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}
