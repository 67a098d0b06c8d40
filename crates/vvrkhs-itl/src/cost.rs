//! Classification for every ratio of costs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{Warp, check, stats};
use vvrkhs_kernels::{Anchors, Context, Error, Kernel, Matrix, MatrixView, Result};

use vvrkhs_solvers::internal::Sample;
use vvrkhs_solvers::internal::source::Source;
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, versioned};

use crate::engine::Target;
use crate::loss::WeightedHinge;
use crate::plan::{Plan, Table, falling};
use crate::settings::{Settings, scalar_anchors, shared_setters};
use crate::share::{Grid, Scores};
use crate::surface::{TaskModel, TaskReport};
use crate::tuning::{Judge, choose, isotropic_candidates};

/// A support vector machine for every cost at once. Whatever is not set is tuned.
///
/// At θ in [−1, 1], missing a positive costs c = (θ + 1)/2 and a false alarm 1 − c. It minimises the
/// mean of the [`WeightedHinge`] loss over rows and θ, plus λ‖f‖² + λ_b‖b‖², at the cost of an
/// [`InfiniteTask`](crate::InfiniteTask).
///
/// ```
/// # use vvrkhs_itl::CostClassification;
/// let x: Vec<f64> = (0..100).map(f64::from).collect();
/// let positive: Vec<bool> = (0..100).map(|i| i + i * 7 % 30 > 65).collect();
/// let model = CostClassification::new().fit(&x, &positive)?;
/// // Where the classes overlap, the costs decide.
/// assert_eq!(model.decide(&[50.0], -0.9)?, [false]);
/// assert_eq!(model.decide(&[50.0], 0.9)?, [true]);
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CostClassification {
    #[serde(flatten)]
    shared: Settings,
}

impl CostClassification {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    shared_setters!(supervised);

    /// Whether the settings need inputs that are all amounts, with no categories or gaps.
    #[doc(hidden)]
    pub fn needs_numbers(&self) -> bool {
        true
    }

