//! NumPy's arrays as the library's views, without copying, and its results as arrays.

use std::ops::Deref;

use numpy::{
    IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::type_hint_identifier;
use vvrkhs::{Data, Matrix, MatrixView};

use crate::error::Result;
use crate::named_tuple;
use crate::table::Schema;

const ARRAY: PyStaticExpr = type_hint_identifier!("vvrkhs._bridge", "Array");

/// A borrowed array that has a type in the stubs, which `numpy`'s own do not.
pub struct Typed<T>(T);

pub type Array<'py> = Typed<PyReadonlyArray2<'py, f64>>;
pub type Vector<'py> = Typed<PyReadonlyArray1<'py, f64>>;

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Typed<T> {
    type Error = T::Error;
    const INPUT_TYPE: PyStaticExpr = ARRAY;

    fn extract(array: Borrowed<'a, 'py, PyAny>) -> std::result::Result<Self, T::Error> {
        T::extract(array).map(Self)
    }
}

impl<T> Deref for Typed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

pub fn view<'a>(array: &'a Array<'_>) -> Result<MatrixView<'a>> {
    let layout =
        if array.is_c_contiguous() { MatrixView::row_major } else { MatrixView::column_major };
    Ok(layout(array.as_slice()?, array.shape()[0], array.shape()[1])?)
}

/// A matrix that reaches Python as a two-dimensional array.
pub struct Output(Matrix);

impl From<Matrix> for Output {
    fn from(matrix: Matrix) -> Self {
        Self(matrix)
    }
}

impl From<Vec<f64>> for Output {
    fn from(column: Vec<f64>) -> Self {
        Self(Matrix::from_column(column))
    }
}

impl<'py> IntoPyObject<'py> for Output {
    type Target = PyArray2<f64>;
    type Output = Bound<'py, PyArray2<f64>>;
    type Error = PyErr;
    const OUTPUT_TYPE: PyStaticExpr = ARRAY;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let shape = [self.0.rows(), self.0.cols()];
        self.0.into_vec().into_pyarray(py).reshape(shape)
    }
}

named_tuple! {
    Rows<'py> {
        x: Array<'py>,
        y: Option<Array<'py>>,
        weights: Option<Vector<'py>>,
        groups: Option<PyReadonlyArray1<'py, usize>>,
        tasks: Option<PyReadonlyArray1<'py, usize>>,
        schema: Option<Bound<'py, Schema>>,
    }
}

impl Rows<'_> {
    pub fn data(&self) -> Result<Data<'_>> {
        let mut data = match &self.y {
            Some(y) => Data::new(view(&self.x)?, view(y)?),
            None => Data::unlabelled(view(&self.x)?),
        };
        if let Some(weights) = &self.weights {
            data = data.weights(weights.as_slice()?);
        }
        if let Some(groups) = &self.groups {
            data = data.groups(groups.as_slice()?);
        }
        if let Some(tasks) = &self.tasks {
            data = data.tasks(tasks.as_slice()?);
        }
        if let Some(kinds) = self.schema.as_ref().and_then(|schema| schema.get().kinds.as_ref()) {
            data = data.kinds(kinds);
        }
        Ok(self.schema().iter().fold(data, |data, schema| schema.describe(data)))
    }

    pub fn schema(&self) -> Option<&vvrkhs::table::Schema> {
        self.schema.as_ref().map(|schema| &schema.get().schema)
    }
}
