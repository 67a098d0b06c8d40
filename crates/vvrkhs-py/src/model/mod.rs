//! A fitted model of any kind, with its file.

mod label;
mod query;

use std::path::PathBuf;

use pyo3::prelude::*;
use vvrkhs::Model as Kind;
use vvrkhs::internal::{Front, Summary};
use vvrkhs::kernels::internal::parallel;
use vvrkhs::{Classes, CostModel, ModelFile, diagnostics};

use crate::arrays::{Array, Output, Rows, view};
use crate::error::{Exception, Result};
use crate::json;
use crate::table::{Schema, naming_column};
use crate::work::Resources;
use label::Label;
pub use query::Query;

#[pyclass(frozen, module = "vvrkhs._native")]
pub struct Model(ModelFile);

impl From<ModelFile> for Model {
    fn from(file: ModelFile) -> Self {
        Self(file)
    }
}

/// So few rows are answered sooner than a thread starts.
const FEW_ROWS: usize = 8;

impl Model {
    pub fn file(&self) -> &ModelFile {
        &self.0
    }

    pub fn kind(&self) -> &Kind {
        self.0.model()
    }

    /// Another model of the same columns.
    fn replaced(&self, model: Kind) -> Result<Self> {
        Ok(Self(self.0.with_model(model)?))
    }

    fn lacks(&self, what: &str) -> Exception {
        Exception::value(format!("this {} model has no {what}", self.task()))
    }

    fn ridge(&self) -> Result<&vvrkhs::RidgeModel> {
        if let Kind::Ridge(model) = self.kind() { Ok(model) } else { Err(self.lacks("tasks")) }
    }

    fn survival(&self) -> Result<&vvrkhs::SurvivalModel> {
        if let Kind::Survival(model) = self.kind() {
            Ok(model)
        } else {
            Err(self.lacks("time to an event"))
        }
    }

    fn classifier(&self) -> Result<&CostModel> {
        let Kind::Classify(model, _) = self.kind() else {
            return Err(self.lacks("positive class"));
        };
        Ok(model)
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        Ok(Self(py.detach(|| ModelFile::read(bytes))?))
    }

    /// A pickle holds the model file.
    fn __getnewargs__(&self, py: Python<'_>) -> Result<(Vec<u8>,)> {
        Ok((py.detach(|| self.0.to_bytes())?,))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        let file = py.detach(|| ModelFile::load(&path));
        file.map(Self).map_err(|error| Exception::of_file(error, &path))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, parameters: String) -> Result<()> {
        let file = self.0.clone().with_parameters(Some(parameters));
        py.detach(|| file.save(&path)).map_err(|error| Exception::of_file(error, &path))
    }

