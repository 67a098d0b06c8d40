//! NumPy's arrays as the library's views, without copying, and its results as arrays.

use numpy::{
    IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use vvrkhs::{Data, Matrix, MatrixView};

use crate::error::Result;

pub type Array<'py> = PyReadonlyArray2<'py, f64>;
pub type Vector<'py, T = f64> = PyReadonlyArray1<'py, T>;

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

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let shape = [self.0.rows(), self.0.cols()];
        self.0.into_vec().into_pyarray(py).reshape(shape)
    }
}

/// The Python tuple of the same name.
#[derive(FromPyObject)]
pub struct Rows<'py> {
    x: Array<'py>,
    y: Option<Array<'py>>,
    weights: Option<Vector<'py>>,
    groups: Option<Vector<'py, usize>>,
    tasks: Option<Vector<'py, usize>>,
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
        Ok(data)
    }
}
