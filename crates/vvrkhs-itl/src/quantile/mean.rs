//! The first stage of a quantile model.

use std::ops::Range;
use std::sync::Arc;

use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{Estimates, Joint, Location, Process, TargetMap};

#[derive(Debug, Clone)]
pub(crate) enum Mean {
    Process(Process),
    /// One of several targets. Their estimates are cheaper together, so those for the rows to be asked may be `known`.
    Shared {
        joint: Joint,
        task: usize,
        known: Option<Arc<Estimates>>,
    },
    /// From an old file.
    Format1(Box<Location>),
}

impl Mean {
    /// The centre and spread of these `rows` of all that were asked, and the inputs that they add to the second stage.
    pub(super) fn at(&self, x: MatrixView<'_>, rows: Range<usize>) -> Result<(Estimates, Matrix)> {
        let estimates = match self {
            Self::Process(process) => process.at(x)?,
            Self::Shared { known: Some(known), .. } => known.select(rows),
            Self::Shared { joint, task, known: None } => joint.at(x, &[*task])?.remove(0),
            Self::Format1(location) => {
                let old = location.at(x)?;
                let (noises, novelties) = (vec![0.0; x.rows()], vec![0.0; x.rows()]);
                return Ok((
                    Estimates { centres: old.centres, spreads: old.spreads, noises, novelties },
                    old.extras,
                ));
            }
        };
        let extras = estimates.extras();
        Ok((estimates, extras))
    }

    /// The target's own process, or else the old model.
    pub(crate) fn own(&self) -> Result<&Process, &Location> {
        match self {
            Self::Process(process) => Ok(process),
            Self::Shared { joint, task, .. } => Ok(&joint.own()[*task]),
            Self::Format1(location) => Err(location),
        }
    }

    pub(super) fn target(&self) -> TargetMap {
        self.own().map_or_else(|old| old.target, Process::target)
    }

    pub(super) fn columns(&self) -> usize {
        self.own().map_or_else(Location::columns, Process::columns)
    }

    pub(super) fn kernel(&self) -> &Kernel {
        self.own().map_or_else(Location::kernel, Process::kernel)
    }
}
