//! Writes a table batch by batch, in the format that its file's name asks for.

mod csv;
mod parquet;

use std::path::Path;

use ::parquet::file::writer::SerializedFileWriter;
use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::Write;

use crate::output::Output;

pub(crate) enum Cells<'a> {
    Numbers(Vec<f64>),
    Texts(Vec<&'a str>),
}

pub(crate) type Columns<'a> = Vec<(String, Cells<'a>)>;

pub(crate) struct Writer {
    output: Output,
    format: Format,
    has_header: bool,
}

/// Encoders write to a buffer, which is passed on after each batch.
enum Format {
    Csv,
    Gzip(GzEncoder<Vec<u8>>),
    Parquet(Box<SerializedFileWriter<Vec<u8>>>),
}

impl Writer {
    /// For batches with the names and types of `columns`.
    pub(crate) fn open(path: &Path, columns: &Columns<'_>) -> Result<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("parquet") => Format::Parquet(parquet::start(Vec::new(), columns)?.into()),
            Some("gz") => Format::Gzip(GzEncoder::new(Vec::new(), Compression::default())),
            _ => Format::Csv,
        };
        Ok(Self { output: Output::open(path)?, format, has_header: false })
    }

    pub(crate) fn write(&mut self, columns: &Columns<'_>, rows: usize) -> Result<()> {
        let with_header = !std::mem::replace(&mut self.has_header, true);
        let bytes = match &mut self.format {
            Format::Csv => csv::to_csv(columns, rows, with_header),
            Format::Gzip(encoder) => {
                encoder.write_all(&csv::to_csv(columns, rows, with_header))?;
                std::mem::take(encoder.get_mut())
            }
            Format::Parquet(file) => {
                parquet::write_group(file, columns)?;
                std::mem::take(file.inner_mut())
            }
        };
        self.output.write(&bytes)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.output.write(&match self.format {
            Format::Csv => Vec::new(),
            Format::Gzip(encoder) => encoder.finish()?,
            Format::Parquet(file) => file.into_inner()?,
        })?;
        self.output.commit()
    }
}
