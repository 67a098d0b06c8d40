//! The settings that every infinite-task estimator has.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Anchors, Context, Error, Kernel, LengthScale, Matrix, Result};
use vvrkhs_solvers::internal::{Directions, Holdout, Intake, KernelSearch, Sample};
use vvrkhs_solvers::{KernelChoice, Route, Validation};

use crate::defaults::{LEAST_QUADRATURE, PLAIN, Preset, TUNED};

/// The basis in θ needs an eigendecomposition of this size.
const MOST_ANCHORS: usize = 2048;

/// The measure on θ. `From` makes one of each.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "a number of anchors, a list of them, or a table of points and weights"
)]
#[non_exhaustive]
pub enum AnchorChoice {
    /// This many Gauss-Legendre nodes, for the uniform measure on every θ.
    Count(usize),
    /// Exactly these θ, with equal weights.
    Points(Vec<f64>),
    /// Any weighted points.
    Rule(Anchors),
}

impl From<usize> for AnchorChoice {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<Vec<f64>> for AnchorChoice {
    fn from(points: Vec<f64>) -> Self {
        Self::Points(points)
    }
}

impl<const N: usize> From<[f64; N]> for AnchorChoice {
    fn from(points: [f64; N]) -> Self {
        Self::Points(points.into())
    }
}

impl From<Anchors> for AnchorChoice {
    fn from(rule: Anchors) -> Self {
        Self::Rule(rule)
    }
}

/// The penalty that λ multiplies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Regulariser {
    /// ‖f‖² in the space of k_X · k_Θ.
    #[default]
    Squared,
    /// Σⱼ wⱼ‖f(·)(θⱼ)‖ in the space of k_X, which can make a task ignore the inputs altogether. It
    /// has no duality gap.
    Unsquared,
}

/// How h is kept rising in θ at the training points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Free,
    Penalty(f64),
    Constraint,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) kernel: Option<KernelChoice>,
    pub(crate) length_scale: Option<LengthScale>,
    pub(crate) learn_kernel: Option<bool>,
    pub(crate) lambda: Option<f64>,
    pub(crate) lambdas: Option<Vec<f64>>,
    pub(crate) anchors: Option<AnchorChoice>,
    pub(crate) theta_kernel: Option<Kernel>,
    pub(crate) theta_length_scale: Option<f64>,
    pub(crate) bias_kernel: Option<Kernel>,
    pub(crate) bias_lambda: Option<f64>,
    pub(crate) crossing_penalty: Option<f64>,
    pub(crate) hard_non_crossing: Option<bool>,
    pub(crate) regulariser: Option<Regulariser>,
    pub(crate) smoothing: Option<f64>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) max_evaluations: Option<usize>,
    pub(crate) folds: Option<usize>,
    pub(crate) validation: Option<Validation>,
    pub(crate) plain: Option<bool>,
    pub(crate) route: Option<Route>,
    pub(crate) rank: Option<usize>,
    pub(crate) centres: Option<Matrix>,
    pub(crate) seed: Option<u64>,
    pub(crate) keep_rows: Option<bool>,
    pub(crate) increasing: Option<Vec<usize>>,
    pub(crate) decreasing: Option<Vec<usize>>,
}

