//! The paper's classifier: a support vector machine for every cost at once.

use vvrkhs_kernels::internal::{Warp, stats};
use vvrkhs_kernels::{Anchors, Context, Kernel, Matrix, Result};
use vvrkhs_solvers::internal::TrainingSet;

use super::model::{CostModel, Fitted, Link, brier, by_class, check_classes, probability};
use crate::defaults::classes as defaults;
use crate::engine::{Criterion, CrossValidation, Penalty, Plan, Target, row_by_row};
use crate::loss::WeightedHinge;
use crate::report::{HeldOut, brier_of_shares};
use crate::settings::{Settings, scalar_anchors};
use crate::share::Grid;

pub(super) fn fit(
    settings: &Settings,
    rows: &TrainingSet<'_>,
    context: &Context<'_>,
) -> Result<CostModel> {
    let (sample, preset) = (&rows.sample, settings.preset());
    let even = settings.anchors_on(defaults::ANCHORS, -1.0, 1.0)?;
    let points = scalar_anchors(&even, "θ must be from -1 to 1", |theta| theta.abs() <= 1.0)?;
    let negatives = stats::Sorted::new(sample.y.as_slice(), &sample.weights).shares[0];
    let balance = Balance::new(negatives, preset.adapts && settings.anchors.is_none());
    let grid = Grid::new(points, settings.has_finite_measure(), [-1.0, 1.0])
        .mapped(|theta| balance.moved(theta));
    let ((kernels, unseen), unit) =
        (settings.kernels(sample, &defaults::SCALES, context)?, balance.weight * rows.unit);
    let plan = Plan {
        settings,
        loss: &WeightedHinge,
        anchors: balance.anchors(&even)?,
        kernels,
        theta_kernel: settings.theta_kernel_or(balance.kernel(defaults::theta_kernel(preset)?)?)?,
        bias_kernel: settings.has_bias().then_some(balance.kernel(defaults::bias_kernel()?)?),
        bias_slope: 0.0,
        penalty: Penalty::OnFunction { bias_alpha: defaults::BIAS_ALPHA * unit },
        alphas: defaults::PATH.times(unit),
        target: Target::AS_GIVEN,
        scale: 1.0,
        effort: defaults::effort(preset),
        tuned: Vec::new(),
    };
    let (brier, thetas) = (
        |h: &[f64], y: f64| brier(probability(&grid, h), y),
        Matrix::from_column(grid.points.clone()),
    );
    let (choice, out_of_fold) = CrossValidation::new(&plan, rows, context)?
        .choose(&Criterion { grid: &thetas, loss: &row_by_row(brier) })?;
    let mut surface = plan.fit(rows, choice, context)?;

    let classes = match out_of_fold.as_ref().map(|held| (sample.select(&held.rows), &held.values)) {
        Some((tested, h)) if check_classes(&tested).is_ok() => {
            by_class(&tested, &Vec::from_iter(h.iter_rows().map(|h| probability(&grid, h))))
        }
        _ => by_class(
            sample,
            &grid.scores(&surface, sample.x.view(), |_, h, _| probability(&grid, h))?,
        ),
    };
    let held = out_of_fold.and_then(|held| held.among(unseen.as_deref()));
    surface.report.held_out = held.map(|held| HeldOut {
        baseline: Some(brier_of_shares(sample, &held.rows)),
        ..held.held_out("brier", held.mean(sample, |i, h| brier(h, sample.y[(i, 0)])))
    });
    Ok(CostModel(
        Fitted {
            raw: surface.into(),
            link: Link::Share(grid),
            classes,
            calibration: None,
            held_out: None,
        }
        .into(),
    ))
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
