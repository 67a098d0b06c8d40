//! The theory's constants, estimated from a sample.

mod report;
mod source;

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::{Context, Matrix, MatrixView, Mercer, OperatorKernel, Result};

use crate::{Assumptions, Estimated, LearningRate, Norms, SharpAssumptions, SharpRate, check};
pub use report::{CurvePoint, Curves, EstimateReport, ModelBounds};
use source::{Coefficients, Source};

/// The side of the largest Gram matrix that is decomposed.
const GRAM_SIDE: usize = 1000;

/// κ, M, the spectrum, r, ν and the noise as one sample suggests them, for someone who knows none.
///
/// Every bound that follows is an [`Estimate`](crate::Estimate). Pass the numbers as the kernel and
/// the solver see them, after any scaling and centring. All but n and M come from at most 1,000 rows
/// (1,000/m for a kernel that is not separable), drawn with a fixed seed.
///
/// ```
/// use vvrkhs_theory::{Estimates, known::Generator};
///
/// let problem = Generator::new().tasks(2).generate()?;
/// let (x, y) = problem.sample(300, 0)?;
/// let estimates = Estimates::new(problem.kernel(), &x, &y)?;
/// let report = estimates.report(None, 0.05)?;
/// assert_eq!(report.paper.lambda, estimates.lambda());
/// assert!(report.sharp.l2.value() < report.paper.l2.value());
/// # Ok::<(), vvrkhs_theory::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Estimates {
    paper: Assumptions,
    sharp: SharpAssumptions,
    sharp_smoothness: f64,
    lambda: f64,
    target: Norms,
    noise: Noise,
    mercer: Mercer,
    caveats: Vec<String>,
}

impl Estimates {
    /// From inputs `x` and outputs `y`, which has a column for each task and no gaps.
    pub fn new<'a>(
        kernel: &OperatorKernel,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<Self> {
        Self::with(kernel, x, y, &Context::new())
    }

    /// The same, within the threads and memory of a `context`.
    pub fn with<'a>(
        kernel: &OperatorKernel,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let (x, y, tasks) = (x.into(), y.into(), kernel.tasks());
        let samples = check::count("the number of rows", x.rows(), 2, usize::MAX)? as u64;
        check::size("the number of rows of y", y.rows(), x.rows(), "that of x")?;
        check::size("the number of columns of y", y.cols(), tasks, "the kernel's number of tasks")?;
        check::entries(
            "y",
            y,
            "the theory needs every output observed and finite",
            f64::is_finite,
        )?;
        kernel.check_inputs("x", x)?;
        let outputs = (0..y.rows()).flat_map(|i| (0..tasks).map(move |t| y.get(i, t).abs()));
        let output_bound =
            check::constant("the largest absolute output", outputs.fold(0.0, f64::max))?;

        let cells_a_row = if kernel.as_separable().is_some() { 1 } else { tasks };
        let rows = Random::new(0).subset(x.rows(), (GRAM_SIDE / cells_a_row).max(2));
        let (x, y) = (x.select_rows(&rows), y.select_rows(&rows));
        let mercer = Mercer::with(kernel, &x, None, None, context)?;
        check::constant("the kernel's mean trace on these rows", mercer.trace())?;
        let (source, rough) = Coefficients {
            eigenvalues: mercer.eigenvalues(),
            values: &mercer.coefficients(&y)?,
            tasks,
            directions: y.rows() * tasks,
            energy: linalg::dot(y.as_slice(), y.as_slice()) / y.rows() as f64,
        }
        .fit();
        // Outputs that miss the kernel's span altogether would leave ν at 0 and λ(m,n) infinite.
        let norm_of = |source: &Source| source.norm.max(f64::EPSILON * output_bound);
        let likeliest = rough.as_ref().unwrap_or(&source);
        let (noise, peak) = context
            .run(|| Ok((Noise::around(&mercer, &y, likeliest.resolved)?, Peak::of(kernel, &x)?)))?;

