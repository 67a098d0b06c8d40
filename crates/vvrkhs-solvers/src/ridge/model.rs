//! A fitted regularization network.

use std::sync::Arc;

use vvrkhs_kernels::internal::{Lazy, PreparedFeatures, all_cells, check, linalg, parallel};
use vvrkhs_kernels::{Context, Error, GramOperator, Matrix, MatrixView, OperatorKernel, Result};

use super::on_features;
use super::report::RidgeReport;
use super::solved::{Function, Solved, Support};
use crate::exact::{Backend, Factors, Network, System};
use crate::joint::Joint;
use crate::low_rank::{Regression, Sums};
use crate::process::{Estimates, Process};
use crate::rows::{Data, Intake, Observations};
use crate::select::Validation;

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub(crate) network: Network,
    pub(crate) function: Function,
    pub(crate) intercept: Vec<f64>,
    pub(crate) support: Support,
    /// The variance of the noise where ρ and the weight are 1, and the observations behind it.
    pub(crate) noise_variance: f64,
    pub(crate) freedom: f64,
    pub(crate) sums: Option<(Regression, Sums)>,
    pub(crate) report: RidgeReport,
    pub(crate) ready: Ready,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Ready {
    gram: Lazy<GramOperator>,
    features: Lazy<PreparedFeatures>,
    pub(super) system: Lazy<(Observations, Factors)>,
}

/// A fitted [`MultiTaskRidge`](crate::MultiTaskRidge). It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct RidgeModel(pub(crate) Arc<Fitted>);

impl Fitted {
    /// The mean weight of an observation, which a new one is taken to have.
    pub(super) fn unit_weight(&self) -> f64 {
        self.support.weights.as_slice().iter().sum::<f64>() / self.freedom
    }

    pub(super) fn support_points(&self) -> Option<&Matrix> {
        let centres = if let Function::Expansion { centres, .. } = &self.function {
            Some(centres)
        } else {
            None
        };
        self.support.points.as_ref().or(centres)
    }

