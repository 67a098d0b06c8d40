use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vvrkhs_solvers::kernels::internal::random::Random;
use vvrkhs_solvers::{
    Context, Data, Kernel, Matrix, MultiTaskRidge, OperatorKernel, Route, Status, TaskCoupling,
    Validation,
};

use crate::dense::Dense;
use crate::{distance, normal};

fn kernel(kind: usize, seed: u64) -> OperatorKernel {
    let (rough, smooth) = (Kernel::matern32([0.8, 1.4]).unwrap(), Kernel::gaussian(1.0).unwrap());
    let random = TaskCoupling::low_rank(&normal(2, 2, seed), &[0.1, 0.0]).unwrap();
    match kind {
        0 => Ok(OperatorKernel::separable(rough, random)),
        1 => Ok(OperatorKernel::separable(smooth, TaskCoupling::mixed_effect(2, 1.0).unwrap())),
        2 => Ok(OperatorKernel::separable(rough, TaskCoupling::identity(2).unwrap())),
        3 => OperatorKernel::diagonal([rough, smooth]),
        4 => OperatorKernel::divergence_free(2, 1.2),
        5 => OperatorKernel::dot_product(2, 0.4),
        _ => OperatorKernel::sum([
            OperatorKernel::curl_free(2, 1.0).unwrap(),
            OperatorKernel::separable(smooth, random),
        ]),
    }
    .unwrap()
}

