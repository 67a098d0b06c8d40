//! The schema that turns a frame's columns into a model's inputs.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use vvrkhs::table::{
    self, Encoding, Events, Input, Representation, Roles, Survey, Table, Warnings,
};
use vvrkhs::{ColumnKind, Error};

use crate::arrays::{Array, Output, Vector, view};
use crate::column::{Column, table};
use crate::error::{Exception, Result};
use crate::fit::estimator;
use crate::work::Resources;

const REPRESENTATIONS: [(&str, Representation); 3] = [
    ("codes", Representation::Codes),
    ("indicators", Representation::Indicators),
    ("outliers", Representation::Outliers),
];

/// How these settings need categories and gaps: as "codes", or as plain numbers of some kind.
#[pyfunction]
pub fn representation(task: &str, settings: &str) -> Result<&'static str> {
    let needed = estimator(task, settings)?.representation();
    Ok(REPRESENTATIONS.iter().find(|known| known.1 == needed).expect("all are listed").0)
}

/// What learning a schema needs to know of some rows.
/// The columns named in `numeric` stay inputs, whatever they hold.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "each is a role that Python names")]
pub fn survey<'py>(
    py: Python<'py>,
    columns: Vec<(String, Py<Column>)>,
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
    let roles = numeric.into_iter().fold(roles, Roles::numeric);
    let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
    py.detach(|| {
        let table = table(&columns)?.after(first_row);
        if table.names().is_empty() {
            return Err(Exception::value("X has no columns"));
        }
        Ok(Survey::weighted(&table, &roles, weights)?.to_bytes())
    })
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
    fn learn(surveys: Vec<PyBackedBytes>, representation: &str) -> Result<(Self, Vec<String>)> {
        let mut parts = surveys.iter().map(|bytes| Survey::from_bytes(bytes));
        let mut whole = parts.next().ok_or_else(|| Exception::value("X has no rows"))??;
        parts.try_for_each(|part| whole.merge(part?))?;
        let known = REPRESENTATIONS.iter().find(|known| known.0 == representation);
        let (_, representation) =
            known.ok_or_else(|| Exception::value("no such representation"))?;
        let mut warnings = Warnings::new();
        let schema = whole.schema(*representation, &mut warnings)?;
        Ok((schema.into(), warnings.messages().collect()))
    }

    #[getter]
    fn names(&self) -> Vec<&str> {
        self.schema.inputs().iter().map(|input| input.name()).collect()
    }

    /// Where each input stands among columns of these names.
    fn positions(&self, names: Vec<String>) -> Result<Vec<usize>> {
        let header = Table::new(names)?;
        self.schema.inputs().iter().map(|input| Ok(header.position(input.name())?)).collect()
    }

    /// Where each input starts among the encoded ones.
    #[getter]
    fn places(&self) -> Vec<usize> {
        self.schema.places().into_iter().map(|place| place.start).collect()
    }

    /// Whether each input is a "number", a "date" or "labels".
    #[getter]
    fn kinds(&self) -> Vec<&'static str> {
        let kind = |input: &Input| match input.encoding() {
            Encoding::Number { .. } => "number",
            Encoding::Date { .. } => "date",
            _ => "labels",
        };
        self.schema.inputs().iter().map(kind).collect()
    }

    /// Whether each input's values have an order.
    #[getter]
    fn are_ordered(&self) -> Vec<bool> {
        self.schema.inputs().iter().map(Input::is_ordered).collect()
    }

    #[getter]
    fn predates_arrow(&self) -> bool {
        self.schema.predates_arrow()
    }

    /// The one encoded column that stands for this input.
    fn only_place(&self, name: &str) -> Result<usize> {
        Ok(self.schema.only_place(name)?)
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
        columns: Vec<(String, Py<Column>)>,
        first_row: usize,
        resources: Resources<'py>,
    ) -> Result<(Output, Vec<String>)> {
        let (table, mut warnings) =
            (py.detach(|| table(&columns))?.after(first_row), Warnings::new());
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

/// For each word: 1 for an event, 0 if censored, NaN for a gap, and none if it is unknown.
#[pyfunction]
pub fn read_events(words: Vec<String>, label: Option<String>) -> Vec<Option<f64>> {
    let events = label.map_or(Events::Usual, Events::Labelled);
    words.iter().map(|word| events.read(word)).collect()
}
