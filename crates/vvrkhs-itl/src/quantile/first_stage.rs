//! The first stage of a quantile model: a mean and a spread.

use std::sync::Arc;

use vvrkhs_kernels::{Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{Estimates, Joint, Regressor};

/// One task of a model that the margins of several targets may share.
#[derive(Debug, Clone)]
pub(crate) struct FirstStage {
    pub(crate) joint: Arc<Joint>,
    pub(crate) task: usize,
}

/// What is known already of exactly the rows that a model will be asked about.
#[derive(Debug)]
pub(crate) struct Known {
    pub(crate) estimates: Estimates,
    /// The probability of each mass, and then that of none.
    pub(crate) shares: Option<Matrix>,
}

impl FirstStage {
    /// The target's own process.
    pub(crate) fn own(&self) -> &dyn Regressor {
        &*self.joint.own[self.task]
    }

    pub(crate) fn is_monotone(&self) -> bool {
        self.own().held(&Matrix::zeros(0, self.own().columns())).is_some()
    }

    pub(super) fn at(&self, x: MatrixView<'_>) -> Result<Estimates> {
        Ok(self.joint.at(x, &[self.task])?.remove(0))
    }
}
