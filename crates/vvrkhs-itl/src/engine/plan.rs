//! From an estimator's defaults and the user's settings to a fitted surface.

use vvrkhs_kernels::internal::linalg::dot;
use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Anchors, Context, Error, Kernel, Matrix, Result};
use vvrkhs_solvers::internal::{Blender, Sample, TrainingSet};

use super::basis::{Basis, Norm};
use super::features::{Approximation, Features};
use super::problem::{Coefficients, Problem, Solution, Training};
use super::risk::Target;
use super::solve::solve;
use super::surface::Surface;
use crate::defaults::Effort;
use crate::loss::Loss;
use crate::report::TaskReport;
use crate::settings::{Order, Regulariser, Settings};

/// What α = nλ, the quantity on the regularisation path, penalises.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Penalty {
    /// (α/n)‖f‖² in the space of k_X · k_Θ, plus (`bias_alpha`/n)‖b‖².
    OnFunction { bias_alpha: f64 },
    /// `weight` times: Σⱼ wⱼ‖f(·)(θⱼ)‖² in the space of k_X, plus (α/n)‖b‖².
    OnBias { weight: f64 },
}

/// What an estimator asks of the engine. The settings override its defaults.
pub(crate) struct Plan<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) loss: &'a dyn Loss,
    pub(crate) anchors: Anchors,
    /// The candidates for k_X, smoothest first.
    pub(crate) kernels: Vec<Kernel>,
    pub(crate) theta_kernel: Kernel,
    /// The kernel of the bias, if there is one.
    pub(crate) bias_kernel: Option<Kernel>,
    /// The objective gains this times Σⱼ wⱼ b(θⱼ).
    pub(crate) bias_slope: f64,
    pub(crate) penalty: Penalty,
    /// The candidates for α, largest first.
    pub(crate) alphas: Vec<f64>,
    pub(crate) target: Target,
    /// The typical size of a prediction.
    pub(crate) scale: f64,
    pub(crate) effort: Effort,
    /// The settings that the estimator itself chose from the data.
    pub(crate) tuned: Vec<&'static str>,
}

/// A basis for f and one for the bias, with their values at the probes.
pub(super) struct Bases {
    pub(super) basis: Basis,
    pub(super) bias: Option<Basis>,
    probes: Matrix,
    bias_probes: Matrix,
}

/// One of the plan's candidates, and the features of the whole sample if tuning has made them.
pub(crate) struct Choice {
    pub(super) kernel: usize,
    pub(super) alpha: f64,
    pub(super) features: Option<Features>,
    /// The solution on those features, if that is known too.
    pub(super) solution: Option<Solution>,
}

