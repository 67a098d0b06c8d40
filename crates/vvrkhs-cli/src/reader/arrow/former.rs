//! Parquet as 0.2.0 read it, for the models that the program fitted then.
//!
//! It saw no note of Arrow's, so a duration was its ticks and a period its ordinal. A UUID and an interval were bytes, long
//! whole numbers were rounded, and a folder's name kept its escapes.

use std::collections::HashSet;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, UInt64Type};
use arrow_schema::{DataType, Field};
use vvrkhs::ModelFile;
use vvrkhs::table::{Column, Input, TableError};

/// What is needed of such a model.
#[derive(Clone)]
pub(in crate::reader) struct Former {
    /// Its categories and tasks that have an escape, such as `New%20York`.
    escaped: HashSet<String>,
}

impl Former {
    /// `None` for a later model, and for one that Python fitted, whose frames had their types.
    pub(in crate::reader) fn of(file: &ModelFile) -> Option<Self> {
        let schema = file.schema().filter(|x| x.predates_arrow() && file.parameters().is_none())?;
        let categories = schema.inputs().iter().filter_map(Input::labels).flatten();
        let names = schema.inputs().iter().map(Input::name).chain(schema.task_column());
        let labels = categories.map(|(label, _)| label).chain(schema.outputs()).map(String::as_str);
        let escaped = labels.chain(names).filter(|label| label.contains('%'));
        Some(Self { escaped: escaped.map(Into::into).collect() })
    }

    pub(super) fn knows_escaped(&self, label: &str) -> bool {
        self.escaped.contains(label)
    }
}

pub(super) fn read(field: &Field, cells: &ArrayRef) -> Result<Column, TableError> {
    let rounded = |cells: &mut dyn Iterator<Item = Option<f64>>| {
        Ok(Column::numbers(Vec::from_iter(cells.map(|cell| cell.unwrap_or(f64::NAN)))))
    };
    let unsigned = cells.as_primitive_opt::<UInt64Type>();
    match (cells.data_type(), unsigned) {
        (DataType::Decimal128(_, 0), _) => rounded(
            &mut cells.as_primitive::<Decimal128Type>().iter().map(|cell| Some(cell? as f64)),
        ),
        (_, Some(cells)) if cells.iter().flatten().any(|cell| i64::try_from(cell).is_err()) => {
            rounded(&mut cells.iter().map(|cell| Some(cell? as f64)))
        }
        (DataType::FixedSizeBinary(_), _) => {
            let bytes = Field::new(field.name(), field.data_type().clone(), true);
            Column::from_arrow(&bytes, [cells.as_ref()])
        }
        _ => Column::from_arrow(field, [cells.as_ref()]),
    }
}
