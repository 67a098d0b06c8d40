//! Parquet through its Arrow reader, which is steered round three things that it would lose.

use std::fs::File;
use std::sync::Arc;

use anyhow::Result;
use arrow_array::cast::AsArray;
use arrow_array::types::IntervalMonthDayNanoType;
use arrow_array::{ArrayRef, IntervalMonthDayNanoArray, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef, TimeUnit};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::{ConvertedType, Type as Physical};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::file::Batches;

/// About so many cells are decoded in one step.
const BATCH_CELLS: usize = 1 << 18;

pub(super) fn open(file: File, is_bare: bool) -> Result<(SchemaRef, Batches)> {
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(is_bare);
    let mut metadata = ArrowReaderMetadata::load(&file, options.clone())?;
    let stored = metadata.parquet_schema().root_schema().get_fields().to_vec();
    let intervals =
        Vec::from_iter(stored.iter().filter(|x| is_interval(x)).map(|x| x.name().to_owned()));
    if !intervals.is_empty() {
        let options = options.with_parquet_schema(with_intervals_as_bytes(&stored)?.into());
        metadata = ArrowReaderMetadata::load(&file, options)?;
    }
    let schema = metadata.schema().clone();
    let fields = Vec::from_iter(schema.fields().iter().zip(&stored).map(|(a, b)| to_read_as(a, b)));
    let wanted = Schema::new_with_metadata(fields, schema.metadata().clone());
    if wanted != *schema {
        let options = ArrowReaderOptions::new().with_schema(wanted.into());
        metadata = ArrowReaderMetadata::try_new(metadata.metadata().clone(), options)?;
    }

    let flat = (0..stored.len()).filter(|&index| !schema.field(index).data_type().is_nested());
    let mask = ProjectionMask::roots(metadata.parquet_schema(), flat);
    // A batch that spans row groups gets a new dictionary, in which categories lose their order.
    let groups = (0..metadata.metadata().num_row_groups()).map(move |group| {
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(file.try_clone()?, metadata.clone());
        let builder = builder.with_row_groups(vec![group]).with_projection(mask.clone());
        Ok(builder.with_batch_size(BATCH_CELLS / stored.len().max(1) + 1).build()?)
    });
    let batches = groups.flat_map(|group: Result<_>| -> Batches {
        match group {
            Ok(batches) => Box::new(batches.map(|batch| Ok(batch?))),
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    });
    if is_bare || intervals.is_empty() {
        return Ok((schema, Box::new(batches)));
    }
    Ok((schema, Box::new(batches.map(move |batch| with_intervals(&batch?, &intervals)))))
}

fn to_read_as(field: &Field, stored: &Type) -> Field {
    let data_type = match field.data_type() {
        // Spark's timestamps reach the year 9999, and nanoseconds only 2262.
        DataType::Timestamp(..) if stored.get_physical_type() == Physical::INT96 => {
            DataType::Timestamp(TimeUnit::Microsecond, None)
        }
        // Parquet keeps the order of a dictionary only if it is of text. Numbers have one of their own.
        DataType::Dictionary(_, values)
            if field.dict_is_ordered() == Some(true) && values.is_primitive() =>
        {
            (**values).clone()
        }
        _ => return field.clone(),
    };
    field.clone().with_data_type(data_type)
}

fn is_interval(column: &Type) -> bool {
    column.is_primitive() && column.get_basic_info().converted_type() == ConvertedType::INTERVAL
}

/// An interval has months, days and milliseconds, and the Arrow reader would drop the months.
fn with_intervals_as_bytes(columns: &[TypePtr]) -> Result<SchemaDescriptor> {
    let as_bytes = |column: &TypePtr| {
        if !is_interval(column) {
            return Ok(column.clone());
        }
        let bytes = Type::primitive_type_builder(column.name(), Physical::FIXED_LEN_BYTE_ARRAY);
        let repetition = column.get_basic_info().repetition();
        Ok(bytes.with_length(12).with_repetition(repetition).build()?.into())
    };
    let columns = columns.iter().map(as_bytes).collect::<Result<_>>()?;
    Ok(SchemaDescriptor::new(
        Type::group_type_builder("schema").with_fields(columns).build()?.into(),
    ))
}

/// The batch with intervals for the bytes of these columns.
fn with_intervals(batch: &RecordBatch, names: &[String]) -> Result<RecordBatch> {
    let interval = |bytes: &[u8]| {
        let [months, days, milliseconds] = [0, 1, 2].map(|k| bytes.as_chunks().0[k]);
        let nanoseconds = i64::from(u32::from_le_bytes(milliseconds)) * 1_000_000;
        let [months, days] = [months, days].map(i32::from_le_bytes);
        IntervalMonthDayNanoType::make_value(months, days, nanoseconds)
    };
    let (schema, mut columns, _) = batch.clone().into_parts();
    let mut fields = schema.fields().to_vec();
    for (field, cells) in fields.iter_mut().zip(&mut columns) {
        if names.contains(field.name()) {
            let read = cells.as_fixed_size_binary().iter().map(|cell| cell.map(interval));
            *cells = Arc::new(IntervalMonthDayNanoArray::from_iter(read)) as ArrayRef;
            *field = Field::new(field.name(), cells.data_type().clone(), true).into();
        }
    }
    Ok(RecordBatch::try_new(Schema::new(fields).into(), columns)?)
}
