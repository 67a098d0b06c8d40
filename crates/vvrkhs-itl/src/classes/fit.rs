//! From settings and rows to a classifier.

use std::sync::Arc;

use vvrkhs_kernels::internal::{Warp, stats};
use vvrkhs_kernels::{Anchors, Context, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::Data;
use vvrkhs_solvers::internal::{
    Intake, Procedure, ProcessSettings, Response, Sample, TrainingSet, Trials,
};
use vvrkhs_solvers::shard::Shards;

use super::link;
use super::model::{CostModel, Fitted, by_class, check_classes, probability};
use super::settings::CostClassification;
use crate::defaults::classes as defaults;
use crate::engine::{Criterion, CrossValidation, Penalty, Plan, Score, Target, row_by_row};
use crate::loss::{WeightedHinge, WeightedLogistic};
use crate::report::HeldOut;
use crate::settings::{Settings, scalar_anchors};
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
        check_classes(&rows.sample)?;
        self.shared.directions().require_process(takes_process(&self.shared))?;
        if !self.shared.search().learns() {
            return Fitter::new(&self.shared, rows, context)?.on_inputs();
        }
        let tested = Tested { settings: self.shared.within_trials(), y: rows.sample.y.as_slice() };
        let (model, trials) =
            Trials::run(&tested, rows, self.shared.trials(&rows.sample), context)?;
        let held_out = trials.map(|trials| {
            HeldOut::of_trials(&trials, "brier", |p, row| brier(p[0], tested.y[row]))
        });
        let fitted = Arc::unwrap_or_clone(model.0);
        Ok(CostModel(Fitted { raw: fitted.raw.with_held_out(held_out), ..fitted }.into()))
    }
}

/// Whether nothing is set that describes a fit on the inputs.
fn takes_process(settings: &Settings) -> bool {
    let has_solver = settings.lambda.is_some()
        || settings.lambdas.is_some()
        || settings.route.is_some()
        || settings.rank.is_some();
    !has_solver && !settings.needs_numbers() && settings.has_bias()
}

/// It is twice the mean cost over every θ.
fn brier(probability: f64, y: f64) -> f64 {
    (probability - f64::from(y > 0.0)).powi(2)
}

struct Tested<'a> {
    settings: Settings,
    y: &'a [f64],
}

impl Procedure for Tested<'_> {
    type Model = CostModel;

    fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<CostModel> {
        let fitter = Fitter::new(&self.settings, rows, context)?;
        if takes_process(&self.settings) { fitter.on_scores() } else { fitter.on_inputs() }
    }

    fn can_fit(&self, sample: &Sample) -> bool {
        sample.rows() > 1 && check_classes(sample).is_ok()
    }

    fn answer(&self, model: &CostModel, rows: &Sample) -> Result<Matrix> {
        model.probability(&rows.x).map(Matrix::from_column)
    }

    fn loss(&self, probability: &[f64], row: usize) -> f64 {
        4.0 * brier(probability[0], self.y[row])
    }
}

struct Fitter<'a> {
    settings: &'a Settings,
    rows: &'a TrainingSet<'a>,
    even: Anchors,
    balance: Balance,
    grid: Grid,
    context: &'a Context<'a>,
}

impl<'a> Fitter<'a> {
    fn new(
        settings: &'a Settings,
        rows: &'a TrainingSet<'a>,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let even = settings.anchors_on(defaults::ANCHORS, -1.0, 1.0)?;
        let points = scalar_anchors(&even, "θ must be from -1 to 1", |theta| theta.abs() <= 1.0)?;
        let negatives =
            stats::Sorted::new(rows.sample.y.as_slice(), &rows.sample.weights).shares[0];
        let balance =
            Balance::new(negatives, settings.preset().adapts && settings.anchors.is_none());
        let grid = Grid::new(points, settings.has_finite_measure(), [-1.0, 1.0])
            .mapped(|theta| balance.moved(theta));
        Ok(Self { settings, rows, even, balance, grid, context })
    }

