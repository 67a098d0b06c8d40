//! Works out from the start of a file how its table is laid out.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail};
use csv::StringRecord;
use vvrkhs::table::{is_gap, is_value};

use super::records::{Records, is_blank};
use crate::arguments::Dialect;

/// On a tie the later wins: a comma may well be part of a number, and a tab hardly.
const DELIMITERS: [u8; 4] = *b",|;\t";
/// How many lines of notes may stand above a header that they resemble.
pub(super) const MOST_NOTES: usize = 12;

pub(super) struct Layout {
    pub(super) delimiter: u8,
    pub(super) names: Vec<String>,
    pub(super) header_line: u64,
    /// Whether text above the header was passed over without being asked to.
    pub(super) has_title: bool,
    pub(super) units_line: Option<u64>,
}

struct Row {
    line: u64,
    cells: Vec<String>,
    /// The number of cells up to the last that is not empty.
    used: usize,
}

impl Layout {
    pub(super) fn detect(start: &[u8], dialect: &Dialect) -> Result<Self> {
        let rows_under = |delimiter| rows(start, delimiter, dialect);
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
        let units_line = has_units(body).then(|| body[0].line);
        Ok(Self { delimiter, names, header_line: header.line, has_title: position > 0, units_line })
    }
}

fn rows(start: &[u8], delimiter: u8, dialect: &Dialect) -> Result<Vec<Row>> {
    let mut records = Records::new(start, delimiter, dialect.quotes);
    let (mut record, mut rows) = (StringRecord::new(), Vec::new());
    while let Some(line) = records.next_after(dialect.skip.unwrap_or(0), &mut record)? {
        if !is_blank(&record) {
            let cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
            let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            rows.push(Row { line, used, cells });
        }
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
    match (is_data && !numbered && !names_years(row, rows.get(first + 1)), first) {
        (false, _) => Ok(first),
        (true, 1..) => Ok(first - 1),
        (true, 0) => bail!(
            "line {} holds data where the columns' names should be: add a header, or pass --skip {} if these are the names",
            row.line,
            row.line - 1
        ),
    }
}

/// Whether a row's values are rising years, unlike those below it.
fn names_years(row: &Row, below: Option<&Row>) -> bool {
    let holds_years = |row: &Row| {
        let year = |cell: &String| cell.parse().ok().filter(|year| (1800..=2200).contains(year));
        let years: Option<Vec<i32>> =
            row.cells.iter().filter(|cell| is_value(cell)).map(year).collect();
        years.is_some_and(|years| years.len() > 1 && years.is_sorted_by(|a, b| a < b))
    };
    holds_years(row) && !below.is_some_and(holds_years)
}

/// Whether the first row gives units: words over the columns of values, and nothing that recurs in the others.
fn has_units(body: &[Row]) -> bool {
    let [first, rest @ ..] = body else { return false };
    let mut over_values = false;
    for (index, cell) in first.cells.iter().enumerate().filter(|(_, cell)| !is_gap(cell)) {
        let below =
            || rest.iter().filter_map(|row| row.cells.get(index)).filter(|cell| !is_gap(cell));
        if is_value(cell) || below().any(|other| other == cell) {
            return false;
        }
        over_values |= below().count() > 1 && below().all(|other| is_value(other));
    }
    over_values
}

/// R's `write.table` leaves the column of row names out of the header.
fn has_row_names(header: &Row, body: &[Row], delimiter: u8) -> bool {
    let names = || body.iter().map(|row| row.cells[0].as_str());
    // Numbers before a comma might be the integer parts of decimals, unless they are row numbers.
    let unmistakable = delimiter != b','
        || !names().any(is_value)
        || (body.len() > 1 && names().zip(1..).all(|(name, count)| name == format!("{count}")));
    body.iter().all(|row| row.cells.len() == header.cells.len() + 1)
        && body.iter().any(|row| row.used > header.cells.len())
        && names().collect::<HashSet<_>>().len() == body.len()
        && unmistakable
}
