//! Writes a table batch by batch, in the format that its file's name asks for.

mod csv;

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
use arrow_ipc::writer::FileWriter;
use flate2::write::GzEncoder;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::arguments::wrong_call;
use crate::output::Output;

pub(crate) enum Cells<'a> {
    Numbers(Vec<f64>),
    Texts(Vec<&'a str>),
}

pub(crate) type Columns<'a> = Vec<(String, Cells<'a>)>;

pub(crate) struct Writer {
    output: Output,
    encoder: Encoder,
    delimiter: char,
    has_header: bool,
}

/// Each writes to a buffer, which is passed on after each batch.
enum Encoder {
    Text,
    Gzip(GzEncoder<Vec<u8>>),
    Zstd(zstd::Encoder<'static, Vec<u8>>),
    Parquet(Box<ArrowWriter<Vec<u8>>>),
    Feather(Box<FileWriter<Vec<u8>>>),
}

impl Writer {
    /// For batches with the names and types of `columns`.
    pub(crate) fn open(path: &Path, columns: &Columns<'_>) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let endings = Vec::from_iter(name.split('.').skip(1));
        let encoder = match endings[..] {
            [.., "parquet" | "parq" | "pq"] | [.., "parquet", "gzip" | "snappy"] => {
                let properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
                let (schema, properties) = (batch(columns)?.schema(), Some(properties.build()));
                Encoder::Parquet(ArrowWriter::try_new(Vec::new(), schema, properties)?.into())
            }
            [.., "feather" | "arrow" | "ipc"] => {
                Encoder::Feather(FileWriter::try_new(Vec::new(), &batch(columns)?.schema())?.into())
            }
            [.., "gz" | "gzip"] => Encoder::Gzip(GzEncoder::new(Vec::new(), Default::default())),
            [.., "zst" | "zstd"] => Encoder::Zstd(zstd::Encoder::new(Vec::new(), 0)?),
            [.., ending @ ("xz" | "bz2" | "lz4" | "zip" | "xls" | "xlsx" | "json" | "jsonl")] => {
                return Err(wrong_call(format!(
                    "cannot write .{ending}: the formats are .csv and .tsv, also with .gz or .zst, .parquet and .feather"
                )));
            }
            _ => Encoder::Text,
        };
        let has_tabs = matches!(endings[..], [.., "tsv" | "tab"] | [.., "tsv" | "tab", _]);
        let delimiter = if has_tabs && endings.last() != Some(&"csv") { '\t' } else { ',' };
        Ok(Self { output: Output::open(path)?, encoder, delimiter, has_header: false })
    }

    pub(crate) fn write(&mut self, columns: &Columns<'_>, rows: usize) -> Result<()> {
        let with_header = !std::mem::replace(&mut self.has_header, true);
        let text = || csv::to_csv(columns, rows, self.delimiter, with_header);
        let buffer = match &mut self.encoder {
            Encoder::Text => &mut text(),
            Encoder::Gzip(encoder) => encoder.write_all(&text()).map(|()| encoder.get_mut())?,
            Encoder::Zstd(encoder) => encoder.write_all(&text()).map(|()| encoder.get_mut())?,
            Encoder::Parquet(file) => {
                file.write(&batch(columns)?)?;
                file.flush().map(|()| file.inner_mut())?
            }
            Encoder::Feather(file) => file.write(&batch(columns)?).map(|()| file.get_mut())?,
        };
        self.output.write(&std::mem::take(buffer))
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.output.write(&match self.encoder {
            Encoder::Text => Vec::new(),
            Encoder::Gzip(encoder) => encoder.finish()?,
            Encoder::Zstd(encoder) => encoder.finish()?,
            Encoder::Parquet(file) => file.into_inner()?,
            Encoder::Feather(file) => file.into_inner()?,
        })?;
        self.output.commit()
    }
}

fn batch(columns: &Columns<'_>) -> Result<RecordBatch> {
    let (mut arrays, mut names) = (Vec::new(), HashSet::new());
    for (name, cells) in columns {
        ensure!(names.insert(name), "two columns would be named `{name}`, which only text allows");
        let array: ArrayRef = match cells {
            Cells::Numbers(numbers) => Arc::new(Float64Array::from(numbers.clone())),
            Cells::Texts(texts) => Arc::new(StringArray::from(texts.clone())),
        };
        arrays.push((name, array));
    }
    Ok(RecordBatch::try_from_iter(arrays)?)
}
