//! `vvrkhs predict`, which streams: memory does not grow with the table.

use std::borrow::Cow;

use anyhow::{Result, bail};
use vvrkhs::table::{Schema, Warnings};
use vvrkhs::{CostModel, LevelSetModel, Matrix, Model, QuantileModel, RidgeModel};

use super::thetas::{only_for, requested};
use crate::arguments::Predict;
use crate::console::Console;
use crate::dataset::{load_model, locate, output_names, schema_for};
use crate::output::{Output, check_writable};
use crate::reader::Reader;

/// A batch holds about this many cells, read and written together.
const BATCH_CELLS: usize = 1 << 20;
const DEFAULT_LEVELS: [f64; 3] = [0.05, 0.5, 0.95];

enum Cells<'a> {
    Numbers(Vec<f64>),
    Texts(Vec<&'a str>),
}

type Columns<'a> = Vec<(String, Cells<'a>)>;

pub(super) fn run(arguments: &Predict, console: &Console) -> Result<()> {
    let Predict { source, output, keep, interval, cdf, draws, .. } = arguments;
    check_writable(output, &[&source.model, &source.file.data])?;
    let file = load_model(&source.model)?;
    let model = file.model();
    let thetas = requested(&arguments.thetas, model)?;
    only_for("ridge", model, [("--std", arguments.std)])?;
    let for_quantiles = [
        ("--interval", !interval.is_empty()),
        ("--mean", arguments.mean),
        ("--cdf", !cdf.is_empty()),
        ("--draws", draws.is_some()),
    ];
    only_for("quantile", model, for_quantiles)?;

    let mut reader = Reader::open(&source.file, console)?;
    let schema = schema_for(&file, &reader, &source.target)?;
    let labels = model
        .classes()
        .map(|classes| [classes.negative(), classes.positive()].map(ToString::to_string));
    let width = reader.table().names().len()
        + model.columns()
        + model.outputs()
        + thetas.len()
        + usize::from(draws.unwrap_or(0));
    let (mut output, mut warnings, mut done) = (Output::open(output)?, Warnings::new(), 0);
    loop {
        reader.read(BATCH_CELLS.div_ceil(width + 8), console)?;
        let table = reader.table();
        let x = schema.encode(table, &mut warnings).map_err(|error| reader.blame(error))?;
        match (table.rows(), done) {
            (0, 0) => bail!("{}: the table has no rows", reader.name()),
            (0, _) => break,
            _ => {}
        }
        let tasks = schema.encode_tasks(table).map_err(|error| reader.blame(error))?;
        let predictions = match (model, &labels) {
            (Model::Ridge(ridge), _) => {
                means(ridge, &x, tasks.as_deref(), ridge_names(model, &schema), arguments.std)
            }
            (Model::Quantile(model), _) => distribution(model, &x, &thetas, arguments, done),
            (Model::Classify(model, _), Some(labels)) => decisions(model, &x, &thetas, labels),
            (Model::Density(model), _) => outliers(model, &x, &thetas),
            _ => bail!("a {} model cannot predict here", model.task()),
        };
        let kept =
            keep.iter().map(|name| Ok((name.clone(), Cells::Texts(table.cells(name)?.collect()))));
        let mut columns =
            kept.collect::<Result<Columns<'_>, _>>().map_err(|error| reader.blame(error))?;
        columns.extend(predictions.map_err(|error| locate(error, &reader, &schema, Some))?);
        if matches!(output, Output::Standard) {
            console.clear();
        }
        output.write(&to_csv(&columns, table.rows(), done == 0)?)?;
        done += table.rows() as u64;
    }
    console.warn_about(reader.name(), &warnings);
    output.commit()
}

fn ridge_names(model: &Model, schema: &Schema) -> Vec<String> {
    if schema.task_column().is_some() {
        schema.targets().to_vec()
    } else {
        output_names(model, Some(schema))
    }
}

fn numbers<'a>(names: impl IntoIterator<Item = String>, values: &Matrix) -> Columns<'a> {
    names
        .into_iter()
        .enumerate()
        .map(|(column, name)| (name, Cells::Numbers(values.column(column))))
        .collect()
}

