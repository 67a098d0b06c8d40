//! What a kind of model must offer. No method has a default, so the compiler lists what a new kind lacks.

use std::fmt::Debug;
use std::sync::Arc;

use super::question::Question;
use super::scores::Score;
use crate::itl::shard::Shards;
use crate::model::{Model, Task};
use crate::table::{Observations, Schema};
use crate::{Context, Data, Matrix, MatrixView, Result};

/// An estimator's settings. [`Estimator`](super::Estimator) describes the methods.
pub(super) trait Fit: Debug + Send + Sync {
    fn task(&self) -> Task;

    fn needs_numbers(&self) -> bool;

    /// The same settings for so many targets or classes, if that makes another kind of model.
    fn for_outputs(&self, count: usize) -> Option<Arc<dyn Fit>>;
    fn fit(&self, data: Data<'_>, context: &Context<'_>) -> Result<Model>;

    fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<Model>;
}

/// A fitted model. [`Model`] describes the methods.
pub(crate) trait Fitted {
    /// The question that explanations are about, unless another is given.
    fn main_question(&self) -> Question<'static>;

    /// The posterior covariances of one of its answers at these rows, if the model has a posterior.
    fn covariances(&self, answer: usize, x: &Matrix) -> Result<Option<Matrix>>;

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix>;

    fn score(&self, rows: &Observations, schema: &Schema, thetas: &[f64]) -> Result<Score>;

    fn calibrate(&self, data: Data<'_>) -> Result<Model>;
}
