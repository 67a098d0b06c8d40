//! The learning rates of Gui and Zhang for multi-task regularization networks.

use std::f64::consts::{E, SQRT_2};
use std::fmt;
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::Result;

use crate::bennett::log_confidence;
use crate::bound::Short;
use crate::settings::settings;
use crate::{
    Basis, Bennett, Bound, DEFAULT_DELTA, Norm, Norms, Proved, SharpAssumptions, check, search,
};

settings! {
    /// What Gui and Zhang assume, all of it fixed before the sample is seen.
    ///
    /// They also assume what cannot be checked here: independent rows of one distribution, inputs with
    /// full support on a compact set, a continuous universal kernel, and every output observed.
    Assumptions {
        /// The number of rows, n.
        samples: u64,
        /// The number of tasks, m.
        tasks: u64,
        /// κ, at least the square root of every entry of K(x,x). Below 1 it is raised to 1.
        kappa: f64,
        /// M, at least the absolute value of every output.
        output_bound: f64,
        /// r, for which the regression function is f_ρ = L_K^r g. The paper needs ½ < r ≤ 1.
        smoothness: f64,
        /// ν, at least ‖g‖_ρ.
        source_norm: f64,
        /// The probability δ, at most 2/e, with which a bound may fail; 0.05 unless set.
        delta: f64,
    }
}

impl Assumptions {
    /// The results that follow, or an error naming the assumption that is missing or violated.
    pub fn check(&self) -> Result<LearningRate> {
        self.check_as(Norms::UNKNOWN)
    }

    /// What these constants imply for the sharper bound, which holds for every r > 0.
    ///
    /// They are the worst case: k², F and the trace of L_K are mκ², R is 2M√m, v is mM², and no ‖f_ρ(x)‖ exceeds M√m. Set
    /// any that you know better. With `eigenvalues`, set `remaining_trace` too.
    pub fn sharp(&self) -> Result<SharpAssumptions> {
        let tasks = check::required("tasks", self.tasks, check::at_least_one)? as f64;
        let trace = tasks * check::required("kappa", self.kappa, check::constant)?.powi(2);
        let norm =
            tasks.sqrt() * check::required("output_bound", self.output_bound, check::constant)?;
        Ok(SharpAssumptions::new()
            .samples(check::given("samples", self.samples)?)
            .operator_norm(trace)
            .frobenius_norm(trace)
            .noise_bound(2.0 * norm)
            .noise_variance(norm * norm)
            .function_bound(norm)
            .smoothness(check::given("smoothness", self.smoothness)?)
            .source_norm(check::given("source_norm", self.source_norm)?)
            .eigenvalues(Vec::new())
            .remaining_trace(trace)
            .delta(self.delta.unwrap_or(DEFAULT_DELTA)))
    }

    /// Whether r is in (½, 1], where Gui and Zhang's theorems hold.
    pub fn has_papers_smoothness(&self) -> bool {
        self.smoothness.is_some_and(|r| r > 0.5 && r <= 1.0)
    }

    pub(crate) fn check_as<B>(&self, target: Norms) -> Result<LearningRate<B>> {
        let r = check::given("smoothness", self.smoothness)?;
        let rule = "it must be above 1/2 and at most 1, as Theorem 4.4 assumes; the sharper bound takes any r above 0";
        check::require(self.has_papers_smoothness(), "smoothness", r, rule)?;
        let delta = self.delta.unwrap_or(DEFAULT_DELTA);
        let rule = "it must be above 0 and at most 2/e (0.7357), as Theorem 4.8 assumes";
        check::require(delta > 0.0 && delta <= 2.0 / E, "delta", delta, rule)?;
        Ok(LearningRate {
            samples: check::required("samples", self.samples, check::at_least_one)?,
            tasks: check::required("tasks", self.tasks, check::at_least_one)?,
            kappa: check::required("kappa", self.kappa, check::constant)?.max(1.0),
            output_bound: check::required("output_bound", self.output_bound, check::constant)?,
            smoothness: r,
            source_norm: check::required("source_norm", self.source_norm, check::constant)?,
            delta,
            target,
            basis: PhantomData,
        })
    }
}

/// Each result of Gui and Zhang, under checked [`Assumptions`].
///
/// f_z minimises the mean squared error plus λ‖f‖²_K on the sample, f_λ does so on the whole
/// distribution, and f_ρ is the regression function. Bounds on f_z hold with probability 1 − δ.
#[derive(Clone, Copy, Debug)]
pub struct LearningRate<B = Proved> {
    samples: u64,
    tasks: u64,
    kappa: f64,
    output_bound: f64,
    smoothness: f64,
    source_norm: f64,
    delta: f64,
    /// The norms of f_ρ, where more is known of them than the assumptions imply.
    target: Norms,
    basis: PhantomData<B>,
}

