//! A fitted ridge.

use std::any::Any;
use std::sync::Arc;

use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Context, Error, Matrix, MatrixView, OperatorKernel, Result};

use super::posterior::{Moment, Posterior};
use super::report::RidgeReport;
use crate::gp::Timetable;
use crate::network::Network;
use crate::network::exact::{Backend, System};
use crate::rows::{Data, Intake, Observations};
use crate::select::HeldOutAnswers;

/// A fitted [`MultiTaskRidge`](crate::MultiTaskRidge). It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct RidgeModel {
    pub(super) posterior: Arc<dyn Posterior>,
    pub(super) report: Arc<RidgeReport>,
    pub(super) held_out: Vec<Option<Arc<HeldOutAnswers>>>,
}

impl RidgeModel {
    pub(crate) fn new(posterior: impl Posterior, report: RidgeReport) -> Self {
        Self { posterior: Arc::new(posterior), report: Arc::new(report), held_out: Vec::new() }
    }

    /// The function behind the model, if it is of this type.
    pub(crate) fn downcast<T: Posterior>(&self) -> Option<&T> {
        (&*self.posterior as &dyn Any).downcast_ref()
    }

    /// Checks what every kind of stored model must satisfy.
    pub(crate) fn validate(&self) -> Result<()> {
        let inputs = self.posterior.typical_inputs();
        self.kernel().check_inputs("the support", inputs.view())?;
        check::count("the support's size", inputs.rows(), 1, usize::MAX)?;
        check::positive("lambda", self.report.lambda)?;
        check::positive("the total weight", self.report.total_weight).map(drop)
    }

    /// The means of a task's held-out rows, if it has just been fitted.
    #[doc(hidden)]
    pub fn held_out_answers(&self, task: usize) -> Option<&HeldOutAnswers> {
        self.held_out.get(task)?.as_deref()
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &RidgeReport {
        &self.report
    }

    /// The kernel, for inputs in the data's units. If it was learned, it has each task's own and not what they share.
    pub fn kernel(&self) -> &OperatorKernel {
        self.posterior.kernel()
    }

    /// λ.
    pub fn lambda(&self) -> f64 {
        self.report.lambda
    }

    /// Each task's λⱼ = λρⱼ for [`kernel`](Self::kernel).
    pub fn task_lambdas(&self) -> Vec<f64> {
        self.posterior.relative_noise().iter().map(|noise| noise * self.lambda()).collect()
    }

    /// The estimated standard deviation of each task's noise.
    pub fn noise_levels(&self) -> Vec<f64> {
        self.posterior.noise_levels()
    }

    /// The correlations of the tasks' noise. They are learned along with the kernel, and otherwise 0.
    pub fn noise_correlations(&self) -> Matrix {
        self.posterior.noise_correlations()
    }

    /// The correlations of the task matrix if the kernel is separable, or of K(x, x) if it is a sum of
    /// bounded separable ones. By default they are those of the fitted functions over the training inputs.
    pub fn task_correlations(&self) -> Option<Matrix> {
        self.posterior.task_correlations()
    }

    /// b, for each task.
    pub fn intercept(&self) -> &[f64] {
        self.posterior.intercept()
    }

    /// The number of tasks.
    pub fn tasks(&self) -> usize {
        self.intercept().len()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.posterior.typical_inputs().cols()
    }

    /// The column of [exposures](Data::exposure), if it was fitted with one.
    pub fn exposure(&self) -> Option<usize> {
        self.posterior.exposure()
    }

    /// When its series were observed, if it has a drift in time.
    #[doc(hidden)]
    pub fn timetable(&self) -> Option<Timetable> {
        self.posterior.timetable()
    }

    /// A target less its intercept, in the units that the kernel and λ describe.
    #[doc(hidden)]
    pub fn centred_target(&self, task: usize, y: f64) -> f64 {
        self.posterior.to_latent(task, y)
    }

    /// One of those units, near the intercept.
    #[doc(hidden)]
    pub fn target_unit(&self, task: usize) -> f64 {
        self.posterior.latent_unit(task)
    }

    pub(super) fn check_inputs(&self, x: MatrixView<'_>) -> Result<()> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::input_sizes(x)?;
        self.kernel().check_inputs("x", x)
    }

    /// One row for each row of `x`, and one column for each task.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Matrix> {
        self.moments(Moment::Mean, x.into())
    }

    /// The prediction for one task in each row.
    pub fn predict_tasks<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        tasks: &[usize],
    ) -> Result<Vec<f64>> {
        self.moments_of_tasks(Moment::Mean, x.into(), tasks)
    }

    pub(super) fn moments(&self, moment: Moment, x: MatrixView<'_>) -> Result<Matrix> {
        self.check_inputs(x)?;
        let values = self.posterior.predict(moment, x)?;
        check::computed(moment.name(), values.as_slice())?;
        Ok(values)
    }

    pub(super) fn moments_of_tasks(
        &self,
        moment: Moment,
        x: MatrixView<'_>,
        tasks: &[usize],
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
        let values = self.posterior.predict_tasks(moment, x, tasks)?;
        check::computed(moment.name(), &values)?;
        Ok(values)
    }

    /// For each row of `data`: its targets less the predictions of an exact fit to the other rows,
    /// with this model's kernel and nλ. Nothing is refitted. The shape is that of `y`, with NaN where
    /// a target is missing, has weight 0, or is its task's only one.
    pub fn leave_one_out(&self, data: Data<'_>, context: &Context<'_>) -> Result<Matrix> {
        if self.exposure().is_some() {
            return Err(Error::Unsupported(
                "a model with an exposure has no exact fit to leave rows out of".into(),
            ));
        }
        let sample = Intake::tasks().gather(data)?;
        self.check_inputs(data.x)?;
        check::count("the data's number of tasks", data.task_count(), 1, self.tasks())?;
        let observations =
            Observations::new(&sample, self.tasks(), |j, y| self.centred_target(j, y));
        let network = Network {
            kernel: self.kernel().clone(),
            noise: self.posterior.relative_noise(),
            intercept: self.posterior.fits_intercept(),
        };
        let memory = System::sizes(&network, &observations, true)
            .into_iter()
            .map(|size| Backend::Cholesky.memory(size))
            .sum();
        context.reserve("leaving out each row", memory)?;
        let left_out = context.run(|| {
            System::new(&network, &observations, Backend::Cholesky, true, context)?
                .leave_out(self.lambda() * self.report.total_weight, false)
        })?;
        let (mut residuals, y) =
            (left_out.into_iter(), data.y.map(|y| y.to_matrix()).unwrap_or_default());
        let mut cells = (0..y.rows()).flat_map(|i| data.outputs(i).map(|output| output.0));
        Ok(y.mapped(|i, _, y| {
            let task = if y.is_nan() { None } else { cells.next() }.unwrap_or(0);
            let residual = (data.weight(i) > 0.0 && !y.is_nan()).then(|| residuals.next());
            residual
                .flatten()
                .map_or(f64::NAN, |residual| self.posterior.residual(task, y, residual))
        }))
    }
}
