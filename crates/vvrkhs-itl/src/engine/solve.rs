//! Minimising one problem.
//!
//! With features Φ and a basis Ψ in θ, the predictions at the anchors are ΦWΨᵀ + 1(Ψ_b b)ᵀ. L-BFGS
//! minimises the smoothed objective in rescaled coordinates, in rounds between which the rescaling
//! is renewed and the smoothing shrinks.

use vvrkhs_kernels::internal::linalg::dot;
use vvrkhs_kernels::{Context, Kernel, Matrix, Result};
use vvrkhs_solvers::Status;
use vvrkhs_solvers::internal::{Evaluation, minimise};

use super::objective::{Constraints, Objective};
use super::problem::{Coefficients, Problem, Solution, Training, Value};
use super::rescale::Rescaling;
use crate::settings::{Order, Regulariser};

/// Solves from `start`, or from zero. With `exact`, the kernel and the inputs, the gap also covers
/// what the features leave out.
pub(super) fn solve(
    problem: &Problem<'_>,
    training: &Training<'_>,
    start: Option<Coefficients>,
    exact: Option<(&Kernel, &Matrix)>,
    context: &Context<'_>,
) -> Result<Solution> {
    let constraints = (problem.order == Order::Constraint).then(|| Constraints {
        multipliers: Matrix::zeros(problem.anchors.count(), training.y.len()),
        softness: 10.0 * problem.scale,
    });
    let cold = start.is_none();
    let zero = || Coefficients {
        features: Matrix::zeros(training.features.rank(), problem.probes.cols()),
        bias: vec![0.0; problem.bias_probes.cols()],
    };
    let mut objective = Objective { problem, training, smoothing: problem.smoothing, constraints };
    let mut solution = Solution {
        coefficients: start.unwrap_or_else(zero),
        value: Value::default(),
        status: Status::Converged,
        evaluations: 0,
        violation: None,
    };

    // A rough first round finds the curvature that the later ones are rescaled by.
    let mut smoothing = problem.scale * if cold { 0.2 } else { 0.01 };
    if cold {
        objective.smoothing = smoothing.max(problem.smoothing);
        objective.descend(&mut solution, 1e-2, false, 12, context)?;
        smoothing /= 4.0;
    }
    while smoothing > 3.0 * problem.smoothing {
        objective.smoothing = smoothing;
        objective.descend(
            &mut solution,
            problem.tolerance.max(0.01 * smoothing / problem.scale),
            false,
            1000,
            context,
        )?;
        smoothing /= 4.0;
    }
    objective.smoothing = problem.smoothing;
    objective.converge(&mut solution, context)?;
    if objective.constraints.is_some() {
        objective.enforce(&mut solution, context)?;
    }
    if let Some((kernel, x)) = exact {
        solution.value.gap += objective.truncation_gap(&solution.coefficients, kernel, x);
    }
    Ok(solution)
}

impl Objective<'_> {
    /// Rounds of growing length, until one ends for another reason than its length.
    fn converge(&self, solution: &mut Solution, context: &Context<'_>) -> Result<()> {
        let mut length = 100;
        loop {
            self.descend(solution, self.problem.tolerance, self.problem.certify, length, context)?;
            if solution.status != Status::OutOfIterations
                || solution.evaluations >= self.problem.evaluations
            {
                return Ok(());
            }
            length *= 3;
        }
    }

    /// One run of L-BFGS, of at most `length` evaluations.
    fn descend(
        &self,
        solution: &mut Solution,
        tolerance: f64,
        certify: bool,
        length: usize,
        context: &Context<'_>,
    ) -> Result<()> {
        let (problem, origin) = (self.problem, &solution.coefficients);
        let lambda = match problem.regulariser {
            Regulariser::Squared => problem.lambda,
            Regulariser::Unsquared => {
                let norms: Vec<f64> =
                    self.sections(origin).iter_rows().map(|row| dot(row, row).sqrt()).collect();
                0.5 * problem.lambda
                    / dot(&norms, problem.anchors.weights()).max(0.1 * problem.scale)
            }
        };
        let rescaling = Rescaling::new(
            self.training.features,
            problem.probes,
            problem.bias_probes,
            &self.curvature(origin),
            lambda,
            problem.bias_lambda,
        )?;
        let mut count = solution.evaluations;
        let evaluate = |point: &[f64]| {
            context.step("fitting", count, None)?;
            count += 1;
            let (value, gradient) =
                self.evaluate(&rescaling.coefficients(origin, point), context)?;
            let gradient = rescaling.gradient(gradient);
            let allowed = tolerance * value.smoothed.abs().max(1e-6 * problem.scale.min(1.0));
            // With a Hessian near the identity, half the squared gradient estimates what is left.
            // The margin allows for flatter directions, and more so where no proof can be had.
            let margin = match certify {
                true if value.smoothed_gap.is_finite() => f64::INFINITY,
                true => 1e3,
                false => 5.0,
            };
            let done =
                value.smoothed_gap <= allowed || margin * dot(&gradient, &gradient) <= allowed;
            Ok(Evaluation { value: value.smoothed, gradient, done, detail: value })
        };
        let left = problem.evaluations.saturating_sub(solution.evaluations);
        let minimum = minimise(vec![0.0; rescaling.size()], length.min(left), evaluate)?;
        solution.coefficients = rescaling.coefficients(origin, &minimum.point);
        solution.evaluations += minimum.evaluations;
        (solution.value, solution.status) = (minimum.at.detail, minimum.status);
        Ok(())
    }

    /// The method of multipliers (Hestenes, 1969), until no slope at a training point is noticeably below 0.
    fn enforce(&mut self, solution: &mut Solution, context: &Context<'_>) -> Result<()> {
        let (m, weights) = (self.problem.anchors.count(), self.training.weights);
        let allowed = self.problem.scale * self.problem.tolerance.max(1e-7);
        let mut before = f64::INFINITY;
        for _ in 0..60 {
            let values =
                self.risk(&solution.coefficients).predictions(self.training.features.values.mat());
            let Some(Constraints { multipliers, softness }) = &mut self.constraints else { break };
            let (mut violation, mut change) = (0.0_f64, 0.0_f64);
            multipliers.update(|j, i, multiplier| {
                let slope = if weights[i] > 0.0 && self.problem.anchors.weights()[j] > 0.0 {
                    values[(m + j, i)]
                } else {
                    0.0
                };
                let next = (multiplier - slope / *softness).max(0.0);
                (violation, change) =
                    (violation.max(-slope), change.max((next - multiplier).abs() * *softness));
                next
            });
            solution.violation = Some(violation);
            if change <= allowed {
                return Ok(());
            }
            if solution.evaluations >= self.problem.evaluations {
                break;
            }
            if change > 0.25 * before {
                *softness = (*softness / 4.0).max(1e-5 * self.problem.scale);
            }
            before = change;
            self.converge(solution, context)?;
        }
        solution.status = Status::OutOfIterations;
        Ok(())
    }
}
