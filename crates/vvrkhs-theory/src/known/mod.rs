//! Regression problems whose truth is known, for testing a bound or an estimator.
//!
//! Inputs are uniform on \[0,1\] and K(x,z) = min(x,z)·B for a random task matrix B, so the spectrum
//! of L_K has a closed form. The regression function is f_ρ = L_K^r g for a random g, and each
//! output adds uniform noise to it. Hence f_λ, both error norms and every constant are exact.
//!
//! ```
//! use vvrkhs_theory::{Norm, known::Generator};
//!
//! let problem = Generator::new().tasks(3).smoothness(0.75).seed(7).generate()?;
//! let (x, y) = problem.sample(200, 0)?;
//! assert_eq!((x.rows(), y.cols()), (200, 3));
//!
//! let proved = problem.learning_rate(200, 0.05)?.errors(0.01, Norm::Rkhs)?.approximation;
//! assert!(problem.approximation_error(0.01)?.rkhs <= proved.value());
//! # Ok::<(), vvrkhs_theory::Error>(())
//! ```

mod basis;
mod series;
#[cfg(feature = "proptest-1")]
pub mod strategies;

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use vvrkhs_kernels::{Kernel, Matrix, OperatorKernel, Result, TaskCoupling};

use crate::settings::settings;
use crate::{Assumptions, LearningRate, Norms, SharpAssumptions, SharpRate, check};
use basis::TaskBasis;
pub use series::Series;
use series::Term;

const MAX_TASKS: usize = 1024;
/// Past this, all but the first eigenfunction are lost to rounding in the errors.
const MAX_SMOOTHNESS: f64 = 4.0;
const MAX_FREQUENCY: usize = 1024;
const MAX_SAMPLE_CELLS: usize = 1 << 28;

settings! {
    /// Makes a [`Problem`]. The same settings always make the same one.
    Generator {
        /// The number of tasks m, up to 1,024; 1 unless set.
        tasks: usize,
        /// r, above 0 and up to 4; 1 unless set.
        smoothness: f64,
        /// ν = ‖g‖_ρ; √m unless set, so that a task's signal does not depend on m.
        source_norm: f64,
        /// The noise in each output is uniform within ± this; 0.25 unless set.
        noise: f64,
        /// The first eigenfunction of min(x,z) in g, counting from 1; 1 unless set.
        lowest_frequency: usize,
        /// The last, up to 1,024; 32 unless set. The j-th has random coefficients of size 1/j.
        highest_frequency: usize,
        /// The seed of B and g; 0 unless set.
        seed: u64,
    }
}

impl Generator {
    /// Draws B and g.
    pub fn generate(&self) -> Result<Problem> {
        let tasks = check::count("tasks", self.tasks.unwrap_or(1), 1, MAX_TASKS)?;
        let smoothness = check::constant("smoothness", self.smoothness.unwrap_or(1.0))?;
        check::within("smoothness", smoothness, 0.0, MAX_SMOOTHNESS)?;
        let source_norm = self.source_norm.unwrap_or((tasks as f64).sqrt());
        let source_norm = check::constant("source_norm", source_norm)?;
        let noise = check::constant_or_zero("noise", self.noise.unwrap_or(0.25))?;
        let highest = self.highest_frequency.unwrap_or(32);
        let highest = check::count("highest_frequency", highest, 1, MAX_FREQUENCY)?;
        let lowest =
            check::count("lowest_frequency", self.lowest_frequency.unwrap_or(1), 1, highest)?;

        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed.unwrap_or(0));
        let basis = Arc::new(TaskBasis::random(tasks, &mut rng));
        let terms = (lowest..=highest).map(|frequency| {
            let draw = |_| {
                let sign = if rng.random() { 1.0 } else { -1.0 };
                sign * rng.random_range(0.5..1.5) / frequency as f64
            };
            Term { frequency, coefficients: (0..tasks).map(draw).collect() }
        });
        let source = Series::new(basis.clone(), terms.collect());
        let scale = source_norm / source.norms().l2;
        let target = source.filtered(|sigma| scale * sigma.powf(smoothness));
        let kernel =
            OperatorKernel::separable(Kernel::brownian(), TaskCoupling::new(&basis.matrix())?);
        let output_bound = target.sup_bound() + noise;
        Ok(Problem { basis, kernel, target, smoothness, source_norm, noise, output_bound })
    }
}

/// A distribution of inputs and outputs, its kernel, and everything that the theory asks about them.
#[derive(Clone, Debug)]
pub struct Problem {
    basis: Arc<TaskBasis>,
    kernel: OperatorKernel,
    target: Series,
    smoothness: f64,
    source_norm: f64,
    noise: f64,
    output_bound: f64,
}

