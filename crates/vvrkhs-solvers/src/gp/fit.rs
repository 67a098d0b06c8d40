//! From rows to a process: hold rows out, learn the kernel on the rest, condition on all, and calibrate.

use std::borrow::Cow;
use std::sync::Arc;

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{parallel, stats};
use vvrkhs_kernels::{ColumnKind, Context, Kernel, Matrix, Result};

use super::calibrate::{Residual, Spreads, Trial};
use super::condition::{Conditioned, Evidence, condition};
use super::estimates::{Estimates, Prediction};
use super::gaps::Gaps;
use super::kernel::{Learned, Learner, LearnerSettings};
use super::likelihood::{Marginals, Response, Scale};
use super::monotone::{Shape, distil};
use super::process::{Member, Process};
use super::regressor::Regressor;
use super::series::Sizes;
use super::settings::ProcessSettings;
use super::smearing::Smearing;
use super::withheld::Judge;
use crate::blends::Blender;
use crate::defaults::series::ERRORS_IN_A_FOLD;
use crate::defaults::{CLEAR_GAIN, HOLDOUT_FOLDS, SAMPLE_ROWS};
use crate::rows::{Counts, Sample, TargetMap, TrainingSet, numbers_per_row};
use crate::select::{Fold, Holdout};

/// The estimates are those of each row of the sample, without that row, its copies or its group.
pub struct ProcessFit {
    pub process: Arc<Process>,
    /// For a later stage to learn from. Their spreads are narrowed by the optimism, so that a residual over its
    /// spread is as large as a new row's will be.
    pub left_out: Estimates,
    /// For the report. Those of the held-out rows come from a kernel that never saw them.
    pub held_out: Estimates,
    /// The leave-one-out posterior of the function, ignoring groups.
    pub(crate) leave_one_out: Marginals,
    /// The squared misfit in units of the noise, and the function's squared norm.
    pub(crate) squares: [f64; 2],
}

impl ProcessSettings {
    pub fn fit(
        &self,
        rows: &TrainingSet<'_>,
        holdout: &Holdout,
        context: &Context<'_>,
    ) -> Result<ProcessFit> {
        self.with_or_without_group_effects(rows, holdout, context, |fitter| {
            let fit = fitter.calibrate(fitter.solve(fitter.learn()?)?)?;
            let inverse = fit.process.target().inverse();
            let errors = rows
                .sample
                .y
                .as_slice()
                .iter()
                .zip(&fit.held_out.means)
                .map(|(y, &mean)| (y - inverse(mean)).abs());
            Ok((Vec::from_iter(errors), fit))
        })
    }

    /// Random effects assume that a group's level has nothing to do with its inputs. Where it has, as with one outcome for
    /// each patient, they absorb the signal. So they go if held-out groups lose clearly less without them. `fit` gives each
    /// row's loss.
    pub(super) fn with_or_without_group_effects<T>(
        &self,
        rows: &TrainingSet<'_>,
        holdout: &Holdout,
        context: &Context<'_>,
        fit: impl Fn(&Fitter<'_>) -> Result<(Vec<f64>, T)>,
    ) -> Result<T> {
        let mut fitter = Fitter::new(self, rows, holdout, context)?;
        let (losses, with) = fit(&fitter)?;
        if fitter.sample.x.cols() == rows.sample.x.cols() {
            return Ok(with);
        }
        fitter.sample = Cow::Owned(Sample { y: fitter.sample.y.clone(), ..rows.sample.clone() });
        let ((others, without), mean) =
            (fit(&fitter)?, |losses: &[f64]| stats::mean(losses, &rows.sample.weights));
        Ok(if mean(&others) < CLEAR_GAIN * mean(&losses) { without } else { with })
    }
}

pub(super) struct Fitter<'a> {
    settings: &'a ProcessSettings,
    rows: &'a TrainingSet<'a>,
    /// With the likelihood's targets, and any groups as one more column.
    pub(super) sample: Cow<'a, Sample>,
    pub(super) counts: Counts,
    sizes: Option<Sizes>,
    separates_relatives: bool,
    folds: Vec<Fold>,
    /// The kernels that are learned, each without its fold, and which of them make up the model.
    learners: Vec<Option<usize>>,
    kept: Vec<usize>,
    context: &'a Context<'a>,
}

