//! From a learned kernel to a process's prior: centres, main effects, and their variances weighed on every row.
//!
//! Blocks are too small to show fine steps in a main effect, or how sure a class can be.

use vvrkhs_kernels::internal::stats;
use vvrkhs_kernels::{Context, Kernel, LowRank, Matrix, Result};

use super::centres::Centres;
use super::design::Design;
use super::effects::Effects;
use super::whitening::Whitening;
use crate::defaults::process as defaults;
use crate::learn::{Axis, Parts, axes, brownian};
use crate::rows::{Counts, Sample};
use crate::sites::{LeftOut, Sites};

#[derive(Debug, Clone)]
pub(super) struct Prior {
    pub(super) near: Kernel,
    pub(super) trend: Option<Kernel>,
    pub(super) effects: Effects,
    pub(super) centres: Matrix,
}

impl Prior {
    /// With the kernel multiplied by `gain`. Centres are added until they leave out little beside the `noise`.
    pub(super) fn new(
        (parts, gain, noise): (&Parts, f64, f64),
        sample: &Sample,
        rank: usize,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<Self> {
        let (effects, levels) = main_effects(parts, sample, gain);
        let mut near = scaled(&parts.near, gain)?;
        if !levels.is_empty() {
            near = near
                + brownian(
                    sample,
                    levels.iter().map(|(axis, each, unseen)| (axis, each.clone(), *unseen)),
                )?;
        }
        let trend = parts.trend.as_ref().map(|trend| scaled(trend, gain)).transpose()?;
        let mut prior = Self { near, trend, effects, centres: Matrix::default() };

        let (some, kernel) =
            (sample.subset(defaults::CANDIDATE_CENTRES.max(rank), seed), prior.kernel());
        let variance = stats::mean(&kernel.diagonal(&some.x), &some.weights);
        let tolerance = (defaults::NEGLIGIBLE_TRACE * noise / variance).clamp(1e-12, 1e-3);
        let factor = LowRank::new()
            .max_rank(rank)
            .tolerance(tolerance)
            .seed(seed)
            .factor_with(&kernel, &some.x, None, context)?;
        prior.centres = some.x.select_rows(if factor.rank() == 0 { &[0] } else { factor.pivots() });
        Ok(prior)
    }

    /// All but the main effects.
    pub(super) fn kernel(&self) -> Kernel {
        self.trend.iter().fold(self.near.clone(), |near, trend| near + trend.clone())
    }

    pub(super) fn whole(&self, sample: &Sample) -> Result<Kernel> {
        if self.effects.0.is_empty() {
            return Ok(self.kernel());
        }
        let each = self
            .effects
            .0
            .iter()
            .map(|effect| (&effect.axis, effect.variances.clone(), effect.variance));
        Ok(self.kernel() + brownian(sample, each)?)
    }

    /// Weighs the main effects by the evidence of all rows, with the first centres and no neighbours. With the `signs` of
    /// classes it weighs the rest of the kernel too, and finds their sites.
    pub(super) fn weigh(
        &mut self,
        (sample, counts): (&Sample, &Counts),
        (signs, offsets): (Option<&[f64]>, &[f64]),
        sites: &mut Sites,
        context: &Context<'_>,
    ) -> Result<LeftOut> {
        let first =
            self.centres.view().copy_rows(0..self.centres.rows().min(defaults::WEIGHING_RANK));
        let design = Design::new(
            &self.effects,
            &sample.x,
            Centres::new(&self.kernel(), &first)?.at(&sample.x),
        );
        let (mut gain, mut sums, mut round) = (1.0, None, 0);
        loop {
            context.step("weighing the columns", round, Some(defaults::ROUNDS))?;
            let variances: Vec<f64> = sites
                .noises
                .iter()
                .zip(&design.dense.rests)
                .map(|(noise, rest)| noise + gain * rest)
                .collect();
            let posterior = sums
                .get_or_insert_with(|| design.independent_sums(&sites.target_matrix(), &variances))
                .solve(&self.effects, gain)?;
            let leave_out = |sites: &Sites| {
                design.leave_out(&posterior, &Whitening::independent(&variances), sites)
            };
            round += 1;
            if round == defaults::ROUNDS {
                self.near = scaled(&self.near, gain)?;
                self.trend = self.trend.as_ref().map(|trend| scaled(trend, gain)).transpose()?;
                return Ok(leave_out(sites));
            }
            if let Some(signs) = signs {
                sites.propagate(signs, |i| offsets[i], counts, &leave_out(sites));
                sums = None;
                // The first sites are guesses.
                if round == 1 {
                    continue;
                }
                let [squares, determined] =
                    [&posterior.squares, &posterior.determined].map(|all| &all[design.hats + 1..]);
                gain *= (squares.iter().sum::<f64>() + defaults::GAIN_ANCHOR)
                    / (determined.iter().sum::<f64>() + defaults::GAIN_ANCHOR);
            }
            self.effects.reweigh(&posterior.squares, &posterior.determined);
        }
    }
}

fn scaled(kernel: &Kernel, gain: f64) -> Result<Kernel> {
    if gain == 1.0 { Ok(kernel.clone()) } else { kernel.clone().scaled(gain) }
}

type Levels = Vec<(Axis, Vec<f64>, f64)>;

/// The effects that become features, with finer knots than the blocks had; and the categories with too many levels
/// for that, which stay in the kernel.
fn main_effects(parts: &Parts, sample: &Sample, gain: f64) -> (Effects, Levels) {
    let (mut effects, mut levels) = (Effects::default(), Vec::new());
    let share = defaults::FEATURES / parts.effects.len().max(1);
    let ramps = defaults::ramps(sample.rows()).min(share);
    let finer = axes(sample, ramps.max(1));
    for (axis, variance) in &parts.effects {
        // The update can hardly leave a variance near 0.
        let variance = gain * variance + defaults::LEAST_EFFECT / parts.effects.len() as f64;
        if axis.is_nominal() && axis.widths.len() > share {
            levels.push((axis.clone(), axis.shared_out(variance), variance));
        } else if ramps > 0 {
            let same = |other: &&Axis| {
                (other.column, other.phase) == (axis.column, axis.phase)
                    && std::mem::discriminant(&other.shape) == std::mem::discriminant(&axis.shape)
            };
            effects.push(finer.iter().find(same).unwrap_or(axis).clone(), variance);
        }
    }
    (effects, levels)
}
