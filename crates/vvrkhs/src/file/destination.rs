//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// A file being written. An earlier one at the same path is untouched until [`commit`](Self::commit).
#[derive(Debug)]
pub enum Destination {
    /// A regular file, to be renamed into place.
    Replacing(AtomicWriteFile),
    /// A device or a pipe, which a rename would destroy.
    Direct(File),
}

impl Destination {
    /// Starts writing to `path`, or to where it links.
    pub fn open(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return File::create(path).map(Self::Direct);
        }
        AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))
            .map(Self::Replacing)
    }

    /// Puts the file in place.
    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Replacing(file) => file.commit(),
            Self::Direct(_) => Ok(()),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Replacing(file) => file.write(bytes),
            Self::Direct(file) => file.write(bytes),
        }
    }

    /// Nothing is buffered.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
