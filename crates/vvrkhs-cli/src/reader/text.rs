//! Rows from delimited text.

use std::io::{BufRead, BufReader, Cursor, Read};

use anyhow::Result;
use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use vvrkhs::table::Table;

use super::layout::Layout;
use super::lines::LineFeeds;
use super::origin::Bytes;
use super::records::{Records, is_blank};
use super::{Blanks, Source};
use crate::arguments::Dialect;
use crate::console::Console;

/// The layout is worked out from this many lines, or fewer if they pass this many bytes.
const SAMPLE: (usize, usize) = (1000, 1 << 20);

pub(super) struct Text {
    records: Records<Bytes>,
    /// The last line that is not data.
    heading_end: u64,
    blanks: Blanks,
    has_met_blank: bool,
}

impl Text {
    pub(super) fn open(
        bytes: Bytes,
        dialect: &Dialect,
        blanks: Blanks,
        name: &str,
        console: &Console,
    ) -> Result<(Self, Table)> {
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(dialect.encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        let (mut text, mut sample) = (BufReader::new(LineFeeds::new(decoded)), Vec::new());
        for _ in 0..SAMPLE.0 {
            if sample.len() > SAMPLE.1 || text.read_until(b'\n', &mut sample)? == 0 {
                break;
            }
        }
        let Layout { delimiter, names, header_line, has_title, units_line } =
            Layout::detect(&sample, dialect)?;
        if has_title {
            let remedy = "--skip N passes over N lines instead";
            console.warn(format!("{name}: took line {header_line} for the header; {remedy}"));
        }
        if let Some(line) = units_line {
            console.warn(format!(
                "{name}: took line {line} for the columns' units, and passed over it"
            ));
        }
        let whole: Bytes = Box::new(Cursor::new(sample).chain(text));
        let records = Records::new(whole, delimiter, dialect.quotes);
        let text = Self {
            records,
            heading_end: units_line.unwrap_or(header_line),
            blanks,
            has_met_blank: false,
        };
        Ok((text, Table::new(names)?.delimiter(delimiter)))
    }
}

impl Source for Text {
    fn fill(&mut self, table: &mut Table, rows: usize, console: &Console) -> Result<()> {
        table.clear();
        let (mut record, width) = (StringRecord::new(), table.names().len());
        while table.rows() < rows {
            let Some(line) = self.records.next_after(self.heading_end, &mut record)? else { break };
            if line % 50_000 == 0 {
                console.step("reading line", line, None);
            }
            self.records.check_quotes(&record, line, width)?;
            // A line of spaces is no record, in a table of several columns.
            if is_blank(&record) && (self.blanks == Blanks::Skip || record.len() < width) {
                continue;
            }
            if is_blank(&record) && !std::mem::replace(&mut self.has_met_blank, true) {
                console.warn(format!(
                    "the cells of line {line} are all empty; every such record gets an answer too"
                ));
            }
            // A delimiter at the end of a line adds no cell.
            let used = |length: &usize| *length <= width || !record[length - 1].trim().is_empty();
            let length = (0..=record.len()).rfind(used).unwrap_or(0);
            table.push((0..length).map(|index| &record[index]), Some(line))?;
        }
        Ok(())
    }
}
