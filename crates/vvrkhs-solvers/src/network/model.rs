//! A fitted network, and the Gaussian process that it is the posterior mean of.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{Lazy, PreparedFeatures, all_cells, check, linalg, parallel};
use vvrkhs_kernels::{Context, Error, FeatureMap, GramOperator, Matrix, MatrixView, Result};

use super::exact::{Backend, Factors, System};
use super::low_rank::{Regression, Sums};
use super::problem::Network;
use crate::optimise::conjugate::Convergence;
use crate::rows::Observations;

/// The largest system that variances are exact for. A subset drawn with seed 0 stands for a larger one. Saved models'
/// answers depend on both numbers, so neither may be tuned.
const MOST_SUPPORT: usize = 6000;

#[derive(Debug, Clone)]
pub(crate) enum Function {
    /// Σᵢ K(·, centreᵢ)cᵢ.
    Expansion { centres: Matrix, coefficients: Matrix },
    /// One column for each task, or a single one for the features of cells.
    Features { map: FeatureMap, coefficients: Matrix },
}

/// What variances are conditioned on.
#[derive(Debug, Clone)]
pub(crate) struct Support {
    /// By default the function's centres.
    pub(crate) points: Option<Matrix>,
    /// Each task's weight at each point.
    pub(crate) weights: Matrix,
    /// The number of independent observations that the points stand for.
    pub(crate) observations: f64,
}

/// The sufficient statistics of the rows so far.
#[derive(Debug, Clone)]
pub(crate) struct Updatable {
    pub(crate) regression: Regression,
    pub(crate) sums: Sums,
}

#[derive(Debug)]
pub(crate) struct NetworkModel {
    pub(crate) network: Network,
    /// α = nλ.
    pub(crate) alpha: f64,
    pub(crate) function: Function,
    pub(crate) intercept: Vec<f64>,
    pub(crate) support: Support,
    /// Where ρ and the weight are 1.
    pub(crate) noise_variance: f64,
    pub(crate) updatable: Option<Updatable>,
    pub(crate) caches: Caches,
}

#[derive(Debug, Default)]
pub(crate) struct Caches {
    gram: Lazy<GramOperator>,
    features: Lazy<PreparedFeatures>,
    system: Lazy<(Observations, Factors)>,
}

/// What every route hands back.
pub(crate) struct Solved {
    pub(crate) model: NetworkModel,
    pub(crate) penalised_squares: f64,
    pub(crate) norm: f64,
    pub(crate) jitter: f64,
    pub(crate) convergence: Convergence,
    pub(crate) rank: Option<usize>,
}

impl NetworkModel {
    /// The mean weight of an observation, which a new one is taken to have.
    pub(super) fn unit_weight(&self) -> f64 {
        self.support.weights.as_slice().iter().sum::<f64>() / self.support.observations
    }

    /// There are some once the model is [validated](Self::validate).
    pub(crate) fn support_points(&self) -> Option<&Matrix> {
        match &self.function {
            Function::Expansion { centres, .. } => self.support.points.as_ref().or(Some(centres)),
            Function::Features { .. } => self.support.points.as_ref(),
        }
    }

    /// Checks the parts of a stored model against each other.
    pub(crate) fn validate(&self) -> Result<()> {
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        let m = self.network.kernel.tasks();
        let points = self
            .support_points()
            .ok_or(Error::Unsupported("the model has no support points".into()))?;
        same("the number of noise levels", self.network.noise.len(), m)?;
        same("the number of intercepts", self.intercept.len(), m)?;
        same("the number of support weights", self.support.weights.rows(), points.rows())?;
        same("the number of weighted tasks", self.support.weights.cols(), m)?;
        self.network
            .noise
            .iter()
            .try_for_each(|&v| check::positive("a noise level", v).map(drop))?;
        let (coefficients, count, columns, outputs) = match &self.function {
            Function::Expansion { centres, coefficients } => {
                (coefficients, centres.rows(), centres.cols(), coefficients.cols())
            }
            Function::Features { map, coefficients } => {
                let columns = map.columns().saturating_sub(map.tasks().iter().count());
                (
                    coefficients,
                    map.prepare()?.count(),
                    columns,
                    coefficients.cols() * map.tasks().unwrap_or(1),
                )
            }
        };
        same("the number of coefficients", coefficients.rows(), count)?;
        same("the number of outputs", outputs, m)?;
        same("the number of columns", columns, points.cols())?;
        self.updatable.iter().try_for_each(|kept| kept.regression.validate(&kept.sums, m))
    }

