//! Rows as Parquet.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::{Cells, Columns};

pub(super) fn start<W: Write + Send>(
    sink: W,
    columns: &Columns<'_>,
) -> Result<SerializedFileWriter<W>> {
    let mut fields = Vec::new();
    for (index, (name, cells)) in columns.iter().enumerate() {
        let is_new = columns[..index].iter().all(|(earlier, _)| earlier != name);
        ensure!(is_new, "two columns would be named `{name}`, which Parquet does not allow");
        let field = match cells {
            Cells::Numbers(_) => Type::primitive_type_builder(name, Physical::DOUBLE),
            Cells::Texts(_) => Type::primitive_type_builder(name, Physical::BYTE_ARRAY)
                .with_logical_type(Some(LogicalType::String)),
        };
        fields.push(Arc::new(field.with_repetition(Repetition::REQUIRED).build()?));
    }
    let schema = Type::group_type_builder("predictions").with_fields(fields).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    Ok(SerializedFileWriter::new(sink, schema.into(), properties.into())?)
}

pub(super) fn write_group<W: Write + Send>(
    file: &mut SerializedFileWriter<W>,
    columns: &Columns<'_>,
) -> Result<()> {
    let mut group = file.next_row_group()?;
    for (_, cells) in columns {
        let mut column = group.next_column()?.context("the columns changed between batches")?;
        match cells {
            Cells::Numbers(numbers) => {
                column.typed::<DoubleType>().write_batch(numbers, None, None)?
            }
            Cells::Texts(texts) => {
                let texts: Vec<ByteArray> = texts.iter().map(|&text| text.into()).collect();
                column.typed::<ByteArrayType>().write_batch(&texts, None, None)?
            }
        };
        column.close()?;
    }
    group.close()?;
    Ok(())
}