impl<B: Basis> LearningRate<B> {
    /// Theorem 4.9's choice, λ(m,n) = (3mκM/ν)^(2/(2r+1)) · n^(−1/(2r+1)).
    pub fn lambda(&self) -> f64 {
        (self.sampling_scale() / self.source_norm).powf(2.0 / (2.0 * self.smoothness + 1.0))
    }

    /// Theorem 4.9's bound on ‖f_z − f_ρ‖ at [`lambda`](Self::lambda).
    pub fn bound(&self, norm: Norm) -> Bound<B> {
        self.labelled(4.0 * log_confidence(self.delta) * self.bias(self.lambda()), norm)
    }

    /// The powers of n and m to which [`bound`](Self::bound) is proportional, at fixed ν.
    pub fn exponents(&self, norm: Norm) -> Exponents {
        let power = (2.0 * self.smoothness - 1.0) / (2.0 * self.smoothness + 1.0);
        let tasks = match norm {
            Norm::Rkhs => power,
            Norm::L2 => power + 0.5,
        };
        Exponents { samples: -power / 2.0, tasks }
    }

    /// (4.2): ‖K(x,x)‖ ≤ mκ².
    pub fn kernel_norm(&self) -> f64 {
        self.m() * self.kappa.powi(2)
    }

    /// (4.3): no component of f exceeds κ‖f‖_K anywhere. This is the factor κ.
    pub fn sup_factor(&self) -> f64 {
        self.kappa
    }

    /// (4.4): ‖f‖_ρ ≤ κ√m ‖f‖_K. This is the factor κ√m.
    pub fn l2_factor(&self) -> f64 {
        self.kernel_norm().sqrt()
    }

    /// Lemma 4.7 and Theorem 4.6: what is known of the data-free solution f_λ.
    pub fn data_free(&self, lambda: f64) -> Result<DataFree> {
        let lambda = check::constant("lambda", lambda)?;
        let rkhs_norm = self.output_norm() / lambda.sqrt();
        let sup_norm = self.kappa * rkhs_norm;
        let scale = self.m() * self.kappa;
        let residual = Bennett::from_root_moment(
            scale * (self.output_bound + sup_norm),
            scale * SQRT_2 * self.output_bound,
        );
        Ok(DataFree { rkhs_norm, sup_norm, risk: 2.0 * self.output_norm().powi(2), residual })
    }

    /// Theorems 4.4 and 4.8: the error at any λ fixed beforehand, and its two parts.
    pub fn errors(&self, lambda: f64, norm: Norm) -> Result<ErrorBounds<B>> {
        let data_free = self.data_free(lambda)?;
        let deviation = data_free.residual.exact(self.samples, self.delta);
        let sampling = (deviation / lambda).min(2.0 * data_free.rkhs_norm);
        let closed_form = 2.0 * log_confidence(self.delta) * self.sampling_scale() / lambda;
        Ok(ErrorBounds {
            approximation: self.labelled(self.bias(lambda), norm),
            sampling: self.labelled(sampling, norm),
            sampling_closed_form: self.labelled(closed_form, norm),
            total: self.labelled(self.bias(lambda) + sampling, norm),
        })
    }

    /// The fewest samples that bring [`bound`](Self::bound) down to `error`; `None` past 2⁵³.
    pub fn samples_needed(&self, error: f64, norm: Norm) -> Result<Option<u64>> {
        check::constant("error", error)?;
        Ok(search::first_count(|n| self.with_samples(n).bound(norm).value() <= error))
    }

    /// The most tasks for which these samples keep [`bound`](Self::bound) within `error`: 0 if not
    /// even one, and `None` past 2⁵³.
    pub fn tasks_carried(
        &self,
        error: f64,
        norm: Norm,
        growth: SourceGrowth,
    ) -> Result<Option<u64>> {
        check::constant("error", error)?;
        let too_many = search::first_count(|tasks| {
            let source_norm = match growth {
                SourceGrowth::Fixed => self.source_norm,
                SourceGrowth::RootOfTasks => self.source_norm * (tasks as f64 / self.m()).sqrt(),
            };
            Self { tasks, source_norm, ..*self }.bound(norm).value() > error
        });
        Ok(too_many.map(|tasks| tasks - 1))
    }

    /// Theorem 4.9 with its constants, ready to print or serialise.
    pub fn report(&self) -> RateReport<B> {
        let (rkhs, l2) = (self.bound(Norm::Rkhs), self.bound(Norm::L2));
        RateReport {
            samples: self.samples,
            tasks: self.tasks,
            kappa: self.kappa,
            output_bound: self.output_bound,
            smoothness: self.smoothness,
            source_norm: self.source_norm,
            delta: self.delta,
            lambda: self.lambda(),
            rkhs_bound: rkhs.value(),
            l2_bound: l2.value(),
            rkhs,
            l2,
            l2_exponents: self.exponents(Norm::L2),
        }
    }

    pub(crate) fn with_samples(&self, samples: u64) -> Self {
        Self { samples, ..*self }
    }

