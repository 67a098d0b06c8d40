//! Fitting, on rows at hand or on shards.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::Deserialize;
use vvrkhs::itl::shard::{self, Shards};
use vvrkhs::{
    CostClassification, LevelSetEstimation, MultiTaskRidge, QuantileRegression, diagnostics,
};

use crate::arrays::{Array, Rows, view};
use crate::error::Result;
use crate::json;
use crate::model::Model;
use crate::work::{Relay, Resources};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Task {
    Ridge,
    Quantile,
    Classify,
    Density,
}

/// Evaluates `$fit` with `$estimator` bound to the settings of the task named.
macro_rules! with_estimator {
    ($task:expr, $settings:expr, |$estimator:ident| $fit:expr) => {
        match Task::deserialize(serde_json::Value::from($task))? {
            Task::Ridge => with_estimator!(MultiTaskRidge: $settings, |$estimator| $fit),
            Task::Quantile => with_estimator!(QuantileRegression: $settings, |$estimator| $fit),
            Task::Classify => with_estimator!(CostClassification: $settings, |$estimator| $fit),
            Task::Density => with_estimator!(LevelSetEstimation: $settings, |$estimator| $fit),
        }
    };
    ($kind:ident: $settings:expr, |$estimator:ident| $fit:expr) => {{
        let $estimator: $kind = json::settings($settings)?;
        $fit.map(Model::unnamed)
    }};
}

#[pyfunction]
pub fn fit<'py>(
    py: Python<'py>,
    task: &str,
    settings: &str,
    rows: Rows<'py>,
    resources: Resources<'py>,
) -> Result<Model> {
    let data = rows.data()?;
    with_estimator!(task, settings, |estimator| {
        resources.run(py, |context| estimator.fit_with(data, context))
    })
}

#[pyfunction]
pub fn fit_at_theory_lambda<'py>(
    py: Python<'py>,
    settings: &str,
    x: Array<'py>,
    y: Array<'py>,
    resources: Resources<'py>,
) -> Result<Model> {
    let (ridge, x, y) = (json::settings(settings)?, view(&x)?, view(&y)?);
    let model =
        resources.run(py, |context| diagnostics::fit_at_theory_lambda(&ridge, x, y, context));
    model.map(Model::unnamed)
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
    rows: usize,
    ask: &Bound<'py, PyAny>,
    resources: Resources<'py>,
) -> Result<Model> {
    with_estimator!(task, settings, |estimator| {
        resources.run_asking(py, ask, |context, relay| {
            estimator.fit_sharded(&Remote { rows, relay }, context)
        })
    })
}

#[pyfunction]
pub fn answer<'py>(
    py: Python<'py>,
    request: &[u8],
    rows: Rows<'py>,
    first_row: usize,
    resources: Resources<'py>,
) -> Result<Vec<u8>> {
    let data = rows.data()?;
    resources.run(py, |context| shard::answer(request, data, first_row, context))
}

#[pyfunction]
pub fn merge(py: Python<'_>, answers: Vec<PyBackedBytes>) -> Result<Vec<u8>> {
    Ok(py.detach(|| shard::merge(&answers))?)
}
