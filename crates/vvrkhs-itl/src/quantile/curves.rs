//! A second stage that gives the quantile at each level directly, as expectiles and stated models do.

use vvrkhs_kernels::internal::{Lazy, linalg};
use vvrkhs_kernels::{Matrix, Result};
use vvrkhs_solvers::internal::TargetMap;

use super::distribution::Knots;
use super::functional::Functional;
use super::tails::Tails;
use crate::engine::{Slice, TaskModel};

#[derive(Debug, Clone)]
pub(crate) struct Curves {
    pub(crate) raw: TaskModel,
    pub(crate) knots: Knots,
    pub(crate) tails: Tails,
    functional: Functional,
    at_knots: Lazy<AtKnots>,
}

/// The bases at the knots, and the values there of a normal distribution.
pub(super) struct AtKnots {
    pub(super) slice: Slice,
    normal: Vec<f64>,
}

impl Curves {
    pub(crate) fn new(raw: TaskModel, knots: Knots, tails: Tails, functional: Functional) -> Self {
        Self { raw, knots, tails, functional, at_knots: Lazy::default() }
    }

    pub(super) fn at_knots(&self) -> Result<&AtKnots> {
        self.at_knots.get(|| {
            let levels = &self.knots.levels;
            let normal = levels.iter().map(|&level| self.functional.of_normal(level)).collect();
            Ok(AtKnots { slice: self.raw.0.slice(levels.into())?, normal })
        })
    }

    /// Of the inputs and, if it was fitted with them, of the first stage's `extras`.
    pub(super) fn coordinates(&self, inputs: &Matrix, extras: &Matrix) -> Result<Matrix> {
        if self.raw.0.map.columns() > inputs.cols() {
            return self.raw.0.coordinates(linalg::beside(inputs, extras).view());
        }
        self.raw.0.coordinates(inputs.view())
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.tails.validate()?;
        self.knots.validate()
    }
}

impl AtKnots {
    /// The residuals' shape is that of familiar rows. What the mean does not know is normal.
    pub(super) fn fade(
        &self,
        values: &mut [f64],
        novelty: f64,
        TargetMap { centre, unit, .. }: TargetMap,
    ) {
        for (value, score) in values.iter_mut().zip(self.normal.iter().cycle()) {
            *value += novelty * ((score - centre) / unit - *value);
        }
    }
}
