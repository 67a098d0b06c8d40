//! From settings and rows to a quantile model.

use vvrkhs_kernels::internal::{Warp, check, linalg, robust, stats};
use vvrkhs_kernels::{Anchors, Context, Error, Kernel, KernelFamily, Matrix, Result};
use vvrkhs_solvers::internal::scaling::Scaling;
use vvrkhs_solvers::internal::source::{Source, Totals};
use vvrkhs_solvers::internal::{Sample, TargetMap};

use super::QuantileRegression;
use super::distribution::{Knots, Support};
use super::mean::{Frames, Mean};
use super::model::{QuantileModel, Stored};
use crate::engine::Target;
use crate::loss::{Loss, Pinball};
use crate::plan::{Plan, Table, falling};
use crate::settings::{Settings, scalar_anchors};
use crate::surface::{HeldOut, Surface};
use crate::tuning::{Judge, Validated, choose, isotropic_candidates};

/// How far from the centre a scaled target may be. A quantile only needs to know that it is beyond,
/// and a wilder one would swamp the relative tolerance.
const LIMIT: f64 = 100.0;

pub(super) fn fit(
    estimator: &QuantileRegression,
    source: Source<'_>,
    context: &Context<'_>,
) -> Result<QuantileModel> {
    let settings = &estimator.shared;
    let table = Table::read(source, settings, true, context)?;
    let mut support = stated_support(estimator, &table)?;
    if !settings.is_plain() || estimator.discrete == Some(true) {
        support = support.learn(&table, estimator.discrete);
    }
    let anchors = settings.anchors_on(if settings.is_plain() { 32 } else { 20 }, 0.0, 1.0)?;
    let points = scalar_anchors(&anchors, "a level must be above 0 and below 1", |theta| {
        theta > 0.0 && theta < 1.0
    })?;
    let stage = Stage { settings, anchors, points, support: &support, unit: table.unit, context };

    let two_stages =
        estimator.residual_stage.unwrap_or(!settings.is_plain() && settings.centres.is_none());
    if (two_stages && settings.is_plain()) || (!two_stages && estimator.mean.is_some()) {
        return Err(Error::Unsupported(
            "the mean's settings need the residual stage, which a plain fit cannot have".into(),
        ));
    }
    let (mut mean, mut surface) = match two_stages {
        true => {
            let (mean, frames) = Mean::fit(
                &estimator.mean.clone().unwrap_or_default(),
                &table,
                settings.seed(),
                context,
            )?;
            let surface = stage.on_residuals(&table, &mean, &frames)?;
            (Some(mean), surface)
        }
        false => (None, stage.on_targets(&table)?),
    };
    // Where one value holds most rows, as zero does in insurance claims, quantiles may not follow a mean.
    if two_stages
        && estimator.residual_stage.is_none()
        && estimator.mean.is_none()
        && has_a_mass(&table.sample)
    {
        let (single, loss) = (stage.on_targets(&table)?, |surface: &Surface| {
            surface.report.held_out.as_ref().map(|found| found.score)
        });
        if loss(&single).zip(loss(&surface)).is_some_and(|(single, double)| single < double) {
            (mean, surface) = (None, single);
        }
    }
    // Quantiles estimated from n residuals cover a little less than their level, as with Student's t.
    let finite = settings.has_finite_measure();
    let stretch = if mean.is_some() && !finite {
        1.0 + 3.0 / (table.totals.weight / table.unit).max(6.0)
    } else {
        1.0
    };
    let knots = Knots::new(&stage.points, finite, stretch);
    Ok(QuantileModel::new(Stored { mean, raw: surface.into(), knots, support, conformal: None }))
}

fn has_a_mass(sample: &Sample) -> bool {
    let sorted = stats::Sorted::new(sample.y.as_slice(), &sample.weights);
    let steps = sorted.shares.iter().zip([0.0].iter().chain(&sorted.shares));
    steps.map(|(share, before)| share - before).any(|mass| mass > 0.5)
}

