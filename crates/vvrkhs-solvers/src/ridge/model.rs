//! A fitted regularization network.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{all_cells, check, linalg, parallel};
use vvrkhs_kernels::{Context, Error, FeatureMap, Matrix, MatrixView, OperatorKernel, Result};

use super::fit::Job;
use super::validation::Errors;
use super::{Validation, on_features};
use crate::exact::conjugate::Convergence;
use crate::exact::{Backend, Network, System};
use crate::internal::source::Source;
use crate::low_rank::{Regression, Sums};
use crate::observations::Observations;
use crate::{Data, Route, Status, versioned};

/// The largest system that standard deviations are exact for.
const MOST_SUPPORT: usize = 6000;

/// How a ridge was fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RidgeReport {
    /// How the solver ended.
    pub status: Status,
    /// The route taken.
    pub route: Route,
    /// The kernel, in words.
    pub kernel: String,
    /// λ.
    pub lambda: f64,
    /// The names of the settings that were chosen from the data.
    pub tuned: Vec<String>,
    /// Whether this was the textbook problem, without scaling or intercept.
    pub plain: bool,
    /// The number of rows that counted.
    pub rows: usize,
    /// n, the sum of their weights.
    pub total_weight: f64,
    /// The mean loss plus λ‖f‖².
    pub objective: f64,
    /// ‖f‖, in the kernel's space.
    pub rkhs_norm: f64,
    /// Iterations of conjugate gradients; 0 for a direct solve.
    pub iterations: usize,
    /// Their final relative residual.
    pub residual: f64,
    /// The share by which a diagonal had to be raised to be factored.
    pub jitter: f64,
    /// The number of centres or features on a low-rank route.
    pub rank: Option<usize>,
    /// How the error was estimated, if it was. With λ given, large fits do so only on request.
    pub validation: Option<Validation>,
    /// Each task's held-out root mean squared error, at the kernel and λ that were chosen.
    pub validation_rmse: Vec<Option<f64>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Function {
    /// Σᵢ K(·, centreᵢ)cᵢ.
    Expansion { centres: Matrix, coefficients: Matrix },
    /// One column for each task, or a single one for the features of cells.
    Features { map: FeatureMap, coefficients: Matrix },
}

/// What a route hands back.
pub(super) struct Solved {
    pub(super) function: Function,
    pub(super) intercept: Vec<f64>,
    pub(super) support: (Option<Matrix>, Matrix),
    pub(super) penalised_squares: f64,
    pub(super) norm: f64,
    /// The number of independent observations.
    pub(super) freedom: f64,
    pub(super) jitter: f64,
    pub(super) convergence: Convergence,
    pub(super) rank: Option<usize>,
    pub(super) sums: Option<(Regression, Sums)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Stored {
    network: Network,
    function: Function,
    intercept: Vec<f64>,
    /// The points that variances are conditioned on (by default the centres), and each task's
    /// weight there.
    support: (Option<Matrix>, Matrix),
    /// The variance of the noise where ρ and the weight are 1, and the observations behind it.
    noise_variance: f64,
    freedom: f64,
    sums: Option<(Regression, Sums)>,
    report: RidgeReport,
}

/// A fitted [`MultiTaskRidge`](crate::MultiTaskRidge). It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct RidgeModel(Arc<Stored>);

versioned!(RidgeModel, Stored);

impl Stored {
    fn new(network: Network, solved: Solved, report: RidgeReport) -> Result<Self> {
        let Solved { function, intercept, support, penalised_squares, freedom, sums, .. } = solved;
        let report = RidgeReport {
            status: solved.convergence.status,
            objective: penalised_squares / report.total_weight,
            rkhs_norm: solved.norm,
            iterations: solved.convergence.iterations,
            residual: solved.convergence.residual,
            jitter: solved.jitter,
            rank: solved.rank,
            ..report
        };
        check::computed("the fit", &[report.objective, report.rkhs_norm])?;
        let spent = if network.intercept { intercept.len() as f64 } else { 0.0 };
        let noise_variance = penalised_squares.max(0.0) / (freedom - spent).max(1.0);
        Ok(Self { network, function, intercept, support, noise_variance, freedom, sums, report })
    }

    /// The mean weight of an observation, which a new one is taken to have.
    fn unit_weight(&self) -> f64 {
        self.support.1.as_slice().iter().sum::<f64>() / self.freedom
    }

    fn support_points(&self) -> Option<&Matrix> {
        let centres = if let Function::Expansion { centres, .. } = &self.function {
            Some(centres)
        } else {
            None
        };
        self.support.0.as_ref().or(centres)
    }

