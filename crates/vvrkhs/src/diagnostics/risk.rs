//! The generalisation bounds of a fitted infinite task.

use std::fmt;

use crate::theory::{
    Estimate, Estimated, InfiniteTaskAssumptions, InfiniteTaskReport, Proved, TaskLoss,
};
use crate::{Error, Model, Regulariser, Result, TaskModel};

/// The generalisation bounds of a classifier, or of a quantile model of one stage.
#[derive(Clone, Debug)]
pub struct RiskBounds {
    assumptions: InfiniteTaskAssumptions,
    raw: TaskModel,
    is_fixed: bool,
}

/// [`RiskBounds`] at the model's own settings.
#[derive(Clone, Debug, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum RiskReport {
    /// The model is plain and unweighted, and no setting or constant came from the data.
    Guarantee(InfiniteTaskReport<Proved>),
    /// Something did.
    Estimate(InfiniteTaskReport<Estimated>),
}

impl fmt::Display for RiskReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Guarantee(report) => report.fmt(f),
            Self::Estimate(report) => report.fmt(f),
        }
    }
}

impl RiskBounds {
    /// For a model and the targets `y` that it was fitted to, with failure probability `delta`.
    ///
    /// A quantile model needs `output_bound`, a limit on |y| known beforehand, for a guarantee. Without it the largest
    /// |y| stands in.
    pub fn new(model: &Model, y: &[f64], output_bound: Option<f64>, delta: f64) -> Result<Self> {
        let unsupported = |reason: &str| {
            Error::Unsupported(format!("there is no generalisation bound for {reason}"))
        };
        let (raw, loss, is_known) = match model {
            Model::Classify(model, _) if model.report().is_closed_form() => {
                return Err(unsupported(
                    "the default classifier, which is a Gaussian process: set a kernel or λ for the paper's",
                ));
            }
            Model::Classify(model, _) => (model.raw(), TaskLoss::Hinge, true),
            Model::Quantile(model) => {
                let raw =
                    model.raw().ok_or_else(|| unsupported("a quantile model of two stages"))?;
                let ends = match (
                    output_bound,
                    y.iter().find(|y| output_bound.is_some_and(|bound| y.abs() > bound)),
                ) {
                    (Some(bound), Some(y)) => {
                        return Err(Error::invalid(
                            "the output bound",
                            bound,
                            format!("a target is {y}"),
                        ));
                    }
                    (Some(bound), None) => &[-bound, bound],
                    (None, _) => y,
                };
                let largest = ends.iter().map(|&y| raw.scaled_target(y).abs()).fold(0.0, f64::max);
                (raw, TaskLoss::Pinball { output_bound: largest }, output_bound.is_some())
            }
            Model::JointQuantile(_) => return Err(unsupported("several targets' distribution")),
            Model::MultiClass(..) => return Err(unsupported("three or more classes")),
            Model::Ridge(_)
            | Model::Density(_)
            | Model::Expectile(_)
            | Model::Curves(_)
            | Model::Survival(_)
            | Model::Custom(_) => {
                return Err(unsupported(&model.kind().task().a_model()));
            }
        };
        let report = raw.report();
        if report.regulariser != Regulariser::Squared {
            return Err(unsupported("the unsquared regulariser"));
        }
        if report.rows != y.len() {
            return Err(Error::invalid(
                "the number of rows",
                y.len(),
                format!("the model was fitted to {}", report.rows),
            ));
        }
        let mut assumptions = InfiniteTaskAssumptions::new()
            .loss(loss)
            .input_kernel(raw.bounding_kernel()?)
            .theta_kernel(raw.theta_kernel().clone())
            .anchors(raw.anchors().clone())
            .delta(delta);
        if let Some(kernel) = raw.bias_kernel() {
            assumptions = assumptions.bias_kernel(kernel.clone());
        }
        let is_fixed = is_known
            && report.plain
            && report.tuned.is_empty()
            && report.total_weight == report.rows as f64;
        Ok(Self { assumptions, raw: raw.clone(), is_fixed })
    }

    /// The bounds of the fit.
    pub fn report(&self) -> Result<RiskReport> {
        let report = self.raw.report();
        let assumptions = self.assuming(report.lambda, report.rows as u64);
        Ok(if self.is_fixed {
            RiskReport::Guarantee(assumptions.check()?.report(report.risk, self.norm())?)
        } else {
            RiskReport::Estimate(assumptions.estimate()?.report(report.risk, self.norm())?)
        })
    }

    /// The bounds that another λ or number of rows would give, were the empirical risk and ‖h‖ the same: first the one
    /// from λ alone, then the one from ‖h‖.
    pub fn extrapolate(&self, lambda: f64, rows: u64) -> Result<[Estimate; 2]> {
        let bounds = self.assuming(lambda, rows).estimate()?;
        let risk = self.raw.report().risk;
        Ok([
            bounds.rademacher(risk, bounds.minimiser_radius())?.risk,
            bounds.rademacher_at_norm(risk, self.norm())?.risk,
        ])
    }

    /// λ_b keeps its ratio to λ, which leaves the norm as it is.
    fn assuming(&self, lambda: f64, rows: u64) -> InfiniteTaskAssumptions {
        let assumptions = self.assumptions.clone().lambda(lambda).samples(rows);
        self.bias_ratio()
            .into_iter()
            .fold(assumptions, |assumptions, ratio| assumptions.bias_lambda(ratio * lambda))
    }

    fn bias_ratio(&self) -> Option<f64> {
        Some(self.raw.report().bias_lambda? / self.raw.report().lambda)
    }

    fn norm(&self) -> f64 {
        let report = self.raw.report();
        report.rkhs_norm.hypot(self.bias_ratio().unwrap_or(0.0).sqrt() * report.bias_norm)
    }
}
