//! Cross-validation over a plan's candidates.
//!
//! Folds share one set of features, in which held-out rows get weight 0, and each fold follows the
//! regularisation path from its solution before.

use vvrkhs_kernels::internal::linalg::product;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Matrix, Result};
use vvrkhs_solvers::Validation;
use vvrkhs_solvers::internal::{Folds, Sample, TrainingSet};

use super::features::Features;
use super::plan::{Bases, Choice, Plan};
use super::problem::{Coefficients, Problem, Training};
use super::solve::solve;
use super::surface::Slice;
use crate::defaults::KERNEL_MARGIN;
use crate::report::HeldOut;
use crate::settings::Order;

/// How held-out predictions are scored.
pub(crate) struct Criterion<'a> {
    /// The θ at which h is wanted, one a row.
    pub(crate) grid: &'a Matrix,
    /// Each row's loss, from its h on the grid and its scaled target.
    pub(crate) loss: &'a (dyn Fn(&Matrix, &[f64]) -> Vec<f64> + Sync),
}

/// A criterion's loss, from that of one row.
pub(crate) fn row_by_row(
    loss: impl Fn(&[f64], f64) -> f64 + Sync,
) -> impl Fn(&Matrix, &[f64]) -> Vec<f64> + Sync {
    move |h, y| h.iter_rows().zip(y).map(|(h, &y)| loss(h, y)).collect()
}

/// One fold's solution, with its h at the held-out rows and its bias, both on the grid.
#[derive(Clone)]
struct FoldFit {
    coefficients: Coefficients,
    values: Matrix,
    offsets: Vec<f64>,
}

/// Held-out predictions at the chosen settings.
pub(crate) struct OutOfFold {
    /// The sample's rows that were held out, with the fold of each and its h on the grid.
    pub(crate) rows: Vec<usize>,
    pub(crate) fold_of: Vec<usize>,
    pub(crate) values: Matrix,
    /// Each fold's bias on the grid.
    pub(crate) offsets: Vec<Vec<f64>>,
    forward: bool,
}

impl OutOfFold {
    /// Only the rows that a learned kernel never saw, which rise, if there is one.
    pub(crate) fn among(self, unseen: Option<&[usize]>) -> Option<Self> {
        let is_unseen =
            |&k: &usize| unseen.is_none_or(|unseen| unseen.binary_search(&self.rows[k]).is_ok());
        let kept = Vec::from_iter((0..self.rows.len()).filter(is_unseen));
        let [rows, fold_of] =
            [&self.rows, &self.fold_of].map(|all| kept.iter().map(|&k| all[k]).collect());
        (!kept.is_empty()).then(|| Self {
            rows,
            fold_of,
            values: self.values.select_rows(&kept),
            ..self
        })
    }

    pub(crate) fn held_out(&self, measure: &str, score: f64) -> HeldOut {
        HeldOut::of_folds(self.offsets.len(), self.forward, measure, score)
    }

    /// The weighted mean of `loss(row of the sample, its h)`.
    pub(crate) fn mean(&self, sample: &Sample, loss: impl Fn(usize, &[f64]) -> f64) -> f64 {
        let losses: Vec<f64> =
            self.rows.iter().zip(self.values.iter_rows()).map(|(&i, h)| loss(i, h)).collect();
        stats::mean(&losses, &sample.select(&self.rows).into_distribution().weights)
    }
}

pub(crate) struct CrossValidation<'a> {
    plan: &'a Plan<'a>,
    training: &'a TrainingSet<'a>,
    /// The rows of the training set's sample that take part.
    rows: Vec<usize>,
    sample: Sample,
    y: Vec<f64>,
    folds: Folds,
    forward: bool,
    /// Whether a held-out row is a tally, most of whose observations would be in other folds.
    splits_rows: bool,
    context: &'a Context<'a>,
}