    fn validate(&self) -> Result<()> {
        let (m, same) = (self.network.kernel.tasks(), |name, found, expected| {
            check::size(name, found, expected, "the model's")
        });
        let points = self
            .support_points()
            .ok_or(Error::Unsupported("the model has no support points".into()))?;
        self.network.kernel.check_inputs("the support", points.view())?;
        same("the number of noise levels", self.network.noise.len(), m)?;
        same("the number of intercepts", self.intercept.len(), m)?;
        same(
            "the number of support weights",
            self.support.1.rows(),
            check::count("the support's size", points.rows(), 1, usize::MAX)?,
        )?;
        same("the number of weighted tasks", self.support.1.cols(), m)?;
        self.network
            .noise
            .iter()
            .chain([&self.report.lambda, &self.report.total_weight])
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
        self.sums.iter().try_for_each(|(regression, sums)| regression.validate(sums, m))
    }
}

impl RidgeModel {
    pub(super) fn assemble(
        job: &Job<'_>,
        network: Network,
        solved: Solved,
        route: Route,
        alpha: f64,
        errors: Option<Errors>,
        tuned: &[&str],
    ) -> Result<Self> {
        let report = RidgeReport {
            status: Status::Converged,
            route,
            kernel: network.kernel.to_string(),
            lambda: job.settings.fixed_lambda().unwrap_or(alpha / job.totals.weight),
            tuned: tuned.iter().map(ToString::to_string).collect(),
            plain: job.settings.is_plain() && !network.intercept,
            rows: job.totals.rows,
            total_weight: job.totals.weight,
            objective: 0.0,
            rkhs_norm: 0.0,
            iterations: 0,
            residual: 0.0,
            jitter: 0.0,
            rank: None,
            validation: errors.is_some().then(|| job.validation()),
            validation_rmse: errors.as_ref().map_or(Vec::new(), Errors::rmse),
        };
        Ok(Self(Arc::new(Stored::new(network, solved, report)?)))
    }

    /// The lowest format that holds this model.
    #[doc(hidden)]
    pub fn format_version(&self) -> u32 {
        1
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &RidgeReport {
        &self.0.report
    }

    /// The kernel, for inputs and outputs in the data's units.
    pub fn kernel(&self) -> &OperatorKernel {
        &self.0.network.kernel
    }

    /// λ.
    pub fn lambda(&self) -> f64 {
        self.0.report.lambda
    }

    /// Each task's λⱼ = λρⱼ for [`kernel`](Self::kernel).
    pub fn task_lambdas(&self) -> Vec<f64> {
        self.0.network.noise.iter().map(|noise| noise * self.lambda()).collect()
    }

    /// The estimated standard deviation of each task's noise.
    pub fn noise_levels(&self) -> Vec<f64> {
        let variance = self.0.noise_variance / self.0.unit_weight();
        self.0.network.noise.iter().map(|noise| (noise * variance).sqrt()).collect()
    }

    /// The correlations of the task matrix if the kernel is separable, or of K(x, x) if it is a sum of
    /// bounded separable ones.
    pub fn task_correlations(&self) -> Option<Matrix> {
        self.kernel().task_correlations()
    }

    /// b, for each task.
    pub fn intercept(&self) -> &[f64] {
        &self.0.intercept
    }

    /// The number of tasks.
    pub fn tasks(&self) -> usize {
        self.0.intercept.len()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.support_points().map_or(0, Matrix::cols)
    }

    /// The features and coefficients of a low-rank fit with complete outputs.
    #[doc(hidden)]
    pub fn features(&self) -> Option<(&FeatureMap, &Matrix)> {
        match &self.0.function {
            Function::Features { map, coefficients } => Some((map, coefficients)),
            Function::Expansion { .. } => None,
        }
    }

    fn check_inputs(&self, x: MatrixView<'_>) -> Result<()> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        self.kernel().check_inputs("x", x)
    }

    fn alpha(&self) -> f64 {
        self.lambda() * self.0.report.total_weight
    }

    /// One row for each row of `x`, and one column for each task.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        let x = x.into();
        self.check_inputs(x)?;
        let mut values = match &self.0.function {
            Function::Expansion { centres, coefficients } => {
                self.kernel().gram(centres)?.apply_at(x, coefficients)?
            }
            Function::Features { map, coefficients } if map.tasks().is_none() => {
                map.prepare()?.apply(x, coefficients)
            }
            Function::Features { map, coefficients } => {
                let features = map.prepare()?;
                let of_block = |rows| {
                    features
                        .apply(all_cells(&x.copy_rows(rows), self.tasks()).view(), coefficients)
                        .into_vec()
                };
                Matrix::new(
                    x.rows(),
                    self.tasks(),
                    parallel::blocks(x.rows(), 1024).flat_map(of_block).collect(),
                )?
            }
        };
        values.update(|_, j, value| value + self.0.intercept[j]);
        check::computed("the prediction", values.as_slice())?;
        Ok(values)
    }

    /// The prediction for one task in each row.
    pub fn predict_tasks<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        tasks: &[usize],
    ) -> Result<Vec<f64>> {
        let x = x.into();
        check::size(
            "the number of task numbers",
            tasks.len(),
            x.rows(),
            "the number of rows of x",
        )?;
        check::count(
            "a task's number",
            tasks.iter().copied().max().unwrap_or(0),
            0,
            self.tasks() - 1,
        )?;
        self.check_inputs(x)?;
        let mut values = Vec::with_capacity(tasks.len());
        for rows in parallel::blocks(x.rows(), 4096) {
            values.extend(
                self.predict(&x.copy_rows(rows.clone()))?
                    .iter_rows()
                    .zip(&tasks[rows])
                    .map(|(row, &j)| row[j]),
            );
        }
        Ok(values)
    }

