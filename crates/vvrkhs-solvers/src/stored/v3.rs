//! Format 3. Once it is released, nothing here may change, nor in the parts that it names.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::Embedding;
use vvrkhs_kernels::{Kernel, Matrix};

use crate::gp::calibrate::Balance;
use crate::gp::gaps::Gaps;
use crate::gp::kernel::Noise;
use crate::gp::likelihood::Response;
use crate::gp::monotone::Shape;
use crate::gp::series::{Drift, Sizes};
use crate::gp::tasks::Joint;
use crate::ridge::RidgeReport;
use crate::rows::TargetMap;

#[derive(Serialize, Deserialize)]
pub(super) struct Ridge {
    pub(super) tasks: Joint,
    pub(super) balances: Vec<Balance>,
    pub(super) report: RidgeReport,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Process {
    pub(super) response: Response,
    pub(super) points: Matrix,
    /// If the points are blends of the rows.
    pub(super) gain_from_rows: Option<f64>,
    pub(super) members: Vec<Member>,
    pub(super) kernel: Kernel,
    /// The factors on the noise's variance and on the function's, and the usual range of the latter over the former.
    pub(super) spreads: [f64; 4],
    /// Equally likely residuals, and the function's mean variance.
    pub(super) smearing: (Vec<f64>, f64),
    pub(super) gaps: Gaps,
    pub(super) sizes: Option<Sizes>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    pub(super) kernel: Kernel,
    pub(super) scale: f64,
    pub(super) intercepts: Vec<f64>,
    pub(super) effects: Embedding,
    pub(super) patterns: Embedding,
    pub(super) pattern_weights: Matrix,
    pub(super) level_variance: f64,
    pub(super) explained: Embedding,
    pub(super) inducing: Vec<usize>,
    /// Only the first member has one.
    pub(super) root: Option<Matrix>,
    pub(super) metric: Embedding,
    pub(super) centres: Matrix,
    /// Each one's rows, its coefficients, and the number of its last rows that a variance is conditioned on.
    pub(super) cells: Vec<(Vec<usize>, Matrix, usize)>,
    pub(super) noises: Vec<f64>,
    pub(super) noise: Noise,
    pub(super) target: TargetMap,
    pub(super) shape: Option<Shape>,
    pub(super) log_link: Option<f64>,
    pub(super) drift: Option<Drift>,
}
