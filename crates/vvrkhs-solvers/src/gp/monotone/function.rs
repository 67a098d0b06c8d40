//! The monotone part of a process: Σₖ gₖ(z) aₖ(uₖ(x)).
//!
//! Each u is a sum of monotone curves of the constrained columns, each a is the identity or a logistic step, and each
//! gain g is positive. The gains, like the rest of the process, see only z: the row with those columns held still.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{Embedding, Lazy, Prepared, check};
use vvrkhs_kernels::{Kernel, Matrix, Result};

/// Files hold these fields as they are.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Shape {
    /// Each constrained column, and where the rest of the model holds it.
    pub(super) typical: Vec<(usize, f64)>,
    /// The input of each term: a straight one for each such column, and then the steps.
    pub(super) curves: Embedding,
    /// The gains are the softplus of this expansion.
    pub(super) kernel: Kernel,
    pub(super) centres: Matrix,
    pub(super) coefficients: Matrix,
    pub(super) intercepts: Vec<f64>,
    pub(super) unit: f64,
    #[serde(skip)]
    pub(super) sections: Lazy<Prepared>,
}

pub(super) fn logistic(value: f64) -> f64 {
    1.0 / (1.0 + (-value).exp())
}

pub(super) fn softplus(value: f64) -> f64 {
    value.max(0.0) + (-value.abs()).exp().ln_1p()
}

/// A gap has no place in the order, so it stays one.
pub(super) fn held(x: &Matrix, typical: &[(usize, f64)]) -> Matrix {
    let mut x = x.clone();
    for row in 0..x.rows() {
        for &(column, value) in typical {
            x[(row, column)] = if x[(row, column)].is_nan() { f64::NAN } else { value };
        }
    }
    x
}

impl Shape {
    /// The rows with each constrained column at its typical value.
    pub(crate) fn held(&self, x: &Matrix) -> Matrix {
        held(x, &self.typical)
    }

    pub(crate) fn at(&self, x: &Matrix) -> Result<Vec<f64>> {
        let Self { typical, curves, kernel, centres, coefficients, intercepts, unit, .. } = self;
        let sections = self.sections.get(|| Ok(kernel.prepare(centres)))?;
        let (inputs, gains) = (curves.apply(x), sections.apply(self.held(x).view(), coefficients));
        // The first terms are straight, one for each column.
        let term = |i: usize, k: usize| {
            let input = inputs[(i, k)];
            softplus(gains[(i, k)] + intercepts[k])
                * if k < typical.len() { input } else { logistic(input) - 0.5 }
        };
        Ok((0..x.rows())
            .map(|i| unit * (0..intercepts.len()).map(|k| term(i, k)).sum::<f64>())
            .collect())
    }

    pub(crate) fn validate(&self, columns: usize) -> Result<()> {
        let Self { typical, curves, kernel, centres, coefficients, intercepts, unit, .. } = self;
        check::positive("the shape's unit", *unit)?;
        curves.validate()?;
        kernel.check_inputs("the shape's centres", centres.view())?;
        let sound = curves.is_function_of(columns, intercepts.len())
            && typical.iter().all(|&(column, value)| column < columns && value.is_finite())
            && [centres.cols(), coefficients.rows(), coefficients.cols()]
                == [columns, centres.rows(), intercepts.len()];
        check::require(
            sound,
            "the number of the shape's terms",
            intercepts.len(),
            "its parts do not fit",
        )
    }
}
