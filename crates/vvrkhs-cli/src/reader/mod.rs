//! Reads a table, whole or in batches, from text as people save it or from Parquet or Feather.

mod arrow;
mod hints;
mod layout;
mod lines;
mod origin;
mod records;
mod text;

use anyhow::{Context, Result};
use vvrkhs::table::{Table, TableError, Warnings};

use crate::console::Console;
pub(crate) use origin::Origin;

/// Where a table's rows come from.
trait Source: Send + Sync {
    /// Replaces the table's rows with the next ones, up to `rows` of them.
    fn fill(&mut self, table: &mut Table, rows: usize, console: &Console) -> Result<()>;
}

/// A table that is at hand comes as one batch.
impl Source for Option<Table> {
    fn fill(&mut self, table: &mut Table, _: usize, _: &Console) -> Result<()> {
        match self.take() {
            Some(whole) => *table = whole,
            None => table.clear(),
        }
        Ok(())
    }
}

/// What becomes of a record whose cells are all empty.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blanks {
    Skip,
    /// For answers that must line up with the records.
    Keep,
}

/// An open data file, and the rows last read from it.
pub(crate) struct Reader {
    name: String,
    source: Box<dyn Source>,
    table: Table,
}

impl Reader {
    pub(crate) fn open(origin: &Origin, blanks: Blanks, console: &Console) -> Result<Self> {
        let name = origin.name();
        let (source, mut table) = origin.open(blanks, console).with_context(|| name.clone())?;
        if let Some(mark) = origin.dialect.decimal {
            table = table.decimal_mark(mark.into());
        }
        if let Some(order) = origin.dialect.dates {
            table = table.date_order(order.into());
        }
        Ok(Self { name, source, table })
    }

    pub(crate) fn of_table(name: &str, table: Table) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            table: Table::new(table.names())?,
            source: Box::new(Some(table)),
        })
    }

    /// Opens the file and reads all its rows.
    pub(crate) fn whole(origin: &Origin, console: &Console) -> Result<Self> {
        let mut reader = Self::open(origin, Blanks::Skip, console)?;
        reader.read(usize::MAX, console)?;
        reader.warn_of_total(console);
        Ok(reader)
    }

    /// Replaces the table's rows with the next ones, up to `rows` of them.
    pub(crate) fn read(&mut self, rows: usize, console: &Console) -> Result<()> {
        let filled = self.source.fill(&mut self.table, rows, console);
        filled.map_err(|error| match error.downcast() {
            Ok(error) => self.blame(error),
            Err(error) => error.context(self.name.clone()),
        })
    }

    /// Runs a conversion of the table, and reports its warnings and errors under the file's name.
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
        let remedy = hints::remedy(&self.table, &error);
        let hint = remedy.map_or(String::new(), |remedy| format!("\nhint: {remedy}"));
        anyhow::anyhow!("{}: {error}{hint}", self.name)
    }

    /// The columns that an option lists. It was split at commas, which a name may itself contain.
    pub(crate) fn columns_named(&self, mut pieces: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        while !pieces.is_empty() {
            let is_column =
                |count: &usize| !self.table.positions(&pieces[..*count].join(",")).is_empty();
            let count =
                if is_column(&1) { 1 } else { (2..=pieces.len()).find(is_column).unwrap_or(1) };
            names.push(pieces[..count].join(","));
            pieces = &pieces[count..];
        }
        names
    }

    /// Warns of a word like "Total" in the first column, which the last row alone has.
    pub(crate) fn warn_of_total(&self, console: &Console) {
        const WORDS: [&str; 4] = ["total", "totals", "grand total", "sum"];
        let Some(Ok(cells)) = self.table.names().first().map(|name| self.table.cells(name)) else {
            return;
        };
        let is_total = |cell: &str| WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word));
        if let Some((row, word)) = cells.enumerate().find(|(_, cell)| is_total(cell))
            && row + 1 == self.table.rows()
        {
            let name = &self.name;
            console.warn(format!(
                "{name}: the last row says `{word}`; remove it if it sums up the others"
            ));
        }
    }
}
