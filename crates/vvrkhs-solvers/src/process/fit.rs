//! From rows to a process: learn the kernel, weigh its parts, and condition on every row.

use vvrkhs_kernels::internal::{check, linalg, robust, stats};
use vvrkhs_kernels::{ColumnKind, Context, Matrix, Result};

use super::condition::{Conditioning, Solution};
use super::design::Sums;
use super::doubt::Doubt;

use super::model::{Estimates, Fitted, Process, indicators, with_new_group};
use super::passes::{Observation, ProcessSums};
use super::prior::Prior;
use super::settings::{ProcessSettings, Response};

use crate::defaults::process as defaults;
use crate::learn::{Learned, Learner, Targets};
use crate::rows::{Counts, Pass, Sample, TargetMap, TrainingSet};
use crate::select::{Folds, Validation};
use crate::shape::Shape;
use crate::sites::{LeftOut, Sites, sign};

pub struct ProcessFit {
    pub process: Process,
    /// What it says of each of the sample's rows without that row.
    pub left_out: Estimates,
    /// What it says of the function there if the row's relatives stay.
    pub(crate) left_alone: LeftOut,
    /// The squared misfit in units of the noise, and the function's squared norm.
    pub(crate) squares: [f64; 2],
}

/// A prior that has been weighed, with the rows as it sees them.
pub(super) struct Weighed {
    pub(super) learned: Learned,
    /// The factor that took its kernel to the prior's, before any weighing.
    pub(super) gain: f64,
    prior: Prior,
    pub(super) sites: Sites,
    pub(super) left_out: LeftOut,
}

pub(super) struct Fitter<'a> {
    pub(super) settings: &'a ProcessSettings,
    /// With the group as one more column, if there are groups.
    pub(super) sample: Sample,
    pub(super) has_groups: bool,
    pub(super) counts: Counts,
    /// For classes.
    pub(super) signs: Option<Vec<f64>>,
    /// The monotone part, and its value at each row.
    pub(super) shape: Option<Shape>,
    pub(super) offsets: Vec<f64>,
    /// The left-out error of the free fit that the monotone part was learned from.
    pub(super) free_error: f64,
    pub(super) context: &'a Context<'a>,
}

impl ProcessSettings {
    pub fn fit(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<ProcessFit> {
        self.lambda.map(|lambda| check::positive("the mean's lambda", lambda)).transpose()?;
        self.rank.map(|rank| check::count("the mean's rank", rank, 1, 32_768)).transpose()?;
        self.neighbours
            .map(|count| check::count("the number of neighbours", count, 0, 1000))
            .transpose()?;
        self.directions.check(&rows.sample)?;
        let mut fitter = Fitter::new(self, &rows.sample, context);
        let mut weighed = fitter.weigh(rows)?;
        for _ in 0..defaults::REFITS {
            if self.response != Response::Centre
                || !fitter.winsorise(&mut weighed, rows.sample.y.as_slice())
            {
                break;
            }
            weighed = fitter.weigh(rows)?;
        }
        if !self.directions.is_empty() {
            weighed = fitter.take_shape(weighed, &rows.derived(&rows.sample))?;
        }
        fitter.condition(weighed, rows)
    }
}

impl<'a> Fitter<'a> {
    pub(super) fn new(
        settings: &'a ProcessSettings,
        given: &Sample,
        context: &'a Context<'a>,
    ) -> Self {
        let (mut sample, has_groups) = (
            given.clone(),
            given.has_groups() && settings.group_effects && settings.start.is_none(),
        );
        if let Some(groups) = given.groups.as_ref().filter(|_| has_groups) {
            sample.x = linalg::beside(
                &given.x,
                &Matrix::from_column(groups.iter().map(|&group| group as f64).collect()),
            );
            sample.kinds = Some(
                (0..given.x.cols())
                    .map(|column| given.kind(column))
                    .chain([ColumnKind::Category])
                    .collect(),
            );
        }
        sample.y = indicators(sample.y, settings.response.classes());
        let signs = (settings.response == Response::Class)
            .then(|| given.y.as_slice().iter().copied().map(sign).collect());
        Self {
            settings,
            counts: Counts::new(given),
            offsets: vec![0.0; sample.rows()],
            sample,
            has_groups,
            signs,
            shape: None,
            free_error: 0.0,
            context,
        }
    }

    pub(super) fn learner(&self) -> Learner<'_> {
        let settings = self.settings;
        let targets = match settings.response {
            Response::Mean | Response::Centre => Targets::Amounts,
            Response::Class => Targets::Labels,
            Response::Classes(_) => Targets::Indicators,
        };
        Learner {
            start: settings.start.as_ref(),
            targets,
            warps_target: settings.warps_target && targets == Targets::Amounts,
            noise_varies: settings.lambda.is_none() && targets == Targets::Amounts,
            groups: self.has_groups.then(|| self.sample.x.cols() - 1),
            seed: settings.seed,
        }
    }

