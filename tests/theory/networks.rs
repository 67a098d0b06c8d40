//! Gui and Zhang's results, the sharper bound and the held-out certificate.

use proptest::prelude::*;
use vvrkhs_kernels::{Anchors, Kernel, Matrix, OperatorKernel, TaskCoupling};
use vvrkhs_solvers::{MultiTaskRidge, RidgeModel, Route};
use vvrkhs_theory::known::strategies::{lambdas, problems, rough_problems};
use vvrkhs_theory::known::{Generator, Problem, Series};
use vvrkhs_theory::{Assumptions, Estimates, Norm, Norms, RiskCertificate};

use super::{DELTA, largest, seeded};

const ROUNDING: f64 = 1.0 + 1e-9;

/// The solver's f_z on one sample.
struct Fit {
    x: Matrix,
    y: Matrix,
    model: RidgeModel,
}

impl Fit {
    fn new(kernel: &OperatorKernel, (x, y): (Matrix, Matrix), lambda: f64) -> Self {
        let model = MultiTaskRidge::new()
            .plain(true)
            .kernel(kernel.clone())
            .lambda(lambda)
            .fit(&x, &y)
            .unwrap();
        Self { x, y, model }
    }

    fn of(problem: &Problem, rows: u64, lambda: f64) -> Self {
        Self::new(problem.kernel(), problem.sample(rows as usize, rows).unwrap(), lambda)
    }

    fn distance_to(&self, truth: &Series) -> Norms {
        truth.distance_to_expansion(&self.x, &self.model.predict(&self.x).unwrap()).unwrap()
    }
}