impl<'a> CrossValidation<'a> {
    pub(crate) fn new(
        plan: &'a Plan<'a>,
        training: &'a TrainingSet<'a>,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        let seed = plan.settings.seed_or_default();
        let most = plan.effort.validation_rows.min(plan.affordable_rows(context));
        let rows = Random::new(seed).subset(training.sample.rows(), most);
        let sample = training.sample.select(&rows);
        let validation = plan.settings.validation_for(&sample, plan.effort.folds);
        Ok(Self {
            plan,
            training,
            rows,
            y: plan.targets(&sample),
            folds: Folds::new(validation, &sample, seed)?,
            forward: matches!(validation, Validation::Forward(_)),
            sample,
            splits_rows: training.is_tally && !validation.separates_relatives(),
            context,
        })
    }

    /// Whether the user asked for held-out figures, or they come cheaply beside the learning of a kernel or on few rows.
    pub(crate) fn is_wanted(&self) -> bool {
        let settings = self.plan.settings;
        settings.folds.is_some()
            || settings.validation.is_some()
            || settings.search().learns()
            || self.rows.len() <= settings.preset().most_validated_unasked
    }

    /// The best candidate, with its held-out predictions if there was any validation.
    pub(crate) fn choose(&self, criterion: &Criterion<'_>) -> Result<(Choice, Option<OutOfFold>)> {
        let (plan, path) = (self.plan, self.plan.path(self.training));
        let settled = plan.kernels.len() * path.len() == 1;
        if self.folds.splits().is_empty() || (settled && !self.is_wanted()) {
            return Ok((plan.first_choice(self.training), None));
        }
        let bases = plan.bases()?;
        let score = |fits: &[FoldFit]| self.score(fits, criterion);
        let attempt = |kernel: usize| -> Result<(Choice, Vec<FoldFit>)> {
            let features = self.features(kernel, path[path.len() - 1])?;
            let (alpha, fits) = self.folds.search(
                &path,
                plan.settings.lambdas.is_some(),
                self.context,
                |alpha, split, earlier| {
                    self.fit(
                        &features,
                        &bases,
                        alpha,
                        (&split.train, &split.test),
                        earlier,
                        criterion.grid,
                    )
                },
                score,
            )?;
            Ok((self.choice(kernel, alpha, features), fits))
        };
        let margin = KERNEL_MARGIN / (self.rows.len() as f64).sqrt();
        let (mut choice, mut best) = attempt(0)?;
        for kernel in 1..plan.kernels.len() {
            let (rival, fits) = attempt(kernel)?;
            if score(&fits) < score(&best) - margin * score(&best).abs() {
                (choice, best) = (rival, fits);
            }
        }
        Ok((choice, Some(self.assemble(best))))
    }

    /// Held-out predictions on a grid of θ, for a plan with one candidate.
    pub(crate) fn predict(&self, grid: &Matrix) -> Result<(Choice, Option<OutOfFold>)> {
        let first = self.plan.first_choice(self.training);
        if self.folds.splits().is_empty() {
            return Ok((first, None));
        }
        let (features, bases) = (self.features(first.kernel, first.alpha)?, self.plan.bases()?);
        let (weights, total_weight) = (&self.sample.weights, self.sample.total_weight());
        let all = Training { features: &features, y: &self.y, weights, total_weight, stream: None };
        let problem = self.plan.problem(&bases, first.alpha, total_weight);
        let solution = solve(&problem, &all, None, None, self.context)?;
        // A fold lacks few of the rows, so its optimum is near that of them all.
        let start = FoldFit {
            coefficients: solution.coefficients.clone(),
            values: Matrix::default(),
            offsets: Vec::new(),
        };
        let fits = self.folds.map(0.0, self.context, |_, split| {
            self.fit(
                &features,
                &bases,
                first.alpha,
                (&split.train, &split.test),
                Some(&start),
                grid,
            )
        })?;
        let choice = self.choice(first.kernel, first.alpha, features);
        let solution = choice.features.is_some().then_some(solution);
        Ok((Choice { solution, ..choice }, Some(self.assemble(fits))))
    }

