//! What to learn, from rows at hand.

use vvrkhs_kernels::internal::{RadialTerm, linalg, parallel};
use vvrkhs_kernels::{Context, Kernel, KernelFamily, Result};

use super::composed::Composed;
use super::covariance::Covariance;
use super::descent::{Learned, Objective};
use super::layout::Layout;
use super::marginal::{Marginal, marginals};
use super::noise::NoiseModel;
use super::parameters::Parameters;
use super::screen::{Findings, Screen};
use super::table::TableKernel;
use super::warp::Warps;
use super::{calendar, cycles, radial};
use crate::defaults::effects;
use crate::defaults::learning::{CURVATURE, MEMBERS, NOISE_START, RAMPS};
use crate::defaults::screen::RULE_WEIGHT;
use crate::gp::likelihood::{Likelihood, Scale};
use crate::rows::{Counts, Sample, TargetMap};

#[derive(Clone, Copy)]
pub(crate) struct LearnerSettings<'a> {
    /// In place of the kernel for tables.
    pub(crate) start: Option<&'a Kernel>,
    pub(crate) likelihood: &'a dyn Likelihood,
    pub(crate) warps_target: bool,
    pub(crate) is_heteroscedastic: bool,
    /// The number of inputs. One more column holds groups.
    pub(crate) columns: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Learner<'a> {
    settings: LearnerSettings<'a>,
    sample: &'a Sample,
}

impl<'a> Learner<'a> {
    /// The sample's targets are as the likelihood takes them, and have no gaps.
    pub(crate) fn new(settings: LearnerSettings<'a>, sample: &'a Sample) -> Self {
        Self { settings, sample }
    }

    /// One kernel from each choice of rows, in which a row that is held out has a count of 0. They share their axes,
    /// and take turns at the designs of [`MEMBERS`].
    pub(crate) fn learn(
        &self,
        choices: &[Counts],
        seed: u64,
        context: &Context<'_>,
    ) -> Result<Vec<Learned>> {
        let (Self { settings, sample }, profile) = (*self, self.settings.likelihood.profile());
        context.step("learning the kernel", 0, None)?;
        let is_amount = profile.scale == Scale::Amounts;
        let mut warps = self.warps(&sample.weights_in_totals());
        // From too little noise, descent would find a function that passes through every count.
        let noise =
            if profile.scale == Scale::Relative { warps[0].relate_to_mean() } else { NOISE_START };
        let is_heteroscedastic = settings.is_heteroscedastic && profile.scale.has_noise();
        let mut marginals = marginals(sample);
        // With more knots than the rows can pay for, the warps could move every row onto a smooth surface.
        let knots = (profile.knots_per_row * sample.rows() as f64) as usize;
        let ramps = most_ramps(&marginals, RAMPS, ramps_with(&marginals, 1) + knots);
        let mut axes = parallel::map(marginals.len(), |k| marginals[k].axis(ramps));
        let maps = Vec::from_iter(warps.iter().map(|warps| warps.map(0.0)));
        let screen = || {
            Screen::new(
                sample,
                settings.columns,
                &axes,
                &sample.y.mapped(|_, k, y| maps[k].forward(y)),
            )
        };
        let screen = settings.start.is_none().then(screen).transpose()?;
        if let Some(screen) = &screen {
            let (coded, first) = (screen.coded_columns(), marginals.len());
            let of_codes = marginals.iter().filter(|marginal| coded.contains(&marginal.column));
            marginals.extend(Vec::from_iter(of_codes.filter_map(Marginal::as_levels)));
            axes.extend(marginals[first..].iter().map(|marginal| marginal.axis(ramps)));
            axes.extend(calendar::with_circles(&axes, cycles::find(sample, &axes)));
        }
        let layout = Layout::new(sample, settings.columns, axes);
        let ramps = most_ramps(&marginals, effects::ramps(sample.rows()), effects::FEATURES);
        let effect_axes = parallel::map(marginals.len(), |k| marginals[k].axis(ramps));
        // A probit has no outliers: its sites follow the rows that it gets wrong.
        let wants_rules = profile.scale != Scale::Latent;
        let of_choice =
            |k: usize| Some(screen.as_ref()?.findings(&choices[k], &layout, wants_rules));
        let findings = parallel::map(choices.len(), of_choice);
        drop(screen);

        parallel::try_fork(choices.len(), |k| {
            let (mut parameters, seed) = (Parameters::default(), seed.wrapping_add(k as u64));
            let mut findings = findings[k].clone();
            let own_warps = findings
                .as_mut()
                .filter(|_| is_amount)
                .and_then(|found| self.warps_beside_rules(found, maps[0]));
            let covariance: Box<dyn Covariance> = match (settings.start, findings) {
                (Some(kernel), _) => {
                    Box::new(Composed::new(&mut parameters, kernel, &layout, sample)?)
                }
                (None, findings) => {
                    let rows = (&sample.x, findings.expect("a table is screened"));
                    Box::new(TableKernel::new(
                        &mut parameters,
                        &layout,
                        &marginals,
                        rows,
                        (&MEMBERS[k % MEMBERS.len()], seed),
                    ))
                }
            };
            let objective = Objective {
                sample,
                likelihood: settings.likelihood,
                covariance: &*covariance,
                noise: NoiseModel::new(&mut parameters, &layout, is_heteroscedastic, sample, noise),
                warps: own_warps.as_ref().unwrap_or(&warps),
                curvature: (settings.warps_target && is_amount)
                    .then(|| parameters.add(1, CURVATURE).start),
                effect_axes: &effect_axes,
            };
            objective.descend(parameters, &choices[k], seed, context)
        })
    }