fn grid() -> Matrix {
    Anchors::midpoints(400, 0.0, 1.0).unwrap().points().clone()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn minus(a: &Matrix, b: &Matrix) -> Matrix {
    Matrix::from_fn(a.rows(), a.cols(), |i, t| a[(i, t)] - b[(i, t)])
}

/// How much of each of (4.2), (4.3) and (4.4) the kernel and a fit use up.
fn shares_of_4_2_to_4_4(
    kernel: &OperatorKernel,
    sample: (Matrix, Matrix),
    lambda: f64,
) -> [f64; 3] {
    let unused = Assumptions::new().samples(1).output_bound(1.0).smoothness(1.0).source_norm(1.0);
    let rate = unused.tasks(kernel.tasks() as u64).kappa(kernel.kappa().unwrap()).check().unwrap();
    let model = Fit::new(kernel, sample, lambda).model;
    let (values, norm) = (model.predict(&grid()).unwrap(), model.report().rkhs_norm);
    let l2 = (dot(values.as_slice(), values.as_slice()) / values.rows() as f64).sqrt();
    [
        kernel.operator_norm().unwrap() / rate.kernel_norm(),
        largest(&values) / (rate.sup_factor() * norm),
        l2 / (rate.l2_factor() * norm),
    ]
}

#[test]
fn bounds_4_2_to_4_4_are_attained_by_identical_constant_tasks() {
    let kernel = OperatorKernel::separable(
        Kernel::constant(2.5).unwrap(),
        TaskCoupling::mixed_effect(3, 1.0).unwrap(),
    );
    let sample = (grid(), Matrix::from_fn(400, 3, |_, _| 1.0));
    for share in shares_of_4_2_to_4_4(&kernel, sample, 0.1) {
        assert!((share - 1.0).abs() < 1e-8, "{share}");
    }
}

#[test]
fn the_bound_for_a_rough_truth_says_something_of_a_real_fit() {
    let problem = Generator::new().smoothness(0.45).highest_frequency(256).generate().unwrap();
    let bound = problem.sharp_rate(3500, 0.05).unwrap().best();
    let (x, y) = problem.sample(3500, 0).unwrap();
    let ridge =
        MultiTaskRidge::new().plain(true).kernel(problem.kernel().clone()).lambda(bound.lambda);
    let model = ridge.route(Route::ConjugateGradients).fit(&x, &y).unwrap();
    let error = Fit { x, y, model }.distance_to(problem.target()).l2;
    assert!(error <= bound.l2.value() && !bound.l2.is_vacuous(), "{error}, {bound}");
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn bounds_4_2_to_4_4(generator in problems(5), lambda in lambdas(), scale in 0.05..5.0, height in 0.5..9.0) {
        let problem = generator.generate()?;
        let coupling = TaskCoupling::new(&problem.task_matrix())?;
        let kernel = OperatorKernel::separable(Kernel::matern32(scale)?.scaled(height)?, coupling);
        let shares = shares_of_4_2_to_4_4(&kernel, problem.sample(40, 0)?, lambda);
        prop_assert!(shares.iter().all(|&share| share <= ROUNDING), "{shares:?}");
    }

    /// On a fine grid with no noise the solver's answer is f_λ itself.
    #[test]
    fn theorem_4_4_and_lemma_4_7(generator in problems(5), lambda in lambdas()) {
        let problem = generator.generate()?;
        let (rate, data_free) = (problem.learning_rate(1, DELTA)?, problem.data_free(lambda)?);
        let fit = Fit::new(problem.kernel(), (grid(), problem.target().values(&grid())?), lambda);
        prop_assert!(fit.distance_to(&data_free).l2 < 1e-3 * data_free.norms().l2);

        let error = problem.approximation_error(lambda)?;
        for norm in [Norm::Rkhs, Norm::L2] {
            prop_assert!(error.get(norm) <= rate.errors(lambda, norm)?.approximation.value());
        }
        let lemma = rate.data_free(lambda)?;
        prop_assert!(fit.model.report().rkhs_norm.max(data_free.norms().rkhs) <= lemma.rkhs_norm);
        prop_assert!(largest(&fit.model.predict(&grid())?) <= lemma.sup_norm);
        prop_assert!(problem.noise_risk() + error.l2.powi(2) <= lemma.risk);
    }

    /// For ξ = K(·,x)(y − f_λ(x)), with the step that joins it to the solver: λ‖f_z − f_λ‖_K is at
    /// most the distance from the mean of ξ to λf_λ.
    #[test]
    fn theorem_4_6(generator in problems(5), lambda in lambdas(), n in 1..300u64) {
        let problem = generator.generate()?;
        let xi = problem.learning_rate(n, DELTA)?.data_free(lambda)?.residual;
        let (fit, data_free) = (Fit::of(&problem, n, lambda), problem.data_free(lambda)?);
        let mean_over_lambda = |x: &Matrix, y: &Matrix| -> Result<Norms, vvrkhs_theory::Error> {
            let coefficients = minus(y, &data_free.values(x)?).mapped(|_, _, r| r / (lambda * x.rows() as f64));
            data_free.distance_to_expansion(x, &problem.kernel().gram(x)?.apply(&coefficients)?)
        };
        let by_quadrature = mean_over_lambda(&grid(), &problem.target().values(&grid())?)?;
        prop_assert!(by_quadrature.l2 < 0.01 * data_free.norms().l2);

        let residuals = minus(&fit.y, &data_free.values(&fit.x)?);
        let mut second_moment = 0.0;
        for (x, residual) in fit.x.iter_rows().zip(residuals.iter_rows()) {
            let pushed: Vec<f64> = problem.kernel().eval(x, x)?.iter_rows().map(|row| dot(row, residual)).collect();
            prop_assert!(dot(&pushed, residual).sqrt() <= xi.norm_bound());
            second_moment += dot(&pushed, residual) / n as f64;
        }
        prop_assert!(second_moment <= xi.second_moment());

        let deviation = mean_over_lambda(&fit.x, &fit.y)?.rkhs;
        prop_assert!(lambda * deviation <= xi.deviation(n, DELTA)?);
        prop_assert!(fit.distance_to(&data_free).rkhs <= deviation * ROUNDING);
    }

    #[test]
    fn theorem_4_8(generator in problems(5), lambda in lambdas(), n in 1..300u64) {
        let problem = generator.generate()?;
        let fit = Fit::of(&problem, n, lambda);
        for norm in [Norm::Rkhs, Norm::L2] {
            let bounds = problem.learning_rate(n, DELTA)?.errors(lambda, norm)?;
            prop_assert!(fit.distance_to(&problem.data_free(lambda)?).get(norm) <= bounds.sampling.value());
            prop_assert!(fit.distance_to(problem.target()).get(norm) <= bounds.total.value());
        }
    }

    #[test]
    fn theorem_4_9(generator in problems(5), n in 1..300u64) {
        let problem = generator.generate()?;
        let rate = problem.learning_rate(n, DELTA)?;
        let error = Fit::of(&problem, n, rate.lambda()).distance_to(problem.target());
        for norm in [Norm::Rkhs, Norm::L2] {
            prop_assert!(error.get(norm) <= rate.bound(norm).value());
        }
    }

    #[test]
    fn the_sharper_bound(generator in problems(5), n in 1..500u64, factor in 1.0..10.0) {
        let problem = generator.generate()?;
        let rate = problem.sharp_rate(n, DELTA)?;
        for bound in [rate.best(), rate.at(factor * rate.best().lambda)?] {
            prop_assert!(Fit::of(&problem, n, bound.lambda).distance_to(problem.target()).l2 <= bound.l2.value());
        }
    }

    /// Each step of the derivation, and not only their sum, which the approximation term could carry alone.
    #[test]
    fn the_sharper_bound_for_a_rough_truth(generator in rough_problems(4), n in 1..400u64, factor in 1.0..10.0) {
        let problem = generator.generate()?;
        let rate = problem.sharp_rate(n, DELTA)?;
        let (at_grid, most) = (problem.target().values(&grid())?, problem.function_bound());
        prop_assert!(at_grid.iter_rows().all(|f| dot(f, f).sqrt() <= most));
        for bound in [rate.best(), rate.at(factor * rate.best().lambda)?] {
            let (fit, data_free) = (Fit::of(&problem, n, bound.lambda), problem.data_free(bound.lambda)?);
            prop_assert!(problem.approximation_error(bound.lambda)?.l2 <= bound.approximation);
            prop_assert!(data_free.norms().rkhs <= bound.approximation / bound.lambda.sqrt());
            prop_assert!(fit.distance_to(&data_free).l2 <= bound.residual_deviation / (1.0 - bound.covariance_deviation));
            prop_assert!(fit.distance_to(problem.target()).l2 <= bound.l2.value());
        }
    }

    /// No theorem promises this, but estimates that failed it here would be of no use.
    #[test]
    fn estimated_bounds_cover_the_error_too(generator in problems(3), n in 100..200usize) {
        let problem = generator.source_norm(2.0).generate()?;
        let (x, y) = problem.sample(n, 0)?;
        let report = Estimates::new(problem.kernel(), &x, &y)?.report(None, DELTA)?;
        for (lambda, bound) in [(report.paper.lambda, report.paper.l2), (report.sharp.lambda, report.sharp.l2)] {
            let fit = Fit::new(problem.kernel(), (x.clone(), y.clone()), lambda);
            prop_assert!(fit.distance_to(problem.target()).l2 <= bound.value());
        }
    }

    #[test]
    fn the_held_out_certificate(generator in problems(3), lambda in lambdas(), rows in 2..5000usize) {
        let problem = generator.generate()?;
        let fit = Fit::of(&problem, 50, lambda);
        // f_z is linear between its inputs, so it peaks at one of them.
        let reach = largest(&fit.model.predict(&fit.x)?) + problem.learning_rate(1, DELTA)?.report().output_bound;
        let (x, y) = problem.sample(rows, 0)?;
        let losses: Vec<f64> = minus(&y, &fit.model.predict(&x)?).iter_rows().map(|miss| dot(miss, miss)).collect();
        let certificate = RiskCertificate::new(&losses, problem.tasks() as f64 * reach * reach, DELTA)?;
        prop_assert!(problem.noise_risk() + fit.distance_to(problem.target()).l2.powi(2) <= certificate.risk.value());
    }
}
