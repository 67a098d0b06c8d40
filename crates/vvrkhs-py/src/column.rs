//! A frame's columns as Arrow arrays: taken through Arrow's stream interface, or made of NumPy's buffers.

use std::sync::Arc;

use arrow_array::types::Int64Type;
use arrow_array::{
    Array, ArrayRef, BooleanArray, DictionaryArray, Int64Array, LargeStringArray, make_array,
};
use arrow_schema::{DataType, Field};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3_arrow::{PyChunkedArray, PyTable};
use vvrkhs::table::{self, Purpose, Table};

use crate::error::Result;

#[pyclass(frozen, module = "vvrkhs._native")]
pub struct Column {
    field: Field,
    chunks: Vec<ArrayRef>,
    purpose: Purpose,
}

impl Column {
    fn of(cells: ArrayRef) -> Self {
        let field = Field::new("", cells.data_type().clone(), true);
        Self { field, chunks: vec![cells], purpose: Purpose::Data }
    }
}

#[pymethods]
impl Column {
    /// The name and the column of each field of an Arrow stream.
    #[staticmethod]
    fn of_frame(frame: &Bound<'_, PyAny>) -> Result<Vec<(String, Self)>> {
        let (batches, schema) = frame.extract::<PyTable>()?.into_inner();
        let column = |(index, purpose)| {
            let field = schema.field(index).clone();
            let chunks = batches.iter().map(|batch| batch.column(index).clone()).collect();
            (field.name().clone(), Self { field, chunks, purpose })
        };
        let purposes = Purpose::of_each(&schema).into_iter().enumerate();
        Ok(purposes.filter(|&(_, purpose)| purpose != Purpose::RowNumber).map(column).collect())
    }

    /// The Arrow stream of one column.
    #[staticmethod]
    fn of_stream(cells: &Bound<'_, PyAny>) -> Result<Self> {
        let (chunks, field) = cells.extract::<PyChunkedArray>()?.into_inner();
        Ok(Self { field: Arc::unwrap_or_clone(field), chunks, purpose: Purpose::Data })
    }

    /// The bits of an Arrow type that has 64 of them, such as `Float64` or `Duration(ns)`.
    #[staticmethod]
    fn of_words(
        arrow_type: &str,
        words: PyReadonlyArray1<'_, i64>,
        gaps: Option<PyReadonlyArray1<'_, bool>>,
    ) -> Result<Self> {
        let words = words.as_slice()?.to_vec().into();
        let gaps = gaps.as_ref().map(|gaps| gaps.as_slice()).transpose()?;
        let cells =
            Int64Array::try_new(words, gaps.map(|gaps| gaps.iter().map(|gap| !gap).collect()))?;
        let cells = cells.into_data().into_builder().data_type(arrow_type.parse()?).build()?;
        Ok(Self::of(make_array(cells)))
    }

    #[staticmethod]
    fn of_flags(
        flags: PyReadonlyArray1<'_, bool>,
        gaps: PyReadonlyArray1<'_, bool>,
    ) -> Result<Self> {
        let cells = flags.as_slice()?.iter().zip(gaps.as_slice()?);
        let cells = BooleanArray::from_iter(cells.map(|(&flag, gap)| (!gap).then_some(flag)));
        Ok(Self::of(Arc::new(cells)))
    }

    #[staticmethod]
    fn of_texts(texts: Vec<PyBackedStr>) -> Self {
        Self::of(Arc::new(LargeStringArray::from_iter_values(texts)))
    }

    /// A negative code is a gap.
    #[staticmethod]
    fn of_categories(
        names: Vec<PyBackedStr>,
        codes: PyReadonlyArray1<'_, i64>,
        is_ordered: bool,
    ) -> Result<Self> {
        let codes = codes.as_slice()?.iter().map(|&code| (code >= 0).then_some(code)).collect();
        let names = Arc::new(LargeStringArray::from_iter_values(names));
        let column = Self::of(Arc::new(DictionaryArray::<Int64Type>::try_new(codes, names)?));
        Ok(Self { field: column.field.with_dict_is_ordered(is_ordered), ..column })
    }

    #[getter]
    fn rows(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    /// Whether its cells are numbers or flags by their type.
    #[getter]
    fn is_numeric(&self) -> bool {
        let data_type = self.field.data_type();
        let is_plain = self.purpose == Purpose::Data && self.field.extension_type_name().is_none();
        is_plain
            && (data_type.is_numeric()
                || matches!(data_type, DataType::Boolean | DataType::Null | DataType::Duration(_)))
    }
}

/// The table of these columns under these names.
pub fn table(columns: &[(String, Py<Column>)]) -> Result<Table> {
    let read = |(name, column): &(String, Py<Column>)| {
        let Column { field, chunks, .. } = column.get();
        let chunks = chunks.iter().map(AsRef::as_ref);
        Ok((name.clone(), table::Column::from_arrow(&field.clone().with_name(name), chunks)?))
    };
    let mut table = Table::from_columns(columns.iter().map(read).collect::<Result<Vec<_>>>()?)?;
    for (index, (_, column)) in columns.iter().enumerate() {
        column.get().purpose.mark(&mut table, index);
    }
    Ok(table)
}