/// The members, and their answers for the sample's rows.
pub(super) struct Solved {
    response: Response,
    points: Matrix,
    members: Vec<Member>,
    kernel: Kernel,
    gaps: Gaps,
    sizes: Option<Sizes>,
    answers: Vec<Answers>,
    leave_one_out: Marginals,
    pub(super) left_out: Prediction,
    /// For each row, the share of the members behind that answer which learned on it.
    seen: Vec<f64>,
    pub(super) held_out: Prediction,
    squares: [f64; 2],
}

/// One member's answers for some rows without them.
struct Answers {
    rows: Vec<usize>,
    prediction: Prediction,
    is_seen: bool,
}

impl<'a> Fitter<'a> {
    pub(super) fn new(
        settings: &'a ProcessSettings,
        rows: &'a TrainingSet<'a>,
        holdout: &Holdout,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        settings.check(&rows.sample)?;
        let (given, mut sample) = (&rows.sample, Cow::Borrowed(&rows.sample));
        // A drift keeps no order, so a constrained time or name of a series is an ordinary input.
        let is_ordered = given
            .time
            .iter()
            .chain(&given.series)
            .any(|&column| settings.directions.constrains(column));
        if given.time.is_some() && (is_ordered || settings.start.is_some()) {
            (sample.to_mut().time, sample.to_mut().series) = (None, Vec::new());
        }
        if given.has_groups() && settings.start.is_none() && sample.series.is_empty() {
            let kinds =
                (0..given.x.cols()).map(|column| given.kind(column)).chain([ColumnKind::Category]);
            (sample.to_mut().x, sample.to_mut().kinds) =
                (given.inputs_and_groups(given.x.cols() + 1), Some(kinds.collect()));
        }
        let targets = settings.response.likelihood().targets(given.y.clone());
        if targets != given.y {
            sample.to_mut().y = targets;
        }
        let mut sizes = None;
        if sample.time.is_some() && settings.response.likelihood().profile().scale == Scale::Amounts
        {
            let mut each = Vec::from_iter(
                (0..given.y.cols()).map(|k| Sizes::new(given, k, settings.warps_target)),
            );
            sample.to_mut().y.update(|i, k, y| each[k].forward(given.x.row(i), y));
            sizes = Some(each.swap_remove(0));
        }
        let folds = holdout.folds(given);
        let mut learners =
            Vec::from_iter((0..folds.len()).filter(|&fold| folds[fold].has_kernel).map(Some));
        // A kernel that missed more than about a quarter of the rows serves only to validate.
        let is_informed = |&k: &usize| 10 * folds[k].split.train.len() >= 7 * given.rows();
        let mut kept =
            Vec::from_iter((0..learners.len()).rev().filter(is_informed).take(HOLDOUT_FOLDS));
        if kept.is_empty() {
            kept.push(learners.len());
            learners.push(None);
        }
        let (counts, separates_relatives) =
            (Counts::new(given), holdout.validation.separates_relatives());
        Ok(Self {
            settings,
            rows,
            sample,
            counts,
            sizes,
            separates_relatives,
            folds,
            learners,
            kept,
            context,
        })
    }

