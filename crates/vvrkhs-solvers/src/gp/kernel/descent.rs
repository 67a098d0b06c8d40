//! Stochastic descent on the marginal likelihood of blocks of rows (Chen, Zheng, Al Kontar and Raskutti, 2020).
//!
//! A step takes a few blocks side by side. Every other one is the neighbourhood of a row, where fine structure shows that random rows are too far apart for.
//! Under a likelihood that is not Gaussian, the gradient is that of a regression on the sites (Seeger, 2005).

use vvrkhs_kernels::internal::mixed::{self, Block, Mapped, Precision};
use vvrkhs_kernels::internal::{Embedding, linalg, parallel};
use vvrkhs_kernels::{Context, Kernel, Matrix, Result};

use super::additive::brownian;
use super::axis::Axis;
use super::blocks::Blocks;
use super::covariance::{Covariance, Solved, Transient};
use super::noise::{Noise, NoiseModel};
use super::parameters::Parameters;
use super::screen::Patterns;
use super::warp::Warps;
use crate::defaults::learning::{LEARNING_RATE, LEAST_CURVATURE, LEAST_NOISE, SHARED_STEPS, STEPS};
use crate::gp::likelihood::{Gaussian, Likelihood, Marginals, Observations, Scale, Site};
use crate::rows::{Counts, Sample, TargetMap};

/// The mapped target is a constant, plus main effects, plus a function with this kernel, plus noise.
#[derive(Debug, Clone)]
pub(crate) struct Learned {
    pub(crate) kernel: Kernel,
    /// The output scale, a factor on the kernel.
    pub(crate) scale: f64,
    /// With the variance of each. Their axes have finer knots than the blocks could use.
    pub(crate) effects: Vec<(Axis, f64)>,
    pub(crate) patterns: Patterns,
    pub(crate) transient: Option<Transient>,
    pub(crate) metric: Embedding,
    pub(crate) noise: Noise,
    /// Of the first target.
    pub(crate) target: TargetMap,
}

impl Learned {
    /// The kernel with its transient part, the patterns and the main effects.
    pub(crate) fn whole(&self) -> Result<Kernel> {
        let transient = self.transient.iter().map(|transient| transient.kernel.clone());
        let kernel =
            transient.fold(self.kernel.clone(), |sum, term| sum + term).scaled(self.scale)?;
        brownian(
            &self.patterns.kernel()?.into_iter().fold(kernel, |sum, term| sum + term),
            &self.metric,
            self.effects.iter().map(|(axis, variance)| (axis, *variance)),
        )
    }
}

pub(super) struct Objective<'a> {
    pub(super) sample: &'a Sample,
    pub(super) likelihood: &'a dyn Likelihood,
    pub(super) covariance: &'a dyn Covariance,
    pub(super) noise: NoiseModel<'a>,
    pub(super) warps: &'a [Warps],
    /// The parameter of the first target's warp, if it may have one.
    pub(super) curvature: Option<usize>,
    pub(super) effect_axes: &'a [Axis],
}

/// What changes in a descent, beside the parameters.
struct State<'a> {
    counts: &'a Counts,
    likelihood: &'a dyn Likelihood,
    /// Each stays as the last block with its row left it.
    sites: Vec<Site>,
    /// The noise of a latent function, which is not learned.
    latent_noise: Option<f64>,
    curvature: Option<usize>,
    precision: Precision,
    /// The least noise that the last block's factor could bear.
    floor: f64,
}