    /// The standard deviation of a new observation of each task, noise included, under the Gaussian
    /// process that the fit is the mean of. [`noise_levels`](Self::noise_levels) has the noise alone.
    ///
    /// Each call factors the training system again, so pass many rows at once. Past 6,000 distinct
    /// observations, and on low-rank routes, a weighted subset stands for the data.
    pub fn predict_std<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        let (x, network) = (x.into(), &self.0.network);
        self.check_inputs(x)?;
        let mut seen = Observations::of_weights(
            self.0.support_points().cloned().unwrap_or_default(),
            self.0.support.1.clone(),
        );
        let size: usize = System::sizes(network, &seen, true).into_iter().max().unwrap_or(0);
        if size > MOST_SUPPORT {
            let n = seen.points.rows();
            let kept = Random::new(0).subset(n, (n * MOST_SUPPORT / size).max(1));
            let weight = seen
                .weight
                .select_rows(&kept)
                .mapped(|_, _, weight| weight * n as f64 / kept.len() as f64);
            seen = Observations::of_weights(seen.points.select_rows(&kept), weight);
        }
        let variances = System::new(network, &seen, Backend::Cholesky, true, &Context::new())?
            .variance(self.alpha(), x)?;
        let unit = self.0.unit_weight();
        let deviations = variances.mapped(|_, j, variance| {
            (self.0.noise_variance * (variance + network.noise[j] / unit)).sqrt()
        });
        check::computed("the standard deviation", deviations.as_slice())?;
        Ok(deviations)
    }

    /// For each row of `data`: its targets less the predictions of an exact fit to the other rows,
    /// with this model's kernel and nλ. Nothing is refitted. The shape is that of `y`, with NaN where
    /// a target is missing, has weight 0, or is its task's only one.
    pub fn leave_one_out(&self, data: Data<'_>, context: &Context<'_>) -> Result<Matrix> {
        data.validate(true)?;
        self.check_inputs(data.x)?;
        check::count("the data's number of tasks", data.task_count(), 1, self.tasks())?;
        let seen = Observations::new(&data.take(0..data.x.rows()), self.tasks(), |j, y| {
            y - self.0.intercept[j]
        });
        check::count("the number of rows", seen.rows.len(), 1, usize::MAX)?;
        let memory = System::sizes(&self.0.network, &seen, true)
            .into_iter()
            .map(|size| Backend::Cholesky.memory(size))
            .sum();
        context.reserve("leaving out each row", memory)?;
        let left_out = context.run(|| {
            System::new(&self.0.network, &seen, Backend::Cholesky, true, context)?
                .leave_out(self.alpha(), false)
        })?;
        let (mut residuals, y) =
            (left_out.residuals.into_iter(), data.y.map(|y| y.to_matrix()).unwrap_or_default());
        Ok(y.mapped(|i, _, y| {
            (data.weight(i) > 0.0 && !y.is_nan())
                .then(|| residuals.next())
                .flatten()
                .unwrap_or(f64::NAN)
        }))
    }

    /// The model of all the rows so far and these too, with the same features and λ. It needs
    /// [`updatable`](crate::MultiTaskRidge::updatable).
    pub fn update(&self, data: Data<'_>, context: &Context<'_>) -> Result<Self> {
        let Some((regression, earlier)) = &self.0.sums else {
            return Err(Error::Unsupported(
                "only a model fitted as updatable can take more rows".into(),
            ));
        };
        let totals = Source::Local(data).survey(true, context)?;
        self.check_inputs(data.x)?;
        let mut sums = context.run(|| regression.sums(Source::Local(data), context))?;
        sums.0.iter_mut().zip(&earlier.0).for_each(|(sum, earlier)| {
            linalg::add_scaled(sum.as_mut_slice(), 1.0, earlier.as_slice())
        });
        let before = &self.0.report;
        let (rows, total_weight) = (before.rows + totals.rows, before.total_weight + totals.weight);
        let fit = context.run(|| regression.solve(&sums, self.lambda() * total_weight))?;
        let support = (
            self.0.support.0.clone(),
            self.0.support.1.mapped(|_, _, weight| weight * total_weight / before.total_weight),
        );
        let freedom = self.0.freedom + totals.observed.iter().sum::<f64>() / self.0.unit_weight();
        let solved = on_features::solved(regression.clone(), fit, Some(sums), support, freedom)?;
        let report = RidgeReport {
            rows,
            total_weight,
            validation: None,
            validation_rmse: Vec::new(),
            ..before.clone()
        };
        Ok(Self(Arc::new(Stored::new(self.0.network.clone(), solved, report)?)))
    }
}