    pub(crate) fn means(&self, x: MatrixView<'_>) -> Result<Matrix> {
        let tasks = self.intercept.len();
        let mut values = match &self.function {
            Function::Expansion { centres, coefficients } => self
                .caches
                .gram
                .get(|| self.network.kernel.gram(centres))?
                .apply_at(x, coefficients)?,
            Function::Features { map, coefficients } if map.tasks().is_none() => {
                self.caches.features.get(|| map.prepare())?.apply(x, coefficients)
            }
            Function::Features { map, coefficients } => {
                let features = self.caches.features.get(|| map.prepare())?;
                let of_block = |rows| {
                    features
                        .apply(all_cells(&x.copy_rows(rows), tasks).view(), coefficients)
                        .into_vec()
                };
                Matrix::new(
                    x.rows(),
                    tasks,
                    parallel::blocks(x.rows(), 1024).flat_map(of_block).collect(),
                )?
            }
        };
        values.update(|_, j, value| value + self.intercept[j]);
        Ok(values)
    }

    /// The standard deviation of each task's noise.
    pub(crate) fn noise_deviations(&self) -> Vec<f64> {
        let variance = self.noise_variance / self.unit_weight();
        self.network.noise.iter().map(|noise| (noise * variance).sqrt()).collect()
    }

    /// The standard deviations of new observations.
    pub(crate) fn deviations(&self, x: MatrixView<'_>) -> Result<Matrix> {
        let (noise, unit) = (&self.network.noise, self.unit_weight());
        let variances = self.with_system(|system, kept| system.variance(self.alpha, kept, x))?;
        Ok(variances.mapped(|_, j, v| (self.noise_variance * (v + noise[j] / unit)).sqrt()))
    }

    /// The function's posterior covariances, with the tasks of one row together.
    pub(crate) fn function_covariances(&self, x: &Matrix) -> Result<Matrix> {
        let mut found = self.with_system(|system, kept| system.covariances(self.alpha, kept, x))?;
        linalg::scale(found.as_mut_slice(), self.noise_variance);
        Ok(found)
    }

    fn with_system(
        &self,
        work: impl FnOnce(&System<'_>, &Factors) -> Result<Matrix>,
    ) -> Result<Matrix> {
        let (observations, factors) = self.caches.system.get(|| Ok(self.observations()))?;
        work(
            &System::new(&self.network, observations, Backend::Cholesky, true, &Context::new())?,
            factors,
        )
    }

    /// The training rows, or a subset that stands for them, and room for their factors.
    fn observations(&self) -> (Observations, Factors) {
        let network = &self.network;
        let mut observations = Observations::of_weights(
            self.support_points().cloned().unwrap_or_default(),
            self.support.weights.clone(),
        );
        let size: usize =
            System::sizes(network, &observations, true).into_iter().max().unwrap_or(0);
        if size > MOST_SUPPORT {
            let n = observations.points.rows();
            let kept = Random::new(0).subset(n, (n * MOST_SUPPORT / size).max(1));
            let weight = observations
                .weight
                .select_rows(&kept)
                .mapped(|_, _, weight| weight * n as f64 / kept.len() as f64);
            observations = Observations::of_weights(observations.points.select_rows(&kept), weight);
        }
        (observations, Factors::new(self.intercept.len(), size.min(MOST_SUPPORT), &Context::new()))
    }
}
