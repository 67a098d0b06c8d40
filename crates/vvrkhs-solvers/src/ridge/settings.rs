//! The ridge's settings.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Error, LengthScale, Matrix, Result};

use crate::defaults::{PLAIN, Preset, TUNED};
use crate::gp::monotone::Directions;
use crate::network::{Coupling, NetworkSettings};
use crate::rows::Intake;
use crate::select::{KernelSearch, Validation};
use crate::setters;
use crate::settings::{KernelChoice, Route};

/// Kernel ridge regression of several outputs at once. Whatever is not set is tuned.
///
/// It minimises (1/n) Σᵢ wᵢ Σⱼ (fⱼ(xᵢ) + bⱼ − yᵢⱼ)²/ρⱼ + λ‖f‖² over the observed outputs, where n
/// is the sum of the weights, b an unpenalised intercept and ρⱼ the relative noise of task j.
/// [`Route`] gives the cost.
///
/// ```
/// # use vvrkhs_solvers::{Kernel, MultiTaskRidge, OperatorKernel, TaskCoupling};
/// let (x, y) = ([0.0, 1.0, 2.0], [[0.0, 1.0], [1.0, f64::NAN], [0.0, 1.0]]);
/// let kernel = OperatorKernel::separable(Kernel::matern32(0.7)?, TaskCoupling::mixed_effect(2, 0.9)?);
/// let model = MultiTaskRidge::new().kernel(kernel).lambda(1e-3).fit(&x, &y)?;
/// // The second task borrows the bump that only the first one saw.
/// assert!(model.predict(&[1.0])?[(0, 1)] > 1.8);
/// # Ok::<(), vvrkhs_solvers::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct MultiTaskRidge {
    pub(super) kernel: Option<KernelChoice>,
    pub(super) length_scale: Option<LengthScale>,
    pub(super) learn_kernel: Option<bool>,
    pub(super) coupling: Option<Coupling>,
    pub(super) lambda: Option<f64>,
    pub(super) lambdas: Option<Vec<f64>>,
    pub(super) task_lambdas: Option<Vec<f64>>,
    pub(super) lambda_per_task: Option<bool>,
    pub(super) validation: Option<Validation>,
    pub(super) intercept: Option<bool>,
    pub(super) plain: Option<bool>,
    pub(super) route: Option<Route>,
    pub(super) rank: Option<usize>,
    pub(super) centres: Option<Matrix>,
    pub(super) updatable: Option<bool>,
    pub(super) tolerance: Option<f64>,
    pub(super) seed: Option<u64>,
    keep_rows: Option<bool>,
    increasing: Option<Vec<usize>>,
    decreasing: Option<Vec<usize>>,
}

