//! Reads a CSV file, whole or in batches, as people and spreadsheets save it.

mod layout;
mod lines;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use vvrkhs::table::{DecimalMark, Table, TableError, Warnings};

use crate::arguments::{DataFile, is_standard_stream};
use crate::console::Console;
use layout::{Layout, MOST_NOTES};
use lines::LineFeeds;

/// The layout is worked out from this many lines, or fewer if they pass this many bytes.
const SAMPLE: (usize, usize) = (1000, 1 << 20);

/// An open data file, and the rows last read from it.
pub(crate) struct Reader {
    name: String,
    records: Records<Box<dyn Read>>,
    header_line: u64,
    /// Where the last record opened a quote that it may never have closed.
    open_quote: Option<u64>,
    table: Table,
}

impl Reader {
    pub(crate) fn open(file: &DataFile, console: &Console) -> Result<Self> {
        let name = if is_standard_stream(&file.data) {
            "standard input".into()
        } else {
            file.data.display().to_string()
        };
        let start = || -> Result<Self> {
            let mut text = BufReader::new(LineFeeds::new(decoded(&file.data)?));
            let mut sample = Vec::new();
            for _ in 0..SAMPLE.0 {
                if sample.len() > SAMPLE.1 || text.read_until(b'\n', &mut sample)? == 0 {
                    break;
                }
            }
            let Layout { delimiter, decimal_mark, names, header_line, has_title } =
                Layout::detect(&sample, &file.dialect)?;
            if has_title {
                let remedy = "--skip N passes over N lines instead";
                console.warn(format!("{name}: took line {header_line} for the header; {remedy}"));
            }
            let records =
                Records::new(Box::new(Cursor::new(sample).chain(text)) as Box<dyn Read>, delimiter);
            Ok(Self {
                name: name.clone(),
                records,
                header_line,
                open_quote: None,
                table: Table::new(names)?.decimal_mark(decimal_mark),
            })
        };
        start().with_context(|| name.clone())
    }

    /// Opens the file and reads all its rows.
    pub(crate) fn whole(file: &DataFile, console: &Console) -> Result<Self> {
        let mut reader = Self::open(file, console)?;
        reader.read(usize::MAX, console)?;
        if let Some(word) = reader.closing_total() {
            console.warn(format!(
                "{}: the last row says `{word}`; remove it if it sums up the others",
                reader.name
            ));
        }
        Ok(reader)
    }

    /// Replaces the table's rows with the next ones, up to `rows` of them.
    pub(crate) fn read(&mut self, rows: usize, console: &Console) -> Result<()> {
        self.table.clear();
        let (mut record, width) = (StringRecord::new(), self.table.names().len());
        while self.table.rows() < rows {
            let next = self.records.next_after(self.header_line, &mut record);
            let Some(line) = next.with_context(|| self.name.clone())? else {
                return self.check_quotes();
            };
            if line % 50_000 == 0 {
                console.step("reading line", line, None);
            }
            // An open quote swallows the rest of the file, down to its last line end.
            let swallowed = record.iter().next_back().filter(|cell| cell.ends_with('\n'));
            let lines = swallowed.map_or(0, |cell| cell.matches('\n').count() as u64);
            self.open_quote = (lines > 1).then(|| line + 1 - lines);
            // A delimiter at the end of a line adds no cell.
            let used = |length: &usize| *length <= width || !record[length - 1].trim().is_empty();
            let length = (0..=record.len()).rfind(used).unwrap_or(0);
            let pushed = self.table.push((0..length).map(|index| &record[index]), Some(line));
            pushed.or_else(|error| self.check_quotes().and(Err(self.blame(error))))?;
        }
        Ok(())
    }

    fn check_quotes(&self) -> Result<()> {
        let unclosed = |line| anyhow!("{}: the quote on line {line} is never closed", self.name);
        self.open_quote.map(unclosed).map_or(Ok(()), Err)
    }