/// Defines setters of the shared [`Settings`], on a type that has them in a field `shared`.
macro_rules! shared_setters {
    () => {
        shared_setters! {
            /// k_X: a [`KernelFamily`](crate::KernelFamily), whose scale is tuned, or a
            /// [`Kernel`](crate::Kernel).
            kernel: impl Into<$crate::KernelChoice>,
            /// The family's length scale, or one for each column, in the data's units.
            length_scale: impl Into<vvrkhs_kernels::LengthScale>,
            /// λ. scikit-learn's `C` is 1/(2nλ).
            lambda: f64,
            /// The measure on θ: a number of anchors, a list of θ, or [`Anchors`](crate::Anchors).
            anchors: impl Into<$crate::AnchorChoice>,
            /// k_Θ.
            theta_kernel: $crate::Kernel,
            /// Makes k_Θ a Gaussian kernel on θ with this length scale.
            theta_length_scale: f64,
            /// The kernel of the bias, or of the thresholds of level sets.
            bias_kernel: $crate::Kernel,
            /// The width s of the Huber smoothing, in the units of the predictions that the loss
            /// sees. The duality gap falls with it.
            smoothing: f64,
            /// The relative distance from the smoothed optimum at which to stop. When it is set, or
            /// the fit is plain, the duality gap has to prove it.
            tolerance: f64,
            /// The most evaluations of the objective in the final fit.
            max_evaluations: usize,
            /// The number of cross-validation folds. Setting it validates even a fit with nothing to
            /// tune.
            folds: usize,
            /// How rows are held out. By default the folds are random, or keep groups whole if the data
            /// has them. Setting it validates even a fit with nothing to tune.
            validation: $crate::Validation,
            /// The textbook problem on the numbers as given: no scaling, bias, residual stage,
            /// calibration, rearrangement, or approximation beyond the tolerance.
            plain: bool,
            /// Forces the features: `Cholesky` factors K_X to the tolerance, whatever the rank.
            route: $crate::Route,
            /// The most centres or Fourier features.
            rank: usize,
            /// The Nyström centres, one a row.
            centres: $crate::Matrix,
            /// Seeds folds, subsets, centres and frequencies.
            seed: u64,
            /// Whether the model stores its training rows, and not blends of them, which may be a little more accurate. One with a
            /// stated kernel always does.
            keep_rows: bool,
        }
    };
    (monotone) => {
        shared_setters!(supervised);
        shared_setters! {
            /// The columns, counted from 0, with which no answer may fall. They need the default model.
            increasing: impl Into<Vec<usize>>,
            /// Those with which none may rise.
            decreasing: impl Into<Vec<usize>>,
        }
    };
    (supervised) => {
        shared_setters!();
        shared_setters! {
            /// Whether to learn the length scales, variances and periods of the k_X that is set, from where they
            /// stand. Those under [`Kernel::fixed`](crate::Kernel::fixed) stay.
            learn_kernel: bool,
            /// The values among which cross-validation chooses λ.
            lambdas: impl Into<Vec<f64>>,
            /// λ_b, the penalty on the bias. Setting it gives a plain fit a bias.
            bias_lambda: f64,
            /// λ_nc, the weight of the mean of max(0, −∂h/∂θ) over the training points and anchors.
            crossing_penalty: f64,
            /// Constrains ∂h/∂θ ≥ 0 at every training point and anchor.
            hard_non_crossing: bool,
            /// The penalty that λ multiplies.
            regulariser: $crate::Regulariser,
        }
    };
    ($($(#[$doc:meta])* $name:ident: $kind:ty,)+) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $name: $kind) -> Self {
            self.shared.$name = Some($name.into());
            self
        }
    )+};
}
pub(crate) use shared_setters;