    fn m(&self) -> f64 {
        self.tasks as f64
    }

    /// M√m, which bounds the Euclidean norm of an output.
    fn output_norm(&self) -> f64 {
        self.output_bound * self.m().sqrt()
    }

    /// 3mκM/√n.
    fn sampling_scale(&self) -> f64 {
        3.0 * self.m() * self.kappa * self.output_bound / (self.samples as f64).sqrt()
    }

    /// λ^(r−½) ν.
    fn bias(&self, lambda: f64) -> f64 {
        lambda.powf(self.smoothness - 0.5) * self.source_norm
    }

    /// A bound in the K-norm, carried to `norm` and set beside the error of predicting zero.
    fn labelled(&self, rkhs_bound: f64, norm: Norm) -> Bound<B> {
        // No eigenvalue of L_K exceeds ‖K(x,x)‖, so that bounds ‖f_ρ‖_K as λ bounds the bias.
        let rkhs_trivial = self.bias(self.kernel_norm()).min(self.target.rkhs);
        match norm {
            Norm::Rkhs => Bound::new(rkhs_bound, rkhs_trivial),
            Norm::L2 => {
                let trivial = (self.l2_factor() * rkhs_trivial).min(self.output_norm());
                Bound::new(self.l2_factor() * rkhs_bound, trivial.min(self.target.l2))
            }
        }
    }
}

/// How ν changes as tasks are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SourceGrowth {
    /// Not at all, as in the paper's rate: the tasks share a fixed amount of signal.
    Fixed,
    /// As √m: each new task brings as much signal as the others.
    RootOfTasks,
}

/// A bound is proportional to n^`samples` · m^`tasks`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Exponents {
    /// The power of n.
    pub samples: f64,
    /// The power of m.
    pub tasks: f64,
}

/// Bounds on the data-free solution f_λ = (L_K + λ)⁻¹ L_K f_ρ.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DataFree {
    /// ‖f_λ‖_K ≤ M√(m/λ).
    pub rkhs_norm: f64,
    /// No component of f_λ exceeds κM√(m/λ).
    pub sup_norm: f64,
    /// E‖y − f_λ(x)‖² ≤ 2mM².
    pub risk: f64,
    /// The inequality for ξ = K(·,x)(y − f_λ(x)), whose mean is λf_λ.
    pub residual: Bennett,
}

/// The error at one λ, in one norm.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(bound = "B: Basis")]
#[non_exhaustive]
pub struct ErrorBounds<B> {
    /// Theorem 4.4, on ‖f_λ − f_ρ‖.
    pub approximation: Bound<B>,
    /// Theorem 4.8, on ‖f_z − f_λ‖, with the exact form of Bennett's inequality.
    pub sampling: Bound<B>,
    /// The same as the paper states it, 6mκML/(λ√n) in the K-norm; never smaller.
    pub sampling_closed_form: Bound<B>,
    /// `approximation` plus `sampling`, on ‖f_z − f_ρ‖.
    pub total: Bound<B>,
}

/// Theorem 4.9 with the [`Assumptions`] that it used. `Display` gives a few lines of text.
#[derive(Clone, Debug, Serialize)]
#[serde(bound = "B: Basis")]
#[non_exhaustive]
pub struct RateReport<B> {
    /// n.
    pub samples: u64,
    /// m.
    pub tasks: u64,
    /// κ, after it was raised to 1.
    pub kappa: f64,
    /// M.
    pub output_bound: f64,
    /// r.
    pub smoothness: f64,
    /// ν.
    pub source_norm: f64,
    /// δ.
    pub delta: f64,
    /// λ(m,n).
    pub lambda: f64,
    /// The value of `rkhs`.
    pub rkhs_bound: f64,
    /// The value of `l2`.
    pub l2_bound: f64,
    /// The bound on ‖f_z − f_ρ‖_K at λ(m,n).
    pub rkhs: Bound<B>,
    /// The bound on ‖f_z − f_ρ‖_ρ at λ(m,n).
    pub l2: Bound<B>,
    /// How `l2` changes with n and m.
    pub l2_exponents: Exponents,
}

impl<B: Basis> fmt::Display for RateReport<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { samples, tasks, l2_exponents: powers, .. } = self;
        let [kappa, m, r, nu, delta] =
            [self.kappa, self.output_bound, self.smoothness, self.source_norm, self.delta]
                .map(Short);
        writeln!(
            f,
            "n = {samples}, m = {tasks}, κ = {kappa}, M = {m}, r = {r}, ν = {nu}, δ = {delta}"
        )?;
        writeln!(f, "Gui and Zhang's Theorem 4.9, at its λ(m,n) = {}", Short(self.lambda))?;
        writeln!(f, "  RKHS error  {}", self.rkhs)?;
        writeln!(f, "  L² error    {}", self.l2)?;
        write!(f, "  L² rate     n^{:.3} · m^{:.3} at fixed ν", powers.samples, powers.tasks)
    }
}
