//! From an estimator's defaults and the user's settings to a fitted surface.

use std::sync::Arc;

use vvrkhs_kernels::internal::linalg::dot;
use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Anchors, Context, Error, Kernel, Matrix, Result};
use vvrkhs_solvers::Route;
use vvrkhs_solvers::internal::Sample;
use vvrkhs_solvers::internal::source::{SAMPLE_ROWS, Source, Totals};

use crate::basis::{Basis, Norm};
use crate::design::{Approximation, Design};
use crate::engine::{self, Coefficients, Order, Problem, Solution, Target, Training};
use crate::loss::{BuiltIn, Loss};
use crate::settings::{Regulariser, Settings};
use crate::surface::{Surface, TaskModel, TaskReport};

/// The rows of a fit: all of them behind the seam, and a canonical sample at hand.
pub(crate) struct Table<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) totals: Totals,
    pub(crate) sample: Sample,
    /// Whether the sample has every row.
    pub(crate) whole: bool,
    /// The weight of one observation.
    pub(crate) unit: f64,
}

impl<'a> Table<'a> {
    /// Validates the settings and the rows, which must have one target if `supervised`.
    pub(crate) fn read(
        source: Source<'a>,
        settings: &Settings,
        supervised: bool,
        context: &Context<'_>,
    ) -> Result<Self> {
        settings.validate()?;
        let totals = source.survey(false, context)?;
        settings.kernel.iter().try_for_each(|kernel| kernel.check_rows(source))?;
        if supervised {
            check::size(
                "the number of columns of y",
                totals.observed.len(),
                1,
                "the number of targets of this task",
            )?;
        }
        if settings.is_exact() && totals.rows > SAMPLE_ROWS {
            context.reserve(
                &format!("an exact fit of {} rows", totals.rows),
                2.0 * (totals.rows as f64).powi(2),
            )?;
        }
        let mut sample = source.sample(
            &totals,
            if settings.is_exact() { usize::MAX } else { SAMPLE_ROWS },
            settings.seed(),
            context,
        )?;
        let whole = sample.rows() == totals.rows;
        if !supervised {
            sample.y = Matrix::zeros(sample.rows(), 1);
        }
        let sample = sample.canonical();
        let unit = if !supervised && counts_cells(&sample) { 1.0 } else { sample.unit_weight() };
        Ok(Self { source, totals, sample, whole, unit })
    }

    /// Whether the sample's rows mostly stand for several observations each, as when both inputs and
    /// targets take few values.
    pub(crate) fn is_tallied(&self) -> bool {
        self.sample.total_weight() > 2.0 * self.unit * self.sample.rows() as f64
    }
}

/// Whether rows are heavy and each column takes few values. Without a target, that is the only sign
/// that weights are counts.
fn counts_cells(sample: &Sample) -> bool {
    let is_coarse = |c| stats::Sorted::new(&sample.x.column(c), &sample.weights).values.len() <= 30;
    sample.total_weight() >= 5.0 * sample.rows() as f64 && (0..sample.x.cols()).all(is_coarse)
}

/// What an estimator asks of the engine. The settings override its defaults.
pub(crate) struct Plan<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) loss: &'a dyn Loss,
    pub(crate) anchors: Anchors,
    /// The candidates for k_X and k_Θ.
    pub(crate) kernels: Vec<Kernel>,
    pub(crate) theta_kernels: Vec<Kernel>,
    pub(crate) bias_kernel: Kernel,
    /// The candidates for nλ where an observation weighs 1, largest first, and nλ_b.
    pub(crate) alphas: Vec<f64>,
    pub(crate) bias_alpha: f64,
    pub(crate) target: Target,
    /// The typical size of a prediction, and the smoothing as a share of it.
    pub(crate) scale: f64,
    pub(crate) smoothing: f64,
    pub(crate) rank: usize,
    pub(crate) tuned: Vec<&'static str>,
}

