//! `vvrkhs fit`.

use anyhow::Result;
use vvrkhs::diagnostics::fit_at_theory_lambda;
use vvrkhs::table::{Roles, Schema};
use vvrkhs::{Context, CostClassification, Coupling, LevelSetEstimation, Model, ModelFile};
use vvrkhs::{MultiTaskRidge, QuantileRegression, Status};

use super::draw;
use super::settings::{common, infinite, set};
use crate::arguments::{Common, Estimator, is_standard_stream, wrong_call};
use crate::console::Console;
use crate::dataset::Dataset;
use crate::output::{check_writable, print, save};
use crate::plots::{self, Rows};
use crate::reader::Reader;
use crate::summary;

pub(super) fn run(estimator: &Estimator, console: &Console, context: &Context<'_>) -> Result<()> {
    match estimator {
        Estimator::Ridge { target, task_column, common, coupling, validation } => {
            if task_column.is_some() && target.len() > 1 {
                return Err(wrong_call("--task-column goes with a single --target"));
            }
            if common.wants_theory() && (task_column.is_some() || common.weight.is_some()) {
                return Err(wrong_call(
                    "--lambda theory needs unweighted rows that observe every task",
                ));
            }
            let settings = set!(
                common!(MultiTaskRidge, common),
                coupling: coupling.map(Coupling::MixedEffect),
                validation: *validation,
            );
            let roles = task_column
                .iter()
                .fold(target.iter().fold(Roles::new(), Roles::target), Roles::task);
            let (reader, schema) = read(common, roles, console)?;
            let data = Dataset::new(reader, schema, None, console)?;
            let model = if common.wants_theory() {
                fit_at_theory_lambda(&settings, &data.seen.x, &data.seen.y, context)
            } else {
                settings.fit_with(data.seen.data(), context)
            };
            finish(model.map(Model::Ridge), data, common, console)
        }
        Estimator::Quantile {
            target,
            common,
            infinite,
            crossing_penalty,
            lower_bound,
            upper_bound,
        } => {
            let settings = set!(
                infinite!(QuantileRegression, "quantile", common, infinite),
                crossing_penalty: *crossing_penalty,
                lower_bound: *lower_bound,
                upper_bound: *upper_bound,
            );
            let (reader, schema) = read(common, Roles::new().target(target), console)?;
            let data = Dataset::new(reader, schema, None, console)?;
            finish(
                settings.fit_with(data.seen.data(), context).map(Model::Quantile),
                data,
                common,
                console,
            )
        }
        Estimator::Classify { target, positive, common, infinite, crossing_penalty } => {
            let settings = set!(
                infinite!(CostClassification, "classify", common, infinite),
                crossing_penalty: *crossing_penalty,
            );
            let (reader, schema) = read(common, Roles::new().target(target), console)?;
            let classes =
                reader.interpret(console, |table, _| schema.classes(table, positive.as_deref()))?;
            let data = Dataset::new(reader, schema, Some(&classes), console)?;
            let model = settings.fit_with(data.seen.data(), context);
            finish(model.map(|model| Model::Classify(model, classes)), data, common, console)
        }
        Estimator::Density { target, common, infinite, uncalibrated } => {
            let settings = infinite!(LevelSetEstimation, "density", common, infinite);
            let settings = set!(settings, cross_calibrate: uncalibrated.then_some(false));
            let (reader, schema) =
                read(common, target.iter().fold(Roles::new(), Roles::ignore), console)?;
            let data = Dataset::new(reader, schema, None, console)?;
            finish(
                settings.fit_with(data.seen.data(), context).map(Model::Density),
                data,
                common,
                console,
            )
        }
    }
}

/// Checks that the results can be written, before any time is spent on them, and learns the table's columns.
fn read(common: &Common, roles: Roles, console: &Console) -> Result<(Reader, Schema)> {
    let mut taken = vec![common.file.data.as_path()];
    taken.extend(common.config.as_deref());
    for path in common.output.iter().chain(&common.plot) {
        check_writable(path, &taken)?;
        taken.push(path);
    }
    let roles = common.weight.iter().fold(roles, Roles::weight);
    let roles = common.group.iter().fold(roles, Roles::group);
    let roles = common.ignore.iter().fold(roles, Roles::ignore);
    let roles = common.categorical.iter().fold(roles, Roles::categorical);
    let reader = Reader::whole(&common.file, console)?;
    let schema =
        reader.interpret(console, |table, warnings| Schema::learn(table, &roles, warnings))?;
    Ok((reader, schema))
}

fn finish(
    model: vvrkhs::Result<Model>,
    data: Dataset,
    common: &Common,
    console: &Console,
) -> Result<()> {
    console.clear();
    let file = ModelFile::new(model.map_err(|error| data.blame(error))?)
        .with_schema(data.schema.clone())?;
    if let Some(path) = &common.output {
        save(path, file.to_bytes()?)?;
    }
    if let Some(path) = &common.plot {
        draw(path, &plots::model(file.model(), data, Rows::Training)?)?;
    }
    let status = file.model().report().status();
    if status != Status::Converged {
        console.warn(format_args!(
            "the solver did not converge ({status}); a larger --lambda or --tol may help"
        ));
    }
    if console.is_quiet()
        || common.output.iter().chain(&common.plot).any(|path| is_standard_stream(path))
    {
        return Ok(());
    }
    let mut summary = summary::short(&file);
    if common.wants_theory() {
        summary
            .entry("λ from", "Gui and Zhang's theorem, with constants estimated from these rows");
    }
    summary.entry(
        "Saved",
        common
            .output
            .as_ref()
            .map_or("no: pass -o MODEL".into(), |path| path.display().to_string()),
    );
    common.plot.iter().for_each(|path| summary.entry("Plot", path.display()));
    print(summary.to_string())
}