impl Plan<'_> {
    /// The candidates for α, largest first.
    pub(super) fn path(&self, rows: &TrainingSet<'_>) -> Vec<f64> {
        let listed =
            self.settings.lambda.map(|lambda| vec![lambda]).or(self.settings.lambdas.clone());
        let Some(mut lambdas) = listed else { return self.alphas.clone() };
        lambdas.sort_by(|a, b| b.total_cmp(a));
        lambdas.iter().map(|lambda| lambda * rows.weight).collect()
    }

    /// The choice without any validation: the middle kernel and the largest penalty.
    pub(crate) fn first_choice(&self, rows: &TrainingSet<'_>) -> Choice {
        Choice {
            kernel: self.kernels.len() / 2,
            alpha: self.path(rows)[0],
            features: None,
            solution: None,
        }
    }

    pub(super) fn bases(&self) -> Result<Bases> {
        let (settings, slopes) = (self.settings, self.settings.order() != Order::Free);
        if slopes {
            check::size("the dimension of θ", self.anchors.points().cols(), 1, "to keep order it")?;
        }
        let cutoff = settings.preset().cutoff;
        let basis = match (self.penalty, settings.regulariser.unwrap_or_default()) {
            (Penalty::OnFunction { .. }, Regulariser::Squared) => {
                Basis::new(&self.theta_kernel, &self.anchors, Norm::Kernel { slopes }, cutoff)?
            }
            _ => Basis::new(&self.theta_kernel, &self.anchors, Norm::Anchors, cutoff.max(1e-9))?,
        };
        let bias_basis = |default| {
            let kernel = settings.bias_kernel.as_ref().unwrap_or(default);
            Basis::new(kernel, &self.anchors, Norm::Kernel { slopes }, cutoff.min(1e-9))
        };
        let bias = self.bias_kernel.as_ref().map(bias_basis).transpose()?;
        let probes = basis.probes(slopes)?;
        let bias_probes = match &bias {
            Some(bias) => bias.probes(slopes)?,
            None => Matrix::zeros(probes.rows(), 0),
        };
        Ok(Bases { basis, bias, probes, bias_probes })
    }

    /// λ and λ_b for rows of total weight `n`.
    fn lambdas(&self, alpha: f64, n: f64) -> (f64, f64) {
        match self.penalty {
            Penalty::OnFunction { bias_alpha } => {
                (alpha / n, self.settings.bias_lambda.unwrap_or(bias_alpha / n))
            }
            Penalty::OnBias { weight } => (weight, weight * alpha / n),
        }
    }

    /// The problem for rows of total weight `n`.
    pub(super) fn problem<'b>(&'b self, bases: &'b Bases, alpha: f64, n: f64) -> Problem<'b> {
        let (settings, preset) = (self.settings, self.settings.preset());
        let (lambda, bias_lambda) = self.lambdas(alpha, n);
        Problem {
            loss: self.loss,
            anchors: &self.anchors,
            probes: &bases.probes,
            bias_probes: &bases.bias_probes,
            lambda,
            bias_lambda,
            regulariser: settings.regulariser.unwrap_or_default(),
            order: settings.order(),
            bias_slope: self.bias_slope,
            scale: self.scale,
            smoothing: settings.smoothing.unwrap_or(self.effort.smoothing * self.scale),
            tolerance: settings.tolerance.unwrap_or(preset.tolerance),
            certify: preset.certify || settings.tolerance.is_some(),
            evaluations: settings.max_evaluations.unwrap_or(preset.evaluations),
        }
    }

    fn stated_rank(&self) -> Option<usize> {
        self.settings.centres.as_ref().map(Matrix::rows).or(self.settings.rank)
    }

    /// Features for fits down to this α; `exact` lifts the limit on their number.
    pub(super) fn features(
        &self,
        kernel: &Kernel,
        (sample, rows): (&Sample, &TrainingSet<'_>),
        alpha: f64,
        exact: bool,
        context: &Context<'_>,
    ) -> Result<Features> {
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
        // A row's dual variable is about 1/n, so leaving out ε of the trace costs about ε/nλ.
        let variance = stats::mean(&kernel.diagonal(&sample.x), &sample.weights);
        let (lambda, _) = self.lambdas(alpha, sample.total_weight());
        let cheap = self.effort.truncation * lambda * sample.rows() as f64 * self.scale / variance;
        let stated = settings.tolerance.unwrap_or(settings.preset().tolerance);
        let accuracy = if exact || settings.rank.is_some() { stated } else { 0.02 };
        let affordable = (context.capacity() / 4.0).sqrt() as usize;
        let rank = self.stated_rank().unwrap_or(self.effort.rank.min(affordable).max(16));
        let approximation = Approximation {
            route: settings.route_or_default(),
            rank: if exact { usize::MAX } else { rank },
            tolerance: (accuracy * cheap).min(accuracy.min(0.01)).max(1e-13),
            centres: settings.centres.as_ref(),
            seed: settings.seed_or_default(),
        };
        let (centred, blender) = (self.bias_kernel.is_some(), Blender::new(rows));
        Features::new(kernel, sample, approximation, (centred, blender.as_ref()), context)
    }

    /// The most rows whose features fit the budget.
    pub(super) fn affordable_rows(&self, context: &Context<'_>) -> usize {
        let rank = self.stated_rank().unwrap_or(self.effort.rank);
        ((context.capacity() / 2.5 / rank as f64) as usize).max(200)
    }

    /// What the loss sees of each row's target, or 0 where there is none.
    pub(super) fn targets(&self, sample: &Sample) -> Vec<f64> {
        let target = |i| sample.y.row(i).first().map_or(0.0, |&y| self.target.apply(y));
        (0..sample.rows()).map(target).collect()
    }

    pub(crate) fn fit(
        &self,
        rows: &TrainingSet<'_>,
        choice: Choice,
        context: &Context<'_>,
    ) -> Result<Surface> {
        let alphas = [choice.alpha];
        Ok(self.fit_path(rows, choice, &alphas, context)?.remove(0))
    }

    /// Fits every row, at each α in turn, each from the solution before.
    pub(crate) fn fit_path(
        &self,
        rows: &TrainingSet<'_>,
        choice: Choice,
        alphas: &[f64],
        context: &Context<'_>,
    ) -> Result<Vec<Surface>> {
        let (kernel, exact) = (&self.kernels[choice.kernel], self.settings.is_exact());
        let held = rows.whole && rows.sample.rows() <= self.affordable_rows(context);
        let streamed = !exact && choice.features.is_none() && !held;
        if streamed && self.settings.order() == Order::Constraint {
            return Err(Error::Unsupported(format!(
                "hard constraints need the features of all {} rows in memory",
                rows.rows
            )));
        }
        let kept = if streamed { self.affordable_rows(context).min(20_000) } else { usize::MAX };
        let sample = rows.sample.subset(kept, self.settings.seed_or_default());
        let least = alphas.iter().copied().fold(f64::INFINITY, f64::min);
        let features = match choice.features {
            Some(features) => features,
            None => self.features(kernel, (&sample, rows), least, exact, context)?,
        };
        let (bases, y) = (self.bases()?, self.targets(&sample));
        let at_hand = Training {
            features: &features,
            y: &y,
            weights: &sample.weights,
            total_weight: sample.total_weight(),
            stream: None,
        };
        let stream = streamed.then_some((rows, self.target));
        let all = Training { total_weight: rows.weight, stream, ..at_hand };

        let (mut known, mut start) = (choice.solution, None::<Coefficients>);
        let mut fit = |&alpha: &f64| {
            if streamed && start.is_none() {
                // The rows at hand give a start that saves passes over them all.
                let problem = self.problem(&bases, alpha, at_hand.total_weight);
                let rough = Problem { tolerance: 1e-3, certify: false, ..problem };
                start = Some(solve(&rough, &at_hand, None, None, context)?.coefficients);
            }
            let problem = self.problem(&bases, alpha, rows.weight);
            let solution = match known.take().filter(|_| alpha == choice.alpha) {
                Some(solution) => solution,
                None => solve(
                    &problem,
                    &all,
                    start.take(),
                    exact.then_some((kernel, &sample.x)),
                    context,
                )?,
            };
            start = Some(solution.coefficients.clone());
            let report = self.report(rows, alpha, &features, &bases, &problem, &solution);
            let Coefficients { features: weights, bias } = solution.coefficients;
            Ok(Surface {
                score: None,
                features: Default::default(),
                map: features.map.clone(),
                coefficients: features.whitened.raw_coefficients(weights),
                basis: bases.basis.clone(),
                bias: bases.bias.clone().map(|basis| (basis, bias)),
                anchors: self.anchors.clone(),
                target: self.target.map,
                report,
            })
        };
        alphas.iter().map(&mut fit).collect()
    }

    fn report(
        &self,
        rows: &TrainingSet<'_>,
        alpha: f64,
        features: &Features,
        bases: &Bases,
        problem: &Problem<'_>,
        solution: &Solution,
    ) -> TaskReport {
        let mut tuned = self.tuned.clone();
        for (count, name) in
            [(self.kernels.len(), "length_scale"), (self.path(rows).len(), "lambda")]
        {
            if count > 1 && !tuned.contains(&name) {
                tuned.push(name);
            }
        }
        let norm = |values: &[f64]| dot(values, values).sqrt();
        TaskReport {
            status: solution.status,
            route: self.settings.route_or_default(),
            kernel: features.map.kernel().to_string(),
            theta_kernel: bases.basis.kernel.to_string(),
            mean_stage: None,
            lambda: self.settings.lambda.unwrap_or(alpha / rows.weight),
            bias_lambda: self.bias_kernel.is_some().then_some(problem.bias_lambda),
            regulariser: problem.regulariser,
            crossing_penalty: if let Order::Penalty(weight) = problem.order { weight } else { 0.0 },
            constraint_violation: solution.violation,
            smoothing: problem.smoothing,
            tuned: tuned.iter().map(ToString::to_string).collect(),
            plain: self.settings.plain == Some(true),
            rows: rows.rows,
            total_weight: rows.weight,
            objective: solution.value.exact,
            smoothed_objective: solution.value.smoothed,
            risk: solution.value.risk,
            gap: Some(solution.value.gap).filter(|gap| gap.is_finite()),
            truncation_error: features.error.map(|error| error + bases.basis.error),
            rank: features.rank(),
            anchors: self.anchors.count(),
            evaluations: solution.evaluations,
            rkhs_norm: norm(solution.coefficients.features.as_slice()),
            bias_norm: norm(&solution.coefficients.bias),
            gain_from_rows: (!rows.keeps_rows).then_some(0.0),
            held_out: None,
        }
    }
}
