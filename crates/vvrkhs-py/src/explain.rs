//! Importance, effects and contributions.

use pyo3::prelude::*;
use vvrkhs::Matrix;
use vvrkhs::explain::{self, Contributions};

use crate::arrays::{Array, Output, view};
use crate::error::Result;
use crate::json;
use crate::model::{Model, Query};
use crate::work::Resources;

#[pyclass(frozen, module = "vvrkhs._native")]
pub struct Explainer(explain::Explainer);

#[pymethods]
impl Explainer {
    #[new]
    fn new(model: &Model, rows: Array<'_>) -> Result<Self> {
        Ok(Self(explain::Explainer::new(model.file(), view(&rows)?)?))
    }

    #[getter]
    fn names(&self) -> Vec<&str> {
        self.0.schema().inputs().iter().map(|input| input.name()).collect()
    }

    #[getter]
    fn typical_row(&self) -> Vec<f64> {
        self.0.typical_row().into()
    }

    fn importance<'py>(
        &self,
        py: Python<'py>,
        query: Option<Query>,
        resources: Resources<'py>,
    ) -> Result<Vec<f64>> {
        let asked = query.as_ref().map(Query::question).transpose()?;
        resources.run(py, |_| {
            asked.map_or_else(|| self.0.importance(), |asked| self.0.importance_to(asked))
        })
    }

    fn spread_importance<'py>(
        &self,
        py: Python<'py>,
        resources: Resources<'py>,
    ) -> Result<Option<Vec<f64>>> {
        resources.run(py, |_| self.0.spread_importance())
    }

    fn effect<'py>(
        &self,
        py: Python<'py>,
        query: Option<Query>,
        input: usize,
        answer: usize,
        resources: Resources<'py>,
    ) -> Result<String> {
        let question = query.as_ref().map_or(Ok(self.0.main_question()), Query::question)?;
        json::write(&resources.run(py, |_| self.0.effect_on(question, input, answer))?)
    }

    /// For each row and answer, each input's part and last the base.
    fn contributions<'py>(
        &self,
        py: Python<'py>,
        query: Option<Query>,
        x: Array<'py>,
        resources: Resources<'py>,
    ) -> Result<Output> {
        let (question, x) =
            (query.as_ref().map_or(Ok(self.0.main_question()), Query::question)?, view(&x)?);
        let Contributions { base, inputs, .. } =
            resources.run(py, |_| self.0.contributions(question, x))?;
        let part = |cell: usize, input: usize| inputs.get(input).unwrap_or(&base).as_slice()[cell];
        Ok(Matrix::from_fn(base.as_slice().len(), inputs.len() + 1, part).into())
    }
}
