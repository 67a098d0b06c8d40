//! Rows as delimited text that is safe to open in a spreadsheet.

use std::borrow::Cow;

use super::{Cells, Columns};

/// What a spreadsheet may take to end a cell, whichever delimiter the file was written with.
const SEPARATORS: [char; 5] = [',', ';', '\t', '\r', '\n'];

pub(super) fn to_csv(
    columns: &Columns<'_>,
    rows: usize,
    delimiter: char,
    with_header: bool,
) -> Vec<u8> {
    let (mut csv, mut digits) = (String::new(), zmij::Buffer::new());
    let ending = |column| if column + 1 == columns.len() { '\n' } else { delimiter };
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
    // Other control characters could act as terminal escapes, or end the text early for a reader.
    let is_control = |c: char| c.is_control() && !SEPARATORS.contains(&c);
    if text.contains(is_control) {
        let visible =
            |c: char| if is_control(c) { c.escape_default().to_string() } else { c.into() };
        return text_field(&String::from_iter(text.chars().map(visible)), starts_line)
            .into_owned()
            .into();
    }
    if !text.contains(SEPARATORS) && !text.contains('"') {
        return inert(text);
    }
    let mut field = inert(text).into_owned();
    // Such a spreadsheet recognises a quote only at the start of a line. Elsewhere each piece becomes a cell.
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
