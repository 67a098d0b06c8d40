//! The first stage of a quantile model.

use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{Estimates, Location, Process, TargetMap};

#[derive(Debug, Clone)]
pub(crate) enum Mean {
    Process(Process),
    /// From an old file.
    Format1(Box<Location>),
}

impl Mean {
    /// Each row's centre and spread, and the inputs that they add to the second stage.
    pub(super) fn at(&self, x: MatrixView<'_>) -> Result<(Estimates, Matrix)> {
        Ok(match self {
            Self::Process(process) => {
                let estimates = process.at(x)?;
                let extras = estimates.extras();
                (estimates, extras)
            }
            Self::Format1(location) => {
                let old = location.at(x)?;
                let novelties = vec![0.0; x.rows()];
                (Estimates { centres: old.centres, spreads: old.spreads, novelties }, old.extras)
            }
        })
    }

    pub(super) fn target(&self) -> TargetMap {
        match self {
            Self::Process(process) => process.target(),
            Self::Format1(location) => location.target,
        }
    }

    pub(super) fn columns(&self) -> usize {
        match self {
            Self::Process(process) => process.columns(),
            Self::Format1(location) => location.columns(),
        }
    }

    pub(super) fn kernel(&self) -> &Kernel {
        match self {
            Self::Process(process) => process.kernel(),
            Self::Format1(location) => location.kernel(),
        }
    }
}
