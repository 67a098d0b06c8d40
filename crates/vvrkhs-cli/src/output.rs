//! Where results go: standard output, or a file that appears whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use same_file::Handle;
use vvrkhs::file::Destination;

use crate::arguments::{is_standard_stream, wrong_call};

pub(crate) enum Output {
    Standard,
    File(Destination, PathBuf),
}

impl Output {
    /// `-` is standard output.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::Standard);
        }
        Ok(Self::File(Destination::open(path).with_context(|| cannot_write(path))?, path.into()))
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Standard => {
                io::stdout().write_all(bytes).context("cannot write to standard output")
            }
            Self::File(file, path) => file.write_all(bytes).with_context(|| cannot_write(path)),
        }
    }

    pub(crate) fn commit(self) -> Result<()> {
        match self {
            Self::Standard => io::stdout().flush().context("cannot write to standard output"),
            Self::File(file, path) => file.commit().with_context(|| cannot_write(&path)),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub(crate) fn save(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut output = Output::open(path)?;
    output.write(bytes.as_ref())?;
    output.commit()
}

pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    save(Path::new("-"), text)
}

/// Fails before any work is done if `path` cannot be written, or is one of the files to keep.
pub(crate) fn check_writable(path: &Path, keep: &[&Path]) -> Result<()> {
    let resolved = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    if is_standard_stream(path)
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    {
        return Ok(());
    }
    let is_standard_input = || {
        Handle::from_path(path).is_ok_and(|file| Handle::stdin().is_ok_and(|input| input == file))
    };
    if keep.iter().any(|kept| is_standard_stream(kept)) && is_standard_input() {
        return Err(wrong_call(format!(
            "{} is also the standard input, and writing it would destroy it",
            path.display()
        )));
    }
    if keep.iter().any(|kept| resolved(kept) == resolved(path)) {
        return Err(wrong_call(format!(
            "{} is named twice, and writing it would destroy it",
            path.display()
        )));
    }
    Output::open(path).map(drop)
}
