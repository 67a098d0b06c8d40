//! Rows from a Parquet file, or from a folder of them.

mod values;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};
use parquet::column::reader::ColumnReader;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;
use vvrkhs::table::{Column, Table};

use super::Source;
use crate::console::Console;
use values::Values;

/// The most rows that are decoded in one step.
const STEP: usize = 1 << 16;

/// The lock only lets a reader be shared: the column readers are not `Sync`.
pub(super) struct Parquet(Mutex<Cursor>);

struct Cursor {
    folder: PathBuf,
    waiting: VecDeque<PathBuf>,
    part: Part,
    names: Vec<String>,
    rows_read: u64,
}

/// One open file.
struct Part {
    path: PathBuf,
    file: SerializedFileReader<File>,
    /// The columns of plain values, each with its index in the file, in the table's order.
    columns: Vec<(usize, ColumnDescPtr)>,
    /// The columns that the folders above give, as `name=value`.
    keys: Vec<(String, String)>,
    next_group: usize,
    readers: Vec<ColumnReader>,
    rows_left: usize,
}

impl Parquet {
    pub(super) fn file(path: &Path, name: &str, console: &Console) -> Result<(Self, Table)> {
        Self::open(path, [path.into()].into(), name, console)
    }

    pub(super) fn folder(path: &Path, name: &str, console: &Console) -> Result<(Self, Table)> {
        let mut files = Vec::new();
        list(path, &mut files)?;
        files.sort();
        Self::open(path, files.into(), name, console)
    }

    fn open(
        folder: &Path,
        mut waiting: VecDeque<PathBuf>,
        name: &str,
        console: &Console,
    ) -> Result<(Self, Table)> {
        let first = waiting.pop_front().context("the folder holds no .parquet file")?;
        let part = Part::open(folder, first)?;
        let schema = part.file.metadata().file_metadata().schema_descr();
        for field in schema.root_schema().get_fields() {
            if !part.columns.iter().any(|(_, column)| column.name() == field.name())
                && !is_index(field.name())
            {
                let column = field.name();
                console.warn(format!(
                    "{name}: left out column `{column}`, whose cells are lists or records"
                ));
            }
        }
        let names = part.names();
        let table = Table::new(&names)?;
        Ok((
            Self(Mutex::new(Cursor { folder: folder.into(), waiting, part, names, rows_read: 0 })),
            table,
        ))
    }
}

impl Source for Parquet {
    fn fill(&mut self, table: &mut Table, rows: usize, console: &Console) -> Result<()> {
        let cursor = self.0.get_mut().expect("the lock is never taken");
        Ok(table.refill(guarded(|| cursor.read(rows, console))?)?)
    }
}

impl Cursor {
    fn read(&mut self, mut rows: usize, console: &Console) -> Result<Vec<Column>> {
        let mut columns: Vec<Values> = self.names.iter().map(|_| Values::Nothing).collect();
        while rows > 0 && self.advance()? {
            let (part, count) = (&mut self.part, rows.min(STEP));
            let count = count.min(part.rows_left);
            part.read(count, &mut columns)
                .map_err(|error| in_file(&self.folder, &part.path, error))?;
            rows -= count;
            self.rows_read += count as u64;
            console.step("reading row", self.rows_read, None);
        }
        Ok(columns.into_iter().map(Values::into_column).collect())
    }

    /// Moves on to where there are rows, if there are any more.
    fn advance(&mut self) -> Result<bool> {
        while self.part.rows_left == 0 {
            if self.part.next_group < self.part.file.num_row_groups() {
                self.part.start_group()?;
                continue;
            }
            let Some(path) = self.waiting.pop_front() else { return Ok(false) };
            let mut part = Part::open(&self.folder, path)?;
            part.columns.sort_by_key(|(_, column)| {
                self.names.iter().position(|name| name == column.name())
            });
            ensure!(
                part.names() == self.names,
                "{} has the columns {}, but the first file has {}",
                part.path.display(),
                part.names().join(", "),
                self.names.join(", ")
            );
            self.part = part;
        }
        Ok(true)
    }
}

impl Part {
    fn open(folder: &Path, path: PathBuf) -> Result<Self> {
        let file = guarded(|| Ok(SerializedFileReader::new(File::open(&path)?)?))
            .map_err(|error| in_file(folder, &path, error))?;
        let schema = file.metadata().file_metadata().schema_descr();
        let is_plain = |column: &ColumnDescPtr| {
            column.max_rep_level() == 0
                && column.path().parts().len() == 1
                && !is_index(column.name())
        };
        let columns: Vec<_> = schema
            .columns()
            .iter()
            .cloned()
            .enumerate()
            .filter(|(_, column)| is_plain(column))
            .collect();
        let above = path.strip_prefix(folder)?.parent().into_iter().flatten();
        let keys = above
            .filter_map(|name| name.to_str()?.split_once('='))
            .filter(|(name, _)| columns.iter().all(|(_, column)| column.name() != *name))
            .map(|(name, value)| (name.into(), value.replace("__HIVE_DEFAULT_PARTITION__", "")))
            .collect();
        Ok(Self { path, file, columns, keys, next_group: 0, readers: Vec::new(), rows_left: 0 })
    }

    fn names(&self) -> Vec<String> {
        let stored = self.columns.iter().map(|(_, column)| column.name().to_owned());
        stored.chain(self.keys.iter().map(|(name, _)| name.clone())).collect()
    }

    fn start_group(&mut self) -> Result<()> {
        let group = self.file.get_row_group(self.next_group)?;
        let readers = self.columns.iter().map(|(index, _)| group.get_column_reader(*index));
        self.readers = readers.collect::<Result<_, _>>()?;
        self.rows_left = group.metadata().num_rows().try_into()?;
        self.next_group += 1;
        Ok(())
    }

    fn read(&mut self, rows: usize, into: &mut [Values]) -> Result<()> {
        let (stored, keyed) = into.split_at_mut(self.columns.len());
        for (((_, column), reader), values) in
            self.columns.iter().zip(&mut self.readers).zip(stored)
        {
            let read = Values::read(reader, column, rows).and_then(|more| values.append(more));
            read.with_context(|| format!("column `{}`", column.name()))?;
        }
        for ((_, value), values) in self.keys.iter().zip(keyed) {
            values.append(Values::Texts(vec![value.clone(); rows]))?;
        }
        self.rows_left -= rows;
        Ok(())
    }
}

/// pandas and Dask store an index that has no name under one of their own.
fn is_index(name: &str) -> bool {
    name.starts_with("__index_level_") || name == "__null_dask_index__"
}

/// Names the file, if it is one of several.
fn in_file(folder: &Path, path: &Path, error: anyhow::Error) -> anyhow::Error {
    if folder == path { error } else { error.context(path.display().to_string()) }
}

/// The decoders panic on some damaged files.
fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    panic::set_hook(hook);
    result.unwrap_or_else(|_| Err(anyhow!("the Parquet data are damaged")))
}

/// Names that start with `.` or `_` are, by convention, not part of the table.
fn list(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.starts_with(['.', '_']) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            list(&entry.path(), files)?;
        } else if [".parquet", ".parq", ".pq"].iter().any(|ending| name.ends_with(ending)) {
            files.push(entry.path());
        }
    }
    Ok(())
}
