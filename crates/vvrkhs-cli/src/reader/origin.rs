//! From a path to its rows: a file, a folder or standard input, in whichever format it holds.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use flate2::read::MultiGzDecoder;
use tempfile::{NamedTempFile, TempPath};
use vvrkhs::ModelFile;
use vvrkhs::table::{Table, Warnings};

use super::arrow::{Arrow, Format, Former};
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
    former: Option<Former>,
}

impl Origin {
    pub(crate) fn new(file: &DataFile) -> Self {
        Self { path: file.data.clone(), copy: None, dialect: file.dialect.clone(), former: None }
    }

    /// One that is read as this model's training table was.
    pub(crate) fn for_model(file: &DataFile, model: &ModelFile) -> Self {
        Self { former: Former::of(model), ..Self::new(file) }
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
        let (former, mut warnings) = (self.former.clone(), Warnings::new());
        if path.is_dir() && !self.is_pipe() {
            let opened = Arrow::folder(path, former, &mut warnings);
            console.warn_about(&name, &warnings);
            return opened.map(boxed);
        }
        let (mut bytes, mut start) = (bytes(path)?, Vec::new());
        bytes.by_ref().take(10).read_to_end(&mut start)?;
        let bytes: Bytes = Box::new(Cursor::new(start.clone()).chain(bytes));
        let Some(format) = Format::of(&start) else {
            let text = Text::open(unpacked(bytes, &start)?, &self.dialect, blanks, &name, console);
            return text.map(boxed);
        };
        let copy = self.is_pipe().then(|| copied(bytes)).transpose()?;
        let opened = Arrow::file(copy.as_deref().unwrap_or(path), format, former, &mut warnings);
        console.warn_about(&name, &warnings);
        opened.map(boxed)
    }
}

/// The text in bytes that have this start.
fn unpacked(bytes: Bytes, start: &[u8]) -> Result<Bytes> {
    let packer = match start {
        [0x1f, 0x8b, ..] => return Ok(Box::new(MultiGzDecoder::new(bytes))),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => return Ok(Box::new(zstd::Decoder::new(bytes)?)),
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => bail!(
            "this is an Excel workbook or a zip archive: save the sheet as \"CSV UTF-8\", or unpack the archive"
        ),
        [b'F', b'E', b'A', b'1', 0, ..] => {
            bail!("this is Feather's first version: write it again with a recent Arrow")
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => "xz",
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', b'S', b'Y'] => "bzip2",
        [0x04, 0x22, 0x4d, 0x18, ..] => "lz4",
        _ => return Ok(bytes),
    };
    bail!(
        "this is compressed with {packer}\nhint: unpack it, or pipe `{packer} -dc FILE` to DATA given as -"
    )
}

fn bytes(path: &Path) -> io::Result<Bytes> {
    Ok(if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn copied(mut bytes: Bytes) -> Result<TempPath> {
    let mut file = NamedTempFile::new().context("cannot make a temporary copy")?;
    io::copy(&mut bytes, &mut file).context("cannot make a temporary copy")?;
    Ok(file.into_temp_path())
}
