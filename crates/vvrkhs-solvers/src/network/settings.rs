//! What is stated of a network. The rest is tuned.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::{Matrix, OperatorKernel, TaskCoupling};

use crate::defaults::Preset;
use crate::rows::TrainingSet;
use crate::select::{KernelSearch, Validation};
use crate::settings::{KernelChoice, Route};

/// How tasks are related, when the kernel is not an operator kernel already. Unless the fit is
/// plain, it applies to the standardised outputs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Coupling {
    /// [`TaskCoupling::mixed_effect`] with this ω. At 0 the tasks are independent.
    MixedEffect(f64),
    /// This matrix.
    Matrix(TaskCoupling),
    /// Learn every entry.
    Full,
    /// Learn WWᵀ + diag, with W of this rank.
    LowRank(usize),
}

impl From<TaskCoupling> for Coupling {
    fn from(matrix: TaskCoupling) -> Self {
        Self::Matrix(matrix)
    }
}

/// Valid settings, with the meanings that [`MultiTaskRidge`](crate::MultiTaskRidge) documents.
pub(crate) struct NetworkSettings<'a> {
    pub(crate) search: KernelSearch<'a>,
    pub(crate) preset: &'static Preset,
    pub(crate) coupling: Option<&'a Coupling>,
    /// With `task_lambdas`, their geometric mean.
    pub(crate) lambda: Option<f64>,
    pub(crate) lambdas: Option<&'a [f64]>,
    pub(crate) task_lambdas: Option<&'a [f64]>,
    pub(crate) lambda_per_task: Option<bool>,
    pub(crate) validation: Option<Validation>,
    pub(crate) intercept: bool,
    pub(crate) route: Option<Route>,
    pub(crate) rank: Option<usize>,
    pub(crate) centres: Option<&'a Matrix>,
    pub(crate) updatable: bool,
    pub(crate) tolerance: Option<f64>,
}

impl NetworkSettings<'_> {
    pub(super) fn operator(&self) -> Option<&OperatorKernel> {
        if let Some(KernelChoice::Operator(kernel)) = self.search.choice {
            Some(kernel)
        } else {
            None
        }
    }

    /// An operator kernel may have tasks that no row observes.
    pub(crate) fn tasks(&self, rows: &TrainingSet<'_>) -> usize {
        let stated = self.operator().filter(|_| !rows.complete).map_or(0, OperatorKernel::tasks);
        rows.tasks().max(stated)
    }
}
