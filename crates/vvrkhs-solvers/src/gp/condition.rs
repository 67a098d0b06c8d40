//! Conditioning a learned prior on rows.

mod forecast;

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::mixed::Mapped;
use vvrkhs_kernels::internal::{linalg, parallel, stats};
use vvrkhs_kernels::{ColumnKind, Context, Matrix, Result};

use super::blocks::{Blocks, PriorBlocks};
use super::cells::{Cell, Problem};
use super::effects::Effects;
use super::inducing;
use super::kernel::Learned;
use super::levels::{Levels, RandomEffects};
use super::likelihood::{Likelihood, Marginals, Observations, Scale};
use super::monotone::Shape;
use super::partition::Partition;
use super::passes::PastSample;
use super::posterior::Posterior;
use super::process::Member;
use super::series::{Drift, Sizes};
use super::settings::ProcessSettings;
use super::weights::{Residuals, Sums, Weights};
use crate::defaults::TREND_REACH;
use crate::defaults::cells::{INDUCING_POINTS, OVERLAP, WEAK_SITE};
use crate::defaults::effects::{
    COLUMN_FREEDOM, DENSE_LEVELS, INTERCEPT_DEVIATION, LEAST_VARIANCE, ROUNDS,
};
use crate::rows::{Counts, Sample, TrainingSet};

pub(super) struct Conditioned {
    pub(super) member: Member,
    /// The leave-one-out posterior of the function, with chance duplicates left in. In a series it is a forecast from an earlier time.
    pub(super) leave_one_out: Marginals,
    /// The squared misfit in units of the noise, and the function's squared norm.
    pub(super) squares: [f64; 2],
}

/// The rows that a prior is conditioned on.
#[derive(Clone, Copy)]
pub(super) struct Evidence<'a> {
    /// With the likelihood's targets, and any groups as one more column.
    pub(super) sample: &'a Sample,
    pub(super) counts: &'a Counts,
    /// If there are more rows than the sample's.
    pub(super) all: Option<&'a TrainingSet<'a>>,
    /// Of a panel. The sample's targets are on their common scale.
    pub(super) sizes: Option<&'a Sizes>,
}

struct Solver<'a> {
    settings: &'a ProcessSettings,
    likelihood: Box<dyn Likelihood>,
    prior: Learned,
    shape: Option<Shape>,
    /// With any constrained columns held still.
    x: &'a Matrix,
    pivots: Vec<usize>,
    prior_blocks: PriorBlocks<'a>,
    effects: Effects,
    levels: RandomEffects,
    observations: Observations,
    /// The monotone part at each row.
    offsets: Marginals,
    context: &'a Context<'a>,
}

pub(super) fn condition(
    settings: &ProcessSettings,
    prior: &Learned,
    shape: Option<Shape>,
    evidence @ Evidence { sample, counts, all, .. }: Evidence<'_>,
    context: &Context<'_>,
) -> Result<Conditioned> {
    context.step("choosing cells", 0, None)?;
    let (rows, outputs, columns) =
        (sample.rows(), sample.y.cols(), Vec::from_iter(0..prior.metric.columns));
    let (mut offsets, held) =
        (Marginals::zeros(rows, outputs), shape.as_ref().map(|shape| shape.held(&sample.x)));
    if let Some(shape) = &shape {
        offsets.means =
            Matrix::from_column(shape.at(&linalg::select_columns(&sample.x, &columns))?);
    }
    let (x, likelihood) = (held.as_ref().unwrap_or(&sample.x), settings.response.likelihood());
    let rank = settings.rank.unwrap_or(INDUCING_POINTS).min(rows);
    context.reserve(
        "the inducing points",
        8.0 * (rank * rank).saturating_sub(INDUCING_POINTS.pow(2)) as f64,
    )?;
    let points = Mapped::new(&prior.kernel, x);
    let pivots = parallel::alone(|| {
        inducing::choose(&points, rank, prior.noise.typical / prior.scale, settings.seed)
    })?;
    let (partition, cells) = Partition::new(prior.metric.clone(), x);
    let (effects, levels) = main_effects(prior, sample);
    let mut observations = Observations {
        targets: sample.y.mapped(|_, _, y| prior.target.forward(y)),
        noises: prior.noise.at(x),
        counts: counts.clone(),
        sites: Vec::new(),
    };
    observations.sites = observations.first_sites(&*likelihood, &prior.patterns.variances_at(x));
    let mut solver = Solver {
        prior_blocks: PriorBlocks::new(x, points, &pivots, cells, context)?,
        levels: RandomEffects::new(levels, x, outputs),
        prior: prior.clone(),
        settings,
        likelihood,
        shape,
        x,
        pivots,
        effects,
        observations,
        offsets,
        context,
    };
    if let Some((time, transient)) = sample.time.zip(prior.transient.as_ref()) {
        return solver.condition_in_time(partition, (time, &transient.seasons), evidence);
    }
    let (weights, residuals) = solver.solve_globally(all)?;
    solver.conditioned(partition, &weights, &residuals)
}

