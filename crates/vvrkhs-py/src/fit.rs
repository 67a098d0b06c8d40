//! Fitting, on rows at hand or on shards.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use vvrkhs::explain::{reference_of_shards, reference_rows};
use vvrkhs::itl::shard::{self, Shards};
use vvrkhs::{Context, Estimator, ModelFile, table};

use crate::arrays::Rows;
use crate::error::Result;
use crate::json;
use crate::model::Model;
use crate::table::{Schema, naming_column};
use crate::work::{Relay, Resources};

pub fn estimator(task: &str, settings: &str) -> Result<Estimator> {
    Ok(Estimator::configured(serde_json::from_value(task.into())?, &json::read(settings)?)?)
}

/// With its inputs, which may each have several encoded columns.
pub fn named(
    model: impl Into<vvrkhs::Model>,
    schema: Option<&table::Schema>,
) -> vvrkhs::Result<ModelFile> {
    schema.cloned().into_iter().try_fold(ModelFile::new(model), ModelFile::with_schema)
}

#[pyfunction]
pub fn fit<'py>(
    py: Python<'py>,
    task: &str,
    settings: &str,
    outputs: usize,
    rows: Rows<'py>,
    resources: Resources<'py>,
) -> Result<Model> {
    let (estimator, data) = (estimator(task, settings)?.for_outputs(outputs), rows.data()?);
    let schema = rows.schema();
    let fit = |context: &Context<'_>| {
        named(estimator.fit(data, context)?, schema)?
            .with_reference(reference_rows(data)?)?
            .with_importance(data, context)
    };
    resources
        .run(py, |context| fit(context).map_err(|error| naming_column(error, schema)))
        .map(Model::from)
}

struct Remote<'a> {
    rows: usize,
    relay: &'a Relay,
}

impl Shards for Remote<'_> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn ask(&self, request: &[u8]) -> vvrkhs::Result<Vec<u8>> {
        self.relay.ask(request)
    }
}

/// `ask` has every shard [`answer`] a request, and returns the [`merge`] of their answers.
/// The `table` is the number of all their rows, and their schema.
#[pyfunction]
pub fn fit_sharded<'py>(
    py: Python<'py>,
    task: &str,
    settings: &str,
    outputs: usize,
    table: (usize, Bound<'py, Schema>),
    ask: &Bound<'py, PyAny>,
    resources: Resources<'py>,
) -> Result<Model> {
    let estimator = estimator(task, settings)?.for_outputs(outputs);
    let (rows, schema) = (table.0, &table.1.get().schema);
    let model = resources.run_asking(py, ask, |context, relay| {
        let shards = Remote { rows, relay };
        named(estimator.fit_sharded(&shards, context)?, Some(schema))?
            .with_reference(reference_of_shards(&shards)?)?
            .with_importance_of_shards(&shards, context)
    });
    model.map(Model::from)
}

#[pyfunction]
pub fn answer<'py>(
    py: Python<'py>,
    request: &[u8],
    rows: Rows<'py>,
    first_row: usize,
    resources: Resources<'py>,
) -> Result<Vec<u8>> {
    let (data, schema) = (rows.data()?, rows.schema());
    resources.run(py, |context| {
        shard::answer(request, data, first_row, context)
            .map_err(|error| naming_column(error, schema))
    })
}

#[pyfunction]
pub fn merge(py: Python<'_>, answers: Vec<PyBackedBytes>) -> Result<Vec<u8>> {
    Ok(py.detach(|| shard::merge(&answers))?)
}