    fn features(&self, kernel: usize, least_alpha: f64) -> Result<Features> {
        self.plan.features(
            &self.plan.kernels[kernel],
            (&self.sample, self.training),
            least_alpha,
            false,
            self.context,
        )
    }

    fn choice(&self, kernel: usize, alpha: f64, features: Features) -> Choice {
        let every_row = self.training.whole && self.rows.len() == self.training.sample.rows();
        let reusable = every_row && !self.plan.settings.is_exact();
        Choice { kernel, alpha, features: reusable.then_some(features), solution: None }
    }

    fn fit(
        &self,
        features: &Features,
        bases: &Bases,
        alpha: f64,
        (train, test): (&[usize], &[usize]),
        earlier: Option<&FoldFit>,
        grid: &Matrix,
    ) -> Result<FoldFit> {
        let mut weights = vec![0.0; self.y.len()];
        train.iter().for_each(|&i| weights[i] = self.sample.weights[i]);
        for &i in test.iter().filter(|_| self.splits_rows) {
            let weight = self.sample.weights[i];
            weights[i] = weight - (weight / self.folds.splits().len() as f64).max(1.0).min(weight);
        }
        let total_weight = weights.iter().sum();
        let training =
            Training { features, y: &self.y, weights: &weights, total_weight, stream: None };
        let full = self.plan.problem(bases, alpha, total_weight);
        // Choosing needs far less accuracy than the final fit.
        let problem = Problem {
            tolerance: self.plan.effort.validation_tolerance,
            certify: false,
            evaluations: 400,
            smoothing: full.smoothing.max(0.01 * full.scale),
            order: if full.order == Order::Constraint { Order::Penalty(1.0) } else { full.order },
            ..full
        };
        let start = earlier.map(|fit| fit.coefficients.clone());
        let coefficients =
            solve(&problem, &training, start, None, &self.context.silent())?.coefficients;
        let bias = bases.bias.as_ref().map(|basis| (basis, &coefficients.bias[..]));
        let slice = Slice::new(&bases.basis, bias, grid.view())?;
        let coordinates =
            product(features.values.select_rows(test).mat(), coefficients.features.mat());
        Ok(FoldFit { values: slice.values(&coordinates), offsets: slice.offsets, coefficients })
    }

    /// Each held-out row, with its fold and its h.
    fn held_out<'b>(
        &'b self,
        fits: &'b [FoldFit],
    ) -> impl Iterator<Item = (usize, usize, &'b [f64])> {
        self.folds.splits().iter().zip(fits).enumerate().flat_map(|(fold, (split, fit))| {
            split.test.iter().zip(fit.values.iter_rows()).map(move |(&i, h)| (i, fold, h))
        })
    }

    fn score(&self, fits: &[FoldFit], criterion: &Criterion<'_>) -> f64 {
        let (mut losses, mut weights) = (Vec::new(), Vec::new());
        for (split, fit) in self.folds.splits().iter().zip(fits) {
            losses.extend((criterion.loss)(
                &fit.values,
                &Vec::from_iter(split.test.iter().map(|&i| self.y[i])),
            ));
            weights.extend(split.test.iter().map(|&i| self.sample.weights[i]));
        }
        stats::mean(&losses, &weights)
    }

    fn assemble(&self, fits: Vec<FoldFit>) -> OutOfFold {
        let held_out: Vec<_> = self.held_out(&fits).collect();
        let (rows, fold_of) = held_out.iter().map(|&(i, fold, _)| (self.rows[i], fold)).unzip();
        let values =
            Matrix::from_fn(held_out.len(), fits[0].offsets.len(), |k, j| held_out[k].2[j]);
        OutOfFold {
            forward: self.forward,
            rows,
            fold_of,
            values,
            offsets: fits.into_iter().map(|fit| fit.offsets).collect(),
        }
    }
}
