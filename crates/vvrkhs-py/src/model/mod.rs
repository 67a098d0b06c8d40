//! A fitted model of any kind, with its file.

mod label;
mod query;

use std::path::PathBuf;

use pyo3::prelude::*;
use vvrkhs::Model as Kind;
use vvrkhs::table::{Encoding, Schema, Table, Warnings};
use vvrkhs::{Classes, CostModel, ModelFile, diagnostics};

use crate::arrays::{Array, Output, Rows, view};
use crate::error::{Exception, Result};
use crate::json;
use crate::work::Resources;
use label::Label;

#[pyclass(frozen, module = "vvrkhs._native")]
pub struct Model(ModelFile);

impl Model {
    pub fn unnamed(model: impl Into<Kind>) -> Self {
        Self(ModelFile::new(model))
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

    fn classifier(&self) -> Result<&CostModel> {
        let Kind::Classify(model, _) = self.kind() else { return Err(self.lacks("classes")) };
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

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| self.0.save(&path)).map_err(|error| Exception::of_file(error, &path))
    }

    fn with_names(&self, inputs: Vec<String>, outputs: Vec<String>) -> Result<Self> {
        Ok(Self(self.0.clone().with_schema(Schema::numeric(inputs, outputs))?))
    }

    fn with_classes(&self, negative: Label, positive: Label) -> Result<Self> {
        self.replaced(Kind::Classify(self.classifier()?.clone(), Classes::new(negative, positive)?))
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
    fn classes(&self) -> Result<(Label, Label)> {
        let classes = self.kind().classes().ok_or_else(|| self.lacks("classes"))?;
        Ok((classes.negative().into(), classes.positive().into()))
    }

    #[getter]
    fn input_names(&self) -> Vec<&str> {
        self.0
            .schema()
            .iter()
            .flat_map(|schema| schema.inputs())
            .map(|input| input.name())
            .collect()
    }

    #[getter]
    fn output_names(&self) -> Vec<String> {
        self.0.schema().map(|schema| schema.outputs().to_vec()).unwrap_or_default()
    }

    /// Whether inputs go through [`encode`](Self::encode), as they do in the program's models.
    #[getter]
    fn reads_text(&self) -> bool {
        let mut inputs = self.0.schema().into_iter().flat_map(Schema::inputs);
        inputs.any(|input| !matches!(input.encoding(), Encoding::Number { fill: None, .. }))
    }

    /// The inputs that rows of text stand for, and any warnings.
    fn encode(&self, names: Vec<String>, rows: Vec<Vec<String>>) -> Result<(Output, Vec<String>)> {
        let schema = self.0.schema().ok_or_else(|| self.lacks("column names"))?;
        let (mut table, mut warnings) = (Table::new(names)?, Warnings::new());
        rows.iter().try_for_each(|row| table.push(row, None))?;
        Ok((schema.encode(&table, &mut warnings)?.into(), warnings.messages().collect()))
    }

    /// The report, the kernels and whatever else the model can tell without inputs.
    fn facts(&self) -> Result<String> {
        json::write(&query::facts(self.kind()))
    }

    fn effective_kernel(&self) -> Result<String> {
        json::write(&diagnostics::effective_kernel(self.kind())?)
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        query: query::Query,
        x: Array<'py>,
        resources: Resources<'py>,
    ) -> Result<Output> {
        let (question, x) = (query.question()?, view(&x)?);
        Ok(resources.run(py, |_| self.kind().answer(question, x))?.into())
    }

    fn calibrate<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        resources: Resources<'py>,
    ) -> Result<Self> {
        let data = rows.data()?;
        self.replaced(resources.run(py, |_| self.kind().calibrate(data))?)
    }

    fn update<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        resources: Resources<'py>,
    ) -> Result<Self> {
        let (model, data) = (self.ridge()?, rows.data()?);
        self.replaced(resources.run(py, |context| model.update(data, context))?.into())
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
