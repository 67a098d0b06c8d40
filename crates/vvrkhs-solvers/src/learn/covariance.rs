//! What descent needs of a kernel with parameters.

use vvrkhs_kernels::internal::{Comparison, Embedding};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::axis::Axis;
use crate::rows::Sample;

/// A learned kernel in the parts that a solver treats differently.
#[derive(Debug, Clone)]
pub(crate) struct Parts {
    /// What tells which rows are near one another.
    pub(crate) near: Kernel,
    /// Lines, which do not.
    pub(crate) trend: Option<Kernel>,
    /// The variance of each main effect.
    pub(crate) effects: Vec<(Axis, f64)>,
}

impl Parts {
    /// Their sum.
    pub(crate) fn whole(&self, sample: &Sample) -> Result<Kernel> {
        let mut terms = vec![self.near.clone()];
        terms.extend(self.trend.clone());
        if !self.effects.is_empty() {
            let each = self
                .effects
                .iter()
                .map(|(axis, variance)| (axis, axis.shared_out(*variance), *variance));
            terms.push(brownian(sample, each)?);
        }
        Ok(terms.into_iter().reduce(|sum, term| sum + term).expect("at least one term"))
    }
}

/// Main effects, given for each axis the variances of its ramps or levels, and that of an unseen level.
pub(crate) fn brownian<'a>(
    sample: &Sample,
    effects: impl Iterator<Item = (&'a Axis, Vec<f64>, f64)>,
) -> Result<Kernel> {
    let (mut maps, mut dimension) = (Vec::new(), 0);
    for (axis, mut weights, unseen) in effects {
        if axis.is_nominal() {
            weights.iter_mut().for_each(|variance| *variance = variance.sqrt());
        }
        maps.push(axis.embedding(dimension, &weights, unseen.sqrt()));
        dimension += axis.dimension();
    }
    let (columns, takes_gaps) = (sample.x.cols(), sample.kinds.is_some());
    Kernel::embedded(Embedding { columns, dimension, maps, takes_gaps }, Comparison::Brownian)
}

pub(super) trait Covariance {
    /// Adds the Gram matrix of these rows to the upper triangle.
    fn add_gram(&mut self, values: &[f64], rows: &[usize], gram: &mut Matrix) -> Result<()>;

    /// Adds the gradient of ½ Σ Gᵢⱼ kᵢⱼ, for the rows and values of the last Gram matrix.
    fn add_gradient(
        &self,
        values: &[f64],
        rows: &[usize],
        g: &Matrix,
        gradient: &mut [f64],
    ) -> Result<()>;

    fn parts(&self, values: &[f64]) -> Result<Parts>;
}
