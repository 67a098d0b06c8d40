//! What descent needs of a kernel with parameters.

use vvrkhs_kernels::internal::Embedding;
use vvrkhs_kernels::internal::mixed::{Block, Mapped};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::screen::Patterns;
use crate::gp::series::Season;

pub(super) trait Covariance: Sync {
    /// These rows under the whole kernel, main effects included.
    fn points(&self, values: &[f64], rows: &[usize]) -> Result<Mapped>;

    /// Adds the gradient of a block's negative log likelihood.
    fn add_gradient(&self, values: &[f64], solved: Solved<'_>, gradient: &mut [f64]) -> Result<()>;

    /// The kernel without the main effects and the transient part.
    fn kernel(&self, values: &[f64]) -> Result<Kernel>;

    fn transient(&self, _values: &[f64]) -> Result<Option<Transient>> {
        Ok(None)
    }

    /// The variance of each axis's main effect, if it has one.
    fn effects(&self, values: &[f64]) -> Vec<Option<f64>>;

    /// Rules and contrasts, which are not in the kernel either.
    fn patterns(&self, _values: &[f64]) -> Option<Patterns> {
        None
    }

    /// Coordinates in which rows that are near tell most of each other, under the whole kernel or without its transient part.
    fn metric(&self, values: &[f64], is_whole: bool) -> Embedding;
}

/// The part of a table's kernel that reads the time itself. It keeps the learner from taking a drift for an effect of the
/// calendar or the inputs. A process then puts each series' own drift in its place.
#[derive(Debug, Clone)]
pub(crate) struct Transient {
    pub(crate) kernel: Kernel,
    pub(crate) seasons: Vec<Season>,
}

/// The regression on a block of rows.
pub(super) struct Solved<'a> {
    pub(super) rows: &'a [usize],
    pub(super) block: &'a mut dyn Block,
    pub(super) alphas: &'a Matrix,
}
