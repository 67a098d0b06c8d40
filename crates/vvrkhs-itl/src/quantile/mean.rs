//! The first stage: a centre and a spread for every input, and honest ones for the training rows.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{check, linalg, parallel, robust};
use vvrkhs_kernels::{Context, Error, FeatureMap, Kernel, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::{
    Backend, Learned, LeftOut, Network, Observations, Sample, System, TargetMap, scalar_path,
};
use vvrkhs_solvers::{KernelChoice, MultiTaskRidge, Route};

use super::MeanStage;
use super::local::{Correction, Local};
use super::selection::{Selection, along, observe, select};
use crate::plan::{Table, falling};

/// By default: the most distinct inputs of an exact fit, and the number of centres past that.
const MOST_EXACT: usize = 1500;
const LOW_RANK: usize = 1000;
const NEIGHBOURS: usize = 32;
const FOLDS: usize = 6;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Spread {
    Constant,
    /// From the ridge's posterior, given the weight at each centre and nλ, both in observations.
    Posterior {
        weights: Matrix,
        alpha: f64,
    },
    /// From the nearest rows, whose residuals were divided by `unit`.
    Neighbours {
        local: Local,
        unit: f64,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Mean {
    pub(super) target: TargetMap,
    trend: Option<Vec<f64>>,
    map: FeatureMap,
    coefficients: Matrix,
    intercept: f64,
    spread: Spread,
}

/// For each row, in the mapped target's units: the centre, the spread, and the inputs that they add
/// to the second stage.
pub(super) struct Frames {
    pub(super) centres: Vec<f64>,
    pub(super) spreads: Vec<f64>,
    pub(super) extras: Matrix,
}

impl Frames {
    fn new(centres: Vec<f64>, spreads: Vec<f64>) -> Self {
        let extras =
            Matrix::from_fn(
                centres.len(),
                2,
                |i, k| if k == 0 { centres[i] } else { spreads[i].ln() },
            );
        Self { centres, spreads, extras }
    }

    fn of_posterior(centres: Vec<f64>, variances: &[f64]) -> Self {
        Self::new(
            centres,
            variances.iter().map(|variance| (1.0 + variance.max(0.0)).sqrt()).collect(),
        )
    }

    fn corrected(centres: &[f64], corrections: &[Correction], unit: f64) -> Self {
        let centres =
            centres.iter().zip(corrections).map(|(centre, c)| centre + unit * c.shift).collect();
        let frames =
            Self::new(centres, corrections.iter().map(|c| c.spread * c.roughness).collect());
        let more = Matrix::from_fn(corrections.len(), 2, |i, k| {
            if k == 0 { corrections[i].roughness.ln() } else { corrections[i].shift.asinh() }
        });
        Self { extras: linalg::beside(&frames.extras, &more), ..frames }
    }
}

fn network(kernel: &Kernel) -> Network {
    Network { kernel: kernel.clone().into(), noise: vec![1.0], intercept: true }
}

struct Fitter<'a> {
    settings: &'a MeanStage,
    table: &'a Table<'a>,
    sample: &'a Sample,
    selection: Selection,
    seed: u64,
    context: &'a Context<'a>,
}

impl Mean {
    /// Fits the mean, and returns the frames that the sample's rows get when each is left out.
    pub(super) fn fit(
        settings: &MeanStage,
        table: &Table<'_>,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<(Self, Frames)> {
        settings.lambda.map(|lambda| check::positive("the mean's lambda", lambda)).transpose()?;
        settings.rank.map(|rank| check::count("the mean's rank", rank, 1, 32_768)).transpose()?;
        settings
            .neighbours
            .map(|count| check::count("the number of neighbours", count, 0, 1000))
            .transpose()?;
        if matches!(settings.kernel, Some(KernelChoice::Operator(_))) {
            return Err(Error::Unsupported("the mean takes a scalar kernel".into()));
        }
        let selection = select(settings, &table.sample, seed, context)?;
        let mut fitter =
            Fitter { settings, table, sample: &table.sample, selection, seed, context };
        let affordable = (context.capacity() / 10.0).sqrt() as usize;
        let rank = settings.rank.unwrap_or(MOST_EXACT.min(affordable).max(16));
        let distinct = observe(fitter.sample, &fitter.selection.y).points.rows();
        let (mean, mut frames) = if table.whole && distinct <= rank {
            fitter.exact()?
        } else {
            fitter.low_rank(rank)?
        };
        mean.add_trend(table.sample.x.view(), &mut frames);
        Ok((mean, frames))
    }

    fn add_trend(&self, x: MatrixView<'_>, frames: &mut Frames) {
        let Some(trend) = &self.trend else { return };
        frames
            .centres
            .iter_mut()
            .enumerate()
            .for_each(|(i, centre)| *centre += along(trend, x.copy_rows(i..i + 1).as_slice()));
    }

    fn global(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        self.map.check_inputs(x)?;
        Ok(self
            .map
            .prepare()?
            .apply(x, &self.coefficients)
            .as_slice()
            .iter()
            .map(|value| value + self.intercept)
            .collect())
    }

    pub(super) fn frames(&self, x: MatrixView<'_>) -> Result<Frames> {
        let centres = self.global(x)?;
        let mut frames = match &self.spread {
            Spread::Constant => Frames::of_posterior(centres, &vec![0.0; x.rows()]),
            Spread::Posterior { weights, alpha } => {
                let seen = Observations::of_weights(
                    self.map.centres().cloned().unwrap_or_default(),
                    weights.clone(),
                );
                let network = network(self.map.kernel());
                let variances =
                    System::new(&network, &seen, Backend::Cholesky, true, &Context::new())?
                        .variance(*alpha, x)?;
                Frames::of_posterior(centres, variances.as_slice())
            }
            Spread::Neighbours { local, unit } => {
                Frames::corrected(&centres, &local.correct(&x.to_matrix(), None), *unit)
            }
        };
        self.add_trend(x, &mut frames);
        check::computed("the prediction", frames.extras.as_slice())?;
        Ok(frames)
    }

    pub(super) fn columns(&self) -> usize {
        self.map.columns()
    }

    pub(super) fn kernel(&self) -> &Kernel {
        self.map.kernel()
    }

    pub(super) fn describe(&self) -> String {
        let parts = [
            Some(format!(
                "ridge on {} centres with {}",
                self.coefficients.rows(),
                self.map.kernel()
            )),
            self.target.warp.map(|_| "of the warped target".into()),
            self.trend.as_ref().map(|_| "after a linear trend".into()),
            if let Spread::Neighbours { local, .. } = &self.spread {
                Some(format!("corrected by {} neighbours", local.neighbours))
            } else {
                None
            },
        ];
        parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
    }

    pub(super) fn validate(&self) -> Result<()> {
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        same(
            "the number of the mean's coefficients",
            self.coefficients.rows(),
            self.map.prepare()?.count(),
        )?;
        same("the number of means", self.coefficients.cols(), 1)?;
        self.trend
            .iter()
            .try_for_each(|trend| same("the size of the trend", trend.len(), self.columns() + 1))?;
        match &self.spread {
            Spread::Constant => {}
            Spread::Neighbours { local, .. } => local.validate(self.columns())?,
            Spread::Posterior { weights, alpha } => {
                check::positive("the mean's penalty", *alpha)?;
                same("the number of weighted tasks", weights.cols(), 1)?;
                same(
                    "the number of weights",
                    weights.rows(),
                    self.map.centres().map_or(0, Matrix::rows).max(1),
                )?;
            }
        }
        self.target.validate()
    }
}

impl Fitter<'_> {
    fn alpha(&self, learned: &Learned) -> f64 {
        self.settings.lambda.map_or(learned.noise[0], |lambda| lambda * self.table.totals.weight)
    }

    fn mean(&self, map: FeatureMap, coefficients: Matrix, intercept: f64, spread: Spread) -> Mean {
        Mean {
            target: self.selection.target,
            trend: self.selection.trend.clone(),
            map,
            coefficients,
            intercept,
            spread,
        }
    }

    fn leave_out(&self, learned: &Learned, seen: &Observations) -> Result<LeftOut> {
        let network = network(&learned.kernel);
        let mut left_out = System::new(&network, seen, Backend::Cholesky, true, self.context)?
            .leave_out(self.alpha(learned), false)?;
        // A single row leaves nothing to predict it from.
        left_out
            .residuals
            .iter_mut()
            .chain(&mut left_out.variances)
            .filter(|value| !value.is_finite())
            .for_each(|value| *value = 0.0);
        Ok(left_out)
    }

    /// Draws in the targets whose residuals are wild, which would bend a least-squares fit, and says
    /// whether there were any.
    fn tame(&mut self, left_out: &LeftOut) -> bool {
        let spread = |i: usize| (1.0 + left_out.variances[i].max(0.0)).sqrt();
        let scaled: Vec<f64> = left_out
            .residuals
            .iter()
            .enumerate()
            .map(|(i, residual)| residual / spread(i))
            .collect();
        let fences = |reach| robust::fences(&scaled, &self.sample.weights, reach);
        let ([low, high], [near_low, near_high]) = (fences(4.0), fences(1.0));
        let wild: Vec<usize> =
            (0..scaled.len()).filter(|&i| !(low..=high).contains(&scaled[i])).collect();
        wild.iter().for_each(|&i| {
            self.selection.y[i] -= (scaled[i] - scaled[i].clamp(near_low, near_high)) * spread(i)
        });
        !wild.is_empty()
    }

    fn exact(&mut self) -> Result<(Mean, Frames)> {
        let mut seen = observe(self.sample, &self.selection.y);
        self.context
            .reserve("the mean's exact fit", Backend::Cholesky.memory(seen.points.rows()))?;
        let mut left_out = self.leave_out(&self.selection.learned, &seen)?;
        for _ in 0..3 {
            if !self.tame(&left_out) {
                break;
            }
            seen = observe(self.sample, &self.selection.y);
            self.selection.learned =
                self.selection.evidence(self.seed).learn(&seen, self.context)?;
            left_out = self.leave_out(&self.selection.learned, &seen)?;
        }
        if (10..12 * self.selection.learned.parameters.len()).contains(&self.sample.rows()) {
            self.relearn_out_of_fold(&seen, &mut left_out)?;
        }
        let (kernel, alpha) = (&self.selection.learned.kernel, self.alpha(&self.selection.learned));
        self.leave_groups_out(Backend::Cholesky, alpha, &mut left_out)?;
        let network = network(kernel);
        let solution = System::new(&network, &seen, Backend::Cholesky, true, self.context)?
            .solve(alpha, self.context)?;
        let unit = self.table.unit;
        let spread = Spread::Posterior {
            weights: seen.weight.mapped(|_, _, weight| weight / unit),
            alpha: alpha / unit,
        };
        let mean = self.mean(
            FeatureMap::sections(kernel, seen.points)?,
            solution.coefficients,
            solution.intercept[0],
            spread,
        );
        let centres = self
            .selection
            .y
            .iter()
            .zip(&left_out.residuals)
            .map(|(y, residual)| y - residual)
            .collect();
        Ok((mean, Frames::of_posterior(centres, &left_out.variances)))
    }

    /// With few rows for each length scale, the scales too have to be learned without the row, or its
    /// residual is too small.
    fn relearn_out_of_fold(&self, seen: &Observations, left_out: &mut LeftOut) -> Result<()> {
        let fold_of = Sample { groups: None, ..self.sample.clone() }.folds(FOLDS, self.seed);
        let found = parallel::try_map(FOLDS, |fold| {
            let kept: Vec<usize> = (0..fold_of.len()).filter(|&i| fold_of[i] != fold).collect();
            let y: Vec<f64> = kept.iter().map(|&i| self.selection.y[i]).collect();
            let learned = self
                .selection
                .evidence(self.seed)
                .learn(&observe(&self.sample.select(&kept), &y), self.context)?;
            self.leave_out(&learned, seen)
        })?;
        // Spreads stay those of the final kernel, which is the one that predicts.
        fold_of
            .iter()
            .enumerate()
            .for_each(|(i, &fold)| left_out.residuals[i] = found[fold].residuals[i]);
        Ok(())
    }

    /// With groups, replaces each row's residual by the one it has without its whole group. Where the
    /// backend is exact, so too its variance.
    fn leave_groups_out(&self, backend: Backend, alpha: f64, left_out: &mut LeftOut) -> Result<()> {
        let Some(groups) = &self.sample.groups else { return Ok(()) };
        if groups.iter().all(|&group| group == groups[0]) {
            return Ok(());
        }
        let (network, y) = (network(&self.selection.learned.kernel), &self.selection.y);
        let fold_of = self.sample.folds(FOLDS, self.seed);
        for fold in 0..=fold_of.iter().copied().max().unwrap_or(0) {
            let (held, kept): (Vec<usize>, Vec<usize>) =
                (0..y.len()).partition(|&i| fold_of[i] == fold);
            let seen =
                observe(&self.sample.select(&kept), &Vec::from_iter(kept.iter().map(|&i| y[i])));
            let (system, x) = (
                System::new(&network, &seen, backend, true, self.context)?,
                self.sample.x.select_rows(&held),
            );
            let fitted = system.predict(&network, &seen, alpha, &x, self.context)?.into_vec();
            held.iter().zip(fitted).for_each(|(&i, fitted)| left_out.residuals[i] = y[i] - fitted);
            if backend == Backend::Cholesky {
                let variances = system.variance(alpha, x.view())?.into_vec();
                held.iter()
                    .zip(variances)
                    .for_each(|(&i, variance)| left_out.variances[i] = variance * seen.unit);
            }
        }
        Ok(())
    }

    /// The ridge on centres, and the residuals that the sample's rows have without themselves.
    fn on_centres(&mut self, rank: usize) -> Result<(Mean, Vec<f64>)> {
        let (kernel, rows) = (self.selection.learned.kernel.clone(), self.sample.rows());
        let thin = Backend::Thin { rank: self.settings.rank.unwrap_or(rank.min(LOW_RANK)) };
        if !self.table.whole || thin.memory(rows) > self.context.capacity() {
            return self.on_all_rows(rank);
        }
        let (network, seen) = (network(&kernel), observe(self.sample, &self.selection.y));
        let guess = self.alpha(&self.selection.learned);
        let path = if self.settings.lambda.is_some() {
            vec![guess]
        } else {
            falling(10.0 * guess, 3.0, 10)
        };
        let system = System::new(&network, &seen, thin, true, self.context)?;
        let (mut alpha, mut left_out) = scalar_path(&system, &self.sample.weights, &path)?;
        let tamed = self.tame(&left_out).then(|| observe(self.sample, &self.selection.y));
        let system = match &tamed {
            Some(tamed) => {
                let system = system.with_targets(tamed);
                (alpha, left_out) = scalar_path(&system, &self.sample.weights, &path)?;
                system
            }
            None => system,
        };
        let solution = system.solve(alpha, self.context)?;
        drop(system);
        self.leave_groups_out(thin, alpha, &mut left_out)?;
        let used: Vec<usize> =
            (0..seen.points.rows()).filter(|&i| solution.coefficients[(i, 0)] != 0.0).collect();
        let map = FeatureMap::sections(&kernel, seen.points.select_rows(&used))?;
        let coefficients = solution.coefficients.select_rows(&used);
        Ok((
            self.mean(map, coefficients, solution.intercept[0], Spread::Constant),
            left_out.residuals,
        ))
    }

    /// Past the sample the ridge goes through the shards. With so many rows to a centre, a row's
    /// own influence is too small to matter.
    fn on_all_rows(&self, rank: usize) -> Result<(Mean, Vec<f64>)> {
        let Selection { target, y, trend, learned, .. } = &self.selection;
        let lambda = self.alpha(learned) / self.table.totals.weight;
        let ridge = MultiTaskRidge::new()
            .kernel(learned.kernel.clone())
            .lambda(lambda)
            .route(Route::Nystrom)
            .rank(rank)
            .seed(self.seed);
        let model = match trend {
            None => ridge.fit_mapped(
                self.table.source,
                (*target, robust::fences(y, &self.sample.weights, 4.0)),
                self.context,
            )?,
            Some(_) => ridge.fit_with(
                Sample { y: Matrix::from_column(y.clone()), ..self.sample.clone() }.data(),
                self.context,
            )?,
        };
        let (map, coefficients) =
            model.features().ok_or(Error::Numerical("the mean has no features".into()))?;
        let mean =
            self.mean(map.clone(), coefficients.clone(), model.intercept()[0], Spread::Constant);
        let residuals = y
            .iter()
            .zip(mean.global(self.sample.x.view())?)
            .map(|(y, fitted)| y - fitted)
            .collect();
        Ok((mean, residuals))
    }

    fn low_rank(&mut self, rank: usize) -> Result<(Mean, Frames)> {
        let (mean, residuals) = self.on_centres(rank)?;
        let (sample, selection) = (self.sample, &self.selection);
        let centres: Vec<f64> =
            selection.y.iter().zip(&residuals).map(|(y, residual)| y - residual).collect();
        // A row's nearest are those of its own group, which a new group will not have.
        let neighbours = self.settings.neighbours.unwrap_or(if sample.groups.is_some() {
            0
        } else {
            NEIGHBOURS
        });
        if neighbours == 0 || selection.scaling.dimension() == 0 {
            return Ok((mean, Frames::of_posterior(centres, &vec![0.0; sample.rows()])));
        }
        let unit = robust::moments(&residuals, &sample.weights).1;
        let scaled: Vec<f64> =
            robust::clipped(&residuals, robust::fences(&residuals, &sample.weights, 3.0))
                .iter()
                .map(|r| r / unit)
                .collect();
        let seen = observe(sample, &scaled);
        let local = Local::learn(
            &seen,
            &selection.scaling,
            selection.learned.length_scales.clone(),
            neighbours,
            self.seed,
            self.context,
        )?;
        self.context.step("consulting neighbours", 0, None)?;
        let corrections = local.correct(&sample.x, Some(&|i| seen.without_row(i)));
        Ok((
            Mean { spread: Spread::Neighbours { local, unit }, ..mean },
            Frames::corrected(&centres, &corrections, unit),
        ))
    }
}