    pub(super) fn learn(&self) -> Result<Vec<Learned>> {
        // The rows after a break would otherwise teach the learner that their season is noisy.
        let is_robust = self.sample.time.is_some()
            && self.settings.response == Response::Gaussian
            && self.sample.y.cols() == 1;
        let response = if is_robust { Response::Contaminated } else { self.settings.response };
        let (settings, likelihood) = (self.settings, response.likelihood());
        let learner = LearnerSettings {
            start: settings.start.as_ref(),
            likelihood: &*likelihood,
            warps_target: settings.warps_target && self.sizes.is_none(),
            // Several targets on one kernel need not be noisy in the same places.
            is_heteroscedastic: settings.lambda.is_none() && self.sample.y.cols() == 1,
            columns: self.rows.sample.x.cols(),
        };
        let all = Counts::for_noise(&self.rows.sample);
        // Most observations in a tally's row belong to other folds.
        let splits_rows = self.rows.is_tally && !self.separates_relatives;
        let without = |fold: &Option<usize>| {
            fold.map_or_else(
                || all.clone(),
                |k| self.folds[k].split.training_counts(&all, splits_rows),
            )
        };
        let choices = Vec::from_iter(self.learners.iter().map(without));
        let mut priors =
            Learner::new(learner, &self.sample).learn(&choices, settings.seed, self.context)?;
        for prior in &mut priors {
            let Some(lambda) = settings.lambda else { break };
            let some = self.rows.sample.subset(SAMPLE_ROWS, settings.seed);
            let variance = stats::mean(&prior.whole()?.diagonal(&some.x), &some.weights);
            prior.noise.typical = lambda * self.rows.weight / self.counts.unit * variance;
        }
        Ok(priors)
    }

    /// The model's own columns.
    fn inputs(&self, rows: &[usize]) -> Matrix {
        self.rows.sample.x.select_rows(rows)
    }

    /// A member of these rows alone, with its training points.
    fn condition_on(
        &self,
        rows: &[usize],
        prior: &Learned,
        shape: Option<Shape>,
    ) -> Result<(Member, Matrix)> {
        let (sample, counts) = (&self.sample.select(rows), &self.counts.select(rows));
        let member = condition(
            self.settings,
            prior,
            shape,
            Evidence { sample, counts, all: None, sizes: self.sizes.as_ref() },
            self.context,
        )?
        .member;
        let points = member.held(self.inputs(rows));
        Ok((member, points))
    }

    /// The monotone part, distilled from a free fit to the rows that the kernel was learned on.
    fn shape(&self, prior: &Learned, fold: Option<usize>) -> Result<Option<Shape>> {
        if self.settings.directions.is_empty() {
            return Ok(None);
        }
        let rows = fold.map_or_else(
            || (0..self.sample.rows()).collect(),
            |k| self.folds[k].split.train.clone(),
        );
        let (free, points) = self.condition_on(&rows, prior, None)?;
        let teacher = |x: &Matrix| Ok(free.posterior.at(&points, x, false)?.means.into_vec());
        let ProcessSettings { directions, seed, .. } = self.settings;
        let (sample, blender) = (&self.rows.sample, Blender::new(self.rows));
        distil(
            &teacher,
            &prior.whole()?,
            sample,
            (directions, blender.as_ref()),
            *seed,
            self.context,
        )
        .map(Some)
    }

