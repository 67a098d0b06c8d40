//! Cross-validation over a plan's candidates.
//!
//! Folds share one design, in which held-out rows get weight 0, and each fold follows the path of λ
//! from its solution before.

use vvrkhs_kernels::internal::linalg::product;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{parallel, stats};
use vvrkhs_kernels::{Context, Kernel, KernelFamily, Matrix, Result};
use vvrkhs_solvers::internal::Sample;
use vvrkhs_solvers::internal::scaling::Scaling;

use crate::design::Design;
use crate::engine::{self, Coefficients, Order, Problem, Training};
use crate::plan::{Bases, Choice, Plan, Table};
use crate::settings::Settings;
use crate::surface::{HeldOut, Slice};

/// How an estimator judges held-out predictions.
pub(crate) struct Judge<'a> {
    /// The θ at which h is wanted, one a row.
    pub(crate) grid: &'a Matrix,
    /// A row's loss, from its h on the grid and its scaled target.
    pub(crate) loss: &'a (dyn Fn(&[f64], f64) -> f64 + Sync),
    pub(crate) folds: usize,
    /// The most rows to validate on.
    pub(crate) rows: usize,

    /// Whether held-out predictions are needed even with nothing to choose.
    pub(crate) always: bool,
}

/// Held-out predictions at the chosen settings.
pub(crate) struct Validated {
    /// The sample's rows that took part, and the fold of each.
    pub(crate) rows: Vec<usize>,
    pub(crate) fold_of: Vec<usize>,
    pub(crate) values: Matrix,
    /// Each fold's bias on the grid.
    pub(crate) offsets: Vec<Vec<f64>>,
    pub(crate) score: f64,
}

impl Validated {
    pub(crate) fn held_out(&self, measure: &str, score: f64) -> HeldOut {
        HeldOut { folds: self.offsets.len(), measure: measure.into(), score, coverage: None }
    }
}

struct Folds<'a> {
    plan: &'a Plan<'a>,
    judge: &'a Judge<'a>,
    rows: Vec<usize>,
    sample: Sample,
    y: Vec<f64>,
    fold_of: Vec<usize>,
    count: usize,
    tallied: bool,
}

/// The best candidate, with its held-out predictions if there was any validation.
pub(crate) fn choose(
    plan: &Plan<'_>,
    table: &Table<'_>,
    judge: &Judge<'_>,
    context: &Context<'_>,
) -> Result<(Choice, Option<Validated>)> {
    let (settings, path) = (plan.settings, plan.path(table));
    let rows = Random::new(settings.seed())
        .subset(table.sample.rows(), judge.rows.min(plan.affordable_rows(context)));
    let sample = table.sample.select(&rows);
    let fold_of = sample.folds(settings.folds.unwrap_or(judge.folds), settings.seed());
    let count = fold_of.iter().max().map_or(0, |last| last + 1);
    let settled = plan.kernels.len() * plan.theta_kernels.len() * path.len() == 1;
    let wanted =
        judge.always || settings.folds.is_some() || (rows.len() <= 1000 && !settings.is_plain());
    if count < 2 || (settled && !wanted) {
        return Ok((
            Choice {
                kernel: plan.kernels.len() / 2,
                theta_kernel: 0,
                alpha: path[0],
                design: None,
            },
            None,
        ));
    }

    let reusable = table.whole && rows.len() == table.sample.rows() && !settings.is_exact();
    let tallied = sample.groups.is_none() && table.is_tallied();
    let folds =
        Folds { plan, judge, tallied, y: plan.targets(&sample), rows, sample, fold_of, count };
    // Candidates come smoothest first, and a rougher one has to win by more than chance.
    let margin = 0.4 / (folds.rows.len() as f64).sqrt();
    let mut best: Option<(Choice, Validated)> = None;
    for (kernel, candidate) in plan.kernels.iter().enumerate() {
        let design = plan.design(candidate, &folds.sample, path[path.len() - 1], false, context)?;
        for (theta_kernel, candidate) in plan.theta_kernels.iter().enumerate() {
            let (alpha, found) = folds.along(&design, &plan.bases(candidate)?, &path, context)?;
            if best
                .as_ref()
                .is_none_or(|(_, best)| found.score < best.score - margin * best.score.abs())
            {
                best = Some((Choice { kernel, theta_kernel, alpha, design: None }, found));
            }
        }
        if let Some((choice, _)) =
            best.as_mut().filter(|(choice, _)| reusable && choice.kernel == kernel)
        {
            choice.design = Some(design);
        }
    }
    Ok(best.map_or(
        (Choice { kernel: 0, theta_kernel: 0, alpha: path[0], design: None }, None),
        |(choice, found)| (choice, Some(found)),
    ))
}

