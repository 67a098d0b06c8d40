//! The last step of a fit, after which a process holds none of its rows.
//!
//! `points` puts a blend in each row's place, `posterior` gives each cell the weights on those that reproduce its mean,
//! `levels` keeps what was known of rare categories, and `gain` estimates what that has cost, by which the spreads then widen.

mod gain;
mod levels;
mod points;
mod posterior;
mod weights;

use vvrkhs_kernels::{Context, Result};

pub(super) use gain::Judge;
use gain::Probes;
use levels::RareLevels;
use points::Points;

use super::process::{Member, Process};
use super::series::Drift;
use crate::blends::Blender;
use crate::defaults::blends::MOST_WIDENING;
use crate::rows::TrainingSet;

impl Process {
    /// Unless the fit keeps its `rows`.
    pub(super) fn withhold(
        &mut self,
        rows: &TrainingSet<'_>,
        judge: &Judge<'_>,
        context: &Context<'_>,
    ) -> Result<()> {
        let Some(mut blender) = Blender::new(rows) else { return Ok(()) };
        context.step("blending the rows", 0, None)?;
        let metrics = self.members.iter().map(|member| &member.posterior.partition.metric);
        metrics.flat_map(|metric| &metric.maps).for_each(|map| blender.follow(map));
        let points = Points::new(self, &blender)?;
        let probes = Probes::new(self, &points, &rows.sample, judge)?;
        let rare = RareLevels::new(rows, &self.points, &points);
        for Member { posterior, noise, .. } in &mut self.members {
            let before = rare.ask(posterior, &self.points)?;
            posterior.move_to(&points, (&self.points, noise.typical / posterior.scale), context)?;
            rare.restore(posterior, &points.blends, &before)?;
            posterior.round_single_levels(rows, noise.typical);
        }
        self.points = points.blends;
        let gain = probes.gain(self, judge)?;
        let widening = (1.0 - gain).recip().min(MOST_WIDENING);
        self.spreads.noise *= widening;
        self.spreads.function *= widening;
        self.spreads.floor =
            self.spreads.floor.max(probes.change_over_noise(self)? / self.spreads.function);
        self.gain_from_rows = Some(gain);
        self.members.iter_mut().flat_map(|member| &mut member.drift).for_each(Drift::round_paths);
        Ok(())
    }
}
