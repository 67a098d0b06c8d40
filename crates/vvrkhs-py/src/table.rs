//! Typed columns, and the schema that turns them into a model's inputs.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use vvrkhs::table::{self, Encoding, Representation, Roles, Survey, Table, Warnings};
use vvrkhs::{ColumnKind, Error};

use crate::arrays::{Array, Output, Vector, view};
use crate::error::{Exception, Result};
use crate::fit::estimator;
use crate::named_tuple;
use crate::work::Resources;

/// No frame's column is named so.
const WEIGHTS: &str = "\0weights";

named_tuple! {
    Column<'py> {
        name: String,
        kind: String,
        numbers: Option<Vector<'py>>,
        integers: Option<PyReadonlyArray1<'py, i64>>,
        names: Vec<String>,
        ticks_per_second: u32,
    }
}

impl Column<'_> {
    fn typed(&self) -> Result<table::Column> {
        if let Some(numbers) = &self.numbers {
            return Ok(table::Column::numbers(numbers.as_slice()?));
        }
        let integers = self.integers.as_ref().map(|cells| cells.as_slice()).transpose()?;
        let integers =
            integers.into_iter().flatten().map(|&cell| (cell != i64::MIN).then_some(cell));
        let codes = integers.clone().map(|code| usize::try_from(code?).ok());
        Ok(match self.kind.as_str() {
            "integers" => table::Column::integers(integers),
            "moments" => table::Column::timestamps(integers, self.ticks_per_second),
            "flags" => table::Column::flags(codes.map(|code| Some(code? == 1))),
            "categories" => table::Column::categories(&self.names, codes)?,
            "texts" => {
                table::Column::texts(codes.map(|code| {
                    code.and_then(|code| self.names.get(code)).map_or("", String::as_str)
                }))
            }
            other => return Err(Exception::value(format!("`{other}` is no kind of column"))),
        })
    }
}

fn named(columns: &[Column<'_>]) -> Result<Vec<(String, table::Column)>> {
    columns.iter().map(|column| Ok((column.name.clone(), column.typed()?))).collect()
}

/// Whether these settings refer to columns of plain numbers.
#[pyfunction]
pub fn needs_numbers(task: &str, settings: &str) -> Result<bool> {
    Ok(estimator(task, settings)?.representation() == Representation::Indicators)
}

/// What learning a schema needs to know of some rows.
/// The columns named in `numeric` stay inputs, whatever they hold.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "each is a role that Python names")]
pub fn survey<'py>(
    py: Python<'py>,
    columns: Vec<Column<'py>>,
    weights: Option<Vector<'py>>,
    numeric: Vec<String>,
    time: Option<String>,
    exposure: Option<String>,
    weight_kind: &str,
    first_row: usize,
) -> Result<Vec<u8>> {
    let weight_kind = serde_json::from_value(weight_kind.into())
        .map_err(|error| Exception::value(format!("weight_kind: {error}")))?;
    let roles = time.into_iter().fold(Roles::new().weight_kind(weight_kind), Roles::time);
    let roles = exposure.into_iter().fold(roles, Roles::exposure);
    let (mut columns, mut roles) =
        (named(&columns)?, numeric.into_iter().fold(roles, Roles::numeric));
    if let Some(weights) = weights {
        columns.push((WEIGHTS.into(), table::Column::numbers(weights.as_slice()?)));
        roles = roles.weight(WEIGHTS);
    }
    Ok(py
        .detach(|| Survey::of(&Table::from_columns(columns)?.after(first_row), &roles))?
        .to_bytes())
}

#[pyclass(frozen, module = "vvrkhs._native")]
pub struct Schema {
    pub(crate) schema: table::Schema,
    pub(crate) kinds: Option<Vec<ColumnKind>>,
}

impl From<table::Schema> for Schema {
    fn from(schema: table::Schema) -> Self {
        Self {
            kinds: (schema.representation() == Representation::Codes).then(|| schema.kinds()),
            schema,
        }
    }
}

#[pymethods]
impl Schema {
    #[new]
    fn new(bytes: &[u8]) -> Result<Self> {
        Ok(table::Schema::from_bytes(bytes)?.into())
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.schema.to_bytes(),)
    }

    /// The schema of a table whose parts have these surveys, and any warnings.
    #[staticmethod]
    fn learn(surveys: Vec<PyBackedBytes>, as_numbers: bool) -> Result<(Self, Vec<String>)> {
        let mut parts = surveys.iter().map(|bytes| Survey::from_bytes(bytes));
        let mut whole = parts.next().ok_or_else(|| Exception::value("X has no rows"))??;
        parts.try_for_each(|part| whole.merge(part?))?;
        let representation =
            if as_numbers { Representation::Indicators } else { Representation::Codes };
        let mut warnings = Warnings::new();
        let schema = whole.schema(representation, &mut warnings)?.without_weight();
        Ok((schema.into(), warnings.messages().collect()))
    }

    #[getter]
    fn names(&self) -> Vec<&str> {
        self.schema.inputs().iter().map(|input| input.name()).collect()
    }

    /// The name of each number or date, and its place among the encoded inputs.
    #[getter]
    fn amounts(&self) -> Vec<(&str, usize)> {
        let places = self.schema.inputs().iter().zip(self.schema.places());
        let amounts =
            places.filter(|(input, _)| !matches!(input.encoding(), Encoding::Categories { .. }));
        amounts.map(|(input, place)| (input.name(), place.start)).collect()
    }

    #[getter]
    fn dates(&self) -> Vec<&str> {
        self.schema
            .inputs()
            .iter()
            .filter(|input| matches!(input.encoding(), Encoding::Date { .. }))
            .map(|input| input.name())
            .collect()
    }

    /// The name and encoded place of each input whose values have an order.
    #[getter]
    fn ordered(&self) -> Vec<(&str, usize)> {
        let places = self.schema.inputs().iter().zip(self.schema.places());
        let ordered = places.filter(|(input, _)| !matches!(input.encoding(), Encoding::Categories { shares, .. } if shares.len() > 2));
        ordered.map(|(input, place)| (input.name(), place.start)).collect()
    }

    /// Any warning of encoded rows that lie far outside the training data.
    fn far_rows(&self, x: Array<'_>) -> Result<Vec<String>> {
        let mut warnings = Warnings::new();
        self.schema.count_far_rows(view(&x)?, &mut warnings);
        Ok(warnings.messages().collect())
    }

    /// Whether finite numbers are encoded as themselves.
    #[getter]
    fn is_numeric(&self) -> bool {
        self.schema.inputs().iter().all(|input| matches!(input.encoding(), Encoding::Number { .. }))
    }

    /// The inputs that these columns stand for, and any warnings.
    fn encode<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<Column<'py>>,
        first_row: usize,
        resources: Resources<'py>,
    ) -> Result<(Output, Vec<String>)> {
        let (table, mut warnings) =
            (Table::from_columns(named(&columns)?)?.after(first_row), Warnings::new());
        self.schema.reserve(table.rows(), &resources.budget())?;
        let x = py.detach(|| self.schema.encode(&table, &mut warnings))?;
        Ok((x.into(), warnings.messages().collect()))
    }
}

/// Adds the column's name to an error about an entry of the inputs.
pub fn naming_column(mut error: Error, schema: Option<&table::Schema>) -> Error {
    if let (Error::Entry { name, column, rule, .. }, Some(schema)) = (&mut error, schema)
        && name == "x"
        && !schema.is_positional()
        && let Some(column) = schema.encoded_names().get(*column)
    {
        *rule = format!("{rule} (that column is `{column}`)");
    }
    error
}
