//! Tables from Arrow, which carries Parquet, Feather and Python's frames.

mod cells;
mod period;

use arrow_array::{Array, RecordBatch};
use arrow_schema::{Field, Schema};
use serde_json::Value;

use super::{Column, Result, Table, TableError, Warnings, quoted};

impl Table {
    /// The rows of these batches, which have one schema. It needs the feature `arrow-60`.
    ///
    /// Each type means what Arrow says, whatever its width or unit. Columns of lists or records are left out, with a
    /// warning.
    ///
    /// ```
    /// use std::sync::Arc;
    ///
    /// use arrow_array::{ArrayRef, DurationMillisecondArray, RecordBatch};
    /// use vvrkhs::table::{Schema, Table, Warnings};
    ///
    /// let waits: ArrayRef = Arc::new(DurationMillisecondArray::from(vec![1_500, 60_000]));
    /// let (batch, mut warnings) = (RecordBatch::try_from_iter([("wait", waits)])?, Warnings::new());
    /// let table = Table::from_arrow(&[batch], &mut warnings)?;
    /// let seconds = Schema::numeric(["wait"], ["y"]).encode(&table, &mut warnings)?;
    /// assert_eq!(seconds.as_slice(), [1.5, 60.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_arrow(batches: &[RecordBatch], warnings: &mut Warnings) -> Result<Self> {
        let first = batches.first().ok_or_else(|| TableError::invalid("there is no batch"))?;
        let schema = first.schema_ref();
        if batches.iter().any(|batch| batch.schema_ref().fields() != schema.fields()) {
            return Err(TableError::invalid("the batches differ in their columns"));
        }
        let (mut columns, mut purposes) = (Vec::new(), Vec::new());
        for (index, purpose) in Purpose::of_each(schema).into_iter().enumerate() {
            let field = schema.field(index);
            if purpose.is_read(field.name(), warnings) {
                let chunks = batches.iter().map(|batch| batch.column(index).as_ref());
                columns.push((field.name(), Column::from_arrow(field, chunks)?));
                purposes.push(purpose);
            }
        }
        let mut table = Self::from_columns(columns)?;
        purposes.into_iter().enumerate().for_each(|(at, purpose)| purpose.mark(&mut table, at));
        Ok(table)
    }
}

impl Column {
    /// The cells of these chunks, which are of the field's type.
    #[doc(hidden)]
    pub fn from_arrow<'a>(
        field: &Field,
        chunks: impl IntoIterator<Item = &'a dyn Array>,
    ) -> Result<Self> {
        let refuse = |problem: &str| TableError::UnusableInput {
            column: field.name().clone(),
            problem: format!("{problem}, but a model reads numbers, dates, categories and text"),
        };
        let mut column = Self::numbers([]);
        for chunk in chunks {
            let more =
                cells::read(field, chunk).map_err(|what| refuse(&format!("holds {what}")))?;
            if !column.append(more) {
                let name = quoted(field.name());
                return Err(TableError::invalid(format!("column {name} changes its type")));
            }
        }
        Ok(column)
    }
}

/// What a field is there for, by its type and by the notes that pandas leaves in a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// An ordinary column.
    Data,
    /// A frame's index, which can be named in a role but is no input otherwise.
    Index,
    /// An index that has no name but the one that pandas or Dask made up.
    RowNumber,
    /// Lists or records.
    Nested,
}

impl Purpose {
    /// That of each field.
    pub fn of_each(schema: &Schema) -> Vec<Self> {
        let notes = schema.metadata().get("pandas");
        let notes: Value = notes.and_then(|json| json.parse().ok()).unwrap_or_default();
        let indices = notes["index_columns"].as_array().map_or(&[][..], Vec::as_slice);
        let purpose = |field: &Field| match field.name().as_str() {
            name if name.starts_with("__index_level_") || name == "__null_dask_index__" => {
                Self::RowNumber
            }
            _ if field.data_type().is_nested() => Self::Nested,
            name if indices.iter().any(|index| index == name) => Self::Index,
            _ => Self::Data,
        };
        schema.fields().iter().map(|field| purpose(field)).collect()
    }

    /// Whether a table gets the column. If it loses data by that, there is a warning.
    pub fn is_read(self, name: &str, warnings: &mut Warnings) -> bool {
        if self == Self::Nested {
            warnings.remark(name, "holds lists or records, and is left out");
        }
        matches!(self, Self::Data | Self::Index)
    }

    /// Tells the table what its column with this index is for.
    pub fn mark(self, table: &mut Table, index: usize) {
        if self == Self::Index {
            table.set_aside(index, "is the index of the frame that was saved");
        }
    }
}