    /// Fits rows that are positive or not.
    pub fn fit<'a>(&self, x: impl Into<MatrixView<'a>>, positive: &[bool]) -> Result<CostModel> {
        let y: Vec<f64> = positive.iter().map(|&positive| f64::from(positive)).collect();
        self.fit_with(Data::new(x.into(), &y), &Context::new())
    }

    /// Fits data with weights or groups, within a context. `y` is 1 for the positive class, and 0
    /// or −1 for the other.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<CostModel> {
        data.y.map(check_labels).transpose()?;
        context.run(|| fit(&self.shared, Source::Local(data), context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<CostModel> {
        context.run(|| fit(&self.shared, Source::Remote(shards), context))
    }
}

fn check_labels(y: MatrixView<'_>) -> Result<()> {
    check::entries("y", y, "there are two classes: 1, and 0 or -1", |y| {
        [1.0, 0.0, -1.0].contains(&y)
    })
}

fn check_classes(sample: &Sample) -> Result<()> {
    check_labels(sample.y.view())?;
    let classes = stats::Sorted::new(sample.y.as_slice(), &sample.weights).values;
    if classes.len() == 2 && classes[1] == 1.0 {
        return Ok(());
    }
    let rule = "classification needs two: the positive class 1 and one other";
    Err(Error::invalid(
        "the number of classes among the rows of positive weight",
        classes.len(),
        rule,
    ))
}

fn fit(settings: &Settings, source: Source<'_>, context: &Context<'_>) -> Result<CostModel> {
    let table = Table::read(source, settings, true, context)?;
    let sample = &table.sample;
    check_classes(sample)?;
    let anchors = settings.anchors_on(24, -1.0, 1.0)?;
    let points = scalar_anchors(&anchors, "θ must be from -1 to 1", |theta| theta.abs() <= 1.0)?;
    let negatives = stats::Sorted::new(sample.y.as_slice(), &sample.weights).shares[0];
    let middle = if settings.is_plain() || settings.anchors.is_some() {
        0.0
    } else {
        middle_theta(negatives)
    };
    let back = |theta| Warp::Odds { origin: -middle }.apply(theta);
    let about_middle = |kernel: Kernel| {
        if middle == 0.0 { Ok(kernel) } else { kernel.warped(vec![Warp::Odds { origin: middle }]) }
    };
    let grid = Grid::new(points.clone(), settings.has_finite_measure(), [-1.0, 1.0]).mapped(back);
    // With these weights the problem is the usual one for classes reweighted towards balance.
    let weights: Vec<f64> = points
        .iter()
        .zip(anchors.weights())
        .map(|(theta, weight)| weight * (1.0 + middle * theta))
        .collect();
    let anchors = Anchors::weighted(&Vec::from_iter(points.into_iter().map(back)), &weights)?;
    // That reweighting changes the total weight by this factor.
    let factor = 1.0 - middle * (2.0 * negatives - 1.0);

    let kernels = isotropic_candidates(settings, sample, &[2.0, 0.6, 0.2])?;

    let default_kernel = match settings.is_plain() {
        true => Kernel::gaussian(0.4)?,
        false => about_middle(Kernel::constant(1.0)? + Kernel::gaussian(0.6)?.scaled(0.3)?)?,
    };
    let plan = Plan {
        settings,
        loss: &WeightedHinge,
        anchors,
        kernels,
        theta_kernels: vec![settings.fixed_theta_kernel()?.unwrap_or(default_kernel)],
        bias_kernel: about_middle(
            Kernel::gaussian(0.3)? + Kernel::linear() + Kernel::constant(1.0)?,
        )?,
        alphas: falling(2.0 * factor, 4.0, 9),
        bias_alpha: 1e-3 * factor * table.unit,
        target: Target::AS_GIVEN,
        scale: 1.0,
        smoothing: if settings.is_plain() { 0.02 } else { 1.0 },
        rank: 1000,
        tuned: Vec::new(),
    };
    // The Brier score is twice the mean cost over every θ.
    let brier = |h: &[f64], y: f64| (probability(&grid, h) - f64::from(y > 0.0)).powi(2);
    let thetas = Matrix::from_column(grid.points.clone());
    let (choice, validated) = choose(
        &plan,
        &table,
        &Judge { grid: &thetas, loss: &brier, folds: 4, rows: 6000, always: false },
        context,
    )?;
    let mut surface = plan.fit(&table, choice, context)?;
    surface.report.held_out = validated.as_ref().map(|found| found.held_out("brier", found.score));

    let held_out = validated
        .map(|found| (sample.select(&found.rows), found.values))
        .filter(|(rows, _)| check_classes(rows).is_ok());
    let classes = match held_out {
        Some((rows, values)) => {
            by_class(&rows, &values.iter_rows().map(|h| probability(&grid, h)).collect::<Vec<_>>())
        }
        None => by_class(
            sample,
            &grid.scores(&surface, sample.x.view(), |_, h, _| probability(&grid, h))?,
        ),
    };
    Ok(CostModel(Arc::new(Stored { raw: surface.into(), grid, classes })))
}

/// The θ that the anchors crowd about. A rare class is decided at costs near one end of the range,
/// which even anchors do not resolve, so it is weighted up to a tenth of the rows.
fn middle_theta(negatives: f64) -> f64 {
    let odds = (negatives / (1.0 - negatives)).clamp(1e-6, 1e6);
    let excess = odds / odds.clamp(1.0 / 9.0, 9.0);
    (excess - 1.0) / (excess + 1.0)
}

fn probability(grid: &Grid, h: &[f64]) -> f64 {
    let margin = h.iter().sum::<f64>() / h.len() as f64;
    grid.share(h, 0.5 + 0.5 * margin / (1.0 + margin.abs()))
}

fn by_class(sample: &Sample, probabilities: &[f64]) -> [Scores; 2] {
    [false, true].map(|positive| {
        let members = (0..sample.rows()).filter(|&i| (sample.y[(i, 0)] > 0.0) == positive);
        let (scores, weights): (Vec<f64>, Vec<f64>) =
            members.map(|i| (probabilities[i], sample.weights[i])).unzip();
        Scores::new(&scores, &weights)
    })
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Stored {
    raw: TaskModel,
    grid: Grid,
    /// The probabilities that negative and that positive rows got: held out, where any were.
    classes: [Scores; 2],
}

impl Stored {
    fn validate(&self) -> Result<()> {
        self.grid.validate()?;
        self.classes.iter().try_for_each(Scores::validate)
    }
}

/// A fitted [`CostClassification`]. It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct CostModel(Arc<Stored>);

versioned!(CostModel, Stored);

impl CostModel {
    /// The probability of the positive class: the share of θ with h(x)(θ) > 0.
    pub fn probability<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
        self.0.grid.scores(&self.0.raw.0, x.into(), |_, h, _| probability(&self.0.grid, h))
    }

    /// Whether each row's probability is above ½.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<bool>> {
        Ok(self.probability(x)?.into_iter().map(|p| p > 0.5).collect())
    }

    /// Whether each row is called positive at θ: whether its probability is above (1 − θ)/2. A row
    /// that is positive at one θ is so at every larger one. A plain model answers from the raw h.
    pub fn decide<'a>(&self, x: impl Into<MatrixView<'a>>, theta: f64) -> Result<Vec<bool>> {
        Ok(self
            .decisions(x, &[theta])?
            .as_slice()
            .iter()
            .map(|&decision| decision == 1.0)
            .collect())
    }

    /// As [`decide`](Self::decide), with a column of 1 or 0 for each θ.
    pub fn decisions<'a>(&self, x: impl Into<MatrixView<'a>>, thetas: &[f64]) -> Result<Matrix> {
        thetas.iter().try_for_each(|&theta| check::within("θ", theta, -1.0, 1.0).map(drop))?;
        if self.report().plain {
            return Ok(self.0.raw.predict(x.into(), thetas)?.mapped(|_, _, h| f64::from(h > 0.0)));
        }
        let p = self.probability(x)?;
        Ok(Matrix::from_fn(p.len(), thetas.len(), |i, j| f64::from(p[i] > (1.0 - thetas[j]) / 2.0)))
    }

    /// The θ for these costs of missing a positive and of a false alarm.
    pub fn theta_for_costs(false_negative: f64, false_positive: f64) -> Result<f64> {
        check::non_negative("the cost of a false negative", false_negative)?;
        check::non_negative("the cost of a false positive", false_positive)?;
        Ok((false_negative - false_positive)
            / check::positive("the sum of the costs", false_negative + false_positive)?)
    }

    /// The least θ at which this share of the positives is found, judged on the rows of
    /// [`calibrate`](Self::calibrate), else on cross-validation, else on the training rows.
    pub fn theta_for_sensitivity(&self, sensitivity: f64) -> Result<f64> {
        let (missed, positives) =
            (1.0 - check::within("the sensitivity", sensitivity, 0.0, 1.0)?, &self.0.classes[1]);
        let first_found = positives
            .values
            .get(positives.shares.partition_point(|&share| share <= missed + 1e-12));
        Ok(first_found.map_or(-1.0, |p| (1.0 - 2.0 * p + 1e-12).min(1.0)))
    }

    /// The largest θ at which this share of the negatives is kept, judged on the same rows.
    pub fn theta_for_specificity(&self, specificity: f64) -> Result<f64> {
        let (kept, negatives) =
            (check::within("the specificity", specificity, 0.0, 1.0)?, &self.0.classes[0]);
        let last_kept =
            negatives.values.get(negatives.shares.partition_point(|&share| share < kept - 1e-12));
        Ok(if kept == 0.0 {
            1.0
        } else {
            last_kept.map_or(-1.0, |p| (1.0 - 2.0 * p - 1e-12).max(-1.0))
        })
    }

    /// The same model, with sensitivity and specificity judged on these held-out rows.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        data.validate(false)?;
        let sample = data.take(0..data.x.rows());
        check::size(
            "the number of columns of y",
            sample.y.cols(),
            1,
            "the number of targets of this task",
        )?;
        check_classes(&sample)?;
        Ok(Self(Arc::new(Stored {
            classes: by_class(&sample, &self.probability(&sample.x)?),
            ..(*self.0).clone()
        })))
    }

    /// The lowest format that holds this model.
    #[doc(hidden)]
    pub fn format_version(&self) -> u32 {
        1
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &TaskReport {
        self.0.raw.report()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.raw.columns()
    }

    /// The raw h, with its kernels and anchors.
    pub fn raw(&self) -> &TaskModel {
        &self.0.raw
    }
}