/// The effects that are features, and the levels of every category. Those with the fewest levels are features too.
fn main_effects(prior: &Learned, sample: &Sample) -> (Effects, Vec<Levels>) {
    let (mut effects, mut levels, mut room) =
        (Effects::new(prior.patterns.clone()), Vec::new(), DENSE_LEVELS);
    let mut axes = Vec::from_iter(&prior.effects);
    axes.sort_by_key(|(axis, _)| axis.codes().map_or(0, <[f64]>::len));
    // A series' own effect is the level of its drift.
    axes.retain(|(axis, _)| {
        !(axis.is_nominal() && sample.series == [axis.column] && prior.transient.is_some())
    });
    for (axis, variance) in axes {
        // Empirical Bayes can hardly leave a variance near 0.
        let variance = variance + LEAST_VARIANCE / prior.effects.len() as f64;
        let mut features = axis.codes().unwrap_or_default();
        match room.checked_sub(features.len()) {
            Some(left) => {
                room = left;
                effects.push(axis.clone(), variance);
            }
            None => features = &[],
        }
        let of_codes = |codes: &[f64]| {
            let numbers = (sample.kind(axis.column) != ColumnKind::Category).then(|| codes.into());
            Levels::new(axis.column, variance, features.into(), sample.y.cols())
                .with_numbers(numbers)
        };
        levels.extend(axis.codes().map(of_codes));
    }
    (effects, levels)
}

