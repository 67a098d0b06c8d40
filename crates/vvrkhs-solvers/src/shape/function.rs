//! The monotone part of a process: Σₖ gₖ(z) aₖ(uₖ(x)).
//!
//! Each u is a sum of monotone curves of the constrained columns, each a is the identity or a logistic step, and each
//! gain g is positive. The gains, like the rest of the process, see only z: the row with those columns held still.

use vvrkhs_kernels::internal::{Lazy, Prepared, check};
use vvrkhs_kernels::{Matrix, Result};

use crate::stored::v2;

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct Shape {
    stored: v2::Shape,
    #[serde(skip)]
    sections: Lazy<Prepared>,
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
    pub(crate) fn new(stored: v2::Shape) -> Self {
        Self { stored, sections: Lazy::default() }
    }

    /// The rows with each constrained column at its typical value.
    pub(crate) fn held(&self, x: &Matrix) -> Matrix {
        held(x, &self.stored.typical)
    }

    pub(crate) fn at(&self, x: &Matrix) -> Result<Vec<f64>> {
        let v2::Shape { typical, curves, kernel, centres, coefficients, intercepts, unit } =
            &self.stored;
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
        let v2::Shape { typical, curves, kernel, centres, coefficients, intercepts, unit } =
            &self.stored;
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
