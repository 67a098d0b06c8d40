//! The [theory](crate::theory), applied to a fitted model.

use std::fmt;

use crate::theory::{
    Estimate, Estimated, Estimates, InfiniteTaskAssumptions, InfiniteTaskReport, Proved, TaskLoss,
};
use crate::{
    Context, Data, Error, Matrix, MatrixView, Model, MultiTaskRidge, OperatorKernel, Regulariser,
    Result,
};
use crate::{Kernel, RidgeModel, TaskCoupling, TaskModel};

/// The constants of the learning rates, estimated from a ridge's training rows as its kernel sees them: less the
/// intercept, and with each task in units of its relative noise.
///
/// The theory assumes unweighted rows with every output observed.
pub fn ridge_estimates<'a>(
    model: &RidgeModel,
    x: impl Into<MatrixView<'a>>,
    y: impl Into<MatrixView<'a>>,
    context: &Context<'_>,
) -> Result<Estimates> {
    let y = y.into();
    if y.cols() != model.tasks() {
        let rule = format!("the theory needs all {} tasks observed in every row", model.tasks());
        return Err(Error::invalid("the number of outputs in a row", y.cols(), rule));
    }
    let (kernel, units) = with_equal_noise(model)?;
    let y = Matrix::from_fn(y.rows(), y.cols(), |row, task| {
        model.centred_target(task, y.get(row, task)) / units[task]
    });
    Estimates::with(&kernel, x.into(), &y, context)
}

/// The kernel whose spectrum a model's λ is to be compared with: for a ridge, that of the tasks in units of their
/// relative noise, and otherwise [`Model::kernel`].
pub fn effective_kernel(model: &Model) -> Result<OperatorKernel> {
    match model {
        Model::Ridge(model) => Ok(with_equal_noise(model)?.0),
        Model::Quantile(_)
        | Model::Classify(..)
        | Model::Density(_)
        | Model::JointQuantile(_)
        | Model::MultiClass(..) => Ok(model.kernel()),
    }
}

/// The kernel under which the ridge has one λ for all tasks, and the unit of each task there.
fn with_equal_noise(model: &RidgeModel) -> Result<(OperatorKernel, Vec<f64>)> {
    let units: Vec<f64> =
        model.task_lambdas().iter().map(|own| (own / model.lambda()).sqrt()).collect();
    let kernel = match model.kernel().separable_terms() {
        _ if units.iter().all(|&unit| unit == 1.0) => model.kernel().clone(),
        Some(terms) => {
            let rescaled = |(scalar, coupling): (&Kernel, &TaskCoupling)| {
                let matrix = coupling.matrix().mapped(|a, b, entry| entry / (units[a] * units[b]));
                Ok(OperatorKernel::separable(scalar.clone(), TaskCoupling::new(&matrix)?))
            };
            OperatorKernel::sum(terms.into_iter().map(rescaled).collect::<Result<Vec<_>>>()?)?
        }
        None => {
            return Err(Error::Unsupported(
                "the theory needs one λ for all tasks, or a sum of separable kernels".into(),
            ));
        }
    };
    Ok((kernel, units))
}

/// Fits a ridge at Gui and Zhang's λ(m,n), with the constants estimated from the data.
///
/// A first fit settles the kernel. This λ is usually far larger than the one that validation picks.
pub fn fit_at_theory_lambda<'a>(
    settings: &MultiTaskRidge,
    x: impl Into<MatrixView<'a>>,
    y: impl Into<MatrixView<'a>>,
    context: &Context<'_>,
) -> Result<RidgeModel> {
    refit_at_theory_lambda(settings, Data::new(x, y), context)
}

pub(crate) fn refit_at_theory_lambda(
    settings: &MultiTaskRidge,
    data: Data<'_>,
    context: &Context<'_>,
) -> Result<RidgeModel> {
    let settings = settings.clone().lambda_per_task(false);
    let mut model = settings.fit_with(data, context)?;
    let x = data.x;
    let Some(y) = data.y.filter(|_| (0..x.rows()).all(|row| data.weight(row) == 1.0)) else {
        return Err(Error::Unsupported("the theory's λ assumes rows without weights".into()));
    };
    // The kernel that wins can depend on λ, and the estimates depend on the kernel.
    for _ in 0..3 {
        let lambda = ridge_estimates(&model, x, y, context)?.lambda();
        let earlier =
            std::mem::replace(&mut model, settings.clone().lambda(lambda).fit_with(data, context)?);
        if earlier.report().kernel == model.report().kernel {
            break;
        }
    }
    Ok(model)
}

/// What the theory says of a model of any kind.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum Bounds {
    /// A ridge's learning rates.
    Rates { estimates: Box<Estimates>, lambda: f64, delta: f64 },
    /// The risk of infinitely many tasks.
    Risk(Box<RiskBounds>),
}

/// [`Bounds`] at the model's own settings, as figures and in words.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct BoundsReport {
    pub figures: serde_json::Value,
    pub text: String,
}

impl Bounds {
    /// For a model and the unweighted rows that it was fitted to. [`RiskBounds::new`] explains the rest.
    pub fn new(
        model: &Model,
        x: MatrixView<'_>,
        y: MatrixView<'_>,
        output_bound: Option<f64>,
        delta: f64,
        context: &Context<'_>,
    ) -> Result<Self> {
        Ok(match model {
            Model::Ridge(ridge) => {
                let estimates = Box::new(ridge_estimates(ridge, x, y, context)?);
                Self::Rates { estimates, lambda: ridge.lambda(), delta }
            }
            Model::Quantile(_)
            | Model::Classify(..)
            | Model::Density(_)
            | Model::JointQuantile(_)
            | Model::MultiClass(..) => {
                let y = y.to_matrix();
                Self::Risk(Box::new(RiskBounds::new(model, y.as_slice(), output_bound, delta)?))
            }
        })
    }

    pub fn report(&self) -> Result<BoundsReport> {
        fn both(report: impl serde::Serialize + fmt::Display) -> BoundsReport {
            BoundsReport { figures: serde_json::json!(report), text: report.to_string() }
        }
        match self {
            Self::Rates { estimates, lambda, delta } => {
                estimates.report(Some(*lambda), *delta).map(both)
            }
            Self::Risk(bounds) => bounds.report().map(both),
        }
    }
}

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
            Model::Ridge(_) | Model::Density(_) => {
                return Err(unsupported(&format!("a {} model", model.task())));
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