    /// Reads meaning into the table, and passes on what that finds wrong or doubtful.
    pub(crate) fn interpret<T>(
        &self,
        console: &Console,
        read: impl FnOnce(&Table, &mut Warnings) -> Result<T, TableError>,
    ) -> Result<T> {
        let mut warnings = Warnings::new();
        let result = read(&self.table, &mut warnings);
        console.warn_about(&self.name, &warnings);
        result.map_err(|error| self.blame(error))
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    /// The file as messages call it.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// An error about the table, with the file's name and any option that would settle it.
    pub(crate) fn blame(&self, error: TableError) -> anyhow::Error {
        let hint = self.remedy(&error).map_or(String::new(), |remedy| format!("\nhint: {remedy}"));
        anyhow!("{}: {error}{hint}", self.name)
    }

    fn remedy(&self, error: &TableError) -> Option<String> {
        const SKIP: &str =
            "if the header is further down, --skip N passes over the N lines above it";
        let one_column = self.table.names().len() == 1;
        let first_cells =
            |column: &String| self.table.cells(column).into_iter().flatten().take(MOST_NOTES);
        Some(match error {
            TableError::NotANumber { column, text, .. } => match error.mending_mark() {
                Some(DecimalMark::Comma) => {
                    "pass --decimal comma, or remove separators of thousands".into()
                }
                Some(_) => "pass --decimal point, or remove separators of thousands".into(),
                None if !first_cells(column).any(|cell| cell.contains(char::is_numeric)) => {
                    "a target that holds labels is for `fit classify`".into()
                }
                None => format!(
                    "correct or empty the cell, or fit with --categorical {column:?} or --ignore {column:?}{}",
                    if first_cells(column).next() == Some(text) {
                        format!("; {SKIP}")
                    } else {
                        String::new()
                    }
                ),
            },
            TableError::UnusableInput { column, .. } => {
                format!("--ignore {column:?} leaves it out")
            }
            TableError::NoSuchColumn { name, columns, .. }
                if columns.iter().flat_map(first_cells).any(|cell| cell == name) =>
            {
                SKIP.into()
            }
            TableError::NoSuchColumn { .. } if one_column => {
                "--delimiter C says what separates the columns".into()
            }
            TableError::RowLength { .. } if one_column => {
                "if this is one column with decimal commas, pass --delimiter ';'".into()
            }
            TableError::RowLength { place, .. } if place.row == 1 => {
                format!("--delimiter C says what separates the columns; {SKIP}")
            }
            _ => return None,
        })
    }

    /// A word like "Total" in the first column, which the last row alone has.
    fn closing_total(&self) -> Option<&str> {
        let mut cells = self.table.cells(self.table.names().first()?).ok()?.enumerate();
        let is_total = |cell: &str| {
            ["total", "totals", "grand total", "sum"]
                .iter()
                .any(|word| cell.eq_ignore_ascii_case(word))
        };
        cells
            .find(|(_, cell)| is_total(cell))
            .filter(|(row, _)| row + 1 == self.table.rows())
            .map(|(_, cell)| cell)
    }
}

fn decoded(path: &Path) -> io::Result<impl Read + use<>> {
    let bytes: Box<dyn Read> =
        if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The records that are not blank, each with its line.
struct Records<R>(csv::Reader<R>);

impl<R: Read> Records<R> {
    fn new(source: R, delimiter: u8) -> Self {
        Self(
            csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(source),
        )
    }

    /// Reads the next record that ends below line `above`, and gives the line on which it ends.
    fn next_after(&mut self, above: u64, record: &mut StringRecord) -> Result<Option<u64>> {
        loop {
            let more = self.0.read_record(record);
            let line = self.0.position().line() - 1;
            match more {
                Ok(false) => return Ok(None),
                Ok(true) if line > above && record.iter().any(|cell| !cell.trim().is_empty()) => {
                    return Ok(Some(line));
                }
                Ok(true) => {}
                Err(error) if error.is_io_error() => return Err(error.into()),
                Err(_) => {
                    return Err(anyhow!(
                        "line {line} is not UTF-8 text: save the table as \"CSV UTF-8\""
                    ));
                }
            }
        }
    }
}
