//! Fitting a location model, with honest centres and spreads for the training rows.

use vvrkhs_kernels::internal::{check, robust, stats};
use vvrkhs_kernels::{Context, Error, FeatureMap, Matrix, Result};

use super::local::Local;
use super::model::{Location, LocationScale, Spread};
use crate::defaults::location::{FOLDS, MOST_EXACT, NEIGHBOURS, PATH, RANK};
use crate::evidence::Learned;
use crate::exact::{Backend, LeftOut, Network, System};
use crate::ridge::MultiTaskRidge;
use crate::rows::{Observations, Sample, TrainingSet};
use crate::select::mean_kernel::{Selection, select};
use crate::select::path::{Walk, search};
use crate::select::{Folds, KernelSearch, Validation};
use crate::settings::{KernelChoice, Route};

/// Whatever is not set is tuned.
#[derive(Debug, Clone, Copy)]
pub struct LocationSettings<'a> {
    pub search: KernelSearch<'a>,
    pub lambda: Option<f64>,
    pub rank: Option<usize>,
    pub neighbours: Option<usize>,
    /// Whether skewed inputs and targets may be warped.
    pub warp: bool,
    /// How the training rows are held out.
    pub validation: Validation,
}

struct Fitter<'a> {
    settings: &'a LocationSettings<'a>,
    rows: &'a TrainingSet<'a>,
    sample: &'a Sample,
    selection: Selection,
    seed: u64,
    context: &'a Context<'a>,
}

impl LocationSettings<'_> {
    /// The model, and what it says of each of the sample's rows when that is left out.
    pub fn fit(
        &self,
        rows: &TrainingSet<'_>,
        context: &Context<'_>,
    ) -> Result<(Location, LocationScale)> {
        self.lambda.map(|lambda| check::positive("the mean's lambda", lambda)).transpose()?;
        self.rank.map(|rank| check::count("the mean's rank", rank, 1, 32_768)).transpose()?;
        self.neighbours
            .map(|count| check::count("the number of neighbours", count, 0, 1000))
            .transpose()?;
        if matches!(self.search.choice, Some(KernelChoice::Operator(_))) {
            return Err(Error::Unsupported("the mean takes a scalar kernel".into()));
        }
        let (sample, seed) = (&rows.sample, self.search.seed);
        let selection = select(&self.search, self.warp, sample, context)?;
        let mut fitter = Fitter { settings: self, rows, sample, selection, seed, context };
        let affordable = (context.capacity() / 10.0).sqrt() as usize;
        let rank = self.rank.unwrap_or(MOST_EXACT.min(affordable).max(16));
        let distinct = Observations::of_target(sample, &fitter.selection.y).points.rows();
        let (mean, mut estimates) =
            if rows.whole && distinct <= rank { fitter.exact()? } else { fitter.low_rank(rank)? };
        mean.add_trend(sample.x.view(), &mut estimates);
        Ok((mean, estimates))
    }
}

/// The α of least leave-one-out error, with the rows' residuals there.
fn best_alpha(system: &System<'_>, weights: &[f64], path: &[f64]) -> Result<(f64, LeftOut)> {
    search(path, Walk::GoldenSection, |step| {
        let left_out = system.leave_out(path[step], false)?;
        let squares: Vec<f64> =
            left_out.residuals.iter().map(|residual| residual * residual).collect();
        Ok((stats::mean(&squares, weights), left_out))
    })
}

