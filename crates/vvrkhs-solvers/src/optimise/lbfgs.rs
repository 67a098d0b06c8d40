//! argmin's L-BFGS (Liu and Nocedal, 1989), with our own stopping rule and guards.
//!
//! argmin asks for costs and gradients separately, has absolute tolerances, lets its line search run
//! for ever on NaN, and reports any error in it as success. So every evaluation goes through a
//! `Ledger`, which caches it, counts it, keeps the best point and any error, and ends the run.

use std::cell::RefCell;

use argmin::core::{CostFunction, Executor, Gradient};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use vvrkhs_kernels::{Error, Result};

use crate::settings::Status;

const MEMORY: usize = 16;
/// Evaluations without a lower value after which a run is abandoned.
const PATIENCE: usize = 25;
/// Runs in a row that may fail to improve, each with a shorter first step.
const RESTARTS: usize = 2;

/// The objective at one point.
#[derive(Debug, Clone)]
pub struct Evaluation<T> {
    pub value: f64,
    pub gradient: Vec<f64>,
    /// Whether the point is good enough to stop at.
    pub done: bool,
    pub detail: T,
}

#[derive(Debug, Clone)]
pub struct Minimum<T> {
    pub point: Vec<f64>,
    pub at: Evaluation<T>,
    pub status: Status,
    pub evaluations: usize,
}

type Objective<'a> = dyn FnMut(&[f64]) -> Result<Evaluation<()>> + 'a;

struct Ledger<'a> {
    objective: &'a mut Objective<'a>,
    last: (Vec<f64>, Evaluation<()>),
    best: (Vec<f64>, Evaluation<()>),
    left: usize,
    since_best: usize,
    error: Option<Error>,
}

impl<T> Evaluation<T> {
    fn is_finite(&self) -> bool {
        self.value.is_finite() && self.gradient.iter().all(|slope| slope.is_finite())
    }
}

impl Ledger<'_> {
    /// The evaluation at `point`, or `None` to end the run.
    fn at(&mut self, point: &[f64]) -> Option<&Evaluation<()>> {
        self.since_best += 1;
        if self.since_best > 4 * PATIENCE {
            return None;
        }
        if point != self.last.0 {
            self.left = self.left.checked_sub(1)?;
            let evaluation =
                (self.objective)(point).map_err(|error| self.error = Some(error)).ok()?;
            if !evaluation.is_finite() {
                return None;
            }
            self.last = (point.to_vec(), evaluation);
            if self.last.1.done || self.last.1.value < self.best.1.value {
                (self.best, self.since_best) = (self.last.clone(), 0);
            }
        }
        (!self.best.1.done).then_some(&self.last.1)
    }
}

/// The objective times `scale`, which sets the length of the first step.
struct Problem<'a, 'b> {
    ledger: &'a RefCell<Ledger<'b>>,
    scale: f64,
}

impl Problem<'_, '_> {
    fn read<T>(
        &self,
        point: &[f64],
        part: impl Fn(&Evaluation<()>) -> T,
    ) -> Result<T, argmin::core::Error> {
        self.ledger
            .borrow_mut()
            .at(point)
            .map(part)
            .ok_or_else(|| argmin::core::Error::msg("stopped"))
    }
}

impl CostFunction for Problem<'_, '_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, point: &Vec<f64>) -> Result<f64, argmin::core::Error> {
        self.read(point, |at| self.scale * at.value)
    }
}

impl Gradient for Problem<'_, '_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, point: &Vec<f64>) -> Result<Vec<f64>, argmin::core::Error> {
        self.read(point, |at| at.gradient.iter().map(|slope| self.scale * slope).collect())
    }
}

fn run(ledger: &RefCell<Ledger<'_>>, scale: f64) -> Result<(), argmin::core::Error> {
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), MEMORY)
        .with_tolerance_grad(0.0)?
        .with_tolerance_cost(0.0)?;
    let start = ledger.borrow().best.0.clone();
    Executor::new(Problem { ledger, scale }, solver)
        .configure(|state| state.param(start))
        .run()
        .map(drop)
}

