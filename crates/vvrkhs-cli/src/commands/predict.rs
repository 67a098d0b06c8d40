//! `vvrkhs predict`, which streams: memory does not grow with the table.

use std::borrow::Cow;

use anyhow::{Result, bail};
use vvrkhs::table::Warnings;

use super::answers::{Answers, Cells, Columns};
use crate::arguments::Predict;
use crate::console::Console;
use crate::dataset::{load_model, locate, schema_for};
use crate::output::{Output, check_writable};
use crate::reader::Reader;

/// A batch holds about this many cells, read and written together.
const BATCH_CELLS: usize = 1 << 20;
/// What a spreadsheet may take to end a cell, whichever delimiter the file was written with.
const SEPARATORS: [char; 5] = [',', ';', '\t', '\r', '\n'];

pub(super) fn run(arguments: &Predict, console: &Console) -> Result<()> {
    let Predict { source, output, keep, .. } = arguments;
    check_writable(output, &[&source.model, &source.file.data])?;
    let file = load_model(&source.model)?;
    let model = file.model();
    let answers = Answers::new(model, arguments)?;

    let mut reader = Reader::open(&source.file, console)?;
    let schema = schema_for(&file, &reader, &source.target)?;
    let width = reader.table().names().len() + model.columns() + answers.width();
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
        let predictions = answers.columns(&x, tasks.as_deref(), &schema, done);
        let kept =
            keep.iter().map(|name| Ok((name.clone(), Cells::Texts(table.cells(name)?.collect()))));
        let mut columns =
            kept.collect::<Result<Columns<'_>, _>>().map_err(|error| reader.blame(error))?;
        columns.extend(predictions.map_err(|error| locate(error, &reader, &schema, Some))?);
        if matches!(output, Output::Standard) {
            console.clear();
        }
        output.write(&to_csv(&columns, table.rows(), done == 0))?;
        done += table.rows() as u64;
    }
    console.warn_about(reader.name(), &warnings);
    output.commit()
}

fn to_csv(columns: &Columns<'_>, rows: usize, with_header: bool) -> Vec<u8> {
    let (mut csv, mut digits) = (String::new(), zmij::Buffer::new());
    let ending = |column| if column + 1 == columns.len() { '\n' } else { ',' };
    if with_header {
        for (column, (name, _)) in columns.iter().enumerate() {
            csv += &text_field(name, column == 0);
            csv.push(ending(column));
        }
    }
    for row in 0..rows {
        for (column, (_, cells)) in columns.iter().enumerate() {
            match cells {
                Cells::Numbers(numbers) => csv += digits.format(numbers[row]),
                Cells::Texts(texts) => csv += &text_field(texts[row], column == 0),
            }
            csv.push(ending(column));
        }
    }
    csv.into_bytes()
}

/// Text as a field that no spreadsheet runs, even one that splits at semicolons or tabs.
fn text_field(text: &str, starts_line: bool) -> Cow<'_, str> {
    if !text.contains(SEPARATORS) && !text.contains('"') {
        return inert(text);
    }
    let mut field = inert(text).into_owned();
    // Such a spreadsheet heeds a quote only at the start of a line. Elsewhere each piece becomes a cell.
    if !starts_line {
        field = field.split_inclusive(&SEPARATORS[1..]).map(inert).collect();
    }
    format!("\"{}\"", field.replace('"', "\"\"")).into()
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
fn inert(text: &str) -> Cow<'_, str> {
    let cell = text.trim_end_matches(SEPARATORS);
    let is_formula = cell.len() > 1
        && cell.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !vvrkhs::table::is_value(cell);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
