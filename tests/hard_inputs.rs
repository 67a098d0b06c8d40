//! Inputs that break other libraries, put to all four estimators alike.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{
    Context, CostClassification, Data, Error, Kernel, LevelSetEstimation, Matrix, MatrixView,
    MeanStage, Model, ModelFile, MultiTaskRidge, QuantileRegression, Result, Route,
};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Task {
    Ridge,
    Quantile,
    Classify,
    Density,
}

const TASKS: [Task; 4] = [Task::Ridge, Task::Quantile, Task::Classify, Task::Density];

/// Fits the task's estimator after calling these setters, which all four have.
macro_rules! fit {
    ($task:expr, $data:expr, $context:expr $(, $setter:ident: $value:expr)*) => {
        match $task {
            Task::Ridge => MultiTaskRidge::new()$(.$setter($value))*
                .fit_with($data, $context).map(Model::from),
            Task::Quantile => QuantileRegression::new()$(.$setter($value))*
                .fit_with($data, $context).map(Model::from),
            Task::Classify => CostClassification::new()$(.$setter($value))*
                .fit_with($data, $context).map(Model::from),
            Task::Density => LevelSetEstimation::new()$(.$setter($value))*
                .fit_with($data, $context).map(Model::from),
        }
    };
}

fn tuned(task: Task, data: Data<'_>) -> Result<Model> {
    fit!(task, data, &Context::new())
}

fn answers<'a>(model: &Model, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
    match model {
        Model::Ridge(model) => model.predict(x).map(Matrix::into_vec),
        Model::Quantile(model) => model.predict(x, &[0.1, 0.5, 0.9]).map(Matrix::into_vec),
        Model::Classify(model, _) => model.probability(x),
        Model::Density(model) => model.level(x),
        _ => unreachable!(),
    }
}

fn even(k: usize, prime: f64) -> f64 {
    ((k + 1) as f64 * prime.sqrt()).fract()
}

/// Inputs in (0, 10), and a noisy target of the first that suits the task.
fn rows(task: Task, count: usize, columns: usize) -> (Matrix, Vec<f64>) {
    let x = Matrix::from_fn(count, columns, |i, j| 10.0 * even(i, [2.0, 3.0, 5.0][j]));
    let target = |i: usize| {
        let y = x[(i, 0)].sin() + 2.0 * (Random::new(i as u64).uniform() - 0.5);
        if task == Task::Classify { f64::from(y > 0.0) } else { y }
    };
    let y = (0..count).map(target).collect();
    (x, y)
}

#[track_caller]
fn assert_alike(task: Task, found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "{task:?}: {found} is not {expected}");
    }
}

#[track_caller]
fn assert_refused<T>(task: Task, outcome: Result<T>, words: &str) {
    let message = outcome.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains(words), "{task:?}: {words:?} is not in {message:?}");
}

#[test]
fn wild_rows_of_weight_zero_leave_no_trace() -> Result<()> {
    for task in TASKS {
        let (x, y) = rows(task, 200, 2);
        let wild = Matrix::from_fn(200, 2, |i, j| x[(i, j)] * if i < 100 { 1.0 } else { -1e9 });
        let far = if task == Task::Classify { 1.0 } else { 1e12 };
        let (targets, weights) =
            ([&y[..100], &[far; 100]].concat(), [[1.0; 100], [0.0; 100]].concat());
        let with = tuned(task, Data::new(&wild, &targets).weights(&weights))?;
        let without = tuned(task, Data::new(&x.select_rows(&Vec::from_iter(0..100)), &y[..100]))?;
        assert_alike(task, &answers(&with, &x)?, &answers(&without, &x)?, 1e-9);
    }
    Ok(())
}

#[test]
fn weight_two_is_the_row_twice() -> Result<()> {
    for task in TASKS {
        let (x, y) = rows(task, 60, 2);
        let weights: Vec<f64> = (0..60).map(|i| if i < 20 { 2.0 } else { 1.0 }).collect();
        let twice: Vec<usize> = (0..60).chain(0..20).collect();
        let weighted = tuned(task, Data::new(&x, &y).weights(&weights))?;
        let repeated =
            tuned(task, Data::new(&x.select_rows(&twice), &[&y[..], &y[..20]].concat()))?;
        assert_alike(task, &answers(&weighted, &x)?, &answers(&repeated, &x)?, 1e-9);
    }
    Ok(())
}