        let paper = Assumptions::new()
            .samples(samples)
            .tasks(tasks as u64)
            .kappa(peak.kappa)
            .output_bound(output_bound)
            .smoothness(source.smoothness)
            .source_norm(norm_of(&source));
        let sharp = SharpAssumptions::new()
            .samples(samples)
            .operator_norm(peak.operator_norm)
            .frobenius_norm(peak.frobenius_norm)
            .noise_bound(noise.bound)
            .noise_variance(noise.variance)
            .smoothness(likeliest.smoothness)
            .source_norm(norm_of(likeliest))
            .function_bound(output_bound * (tasks as f64).sqrt())
            .eigenvalues(mercer.eigenvalues().to_vec());
        let lambda = paper.check()?.lambda();
        let caveats = caveats(kernel, rough.is_some());
        let (sharp_smoothness, target) = (likeliest.smoothness, source.target);
        Ok(Self { paper, sharp, sharp_smoothness, lambda, target, noise, mercer, caveats })
    }

    /// Gui and Zhang's λ(m,n) at the estimated constants.
    pub fn lambda(&self) -> f64 {
        self.lambda
    }

    /// The spectrum of the rows that were decomposed, which also gives N(λ).
    pub fn spectrum(&self) -> &Mercer {
        &self.mercer
    }

    /// Gui and Zhang's results. The trivial bounds are the estimated norms of f_ρ.
    pub fn learning_rate(&self, delta: f64) -> Result<LearningRate<Estimated>> {
        self.paper.clone().delta(delta).check_as(self.target)
    }

    /// The effective-dimension bound. The trivial bound is the estimated ‖f_ρ‖_ρ.
    pub fn sharp_rate(&self, delta: f64) -> Result<SharpRate<Estimated>> {
        self.sharp.clone().delta(delta).check_as(self.target.l2)
    }
}

fn caveats(kernel: &OperatorKernel, is_rough: bool) -> Vec<String> {
    let all = [
        (
            kernel.is_universal() == Some(false),
            "the kernel is not universal, which Gui and Zhang assume",
        ),
        (
            kernel.kappa().is_none(),
            "the kernel has no known supremum, so its largest value on the sample stands in",
        ),
        (
            is_rough,
            "the outputs look rougher than the kernel (r ≤ 1/2), which only the sharper bound allows for",
        ),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat.into()).collect()
}

/// R and v, from the residuals of a projection on the leading eigenfunctions.
#[derive(Clone, Copy, Debug)]
struct Noise {
    bound: f64,
    variance: f64,
}

impl Noise {
    fn around(mercer: &Mercer, y: &Matrix, terms: usize) -> Result<Self> {
        // The projection uses `terms` degrees of freedom, which this factor corrects for.
        let directions = y.as_slice().len();
        let inflation = (directions as f64 / (directions - terms).max(1) as f64).sqrt();
        let residuals =
            mercer.project(y, terms)?.mapped(|i, t, fitted| inflation * (y[(i, t)] - fitted));
        let bound =
            residuals.iter_rows().map(|row| linalg::dot(row, row).sqrt()).fold(0.0, f64::max);
        let scatter = linalg::product(residuals.t(), residuals.mat());
        Ok(Self { bound, variance: Eigen::semidefinite(&scatter)?.values[0] / y.rows() as f64 })
    }
}

/// κ, k² and F: the kernel's own where it knows them, else the largest on the sample.
struct Peak {
    kappa: f64,
    operator_norm: f64,
    frobenius_norm: f64,
}

impl Peak {
    fn of(kernel: &OperatorKernel, x: &Matrix) -> Result<Self> {
        if let (Some(kappa), Some(operator_norm), Some(frobenius_norm)) =
            (kernel.kappa(), kernel.operator_norm(), kernel.frobenius_norm())
        {
            return Ok(Self { kappa, operator_norm, frobenius_norm });
        }
        let blocks = match kernel.as_separable() {
            Some((scalar, coupling)) => {
                let largest = scalar.diagonal(x).into_iter().fold(0.0, f64::max);
                vec![coupling.matrix().mapped(|_, _, entry| largest * entry)]
            }
            None => x.iter_rows().map(|row| kernel.eval(row, row)).collect::<Result<_>>()?,
        };
        let mut peak = Self { kappa: 0.0, operator_norm: 0.0, frobenius_norm: 0.0 };
        for block in &blocks {
            let entries = block.as_slice();
            peak.kappa =
                entries.iter().fold(peak.kappa, |most, entry| most.max(entry.abs().sqrt()));
            peak.operator_norm = peak.operator_norm.max(Eigen::semidefinite(block)?.values[0]);
            peak.frobenius_norm = peak.frobenius_norm.max(linalg::dot(entries, entries).sqrt());
        }
        Ok(peak)
    }
}