impl Fitter<'_> {
    fn alpha(&self, learned: &Learned) -> f64 {
        self.settings.lambda.map_or(learned.noise[0], |lambda| lambda * self.rows.weight)
    }

    fn mean(
        &self,
        map: FeatureMap,
        coefficients: Matrix,
        intercept: f64,
        spread: Spread,
    ) -> Location {
        Location {
            target: self.selection.target,
            trend: self.selection.trend.clone(),
            map,
            coefficients,
            intercept,
            spread,
        }
    }

    fn leave_out(&self, learned: &Learned, observations: &Observations) -> Result<LeftOut> {
        let network = Network::scalar(&learned.kernel);
        let mut left_out =
            System::new(&network, observations, Backend::Cholesky, true, self.context)?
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

    /// Winsorises the targets whose residuals are outliers, which would bend a least-squares fit, and says
    /// whether there were any.
    fn winsorise(&mut self, left_out: &LeftOut) -> bool {
        let spread = |i: usize| (1.0 + left_out.variances[i].max(0.0)).sqrt();
        let scaled: Vec<f64> = left_out
            .residuals
            .iter()
            .enumerate()
            .map(|(i, residual)| residual / spread(i))
            .collect();
        let fences = |reach| robust::fences(&scaled, &self.sample.weights, reach);
        let ([low, high], [near_low, near_high]) = (fences(4.0), fences(1.0));
        let outliers: Vec<usize> =
            (0..scaled.len()).filter(|&i| !(low..=high).contains(&scaled[i])).collect();
        outliers.iter().for_each(|&i| {
            self.selection.y[i] -= (scaled[i] - scaled[i].clamp(near_low, near_high)) * spread(i)
        });
        !outliers.is_empty()
    }

    fn exact(&mut self) -> Result<(Location, LocationScale)> {
        let mut observations = Observations::of_target(self.sample, &self.selection.y);
        self.context.reserve(
            "the mean's exact fit",
            Backend::Cholesky.memory(observations.points.rows()),
        )?;
        let mut left_out = self.leave_out(&self.selection.learned, &observations)?;
        for _ in 0..3 {
            if !self.winsorise(&left_out) {
                break;
            }
            observations = Observations::of_target(self.sample, &self.selection.y);
            self.selection.learned =
                self.selection.evidence(self.seed).learn(&observations, self.context)?;
            left_out = self.leave_out(&self.selection.learned, &observations)?;
        }
        if (10..12 * self.selection.learned.parameters.len()).contains(&self.sample.rows()) {
            self.relearn_out_of_fold(&observations, &mut left_out)?;
        }
        let (kernel, alpha) = (&self.selection.learned.kernel, self.alpha(&self.selection.learned));
        self.leave_relatives_out(Backend::Cholesky, alpha, &mut left_out)?;
        let network = Network::scalar(kernel);
        let solution = System::new(&network, &observations, Backend::Cholesky, true, self.context)?
            .solve(alpha, self.context)?;
        let unit = self.rows.unit;
        let spread = Spread::Posterior {
            weights: observations.weight.mapped(|_, _, weight| weight / unit),
            alpha: alpha / unit,
        };
        let mean = self.mean(
            FeatureMap::sections(kernel, observations.points)?,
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
        Ok((mean, LocationScale::of_posterior(centres, &left_out.variances)))
    }

    /// With few rows for each length scale, the scales too have to be learned without the row, or its
    /// residual is too small.
    fn relearn_out_of_fold(
        &self,
        observations: &Observations,
        left_out: &mut LeftOut,
    ) -> Result<()> {
        let folds = Folds::new(Validation::KFold(FOLDS), self.sample, self.seed)?;
        let by_fold = folds.map(0.0, self.context, |_, split| {
            let y: Vec<f64> = split.train.iter().map(|&i| self.selection.y[i]).collect();
            let kept = Observations::of_target(&self.sample.select(&split.train), &y);
            self.leave_out(
                &self.selection.evidence(self.seed).learn(&kept, self.context)?,
                observations,
            )
        })?;
        // Spreads stay those of the final kernel, which is the one that predicts.
        for (split, relearned) in folds.splits().iter().zip(by_fold) {
            split.test.iter().for_each(|&i| left_out.residuals[i] = relearned.residuals[i]);
        }
        Ok(())
    }

    /// Where rows have relatives, in a group or in time, replaces each row's residual by the one it has
    /// without them. Where the backend is exact, so too its variance.
    fn leave_relatives_out(
        &self,
        backend: Backend,
        alpha: f64,
        left_out: &mut LeftOut,
    ) -> Result<()> {
        let validation = match self.settings.validation {
            Validation::Grouped(count) => Validation::Grouped(count.max(FOLDS)),
            other if other.separates_relatives() => other,
            _ => return Ok(()),
        };
        let (network, y) = (Network::scalar(&self.selection.learned.kernel), &self.selection.y);
        let folds = Folds::new(validation, self.sample, self.seed)?;
        let by_fold = folds.map(self.context.capacity(), self.context, |_, split| {
            let targets: Vec<f64> = split.train.iter().map(|&i| y[i]).collect();
            let observations = Observations::of_target(&self.sample.select(&split.train), &targets);
            let system = System::new(&network, &observations, backend, true, self.context)?;
            let x = self.sample.x.select_rows(&split.test);
            let variances = match backend {
                Backend::Cholesky => {
                    system.variance(alpha, x.view())?.mapped(|_, _, v| v * observations.unit)
                }
                _ => Matrix::default(),
            };
            Ok((system.predict(&network, &observations, alpha, &x, self.context)?, variances))
        })?;
        for (split, (fitted, variances)) in folds.splits().iter().zip(by_fold) {
            for (&i, fitted) in split.test.iter().zip(fitted.as_slice()) {
                left_out.residuals[i] = y[i] - fitted;
            }
            for (&i, &variance) in split.test.iter().zip(variances.as_slice()) {
                left_out.variances[i] = variance;
            }
        }
        Ok(())
    }

    /// The ridge on centres, and the residuals that the sample's rows have without themselves.
    fn on_centres(&mut self, rank: usize) -> Result<(Location, Vec<f64>)> {
        let (kernel, rows) = (self.selection.learned.kernel.clone(), self.sample.rows());
        let thin = Backend::Thin { rank: self.settings.rank.unwrap_or(rank.min(RANK)) };
        if !self.rows.whole || thin.memory(rows) > self.context.capacity() {
            return self.on_all_rows(rank);
        }
        let (network, observations) =
            (Network::scalar(&kernel), Observations::of_target(self.sample, &self.selection.y));
        let guess = self.alpha(&self.selection.learned);
        let path = if self.settings.lambda.is_some() { vec![guess] } else { PATH.times(guess) };
        let system = System::new(&network, &observations, thin, true, self.context)?;
        let (mut alpha, mut left_out) = best_alpha(&system, &self.sample.weights, &path)?;
        let winsorised = self
            .winsorise(&left_out)
            .then(|| Observations::of_target(self.sample, &self.selection.y));
        let system = match &winsorised {
            Some(winsorised) => {
                let system = system.with_targets(winsorised);
                (alpha, left_out) = best_alpha(&system, &self.sample.weights, &path)?;
                system
            }
            None => system,
        };
        let solution = system.solve(alpha, self.context)?;
        drop(system);
        self.leave_relatives_out(thin, alpha, &mut left_out)?;
        let used: Vec<usize> = (0..observations.points.rows())
            .filter(|&i| solution.coefficients[(i, 0)] != 0.0)
            .collect();
        let map = FeatureMap::sections(&kernel, observations.points.select_rows(&used))?;
        let coefficients = solution.coefficients.select_rows(&used);
        Ok((
            self.mean(map, coefficients, solution.intercept[0], Spread::Constant),
            left_out.residuals,
        ))
    }

    /// Past the sample the ridge goes through the shards. With so many rows to a centre, a row's
    /// own influence is too small to matter.
    fn on_all_rows(&self, rank: usize) -> Result<(Location, Vec<f64>)> {
        let Selection { target, y, trend, learned, .. } = &self.selection;
        let lambda = self.alpha(learned) / self.rows.weight;
        let ridge = MultiTaskRidge::new()
            .kernel(learned.kernel.clone())
            .lambda(lambda)
            .route(Route::Nystrom)
            .rank(rank)
            .seed(self.seed);
        let model = match trend {
            None => ridge.fit_rows(
                self.rows,
                Some((*target, robust::fences(y, &self.sample.weights, 4.0))),
                self.context,
            )?,
            Some(_) => ridge.fit_with(self.sample.with_target(y.clone()).data(), self.context)?,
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

    fn low_rank(&mut self, rank: usize) -> Result<(Location, LocationScale)> {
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
            return Ok((mean, LocationScale::of_posterior(centres, &vec![0.0; sample.rows()])));
        }
        let unit = robust::moments(&residuals, &sample.weights).1;
        let scaled: Vec<f64> =
            robust::clipped(&residuals, robust::fences(&residuals, &sample.weights, 3.0))
                .iter()
                .map(|r| r / unit)
                .collect();
        let observations = Observations::of_target(sample, &scaled);
        let local = Local::learn(
            &observations,
            &selection.scaling,
            selection.learned.length_scales.clone(),
            neighbours,
            self.seed,
            self.context,
        )?;
        self.context.step("consulting neighbours", 0, None)?;
        let corrections = local.correct(&sample.x, Some(&|i| observations.without_row(i)));
        Ok((
            Location { spread: Spread::Neighbours { local, unit }, ..mean },
            LocationScale::corrected(&centres, &corrections, unit),
        ))
    }
}
