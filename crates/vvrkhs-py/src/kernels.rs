//! Kernels, task matrices and anchors.

use pyo3::prelude::*;
use serde::Deserialize;
use vvrkhs::{Anchors, Error, Kernel, KernelChoice, Matrix, OperatorKernel, TaskCoupling};

use crate::arrays::{Array, Output, view};
use crate::error::{Exception, Result};
use crate::json;
use crate::work::Resources;

/// Any kernel, with a scalar one as that of a single task.
pub fn operator_kernel(kernel: &str) -> Result<OperatorKernel> {
    match json::read(kernel)? {
        KernelChoice::Scalar(kernel) => Ok(kernel.into()),
        KernelChoice::Operator(kernel) => Ok(kernel),
        _ => Err(Exception::value("a whole kernel is needed, not the name of a family")),
    }
}

#[pyfunction]
pub fn is_operator(kernel: &str) -> Result<bool> {
    Ok(matches!(json::read(kernel)?, KernelChoice::Operator(_)))
}

/// A kernel in words.
#[pyfunction]
pub fn describe(kernel: &str) -> Result<String> {
    Ok(operator_kernel(kernel)?.to_string())
}

#[pyfunction]
pub fn gram<'py>(
    py: Python<'py>,
    kernel: &str,
    x: Array<'py>,
    z: Array<'py>,
    resources: Resources<'py>,
) -> Result<Output> {
    let (kernel, x, z) = (json::read::<Kernel>(kernel)?, view(&x)?, view(&z)?);
    Ok(resources.run(py, |_| kernel.gram(x, z))?.into())
}

#[pyfunction]
pub fn operator_gram<'py>(
    py: Python<'py>,
    kernel: &str,
    x: Array<'py>,
    resources: Resources<'py>,
) -> Result<Output> {
    let (kernel, x) = (operator_kernel(kernel)?, view(&x)?);
    Ok(resources.run(py, |_| kernel.gram(x)?.to_dense())?.into())
}

/// A call of a constructor that has no serde form of its own.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Recipe {
    DotProduct { tasks: usize, mu: f64 },
    MixedEffect { tasks: usize, omega: f64 },
    Graph { adjacency: Matrix, epsilon: f64 },
    LowRank { loadings: Matrix, own: Vec<f64> },
    Midpoints { count: usize, low: f64, high: f64 },
    Tails { count: usize, low: f64, high: f64 },
    GaussLegendre { count: usize, low: f64, high: f64 },
    Sobol { count: usize, low: f64, high: f64, seed: u64 },
}

/// The serde form of what a [`Recipe`] makes.
#[pyfunction]
pub fn construct(recipe: &str) -> Result<String> {
    fn made(value: std::result::Result<impl serde::Serialize, Error>) -> Result<String> {
        json::write(&value?)
    }
    match json::read(recipe)? {
        Recipe::DotProduct { tasks, mu } => made(OperatorKernel::dot_product(tasks, mu)),
        Recipe::MixedEffect { tasks, omega } => made(TaskCoupling::mixed_effect(tasks, omega)),
        Recipe::Graph { adjacency, epsilon } => made(TaskCoupling::graph(&adjacency, epsilon)),
        Recipe::LowRank { loadings, own } => made(TaskCoupling::low_rank(&loadings, &own)),
        Recipe::Midpoints { count, low, high } => made(Anchors::midpoints(count, low, high)),
        Recipe::Tails { count, low, high } => made(Anchors::tails(count, low, high)),
        Recipe::GaussLegendre { count, low, high } => {
            made(Anchors::gauss_legendre(count, low, high))
        }
        Recipe::Sobol { count, low, high, seed } => {
            made(Anchors::sobol(count, &[(low, high)], seed))
        }
    }
}