    fn warps(&self, weights: &[f64]) -> Vec<Warps> {
        let (y, profile) = (&self.sample.y, self.settings.likelihood.profile());
        let mut warps = Vec::from_iter(
            (0..y.cols()).map(|j| Warps::new(&y.column(j), weights, profile.has_outliers)),
        );
        if profile.scale == Scale::Shared {
            Warps::share_unit(&mut warps);
        }
        warps
    }

    /// If there are rules, the other rows set the target's unit, and the patterns are converted to it from that of `map`.
    /// Otherwise a rule's large values would pass for skew, and descent would start far above the other rows' noise.
    /// What varies within a rule still counts, or the kernel could not reach it.
    fn warps_beside_rules(&self, findings: &mut Findings, map: TargetMap) -> Option<Vec<Warps>> {
        findings.rows_in_rules.first()?;
        let mut weights = self.sample.weights_in_totals();
        findings
            .rows_in_rules
            .iter()
            .for_each(|&(row, share)| weights[row] *= share.max(RULE_WEIGHT));
        let warps = self.warps(&weights);
        linalg::scale(
            &mut findings.patterns.variances,
            (map.unit / warps[0].map(0.0).unit).powi(2),
        );
        Some(warps)
    }
}

fn ramps_with(marginals: &[Marginal], most: usize) -> usize {
    marginals.iter().map(|marginal| marginal.ramps(most)).sum()
}

/// For each axis, up to `wanted` and at least 1, so that all have at most `total`.
fn most_ramps(marginals: &[Marginal], wanted: usize, total: usize) -> usize {
    (1..=wanted).rfind(|&most| ramps_with(marginals, most) <= total).unwrap_or(1)
}

/// A Gaussian kernel that has learned nothing: every column counts alike, half way between its values and its ranks.
/// Its length scale is this multiple of the typical distance between rows. Time has no part in it.
pub(crate) fn unlearned(sample: &Sample, multiple: f64) -> Result<Kernel> {
    let mut marginals = marginals(sample);
    marginals.retain(|marginal| !marginal.amounts().is_some_and(|amounts| amounts.is_time));
    let axes = marginals.iter().map(|marginal| marginal.axis(RAMPS)).collect();
    let layout = Layout::new(&sample.select(&[]), sample.x.cols(), axes);
    let length_scale = multiple * (2.0 * layout.dimension).sqrt();
    let term = RadialTerm { family: KernelFamily::Gaussian, length_scale, variance: 1.0 };
    radial::embedded(&layout, &layout.widths, vec![term])
}
