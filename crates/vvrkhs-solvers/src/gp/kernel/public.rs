//! The learner for use on its own, and for estimators that solve with the kernel in their own way.

use vvrkhs_kernels::{ColumnKind, Context, Kernel, Matrix, MatrixView, Result};

use super::learner::{Learner, LearnerSettings};
use crate::gp::likelihood::Gaussian;
use crate::rows::{Counts, Data, Intake, Sample, task_moments};
use crate::setters;

/// Learns a kernel from inputs and targets, by the Gaussian marginal likelihood.
///
/// By default it is the kernel for tables that the estimators use: radial kernels on learned warps of the
/// columns, plus a line and a main effect for each. Declare categories and gaps with [`Data::kinds`].
///
/// ```
/// use vvrkhs_solvers::{Kernel, KernelLearner};
///
/// let x: Vec<f64> = (0..60).map(|i| f64::from(i) / 4.0).collect();
/// let y: Vec<f64> = x.iter().map(|x| (x * std::f64::consts::TAU / 3.1).sin()).collect();
/// // The period is really 3.1, and the learner starts at 3.
/// let learned = KernelLearner::new().start(Kernel::periodic(1.0, 3.0)?).fit(&x, &y)?;
/// let k = |distance: f64| learned.kernel().eval(&[0.0], &[distance]);
/// assert!(k(31.0)? > 0.999 * k(0.0)? && k(31.0)? > k(30.0)?);
/// # Ok::<(), vvrkhs_solvers::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct KernelLearner {
    start: Option<Kernel>,
    seed: Option<u64>,
}

/// A kernel and a noise level that describe the standardised targets.
#[derive(Debug, Clone)]
pub struct LearnedKernel {
    kernel: Kernel,
    noise_variance: f64,
}

impl KernelLearner {
    /// A learner of the kernel for tables.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// A kernel of your own, whose length scales, variances and periods are learned from where they stand.
        /// Those under [`Kernel::fixed`] stay, but for one factor on the whole.
        start: Kernel,
        /// Seeds the choice of rows.
        seed: u64,
    }

    /// Learns from one or more targets, which share the kernel.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        y: impl Into<MatrixView<'a>>,
    ) -> Result<LearnedKernel> {
        self.fit_with(Data::new(x, y), &Context::new())
    }

    /// Learns from data with weights, kinds of columns or missing outputs, within a context.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<LearnedKernel> {
        let mut intake = Intake::tasks();
        (intake.needs_numbers, intake.seed) = (self.start.is_some(), self.seed.unwrap_or_default());
        context.run(|| self.fit_sample(&intake.read(data, context)?.sample, context))
    }

    pub(crate) fn fit_sample(
        &self,
        sample: &Sample,
        context: &Context<'_>,
    ) -> Result<LearnedKernel> {
        let is_complete = sample.tasks.is_none() && !sample.y.as_slice().iter().any(|y| y.is_nan());
        let cells = (!is_complete).then(|| cells(sample, self.start.is_none()));
        let rows = cells.as_ref().unwrap_or(sample);
        let settings = LearnerSettings {
            start: self.start.as_ref(),
            likelihood: &Gaussian,
            warps_target: false,
            is_heteroscedastic: false,
            columns: rows.x.cols(),
        };
        let (counts, seed) = (Counts::for_noise(rows), self.seed.unwrap_or_default());
        let learned = Learner::new(settings, rows).learn(&[counts], seed, context)?.remove(0);
        let kernel = learned.whole()?.embedded_in(sample.x.cols(), sample.kinds.is_some());
        Ok(LearnedKernel { kernel, noise_variance: learned.noise.typical })
    }
}

impl LearnedKernel {
    /// The kernel, which applies to raw rows.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// The variance of the noise, in the kernel's units. In a ridge on n rows it is a good nλ.
    pub fn noise_variance(&self) -> f64 {
        self.noise_variance
    }
}

/// A row for each observed output, standardised, and perhaps with its task as one more category.
fn cells(sample: &Sample, with_tasks: bool) -> Sample {
    let (data, columns) = (sample.data(), sample.x.cols());
    let moments = task_moments(sample, data.task_count());
    let observed: Vec<_> = (0..sample.rows())
        .flat_map(|i| data.outputs(i).map(move |(task, y)| (i, task, y)))
        .collect();
    // Outputs in columns of their own may be in any units. One column for all tasks has one unit.
    let standardised = |&(_, task, y): &(usize, usize, f64)| match moments[task] {
        (mean, deviation) if sample.tasks.is_none() => {
            (y - mean) / if deviation > 0.0 { deviation } else { 1.0 }
        }
        _ => y,
    };
    let input =
        |k: usize, c| if c < columns { sample.x[(observed[k].0, c)] } else { observed[k].1 as f64 };
    let weights: Vec<f64> = observed.iter().map(|cell| sample.weights[cell.0]).collect();
    let y = Matrix::from_column(observed.iter().map(standardised).collect());
    let kinds = (0..columns)
        .map(|column| sample.kind(column))
        .chain(with_tasks.then_some(ColumnKind::Category));
    Sample {
        kinds: Some(kinds.collect()),
        weight_kind: sample.weight_kind,
        time: sample.time,
        positions: observed.iter().map(|cell| sample.positions[cell.0]).collect(),
        ..Sample::new(
            Matrix::from_fn(observed.len(), columns + usize::from(with_tasks), input),
            y,
            weights,
        )
    }
    .canonical()
}
