//! Rows from Parquet and Feather files, and from folders of them. All arrive as Arrow's record batches.

mod file;
mod folder;
mod former;
mod parquet;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use arrow_array::RecordBatch;
use vvrkhs::table::{Column, Purpose, Table, Warnings};

use super::Source;
use crate::console::Console;
pub(super) use file::Format;
use file::{Batches, guarded};
pub(super) use former::Former;

/// The lock only lets a reader be shared: Arrow's readers are not `Sync`.
pub(super) struct Arrow(Mutex<Cursor>);

struct Cursor {
    names: Vec<String>,
    parts: VecDeque<Part>,
    /// The rest of the first part, once it is open, and the rest of its latest batch.
    batches: Option<Batches>,
    pending: Option<RecordBatch>,
    former: Option<Former>,
    rows_read: u64,
}

/// One file.
struct Part {
    path: PathBuf,
    format: Format,
    /// Its path within the folder, if it is one of several.
    label: Option<String>,
    /// The columns that the folders above give, as `name=value`.
    keys: Vec<(String, String)>,
}

impl Arrow {
    pub(super) fn file(
        path: &Path,
        format: Format,
        former: Option<Former>,
        warnings: &mut Warnings,
    ) -> Result<(Self, Table)> {
        let part = Part { path: path.into(), format, label: None, keys: Vec::new() };
        Self::open(vec![part], former, warnings)
    }

    pub(super) fn folder(
        path: &Path,
        former: Option<Former>,
        warnings: &mut Warnings,
    ) -> Result<(Self, Table)> {
        let mut parts = Vec::new();
        for (file, format) in folder::files(path, warnings)? {
            let within = file.strip_prefix(path)?;
            let keys = folder::keys(within, former.as_ref());
            parts.push(Part {
                label: Some(within.display().to_string()),
                keys,
                path: file,
                format,
            });
        }
        ensure!(!parts.is_empty(), "the folder holds no Parquet or Feather file");
        Self::open(parts, former, warnings)
    }

    /// The table has every column that any part has, in the order of meeting them.
    fn open(
        parts: Vec<Part>,
        former: Option<Former>,
        warnings: &mut Warnings,
    ) -> Result<(Self, Table)> {
        let (mut columns, mut counts) = (Vec::new(), HashMap::new());
        for part in &parts {
            for (name, purpose) in part.blame(part.columns())? {
                let count = counts.entry(name.clone()).or_insert(0);
                *count += 1;
                if *count == 1 && purpose.is_read(&name, warnings) {
                    columns.push((name, purpose));
                }
            }
        }
        let names = Vec::from_iter(columns.iter().map(|(name, _)| name.clone()));
        let mut table = Table::new(&names)?;
        for (index, (name, purpose)) in columns.iter().enumerate() {
            purpose.mark(&mut table, index);
            if let (has, all) = (counts[name], parts.len())
                && has < all
            {
                warnings.remark(name, format!("is in {has} of {all} files, and empty in the rest"));
                table.set_aside(index, "is not in every file");
            }
        }
        // The first part is opened at once, since a pipe's copy is about to be deleted.
        let batches = Some(parts[0].batches(former.is_some())?);
        let parts = parts.into();
        let cursor = Cursor { names, parts, batches, pending: None, former, rows_read: 0 };
        Ok((Self(Mutex::new(cursor)), table))
    }
}

impl Source for Arrow {
    fn fill(&mut self, table: &mut Table, mut rows: usize, console: &Console) -> Result<()> {
        let cursor = self.0.get_mut().expect("the lock is never taken");
        let mut columns = vec![Column::numbers([]); cursor.names.len()];
        while rows > 0
            && let Some(batch) = cursor.next(rows)?
        {
            cursor.parts[0].blame(guarded(|| cursor.append(&batch, &mut columns)))?;
            rows -= batch.num_rows();
            cursor.rows_read += batch.num_rows() as u64;
            console.step("reading row", cursor.rows_read, None);
        }
        Ok(table.refill(columns)?)
    }
}

impl Cursor {
    /// Up to so many rows. They are of the part that is then the first.
    fn next(&mut self, rows: usize) -> Result<Option<RecordBatch>> {
        while let Some(part) = self.parts.front() {
            if let Some(batch) = self.pending.take().filter(|batch| batch.num_rows() > 0) {
                let taken = rows.min(batch.num_rows());
                self.pending = Some(batch.slice(taken, batch.num_rows() - taken));
                return Ok(Some(batch.slice(0, taken)));
            }
            let batches = match &mut self.batches {
                Some(batches) => batches,
                closed => closed.insert(part.batches(self.former.is_some())?),
            };
            self.pending = part.blame(guarded(|| batches.next().transpose()))?;
            if self.pending.is_none() {
                self.batches = None;
                self.parts.pop_front();
            }
        }
        Ok(None)
    }

    fn append(&self, batch: &RecordBatch, columns: &mut [Column]) -> Result<()> {
        let fields = batch.schema_ref().fields().iter().zip(batch.columns());
        let stored: HashMap<_, _> = fields.map(|column| (column.0.name(), column)).collect();
        for (name, column) in self.names.iter().zip(columns) {
            let key = self.parts[0].keys.iter().find(|(key, _)| key == name);
            let more = match (stored.get(name), key) {
                (Some((field, cells)), _) if self.former.is_some() => former::read(field, cells)?,
                (Some((field, cells)), _) => Column::from_arrow(field, [cells.as_ref()])?,
                (None, Some((_, key))) => Column::texts(std::iter::repeat_n(key, batch.num_rows())),
                (None, None) => Column::numbers(vec![f64::NAN; batch.num_rows()]),
            };
            ensure!(column.append(more), "column `{name}` has another type than in earlier files");
        }
        Ok(())
    }
}

impl Part {
    fn batches(&self, is_bare: bool) -> Result<Batches> {
        Ok(self.blame(self.format.open(&self.path, is_bare))?.1)
    }

    fn columns(&self) -> Result<Vec<(String, Purpose)>> {
        let (schema, _) = self.format.open(&self.path, false)?;
        let (names, mut seen) = (schema.fields().iter().map(|field| field.name()), HashSet::new());
        if let Some(name) = names.clone().find(|name| !seen.insert(*name)) {
            bail!("two columns are named `{name}`: rename one");
        }
        let keys = self.keys.iter().map(|(name, _)| name).filter(|name| seen.insert(*name));
        let keys = keys.map(|name| (name.clone(), Purpose::Data));
        Ok(names.cloned().zip(Purpose::of_each(&schema)).chain(keys).collect())
    }

    /// Names the file in an error, if it is one of several.
    fn blame<T>(&self, result: Result<T>) -> Result<T> {
        match &self.label {
            Some(label) => result.with_context(|| label.clone()),
            None => result,
        }
    }
}