#[test]
fn a_constant_column_is_ignored_and_a_tiny_or_distant_one_used() -> Result<()> {
    for task in TASKS {
        let (x, y) = rows(task, 100, 1);
        // A flat density has no order for level sets to find, so the rows are bunched.
        let x = Matrix::from_fn(100, 1, |i, _| x[(i, 0)].powi(2) / 10.0);
        let expected = answers(&tuned(task, Data::new(&x, &y))?, &x)?;
        for (origin, scale) in [(0.0, 1e-15), (1.7e9, 1.0)] {
            let moved = Matrix::from_fn(100, 2, |i, j| [0.1, origin + scale * x[(i, 0)]][j]);
            let found = answers(&tuned(task, Data::new(&moved, &y))?, &moved)?;
            assert_alike(task, &found, &expected, 0.03);
        }
    }
    Ok(())
}

#[test]
fn every_layout_gives_the_same_bits_and_so_does_a_saved_model() -> Result<()> {
    for task in TASKS {
        let (x, y) = rows(task, 50, 2);
        let by_column = x.transposed();
        let spaced: Vec<f64> = x.as_slice().iter().flat_map(|&x| [x, f64::NAN]).collect();
        let model = tuned(task, Data::new(&x, &y))?;
        let expected = answers(&model, &x)?;
        for view in [
            MatrixView::column_major(by_column.as_slice(), 50, 2)?,
            MatrixView::strided(&spaced, 50, 2, 4, 2)?,
        ] {
            assert_eq!(answers(&tuned(task, Data::new(view, &y))?, view)?, expected, "{task:?}");
        }
        let bytes = ModelFile::new(model).to_bytes().unwrap();
        assert_eq!(answers(ModelFile::read(&bytes[..]).unwrap().model(), &x)?, expected);
    }
    Ok(())
}

#[test]
fn a_polynomial_of_degree_seven_near_5000_ends_with_numbers_and_a_status() -> Result<()> {
    let kernel = Kernel::polynomial(7, 1.0, 1.0)?;
    for task in TASKS {
        let (x, y) = rows(task, 60, 1);
        let x = Matrix::from_fn(60, 1, |i, _| 5000.0 + x[(i, 0)]);
        for plain in [false, true] {
            let data = Data::new(&x, &y);
            let model = fit!(task, data, &Context::new(), kernel: kernel.clone(), plain: plain)?;
            assert!(answers(&model, &x)?.iter().all(|answer| answer.abs() < 100.0), "{task:?}");
        }
    }
    Ok(())
}

#[test]
fn a_repeated_input_with_almost_no_penalty_is_fitted() -> Result<()> {
    for task in TASKS {
        let (x, y) = ([0.0, 0.0, 1.0], [0.0, 1.0, if task == Task::Classify { 1.0 } else { 2.0 }]);
        let found = answers(&fit!(task, Data::new(&x, &y), &Context::new(), lambda: 1e-14)?, &x)?;
        assert!(found.iter().all(|answer| answer.is_finite()), "{task:?}");
        if task == Task::Ridge {
            assert_alike(task, &found, &[0.5, 0.5, 2.0], 1e-3);
        }
    }
    Ok(())
}

#[test]
fn a_single_row_is_predicted() -> Result<()> {
    let fit = |task| tuned(task, Data::new(&[[1.0, 2.0]], &[1.0]));
    for task in [Task::Ridge, Task::Quantile] {
        assert!(answers(&fit(task)?, &[[1.0, 2.0], [9.0, 9.0]])?.iter().all(|&y| y == 1.0));
    }
    assert_refused(Task::Classify, fit(Task::Classify), "needs two");
    let levels = answers(&fit(Task::Density)?, &[[1.0, 2.0], [9.0, 9.0]])?;
    assert!(levels[0] > 0.5 && levels[1] < 0.03, "{levels:?}");
    Ok(())
}

