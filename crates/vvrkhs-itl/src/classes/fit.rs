//! From settings and rows to a classifier.

use vvrkhs_kernels::internal::{Warp, stats};
use vvrkhs_kernels::{Anchors, Context, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{Intake, TrainingSet};
use vvrkhs_solvers::shard::Shards;

use super::model::{CostModel, Fitted, by_class, check_classes, probability};
use super::settings::CostClassification;
use crate::defaults::classes as defaults;
use crate::engine::{Criterion, CrossValidation, Penalty, Plan, Target};
use crate::loss::WeightedHinge;
use crate::settings::scalar_anchors;
use crate::share::Grid;

impl CostClassification {
    /// Fits rows that are positive or not.
    pub fn fit<'a>(&self, x: impl Into<MatrixView<'a>>, positive: &[bool]) -> Result<CostModel> {
        let y: Vec<f64> = positive.iter().map(|&positive| f64::from(positive)).collect();
        self.fit_with(Data::new(x.into(), &y), &Context::new())
    }

    /// Fits data with weights or groups, within a context. `y` is 1 for the positive class, and 0
    /// or −1 for the other.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<CostModel> {
        context.run(|| self.fit_rows(&self.intake()?.read(data, context)?, context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<CostModel> {
        context.run(|| self.fit_rows(&self.intake()?.read_shards(shards, context)?, context))
    }

    fn intake(&self) -> Result<Intake<'_>> {
        self.shared.intake(Intake::two_classes(), self.needs_numbers())
    }

    fn fit_rows(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<CostModel> {
        let (settings, preset, sample) = (&self.shared, self.shared.preset(), &rows.sample);
        check_classes(sample)?;
        let even = settings.anchors_on(defaults::ANCHORS, -1.0, 1.0)?;
        let points = scalar_anchors(&even, "θ must be from -1 to 1", |theta| theta.abs() <= 1.0)?;
        let negatives = stats::Sorted::new(sample.y.as_slice(), &sample.weights).shares[0];
        let balance = Balance::new(negatives, preset.adapts && settings.anchors.is_none());
        let grid = Grid::new(points, settings.has_finite_measure(), [-1.0, 1.0])
            .mapped(|theta| balance.moved(theta));
        let plan = Plan {
            settings,
            loss: &WeightedHinge,
            anchors: balance.anchors(&even)?,
            kernels: settings.search().isotropic(sample, &defaults::SCALES)?,
            theta_kernel: settings
                .theta_kernel_or(balance.kernel(defaults::theta_kernel(preset)?)?)?,
            bias_kernel: settings.has_bias().then_some(balance.kernel(defaults::bias_kernel()?)?),
            bias_slope: 0.0,
            penalty: Penalty::OnFunction {
                bias_alpha: defaults::BIAS_ALPHA * balance.weight * rows.unit,
            },
            alphas: defaults::PATH.times(balance.weight * rows.unit),
            target: Target::AS_GIVEN,
            scale: 1.0,
            effort: defaults::effort(preset),
            tuned: Vec::new(),
        };
        // The Brier score is twice the mean cost over every θ.
        let brier = |h: &[f64], y: f64| (probability(&grid, h) - f64::from(y > 0.0)).powi(2);
        let thetas = Matrix::from_column(grid.points.clone());
        let criterion = Criterion { grid: &thetas, loss: &brier };
        let (choice, out_of_fold) =
            CrossValidation::new(&plan, rows, context)?.choose(&criterion)?;
        let mut surface = plan.fit(rows, choice, context)?;

        let mut classes = None;
        if let Some(held) = out_of_fold {
            let score = held.mean(sample, |i, h| brier(h, sample.y[(i, 0)]));
            surface.report.held_out = Some(held.held_out("brier", score));
            let held_rows = sample.select(&held.rows);
            let probabilities: Vec<f64> =
                held.values.iter_rows().map(|h| probability(&grid, h)).collect();
            classes =
                check_classes(&held_rows).is_ok().then(|| by_class(&held_rows, &probabilities));
        }
        let classes = match classes {
            Some(classes) => classes,
            None => by_class(
                sample,
                &grid.scores(&surface, sample.x.view(), |_, h, _| probability(&grid, h))?,
            ),
        };
        Ok(CostModel(Fitted { raw: surface.into(), grid, classes }.into()))
    }
}

/// A rare class is decided at costs near one end of the range, which even anchors do not resolve. Moving
/// them there makes the problem the usual one for classes reweighted towards balance (Elkan, 2001).
struct Balance {
    /// The θ that the anchors crowd about.
    middle: f64,
    /// The factor by which the reweighting changes the total weight.
    weight: f64,
}

impl Balance {
    fn new(negatives: f64, moves_anchors: bool) -> Self {
        let odds = (negatives / (1.0 - negatives)).clamp(1e-6, 1e6);
        let excess = odds / odds.clamp(1.0 / defaults::MOST_ODDS, defaults::MOST_ODDS);
        let middle = if moves_anchors { (excess - 1.0) / (excess + 1.0) } else { 0.0 };
        Self { middle, weight: 1.0 - middle * (2.0 * negatives - 1.0) }
    }

    fn moved(&self, theta: f64) -> f64 {
        Warp::Odds { origin: -self.middle }.apply(theta)
    }

    fn anchors(&self, even: &Anchors) -> Result<Anchors> {
        let pairs = even.points().as_slice().iter().zip(even.weights());
        let (points, weights): (Vec<f64>, Vec<f64>) = pairs
            .map(|(&theta, weight)| (self.moved(theta), weight * (1.0 + self.middle * theta)))
            .unzip();
        Anchors::weighted(&points, &weights)
    }

    /// A kernel for even anchors, as one for the moved ones.
    fn kernel(&self, kernel: Kernel) -> Result<Kernel> {
        if self.middle == 0.0 {
            Ok(kernel)
        } else {
            kernel.warped(vec![Warp::Odds { origin: self.middle }])
        }
    }
}