    pub(super) fn solve(&self, priors: Vec<Learned>) -> Result<Solved> {
        let (first, given) = (self.kept[0], &self.rows.sample);
        let target = if self.sizes.is_some() { TargetMap::IDENTITY } else { priors[first].target };
        let restored = |x: &Matrix, mut prediction: Prediction| {
            self.sizes.iter().for_each(|sizes| sizes.restore(x, &mut prediction));
            prediction
        };
        let shapes =
            parallel::try_fork(priors.len(), |k| self.shape(&priors[k], self.learners[k]))?;
        let points = shapes[first].iter().fold(given.x.clone(), |x, shape| shape.held(&x));
        // Leaving one row out would be optimistic with groups or a time, so each fold is then answered from the others.
        let needed = Vec::from_iter(
            (0..priors.len()).filter(|k| !self.separates_relatives || self.kept.contains(k)),
        );
        let evidence = Evidence {
            sample: &self.sample,
            counts: &self.counts,
            all: (!self.rows.whole).then_some(self.rows),
            sizes: self.sizes.as_ref(),
        };
        let of_member = |k: usize| {
            let Conditioned { member, leave_one_out, squares } =
                condition(self.settings, &priors[k], shapes[k].clone(), evidence, self.context)?;
            let prediction = member.converted(
                Prediction { function: leave_one_out, noises: member.noises(&points) },
                target,
            );
            Ok((self.kept.contains(&k).then_some((member, squares)), restored(&points, prediction)))
        };
        // A table that fills the budget has room for one member at a time, whose own loops then use the threads.
        let numbers = given.rows() as f64 * numbers_per_row(given.x.cols() as f64, 1);
        let mut fits = Vec::new();
        for some in needed.chunks((self.context.capacity() / numbers).max(1.0) as usize) {
            fits.extend(parallel::try_fork(some.len(), |k| of_member(some[k]))?);
        }
        let (mut members, predictions): (Vec<_>, Vec<_>) = fits.into_iter().unzip();
        let place = |k: usize| needed.partition_point(|&other| other < k);
        let mut left_out =
            Prediction::average(&Vec::from_iter(self.kept.iter().map(|&k| &predictions[place(k)])));
        let leave_one_out = left_out.function.clone();

        let of_fold = |fold: usize| {
            let (Fold { split, has_kernel }, k) = (&self.folds[fold], fold % priors.len());
            let prediction = if self.separates_relatives {
                let (member, points) =
                    self.condition_on(&split.train, &priors[k], shapes[k].clone())?;
                let x = self.inputs(&split.test);
                restored(&x, member.at(&points, &x, target, true)?)
            } else {
                predictions[k].select(&split.test)
            };
            Ok(Answers { rows: split.test.clone(), prediction, is_seen: !has_kernel })
        };
        let tested =
            self.folds.iter().filter(|fold| fold.has_kernel || self.separates_relatives).count();
        let (mut answers, mut seen) =
            (parallel::try_fork(tested, of_fold)?, vec![0.0; given.rows()]);
        let mut held_out = left_out.clone();
        answers.iter().for_each(|found| held_out.replace(&found.rows, &found.prediction));
        // A drift has already forecast every row from an earlier time.
        if self.separates_relatives && given.time.is_none() {
            left_out = held_out.clone();
            answers.iter().for_each(|found| {
                found.rows.iter().for_each(|&row| seen[row] = found.is_seen.into())
            });
        } else {
            for (&k, fold) in self.kept.iter().filter_map(|k| Some((k, self.learners[*k]?))) {
                let rows = self.folds[fold].split.train.clone();
                rows.iter().for_each(|&row| seen[row] += 1.0 / self.kept.len() as f64);
                answers.push(Answers {
                    prediction: predictions[place(k)].select(&rows),
                    rows,
                    is_seen: true,
                });
            }
        }
        let (members, squares): (Vec<Member>, Vec<_>) =
            self.kept.iter().filter_map(|&k| members[place(k)].take()).unzip();
        let kernel =
            Learned { scale: members[0].posterior.scale, ..priors[first].clone() }.whole()?;
        let (response, squares) = (self.settings.response, squares[0]);
        Ok(Solved {
            response,
            points,
            members,
            kernel,
            gaps: Gaps::new(given),
            sizes: self.sizes.clone(),
            answers,
            leave_one_out,
            left_out,
            seen,
            held_out,
            squares,
        })
    }

    /// Every member's answers, as `convert(rows, prediction)` gives them. Past a number that settles any calibration, a
    /// random part stands for them.
    pub(super) fn trials<A>(
        &self,
        solved: &Solved,
        convert: impl Fn(&[usize], &Prediction) -> Vec<A>,
    ) -> Vec<Trial<A>> {
        let (weights, mut trials) = (self.rows.sample.distribution_weights(), Vec::new());
        let seen_shares = solved
            .answers
            .iter()
            .filter(|answers| answers.is_seen)
            .map(|answers| answers.rows.len())
            .sum::<usize>();
        // A row that several members have seen is still one row.
        let share = (self.sample.rows() as f64 / seen_shares as f64).min(1.0);
        for Answers { rows, prediction, is_seen } in &solved.answers {
            let chosen =
                Random::new(self.settings.seed).subset(rows.len(), SAMPLE_ROWS / self.kept.len());
            let rows = Vec::from_iter(chosen.iter().map(|&k| rows[k]));
            let count =
                |row: usize| weights[row] / self.counts.unit * if *is_seen { share } else { 1.0 };
            let answers = convert(&rows, &prediction.select(&chosen)).into_iter().zip(&rows);
            trials.extend(answers.map(|(answer, &row)| Trial {
                answer,
                count: count(row),
                is_seen: *is_seen,
            }));
        }
        if self.rows.sample.time.is_some() {
            // The forecasts of a fold all start from one time, and so are wrong together. Many series share their shocks.
            let series = self.rows.sample.timelines().len() as f64;
            let worth = ERRORS_IN_A_FOLD * self.folds.len() as f64 * series.sqrt();
            let held_out: f64 =
                trials.iter().filter(|trial| !trial.is_seen).map(|trial| trial.count).sum();
            trials
                .iter_mut()
                .filter(|trial| !trial.is_seen)
                .for_each(|trial| trial.count *= (worth / held_out).min(1.0));
        }
        trials
    }

