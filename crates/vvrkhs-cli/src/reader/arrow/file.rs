//! One file's record batches.

use std::fs::File;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use anyhow::{Result, anyhow};
use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::SchemaRef;

pub(super) type Batches = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;

#[derive(Clone, Copy)]
pub(in crate::reader) enum Format {
    Parquet,
    /// Arrow's own file.
    Feather,
    /// The same without an index of its batches.
    Stream,
}

impl Format {
    /// That of a file which starts with these bytes.
    pub(in crate::reader) fn of(start: &[u8]) -> Option<Self> {
        match start {
            [b'P', b'A', b'R', b'1', ..] => Some(Self::Parquet),
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => Some(Self::Feather),
            [0xff, 0xff, 0xff, 0xff, ..] => Some(Self::Stream),
            _ => None,
        }
    }

    /// The file's schema and rows. With `is_bare`, Parquet's own types are used, and Arrow's metadata is ignored.
    pub(super) fn open(self, path: &Path, is_bare: bool) -> Result<(SchemaRef, Batches)> {
        fn boxed(reader: impl RecordBatchReader + Send + 'static) -> (SchemaRef, Batches) {
            (reader.schema(), Box::new(reader.map(|batch| Ok(batch?))))
        }
        let file = File::open(path)?;
        guarded(|| match self {
            Self::Parquet => super::parquet::open(file, is_bare),
            Self::Feather => Ok(boxed(FileReader::try_new_buffered(file, None)?)),
            Self::Stream => Ok(boxed(StreamReader::try_new_buffered(file, None)?)),
        })
    }
}

/// The decoders panic on some damaged files.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    panic::set_hook(hook);
    result.unwrap_or_else(|_| Err(anyhow!("the file is damaged")))
}