impl Folds<'_> {
    /// What stays in training of a held-out row. Had a tally been dealt out one observation at a
    /// time, most of it would be in the other folds.
    fn kept(&self, weight: f64) -> f64 {
        if self.tallied { weight - (weight / self.count as f64).max(1.0).min(weight) } else { 0.0 }
    }

    /// Follows the path down until the score has risen twice.
    fn along(
        &self,
        design: &Design,
        bases: &Bases,
        path: &[f64],
        context: &Context<'_>,
    ) -> Result<(f64, Validated)> {
        let mut starts = vec![None; self.count];
        let mut best = (0, self.validate(design, bases, path[0], &mut starts, context)?);
        for (step, &alpha) in path.iter().enumerate().skip(1) {
            let found = self.validate(design, bases, alpha, &mut starts, context)?;
            let rise = found.score / best.1.score - 1.0;
            if rise < 0.0 {
                best = (step, found);
            } else if self.plan.settings.lambdas.is_none()
                && (rise > 0.02 || (step >= best.0 + 2 && rise > 1e-3))
            {
                break;
            }
        }
        Ok((path[best.0], best.1))
    }

    fn validate(
        &self,
        design: &Design,
        bases: &Bases,
        alpha: f64,
        starts: &mut Vec<Option<Coefficients>>,
        context: &Context<'_>,
    ) -> Result<Validated> {
        let held = |fold: usize| {
            (0..self.y.len()).filter(|&i| self.fold_of[i] == fold).collect::<Vec<_>>()
        };
        let fits = parallel::try_map(self.count, |fold| {
            context.step("cross-validating", fold, Some(self.count))?;
            let weights: Vec<f64> = self
                .sample
                .weights
                .iter()
                .zip(&self.fold_of)
                .map(|(&w, &own)| if own == fold { self.kept(w) } else { w })
                .collect();
            let training = Training {
                design,
                y: &self.y,
                weights: &weights,
                total_weight: weights.iter().sum(),
                stream: None,
            };
            let full = self.plan.problem(bases, alpha, training.total_weight);
            // Choosing needs far less accuracy than the final fit.
            let problem = Problem {
                tolerance: if full.thresholds { 1e-4 } else { 1e-3 },
                certify: false,
                evaluations: 400,
                smoothing: full.smoothing.max(0.01 * full.scale),
                order: if full.order == Order::Constraint {
                    Order::Penalty(1.0)
                } else {
                    full.order
                },
                ..full
            };
            let found =
                engine::solve(&problem, &training, starts[fold].clone(), None, &context.silent())?
                    .coefficients;
            let slice = Slice::new(
                &bases.basis,
                bases.bias.as_ref().map(|basis| (basis, &found.bias[..])),
                self.judge.grid.view(),
            )?;
            let values = slice.values(&product(
                design.features.select_rows(&held(fold)).mat(),
                found.features.mat(),
            ));
            Ok((found, values, slice.offsets))
        })?;
        let (mut values, mut offsets) =
            (Matrix::zeros(self.y.len(), self.judge.grid.rows()), Vec::new());
        starts.clear();
        for (fold, (found, of_fold, bias)) in fits.into_iter().enumerate() {
            held(fold)
                .into_iter()
                .zip(of_fold.iter_rows())
                .for_each(|(i, row)| values.row_mut(i).copy_from_slice(row));
            starts.push(Some(found));
            offsets.push(bias);
        }
        let losses: Vec<f64> =
            values.iter_rows().zip(&self.y).map(|(row, &y)| (self.judge.loss)(row, y)).collect();
        let score = stats::mean(&losses, &self.sample.weights);
        Ok(Validated {
            rows: self.rows.clone(),
            fold_of: self.fold_of.clone(),
            values,
            offsets,
            score,
        })
    }
}

/// The kernel that the settings fix, or else their family at these multiples of the typical distance.
pub(crate) fn isotropic_candidates(
    settings: &Settings,
    sample: &Sample,
    multiples: &[f64],
) -> Result<Vec<Kernel>> {
    let scaling = Scaling::new(&sample.x, &sample.weights, settings.is_plain());
    let family = settings.family().unwrap_or(KernelFamily::Gaussian);
    match scaling.fixed(settings.kernel.as_ref(), settings.length_scale.as_ref(), family)? {
        Some(kernel) => Ok(vec![kernel]),
        None => multiples.iter().map(|&multiple| scaling.isotropic(family, multiple)).collect(),
    }
}
