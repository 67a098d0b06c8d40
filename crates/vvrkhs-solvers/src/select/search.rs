//! The seam behind which every estimator's kernel on the inputs is chosen.

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Error, Kernel, KernelFamily, LengthScale, Result};

use super::folds::{Folds, Split, Validation};
use super::scaling::Scaling;
use super::{density, length_scales};
use crate::gp::kernel::{KernelLearner, unlearned};
use crate::rows::Sample;
use crate::settings::KernelChoice;

/// What the user has said of a kernel. Each method completes that for one purpose.
#[derive(Debug, Clone, Copy)]
pub struct KernelSearch<'a> {
    pub choice: Option<&'a KernelChoice>,
    pub length_scale: Option<&'a LengthScale>,
    /// Whether to learn the kernel, if that was said.
    pub learn: Option<bool>,
    /// Whether each column counts in its own spread. Otherwise all share one unit.
    pub standardise: bool,
    pub seed: u64,
}

/// A kernel that was learned on a part of a sample.
#[derive(Debug, Clone)]
pub struct HeldOutKernel {
    pub kernel: Kernel,
    /// The other rows, in rising order. Only their validation errors are free of the kernel's overfitting.
    pub unseen: Vec<usize>,
}

impl KernelSearch<'_> {
    /// Whether nothing was said.
    pub fn is_free(&self) -> bool {
        self.choice.is_none() && self.length_scale.is_none()
    }

    pub(crate) fn family(&self) -> Option<KernelFamily> {
        match self.choice {
            Some(KernelChoice::Family(family)) => Some(*family),
            Some(KernelChoice::Scalar(_) | KernelChoice::Operator(_)) | None => None,
        }
    }

    pub(crate) fn scaling(&self, sample: &Sample) -> Scaling {
        Scaling::new(&sample.x, &sample.weights, !self.standardise)
    }

    /// The scalar kernel, if what was said leaves nothing to choose.
    pub fn given(&self, sample: &Sample) -> Result<Option<Kernel>> {
        self.given_in(&self.scaling(sample), KernelFamily::Gaussian)
    }

    /// The same, where a length scale without a family is one of `default`.
    pub(crate) fn given_in(
        &self,
        scaling: &Scaling,
        default: KernelFamily,
    ) -> Result<Option<Kernel>> {
        let family = self.family().unwrap_or(default);
        match (self.choice, self.length_scale) {
            (Some(KernelChoice::Scalar(_) | KernelChoice::Operator(_)), Some(scale)) => {
                Err(Error::invalid("the length scale", scale, "a kernel given whole has its own"))
            }
            (Some(KernelChoice::Scalar(kernel)), None) => Ok(Some(kernel.clone())),
            (_, Some(scale)) => family.member(scale.clone(), &scaling.origin()).map(Some),
            // As written in textbooks, kernels that are not radial have no scale.
            _ if !self.standardise && family.profile().is_none() => {
                family.member(1.0.into(), &scaling.origin()).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Candidates for cross-validation: the given kernel, or else its family at these multiples of the
    /// typical distance.
    pub fn isotropic(&self, sample: &Sample, multiples: &[f64]) -> Result<Vec<Kernel>> {
        let scaling = self.scaling(sample);
        let family = self.family().unwrap_or(KernelFamily::Gaussian);
        match self.given_in(&scaling, family)? {
            Some(kernel) => Ok(vec![kernel]),
            None => multiples.iter().map(|&multiple| scaling.isotropic(family, multiple)).collect(),
        }
    }

    /// Whether the kernel is learned: the one for tables if nothing was said, or the user's on request.
    pub fn learns(&self) -> bool {
        self.learn.unwrap_or(self.is_free() && self.standardise)
    }

    /// Where the learner starts, if not from the kernel for tables. What was set stays, unless learning was asked for.
    pub fn start(&self, sample: &Sample) -> Result<Option<Kernel>> {
        if matches!(self.choice, Some(KernelChoice::Operator(_))) {
            return Err(Error::Unsupported("only a scalar kernel can be learned".into()));
        }
        if self.is_free() {
            return Ok(None);
        }
        let (scaling, family) =
            (self.scaling(sample), self.family().unwrap_or(KernelFamily::Gaussian));
        Ok(Some(match self.given_in(&scaling, family)? {
            Some(kernel) if self.learn == Some(true) => kernel,
            Some(kernel) => kernel.fixed(),
            None => scaling.isotropic(family, 1.0)?,
        }))
    }

    /// The learned kernel, with a mean variance of 1, and the rows that were held out for this kind of validation.
    pub fn learned(
        &self,
        sample: &Sample,
        validation: Validation,
        context: &Context<'_>,
    ) -> Result<HeldOutKernel> {
        let Split { train, test } = Folds::for_learning(validation, sample, self.seed)?
            .unwrap_or_else(|| Split { train: Vec::from_iter(0..sample.rows()), test: Vec::new() });
        let kernel = self.learned_on(&sample.select(&train), sample, context)?;
        Ok(HeldOutKernel { kernel, unseen: test })
    }

    /// The same kernel from every row, where no error is reported for it.
    pub fn learned_on_all(&self, sample: &Sample, context: &Context<'_>) -> Result<Kernel> {
        self.learned_on(sample, sample, context)
    }

    /// The start and the variance come from the inputs of the whole `sample`, so that no column is lost.
    fn learned_on(&self, train: &Sample, sample: &Sample, context: &Context<'_>) -> Result<Kernel> {
        let is_radial = self.family().is_some_and(|family| family.profile().is_some());
        let kernel = match self.start(sample)? {
            Some(start) if is_radial && self.length_scale.is_none() => length_scales::learn(
                &start,
                self.scaling(sample).dimension(),
                train,
                self.seed,
                context,
            )?,
            start => {
                let learner = start
                    .into_iter()
                    .fold(KernelLearner::new().seed(self.seed), KernelLearner::start);
                learner.fit_sample(train, context)?.kernel().clone()
            }
        };
        let variance = stats::mean(&kernel.diagonal(&sample.x), &sample.weights);
        let is_scaled = variance > 0.0 && variance != 1.0;
        if is_scaled { kernel.scaled(1.0 / variance) } else { Ok(kernel) }
    }

    /// Candidates for cross-validation: the learned kernel with the rows that it never saw, or else
    /// [`isotropic`](Self::isotropic) ones.
    pub fn candidates(
        &self,
        sample: &Sample,
        multiples: &[f64],
        validation: Validation,
        context: &Context<'_>,
    ) -> Result<(Vec<Kernel>, Option<Vec<usize>>)> {
        if !self.learns() {
            return Ok((self.isotropic(sample, multiples)?, None));
        }
        let HeldOutKernel { kernel, unseen } = self.learned(sample, validation, context)?;
        Ok((vec![kernel], Some(unseen)))
    }

    /// For what a model of the mean leaves, which may depend on other columns than the mean does.
    pub fn for_residuals(&self, sample: &Sample, multiple: f64) -> Result<Kernel> {
        unlearned(sample, multiple)
    }

    /// For level sets: the kernel, and whether its scale was chosen.
    pub fn for_density(&self, sample: &Sample) -> Result<(Kernel, bool)> {
        // If no column varies, none may be ignored, or nothing would ever be an outlier.
        let varies = sample.x.iter_rows().any(|row| row != sample.x.row(0));
        let scaling = Self { standardise: self.standardise && varies, ..*self }.scaling(sample);
        let family = self.family().unwrap_or(KernelFamily::Gaussian);
        if let Some(kernel) = self.given_in(&scaling, family)? {
            return Ok((kernel, false));
        }
        let scale = density::length_scale(sample, &scaling, self.seed);
        Ok((scaling.kernel(family, scale)?, true))
    }
}
