//! The bounds.

use std::fmt::Display;

use pyo3::prelude::*;
use serde::Serialize;
use vvrkhs::diagnostics::{Bounds, Known};
use vvrkhs::theory::{self, Assumptions, FittedAssumptions, RiskCertificate, SharpAssumptions};

use crate::arrays::{Array, Rows, Vector, view};
use crate::error::Result;
use crate::json;
use crate::model::Model;
use crate::work::Resources;

/// A report as JSON and as text.
type Report = (String, String);

fn report(value: &(impl Serialize + Display)) -> Result<Report> {
    Ok((json::write(value)?, value.to_string()))
}

#[pyfunction]
pub fn model_bounds<'py>(
    py: Python<'py>,
    model: &Model,
    rows: Rows<'py>,
    output_bound: Option<f64>,
    norm_and_noise: Option<(f64, f64)>,
    delta: f64,
    resources: Resources<'py>,
) -> Result<Report> {
    const CERTIFICATE: &str =
        "`vvrkhs.theory.certify` bounds any model's loss, from rows that it has not seen";
    let (data, known) = (
        rows.data()?,
        Known { output_bound, norm_and_noise: norm_and_noise.map(Into::into), delta },
    );
    let report = resources
        .run(py, |context| Bounds::new(model.kind(), data, known, context)?.report(CERTIFICATE))?;
    Ok((report.figures.to_string(), report.text))
}

/// The fitted bound and the band at the training inputs or `inputs`, at `lam` or the best λ.
#[pyfunction]
pub fn fitted_bound<'py>(
    py: Python<'py>,
    assumptions: &str,
    kernel: &str,
    x: Array<'py>,
    inputs: Option<Array<'py>>,
    lam: Option<f64>,
    resources: Resources<'py>,
) -> Result<String> {
    let (assumptions, x, inputs) = (
        json::settings::<FittedAssumptions>(assumptions)?,
        view(&x)?,
        inputs.as_ref().map(view).transpose()?,
    );
    let kernel = crate::kernels::operator_kernel(kernel)?;
    let figures = resources.run(py, |context| {
        let bounds = assumptions.check(&kernel, x, context)?;
        let lambda = lam.unwrap_or_else(|| bounds.lambda());
        let mut figures = serde_json::json!(inputs.map_or_else(
            || bounds.at_training_inputs(lambda),
            |inputs| bounds.at(inputs, lambda)
        )?);
        figures["band"] =
            bounds.band(inputs.unwrap_or(x), lambda)?.iter().map(|bound| bound.value()).collect();
        Ok(figures)
    })?;
    Ok(figures.to_string())
}

#[pyfunction]
pub fn certify(losses: Vector<'_>, loss_bound: f64, delta: f64) -> Result<Report> {
    report(&RiskCertificate::new(losses.as_slice()?, loss_bound, delta)?)
}

#[pyfunction]
pub fn sharp_bound(assumptions: &str, lam: Option<f64>) -> Result<String> {
    let rate = json::settings::<SharpAssumptions>(assumptions)?.check()?;
    json::write(&lam.map_or_else(|| Ok(rate.best()), |lam| rate.at(lam))?)
}

/// Arguments that are enums come as JSON.
#[pyclass(frozen, module = "vvrkhs._native")]
pub struct LearningRate(theory::LearningRate, String);

#[pymethods]
impl LearningRate {
    #[new]
    fn new(assumptions: &str) -> Result<Self> {
        Ok(Self(json::settings::<Assumptions>(assumptions)?.check()?, assumptions.into()))
    }

    fn __getnewargs__(&self) -> (&str,) {
        (&self.1,)
    }

    fn report(&self) -> Result<Report> {
        report(&self.0.report())
    }

    fn errors(&self, lam: f64, norm: &str) -> Result<String> {
        json::write(&self.0.errors(lam, json::read(norm)?)?)
    }

    fn samples_needed(&self, error: f64, norm: &str) -> Result<Option<u64>> {
        Ok(self.0.samples_needed(error, json::read(norm)?)?)
    }

    fn tasks_carried(&self, error: f64, norm: &str, growth: &str) -> Result<Option<u64>> {
        Ok(self.0.tasks_carried(error, json::read(norm)?, json::read(growth)?)?)
    }
}

/// How far the mean of independent copies of ξ can lie from Eξ, given ‖ξ‖ ≤ `norm_bound` and
/// E‖ξ‖² ≤ `second_moment`.
#[pyclass(frozen, module = "vvrkhs.theory")]
pub struct Bennett(theory::Bennett, (f64, f64));

#[pymethods]
impl Bennett {
    #[new]
    fn new(norm_bound: f64, second_moment: f64) -> Result<Self> {
        Ok(Self(theory::Bennett::new(norm_bound, second_moment)?, (norm_bound, second_moment)))
    }

    fn __getnewargs__(&self) -> (f64, f64) {
        self.1
    }

    /// A bound on the probability that the mean of `samples` copies is off by `deviation` or more.
    fn tail(&self, samples: u64, deviation: f64) -> Result<f64> {
        Ok(self.0.tail(samples, deviation)?)
    }

    /// The deviation whose tail is `delta`.
    fn deviation(&self, samples: u64, delta: f64) -> Result<f64> {
        Ok(self.0.deviation(samples, delta)?)
    }

    /// The fewest samples whose tail at `deviation` is at most `delta`; `None` past 2⁵³.
    fn samples_needed(&self, deviation: f64, delta: f64) -> Result<Option<u64>> {
        Ok(self.0.samples_needed(deviation, delta)?)
    }
}
