//! Fitted curves.

use std::sync::Arc;

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::internal::linalg::product;
use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::{RidgeModel, RidgeReport};

use crate::engine::Basis;

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    /// Predicts √wⱼ f(x)(θⱼ).
    pub(crate) ridge: RidgeModel,
    pub(crate) mean: Option<RidgeModel>,
    pub(crate) basis: Basis,
    /// Takes those predictions to coordinates in the basis.
    pub(crate) to_basis: Matrix,
}

impl Fitted {
    pub(crate) fn validate(&self) -> Result<()> {
        check::size(
            "the size of the grid",
            self.to_basis.rows(),
            self.ridge.tasks(),
            "the model's",
        )?;
        check::size(
            "the size of the basis",
            self.to_basis.cols(),
            self.basis.size(),
            "the model's",
        )?;
        self.basis.validate()
    }
}

/// A fitted [`CurveRegression`](crate::CurveRegression). It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct CurveModel(pub(crate) Arc<Fitted>);

impl CurveModel {
    /// One curve for each row of `x`, with one column for each row of `theta`.
    pub fn predict<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        theta: impl Into<MatrixView<'a>>,
    ) -> Result<Matrix> {
        let (theta, coordinates) =
            (theta.into(), product(self.0.ridge.predict(x)?.mat(), self.0.to_basis.mat()));
        let mut values = product(coordinates.mat(), self.0.basis.values(theta)?.t());
        if let Some(mean) = self.0.mean.as_ref().map(|mean| mean.predict(theta)).transpose()? {
            values.update(|_, j, value| value + mean[(j, 0)]);
        }
        Ok(values)
    }

    /// The report of the ridge behind it, whose task j is the curve at θⱼ times √wⱼ.
    pub fn report(&self) -> &RidgeReport {
        self.0.ridge.report()
    }

    /// The points at which the curves were observed, one a row.
    pub fn grid(&self) -> &Matrix {
        &self.0.basis.anchors
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.ridge.columns()
    }

    /// The ridge behind it.
    #[doc(hidden)]
    pub fn ridge(&self) -> &RidgeModel {
        &self.0.ridge
    }

    /// k_Θ.
    pub fn theta_kernel(&self) -> &Kernel {
        &self.0.basis.kernel
    }
}
