//! `vvrkhs fit`.

use anyhow::Result;
use vvrkhs::table::{Roles, Schema};
use vvrkhs::{Context, Model, ModelFile, Status};

use super::draw;
use super::settings::estimator;
use crate::arguments::{Common, Estimator, is_standard_stream};
use crate::console::Console;
use crate::dataset::Dataset;
use crate::output::{check_writable, print, save};
use crate::plots::{self, Rows};
use crate::reader::Reader;
use crate::summary;

pub(super) fn run(arguments: &Estimator, console: &Console, context: &Context<'_>) -> Result<()> {
    let (estimator, common) = (estimator(arguments)?, arguments.common());
    let (reader, schema) = read(common, roles(arguments), console)?;
    let classes = match arguments {
        Estimator::Classify { positive, .. } => {
            Some(reader.interpret(console, |table, _| schema.classes(table, positive.as_deref()))?)
        }
        Estimator::Ridge { .. } | Estimator::Quantile { .. } | Estimator::Density { .. } => None,
    };
    let data = Dataset::new(reader, schema, classes.as_ref(), console)?;
    let model = estimator.fit(data.seen.data(), context);
    finish(model.map(|model| model.with_classes(classes)), data, common, console)
}

/// The parts that the options give to columns.
fn roles(arguments: &Estimator) -> Roles {
    let roles = match arguments {
        Estimator::Ridge { target, task_column, .. } => {
            let roles = target.iter().fold(Roles::new(), Roles::target);
            task_column.iter().fold(roles, Roles::task)
        }
        Estimator::Quantile { target, .. } | Estimator::Classify { target, .. } => {
            Roles::new().target(target)
        }
        Estimator::Density { target, .. } => target.iter().fold(Roles::new(), Roles::ignore),
    };
    let common = arguments.common();
    let roles = common.weight.iter().fold(roles, Roles::weight);
    let roles = common.group.iter().fold(roles, Roles::group);
    let roles = common.ignore.iter().fold(roles, Roles::ignore);
    common.categorical.iter().fold(roles, Roles::categorical)
}

/// Checks that the results can be written, before any time is spent on them, and learns the table's columns.
fn read(common: &Common, roles: Roles, console: &Console) -> Result<(Reader, Schema)> {
    let mut taken = vec![common.file.data.as_path()];
    taken.extend(common.config.as_deref());
    for path in common.output.iter().chain(&common.plot) {
        check_writable(path, &taken)?;
        taken.push(path);
    }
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