    /// What the fit has left out of the data.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.model().report().warnings()
    }

    #[getter]
    fn parameters(&self) -> Option<&str> {
        self.0.parameters()
    }

    fn with_schema(&self, schema: &Schema, outputs: Vec<String>) -> Result<Self> {
        Ok(Self(self.0.clone().with_schema(schema.schema.clone().with_targets(outputs))?))
    }

    #[getter]
    fn schema(&self) -> Option<Schema> {
        self.0.schema().cloned().map(Into::into)
    }

    fn with_classes(&self, labels: Vec<Label>) -> Result<Self> {
        self.replaced(self.kind().clone().with_classes(Some(Classes::of(labels)?)))
    }

    #[getter]
    fn task(&self) -> &'static str {
        self.kind().task()
    }

    #[getter]
    fn columns(&self) -> usize {
        self.kind().columns()
    }

    #[getter]
    fn outputs(&self) -> usize {
        self.kind().outputs()
    }

    #[getter]
    fn classes(&self) -> Result<Vec<Label>> {
        let classes = self.kind().classes().ok_or_else(|| self.lacks("classes"))?;
        Ok(classes.labels().iter().map(Into::into).collect())
    }

    #[getter]
    fn output_names(&self) -> Vec<String> {
        self.0.schema().map(|schema| schema.outputs().to_vec()).unwrap_or_default()
    }

    /// The report, the kernels and whatever else the model can tell without inputs.
    fn facts(&self) -> Result<String> {
        let mut facts = query::facts(self.kind());
        facts["dates_validated_at_random"] = self.0.dates_validated_at_random().into();
        facts["summary"] = Summary::new(&self.0, Front::Python).to_string().into();
        json::write(&facts)
    }

    #[getter]
    fn reference(&self) -> Option<Output> {
        self.0.reference().cloned().map(Into::into)
    }

    /// Each input's share, if the fit measured it.
    #[getter]
    fn importance(&self) -> Option<Vec<f64>> {
        self.0.importance().map(Into::into)
    }

    /// The centres, coefficients, bias and intercept, if the model is a kernel expansion.
    fn expansion(&self) -> Option<(Output, Output, Vec<f64>, f64)> {
        if let Kind::Ridge(model) = self.kind() {
            return model.expansion().map(|(centres, coefficients)| {
                (centres.clone().into(), coefficients.clone().into(), Vec::new(), 0.0)
            });
        }
        let found = self.kind().kind().raw()?.expansion()?;
        Some((found.centres.into(), found.coefficients.into(), found.bias, found.intercept))
    }

    /// The name and the cells of each column of a forecast's rows.
    fn future(&self, horizon: usize) -> Result<Vec<(String, Vec<String>)>> {
        let table = self.0.future(horizon)?;
        let column =
            |name: &String| Ok((name.clone(), table.cells(name)?.map(Into::into).collect()));
        table.names().iter().map(column).collect()
    }

    fn effective_kernel(&self) -> Result<String> {
        json::write(&diagnostics::effective_kernel(self.kind())?)
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        query: Query,
        x: Array<'py>,
        resources: Resources<'py>,
    ) -> Result<Output> {
        let (question, x) = (query.question()?, view(&x)?);
        if query.may_factor() {
            let (model, schema, x) = (self.kind().clone(), self.0.schema().cloned(), x.to_matrix());
            let answer = move || {
                let answers = model.answer(query.question()?, &x);
                answers.map_err(|error| naming_column(error, schema.as_ref()))
            };
            return Ok(resources.run_apart(py, answer)?.into());
        }
        let named = |error| naming_column(error, self.0.schema());
        let answer = || self.kind().answer(question, x).map_err(named);
        Ok(if x.rows() <= FEW_ROWS {
            py.detach(|| parallel::alone(answer))?
        } else {
            resources.run(py, |_| answer())?
        }
        .into())
    }

    fn calibrate<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        within: Option<usize>,
        resources: Resources<'py>,
    ) -> Result<Self> {
        let (data, model) = (rows.data()?, self.kind());
        self.replaced(resources.run(py, |_| match within {
            Some(column) => model.calibrate_within(data, column),
            None => model.calibrate(data),
        })?)
    }

    fn survival_score<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        horizons: Vec<f64>,
        resources: Resources<'py>,
    ) -> Result<String> {
        let (model, data) = (self.survival()?, rows.data()?);
        json::write(&resources.run(py, |_| model.score(data, &horizons))?)
    }

    fn survival_curves<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        groups: usize,
        horizon: f64,
        times: Vec<f64>,
        resources: Resources<'py>,
    ) -> Result<String> {
        let (model, data) = (self.survival()?, rows.data()?);
        let curves = resources.run(py, |_| model.curves(Some(data), groups, horizon, &times))?;
        // A NaN becomes null.
        Ok(serde_json::json!(curves).to_string())
    }

    fn update<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        resources: Resources<'py>,
    ) -> Result<Self> {
        let (model, data) = (self.ridge()?, rows.data()?);
        let updated = resources.run(py, |context| model.update(data, context))?;
        // The importance was that of the earlier rows.
        Ok(Self(self.0.with_model(updated.into())?.with_shares(None)?))
    }

    fn leave_one_out<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        resources: Resources<'py>,
    ) -> Result<Output> {
        let (model, data) = (self.ridge()?, rows.data()?);
        Ok(resources.run(py, |context| model.leave_one_out(data, context))?.into())
    }

    #[staticmethod]
    fn theta_for_costs(false_negative: f64, false_positive: f64) -> Result<f64> {
        Ok(CostModel::theta_for_costs(false_negative, false_positive)?)
    }

    fn theta_for_sensitivity(&self, sensitivity: f64) -> Result<f64> {
        Ok(self.classifier()?.theta_for_sensitivity(sensitivity)?)
    }

    fn theta_for_specificity(&self, specificity: f64) -> Result<f64> {
        Ok(self.classifier()?.theta_for_specificity(specificity)?)
    }
}
