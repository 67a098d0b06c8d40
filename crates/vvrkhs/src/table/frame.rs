//! The table itself.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::column::{Cells, Texts};
use super::lookup::Lookup;
use super::notation::{Clues, Dialect};
use super::written::Quantity;
use super::{Column, DateOrder, DecimalMark, Place, Result, TableError, quoted};
use super::{MAX_COLUMNS, MAX_TEXT_BYTES};

/// Rows under named columns, which hold text or are typed.
///
/// Names and texts lose their surrounding spaces, and accents are put in composed form (NFC).
#[derive(Clone, Debug)]
pub struct Table {
    names: Vec<String>,
    lookup: Lookup,
    columns: Vec<Held>,
    rows: usize,
    /// The line of each row in its file, or nothing if the rows came as columns.
    lines: Vec<Option<u64>>,
    rows_before: usize,
    pub(super) dialect: Dialect,
}

#[derive(Clone, Debug)]
struct Held {
    cells: Cells,
    /// Typed cells as text, once somebody asks.
    shown: OnceLock<Texts>,
    /// How the cells are written, as numbers and as dates.
    clues: [OnceLock<Clues>; 2],
    /// The first batch that showed this speaks for all later ones.
    earlier_clues: [Option<Clues>; 2],
    /// Why the column is no input, unless it is given a role.
    aside: Option<String>,
}

impl Held {
    fn replace(&mut self, cells: Cells) {
        (self.cells, self.shown) = (cells, OnceLock::new());
        for (earlier, clues) in self.earlier_clues.iter_mut().zip(&mut self.clues) {
            *earlier = earlier.take().or(clues.take().filter(|clues| !clues.is_silent()));
        }
    }
}

impl Table {
    /// A table with these columns and no rows, to [`push`](Self::push) text into.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let names: Texts = names.into_iter().take(MAX_COLUMNS + 1).collect();
        if names.len() > MAX_COLUMNS {
            return Err(TableError::invalid(format!(
                "the table has more than {MAX_COLUMNS} columns, the limit"
            )));
        }
        let names: Vec<String> = names.iter().map(Into::into).collect();
        let cells = Cells::Texts(Texts::default());
        let empty = Held {
            cells,
            shown: OnceLock::new(),
            clues: Default::default(),
            earlier_clues: [None, None],
            aside: None,
        };
        Ok(Self {
            lookup: Lookup::new(&names),
            columns: vec![empty; names.len()],
            names,
            rows: 0,
            lines: Vec::new(),
            rows_before: 0,
            dialect: Dialect::default(),
        })
    }

    /// A table of these named columns, which must be equally long.
    pub fn from_columns(
        columns: impl IntoIterator<Item = (impl AsRef<str>, Column)>,
    ) -> Result<Self> {
        let (names, columns): (Vec<_>, _) = columns.into_iter().take(MAX_COLUMNS + 1).unzip();
        let mut table = Self::new(names)?;
        table.refill(columns)?;
        Ok(table)
    }

    /// Sets how the table's numbers are written. By default each column's cells tell.
    pub fn decimal_mark(mut self, mark: DecimalMark) -> Self {
        self.dialect.numbers = Some(mark.into());
        self
    }

    /// Sets how to read dates such as `01/02/2024`. By default each column's cells tell.
    pub fn date_order(mut self, order: DateOrder) -> Self {
        self.dialect.dates = Some(order.into());
        self
    }

    /// Says what parted the cells in the file, which hints at its decimal mark.
    #[doc(hidden)]
    pub fn delimiter(mut self, delimiter: u8) -> Self {
        self.dialect.delimiter = Some(delimiter);
        self
    }

    /// Makes this a part of a larger table, after so many rows of it. Messages count from the start of that.
    #[doc(hidden)]
    pub fn after(mut self, rows_before: usize) -> Self {
        self.rows_before = rows_before;
        self
    }

    /// Keeps a column from being an input, unless it is given a role. The `reason` follows its name in a warning.
    #[doc(hidden)]
    pub fn set_aside(&mut self, index: usize, reason: &str) {
        self.columns[index].aside = Some(reason.into());
    }

    /// Adds a row of text, one cell for each column. Errors about the row will cite `line`, its line in a file.
    pub fn push<Row>(&mut self, cells: Row, line: Option<u64>) -> Result<()>
    where
        Row: IntoIterator<Item: AsRef<str>, IntoIter: ExactSizeIterator>,
    {
        let cells = cells.into_iter();
        if cells.len() != self.names.len() {
            let place = Place { row: self.rows_before + self.rows + 1, line };
            let columns = self.names.len();
            return Err(TableError::RowLength { place, cells: cells.len(), columns });
        }
        if !self.columns.iter().all(|column| matches!(column.cells, Cells::Texts(_))) {
            return Err(TableError::invalid("a row of text cannot be added to typed columns"));
        }
        for (column, cell) in self.columns.iter_mut().zip(cells) {
            if let Cells::Texts(texts) = &mut column.cells {
                texts.push(cell.as_ref());
            }
            column.clues = Default::default();
        }
        self.lines.resize(self.rows, None);
        self.lines.push(line);
        self.rows += 1;
        Ok(())
    }

    /// Drops the rows to make room for the next batch, whose rows are numbered on from these.
    pub fn clear(&mut self) {
        self.rows_before += std::mem::take(&mut self.rows);
        self.lines.clear();
        self.columns.iter_mut().for_each(|column| column.replace(Cells::Texts(Texts::default())));
    }

    /// Replaces the rows with the next batch, given as one column for each name.
    #[doc(hidden)]
    pub fn refill(&mut self, columns: Vec<Column>) -> Result<()> {
        assert_eq!(columns.len(), self.names.len(), "one column for each name");
        let rows = columns.first().map_or(0, |column| column.0.len());
        if let Some(odd) = columns.iter().position(|column| column.0.len() != rows) {
            let [first, name] = [0, odd].map(|index| quoted(&self.names[index]));
            let problem = format!("has {} rows, but {first} has {rows}", columns[odd].0.len());
            return Err(TableError::invalid(format!("column {name} {problem}")));
        }
        self.clear();
        self.columns.iter_mut().zip(columns).for_each(|(held, column)| held.replace(column.0));
        self.rows = rows;
        Ok(())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The cells of the column with this name, as text. Letter case matters only where it tells two columns apart.
    pub fn cells<'a>(&'a self, name: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
        let Held { cells, shown, .. } = &self.columns[self.field(name)?.index];
        let texts = match cells {
            Cells::Texts(texts) => texts,
            typed => shown.get_or_init(|| (0..self.rows).map(|row| typed.text(row)).collect()),
        };
        Ok((0..self.rows).map(|row| texts.get(row)))
    }

    /// The indices of the columns that go by this name.
    #[doc(hidden)]
    pub fn positions(&self, name: &str) -> &[usize] {
        self.lookup.find(name)
    }

    /// Where the row with this index is, for messages. Panics if there is none.
    pub fn place(&self, row: usize) -> Place {
        assert!(row < self.rows, "the table has no row with the index {row}");
        Place { row: self.rows_before + row + 1, line: self.lines.get(row).copied().flatten() }
    }

    /// The index of the one column that goes by this name.
    #[doc(hidden)]
    pub fn position(&self, name: &str) -> Result<usize> {
        Ok(self.field(name)?.index)
    }

    pub(super) fn field(&self, name: &str) -> Result<Field<'_>> {
        match self.positions(name) {
            [index] => Ok(Field { table: self, index: *index }),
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

    pub(super) fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        (0..self.names.len()).map(|index| Field { table: self, index })
    }
}

