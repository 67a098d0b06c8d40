//! Fitting, on rows at hand or on shards.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use vvrkhs::explain::{reference_of_shards, reference_rows};
use vvrkhs::itl::shard::{self, Shards};
use vvrkhs::{Context, Estimator, ModelFile};

use crate::arrays::Rows;
use crate::error::Result;
use crate::json;
use crate::model::Model;
use crate::table::naming_column;
use crate::work::{Relay, Resources};

pub fn estimator(task: &str, settings: &str) -> Result<Estimator> {
    Ok(Estimator::configured(serde_json::from_value(task.into())?, &json::read(settings)?)?)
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
        ModelFile::new(estimator.fit(data, context)?).with_reference(reference_rows(data)?)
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
#[pyfunction]
pub fn fit_sharded<'py>(
    py: Python<'py>,
    task: &str,
    settings: &str,
    outputs: usize,
    rows: usize,
    ask: &Bound<'py, PyAny>,
    resources: Resources<'py>,
) -> Result<Model> {
    let estimator = estimator(task, settings)?.for_outputs(outputs);
    let model = resources.run_asking(py, ask, |context, relay| {
        let shards = Remote { rows, relay };
        ModelFile::new(estimator.fit_sharded(&shards, context)?)
            .with_reference(reference_of_shards(&shards)?)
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