    pub(super) fn calibrate(&self, mut solved: Solved) -> Result<ProcessFit> {
        let sample = &self.rows.sample;
        let target = self.sizes.as_ref().map_or(solved.members[0].target, |sizes| sizes.target);
        let y = |row: usize| target.forward(sample.y[(row, 0)]);
        let trials = self.trials(&solved, |rows, Prediction { function, noises }| {
            let residual = |(k, &row): (usize, &usize)| Residual {
                miss: y(row) - function.means[(k, 0)],
                noise: noises[k],
                function: function.variances[k],
            };
            rows.iter().enumerate().map(residual).collect()
        });
        let counts = Vec::from_iter(
            sample.distribution_weights().iter().map(|weight| weight / self.counts.unit),
        );
        let held_out: f64 =
            trials.iter().filter(|trial| !trial.is_seen).map(|trial| trial.count).sum();
        let (mut spreads, optimism) = Spreads::learn(&trials, sample.share_of_copies())?;
        for (i, seen) in solved.seen.iter().enumerate() {
            let factor = optimism.powf(-2.0 * seen);
            solved.left_out.noises[i] *= factor;
            solved.left_out.function.variances[i] *= factor;
        }
        if !self.settings.response.likelihood().profile().has_outliers {
            let (found, weights) =
                (spreads.apply(solved.left_out.clone()), sample.distribution_weights());
            let scores =
                (0..sample.rows()).map(|i| ((y(i) - found.means[i]) / found.spreads[i]).powi(2));
            spreads = spreads.with_mean_square(
                stats::mean(&Vec::from_iter(scores), &weights),
                sample.rows() as f64,
            );
        }
        let left_out = spreads.apply(solved.left_out.clone());
        let scores = (0..sample.rows()).map(|i| (y(i) - left_out.means[i]) / left_out.spreads[i]);
        // In time every row has had a forecast.
        let tested = if sample.time.is_some() { counts.iter().sum() } else { held_out };
        let independent = tested / sample.design_effect(&Vec::from_iter(scores), &counts);
        let mut process = solved.process(spreads.widened(independent));
        process.smearing = Smearing::learn(target, &left_out, sample);
        let held_out = process.spreads.apply(solved.held_out);
        process.withhold(self.rows, &Judge::of_means(sample, target, &held_out), self.context)?;
        Ok(ProcessFit {
            process: process.into(),
            left_out,
            held_out,
            leave_one_out: solved.leave_one_out,
            squares: solved.squares,
        })
    }
}

impl Solved {
    /// Takes the members.
    pub(super) fn process(&mut self, spreads: Spreads) -> Process {
        let (points, mut members) =
            (std::mem::take(&mut self.points), std::mem::take(&mut self.members));
        members[1..].iter_mut().for_each(|member| member.posterior.root = None);
        let smearing = Smearing { residuals: vec![0.0], variance: 0.0 };
        Process {
            response: self.response,
            points,
            gain_from_rows: None,
            members,
            kernel: self.kernel.clone(),
            spreads,
            smearing,
            gaps: std::mem::take(&mut self.gaps),
            sizes: self.sizes.take(),
        }
    }
}
