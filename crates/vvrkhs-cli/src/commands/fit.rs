//! `vvrkhs fit`.

use anyhow::Result;
use vvrkhs::explain::reference_rows;
use vvrkhs::internal::{Front, Summary};
use vvrkhs::table::{Events, Roles};
use vvrkhs::{Context, Model, ModelFile, Status};

use super::draw;
use super::settings::{add_columns, settings};
use crate::arguments::{Common, Estimator, is_standard_stream, wrong_call};
use crate::console::Console;
use crate::dataset::Dataset;
use crate::output::{check_writable, print, save};
use crate::plots::{self, Rows};
use crate::reader::Reader;
use crate::training::{Batches, Training};

pub(super) fn run(arguments: &Estimator, console: &Console, context: &Context<'_>) -> Result<()> {
    let (mut settings, common) = (settings(arguments)?, arguments.common());
    let estimator = vvrkhs::Estimator::configured(arguments.task(), &settings)?;
    super::thetas::check("--levels", &common.drawing.levels, arguments.task())?;
    check_outputs(common)?;
    let batches = Batches::open(&common.file, console)?;
    let roles = roles(arguments, &batches.reader)?;
    let training = Training::survey(batches, &roles, console, context)?;
    let classes = match arguments {
        Estimator::Classify { positive, .. } => Some(training.classes(positive.as_deref())?),
        _ => None,
    };
    let mut schema = training.schema(&estimator, console)?;
    if let Estimator::Survival { event_label, .. } = arguments {
        schema = schema.with_events(event_label.clone().map_or(Events::Usual, Events::Labelled));
    }
    add_columns(&mut settings, arguments, &schema, training.reader())?;
    plots::along(&common.drawing, &schema, training.reader())?;
    let estimator = vvrkhs::Estimator::configured(arguments.task(), &settings)?;
    let (model, data) = training.fit((&estimator, schema), classes, console, context)?;
    finish(model, data, common, console, context)
}

/// The parts that the options give to columns.
fn roles(arguments: &Estimator, reader: &Reader) -> Result<Roles> {
    let listed = |pieces: &[String]| reader.columns_named(pieces).into_iter();
    let roles = match arguments {
        Estimator::Ridge { target, task_column, .. } => {
            if task_column.is_some() && listed(target).len() > 1 {
                return Err(wrong_call("--task-column goes with a single --target"));
            }
            task_column.iter().fold(listed(target).fold(Roles::new(), Roles::target), Roles::task)
        }
        Estimator::Quantile { target, .. } | Estimator::Curves { target, .. } => {
            listed(target).fold(Roles::new(), Roles::target)
        }
        Estimator::Classify { target, .. } | Estimator::Expectile { target, .. } => {
            Roles::new().target(target)
        }
        Estimator::Survival { target, event, entry, since, .. } => {
            [target, event].into_iter().chain(entry).chain(since).fold(Roles::new(), Roles::target)
        }
        Estimator::Density { target, .. } => listed(target).fold(Roles::new(), Roles::ignore),
    };
    let roles = arguments
        .supervised()
        .iter()
        .flat_map(|supervised| &supervised.time)
        .fold(roles, Roles::time);
    let roles = match arguments {
        Estimator::Ridge { exposure, .. } | Estimator::Quantile { exposure, .. } => {
            exposure.iter().fold(roles, Roles::exposure)
        }
        _ => roles,
    };
    let common = arguments.common();
    let roles = common
        .weight
        .iter()
        .fold(roles, Roles::weight)
        .weight_kind(common.weight_kind.unwrap_or_default());
    let roles = common.group.iter().fold(roles, Roles::group);
    let roles = listed(&common.ignore).fold(roles, Roles::ignore);
    let roles = listed(&common.text).fold(roles, Roles::text);
    Ok(listed(&common.categorical).fold(roles, Roles::categorical))
}

/// Checks that the results can be written, before any time is spent on them.
fn check_outputs(common: &Common) -> Result<()> {
    let mut taken = vec![common.file.data.as_path()];
    taken.extend(common.config.as_deref());
    for path in common.output.iter().chain(&common.plot) {
        check_writable(path, &taken)?;
        taken.push(path);
    }
    Ok(())
}

fn finish(
    model: Model,
    data: Dataset,
    common: &Common,
    console: &Console,
    context: &Context<'_>,
) -> Result<()> {
    let file = ModelFile::new(model)
        .with_schema(data.schema.clone())?
        .with_reference(reference_rows(data.seen.data())?)?
        .with_importance(data.seen.data(), context)?;
    console.clear();
    if let Some(path) = &common.output {
        save(path, file.to_bytes()?)?;
    }
    if let Some(path) = &common.plot {
        draw(path, &plots::model(file.model(), data, Rows::Training, &common.drawing)?)?;
    }
    file.model().report().warnings().iter().for_each(|warning| console.warn(warning));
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
    let mut summary = Summary::new(&file, Front::Program);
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