impl Objective<'_> {
    pub(super) fn descend(
        &self,
        mut parameters: Parameters,
        counts: &Counts,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<Learned> {
        let (profile, mut blocks) = (self.likelihood.profile(), Blocks::new(counts, seed));
        // Several targets tell more than one does, but less than independent ones would.
        let prior_weight = profile.prior_weight * blocks.share() / (self.warps.len() as f64).sqrt();
        // Labels count as numbers at first, which finds the columns that matter sooner than a probit does.
        let is_latent = profile.scale == Scale::Latent;
        let mut state = State {
            counts,
            likelihood: if is_latent { &Gaussian } else { self.likelihood },
            sites: Vec::new(),
            latent_noise: None,
            curvature: self.curvature,
            precision: Precision::Single,
            floor: 0.0,
        };
        state.sites = self.first_sites(&state, &parameters.values);
        // With fewer rows than columns there is little to learn, and later steps fit chance.
        let rows_per_column = self.sample.rows() as f64 / self.sample.x.cols() as f64;
        let is_shared = self.warps.len() > 1 && profile.scale == Scale::Amounts;
        let most = if is_shared { SHARED_STEPS } else { STEPS };
        let steps = (most as f64 * rows_per_column.clamp(0.4, 1.0)) as usize;
        let (mut mean, averaged) = (vec![0.0; parameters.values.len()], steps / 4);
        for step in 0..steps {
            context.step("learning the kernel", step, Some(steps))?;
            let values = &parameters.values;
            if step % (steps / 5) == steps / 8 {
                blocks.index(|| self.covariance.metric(values, true), &self.sample.x);
                state.precision = Precision::Single;
            }
            if step == steps / 4 && is_latent {
                state.likelihood = self.likelihood;
                state.latent_noise = Some((self.noise.typical(values) / 1.5).max(0.01));
                state.sites = self.first_sites(&state, values);
            }
            // A slight warp gains nothing, and would spoil a straight trend beyond the data.
            if step == steps / 2 {
                state
                    .curvature
                    .take_if(|k| self.warps[0].curvature(values[*k]).abs() < LEAST_CURVATURE);
            }
            let of_block = |k: usize| {
                let rows = blocks.draw(step * blocks.per_step() + k);
                parallel::alone(|| self.gradient(&state, values, rows))
            };
            let mut gradient = vec![0.0; values.len()];
            for found in parallel::try_map(blocks.per_step(), of_block)? {
                linalg::add_scaled(&mut gradient, 1.0 / blocks.per_step() as f64, &found.gradient);
                for (k, &row) in found.rows.iter().enumerate() {
                    state.sites[row] = found.sites[k];
                    blocks.note(row, found.uncertainties[k]);
                }
                (state.precision, state.floor) =
                    (state.precision.max(found.precision), found.floor);
            }
            let decay = (2.1 - 2.0 * step as f64 / steps as f64).min(1.0);
            parameters.step(&gradient, prior_weight, LEARNING_RATE * decay);
            if step >= steps - averaged {
                linalg::add_scaled(&mut mean, 1.0 / averaged as f64, &parameters.values);
            }
        }
        let effects = self.effect_axes.iter().zip(self.covariance.effects(&mean));
        // A latent function is measured in deviations of its noise.
        let (scale, noise, target) = match state.latent_noise {
            Some(noise) => (1.0 / noise, 1.0, TargetMap::IDENTITY),
            None => (1.0, self.noise.typical(&mean) + state.floor, self.map(&state, &mean, 0.0)),
        };
        let metric = self.covariance.metric(&mean, false);
        let mut patterns =
            self.covariance.patterns(&mean).unwrap_or_else(|| Patterns::none(&metric));
        linalg::scale(&mut patterns.variances, scale);
        Ok(Learned {
            patterns,
            transient: self.covariance.transient(&mean)?,
            kernel: self.covariance.kernel(&mean)?,
            effects: effects
                .filter_map(|(axis, variance)| Some((axis.clone(), scale * variance?)))
                .collect(),
            metric,
            noise: self.noise.learned(&mean, noise),
            target,
            scale,
        })
    }

    /// Of the first target, with its parameter moved by `step`.
    fn map(&self, state: &State<'_>, values: &[f64], step: f64) -> TargetMap {
        let curvature = state.curvature.map_or(0.0, |k| self.warps[0].curvature(values[k] + step));
        let latent = |noise: f64| TargetMap { unit: noise.sqrt().recip(), ..TargetMap::IDENTITY };
        state.latent_noise.map_or_else(|| self.warps[0].map(curvature), latent)
    }

    fn observe(&self, state: &State<'_>, values: &[f64], rows: &[usize]) -> Observations {
        let others = self.warps[1..].iter().map(|warps| warps.map(0.0));
        let maps = Vec::from_iter([self.map(state, values, 0.0)].into_iter().chain(others));
        let targets = self.sample.y.select_rows(rows).mapped(|_, j, y| maps[j].forward(y));
        let noises = match state.latent_noise {
            Some(noise) => vec![noise; rows.len()],
            None => self.noise.variances(values, rows),
        };
        let sites = rows.iter().filter_map(|&row| state.sites.get(row)).copied().collect();
        Observations { targets, noises, counts: state.counts.select(rows), sites }
    }

    fn first_sites(&self, state: &State<'_>, values: &[f64]) -> Vec<Site> {
        let (x, patterns) = (&self.sample.x, self.covariance.patterns(values));
        let of_patterns =
            patterns.map_or_else(|| vec![0.0; x.rows()], |patterns| patterns.variances_at(x));
        self.observe(state, values, &Vec::from_iter(0..x.rows()))
            .first_sites(state.likelihood, &of_patterns)
    }

    /// For classes, twice the chance that a row's likeliest class is not its own. For amounts it is 1.
    fn uncertainties(&self, state: &State<'_>, function: &Marginals, noises: &[f64]) -> Vec<f64> {
        let inverses = Vec::from_iter(self.warps.iter().map(|warps| warps.map(0.0).inverse()));
        let means = match state.latent_noise {
            Some(_) => &function.means,
            None => &function.means.mapped(|_, k, mean| inverses[k](mean)),
        };
        let of_row = |(i, noise): (usize, &f64)| {
            let logs =
                state.likelihood.log_probabilities(means.row(i), noise + function.variances[i]);
            let Some(top) = logs.iter().copied().reduce(f64::max) else { return 1.0 };
            (2.0 - 2.0 / logs.iter().map(|log| (log - top).exp()).sum::<f64>()).min(1.0)
        };
        noises.iter().enumerate().map(of_row).collect()
    }

    /// Of a block's negative log likelihood.
    fn gradient(&self, state: &State<'_>, values: &[f64], rows: Vec<usize>) -> Result<Found> {
        let rows = &rows[..];
        let (points, profile) = (self.covariance.points(values, rows)?, state.likelihood.profile());
        let variance = 1.0 + points.diagonal().iter().sum::<f64>() / rows.len() as f64;
        let floor = profile.least_noise + LEAST_NOISE * variance;
        let mut observations = self.observe(state, values, rows);
        let mut solver = Solver {
            block: mixed::block(&points, state.precision)?,
            points,
            precision: state.precision,
            floor,
        };
        let mut regression = solver.regress(&observations)?;
        // The sites were left by other blocks, so they move before the gradient is taken, and again after.
        for round in (0..2).filter(|_| profile.rounds > 1) {
            observations.propagate(state.likelihood, &regression.leave_one_out);
            if round == 0 {
                regression = solver.regress(&observations)?;
            }
        }

        let (mut gradient, alphas) = (vec![0.0; values.len()], &regression.alphas);
        self.covariance.add_gradient(
            values,
            Solved { rows, block: &mut *solver.block, alphas },
            &mut gradient,
        )?;
        let ties = &observations.counts.ties;
        let in_log_noise = |(i, alphas): (usize, &[f64])| {
            let square = linalg::dot(alphas, alphas) / alphas.len() as f64;
            let own = state.likelihood.noise_slope(&observations, &regression.leave_one_out, i);
            own.unwrap_or((regression.precisions[i] - square) * regression.noises[i] / 2.0)
                + ties[i] / 2.0
        };
        let slopes = Vec::from_iter(alphas.iter_rows().enumerate().map(in_log_noise));
        self.noise.add_gradient(values, rows, &slopes, &mut gradient);
        if let Some(curvature) = state.curvature {
            let cost = |step: f64| -> f64 {
                let map = self.map(state, values, step);
                let term = |(i, y): (usize, f64)| {
                    alphas[(i, 0)] * map.forward(y) - (1.0 + ties[i]) * map.slope(y).ln()
                };
                rows.iter().map(|&row| self.sample.y[(row, 0)]).enumerate().map(term).sum()
            };
            gradient[curvature] = (cost(0.02) - cost(-0.02)) / 0.04;
        }
        Ok(Found {
            gradient,
            rows: rows.into(),
            uncertainties: self.uncertainties(
                state,
                &regression.leave_one_out,
                &observations.noises,
            ),
            sites: observations.sites,
            precision: solver.precision,
            floor,
        })
    }
}

