//! Splits text into records, and catches quotes that would swallow rows.

use std::io::{Chain, Read};

use anyhow::{Result, bail};
use csv::StringRecord;
use vvrkhs::table::is_value;

use crate::arguments::Quotes;

/// A sentinel line after the text. If it ends up inside a cell, a quote was left open. It is DOS's end-of-file mark.
const END: &str = "\x1a\n";
const LITERAL: &str = "--quotes literal reads quotes as ordinary characters";

pub(super) struct Records<R> {
    reader: csv::Reader<Chain<R, &'static [u8]>>,
    delimiter: char,
    quotes: Option<Quotes>,
}

impl<R: Read> Records<R> {
    pub(super) fn new(source: R, delimiter: u8, quotes: Option<Quotes>) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .quoting(quotes != Some(Quotes::Literal))
            .has_headers(false)
            .flexible(true)
            .from_reader(source.chain(END.as_bytes()));
        Self { reader, delimiter: delimiter.into(), quotes }
    }

    /// Reads the next record that ends below line `above`, and gives the line on which it ends.
    pub(super) fn next_after(
        &mut self,
        above: u64,
        record: &mut StringRecord,
    ) -> Result<Option<u64>> {
        loop {
            let more = self.reader.read_record(record);
            let line = self.reader.position().line() - 1;
            match more {
                Ok(false) => return Ok(None),
                Ok(true) if line > above && record.as_slice() != END.trim_end() => {
                    self.heed_quotes_after_spaces(record);
                    return Ok(Some(line));
                }
                Ok(true) => {}
                Err(error) if error.is_io_error() => return Err(error.into()),
                Err(_) => bail!(
                    "line {line} is not UTF-8 text\nhint: name its encoding, as in --encoding windows-1252, or save it as \"CSV UTF-8\""
                ),
            }
        }
    }

    /// `"a", "b, c"` is two cells, though by the standard a quote counts only right after a delimiter.
    fn heed_quotes_after_spaces(&self, record: &mut StringRecord) {
        let opens = |cell: &str| cell.starts_with(' ') && cell.trim_start().starts_with('"');
        if self.quotes == Some(Quotes::Literal) || !record.iter().any(opens) {
            return;
        }
        let (pieces, mut cells, mut at) = (Vec::from_iter(record.iter()), StringRecord::new(), 0);
        while at < pieces.len() {
            let enclosed = |last: usize| {
                let joined = pieces[at..=last].join(&self.delimiter.to_string());
                Some((
                    last,
                    joined.trim().strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\""),
                ))
            };
            let closes = |last: &usize| pieces[*last].trim_end().ends_with('"');
            let quoted =
                opens(pieces[at]).then(|| (at..pieces.len()).filter(closes).find_map(enclosed));
            let (last, cell) = quoted.flatten().unwrap_or((at, pieces[at].into()));
            cells.push_field(&cell);
            at = last + 1;
        }
        *record = cells;
    }

    /// Refuses a record, which ends on `line`, if a stray quote has run over rows of `width` cells.
    pub(super) fn check_quotes(
        &self,
        record: &StringRecord,
        line: u64,
        width: usize,
    ) -> Result<()> {
        if !record.as_slice().contains('\n') {
            return Ok(());
        }
        let line_ends = |text: &str| text.matches('\n').count() as u64;
        let is_open = record.as_slice().ends_with(END);
        let mut start = line + u64::from(is_open) - line_ends(record.as_slice());
        for (index, cell) in record.iter().enumerate() {
            let end = start + line_ends(cell);
            if cell.ends_with(END) {
                bail!("the quote on line {start} is never closed\nhint: {LITERAL}");
            }
            if end > start && self.quotes.is_none() && self.holds_rows(record, index, width) {
                bail!(
                    "the quote on line {start} runs on to line {end}, over what look like rows\nhint: {LITERAL}; --quotes enclose reads those lines as one cell"
                );
            }
            start = end;
        }
        Ok(())
    }

    /// Whether a cell's lines would each be a row of the table, were its quotes ordinary characters.
    fn holds_rows(&self, record: &StringRecord, index: usize, width: usize) -> bool {
        let lines: Vec<&str> = record[index].split('\n').collect();
        let (before, after) = (index, record.len() - index - 1);
        let cells = |k: usize| {
            let outside = if k == 0 {
                before
            } else if k + 1 == lines.len() {
                after
            } else {
                0
            };
            outside + lines[k].split(self.delimiter).count()
        };
        let is_written = |k: &usize| *k == 0 || cells(*k) > 1 || !lines[*k].is_empty();
        let lengths: Vec<usize> = (0..lines.len()).filter(is_written).map(cells).collect();
        let full = lengths.iter().filter(|&&length| length == width).count();
        // An address with a comma on each line may fit too, but has none of the numbers that rows have.
        let pieces = record[index].split(['\n', self.delimiter]);
        let values = pieces.filter(|piece| is_value(piece.trim())).count();
        full >= 2
            && 2 * full > lengths.len()
            && values >= record.iter().filter(|cell| is_value(cell.trim())).count()
    }
}

pub(super) fn is_blank(record: &StringRecord) -> bool {
    record.iter().all(|cell| cell.trim().is_empty())
}