/// A basis for f and one for the bias, with their values at the probes.
pub(crate) struct Bases {
    pub(crate) basis: Basis,
    pub(crate) bias: Option<Basis>,
    probes: Matrix,
    bias_probes: Matrix,
}

/// One of the plan's candidates, and the design of the whole sample if tuning has made it.
pub(crate) struct Choice {
    pub(crate) kernel: usize,
    pub(crate) theta_kernel: usize,
    pub(crate) alpha: f64,
    pub(crate) design: Option<Design>,
}

/// `count` values that fall from `first` by the same `factor`.
pub(crate) fn falling(first: f64, factor: f64, count: i32) -> Vec<f64> {
    (0..count).map(|k| first / factor.powi(k)).collect()
}

impl Plan<'_> {
    fn has_thresholds(&self) -> bool {
        self.loss.built_in() == Some(BuiltIn::LevelSet)
    }

    fn has_bias(&self) -> bool {
        self.has_thresholds() || !self.settings.is_plain() || self.settings.bias_lambda.is_some()
    }

    fn tolerance(&self) -> f64 {
        self.settings.tolerance.unwrap_or(if self.settings.is_plain() { 1e-6 } else { 1e-4 })
    }

    /// The candidates for nλ, largest first.
    pub(crate) fn path(&self, table: &Table<'_>) -> Vec<f64> {
        let Some(mut lambdas) =
            self.settings.lambda.map(|lambda| vec![lambda]).or(self.settings.lambdas.clone())
        else {
            let unit = if self.has_thresholds() { 1.0 } else { table.unit };
            return self.alphas.iter().map(|alpha| alpha * unit).collect();
        };
        lambdas.sort_by(|a, b| b.total_cmp(a));
        lambdas.iter().map(|lambda| lambda * table.totals.weight).collect()
    }

    pub(crate) fn bases(&self, theta_kernel: &Kernel) -> Result<Bases> {
        let (settings, slopes) = (self.settings, self.settings.order() != Order::Free);
        if slopes {
            check::size("the dimension of θ", self.anchors.points().cols(), 1, "to keep order it")?;
        }
        let cutoff: f64 = if settings.is_plain() { 1e-13 } else { 1e-6 };
        let basis =
            match self.has_thresholds() || settings.regulariser == Some(Regulariser::Unsquared) {
                true => Basis::new(theta_kernel, &self.anchors, Norm::Anchors, cutoff.max(1e-9))?,
                false => Basis::new(theta_kernel, &self.anchors, Norm::Kernel { slopes }, cutoff)?,
            };
        let bias_kernel = settings.bias_kernel.as_ref().unwrap_or(&self.bias_kernel);
        let bias = self
            .has_bias()
            .then(|| {
                Basis::new(bias_kernel, &self.anchors, Norm::Kernel { slopes }, cutoff.min(1e-9))
            })
            .transpose()?;
        let probes = basis.probes(slopes)?;
        let bias_probes = bias
            .as_ref()
            .map_or(Ok(Matrix::zeros(probes.rows(), 0)), |bias| bias.probes(slopes))?;
        Ok(Bases { basis, bias, probes, bias_probes })
    }

    /// The problem for rows of total weight `n`. Level sets have λ = ½, and α/2 on the thresholds.
    pub(crate) fn problem<'b>(&'b self, bases: &'b Bases, alpha: f64, n: f64) -> Problem<'b> {
        let settings = self.settings;
        let (lambda, bias_lambda) = match self.has_thresholds() {
            true => (0.5, 0.5 * alpha / n),
            false => (alpha / n, settings.bias_lambda.unwrap_or(self.bias_alpha / n)),
        };
        Problem {
            loss: self.loss,
            anchors: &self.anchors,
            probes: &bases.probes,
            bias_probes: &bases.bias_probes,
            lambda,
            bias_lambda,
            regulariser: settings.regulariser.unwrap_or_default(),
            order: settings.order(),
            thresholds: self.has_thresholds(),
            scale: self.scale,
            smoothing: settings.smoothing.unwrap_or(self.smoothing * self.scale),
            tolerance: self.tolerance(),
            certify: settings.is_plain() || settings.tolerance.is_some(),
            evaluations: settings.max_evaluations.unwrap_or(if settings.is_plain() {
                100_000
            } else {
                10_000
            }),
        }
    }

    fn route(&self) -> Route {
        self.settings.route.unwrap_or(if self.settings.is_exact() {
            Route::Cholesky
        } else {
            Route::Nystrom
        })
    }

    fn rank(&self) -> usize {
        self.settings.centres.as_ref().map(Matrix::rows).or(self.settings.rank).unwrap_or(self.rank)
    }

    /// Features for fits down to this α; `exact` lifts the limit on their number.
    pub(crate) fn design(
        &self,
        kernel: &Kernel,
        sample: &Sample,
        alpha: f64,
        exact: bool,
        context: &Context<'_>,
    ) -> Result<Design> {
        let settings = self.settings;
        kernel.check_inputs("x", sample.x.view())?;
        if let Some(centres) = &settings.centres {
            check::size(
                "the number of columns of the centres",
                centres.cols(),
                sample.x.cols(),
                "that of x",
            )?;
        }
        // A row's dual variable is about 1/n, so leaving out ε of the trace costs about ε/α.
        let size = stats::mean(&kernel.diagonal(&sample.x), &sample.weights);
        let share = if self.has_thresholds() { 0.05 } else { alpha / sample.total_weight() };
        let alpha = share * sample.rows() as f64;
        let accuracy = if exact || settings.rank.is_some() { self.tolerance() } else { 0.02 };
        let tolerance = (accuracy * alpha * self.scale / size).min(accuracy.min(0.01)).max(1e-13);
        let affordable = (context.capacity() / 4.0).sqrt() as usize;
        let rank = match settings.rank.is_some() || settings.centres.is_some() {
            _ if exact => usize::MAX,
            true => self.rank(),
            false => self.rank.min(affordable).max(16),
        };
        let how = Approximation {
            route: self.route(),
            rank,
            tolerance,
            centres: settings.centres.as_ref(),
            seed: settings.seed(),
        };
        Design::new(kernel, sample, how, self.has_bias(), context)
    }

    /// The most rows whose features fit the budget.
    pub(crate) fn affordable_rows(&self, context: &Context<'_>) -> usize {
        ((context.capacity() / 2.5 / self.rank() as f64) as usize).max(200)
    }

    pub(crate) fn targets(&self, sample: &Sample) -> Vec<f64> {
        sample.y.as_slice().iter().map(|&y| self.target.apply(y)).collect()
    }

    /// Fits every row, at each α in turn, each from the solution before.
    pub(crate) fn fit_path(
        &self,
        table: &Table<'_>,
        choice: Choice,
        alphas: &[f64],
        context: &Context<'_>,
    ) -> Result<Vec<Surface>> {
        let (kernel, exact) = (&self.kernels[choice.kernel], self.settings.is_exact());
        let streamed = !exact
            && choice.design.is_none()
            && (!table.whole || table.sample.rows() > self.affordable_rows(context));
        if streamed && self.settings.order() == Order::Constraint {
            return Err(Error::Unsupported(format!(
                "hard constraints need the features of every row in memory, and at most {SAMPLE_ROWS} rows"
            )));
        }
        let kept = if streamed { self.affordable_rows(context).min(20_000) } else { usize::MAX };
        let sample = table.sample.subset(kept, self.settings.seed());
        let least = alphas.iter().copied().fold(f64::INFINITY, f64::min);
        let design = choice
            .design
            .map_or_else(|| self.design(kernel, &sample, least, exact, context), Ok)?;
        let (bases, y) =
            (self.bases(&self.theta_kernels[choice.theta_kernel])?, self.targets(&sample));
        let near = Training {
            design: &design,
            y: &y,
            weights: &sample.weights,
            total_weight: sample.total_weight(),
            stream: None,
        };
        let all = Training {
            total_weight: table.totals.weight,
            stream: streamed.then_some((table.source, self.target)),
            ..near
        };

        let mut start: Option<Coefficients> = None;
        let mut fit = |&alpha: &f64| {
            if streamed && start.is_none() {
                // The rows at hand give a start that saves passes over them all.
                let rough = Problem {
                    tolerance: 1e-3,
                    certify: false,
                    ..self.problem(&bases, alpha, near.total_weight)
                };
                start = Some(engine::solve(&rough, &near, None, None, context)?.coefficients);
            }
            let problem = self.problem(&bases, alpha, table.totals.weight);
            let solution = engine::solve(
                &problem,
                &all,
                start.take(),
                exact.then_some((kernel, &sample.x)),
                context,
            )?;
            start = Some(solution.coefficients.clone());
            self.surface(table, &design, &bases, &problem, solution)
        };
        alphas.iter().map(&mut fit).collect()
    }

    pub(crate) fn fit(
        &self,
        table: &Table<'_>,
        choice: Choice,
        context: &Context<'_>,
    ) -> Result<Surface> {
        let alphas = [choice.alpha];
        Ok(self.fit_path(table, choice, &alphas, context)?.remove(0))
    }

    fn surface(
        &self,
        table: &Table<'_>,
        design: &Design,
        bases: &Bases,
        problem: &Problem<'_>,
        solution: Solution,
    ) -> Result<Surface> {
        let Solution {
            coefficients: Coefficients { features, bias },
            value,
            status,
            evaluations,
            violation,
        } = solution;
        let searched = [
            (self.kernels.len(), "length_scale"),
            (self.theta_kernels.len(), "theta_kernel"),
            (self.path(table).len(), "lambda"),
        ];
        let mut tuned = self.tuned.clone();
        tuned.extend(
            searched
                .iter()
                .filter(|(count, name)| *count > 1 && !self.tuned.contains(name))
                .map(|(_, name)| name),
        );
        let report = TaskReport {
            status,
            route: self.route(),
            kernel: design.map.kernel().to_string(),
            theta_kernel: bases.basis.kernel.to_string(),
            mean_stage: None,
            lambda: self.settings.lambda.unwrap_or(if problem.thresholds {
                2.0 * problem.bias_lambda
            } else {
                problem.lambda
            }),
            bias_lambda: self.has_bias().then_some(problem.bias_lambda),
            regulariser: problem.regulariser,
            crossing_penalty: if let Order::Penalty(weight) = problem.order { weight } else { 0.0 },
            constraint_violation: violation,
            smoothing: problem.smoothing,
            tuned: tuned.iter().map(ToString::to_string).collect(),
            plain: self.settings.is_plain(),
            rows: table.totals.rows,
            total_weight: table.totals.weight,
            objective: value.exact,
            smoothed_objective: value.smoothed,
            risk: value.risk,
            gap: Some(value.gap).filter(|gap| gap.is_finite()),
            truncation_error: design.error.map(|error| error + bases.basis.error),
            rank: design.rank(),
            anchors: self.anchors.count(),
            evaluations,
            rkhs_norm: dot(features.as_slice(), features.as_slice()).sqrt(),
            bias_norm: dot(&bias, &bias).sqrt(),
            held_out: None,
        };
        Ok(Surface {
            map: design.map.clone(),
            coefficients: design.whitened.raw_coefficients(features),
            basis: bases.basis.clone(),
            bias: bases.bias.clone().map(|basis| (basis, bias)),
            anchors: self.anchors.clone(),
            target: self.target.map,
            report,
        })
    }
}

impl From<Surface> for TaskModel {
    fn from(surface: Surface) -> Self {
        Self(Arc::new(surface))
    }
}