    pub(crate) fn validate(&self) -> Result<()> {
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
            self.support.weights.rows(),
            check::count("the support's size", points.rows(), 1, usize::MAX)?,
        )?;
        same("the number of weighted tasks", self.support.weights.cols(), m)?;
        self.network
            .noise
            .iter()
            .chain([&self.report.lambda, &self.report.total_weight])
            .try_for_each(|&v| check::positive("a noise level", v).map(drop))?;
        let (coefficients, count, columns, outputs) = match &self.function {
            Function::Processes(_) => return Ok(()),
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
    pub(crate) fn of_processes(joint: Joint, report: RidgeReport) -> Result<Self> {
        let own = joint.own();
        let points = linalg::select_columns(own[0].centres(), &Vec::from_iter(0..own[0].columns()));
        let support = Support {
            weights: Matrix::from_fn(points.rows(), own.len(), |_, _| 1.0),
            points: Some(points),
        };
        let noises = || own.iter().map(|process| process.0.noise.typical);
        let noise_variance = (noises().map(f64::ln).sum::<f64>() / own.len() as f64).exp();
        let network = match own {
            [only] => Network::scalar(only.kernel()),
            _ => {
                // The kernels are scaled so that one λ serves them all.
                let scaled = |(process, noise): (&Process, f64)| {
                    process.kernel().clone().scaled(noise_variance / noise)
                };
                let kernels = own.iter().zip(noises()).map(scaled).collect::<Result<Vec<_>>>()?;
                Network {
                    kernel: OperatorKernel::diagonal(kernels)?,
                    noise: vec![1.0; own.len()],
                    intercept: true,
                }
            }
        };
        Ok(Self(Arc::new(Fitted {
            network,
            intercept: own.iter().map(|process| process.target().inverse()(0.0)).collect(),
            freedom: support.weights.as_slice().len() as f64,
            support,
            noise_variance,
            function: Function::Processes(joint),
            sums: None,
            report,
            ready: Ready::default(),
        })))
    }

    pub(super) fn with_errors(
        self,
        validation: Option<Validation>,
        validation_rmse: Vec<Option<f64>>,
    ) -> Self {
        let mut fitted = Arc::unwrap_or_clone(self.0);
        fitted.report = RidgeReport { validation, validation_rmse, ..fitted.report };
        Self(Arc::new(fitted))
    }

    pub(super) fn new(network: Network, solved: Solved, report: RidgeReport) -> Result<Self> {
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
        let fitted = Fitted {
            network,
            function,
            intercept,
            support,
            noise_variance,
            freedom,
            sums,
            report,
            ready: Ready::default(),
        };
        Ok(Self(Arc::new(fitted)))
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &RidgeReport {
        &self.0.report
    }

    /// The kernel, for inputs in the data's units. If it was learned, it has each task's own and not what they share.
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
        let level = |(task, noise): (usize, &f64)| match self.process(task) {
            Some(process) => {
                process.0.noise.typical.sqrt() / process.target().slope(self.0.intercept[task])
            }
            None => (noise * variance).sqrt(),
        };
        self.0.network.noise.iter().enumerate().map(level).collect()
    }

    /// The correlations of the tasks' noise. They are learned along with the kernel, and otherwise 0.
    pub fn noise_correlations(&self) -> Matrix {
        self.joint().map_or_else(
            || Matrix::identity(self.tasks()),
            |joint| joint.0.noise_correlations.clone(),
        )
    }

    /// The correlations of the task matrix if the kernel is separable, or of K(x, x) if it is a sum of
    /// bounded separable ones. By default they are those of the fitted functions over the training inputs.
    pub fn task_correlations(&self) -> Option<Matrix> {
        self.joint()
            .map(|joint| joint.0.correlations.clone())
            .or_else(|| self.kernel().task_correlations())
    }

    /// b, for each task.
    pub fn intercept(&self) -> &[f64] {
        &self.0.intercept
    }

    /// The centres zᵢ and a row of coefficients cᵢ for each, if the fit is exact and its kernel was set. Predictions are
    /// then Σᵢ K(x, zᵢ)cᵢ plus the [`intercept`](Self::intercept).
    pub fn expansion(&self) -> Option<(&Matrix, &Matrix)> {
        match &self.0.function {
            Function::Expansion { centres, coefficients } => Some((centres, coefficients)),
            Function::Features { .. } | Function::Processes(_) => None,
        }
    }

    /// The number of tasks.
    pub fn tasks(&self) -> usize {
        self.0.intercept.len()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.support_points().map_or(0, Matrix::cols)
    }

    pub(super) fn joint(&self) -> Option<&Joint> {
        if let Function::Processes(joint) = &self.0.function { Some(joint) } else { None }
    }

    fn process(&self, task: usize) -> Option<&Process> {
        self.joint().map(|joint| &joint.own()[task])
    }

    /// A target less its intercept, in the units that the kernel and λ describe.
    #[doc(hidden)]
    pub fn centred_target(&self, task: usize, y: f64) -> f64 {
        self.process(task).map_or(y - self.0.intercept[task], |process| process.target().forward(y))
    }

    /// One of those units, near the intercept.
    #[doc(hidden)]
    pub fn target_unit(&self, task: usize) -> f64 {
        self.process(task)
            .map_or(1.0, |process| 1.0 / process.target().slope(self.0.intercept[task]))
    }

    pub(super) fn check_inputs(&self, x: MatrixView<'_>) -> Result<()> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::input_sizes(x)?;
        self.kernel().check_inputs("x", x)
    }

    pub(super) fn alpha(&self) -> f64 {
        self.lambda() * self.0.report.total_weight
    }

    /// One row for each row of `x`, and one column for each task.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        let x = x.into();
        self.check_inputs(x)?;
        let mut values = match &self.0.function {
            Function::Processes(joint) => {
                return Ok(moments(joint, x, &Vec::from_iter(0..self.tasks()))?.0);
            }
            Function::Expansion { centres, coefficients } => {
                self.0.ready.gram.get(|| self.kernel().gram(centres))?.apply_at(x, coefficients)?
            }
            Function::Features { map, coefficients } if map.tasks().is_none() => {
                self.0.ready.features.get(|| map.prepare())?.apply(x, coefficients)
            }
            Function::Features { map, coefficients } => {
                let features = self.0.ready.features.get(|| map.prepare())?;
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
        self.of_own_task(
            x.into(),
            tasks,
            |joint, x, task| Ok(moments(joint, x, &[task])?.0),
            |x| self.predict(x),
        )
    }

    /// One number for each row, from an answer for `one` task of processes, or else one for `all` tasks.
    pub(super) fn of_own_task(
        &self,
        x: MatrixView<'_>,
        tasks: &[usize],
        one: impl Fn(&Joint, MatrixView<'_>, usize) -> Result<Matrix>,
        all: impl Fn(&Matrix) -> Result<Matrix>,
    ) -> Result<Vec<f64>> {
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
        let mut values = vec![0.0; tasks.len()];
        if let Some(joint) = self.joint() {
            let mut order = Vec::from_iter(0..tasks.len());
            order.sort_by_key(|&row| tasks[row]);
            for rows in order.chunk_by(|&a, &b| tasks[a] == tasks[b]) {
                let found = one(joint, x.select_rows(rows).view(), tasks[rows[0]])?;
                rows.iter().zip(found.as_slice()).for_each(|(&row, &value)| values[row] = value);
            }
            return Ok(values);
        }
        for rows in parallel::blocks(x.rows(), 4096) {
            let found = all(&x.copy_rows(rows.clone()))?;
            rows.zip(found.iter_rows()).for_each(|(row, found)| values[row] = found[tasks[row]]);
        }
        Ok(values)
    }

    /// For each row of `data`: its targets less the predictions of an exact fit to the other rows,
    /// with this model's kernel and nλ. Nothing is refitted. The shape is that of `y`, with NaN where
    /// a target is missing, has weight 0, or is its task's only one.
    pub fn leave_one_out(&self, data: Data<'_>, context: &Context<'_>) -> Result<Matrix> {
        let sample = Intake::tasks().gather(data)?;
        self.check_inputs(data.x)?;
        check::count("the data's number of tasks", data.task_count(), 1, self.tasks())?;
        let observations =
            Observations::new(&sample, self.tasks(), |j, y| self.centred_target(j, y));
        let memory = System::sizes(&self.0.network, &observations, true)
            .into_iter()
            .map(|size| Backend::Cholesky.memory(size))
            .sum();
        context.reserve("leaving out each row", memory)?;
        let left_out = context.run(|| {
            System::new(&self.0.network, &observations, Backend::Cholesky, true, context)?
                .leave_out(self.alpha(), false)
        })?;
        let (mut residuals, y) =
            (left_out.into_iter(), data.y.map(|y| y.to_matrix()).unwrap_or_default());
        let mut cells = (0..y.rows()).flat_map(|i| data.outputs(i).map(|output| output.0));
        let in_own_units =
            |task: usize, y: f64, residual: f64| match self.process(task).map(Process::target) {
                Some(target) => y - target.inverse()(target.forward(y) - residual),
                None => residual,
            };
        Ok(y.mapped(|i, _, y| {
            let task = if y.is_nan() { None } else { cells.next() }.unwrap_or(0);
            let residual = (data.weight(i) > 0.0 && !y.is_nan()).then(|| residuals.next());
            residual.flatten().map_or(f64::NAN, |residual| in_own_units(task, y, residual))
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
        let more = Intake::tasks().read(data, context)?;
        self.check_inputs(data.x)?;
        let mut sums = context.run(|| regression.sums(&more, context))?;
        sums.add(earlier);
        let before = &self.0.report;
        let (rows, total_weight) = (before.rows + more.rows, before.total_weight + more.weight);
        let fit = context.run(|| regression.solve(&sums, self.lambda() * total_weight))?;
        let mut support = self.0.support.clone();
        support.weights.update(|_, _, weight| weight * total_weight / before.total_weight);
        let freedom = self.0.freedom + more.observed.iter().sum::<f64>() / self.0.unit_weight();
        let solved = on_features::solved(regression.clone(), fit, Some(sums), support, freedom)?;
        let report = RidgeReport {
            rows,
            total_weight,
            validation: None,
            validation_rmse: Vec::new(),
            ..before.clone()
        };
        Self::new(self.0.network.clone(), solved, report)
    }
}

/// The means and standard deviations of these tasks, in their own units.
pub(super) fn moments(
    joint: &Joint,
    x: MatrixView<'_>,
    tasks: &[usize],
) -> Result<(Matrix, Matrix)> {
    let in_units = |(&task, estimates): (&usize, Estimates)| joint.own()[task].moments(&estimates);
    let found = Vec::from_iter(tasks.iter().zip(joint.at(x, tasks)?).map(in_units));
    let means = Matrix::from_fn(x.rows(), tasks.len(), |i, k| found[k].0[i]);
    let deviations = Matrix::from_fn(x.rows(), tasks.len(), |i, k| found[k].1[i]);
    check::computed("the prediction", means.as_slice())?;
    Ok((means, deviations))
}
