//! A file that appears whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
        match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => return File::create(path).map(Self::Direct),
            // This also refuses links that form a circle.
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let path = end_of_links(path);
        check_room_for_temporary_name(&path)?;
        AtomicWriteFile::open(path).map(Self::Replacing)
    }

    /// Puts the file in place.
    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Replacing(file) => file.commit(),
            Self::Direct(_) => Ok(()),
        }
    }
}

/// Where a chain of links ends, whether or not a file is there yet.
fn end_of_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while let Ok(target) = fs::read_link(&path) {
        path = path.with_file_name(target);
    }
    path
}

/// The file takes the name `.NAME.XXXXXX` only as it is committed, which is too late to learn that this is too long.
fn check_room_for_temporary_name(path: &Path) -> io::Result<()> {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(".XXXXXX");
    match fs::symlink_metadata(path.with_file_name(name)) {
        Err(error) if error.kind() == io::ErrorKind::InvalidFilename => Err(error),
        _ => Ok(()),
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
