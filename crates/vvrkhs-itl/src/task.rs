//! Infinite task learning with any loss.

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Anchors, Context, Kernel, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::source::Source;

use crate::engine::Target;
use crate::loss::Loss;
use crate::plan::{Choice, Plan, Table, falling};
use crate::settings::{Settings, shared_setters};
use crate::surface::{Surface, TaskModel};
use crate::tuning::{Judge, choose, isotropic_candidates};

/// One fit for a whole family of tasks, given by a [`Loss`]. Whatever is not set is tuned.
///
/// With h = f + b it minimises (1/n) Σᵢⱼ wⱼ v(θⱼ, yᵢ, h(xᵢ)(θⱼ)) + λ‖f‖² + λ_b‖b‖². The targets
/// reach the loss as they are, and θ is uniform on (0, 1) unless anchors are set. For rank r and a
/// basis of q functions in θ, the features cost nr² and each of a few dozen evaluations nrq.
///
/// ```
/// use vvrkhs_itl::{InfiniteTask, Loss, LossValue};
///
/// /// Support vector regression for every width θ of the tube.
/// struct Tube;
///
/// impl Loss for Tube {
///     fn evaluate(&self, theta: &[f64], y: f64, u: f64, smoothing: f64) -> LossValue {
///         LossValue::hinge(u - y - theta[0], 1.0, smoothing)
///             + LossValue::hinge(y - u - theta[0], -1.0, smoothing)
///     }
/// }
///
/// let x: Vec<f64> = (0..80).map(|i| f64::from(i) / 12.0).collect();
/// let y: Vec<f64> = x.iter().map(|x| 3.0 * x.sin()).collect();
/// let h = InfiniteTask::new(Tube).fit(&x, &y)?.predict(&[1.57], &[0.1])?;
/// assert!((h[(0, 0)] - 3.0).abs() < 0.3);
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct InfiniteTask<L> {
    loss: L,
    shared: Settings,
}

impl<L: Loss> InfiniteTask<L> {
    /// Settings for this loss that tune everything.
    pub fn new(loss: L) -> Self {
        Self { loss, shared: Settings::default() }
    }

    shared_setters!(supervised);

    /// Fits one target.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<TaskModel> {
        self.fit_with(Data::new(x, y), &Context::new())
    }

    /// Fits data with weights or groups, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<TaskModel> {
        context.run(|| Ok(fit(&self.loss, &self.shared, data, None, context)?.remove(0).into()))
    }

    /// One model for each λ, each started from the one before, so pass the largest first. They share
    /// the kernels, which are tuned once, and the features.
    pub fn fit_path(
        &self,
        data: Data<'_>,
        lambdas: &[f64],
        context: &Context<'_>,
    ) -> Result<Vec<TaskModel>> {
        let settings =
            Settings { lambda: None, lambdas: Some(lambdas.to_vec()), ..self.shared.clone() };
        context.run(|| {
            Ok(fit(&self.loss, &settings, data, Some(lambdas), context)?
                .into_iter()
                .map(TaskModel::from)
                .collect())
        })
    }
}

/// A Gaussian kernel on θ whose length scale is `share` of the anchors' range in each dimension.
pub(crate) fn gaussian_on(anchors: &Anchors, share: f64) -> Result<Kernel> {
    let scale = |c: usize| {
        let sorted = stats::Sorted::new(&anchors.points().column(c), anchors.weights()).values;
        share
            * Some(sorted[sorted.len() - 1] - sorted[0]).filter(|&range| range > 0.0).unwrap_or(1.0)
    };
    Kernel::gaussian((0..anchors.points().cols()).map(scale).collect::<Vec<_>>())
}

fn fit(
    loss: &dyn Loss,
    settings: &Settings,
    data: Data<'_>,
    path: Option<&[f64]>,
    context: &Context<'_>,
) -> Result<Vec<Surface>> {
    let table = Table::read(Source::Local(data), settings, true, context)?;
    let (anchors, sample) = (settings.anchors_on(32, 0.0, 1.0)?, &table.sample);
    let (centre, deviation) = stats::moments(sample.y.as_slice(), &sample.weights);
    let scale =
        [deviation, centre.abs(), 1.0].into_iter().find(|&scale| scale > 0.0).unwrap_or(1.0);
    let mean_loss = |u: &[f64], y: f64| -> f64 {
        let terms = anchors.points().iter_rows().zip(anchors.weights()).zip(u);
        terms.map(|((theta, weight), &u)| weight * loss.evaluate(theta, y, u, scale).value()).sum()
    };
    // λ is in units of loss over squared prediction, whatever the loss.
    let at_centre = vec![centre; anchors.count()];
    let losses: Vec<f64> = sample.y.as_slice().iter().map(|&y| mean_loss(&at_centre, y)).collect();
    check::computed("the loss", &losses)?;
    let unit = Some(stats::mean(&losses, &sample.weights).abs())
        .filter(|&loss| loss > 0.0)
        .unwrap_or(scale)
        / scale
        / scale;
    let default_kernel = gaussian_on(&anchors, 0.25)?;
    let plan = Plan {
        settings,
        loss,
        kernels: isotropic_candidates(settings, sample, &[3.0, 1.2, 0.5, 0.2])?,
        theta_kernels: vec![settings.fixed_theta_kernel()?.unwrap_or(default_kernel.clone())],
        bias_kernel: default_kernel + Kernel::constant(1.0 + (centre / scale).powi(2))?,
        alphas: falling(10.0 * unit, 5.0, 8),
        bias_alpha: 1e-3 * unit * table.unit,
        target: Target::AS_GIVEN,
        scale,
        smoothing: 0.02,
        rank: 500,
        tuned: Vec::new(),
        anchors: anchors.clone(),
    };
    let judge =
        Judge { grid: anchors.points(), loss: &mean_loss, folds: 4, rows: 4000, always: false };
    let Some(lambdas) = path else {
        let (choice, validated) = choose(&plan, &table, &judge, context)?;
        let mut surface = plan.fit(&table, choice, context)?;
        surface.report.held_out = validated.map(|found| found.held_out("loss", found.score));
        return Ok(vec![surface]);
    };
    let only = Choice { kernel: 0, theta_kernel: 0, alpha: 0.0, design: None };
    let choice =
        if plan.kernels.len() == 1 { only } else { choose(&plan, &table, &judge, context)?.0 };
    let mut surfaces = plan.fit_path(
        &table,
        choice,
        &lambdas.iter().map(|lambda| lambda * table.totals.weight).collect::<Vec<_>>(),
        context,
    )?;
    surfaces.iter_mut().for_each(|surface| surface.report.tuned.retain(|name| name != "lambda"));
    Ok(surfaces)
}