/// On a block's sites, with the covariance A.
struct Regression {
    /// The sites' variances, the diagonal of A⁻¹, and A⁻¹y.
    noises: Vec<f64>,
    precisions: Vec<f64>,
    alphas: Matrix,
    leave_one_out: Marginals,
}

/// What a block gives to a step, and to the [`State`].
struct Found {
    gradient: Vec<f64>,
    rows: Vec<usize>,
    sites: Vec<Site>,
    uncertainties: Vec<f64>,
    precision: Precision,
    floor: f64,
}

struct Solver {
    block: Box<dyn Block>,
    points: Mapped,
    precision: Precision,
    floor: f64,
}

impl Solver {
    fn regress(&mut self, observations: &Observations) -> Result<Regression> {
        let sites = observations.gaussian();
        let raised = Vec::from_iter(sites.variances.iter().map(|noise| noise + self.floor));
        let precisions = match self.block.factor(&raised) {
            Err(_) if self.precision == Precision::Single => {
                (self.precision, self.block) =
                    (Precision::Double, mixed::block(&self.points, Precision::Double)?);
                self.block.factor(&raised)?
            }
            found => found?,
        };
        let alphas = self.block.solve(&sites.means);
        let leave_one_out = sites.leave_one_out(&alphas, &precisions);
        Ok(Regression { noises: sites.variances, precisions, alphas, leave_one_out })
    }
}
