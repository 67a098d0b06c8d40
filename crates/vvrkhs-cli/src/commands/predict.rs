//! `vvrkhs predict`, which streams: memory does not grow with the table.

use anyhow::{Result, bail};
use vvrkhs::Model;
use vvrkhs::explain::Explainer;
use vvrkhs::table::{Schema, Warnings};

use super::answers::Answers;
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

    let mut reader = Reader::open(&Origin::for_model(&source.file, &file), Blanks::Keep, console)?;
    let (schema, keep) = (schema_for(&file, &reader, &source.target)?, reader.columns_named(keep));
    let width = reader.table().names().len() + model.columns() + answers.width();
    let (mut writer, mut warnings, mut done) = (None, Warnings::new(), 0);
    let mut explainer = None;
    loop {
        reader.read(BATCH_CELLS.div_ceil(width + 8), console)?;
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
        let predictions = answers.columns(&x, tasks.as_deref(), &lasted, &schema, done).and_then(
            |mut columns| {
                if let Some(explainer) = &explainer {
                    let batch = Batch { x: &x, tasks: tasks.as_deref(), lasted: &lasted };
                    answers.add_contributions(explainer, batch, &mut columns)?;
                }
                Ok(columns)
            },
        );
        let kept =
            keep.iter().map(|name| Ok((name.clone(), Cells::Texts(table.cells(name)?.collect()))));
        let mut columns =
            kept.collect::<Result<Columns<'_>, _>>().map_err(|error| reader.blame(error))?;
        let place = |row| (row < table.rows()).then(|| table.place(row));
        columns.extend(predictions.map_err(|error| locate(error, reader.name(), &schema, place))?);
        if is_standard_stream(output) {
            console.clear();
        }
        let writer = match &mut writer {
            Some(writer) => writer,
            None => writer.insert(Writer::open(output, &columns)?),
        };
        writer.write(&columns, table.rows())?;
        done += table.rows() as u64;
    }
    let Some(writer) = writer else { bail!("{}: the table has no rows", reader.name()) };
    console.warn_about(reader.name(), &warnings);
    writer.finish()
}
