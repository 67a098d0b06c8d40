//! `vvrkhs predict`, which streams: memory does not grow with the table, unless an answer relates all rows.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use vvrkhs::Model;
use vvrkhs::explain::Explainer;
use vvrkhs::table::{Schema, Table, TableError, Warnings};

use super::answers::{Answers, sums_rows};
use super::contributions::Batch;
use crate::arguments::{Predict, is_standard_stream};
use crate::console::Console;
use crate::dataset::{load_model, locate, schema_for};
use crate::output::check_writable;
use crate::reader::{Blanks, Origin, Reader};
use crate::writer::{Cells, Columns, Writer};

/// A batch holds about this many cells, read and written together.
const BATCH_CELLS: usize = 1 << 20;

pub(super) fn run(arguments: &Predict, console: &Console) -> Result<()> {
    let Predict { source, output, keep, .. } = arguments;
    check_writable(output, &[&source.model, &source.file.data])?;
    let file = load_model(&source.model)?;
    let model = file.model();
    let answers = Answers::new(model, arguments, console)?;

    let sums_rows = sums_rows(model, arguments);
    let mut reader = match arguments.horizon {
        Some(horizon) => {
            let future = file
                .future(horizon as usize)
                .with_context(|| source.model.display().to_string())?;
            Reader::of_table("the forecast", future)?
        }
        None => {
            let blanks = if sums_rows { Blanks::Skip } else { Blanks::Keep };
            Reader::open(&Origin::for_model(&source.file, &file), blanks, console)?
        }
    };
    let schema = schema_for(&file, &reader, &source.target)?;
    let keep = match arguments.horizon {
        Some(_) if keep.is_empty() && !sums_rows => reader.table().names().into(),
        _ => reader.columns_named(keep),
    };
    let width = reader.table().names().len() + model.columns() + answers.width();
    let batch = if sums_rows || arguments.draws.is_some() {
        usize::MAX
    } else {
        BATCH_CELLS.div_ceil(width + 8)
    };
    let (mut writer, mut warnings, mut explainer) = (None, Warnings::new(), None);
    loop {
        reader.read(batch, console)?;
        let table = reader.table();
        let x = schema.encode(table, &mut warnings).map_err(|error| reader.blame(error))?;
        if table.rows() == 0 {
            break;
        }
        // To find such rows is what a density model is for.
        if !matches!(model, Model::Density(_)) {
            schema.count_far_rows(&x, &mut warnings);
        }
        let tasks = schema.encode_tasks(table).map_err(|error| reader.blame(error))?;
        let lasted = arguments
            .lasted
            .as_ref()
            .map(|name| Schema::numeric([name], [""; 0]).encode(table, &mut warnings));
        let lasted =
            lasted.transpose().map_err(|error| reader.blame(error))?.unwrap_or_default().into_vec();
        if arguments.contributions && explainer.is_none() {
            if file.reference().is_none() {
                console.warn("the model file has no reference rows, so contributions are relative to the first rows of this table");
            }
            explainer = Some(Explainer::new(
                &file.clone().with_schema(schema.clone())?,
                file.reference().unwrap_or(&x),
            )?);
        }
        let totals = sums_rows.then(|| Totals::new(table, arguments.total_by.as_deref()));
        let totals = totals.transpose().map_err(|error| reader.blame(error))?;
        let by = totals.as_ref().map(|totals| &totals.by[..]);
        let predictions =
            answers.columns(&x, tasks.as_deref(), &lasted, &schema, by).and_then(|mut columns| {
                if let Some(explainer) = &explainer {
                    let batch = Batch { x: &x, tasks: tasks.as_deref(), lasted: &lasted };
                    answers.add_contributions(explainer, batch, &mut columns)?;
                }
                Ok(columns)
            });
        let kept =
            keep.iter().map(|name| Ok((name.clone(), Cells::Texts(table.cells(name)?.collect()))));
        let mut columns =
            kept.collect::<Result<Columns<'_>, _>>().map_err(|error| reader.blame(error))?;
        let labelled = arguments.total_by.clone().zip(totals.as_ref());
        columns.extend(labelled.map(|(name, totals)| (name, Cells::Texts(totals.labels.clone()))));
        let place = |row| (row < table.rows()).then(|| table.place(row));
        columns.extend(predictions.map_err(|error| locate(error, reader.name(), &schema, place))?);
        if is_standard_stream(output) {
            console.clear();
        }
        let writer = match &mut writer {
            Some(writer) => writer,
            None => writer.insert(Writer::open(output, &columns)?),
        };
        writer.write(&columns, totals.map_or(table.rows(), |totals| totals.labels.len()))?;
    }
    let Some(writer) = writer else { bail!("{}: the table has no rows", reader.name()) };
    console.warn_about(reader.name(), &warnings);
    writer.finish()
}

/// The values of a column in the order of their first rows, and each row's place among them.
struct Totals<'a> {
    labels: Vec<&'a str>,
    by: Vec<usize>,
}

impl<'a> Totals<'a> {
    /// Without a column there is one.
    fn new(table: &'a Table, column: Option<&str>) -> Result<Self, TableError> {
        let Some(column) = column else {
            return Ok(Self { labels: vec![""], by: vec![0; table.rows()] });
        };
        let (mut labels, mut places) = (Vec::new(), HashMap::new());
        let place = |label| {
            *places.entry(label).or_insert_with(|| {
                labels.push(label);
                labels.len() - 1
            })
        };
        let by = table.cells(column)?.map(place).collect();
        Ok(Self { labels, by })
    }
}
