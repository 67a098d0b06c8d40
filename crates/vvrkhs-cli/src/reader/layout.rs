//! Works out from the start of a file how its table is laid out.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail};
use csv::StringRecord;
use vvrkhs::table::{DecimalMark, is_value};

use super::Records;
use crate::arguments::Dialect;

/// On a tie the later wins: a comma may well be part of a number, and a tab hardly.
const DELIMITERS: [u8; 4] = *b",|;\t";
/// How many lines of notes may stand above a header that they resemble.
pub(super) const MOST_NOTES: usize = 12;

pub(super) struct Layout {
    pub(super) delimiter: u8,
    pub(super) decimal_mark: DecimalMark,
    pub(super) names: Vec<String>,
    pub(super) header_line: u64,
    /// Whether text above the header was passed over without being asked to.
    pub(super) has_title: bool,
}

struct Row {
    line: u64,
    cells: Vec<String>,
    /// The number of cells up to the last that is not empty.
    used: usize,
}

impl Layout {
    pub(super) fn detect(start: &[u8], dialect: &Dialect) -> Result<Self> {
        let rows_under = |delimiter| rows(start, delimiter, dialect.skip.unwrap_or(0));
        let delimiter = dialect.delimiter.unwrap_or_else(|| {
            let agreeing =
                |delimiter: &u8| rows_under(*delimiter).map_or((0, 0), |rows| usual_length(&rows));
            let splitting = DELIMITERS.iter().map(|delimiter| (agreeing(delimiter), *delimiter));
            splitting
                .filter(|((length, _), _)| *length > 1)
                .max_by_key(|((_, rows), _)| *rows)
                .map_or(b',', |best| best.1)
        });
        let rows = rows_under(delimiter)?;
        rows.first().context("there is no table: the file is empty")?;
        let position = if dialect.skip.is_some() { 0 } else { find_header(&rows)? };
        let (header, body) = (&rows[position], &rows[position + 1..]);

        let mut names = header.cells.clone();
        // NumPy writes its header as a comment.
        names[0] = names[0].trim_start_matches("# ").to_owned();
        if has_row_names(header, body, delimiter) {
            names.insert(0, String::new());
        }
        let cells = body.iter().flat_map(|row| &row.cells).map(String::as_str);
        let decimal_mark = dialect.decimal.map_or_else(|| DecimalMark::detect(cells), Into::into);
        Ok(Self {
            delimiter,
            decimal_mark,
            names,
            header_line: header.line,
            has_title: position > 0,
        })
    }
}

fn rows(start: &[u8], delimiter: u8, skip: u64) -> Result<Vec<Row>> {
    let (mut records, mut record, mut rows) =
        (Records::new(start, delimiter), StringRecord::new(), Vec::new());
    while let Some(line) = records.next_after(skip, &mut record)? {
        let cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        rows.push(Row {
            line,
            used: cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1),
            cells,
        });
    }
    Ok(rows)
}

/// The commonest number of cells, and how many rows have it.
fn usual_length(rows: &[Row]) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    rows.iter().for_each(|row| *counts.entry(row.cells.len()).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default()
}

/// The header is the first row as wide as the table, unless that row is one of a block of notes or already data.
fn find_header(rows: &[Row]) -> Result<usize> {
    let length = usual_length(rows).0;
    let width =
        rows.iter().filter(|row| row.cells.len() == length).map(|row| row.used).max().unwrap_or(0);
    let has_values = |row: &Row| row.cells.iter().any(|cell| is_value(cell));

    let follows_notes = |three: &[Row]| {
        let all_names = three[1].used == width && !has_values(&three[1]);
        three[1].line > three[0].line + 1 && all_names && has_values(&three[2])
    };
    let notes = rows.windows(3).take(MOST_NOTES).take_while(|three| !is_value(&three[0].cells[0]));
    if let Some(last_note) = notes.into_iter().position(follows_notes) {
        return Ok(last_note + 1);
    }

    let first = rows
        .iter()
        .position(|row| row.used >= width && !row.cells[0].starts_with("# "))
        .unwrap_or(0);
    let row = &rows[first];
    let below = rows.get(first + 1).map_or(&[][..], |next| &next.cells);
    let is_data = has_values(row)
        && row.cells.iter().zip(below).all(|(cell, below)| is_value(cell) || !is_value(below));
    // Columns that pandas was given no names for are numbered.
    let numbered = row
        .cells
        .iter()
        .filter(|cell| !cell.is_empty())
        .zip(0..)
        .all(|(cell, k)| *cell == format!("{k}"));
    match (is_data && !numbered, first) {
        (false, _) => Ok(first),
        (true, 1..) => Ok(first - 1),
        (true, 0) => bail!(
            "line {} holds data where the columns' names should be: add a header, or pass --skip {} if these are the names",
            row.line,
            row.line - 1
        ),
    }
}

/// R's `write.table` leaves the column of row names out of the header.
fn has_row_names(header: &Row, body: &[Row], delimiter: u8) -> bool {
    let names = || body.iter().map(|row| row.cells[0].as_str());
    // Unless they count the rows, numbers before a comma might be the whole parts of decimals.
    let unmistakable = delimiter != b','
        || !names().any(is_value)
        || (body.len() > 1 && names().zip(1..).all(|(name, count)| name == format!("{count}")));
    body.iter().all(|row| row.cells.len() == header.cells.len() + 1)
        && body.iter().any(|row| row.used > header.cells.len())
        && names().collect::<HashSet<_>>().len() == body.len()
        && unmistakable
}