#[test]
fn many_rows_under_a_budget_get_a_low_rank_fit_and_never_an_exact_one() -> Result<()> {
    let context = Context::new().memory(1_000_000_000);
    for task in TASKS {
        let (x, y) = rows(task, 200_000, 1);
        let exact = fit!(task, Data::new(&x, &y), &context, route: Route::Cholesky);
        assert!(matches!(exact, Err(Error::Memory { .. })), "{task:?}");

        let model = fit!(task, Data::new(&x, &y), &context, length_scale: 1.5, lambda: 1e-5)?;
        assert_eq!(serde_json::json!(model.report())["route"], "nystrom");
        let found = answers(&model, &[1.57, 4.71, 30.0])?;
        match task {
            Task::Ridge => assert_alike(task, &found[..2], &[1.0, -1.0], 0.02),
            Task::Quantile => assert_alike(task, &found[..3], &[0.2, 1.0, 1.8], 0.1),
            Task::Classify => assert_alike(task, &found[..2], &[1.0, 0.0], 0.1),
            Task::Density => assert!(found[1] > 0.1 && found[2] < 0.001, "{found:?}"),
        }
    }
    Ok(())
}

#[test]
fn bad_numbers_and_shapes_are_named() -> Result<()> {
    for task in TASKS {
        let (x, y) = rows(task, 20, 2);
        let model = tuned(task, Data::new(&x, &y))?;
        for bad in [f64::NAN, f64::INFINITY] {
            let mut spoilt = x.clone();
            spoilt[(7, 1)] = bad;
            assert_refused(task, tuned(task, Data::new(&spoilt, &y)), "row 7, column 1");
            assert_refused(task, answers(&model, &spoilt), "row 7, column 1");
        }
        assert_refused(task, tuned(task, Data::new(&Matrix::zeros(0, 2), &y[..0])), "rows");
        assert_refused(task, tuned(task, Data::new(&x, &y).weights(&[1.0; 3])), "weights");
        assert_refused(task, tuned(task, Data::new(&x, &y).weights(&[0.0; 20])), "weight");
        assert_refused(task, answers(&model, &[1.0]), "columns");
        if task != Task::Density {
            assert_refused(task, tuned(task, Data::new(&x, &y[..19])), "19");
        }
        for theta in [1.5, f64::NAN] {
            match &model {
                Model::Quantile(model) => {
                    assert_refused(task, model.predict(&x, &[theta]), "level")
                }
                Model::Classify(model, _) => assert_refused(task, model.decide(&x, theta), "θ"),
                Model::Density(model) => assert_refused(task, model.is_outlier(&x, theta), "θ"),
                _ => {}
            }
        }
    }
    Ok(())
}

#[test]
fn one_wild_input_does_not_switch_its_column_off() -> Result<()> {
    for task in TASKS {
        let (mut x, _) = rows(task, 300, 1);
        let signal = |i: usize| x[(i, 0)].sin() + 0.5 * (even(i * i, 7.0) - 0.5);
        let label = |y: f64| if task == Task::Classify { f64::from(y > 0.0) } else { y };
        let y: Vec<f64> = (0..300).map(signal).map(label).collect();
        let new = [1.57, 4.71, if task == Task::Density { 15.0 } else { 7.85 }];
        let expected = answers(&tuned(task, Data::new(&x, &y))?, &new)?;
        for wild in [-9999.0, 1e12] {
            x[(0, 0)] = wild;
            let found = answers(&tuned(task, Data::new(&x, &y))?, &new)?;
            // Inside a flat density the levels have no order.
            let from = if task == Task::Density { 2 } else { 0 };
            assert_alike(task, &found[from..], &expected[from..], 0.15);
        }
    }
    Ok(())
}

#[test]
fn a_rare_class_keeps_its_rate_and_high_costs_find_it() -> Result<()> {
    let (x, _) = rows(Task::Classify, 3000, 1);
    let positive: Vec<bool> = (0..3000).map(|i| even(i * i, 7.0) < 0.0008 * x[(i, 0)]).collect();
    let model = CostClassification::new().fit(&x, &positive)?;
    let rate = model.probability(&x)?.iter().sum::<f64>() / 3000.0;
    let observed = positive.iter().filter(|&&is| is).count() as f64 / 3000.0;
    assert!((0.75..1.25).contains(&(rate / observed)), "{rate} against {observed}");
    assert_eq!(model.decide(&[8.0], 0.999)?, [true]);
    Ok(())
}

