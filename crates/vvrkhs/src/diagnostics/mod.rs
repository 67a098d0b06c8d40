//! The [theory](crate::theory), applied to a fitted model.

mod bounds;
mod risk;

#[doc(hidden)]
pub use bounds::{Bounds, BoundsReport, Known};
pub use risk::{RiskBounds, RiskReport};

use crate::theory::Estimates;
use crate::{
    Context, Data, Error, Kernel, Matrix, MatrixView, Model, MultiTaskRidge, OperatorKernel,
    Result, RidgeModel, TaskCoupling,
};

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
        _ => Ok(model.kernel()),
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