/// A column in its table.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) table: &'a Table,
    pub(super) index: usize,
}

impl<'a> Field<'a> {
    pub(super) fn name(self) -> &'a str {
        &self.table.names[self.index]
    }

    pub(super) fn cells(self) -> &'a Cells {
        &self.table.columns[self.index].cells
    }

    pub(super) fn text(self, row: usize) -> Cow<'a, str> {
        self.cells().text(row)
    }

    /// Whether the cell has no value, where `is_mark` knows the texts that say so.
    pub(super) fn lacks(self, row: usize, is_mark: fn(&str) -> bool) -> bool {
        self.cells().lacks(row, is_mark)
    }

    pub(super) fn reason_aside(self) -> Option<&'a str> {
        self.table.columns[self.index].aside.as_deref()
    }

    /// Refuses a cell that is too long for a text.
    pub(super) fn check_length(self, row: usize) -> Result<()> {
        if self.cells().written(row).is_some_and(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(self.refuse(row, &format!("has over {MAX_TEXT_BYTES} bytes, the limit")));
        }
        Ok(())
    }

    /// What this batch alone shows of how the column is written.
    pub(super) fn own_clues(self, quantity: Quantity) -> &'a Clues {
        let texts = (0..self.table.rows).map_while(|row| self.cells().written(row));
        let known = &self.table.columns[self.index].clues[quantity as usize];
        known.get_or_init(|| Clues::among(texts, quantity, |row| self.table.place(row)))
    }

    /// What this batch or an earlier one shows of how the column is written.
    pub(super) fn clues(self, quantity: Quantity) -> &'a Clues {
        let earlier = self.table.columns[self.index].earlier_clues[quantity as usize].as_ref();
        earlier.unwrap_or_else(|| self.own_clues(quantity))
    }

    pub(super) fn refuse(self, row: usize, rule: &str) -> TableError {
        let problem = match &*self.text(row) {
            "" => format!("the empty cell {rule}"),
            text => format!("{} {rule}", quoted(text)),
        };
        TableError::Cell { place: self.table.place(row), column: self.name().to_owned(), problem }
    }
}