#[test]
fn a_target_that_is_mostly_zero_keeps_its_upper_quantiles() -> Result<()> {
    let (x, _) = rows(Task::Quantile, 800, 3);
    let mut random = Random::new(0);
    let claim =
        |_| if random.uniform() < 0.13 { (5.0 + 4.0 * random.uniform()).exp() } else { 0.0 };
    let y: Vec<f64> = (0..800).map(claim).collect();
    let upper = QuantileRegression::new().fit(&x, &y)?.predict(&x, &[0.95])?;
    let below = y.iter().zip(upper.as_slice()).filter(|(y, upper)| y <= upper).count();
    assert!((745..775).contains(&below), "{below}");
    Ok(())
}

#[test]
fn with_groups_the_model_is_ready_for_a_new_group() -> Result<()> {
    // Five near copies of each of 100 subjects, whose targets are uniform on (0, 1) whatever the inputs.
    let (subjects, _) = rows(Task::Quantile, 600, 3);
    let groups: Vec<usize> = (0..500).map(|i| i / 5).collect();
    let x = Matrix::from_fn(500, 3, |i, j| subjects[(i / 5, j)] + 0.01 * even(3 * i + j, 11.0));
    let y: Vec<f64> = (0..500).map(|i| even(i / 5 * (i / 5), 7.0) + 0.01 * even(i, 13.0)).collect();
    let data = Data::new(&x, &y).groups(&groups);

    for mean in [MeanStage::new(), MeanStage::new().rank(200)] {
        let model = QuantileRegression::new().mean(mean).fit_with(data, &Context::new())?;
        // The true quantiles lose 0.087.
        let reported = model.report().held_out.as_ref().unwrap().score;
        assert!((0.075..0.11).contains(&reported), "{reported}");
    }
    let new = subjects.select_rows(&Vec::from_iter(100..600));
    let flagged =
        LevelSetEstimation::new().fit_with(data, &Context::new())?.is_outlier(&new, 0.1)?;
    assert!(flagged.iter().filter(|&&flag| flag).count() < 100);
    Ok(())
}

#[test]
fn a_rare_category_is_an_outlier() -> Result<()> {
    let x = Matrix::from_fn(500, 3, |i, j| {
        f64::from(j == usize::from(i % 5 == 0) + usize::from(i % 50 == 0))
    });
    let model = LevelSetEstimation::new().fit(&x)?;
    assert_eq!(model.is_outlier(&Matrix::identity(3), 0.05)?, [false, false, true]);
    Ok(())
}

#[test]
fn one_huge_input_is_fitted_up_to_the_limit_and_named_beyond_it() -> Result<()> {
    for task in TASKS {
        let (x, y) = rows(task, 60, 2);
        let with = |value| x.mapped(|i, j, x| if (i, j) == (7, 1) { value } else { x });
        for stated in [None, Some(Kernel::gaussian(2.0)?)] {
            let fit = |x: &Matrix| match stated.clone() {
                Some(kernel) => fit!(task, Data::new(x, &y), &Context::new(), kernel: kernel),
                None => tuned(task, Data::new(x, &y)),
            };
            let (largest, beyond) = (with(-1e100), with(f64::MAX));
            let words = "1.7976931348623157e308 at row 7, column 1, but an input must be";
            assert_refused(task, fit(&beyond), words);
            for model in [fit(&x)?, fit(&largest)?] {
                assert!(
                    answers(&model, &largest)?.iter().all(|answer| answer.is_finite()),
                    "{task:?}"
                );
                assert_refused(task, answers(&model, &beyond), words);
            }
        }
    }
    Ok(())
}

#[test]
fn a_target_that_is_constant_up_to_rounding_is_predicted_as_that_constant() -> Result<()> {
    for task in [Task::Ridge, Task::Quantile] {
        for size in [1.0, 30.0, 1000.0] {
            let (x, _) = rows(task, 200, 3);
            let y = Vec::from_iter((0..200).map(|i| size * even(i, 11.0)).map(|a| (a + 0.3) - a));
            let found = answers(&tuned(task, Data::new(&x, &y))?, &x)?;
            assert_alike(task, &found, &vec![0.3; found.len()], 1e-9);
        }
    }
    Ok(())
}