impl MultiTaskRidge {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// A [`KernelFamily`](crate::KernelFamily), a [`Kernel`](crate::Kernel) or an
        /// [`OperatorKernel`](crate::OperatorKernel).
        kernel: impl Into<KernelChoice>,
        /// The family's length scale, or one for each column, in the data's units.
        length_scale: impl Into<LengthScale>,
        /// Whether to learn the length scales, variances and periods of the kernel that is set, from where they
        /// stand. Those under [`Kernel::fixed`](crate::Kernel::fixed) stay.
        learn_kernel: bool,
        /// The task matrix, or its form. By default it is learned.
        coupling: impl Into<Coupling>,
        /// λ. scikit-learn's `alpha` is nλ.
        lambda: f64,
        /// The values among which validation chooses λ.
        lambdas: impl Into<Vec<f64>>,
        /// A λ for each task, λⱼ = λρⱼ.
        task_lambdas: impl Into<Vec<f64>>,
        /// Whether to learn a noise level, and so a λ, for each task. By default it is learned along
        /// with a task matrix, unless λ is set.
        lambda_per_task: bool,
        /// How the error is estimated, and λ chosen. By default one row is left out at a time, or whole groups if
        /// the data has them. Where the kernel is learned, the report counts only rows held out of that.
        validation: Validation,
        /// Whether to fit b. By default there is one, unless the fit is plain.
        intercept: bool,
        /// The textbook problem on the numbers as given: no scaling, no intercept, no low-rank
        /// approximation and, unless set, a Gaussian kernel and independent tasks.
        plain: bool,
        /// Forces a route. By default it follows from the kernel, the size and the memory budget.
        route: Route,
        /// The number of centres or Fourier features. It selects a low-rank route.
        rank: usize,
        /// The Nyström centres, one a row. It selects that route.
        centres: Matrix,
        /// Keeps the sums with which [`RidgeModel::update`](crate::RidgeModel::update) takes more rows. It selects a low-rank
        /// route, and adds rank² numbers to the model.
        updatable: bool,
        /// The relative residual at which iterative routes stop. By default it is 10⁻⁸ for an exact
        /// fit, and for a low-rank one such that the solver's error is about a thousandth of the noise.
        tolerance: f64,
        /// Seeds folds, subsets, centres and frequencies.
        seed: u64,
        /// Whether the model stores its training rows, and not blends of them, which may be a little more accurate. One with a
        /// stated kernel, λ or route always does.
        keep_rows: bool,
        /// The columns, counted from 0, with which no prediction may fall. They need the default model, and tasks then
        /// share nothing.
        increasing: impl Into<Vec<usize>>,
        /// Those with which none may rise.
        decreasing: impl Into<Vec<usize>>,
    }

    /// Whether the settings need inputs that are all amounts, with no categories or gaps.
    #[doc(hidden)]
    pub fn needs_numbers(&self) -> bool {
        let search = self.search();
        !(search.is_free() && search.learns()) || self.centres.is_some()
    }

    /// Whether nothing is set that asks for an ordinary ridge on the learned kernel.
    pub(super) fn takes_processes(&self, tasks: usize) -> bool {
        let has_lambda = self.fixed_lambda().is_some()
            || self.lambdas.is_some()
            || (tasks > 1 && self.lambda_per_task == Some(false));
        let has_solver = self.forced_route().is_some() || self.tolerance.is_some();
        let has_coupling = !matches!(self.coupling, None | Some(Coupling::MixedEffect(0.0)));
        !self.needs_numbers() && self.has_intercept() && !(has_lambda || has_solver || has_coupling)
    }

    pub(super) fn directions(&self) -> Directions {
        Directions::new(self.increasing.as_deref(), self.decreasing.as_deref())
    }

    pub(super) fn preset(&self) -> &'static Preset {
        if self.plain == Some(true) { &PLAIN } else { &TUNED }
    }

    pub(super) fn has_intercept(&self) -> bool {
        self.intercept.unwrap_or(self.preset().intercept)
    }

    pub(super) fn seed_or_default(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    pub(super) fn intake(&self) -> Intake<'_> {
        let mut intake = Intake::tasks();
        intake.kernel = self.kernel.as_ref();
        intake.needs_numbers = self.needs_numbers();
        intake.exact = self.forced_route().map_or(!self.preset().may_approximate, Route::is_exact);
        intake.is_for_process = self.takes_processes(2);
        intake.takes_exposure = intake.is_for_process;
        intake.keeps_rows = self.keep_rows == Some(true);
        intake.seed = self.seed_or_default();
        intake
    }

    pub(super) fn search(&self) -> KernelSearch<'_> {
        KernelSearch {
            choice: self.kernel.as_ref(),
            length_scale: self.length_scale.as_ref(),
            // A learned warp has no Fourier features.
            learn: self.learn_kernel.or(matches!(
                self.route,
                Some(Route::Fourier | Route::FourierSobol)
            )
            .then_some(false)),
            standardise: self.preset().standardise,
            seed: self.seed_or_default(),
        }
    }

    pub(super) fn network(&self) -> NetworkSettings<'_> {
        NetworkSettings {
            search: self.search(),
            preset: self.preset(),
            coupling: self.coupling.as_ref(),
            lambda: self.fixed_lambda(),
            lambdas: self.lambdas.as_deref(),
            task_lambdas: self.task_lambdas.as_deref(),
            lambda_per_task: self.lambda_per_task,
            validation: self.validation,
            intercept: self.has_intercept(),
            route: self.forced_route(),
            rank: self.rank,
            centres: self.centres.as_ref(),
            updatable: self.updatable == Some(true),
            tolerance: self.tolerance,
        }
    }

    /// The route, if the settings leave no choice.
    pub(super) fn forced_route(&self) -> Option<Route> {
        self.route.or(self.wants_low_rank().then_some(Route::Nystrom))
    }

    fn wants_low_rank(&self) -> bool {
        self.rank.is_some() || self.centres.is_some() || self.updatable == Some(true)
    }

    /// λ, if it is set. Of several, it is the geometric mean.
    pub(super) fn fixed_lambda(&self) -> Option<f64> {
        let mean = |each: &Vec<f64>| {
            (each.iter().map(|lambda| lambda.ln()).sum::<f64>() / each.len() as f64).exp()
        };
        self.lambda.or(self.task_lambdas.as_ref().map(mean))
    }

    pub(super) fn validate(&self, tasks: usize) -> Result<()> {
        let lists = self.lambdas.iter().chain(&self.task_lambdas);
        for &lambda in self.lambda.iter().chain(lists.clone().flatten()) {
            check::positive("lambda", lambda)?;
            check::within("lambda", lambda, 1e-100, 1e100)?;
        }
        self.lambdas
            .as_ref()
            .map(|list| check::count("the number of lambdas", list.len(), 1, 10_000))
            .transpose()?;
        self.task_lambdas
            .as_ref()
            .map(|list| {
                check::size("the number of task lambdas", list.len(), tasks, "that of tasks")
            })
            .transpose()?;
        self.rank.map(|rank| check::count("the rank", rank, 1, 32_768)).transpose()?;
        self.tolerance.map(|tolerance| check::share("the tolerance", tolerance)).transpose()?;
        self.validation.map(Validation::validate).transpose()?;
        let conflict = match self.route {
            _ if lists.count() + self.lambda.iter().count() > 1 => {
                "set only one of lambda, lambdas and task_lambdas"
            }
            _ if self.coupling.is_some()
                && matches!(self.kernel, Some(KernelChoice::Operator(_))) =>
            {
                "an operator kernel has its own coupling, so none can be set beside it"
            }
            Some(route) if route.is_exact() && self.wants_low_rank() => {
                "rank, centres and updatable need a low-rank route"
            }
            Some(Route::Fourier | Route::FourierSobol) if self.centres.is_some() => {
                "Fourier features have no centres"
            }
            _ => return Ok(()),
        };
        Err(Error::Unsupported(conflict.into()))
    }
}