    fn weigh(&self, rows: &TrainingSet<'_>) -> Result<Weighed> {
        let (settings, sample, counts) = (self.settings, &self.sample, &self.counts);
        let mut learned = self.learner().learn(sample, self.context)?;
        if let Some(lambda) = settings.lambda {
            let variance =
                stats::mean(&learned.parts.whole(sample)?.diagonal(&sample.x), &sample.weights);
            learned.noise.typical = lambda * rows.weight / counts.unit * variance;
        }
        self.weigh_learned(learned, 1.0)
    }

    /// With the kernel multiplied by `gain`.
    pub(super) fn weigh_learned(&self, mut learned: Learned, gain: f64) -> Result<Weighed> {
        let (sample, counts) = (&self.sample, &self.counts);
        let (gain, mut sites) = match &self.signs {
            Some(signs) => {
                let gain = gain / std::mem::replace(&mut learned.noise.typical, 1.0);
                learned.target = TargetMap::IDENTITY;
                (gain, Sites::of_classes(signs, counts))
            }
            None => {
                let targets = sample
                    .y
                    .mapped(|i, _, y| learned.target.forward(y) - self.offsets[i])
                    .into_vec();
                let noises = learned
                    .noise
                    .at(&sample.x)
                    .iter()
                    .zip(&counts.weights)
                    .map(|(noise, weight)| noise / weight)
                    .collect();
                (gain, Sites { targets, noises })
            }
        };
        let mut prior = self.prior(&learned, gain)?;
        let left_out = prior.weigh(
            (sample, counts),
            (self.signs.as_deref(), &self.offsets),
            &mut sites,
            self.context,
        )?;
        Ok(Weighed { learned, gain, prior, sites, left_out })
    }

    pub(super) fn prior(&self, learned: &Learned, gain: f64) -> Result<Prior> {
        let (settings, sample) = (self.settings, &self.sample);
        // The features of the rows are held a few times over.
        let affordable = (self.context.capacity() / 4.0 / sample.rows() as f64) as usize;
        let rank = settings.rank.unwrap_or(defaults::RANK.min(affordable).max(16));
        self.context.reserve(
            "the features of the mean",
            2.0 * (rank.min(sample.rows()) * sample.rows()) as f64,
        )?;
        Prior::new(
            (&learned.parts, gain, learned.noise.typical),
            sample,
            rank,
            settings.seed,
            self.context,
        )
    }

    /// Winsorises the targets that the inputs leave far from explained. It says whether they made up most of the
    /// noise, in which case the kernel was learned for them.
    fn winsorise(
        &mut self,
        Weighed { learned, sites, left_out, .. }: &mut Weighed,
        given: &[f64],
    ) -> bool {
        let (rows, weights, target) = (0..given.len(), &self.sample.weights, learned.target);
        let noise = |i: usize| learned.noise.typical.max(sites.noises[i] * self.counts.weights[i]);
        let spreads: Vec<f64> =
            rows.clone().map(|i| (left_out.variances[i] + noise(i)).sqrt()).collect();
        // In the target's own units, since a warp may have been learned just to hide an outlier.
        let inverse = target.inverse();
        let scatter = |y: &[f64]| {
            stats::moments(
                &Vec::from_iter(rows.clone().map(|i| y[i] - inverse(left_out.means[i]))),
                weights,
            )
            .1
        };
        // Each round judges the given targets afresh: an outlier makes its neighbours look like ones too.
        let scaled: Vec<f64> = rows
            .clone()
            .map(|i| (target.forward(given[i]) - left_out.means[i]) / spreads[i])
            .collect();
        let [[low, high], [near_low, near_high]] =
            defaults::FENCES.map(|reach| robust::fences(&scaled, weights, reach));
        let beyond = Vec::from_iter(
            scaled.iter().map(|residual| f64::from(!(low..=high).contains(residual))),
        );
        if stats::mean(&beyond, weights) > defaults::most_outliers(given.len()) {
            return false;
        }
        let before = scatter(self.sample.y.as_slice());
        for i in rows.clone() {
            let drawn_in =
                || inverse(left_out.means[i] + scaled[i].clamp(near_low, near_high) * spreads[i]);
            self.sample.y[(i, 0)] =
                if (low..=high).contains(&scaled[i]) { given[i] } else { drawn_in() };
            sites.targets[i] = target.forward(self.sample.y[(i, 0)]);
        }
        scatter(self.sample.y.as_slice()) < defaults::SPOILED * before
    }

    pub(super) fn effort(&self) -> (usize, u64) {
        (self.settings.neighbours.unwrap_or(defaults::NEIGHBOURS), self.settings.seed)
    }