fn means<'a>(
    model: &RidgeModel,
    x: &Matrix,
    tasks: Option<&[usize]>,
    names: Vec<String>,
    std: bool,
) -> vvrkhs::Result<Columns<'a>> {
    let of_own_task = |all: Matrix| match tasks {
        Some(tasks) => Matrix::from_fn(all.rows(), 1, |row, _| all[(row, tasks[row])]),
        None => all,
    };
    let mut columns = numbers(names.clone(), &of_own_task(model.predict(x)?));
    if std {
        columns.extend(numbers(
            names.iter().map(|name| format!("{name}_std")),
            &of_own_task(model.predict_std(x)?),
        ));
    }
    Ok(columns)
}

fn distribution<'a>(
    model: &QuantileModel,
    x: &Matrix,
    levels: &[f64],
    arguments: &Predict,
    done: u64,
) -> vvrkhs::Result<Columns<'a>> {
    let quantiles = |levels: &[f64]| {
        Ok(numbers(levels.iter().map(|level| format!("q{level}")), &model.predict(x, levels)?))
    };
    let mut columns = if levels.is_empty() { Vec::new() } else { quantiles(levels)? };
    for &coverage in &arguments.interval {
        columns.extend(numbers(
            ["lower", "upper"].map(|end| format!("{end}{coverage}")),
            &model.interval(x, coverage)?,
        ));
    }
    if arguments.mean {
        columns.push(("mean".into(), Cells::Numbers(model.mean(x)?)));
    }
    for &y in &arguments.cdf {
        columns.push((format!("cdf{y}"), Cells::Numbers(model.cdf(x, &vec![y; x.rows()])?)));
    }
    if let Some(draws) = arguments.draws {
        // Each batch needs a stream of its own.
        let values = model.sample(x, draws.into(), arguments.seed ^ (done << 32))?;
        columns.extend(numbers((1..=draws).map(|draw| format!("draw{draw}")), &values));
    }
    if columns.is_empty() { quantiles(&DEFAULT_LEVELS) } else { Ok(columns) }
}

fn flags<'a>(flags: Vec<f64>, words: [&'a str; 2]) -> Cells<'a> {
    Cells::Texts(flags.into_iter().map(|flag| words[usize::from(flag == 1.0)]).collect())
}

fn decisions<'a>(
    model: &CostModel,
    x: &Matrix,
    thetas: &[f64],
    labels: &'a [String; 2],
) -> vvrkhs::Result<Columns<'a>> {
    let labels = labels.each_ref().map(String::as_str);
    if thetas.is_empty() {
        let label = Cells::Texts(
            model.predict(x)?.into_iter().map(|positive| labels[usize::from(positive)]).collect(),
        );
        return Ok(vec![
            ("label".into(), label),
            ("probability".into(), Cells::Numbers(model.probability(x)?)),
        ]);
    }
    let decided = model.decisions(x, thetas)?;
    Ok(thetas
        .iter()
        .enumerate()
        .map(|(k, theta)| (format!("label@{theta}"), flags(decided.column(k), labels)))
        .collect())
}

fn outliers<'a>(model: &LevelSetModel, x: &Matrix, thetas: &[f64]) -> vvrkhs::Result<Columns<'a>> {
    if thetas.is_empty() {
        return Ok(vec![("level".into(), Cells::Numbers(model.level(x)?))]);
    }
    let flagged = model.outliers(x, thetas)?;
    Ok(thetas
        .iter()
        .enumerate()
        .map(|(k, theta)| (format!("outlier@{theta}"), flags(flagged.column(k), ["0", "1"])))
        .collect())
}

fn to_csv(columns: &Columns<'_>, rows: usize, with_header: bool) -> Result<Vec<u8>> {
    let (mut writer, mut digits) = (csv::Writer::from_writer(Vec::new()), zmij::Buffer::new());
    if with_header {
        columns.iter().try_for_each(|(name, _)| writer.write_field(&*inert(name)))?;
        writer.write_record(None::<&str>)?;
    }
    for row in 0..rows {
        for (_, cells) in columns {
            match cells {
                Cells::Numbers(numbers) => writer.write_field(digits.format(numbers[row]))?,
                Cells::Texts(texts) => writer.write_field(&*inert(texts[row]))?,
            }
        }
        writer.write_record(None::<&str>)?;
    }
    Ok(writer.into_inner()?)
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.len() > 1
        && text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !vvrkhs::table::is_value(text);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
