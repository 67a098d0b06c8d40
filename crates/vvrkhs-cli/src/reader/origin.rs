//! From a path to its rows: a file, a folder or standard input, in whichever format it holds.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use flate2::read::MultiGzDecoder;
use tempfile::{NamedTempFile, TempPath};
use vvrkhs::table::Table;

use super::parquet::Parquet;
use super::text::Text;
use super::{Blanks, Source};
use crate::arguments::{DataFile, Dialect, is_standard_stream};
use crate::console::Console;

pub(super) type Bytes = Box<dyn Read + Send + Sync>;

/// A table's place, and what the options say of how it is written.
pub(crate) struct Origin {
    path: PathBuf,
    /// Of a pipe, which could not be read again.
    copy: Option<TempPath>,
    pub(super) dialect: Dialect,
}

impl Origin {
    pub(crate) fn new(file: &DataFile) -> Self {
        Self { path: file.data.clone(), copy: None, dialect: file.dialect.clone() }
    }

    /// One that can be read more than once.
    pub(crate) fn repeatable(file: &DataFile) -> Result<Self> {
        let mut origin = Self::new(file);
        if origin.is_pipe() {
            let copy = bytes(&origin.path).map_err(Into::into).and_then(copied);
            origin.copy = Some(copy.with_context(|| origin.name())?);
        }
        Ok(origin)
    }

    pub(super) fn name(&self) -> String {
        if is_standard_stream(&self.path) {
            "standard input".into()
        } else {
            self.path.display().to_string()
        }
    }

    fn is_pipe(&self) -> bool {
        let is_stored = self.path.is_file() || self.path.is_dir();
        self.copy.is_none() && (is_standard_stream(&self.path) || !is_stored)
    }

    pub(super) fn open(
        &self,
        blanks: Blanks,
        console: &Console,
    ) -> Result<(Box<dyn Source>, Table)> {
        fn boxed((source, table): (impl Source + 'static, Table)) -> (Box<dyn Source>, Table) {
            (Box::new(source), table)
        }
        let (path, name) = (self.copy.as_deref().unwrap_or(&self.path), self.name());
        if path.is_dir() && !self.is_pipe() {
            return Parquet::folder(path, &name, console).map(boxed);
        }
        let (mut bytes, mut signature) = (bytes(path)?, Vec::new());
        bytes.by_ref().take(4).read_to_end(&mut signature)?;
        let bytes: Bytes = Box::new(Cursor::new(signature.clone()).chain(bytes));
        let text = |bytes| Text::open(bytes, &self.dialect, blanks, &name, console).map(boxed);
        match &signature[..] {
            b"PAR1" if self.is_pipe() => Parquet::file(&copied(bytes)?, &name, console).map(boxed),
            b"PAR1" => Parquet::file(path, &name, console).map(boxed),
            [0x1f, 0x8b, ..] => text(Box::new(MultiGzDecoder::new(bytes))),
            b"PK\x03\x04" | b"\xd0\xcf\x11\xe0" => bail!(
                "this is an Excel workbook or a zip archive: save the sheet as \"CSV UTF-8\", or unpack the archive"
            ),
            _ => text(bytes),
        }
    }
}

fn bytes(path: &Path) -> io::Result<Bytes> {
    Ok(if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn copied(mut bytes: Bytes) -> Result<TempPath> {
    let mut file = NamedTempFile::new().context("cannot make a temporary copy")?;
    io::copy(&mut bytes, &mut file).context("cannot make a temporary copy")?;
    Ok(file.into_temp_path())
}