/// 16 rows, some of which share their inputs, with weights that include 0.
fn rows(seed: u64, missing: bool) -> (Matrix, Matrix, Vec<f64>) {
    let (mut random, distinct) = (Random::new(seed), normal(13, 2, seed));
    let x = Matrix::from_fn(16, 2, |i, c| distinct[(i % 13, c)]);
    let y = normal(16, 2, seed ^ 1).mapped(|i, j, y| {
        if missing && i > 2 && random.uniform() < 0.3 { f64::NAN } else { y + j as f64 }
    });
    let counts = |i: usize| i != 7 && y.row(i).iter().any(|y| !y.is_nan());
    let weights: Vec<f64> =
        (0..16).map(|i| if counts(i) { 0.5 + 2.0 * random.uniform() } else { 0.0 }).collect();
    // A new observation has the mean weight, which the oracle takes to be 1.
    let mean = weights.iter().sum::<f64>() / (0..16).filter(|&i| counts(i)).count() as f64;
    (x, y, weights.iter().map(|weight| weight / mean).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_route_equals_the_dense_solve(kind in 0..7usize, seed: u64, missing: bool, intercept: bool, exponent in -3.0..0.0f64) {
        let ((x, y, weights), kernel, new) = (rows(seed, missing), kernel(kind, seed), normal(4, 2, 5));
        let (lambda, n) = (10f64.powf(exponent), weights.iter().sum::<f64>());
        let alphas = [2.0 * lambda * n, 0.5 * lambda * n];
        let dense = Dense { kernel: &kernel, x: &x, y: &y, weights: &weights, alphas: &alphas, intercept };
        let (expected, (norm, objective)) = (dense.predict(&new), dense.norm_and_objective(lambda * n));
        let ridge = MultiTaskRidge::new().kernel(kernel.clone()).task_lambdas([2.0 * lambda, 0.5 * lambda]).intercept(intercept).tolerance(1e-11);
        let structured = (kind < 3 && !missing).then_some(Route::Kronecker);
        for route in [Route::Cholesky, Route::ConjugateGradients, Route::Nystrom].into_iter().chain(structured) {
            let model = ridge.clone().route(route).fit_with(Data::new(&x, &y).weights(&weights), &Context::new()).unwrap();
            let (report, tolerance) = (model.report(), if route == Route::Nystrom { 1e-6 } else { 1e-8 });
            prop_assert_eq!((report.route, report.status), (route, Status::Converged));
            prop_assert!(distance(&model.predict(&new).unwrap(), &expected) < tolerance, "{:?}", route);
            prop_assert!((report.objective - objective).abs() < tolerance && (report.rkhs_norm - norm).abs() < 1e-6, "{:?}", report);
            let deviations = model.predict_std(&new).unwrap().mapped(|_, j, std| (std / model.noise_levels()[j]).powi(2));
            prop_assert!(distance(&deviations, &Matrix::from_fn(4, 2, |i, j| dense.relative_variance(new.row(i), j))) < 1e-6);
        }
    }

    #[test]
    fn leaving_out_a_row_equals_refitting(kind in 0..7usize, seed: u64, missing: bool, intercept: bool) {
        let ((x, y, weights), kernel) = (rows(seed, missing), kernel(kind, seed));
        let (data, n) = (Data::new(&x, &y).weights(&weights), weights.iter().sum::<f64>());
        let ridge = MultiTaskRidge::new().kernel(kernel.clone()).task_lambdas([0.01, 0.03]).intercept(intercept);
        let residuals = ridge.fit_with(data, &Context::new()).unwrap().leave_one_out(data, &Context::new()).unwrap();
        for i in (0..16).filter(|&i| weights[i] > 0.0) {
            let without: Vec<f64> = (0..16).map(|k| if k == i { 0.0 } else { weights[k] }).collect();
            let dense = Dense { kernel: &kernel, x: &x, y: &y, weights: &without, alphas: &[0.01 * n, 0.03 * n], intercept };
            let refitted = dense.predict(&x.select_rows(&[i]));
            for j in (0..2).filter(|&j| !y[(i, j)].is_nan()) {
                prop_assert!((residuals[(i, j)] - (y[(i, j)] - refitted[(0, j)])).abs() < 1e-8);
            }
        }
    }
}

#[test]
fn each_validation_reports_the_error_of_its_refits_and_picks_the_least() {
    let (x, kernel, groups) =
        (normal(12, 2, 0), kernel(0, 0), Vec::from_iter((0..12).map(|i| i / 4)));
    let (y, lambdas) = (crate::waves(&x, 0.3), [1e-4, 1e-3, 1e-2, 0.1, 1.0]);
    // Whether row k is trained on when row i is tested.
    type Trains = fn(usize, usize) -> bool;
    let schemes: [(Validation, usize, Trains); 4] = [
        (Validation::LeaveOneOut, 0, |k, i| k != i),
        (Validation::KFold(12), 0, |k, i| k != i),
        (Validation::Grouped(3), 0, |k, i| k / 4 != i / 4),
        (Validation::Forward(3), 3, |k, i| k / 3 < i / 3),
    ];
    for (validation, first, trains) in schemes {
        let errors = |lambda: f64| {
            let square = |i: usize, j: usize| {
                let weights: Vec<f64> = (0..12).map(|k| f64::from(trains(k, i))).collect();
                let dense = Dense {
                    kernel: &kernel,
                    x: &x,
                    y: &y,
                    weights: &weights,
                    alphas: &[12.0 * lambda; 2],
                    intercept: true,
                };
                (dense.predict(&x)[(i, j)] - y[(i, j)]).powi(2)
            };
            [0, 1].map(|j| (first..12).map(|i| square(i, j)).sum::<f64>() / (12 - first) as f64)
        };
        let best = lambdas
            .into_iter()
            .min_by(|&a, &b| errors(a).iter().sum::<f64>().total_cmp(&errors(b).iter().sum()))
            .unwrap();
        let ridge =
            MultiTaskRidge::new().kernel(kernel.clone()).lambdas(lambdas).validation(validation);
        let model = ridge.fit_with(Data::new(&x, &y).groups(&groups), &Context::new()).unwrap();
        assert!((model.lambda() / best - 1.0).abs() < 1e-12, "{validation:?}");
        for (rmse, expected) in model.report().validation_rmse.iter().zip(errors(best)) {
            assert!((rmse.unwrap() - expected.sqrt()).abs() < 1e-8, "{validation:?}");
        }
    }
}

#[test]
fn generalised_validation_divides_by_the_mean_leverage() {
    let (x, y) = (normal(15, 2, 0), normal(15, 1, 1));
    let ridge = MultiTaskRidge::new().kernel(Kernel::gaussian(1.0).unwrap()).lambda(0.01);
    let fitted = |y: &Matrix| ridge.fit(&x, y).unwrap().predict(&x).unwrap();
    let trace: f64 =
        (0..15).map(|i| fitted(&Matrix::from_fn(15, 1, |k, _| f64::from(k == i)))[(i, 0)]).sum();
    let model = ridge.clone().validation(Validation::Generalised).fit(&x, &y).unwrap();
    assert!(
        (model.report().validation_rmse[0].unwrap()
            - crate::rmse(&fitted(&y), &y) / (1.0 - trace / 15.0))
            .abs()
            < 1e-9
    );
}

#[test]
fn conjugate_gradients_iterate_to_the_direct_solution() {
    let x = normal(900, 2, 0);
    let ridge =
        MultiTaskRidge::new().kernel(kernel(0, 3)).lambda(1e-4).validation(Validation::Generalised);
    for missing in [false, true] {
        let y = crate::waves(&x, 0.2)
            .mapped(|i, j, y| if missing && i % 2 == j { f64::NAN } else { y });
        let [direct, iterated] = [ridge.clone(), ridge.clone().route(Route::ConjugateGradients)]
            .map(|ridge| ridge.fit(&x, &y).unwrap());
        assert_eq!(direct.report().route, if missing { Route::Cholesky } else { Route::Kronecker });
        assert!(
            iterated.report().iterations > 5
                && distance(&direct.predict(&x).unwrap(), &iterated.predict(&x).unwrap()) < 1e-6
        );
    }
}

#[test]
fn one_row_an_observation_is_the_same_as_missing_outputs() {
    let (x, y, tasks) =
        (normal(20, 2, 0), normal(20, 1, 1), Vec::from_iter((0..20).map(|i| i % 2)));
    let wide = Matrix::from_fn(20, 2, |i, j| if tasks[i] == j { y[(i, 0)] } else { f64::NAN });
    let ridge = MultiTaskRidge::new().kernel(kernel(0, 0)).lambda(0.01);
    let long = ridge
        .fit_with(Data::new(&x, &y).tasks(&tasks), &Context::new())
        .unwrap()
        .predict_tasks(&x, &tasks)
        .unwrap();
    let all = ridge.fit(&x, &wide).unwrap().predict(&x).unwrap();
    assert!((0..20).all(|i| (long[i] - all[(i, tasks[i])]).abs() < 1e-12));
}