/// Minimises an objective whose Hessian is near the identity, in at most `most` evaluations.
pub fn minimise<T>(
    start: Vec<f64>,
    most: usize,
    mut objective: impl FnMut(&[f64]) -> Result<Evaluation<T>>,
) -> Result<Minimum<T>> {
    let first = objective(&start)?;
    if !first.is_finite() {
        return Err(Error::Numerical("the objective or its gradient is not finite".into()));
    }
    let Evaluation { value: mut lowest, gradient, done, mut detail } = first;
    let best = (start, Evaluation { value: lowest, gradient, done, detail: () });
    // The detail is kept here so that argmin's code is compiled once, whatever its type.
    let mut erased = |point: &[f64]| {
        let at = objective(point)?;
        if at.is_finite() && (at.done || at.value < lowest) {
            (lowest, detail) = (at.value, at.detail);
        }
        Ok(Evaluation { value: at.value, gradient: at.gradient, done: at.done, detail: () })
    };
    let Minimum { point, at, status, evaluations } = restarted(best, most, &mut erased)?;
    Ok(Minimum {
        point,
        at: Evaluation { value: at.value, gradient: at.gradient, done: at.done, detail },
        status,
        evaluations,
    })
}

fn restarted<'a>(
    best: (Vec<f64>, Evaluation<()>),
    most: usize,
    objective: &'a mut Objective<'a>,
) -> Result<Minimum<()>> {
    let left = most.saturating_sub(1);
    let ledger = RefCell::new(Ledger {
        objective,
        last: best.clone(),
        best,
        left,
        since_best: 0,
        error: None,
    });
    let mut failures = 0;
    let status = loop {
        let before = {
            let mut ledger = ledger.borrow_mut();
            match ledger.error.take() {
                Some(error) => return Err(error),
                None if ledger.best.1.done => break Status::Converged,
                None if ledger.left == 0 => break Status::OutOfIterations,
                None if failures > RESTARTS => break Status::Inaccurate,
                None => (ledger.last, ledger.since_best) = (ledger.best.clone(), 0),
            }
            ledger.best.1.value
        };
        // The result comes from the ledger of evaluations, even if argmin reports a failure.
        let _ = run(&ledger, 0.01f64.powi(failures as i32));
        let improved = before - ledger.borrow().best.1.value > 1e-14 * before.abs();
        failures = if improved { 0 } else { failures + 1 };
    };
    let Ledger { best: (point, at), left, .. } = ledger.into_inner();
    Ok(Minimum { point, at, status, evaluations: most.max(1) - left })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rosenbrock(p: &[f64]) -> Evaluation<()> {
        let (a, b) = (1.0 - p[0], p[1] - p[0] * p[0]);
        let value = a * a + 100.0 * b * b;
        Evaluation {
            value,
            gradient: vec![-2.0 * a - 400.0 * p[0] * b, 200.0 * b],
            done: value < 1e-16,
            detail: (),
        }
    }

    #[test]
    fn converges_without_evaluating_a_point_twice() {
        let mut seen: Vec<Vec<f64>> = Vec::new();
        let minimum = minimise(vec![-1.2, 1.0], 500, |p| {
            assert_ne!(seen.last().map(Vec::as_slice), Some(p));
            seen.push(p.to_vec());
            Ok(rosenbrock(p))
        });
        let minimum = minimum.unwrap();
        assert_eq!((minimum.status, minimum.evaluations), (Status::Converged, seen.len()));
        assert!((minimum.point[0] - 1.0).abs() < 1e-7);
    }

    #[test]
    fn every_other_ending_is_reported_as_what_it_is() {
        let start = || vec![-1.2, 1.0];
        assert_eq!(
            minimise(start(), 5, |p| Ok(rosenbrock(p))).unwrap().status,
            Status::OutOfIterations
        );
        let undefined = |p: &[f64]| Evaluation {
            gradient: vec![if p == start() { 1.0 } else { f64::NAN }; 2],
            ..rosenbrock(p)
        };
        assert_eq!(
            minimise(start(), 500, |p| Ok(undefined(p))).unwrap().status,
            Status::Inaccurate
        );
        let failing =
            |p: &[f64]| if p == start() { Ok(rosenbrock(p)) } else { Err(Error::Cancelled) };
        assert_eq!(minimise(start(), 500, failing).unwrap_err(), Error::Cancelled);
    }
}
