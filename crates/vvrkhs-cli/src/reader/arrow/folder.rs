//! The files of a table that is a folder, and the columns that its subfolders' names give.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use vvrkhs::table::Warnings;

use super::{Format, Former};
use crate::text::counted;

/// A file that is named so belongs to the table, even if it is too damaged to say so itself.
const ENDINGS: [&str; 5] = ["parquet", "parq", "pq", "feather", "arrow"];

/// Every Parquet and Feather file below the folder, whatever its name, with `part.2` before `part.10`.
pub(super) fn files(folder: &Path, warnings: &mut Warnings) -> Result<Vec<(PathBuf, Format)>> {
    fs::canonicalize(folder)?.ancestors().try_for_each(refuse_versioned)?;
    let (mut paths, mut files, mut others) = (Vec::new(), Vec::new(), Vec::new());
    list(folder, &mut HashSet::new(), &mut paths)?;
    for path in paths {
        let (name, mut start) = (path.strip_prefix(folder)?.display().to_string(), Vec::new());
        File::open(&path)
            .and_then(|file| file.take(8).read_to_end(&mut start))
            .context(name.clone())?;
        if let Some(format) = Format::of(&start) {
            files.push((path, format));
        } else {
            let is_named =
                name.to_lowercase().split('.').next_back().is_some_and(|x| ENDINGS.contains(&x));
            ensure!(!is_named, "{name} is damaged: it starts as neither Parquet nor Feather does");
            others.push(name);
        }
    }
    if let Some(first) = others.first() {
        let count = counted(others.len(), "file");
        warnings
            .note(format!("passed over {count} of neither Parquet nor Feather, such as {first}"));
    }
    Ok(files)
}

/// Links are followed, but no folder is entered twice.
fn list(folder: &Path, entered: &mut HashSet<PathBuf>, files: &mut Vec<PathBuf>) -> Result<()> {
    if !entered.insert(fs::canonicalize(folder)?) {
        return Ok(());
    }
    refuse_versioned(folder)?;
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_cached_key(|entry| {
        (natural_key(&entry.file_name().to_string_lossy()), entry.file_name())
    });
    for entry in entries {
        // By convention such names are not part of the table.
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if name.starts_with('.') || (name.starts_with('_') && !name.contains('=')) {
            continue;
        }
        let kind = fs::metadata(&path).with_context(|| path.display().to_string())?;
        if kind.is_dir() {
            list(&path, entered, files)?;
        } else if kind.is_file() {
            files.push(path);
        }
    }
    Ok(())
}

/// Sorts runs of digits by their value: a shorter number is a smaller one.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        let digits = Vec::from_iter(run.iter().copied().skip_while(|&byte| byte == b'0'));
        if run[0].is_ascii_digit() { (digits.len(), digits) } else { (usize::MAX, run.into()) }
    };
    runs.map(key).collect()
}

/// Such a table keeps the files of deleted rows, and only its log says which files count.
fn refuse_versioned(folder: &Path) -> Result<()> {
    let is_iceberg = || {
        let mut entries = fs::read_dir(folder.join("metadata")).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().contains(".metadata.json"))
    };
    let format = if folder.join("_delta_log").is_dir() {
        "a Delta Lake"
    } else if folder.join(".hoodie").is_dir() {
        "an Apache Hudi"
    } else if is_iceberg() {
        "an Apache Iceberg"
    } else {
        return Ok(());
    };
    bail!(
        "{} is {format} table, whose files may hold deleted rows\nhint: export its current rows as Parquet",
        folder.display()
    )
}

/// The names and values of the folders `name=value` on a file's path, without their escapes.
pub(super) fn keys(path: &Path, former: Option<&Former>) -> Vec<(String, String)> {
    let decoded = |text: &str| match text {
        "__HIVE_DEFAULT_PARTITION__" => String::new(),
        _ if former.is_some_and(|former| former.knows_escaped(text)) => text.into(),
        _ => percent_decode_str(text).decode_utf8().map_or(text.into(), Into::into),
    };
    let pairs =
        path.parent().into_iter().flatten().filter_map(|name| name.to_str()?.split_once('='));
    pairs.map(|(name, value)| (decoded(name), decoded(value))).collect()
}