    pub(super) fn condition(
        &self,
        Weighed { learned, prior, mut sites, .. }: Weighed,
        rows: &TrainingSet<'_>,
    ) -> Result<ProcessFit> {
        let (sample, counts, context) = (&self.sample, &self.counts, self.context);
        let conditioning = Conditioning::new(&prior, sample, &sites, self.effort(), context)?;
        let mut solution = conditioning.solve(&sites, context)?;
        if let Some(signs) = &self.signs {
            for _ in 0..defaults::PROPAGATIONS {
                sites.propagate(
                    signs,
                    |i| self.offsets[i],
                    counts,
                    &conditioning.leave_out(&solution),
                );
                solution = conditioning.solve(&sites, context)?;
            }
        }
        if !rows.whole {
            let more = self.sums_past_sample((&learned, &prior, &sites), &solution, rows)?;
            solution = conditioning.extended(solution, &more)?;
        }
        let mut left_out =
            sites.put_back(&conditioning.leave_out(&solution), counts, |i| counts.ties[i]);
        let squares = conditioning.squares(&solution);
        let function = conditioning
            .into_function(&solution, if rows.whole { sample.rows() } else { rows.rows })?;
        let held = self.shape.iter().fold(rows.sample.x.clone(), |x, shape| shape.held(&x));
        let as_new = with_new_group(held, self.has_groups);
        let left_alone = left_out.clone();
        self.leave_relatives_out((&prior, &sites), &as_new, &mut left_out)?;

        let noises = learned.noise.at(&as_new);
        let doubt = Doubt::usual(&left_out.variances, &noises, sample);
        let mut left_out = doubt.estimates(left_out, &noises, 1.0);
        let mut optimism = defaults::optimism(
            learned.determined,
            sample.rows() as f64 + counts.ties.iter().sum::<f64>(),
        );
        if self.shape.is_some() {
            linalg::add_scaled(&mut left_out.centres, 1.0, &self.offsets);
            // The monotone part has seen every row, so errors below the free fit's are no real gain.
            optimism *=
                (self.free_error / self.error(&left_out, learned.target).max(1e-12)).max(1.0);
        }
        let fitted = Fitted {
            function,
            kernel: prior
                .whole(sample)?
                .embedded_in(rows.sample.x.cols(), rows.sample.kinds.is_some()),
            shape: self.shape.clone(),
            has_groups: self.has_groups,
            target: learned.target,
            noise: learned.noise,
            doubt,
            optimism,
            residuals: vec![0.0],
            correction: [0.0, 1.0],
        };
        let mut process = Process(fitted.into());
        if self.settings.response == Response::Mean {
            process.learn_smearing(&left_out, sample);
        }
        Ok(ProcessFit { process, left_out, left_alone, squares })
    }

    fn sums_past_sample(
        &self,
        (learned, prior, sites): (&Learned, &Prior, &Sites),
        solution: &Solution,
        rows: &TrainingSet<'_>,
    ) -> Result<Sums> {
        let observation = match self.settings.response {
            Response::Class => {
                Observation::Class { coefficients: solution.posterior.coefficients.clone() }
            }
            response => {
                let seen =
                    |pick: fn(f64, f64) -> f64| sites.targets.iter().copied().fold(f64::NAN, pick);
                let limits = if response == Response::Centre {
                    [seen(f64::min), seen(f64::max)]
                } else {
                    [f64::MIN, f64::MAX]
                };
                Observation::Amount { target: learned.target, limits, noise: learned.noise.clone() }
            }
        };
        let pass = ProcessSums {
            kernel: prior.kernel(),
            centres: prior.centres.clone(),
            effects: prior.effects.clone(),
            shape: self.shape.clone(),
            observation,
            classes: self.settings.response.classes(),
            has_groups: self.has_groups,
            unit: self.counts.unit,
            skipped: self.settings.skipped.clone(),
            task: rows.task,
        };
        let [normal, moments] = rows.run(&pass, self.context)?;
        let of_sample =
            ProcessSums { task: None, ..pass }.run(rows.sample.data(), 0, self.context)?;
        let mut sums = Sums { normal, moments };
        sums.add(-1.0, &Sums { normal: of_sample[0].clone(), moments: of_sample[1].clone() });
        Ok(sums)
    }

    /// Where rows have relatives, in a group or in time, replaces what the others say of a row by what is said without them.
    fn leave_relatives_out(
        &self,
        (prior, sites): (&Prior, &Sites),
        as_new: &Matrix,
        left_out: &mut LeftOut,
    ) -> Result<()> {
        let validation = match self.settings.validation {
            // The kernel knows of a time column, and so already of how errors grow with the horizon.
            _ if self.sample.time.is_some() && !self.sample.has_groups() => return Ok(()),
            grouped @ Validation::Grouped(_) => grouped,
            _ if self.sample.time.is_some() => Validation::Grouped(defaults::GROUP_FOLDS),
            other if other.separates_relatives() => other,
            Validation::Holdout if self.sample.has_groups() => {
                Validation::Grouped(defaults::GROUP_FOLDS)
            }
            _ => return Ok(()),
        };
        for split in Folds::new(validation, &self.sample, self.settings.seed)?.splits() {
            let (train, sites) = (self.sample.select(&split.train), sites.select(&split.train));
            let conditioning =
                Conditioning::new(prior, &train, &sites, self.effort(), self.context)?;
            let solution = conditioning.solve(&sites, self.context)?;
            let function = conditioning.into_function(&solution, train.rows())?;
            left_out.replace(&split.test, &function.at(&as_new.select_rows(&split.test))?);
        }
        Ok(())
    }
}