impl Solver<'_> {
    /// Each round solves for β, and then moves the sites, the sparse levels and the variances.
    fn solve_globally(&mut self, all: Option<&TrainingSet<'_>>) -> Result<(Weights, Residuals)> {
        let has_levels = self.levels.columns.iter().any(Levels::is_sparse);
        let rounds = self.likelihood.profile().rounds.max(if has_levels || self.shape.is_some() {
            4
        } else {
            1
        });
        if has_levels {
            self.levels.propagate(self.x, &self.about_mean());
        }
        let mut round = 0;
        loop {
            self.context.step("solving", round, Some(rounds))?;
            round += 1;
            let (sites, mut effects) = (self.sites(), self.effects.clone());
            let blocks = self.blocks(sites.clone());
            let sums = blocks.sums()?;
            let mut weights = sums.solve(&effects)?;
            for _ in 1..ROUNDS / rounds {
                effects.update(&weights.squares, &weights.determined);
                // Under the first sites, a pattern's rows may still pass for outliers.
                if round == rounds {
                    effects.update_patterns(&weights.squares, &weights.determined);
                }
                weights = sums.solve(&effects)?;
            }
            let residuals = blocks.residuals(&weights)?;
            drop(blocks);
            self.effects = effects;
            if round == rounds {
                self.finish_levels(&residuals);
                let Some(all) = all else { return Ok((weights, residuals)) };
                let more = self.past_sample(all, weights, None, None)?;
                let blocks = self.blocks(self.sites());
                let sums = if self.levels.columns.is_empty() { sums } else { blocks.sums()? };
                let weights = sums.plus(more).solve(&self.effects)?;
                let residuals = blocks.residuals(&weights)?;
                return Ok((weights, residuals));
            }
            // The first sites are guesses.
            if round > 1 {
                self.effects.update(&weights.squares, &weights.determined);
                self.effects.update_patterns(&weights.squares, &weights.determined);
            }
            let mut function = residuals.leave_one_out(&sites);
            function.add(1.0, &self.offsets);
            let mut whole = function.clone();
            whole.add(1.0, &self.levels.cavities);
            self.prior.noise.typical *= self.observations.raise_noise(&*self.likelihood, &whole);
            self.observations.propagate(&*self.likelihood, &whole);
            let mut left = self.observations.gaussian();
            left.add(-1.0, &function);
            self.levels.propagate(self.x, &left);
            if round > 1 {
                self.update_scales(&sites, &weights, &residuals);
            }
        }
    }

    /// The sites about their mean, with their variance: what is left of them before there is a function.
    fn about_mean(&self) -> Marginals {
        let mut sites = self.observations.gaussian();
        // A level must not take what a rule will explain.
        linalg::add_scaled(&mut sites.variances, 1.0, &self.effects.patterns.variances_at(self.x));
        let precisions = Vec::from_iter(
            sites.variances.iter().map(|variance| 1.0 / (variance + self.prior.noise.typical)),
        );
        sites.add(-1.0, &self.offsets);
        let moments = Vec::from_iter(
            (0..sites.means.cols()).map(|k| stats::moments(&sites.means.column(k), &precisions)),
        );
        sites.means.update(|_, k, mean| mean - moments[k].0);
        sites.variances.iter_mut().for_each(|variance| *variance += moments[0].1.powi(2));
        sites
    }

    /// What the kernel and the features are to explain.
    fn sites(&self) -> Marginals {
        let mut sites = self.observations.gaussian();
        sites.add(-1.0, &self.offsets);
        sites.add(-1.0, &self.levels.cavities);
        sites
    }

    fn blocks(&self, sites: Marginals) -> Blocks<'_> {
        Blocks::new(&self.prior_blocks, &self.effects, self.prior.scale, sites, self.context)
    }

    /// Empirical Bayes for the output scale and, unless it is fixed, the noise: each part's squared norm over the degrees
    /// of freedom that it has taken (MacKay, 1992).
    fn update_scales(&mut self, sites: &Marginals, weights: &Weights, residuals: &Residuals) {
        let ([misfit, norm], first) = (residuals.squares(sites), self.effects.size() + 1);
        let of_noise = linalg::dot(&sites.variances, &residuals.marginal_precisions());
        let of_kernel =
            self.x.rows() as f64 - of_noise - weights.determined[..first].iter().sum::<f64>();
        let ratio = |square: f64, freedom: f64| {
            ((square + COLUMN_FREEDOM) / (freedom.max(0.0) + COLUMN_FREEDOM)).clamp(0.1, 10.0)
        };
        if self.settings.lambda.is_some() {
            return;
        }
        self.prior.scale *= ratio(norm + weights.squares[first..].iter().sum::<f64>(), of_kernel);
        if self.likelihood.profile().scale == Scale::Amounts {
            let ratio = ratio(misfit, of_noise + self.observations.counts.ties.iter().sum::<f64>());
            self.prior.noise.typical *= ratio;
            linalg::scale(&mut self.observations.noises, ratio);
        }
    }

    fn finish_levels(&mut self, residuals: &Residuals) {
        let sites = self.sites();
        let mut left = sites.clone();
        left.add(-1.0, &residuals.leave_one_out(&sites));
        // A level is known as well as its rows allow once the other weights are.
        left.variances = residuals.precisions.iter().map(|precision| 1.0 / precision).collect();
        self.levels.finish(self.x, &left, &self.effects);
    }

    /// Takes the rows past the sample into the levels, and gives their sums for the weights.
    fn past_sample(
        &mut self,
        all: &TrainingSet<'_>,
        weights: Weights,
        drift: Option<Drift>,
        sizes: Option<Sizes>,
    ) -> Result<Sums> {
        let mut pass = PastSample {
            rows: all.beyond_sample(),
            response: self.settings.response,
            skipped: self.settings.skipped.clone(),
            unit: self.observations.counts.unit,
            kernel: self.prior.kernel.clone(),
            scale: self.prior.scale,
            target: self.prior.target,
            noise: self.prior.noise.clone(),
            shape: self.shape.clone(),
            inducing: self.x.select_rows(&self.pivots),
            effects: self.effects.clone(),
            weights: weights.means,
            levels: self.levels.columns.clone(),
            drift,
            sizes,
            asks_levels: true,
        };
        let more = pass.gather(all, self.context)?;
        self.levels.extend(self.x, pass.levels);
        Ok(more)
    }

    /// With the function at each row without it.
    fn solve_cells(
        &self,
        overlaps: &[Vec<usize>],
        weights: &Weights,
        residuals: &Residuals,
    ) -> Result<(Vec<Cell>, Marginals)> {
        let (sites, scale, hats) = (self.sites(), self.prior.scale, self.effects.size());
        // In these units the cells need no output scale, and their coefficients are those of the kernel itself.
        let left = Marginals {
            means: residuals.misses.clone(),
            variances: sites.variances.iter().map(|variance| variance / scale).collect(),
        };
        let of_features = weights.means.view().copy_rows(hats + 1..weights.means.rows());
        let of_features = of_features.mapped(|_, _, weight| scale.sqrt() * weight);
        let problem =
            Problem { prior: &self.prior_blocks, weights: &of_features, residuals: &left };
        let solved = parallel::try_map(self.prior_blocks.cells.len(), |cell| {
            self.context.step("solving the cells", cell, Some(self.prior_blocks.cells.len()))?;
            problem.solve(&self.prior_blocks.cells[cell], &overlaps[cell])
        })?;
        let (mut function, mut cells) = (sites.clone(), Vec::new());
        for (own, (cell, found)) in self.prior_blocks.cells.iter().zip(solved) {
            function.replace(own, &found);
            cells.push(cell);
        }
        // Leaving a row out also moves β, by the row's leverage.
        let (observed, of_levels) = (self.observations.gaussian(), self.levels.variances(self.x));
        function
            .means
            .update(|i, k, miss| observed.means[(i, k)] - miss / (1.0 - residuals.leverages[i]));
        function
            .variances
            .iter_mut()
            .zip(of_levels)
            .for_each(|(variance, more)| *variance = scale * *variance + more);
        Ok((cells, function))
    }

    fn conditioned(
        self,
        partition: Partition,
        weights: &Weights,
        residuals: &Residuals,
    ) -> Result<Conditioned> {
        let is_weak =
            Vec::from_iter(self.observations.sites.iter().map(|site| site.factor > WEAK_SITE));
        let overlap = self.settings.neighbours.unwrap_or(OVERLAP);
        let overlaps = partition.overlaps(self.x, &self.prior_blocks.cells, overlap, &is_weak);
        let (cells, function) = self.solve_cells(&overlaps, weights, residuals)?;
        let (sites, scale, hats) = (self.sites(), self.prior.scale, self.effects.size());
        let (metric, outputs) = (&self.prior.metric, weights.means.cols());
        let of_inputs = |dimension, maps| {
            metric.with_maps(dimension, maps).narrowed(metric.columns, metric.takes_gaps)
        };
        let effects = self.effects.functions(&weights.means).into_iter();
        let mut root = Cholesky::with_jitter(|| weights.dense_precision.clone())?.inverse_root();
        root.update(|k, _, entry| entry * if k == 0 { INTERCEPT_DEVIATION } else { scale.sqrt() });
        let posterior = Posterior {
            kernel: self.prior.kernel.clone(),
            scale,
            intercepts: weights
                .means
                .row(hats)
                .iter()
                .map(|weight| INTERCEPT_DEVIATION * weight)
                .collect(),
            effects: of_inputs(
                outputs,
                effects.chain(self.levels.columns.iter().filter_map(Levels::effects)).collect(),
            ),
            patterns: self.effects.patterns.features.clone(),
            pattern_weights: weights.means.view().copy_rows(self.effects.pattern_slots()),
            level_variance: self.levels.columns.iter().map(|levels| levels.variance).sum(),
            explained: of_inputs(1, self.levels.columns.iter().map(Levels::explained).collect()),
            inducing: self.pivots,
            root: Some(root),
            partition,
            cells,
            noises: sites.variances.iter().map(|variance| variance / scale).collect(),
            mapped: Default::default(),
        };
        let [misfit, norm] = residuals.squares(&sites);
        let greatest = function.means.as_slice().iter().copied().fold(0.0, f64::max);
        let log_link =
            (self.likelihood.profile().scale == Scale::Relative).then_some(greatest + TREND_REACH);
        Ok(Conditioned {
            leave_one_out: self
                .observations
                .cavities(&function, |i| self.observations.counts.ties[i]),
            squares: [misfit, norm + weights.squares.iter().sum::<f64>()],
            member: Member {
                posterior,
                noise: self.prior.noise,
                target: self.prior.target,
                shape: self.shape,
                log_link,
                drift: None,
            },
        })
    }
}