fn stated_support(estimator: &QuantileRegression, table: &Table<'_>) -> Result<Support> {
    let bounds = [estimator.lower_bound, estimator.upper_bound];
    bounds
        .iter()
        .flatten()
        .try_for_each(|&bound| check::number("a bound on the target", bound).map(drop))?;
    let (low, high) = (bounds[0].unwrap_or(f64::MIN), bounds[1].unwrap_or(f64::MAX));
    check::require(low <= high, "the lower bound", low, "it must not be above the upper one")?;
    let y = if let Source::Local(data) = table.source { data.y } else { None };
    let counts = |i: usize| !matches!(table.source, Source::Local(data) if data.weight(i) == 0.0);
    let y = y.unwrap_or(table.sample.y.view());
    match (0..y.rows()).find(|&i| counts(i) && !(low..=high).contains(&y.get(i, 0))) {
        Some(i) => Err(Error::entry(
            "y",
            (i, 0),
            y.get(i, 0),
            "it must be within the bounds that were set",
        )),
        None => Ok(Support::stated(bounds)),
    }
}

/// `shift` + zz′ + `bend` · Gaussian(z, z′) in the normal score z of θ: curves that are near a normal
/// distribution's with a changing centre and spread.
fn normal_score_kernel(shift: f64, bend: f64, length_scale: f64) -> Result<Kernel> {
    (Kernel::constant(shift)? + Kernel::linear() + Kernel::gaussian(length_scale)?.scaled(bend)?)
        .warped(vec![Warp::Probit])
}

struct Stage<'a> {
    settings: &'a Settings,
    anchors: Anchors,
    points: Vec<f64>,
    support: &'a Support,
    /// The weight of one observation.
    unit: f64,
    context: &'a Context<'a>,
}