impl Settings {
    pub(crate) fn preset(&self) -> &'static Preset {
        if self.plain == Some(true) { &PLAIN } else { &TUNED }
    }

    pub(crate) fn seed_or_default(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    pub(crate) fn has_bias(&self) -> bool {
        self.preset().bias || self.bias_lambda.is_some()
    }

    pub(crate) fn route_or_default(&self) -> Route {
        let exact = self.preset().exact && self.rank.is_none() && self.centres.is_none();
        self.route.unwrap_or(if exact { Route::Cholesky } else { Route::Nystrom })
    }

    /// Whether K_X must be factored to the tolerance.
    pub(crate) fn is_exact(&self) -> bool {
        self.route_or_default().is_exact()
    }

    /// Validates the settings, and adds what they ask of the rows.
    pub(crate) fn intake<'a>(
        &'a self,
        mut intake: Intake<'a>,
        needs_numbers: bool,
    ) -> Result<Intake<'a>> {
        self.validate()?;
        intake.kernel = self.kernel.as_ref();
        intake.needs_numbers = needs_numbers;
        intake.exact = self.is_exact();
        intake.keeps_rows |=
            self.keep_rows == Some(true) || self.needs_numbers() || self.is_exact();
        intake.seed = self.seed_or_default();
        Ok(intake)
    }

    pub(crate) fn search(&self) -> KernelSearch<'_> {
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

    /// Whether k_X, or the centres, refer to columns of plain numbers.
    pub(crate) fn needs_numbers(&self) -> bool {
        let search = self.search();
        !(search.is_free() && search.learns()) || self.centres.is_some()
    }

    /// The rows that are kept from the kernel's learner.
    pub(crate) fn holdout(&self, sample: &Sample) -> Result<Holdout> {
        let stated = self.validation.or(self.folds.map(|folds| self.validation_for(sample, folds)));
        Holdout::new(stated.unwrap_or(Validation::Holdout), sample, self.seed_or_default())
    }

    /// Candidates for k_X, at these multiples of the typical distance unless it is learned; and then the rows that it never saw.
    pub(crate) fn kernels(
        &self,
        sample: &Sample,
        multiples: &[f64],
        context: &Context<'_>,
    ) -> Result<(Vec<Kernel>, Option<Vec<usize>>)> {
        self.search().candidates(
            sample,
            multiples,
            self.validation.unwrap_or(Validation::Holdout),
            context,
        )
    }

    /// How these rows are held out: by default in so many `folds`.
    pub(crate) fn validation_for(&self, sample: &Sample, folds: usize) -> Validation {
        let folds = self.folds.unwrap_or(folds);
        let stated = self.validation.map(|stated| stated.for_rows(sample));
        stated.or(Validation::of_relatives(sample, folds)).unwrap_or(Validation::KFold(folds))
    }

    /// A setting that only a fit with θ can use, if one is set.
    pub(crate) fn of_infinite_task(&self) -> Option<&'static str> {
        let set = [
            ("lambdas", self.lambdas.is_some()),
            ("anchors", self.anchors.is_some()),
            ("theta_kernel", self.theta_kernel.is_some()),
            ("theta_length_scale", self.theta_length_scale.is_some()),
            ("bias_kernel", self.bias_kernel.is_some()),
            ("bias_lambda", self.bias_lambda.is_some()),
            ("crossing_penalty", self.crossing_penalty.is_some()),
            ("hard_non_crossing", self.hard_non_crossing.is_some()),
            ("regulariser", self.regulariser.is_some()),
            ("smoothing", self.smoothing.is_some()),
            ("tolerance", self.tolerance.is_some()),
            ("max_evaluations", self.max_evaluations.is_some()),
            ("plain", self.plain == Some(true)),
            ("route", self.route.is_some()),
            ("centres", self.centres.is_some()),
        ];
        set.into_iter().find_map(|(name, is_set)| is_set.then_some(name))
    }

    /// Whether nothing is set but the seed.
    pub(crate) fn is_free(&self) -> bool {
        let has_solver = self.lambda.is_some()
            || self.rank.is_some()
            || self.folds.is_some()
            || self.validation.is_some();
        self.search().is_free()
            && !has_solver
            && self.of_infinite_task().is_none()
            && self.directions().is_empty()
    }

    pub(crate) fn directions(&self) -> Directions {
        Directions::new(self.increasing.as_deref(), self.decreasing.as_deref())
    }

    pub(crate) fn order(&self) -> Order {
        match self.crossing_penalty {
            _ if self.hard_non_crossing == Some(true) => Order::Constraint,
            Some(weight) if weight > 0.0 => Order::Penalty(weight),
            _ => Order::Free,
        }
    }

    pub(crate) fn theta_kernel_or(&self, default: Kernel) -> Result<Kernel> {
        match self.theta_length_scale {
            Some(scale) => Kernel::gaussian(scale),
            None => Ok(self.theta_kernel.clone().unwrap_or(default)),
        }
    }

    /// The anchors: by default `count` nodes on the interval.
    pub(crate) fn anchors_on(&self, count: usize, low: f64, high: f64) -> Result<Anchors> {
        let limit = |count: usize| check::count("the number of anchors", count, 1, MOST_ANCHORS);
        match self.anchors.as_ref().unwrap_or(&AnchorChoice::Count(count)) {
            AnchorChoice::Count(count) => Anchors::gauss_legendre(limit(*count)?, low, high),
            AnchorChoice::Points(points) => limit(points.len()).and_then(|_| Anchors::new(points)),
            AnchorChoice::Rule(rule) => limit(rule.count()).map(|_| rule.clone()),
        }
    }

    /// Whether the anchors are a set of tasks in their own right, and not a quadrature rule.
    pub(crate) fn has_finite_measure(&self) -> bool {
        match &self.anchors {
            Some(AnchorChoice::Points(_)) => true,
            Some(AnchorChoice::Rule(rule)) => rule.count() < LEAST_QUADRATURE,
            Some(AnchorChoice::Count(count)) => *count < LEAST_QUADRATURE,
            None => false,
        }
    }

    fn validate(&self) -> Result<()> {
        self.validation.map(Validation::validate).transpose()?;
        let lambdas =
            self.lambda.iter().chain(self.lambdas.iter().flatten()).map(|value| ("lambda", value));
        let others = [("bias_lambda", &self.bias_lambda), ("the smoothing", &self.smoothing)];
        for (name, &value) in lambdas
            .chain(others.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?))))
        {
            check::within(name, check::positive(name, value)?, 1e-100, 1e100)?;
        }
        self.crossing_penalty
            .map(|weight| check::non_negative("the crossing penalty", weight))
            .transpose()?;
        self.tolerance.map(|tolerance| check::share("the tolerance", tolerance)).transpose()?;
        let counts = [
            ("the number of lambdas", self.lambdas.as_ref().map(Vec::len), 1, 1000),
            ("the most evaluations", self.max_evaluations, 1, usize::MAX),
            ("the number of folds", self.folds, 2, 100),
            ("the rank", self.rank, 1, 32_768),
            ("the number of centres", self.centres.as_ref().map(Matrix::rows), 1, 32_768),
        ];
        for (name, count, least, most) in counts {
            count.map(|count| check::count(name, count, least, most)).transpose()?;
        }
        let conflict = match self.route {
            _ if matches!(self.kernel, Some(KernelChoice::Operator(_))) => {
                "an infinite task takes a scalar kernel"
            }
            _ if self.lambda.is_some() && self.lambdas.is_some() => {
                "set only one of lambda and lambdas"
            }
            _ if self.folds.is_some() && self.validation.is_some() => {
                "set only one of folds and validation"
            }
            _ if self.theta_kernel.is_some() && self.theta_length_scale.is_some() => {
                "set only one of theta_kernel and theta_length_scale"
            }
            Some(Route::Kronecker | Route::ConjugateGradients) => {
                "that route is the ridge's; the exact one here is cholesky"
            }
            Some(Route::Cholesky) if self.rank.is_some() || self.centres.is_some() => {
                "rank and centres need a low-rank route"
            }
            Some(Route::Fourier | Route::FourierSobol) if self.centres.is_some() => {
                "Fourier features have no centres"
            }
            _ => return Ok(()),
        };
        Err(Error::Unsupported(conflict.into()))
    }
}

/// Checks that the anchors are single numbers that `allowed` accepts, and returns them in order.
pub(crate) fn scalar_anchors(
    anchors: &Anchors,
    rule: &str,
    allowed: impl Fn(f64) -> bool,
) -> Result<Vec<f64>> {
    check::size(
        "the dimension of the anchors",
        anchors.points().cols(),
        1,
        "that of this task's θ",
    )?;
    let mut points = anchors.points().column(0);
    points
        .iter()
        .try_for_each(|&theta| check::require(allowed(theta), "an anchor", theta, rule))?;
    points.sort_by(f64::total_cmp);
    points.dedup();
    Ok(points)
}