impl Problem {
    /// The number of tasks, m.
    pub fn tasks(&self) -> usize {
        self.basis.tasks()
    }

    /// K(x,z) = min(x,z)·B.
    pub fn kernel(&self) -> &OperatorKernel {
        &self.kernel
    }

    /// B: positive definite, with a largest entry of 1, so that κ = 1.
    pub fn task_matrix(&self) -> Matrix {
        self.basis.matrix()
    }

    /// Independent rows, as one column of inputs and a column of outputs for each task.
    ///
    /// A larger sample of the same seed extends a smaller one. The limit is 2²⁸ outputs in all.
    pub fn sample(&self, rows: usize, seed: u64) -> Result<(Matrix, Matrix)> {
        check::count("rows", rows, 1, MAX_SAMPLE_CELLS / self.tasks())?;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        // The sample must not replay the numbers that made a problem of the same seed.
        rng.jump();
        let (mut inputs, mut outputs) =
            (Vec::with_capacity(rows), Vec::with_capacity(rows * self.tasks()));
        for _ in 0..rows {
            let x = rng.random();
            inputs.push(x);
            outputs.extend(
                self.target.at(x).iter().map(|f| f + self.noise * rng.random_range(-1.0..1.0)),
            );
        }
        Ok((Matrix::new(rows, 1, inputs)?, Matrix::new(rows, self.tasks(), outputs)?))
    }

    /// The regression function f_ρ.
    pub fn target(&self) -> &Series {
        &self.target
    }

    /// The data-free solution f_λ = (L_K + λ)⁻¹ L_K f_ρ.
    pub fn data_free(&self, lambda: f64) -> Result<Series> {
        check::constant("lambda", lambda)?;
        Ok(self.target.filtered(|sigma| sigma / (sigma + lambda)))
    }

    /// The size of f_λ − f_ρ.
    pub fn approximation_error(&self, lambda: f64) -> Result<Norms> {
        check::constant("lambda", lambda)?;
        Ok(self.target.filtered(|sigma| lambda / (sigma + lambda)).norms())
    }

    /// E‖y − f_ρ(x)‖². The risk of any f is this plus its squared L² error.
    pub fn noise_risk(&self) -> f64 {
        self.tasks() as f64 * self.noise_variance()
    }

    /// N(λ), summed over the whole spectrum in closed form.
    pub fn effective_dimension(&self, lambda: f64) -> Result<f64> {
        check::constant("lambda", lambda)?;
        let roots = self.basis.eigenvalues.iter().map(|b| (b / lambda).sqrt());
        Ok(roots.map(|root| root * root.tanh() / 2.0).sum())
    }

    /// Gui and Zhang's results at this problem's constants, if ½ < r ≤ 1. The trivial bounds are the norms of f_ρ.
    pub fn learning_rate(&self, samples: u64, delta: f64) -> Result<LearningRate> {
        Assumptions::new()
            .samples(samples)
            .tasks(self.tasks() as u64)
            .kappa(1.0)
            .output_bound(self.output_bound)
            .smoothness(self.smoothness)
            .source_norm(self.source_norm)
            .delta(delta)
            .check_as(self.target.norms())
    }

    /// The effective-dimension bound at this problem's constants. The trivial bound is ‖f_ρ‖_ρ.
    pub fn sharp_rate(&self, samples: u64, delta: f64) -> Result<SharpRate> {
        let listed: Vec<f64> = (1..=128).map(basis::eigenvalue).collect();
        let coupling = &self.basis.eigenvalues;
        SharpAssumptions::new()
            .samples(samples)
            .operator_norm(coupling.iter().copied().fold(0.0, f64::max))
            .frobenius_norm(coupling.iter().copied().fold(0.0, f64::hypot))
            .noise_bound(self.noise * (self.tasks() as f64).sqrt())
            .noise_variance(self.noise_variance())
            .smoothness(self.smoothness)
            .source_norm(self.source_norm)
            .function_bound(self.function_bound())
            .eigenvalues(
                listed.iter().flat_map(|sigma| coupling.iter().map(move |b| sigma * b)).collect(),
            )
            .remaining_trace(
                (basis::TRACE - listed.iter().sum::<f64>()) * coupling.iter().sum::<f64>(),
            )
            .delta(delta)
            .check_as(self.target.norms().l2)
    }

    /// At least the Euclidean norm of every f_ρ(x).
    pub fn function_bound(&self) -> f64 {
        self.target.sup_bound() * (self.tasks() as f64).sqrt()
    }

    fn noise_variance(&self) -> f64 {
        self.noise.powi(2) / 3.0
    }
}
