//! An infinite task whose loss is a Python function.

use std::sync::OnceLock;

use pyo3::prelude::*;
use vvrkhs::explain::reference_rows;
use vvrkhs::itl::{Loss, LossValue};
use vvrkhs::{CostClassification, InfiniteTask, Matrix};

use crate::arrays::{Array, Output, Rows, view};
use crate::error::Result;
use crate::fit::named;
use crate::json;
use crate::model::Model;
use crate::work::Resources;

struct Callback<'a> {
    /// From θ, y and u, with a row for each θ, to the values and slopes.
    function: Py<PyAny>,
    /// The first exception that it raised. After that it is not called again, and NaN losses end the fit.
    raised: &'a OnceLock<PyErr>,
}

impl Callback<'_> {
    fn call(
        &self,
        py: Python<'_>,
        thetas: &Matrix,
        y: &[f64],
        u: &Matrix,
    ) -> Result<Vec<LossValue>> {
        let arguments =
            [thetas.clone(), Matrix::from_column(y.into()), u.view().copy_rows(0..thetas.rows())]
                .map(Output::from);
        let (values, slopes): (Array<'_>, Array<'_>) =
            self.function.bind(py).call1(<(_, _, _)>::from(arguments))?.extract()?;
        let (values, slopes) = (view(&values)?.to_matrix(), view(&slopes)?.to_matrix());
        Ok(values
            .as_slice()
            .iter()
            .zip(slopes.as_slice())
            .map(|(&value, &slope)| LossValue::smooth(value, slope))
            .collect())
    }
}

impl Loss for Callback<'_> {
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, _: f64) -> LossValue {
        let theta = Matrix::from_fn(1, theta.len(), |_, k| theta[k]);
        self.evaluate_batch(&theta, &[y], &Matrix::from_column(vec![u])).expect("it takes batches")
            [0]
    }

    fn evaluate_batch(&self, thetas: &Matrix, y: &[f64], u: &Matrix) -> Option<Vec<LossValue>> {
        let call = || {
            Python::attach(|py| self.call(py, thetas, y, u))
                .map_err(|error| self.raised.set(error.into()))
                .ok()
        };
        let terms = self.raised.get().is_none().then(call).flatten();
        Some(terms.unwrap_or_else(|| {
            vec![LossValue::smooth(f64::NAN, f64::NAN); thetas.rows() * y.len()]
        }))
    }
}

#[pyfunction]
pub fn fit_loss<'py>(
    py: Python<'py>,
    loss: Py<PyAny>,
    settings: &str,
    rows: Rows<'py>,
    resources: Resources<'py>,
) -> Result<Model> {
    let (raised, data, schema) = (OnceLock::new(), rows.data()?, rows.schema());
    let task = InfiniteTask::like(
        Callback { function: loss, raised: &raised },
        &json::settings::<CostClassification>(settings)?,
    )?;
    let fit = resources.run(py, |context| {
        named(task.fit_with(data, context)?, schema)?
            .with_reference(reference_rows(data)?)?
            .with_importance(data, context)
    });
    raised.get().map_or(fit.map(Model::from), |error| Err(error.clone_ref(py).into()))
}