    fn plan(
        &self,
        kernels: Vec<Kernel>,
        [theta_kernel, bias_kernel]: [Kernel; 2],
        alphas: Vec<f64>,
    ) -> Result<Plan<'a>> {
        let (settings, unit) = (self.settings, self.balance.weight * self.rows.unit);
        Ok(Plan {
            settings,
            loss: &WeightedHinge,
            anchors: self.balance.anchors(&self.even)?,
            kernels,
            theta_kernel: settings.theta_kernel_or(theta_kernel)?,
            bias_kernel: settings.has_bias().then_some(bias_kernel),
            bias_slope: 0.0,
            penalty: Penalty::OnFunction { bias_alpha: defaults::BIAS_ALPHA * unit },
            alphas: alphas.into_iter().map(|alpha| alpha * unit).collect(),
            target: Target::AS_GIVEN,
            scale: 1.0,
            effort: defaults::effort(settings.preset()),
            tuned: Vec::new(),
        })
    }

    /// The infinite task of every cost, on one input: the score of a process, which for a training row is that without it.
    fn on_scores(self) -> Result<CostModel> {
        let (settings, given) = (self.settings, &self.rows.sample);
        let validation = settings.validation_for(given, defaults::effort(settings.preset()).folds);
        let process = ProcessSettings::new(Response::Class, validation, settings.seed_or_default());
        let fit = ProcessSettings { directions: settings.directions(), ..process }
            .fit(self.rows, self.context)?;
        let scores = Matrix::from_column(fit.left_out.scores());
        let sample = doubted(&scores, given, self.rows.unit);
        let counts = Vec::from_iter(given.weights.iter().map(|weight| weight / self.rows.unit));
        let plan = self.plan(
            vec![link::kernel(scores.as_slice(), given.y.as_slice(), &counts)?],
            defaults::score_kernels()?,
            vec![defaults::SCORE_ALPHA],
        )?;
        let (plan, rows) = (Plan { loss: &WeightedLogistic, ..plan }, self.rows.derived(&sample));
        let mut surface = plan.fit(&rows, plan.first_choice(&rows), self.context)?;

        let grid = if settings.has_finite_measure() {
            self.grid
        } else {
            Grid::new(defaults::score_grid(), true, [-1.0, 1.0])
        };
        let classes = by_class(
            given,
            &grid.scores(&surface, scores.view(), |_, h, _| probability(&grid, h))?,
        );
        let report = &mut surface.report;
        (report.kernel, report.mean_stage) =
            (fit.process.kernel().to_string(), Some(fit.process.describe()));
        (report.total_weight, report.tuned) =
            (self.rows.weight, ["length_scale", "lambda"].map(String::from).into());
        surface.score = Some(Score::Process(fit.process));
        Ok(CostModel(
            Fitted {
                raw: surface.into(),
                grid,
                classes,
                correction: None,
                ordered: Default::default(),
            }
            .into(),
        ))
    }

    fn on_inputs(self) -> Result<CostModel> {
        let (rows, sample, context, grid) =
            (self.rows, &self.rows.sample, self.context, self.grid.clone());
        let kernels = self.settings.search().candidates(sample, &defaults::SCALES, context)?;
        let on_theta = [
            self.balance.kernel(defaults::theta_kernel(self.settings.preset())?)?,
            self.balance.kernel(defaults::bias_kernel()?)?,
        ];
        let plan = self.plan(kernels, on_theta, defaults::PATH.values())?;
        let brier = |h: &[f64], y: f64| brier(probability(&grid, h), y);
        let thetas = Matrix::from_column(grid.points.clone());
        let (choice, out_of_fold) = CrossValidation::new(&plan, rows, context)?
            .choose(&Criterion { grid: &thetas, loss: &row_by_row(brier) })?;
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
        Ok(CostModel(
            Fitted {
                raw: surface.into(),
                grid,
                classes,
                correction: None,
                ordered: Default::default(),
            }
            .into(),
        ))
    }
}

/// Each row, and again with the other label and so little weight that a class has less than one doubt in all (Platt, 1999).
/// Otherwise a few rows that happen to be separable would make every answer certain.
fn doubted(scores: &Matrix, given: &Sample, unit: f64) -> Sample {
    let (rows, is_positive) = (given.rows(), |i: usize| given.y[(i, 0)] > 0.0);
    let total = |class: bool| {
        (0..rows).filter(|&i| is_positive(i) == class).map(|i| given.weights[i]).sum::<f64>()
    };
    let doubts = [false, true].map(|class| defaults::DOUBTS * unit / (total(class) + unit));
    let weights = (0..rows).map(|i| given.weights[i] * doubts[usize::from(is_positive(i))]);
    let y = Matrix::from_fn(2 * rows, 1, |k, _| f64::from(is_positive(k % rows) == (k < rows)));
    Sample::new(
        Matrix::from_fn(2 * rows, 1, |k, _| scores[(k % rows, 0)]),
        y,
        given.weights.iter().copied().chain(weights).collect(),
    )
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
