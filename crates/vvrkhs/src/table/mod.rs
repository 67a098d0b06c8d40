//! Named columns of text, and how they become the numbers that estimators take.
//!
//! A [`Schema`] is learned from the training [`Table`] and stored with the model. It finds its columns in later tables by
//! name, reads categories and dates, and fills gaps, always as it did in training.
//!
//! ```
//! use vvrkhs::table::{Roles, Schema, Table, Warnings};
//!
//! let mut table = Table::new(["soil", "rain", "yield"])?;
//! for row in [["clay", "310", "4.1"], ["sand", "", "2.9"], ["clay", "280", "3.8"]] {
//!     table.push(row, None)?;
//! }
//! let mut warnings = Warnings::new();
//! let schema = Schema::learn(&table, &Roles::new().target("yield"), &mut warnings)?;
//! let x = schema.encode(&table, &mut warnings)?;
//! assert_eq!(schema.encoded_names(), ["soil=sand", "rain"]);
//! assert_eq!(x.row(1), [1.0, 295.0]);
//! # Ok::<(), vvrkhs::table::TableError>(())
//! ```

mod cell;
mod error;
mod input;
mod lookup;
mod observations;
mod roles;
mod schema;
mod warning;

pub use cell::DecimalMark;
pub use error::{Place, TableError};
pub use input::{Encoding, Input};
pub use observations::Observations;
pub use roles::Roles;
pub use schema::Schema;
pub use warning::Warnings;

#[doc(hidden)]
pub use cell::is_value;
pub(crate) use lookup::{Lookup, listed, natural_order, quoted};

pub(crate) use schema::Tasks;
use unicode_normalization::UnicodeNormalization;

type Result<T, E = TableError> = std::result::Result<T, E>;

/// The most columns that a table may have, and the most numbers that one row may be encoded as.
pub const MAX_COLUMNS: usize = 20_000;
/// The most categories that one input may have.
pub const MAX_CATEGORIES: usize = 1_000;
/// The most tasks that a task column may name.
pub const MAX_TASKS: usize = 4_096;
/// The most numbers that a table may be encoded as.
pub const MAX_CELLS: usize = 2_000_000_000;

/// Rows of text under named columns.
///
/// Names and cells lose their surrounding spaces, and accents are put in composed form (NFC).
#[derive(Clone, Debug)]
pub struct Table {
    names: Vec<String>,
    lookup: Lookup,
    columns: Vec<Texts>,
    lines: Vec<Option<u64>>,
    rows_cleared: usize,
    decimal_mark: DecimalMark,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let names: Vec<String> = names
            .into_iter()
            .take(MAX_COLUMNS + 1)
            .map(|name| name.as_ref().trim().nfc().collect())
            .collect();
        if names.len() > MAX_COLUMNS {
            return Err(TableError::invalid(format!(
                "the table has more than {MAX_COLUMNS} columns, the limit"
            )));
        }
        Ok(Self {
            lookup: Lookup::new(&names),
            columns: vec![Texts::default(); names.len()],
            names,
            lines: Vec::new(),
            rows_cleared: 0,
            decimal_mark: DecimalMark::Point,
        })
    }

    /// Sets how the table's numbers are written. The default is a decimal point.
    pub fn decimal_mark(mut self, mark: DecimalMark) -> Self {
        self.decimal_mark = mark;
        self
    }

    /// Adds a row, one cell for each column. Errors about the row will cite `line`, its line in a file.
    pub fn push<Cells>(&mut self, cells: Cells, line: Option<u64>) -> Result<()>
    where
        Cells: IntoIterator<Item: AsRef<str>, IntoIter: ExactSizeIterator>,
    {
        let cells = cells.into_iter();
        if cells.len() != self.names.len() {
            let place = Place { row: self.rows_cleared + self.rows() + 1, line };
            return Err(TableError::RowLength {
                place,
                cells: cells.len(),
                columns: self.names.len(),
            });
        }
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell.as_ref()));
        self.lines.push(line);
        Ok(())
    }

    /// Drops the rows to make room for the next batch, whose rows are numbered on from these.
    pub fn clear(&mut self) {
        self.rows_cleared += self.rows();
        self.lines.clear();
        self.columns.fill(Texts::default());
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The columns' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The cells of the column with this name. Letter case matters only where it tells two columns apart.
    pub fn cells<'a>(&'a self, name: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
        let column = self.column(name)?;
        Ok((0..self.rows()).map(move |row| column.text(row)))
    }

    /// Where the row with this index is, for messages. Panics if there is none.
    pub fn place(&self, row: usize) -> Place {
        Place { row: self.rows_cleared + row + 1, line: self.lines[row] }
    }

    fn column(&self, name: &str) -> Result<Column<'_>> {
        match self.lookup.find(name) {
            [index] => Ok(Column { table: self, index: *index }),
            [] => {
                Err(TableError::NoSuchColumn { name: name.to_owned(), columns: self.names.clone() })
            }
            [first, second, ..] => Err(TableError::invalid(format!(
                "columns {} and {} are both named {}: rename one",
                first + 1,
                second + 1,
                quoted(name)
            ))),
        }
    }
}

/// Many short strings in one allocation.
#[derive(Clone, Debug, Default)]
struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    fn push(&mut self, text: &str) {
        if text.is_ascii() {
            self.joined.push_str(text.trim());
        } else {
            self.joined.extend(text.trim().nfc());
        }
        self.ends.push(self.joined.len());
    }
}

#[derive(Clone, Copy)]
struct Column<'a> {
    table: &'a Table,
    index: usize,
}

impl<'a> Column<'a> {
    fn name(self) -> &'a str {
        &self.table.names[self.index]
    }

    fn text(self, row: usize) -> &'a str {
        let Texts { joined, ends } = &self.table.columns[self.index];
        &joined[row.checked_sub(1).map_or(0, |before| ends[before])..ends[row]]
    }

    /// The cell's number, or `None` if it is missing.
    fn number(self, row: usize) -> Result<Option<f64>> {
        let text = self.text(row);
        match self.table.decimal_mark.parse(text) {
            Some(number) if number.is_finite() => Ok(Some(number)),
            _ if cell::is_missing(text) => Ok(None),
            Some(_) => Err(self.refuse(row, "is not a finite number")),
            None => Err(TableError::NotANumber {
                place: self.table.place(row),
                column: self.name().to_owned(),
                text: text.to_owned(),
                mark: self.table.decimal_mark,
            }),
        }
    }

    /// The cell's date in days since 1970, or `None` if it is missing.
    fn date(self, row: usize) -> Result<Option<f64>> {
        let text = self.text(row);
        if cell::is_missing(text) {
            return Ok(None);
        }
        let rule = "is not an ISO date such as 2024-01-31 or 2024-01-31T14:30:00";
        cell::days_since_1970(text).map(Some).ok_or_else(|| self.refuse(row, rule))
    }

    fn refuse(self, row: usize, rule: &str) -> TableError {
        let problem = match self.text(row) {
            "" => format!("the empty cell {rule}"),
            text => format!("{} {rule}", quoted(text)),
        };
        TableError::Cell { place: self.table.place(row), column: self.name().to_owned(), problem }
    }
}
