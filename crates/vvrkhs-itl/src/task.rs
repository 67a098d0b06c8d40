//! Infinite task learning with any loss.

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Anchors, Context, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Intake, Sample, TrainingSet};

use crate::classes::CostClassification;
use crate::defaults::{SCALES, gaussian_on, task as defaults};
use crate::engine::{Criterion, CrossValidation, Penalty, Plan, Surface, Target, TaskModel};
use crate::loss::Loss;
use crate::settings::{Settings, shared_setters};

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

    /// With the settings of another estimator, which serde can read.
    #[doc(hidden)]
    pub fn like(loss: L, settings: &CostClassification) -> Result<Self> {
        settings.shared.directions().require_process(false)?;
        Ok(Self { loss, shared: settings.shared.clone() })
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
        context.run(|| {
            Ok(fit(&self.loss, &self.shared, &read(&self.shared, data, context)?, None, context)?
                .remove(0)
                .into())
        })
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
            Ok(fit(
                &self.loss,
                &settings,
                &read(&settings, data, context)?,
                Some(lambdas),
                context,
            )?
            .into_iter()
            .map(TaskModel::from)
            .collect())
        })
    }
}

fn read<'a>(settings: &Settings, data: Data<'a>, context: &Context<'_>) -> Result<TrainingSet<'a>> {
    settings
        .intake(Intake::one_target(f64::MIN, f64::MAX), settings.needs_numbers())?
        .read(data, context)
}

/// A loss over the anchors, and its size on some rows.
struct Objective<'a> {
    loss: &'a dyn Loss,
    anchors: Anchors,
    /// Of the target.
    centre: f64,
    scale: f64,
    /// The loss of predicting the centre.
    typical: f64,
}

impl<'a> Objective<'a> {
    fn new(loss: &'a dyn Loss, settings: &Settings, sample: &Sample) -> Result<Self> {
        let anchors = settings.anchors_on(defaults::ANCHORS, 0.0, 1.0)?;
        let (centre, deviation) = stats::moments(sample.y.as_slice(), &sample.weights);
        let scale = [deviation, centre.abs()].into_iter().find(|&scale| scale > 0.0).unwrap_or(1.0);
        let at_centre = Matrix::from_fn(sample.rows(), anchors.count(), |_, _| centre);
        let objective = Self { loss, anchors, centre, scale, typical: scale };
        let losses = objective.losses(&at_centre, sample.y.as_slice());
        check::computed("the loss", &losses)?;
        let typical = stats::mean(&losses, &sample.weights).abs();
        Ok(if typical > 0.0 { Self { typical, ..objective } } else { objective })
    }

    /// Each row's mean over the anchors.
    fn losses(&self, h: &Matrix, y: &[f64]) -> Vec<f64> {
        let (thetas, weights) = (self.anchors.points(), self.anchors.weights());
        let batch = self.loss.evaluate_batch(thetas, y, &h.transposed());
        let term = |i: usize, j: usize| match &batch {
            Some(terms) => terms[j * y.len() + i],
            None => self.loss.evaluate(thetas.row(j), y[i], h[(i, j)], self.scale),
        };
        (0..y.len())
            .map(|i| (0..weights.len()).map(|j| weights[j] * term(i, j).value()).sum())
            .collect()
    }
}

fn fit(
    loss: &dyn Loss,
    settings: &Settings,
    rows: &TrainingSet<'_>,
    path: Option<&[f64]>,
    context: &Context<'_>,
) -> Result<Vec<Surface>> {
    let (sample, objective) = (&rows.sample, Objective::new(loss, settings, &rows.sample)?);
    let &Objective { ref anchors, centre, scale, typical, .. } = &objective;
    let losses = |h: &Matrix, y: &[f64]| objective.losses(h, y);
    // λ is in units of loss over squared prediction, whatever the loss.
    let unit = rows.unit * typical / scale / scale;
    let default_kernel = gaussian_on(anchors, defaults::theta_scale(anchors))?;
    let bias_kernel = default_kernel.clone() + Kernel::constant(1.0 + (centre / scale).powi(2))?;
    let (kernels, unseen) = settings.kernels(sample, &SCALES, context)?;
    let plan = Plan {
        settings,
        loss,
        anchors: anchors.clone(),
        kernels,
        theta_kernel: settings.theta_kernel_or(default_kernel)?,
        bias_kernel: settings.has_bias().then_some(bias_kernel),
        bias_slope: 0.0,
        penalty: Penalty::OnFunction { bias_alpha: defaults::BIAS_ALPHA * unit },
        alphas: defaults::PATH.times(unit),
        target: Target::AS_GIVEN,
        scale,
        effort: defaults::EFFORT,
        tuned: Vec::new(),
    };
    let criterion = Criterion { grid: anchors.points(), loss: &losses };
    let choose = || CrossValidation::new(&plan, rows, context)?.choose(&criterion);
    let Some(lambdas) = path else {
        let (choice, out_of_fold) = choose()?;
        let mut surface = plan.fit(rows, choice, context)?;
        surface.report.held_out =
            out_of_fold.and_then(|held| held.among(unseen.as_deref())).map(|held| {
                let rows = sample.select(&held.rows).into_distribution();
                held.held_out(
                    "loss",
                    stats::mean(&losses(&held.values, rows.y.as_slice()), &rows.weights),
                )
            });
        return Ok(vec![surface]);
    };
    let choice = if plan.kernels.len() == 1 { plan.first_choice(rows) } else { choose()?.0 };
    let alphas: Vec<f64> = lambdas.iter().map(|lambda| lambda * rows.weight).collect();
    let mut surfaces = plan.fit_path(rows, choice, &alphas, context)?;
    surfaces.iter_mut().for_each(|surface| surface.report.tuned.retain(|name| name != "lambda"));
    Ok(surfaces)
}