impl Stage<'_> {
    /// `shift` is the weight, in k_Θ, of moving all quantiles together.
    fn plan(&self, sample: &Sample, kernels: Vec<Kernel>, shift: f64) -> Result<Plan<'_>> {
        let (settings, (centre, unit)) =
            (self.settings, robust::moments(sample.y.as_slice(), &sample.weights));
        let theta_kernels = match settings.fixed_theta_kernel()? {
            Some(kernel) => vec![kernel],
            None if settings.is_plain() => vec![Kernel::gaussian(0.2)?],
            None => vec![normal_score_kernel(shift, 0.2, 1.5)?],
        };
        // Each of a few levels gets an intercept of its own, as in joint quantile regression.
        let gap = self.points.windows(2).map(|pair| pair[1] - pair[0]).fold(1.0, f64::min);
        let bias_kernel = match settings.has_finite_measure() {
            _ if settings.is_plain() => theta_kernels[0].clone(),
            true => Kernel::gaussian(gap / 2.0)? + Kernel::constant(1.0)?,
            false => normal_score_kernel(1.0, 0.01, 1.0)?,
        };
        let scaled = Target { map: TargetMap { warp: None, centre, unit }, limit: LIMIT };
        let (target, scale) =
            if settings.is_plain() { (Target::AS_GIVEN, unit) } else { (scaled, 1.0) };
        Ok(Plan {
            settings,
            loss: &Pinball,
            anchors: self.anchors.clone(),
            kernels,
            theta_kernels,
            bias_kernel,
            alphas: falling(5.0 / scale, 4.0, 10),
            bias_alpha: 0.01 * self.unit / scale,
            target,
            scale,
            smoothing: 0.02,
            rank: 1000,
            tuned: Vec::new(),
        })
    }

    /// Tunes and fits. `restore(row, value)` takes a value of the table's target back to the user's.
    fn run(
        &self,
        plan: &Plan<'_>,
        table: &Table<'_>,
        y: &[f64],
        rows: usize,
        restore: impl Fn(usize, f64) -> f64,
    ) -> Result<Surface> {
        let levels = if self.settings.has_finite_measure() {
            self.points.clone()
        } else {
            stats::evenly(0.05, 0.95, 19)
        };
        let pinball = |quantiles: &[f64], y: f64| {
            levels
                .iter()
                .zip(quantiles)
                .map(|(&level, &q)| Pinball.evaluate(&[level], y, q, 1.0).value())
                .sum::<f64>()
                / levels.len() as f64
        };
        let grid = Matrix::from_column(levels.clone());
        let (choice, validated) = choose(
            plan,
            table,
            &Judge { grid: &grid, loss: &pinball, folds: 4, rows, always: false },
            self.context,
        )?;
        let mut surface = plan.fit(table, choice, self.context)?;
        let inverse = plan.target.map.inverse();
        let held_out = |found: Validated| {
            let (mut losses, mut covered, mut weights) = (Vec::new(), Vec::new(), Vec::new());
            for (&i, values) in found.rows.iter().zip(found.values.iter_rows()) {
                let mut quantiles: Vec<f64> = values
                    .iter()
                    .map(|&value| self.support.nearest(restore(i, inverse(value))))
                    .collect();
                quantiles.sort_by(f64::total_cmp);
                losses.push(pinball(&quantiles, y[i]));
                covered
                    .push(f64::from((quantiles[0]..=quantiles[levels.len() - 1]).contains(&y[i])));
                weights.push(table.sample.weights[i]);
            }
            let coverage =
                (!self.settings.has_finite_measure()).then(|| stats::mean(&covered, &weights));
            HeldOut { coverage, ..found.held_out("pinball", stats::mean(&losses, &weights)) }
        };
        surface.report.held_out = validated.map(held_out);
        Ok(surface)
    }

    fn on_targets(&self, table: &Table<'_>) -> Result<Surface> {
        let kernels = isotropic_candidates(self.settings, &table.sample, &[3.0, 1.2, 0.5, 0.2])?;
        self.run(
            &self.plan(&table.sample, kernels, 10.0)?,
            table,
            table.sample.y.as_slice(),
            4000,
            |_, value| value,
        )
    }

    fn on_residuals(&self, table: &Table<'_>, mean: &Mean, frames: &Frames) -> Result<Surface> {
        let (settings, given, y) = (self.settings, &table.sample, table.sample.y.as_slice());
        let residuals = (0..y.len()).map(|i| {
            ((mean.target.forward(y[i]) - frames.centres[i]) / frames.spreads[i])
                .clamp(-1e100, 1e100)
        });
        // Centres are rows of the inputs alone, so with them the first stage adds no columns.
        let x = if settings.centres.is_some() {
            given.x.clone()
        } else {
            linalg::beside(&given.x, &frames.extras)
        };
        let sample = Sample { x, y: Matrix::from_column(residuals.collect()), ..given.clone() };
        let (kernels, tuned) = self.residual_kernels(&sample, given)?;
        let plan = Plan {
            alphas: falling(10.0, 3.0, 5),
            smoothing: 0.1,
            rank: (y.len() / 4).clamp(48, 300),
            tuned,
            ..self.plan(&sample, kernels, 0.3)?
        };
        let totals = Totals { weight: sample.total_weight(), ..table.totals.clone() };
        let residual_table = Table {
            source: Source::Local(sample.data()),
            totals,
            sample: sample.clone(),
            whole: true,
            unit: table.unit,
        };
        let inverse = mean.target.inverse();
        let mut surface = self.run(&plan, &residual_table, y, 16_000, |i, value| {
            inverse(frames.centres[i] + frames.spreads[i] * value)
        })?;
        if self.settings.kernel.is_none() && self.settings.length_scale.is_none() {
            surface.report.kernel =
                "gaussian of the inputs + gaussian of the mean and its spread".into();
        }
        surface.report.mean_stage = Some(mean.describe());
        surface.report.total_weight = table.totals.weight;
        Ok(surface)
    }

    /// The kernel that is set, on the inputs; or else one on what the first stage adds, plus one on
    /// everything.
    fn residual_kernels(
        &self,
        sample: &Sample,
        given: &Sample,
    ) -> Result<(Vec<Kernel>, Vec<&'static str>)> {
        let (d, all) = (given.x.cols(), sample.x.cols());
        if self.settings.kernel.is_some() || self.settings.length_scale.is_some() || d == all {
            let on_inputs = |kernel: Kernel| {
                if d == all { Ok(kernel) } else { kernel.on_columns(Vec::from_iter(0..d)) }
            };
            let kernels =
                isotropic_candidates(self.settings, given, &[1.5, 0.5])?.into_iter().map(on_inputs);
            return Ok((kernels.collect::<Result<_>>()?, vec!["mean"]));
        }
        // A row's left-out centre differs from the fit at its inputs by a multiple of its own target. To
        // keep that out of reach, the centre is seen only coarsely, and never jointly with the inputs.
        let (x, weights) = (&given.x, &sample.weights);
        let scaling =
            Scaling::unskewed(x, weights).unwrap_or_else(|| Scaling::new(x, weights, false));
        let of_inputs =
            scaling.isotropic(KernelFamily::Gaussian, 0.8)?.on_columns(Vec::from_iter(0..d))?;
        let scale = |c: usize| {
            ((all - d) as f64).sqrt() * robust::moments(&sample.x.column(c), weights).1.max(0.5)
        };
        let of_frames = Kernel::gaussian((d..all).map(scale).collect::<Vec<_>>())?
            .on_columns(Vec::from_iter(d..all))?;
        Ok((vec![(of_inputs + of_frames).scaled(0.5)?], vec!["mean", "length_scale"]))
    }
}
