//! The Mercer decomposition.

use pyo3::prelude::*;

use crate::arrays::{Array, Output, Vector, view};
use crate::error::Result;
use crate::kernels::operator_kernel;
use crate::work::Resources;

#[pyclass(frozen, module = "vvrkhs._native")]
pub struct Mercer(vvrkhs::Mercer);

#[pymethods]
impl Mercer {
    #[new]
    fn new<'py>(
        py: Python<'py>,
        kernel: &str,
        x: Array<'py>,
        weights: Option<Vector<'py>>,
        leading: Option<usize>,
        resources: Resources<'py>,
    ) -> Result<Self> {
        let (kernel, x) = (operator_kernel(kernel)?, view(&x)?);
        let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
        resources
            .run(py, |context| vvrkhs::Mercer::with(&kernel, x, weights, leading, context))
            .map(Self)
    }

    #[getter]
    fn eigenvalues(&self) -> &[f64] {
        self.0.eigenvalues()
    }

    #[getter]
    fn trace(&self) -> f64 {
        self.0.trace()
    }

    #[getter]
    fn residual(&self) -> f64 {
        self.0.residual()
    }

    fn truncation_error(&self, terms: usize) -> f64 {
        self.0.truncation_error(terms)
    }

    fn effective_dimension(&self, lam: f64) -> Result<f64> {
        Ok(self.0.effective_dimension(lam)?)
    }

    fn expansion(&self, x: Vec<f64>, z: Vec<f64>, terms: usize) -> Result<Output> {
        Ok(self.0.expansion(&x, &z, terms)?.into())
    }

    fn eigenfunction<'py>(
        &self,
        py: Python<'py>,
        j: usize,
        x: Array<'py>,
        resources: Resources<'py>,
    ) -> Result<Output> {
        let x = view(&x)?;
        Ok(resources.run(py, |_| self.0.eigenfunction(j, x))?.into())
    }

    fn coefficients(&self, f: Array<'_>) -> Result<Vec<f64>> {
        Ok(self.0.coefficients(view(&f)?)?)
    }

    fn power(&self, r: f64, f: Array<'_>) -> Result<Output> {
        Ok(self.0.power(r, view(&f)?)?.into())
    }

    fn project(&self, f: Array<'_>, terms: usize) -> Result<Output> {
        Ok(self.0.project(view(&f)?, terms)?.into())
    }

    fn rkhs_norm(&self, f: Array<'_>) -> Result<f64> {
        Ok(self.0.rkhs_norm(view(&f)?)?)
    }
}
