use vvrkhs_solvers::internal::{Folds, Sample};
use vvrkhs_solvers::kernels::{FeatureMap, Frequencies};
use vvrkhs_solvers::{
    Context, Coupling, Data, Kernel, KernelFamily, Matrix, MultiTaskRidge, OperatorKernel,
    Validation,
};

use crate::{distance, normal, rmse, waves};

#[test]
fn a_planted_task_matrix_and_noise_are_recovered() {
    let x = normal(260, 2, 0);
    let features =
        FeatureMap::fourier(&Kernel::gaussian(0.4).unwrap(), 2, 600, Frequencies::Sobol, 0)
            .unwrap()
            .transform(&x)
            .unwrap();
    let draws = normal(4, 600, 1);
    let latent = Matrix::from_fn(260, 4, |i, k| {
        features.row(i).iter().zip(draws.row(k)).map(|(a, b)| a * b).sum()
    });
    let (loadings, noise) = ([0.95, -0.9, 0.1_f64], [0.05, 0.3, 0.15]);
    let planted =
        Matrix::from_fn(3, 3, |a, b| if a == b { 1.0 } else { loadings[a] * loadings[b] });
    let full = normal(260, 3, 2).mapped(|i, j, e| {
        loadings[j] * latent[(i, 3)]
            + (1.0 - loadings[j].powi(2)).sqrt() * latent[(i, j)]
            + noise[j] * e
    });
    let gaps = full.mapped(|i, j, y| if i % 4 == j { f64::NAN } else { y });
    for (y, coupling) in [(&full, Coupling::Full), (&gaps, Coupling::LowRank(1))] {
        let model = MultiTaskRidge::new()
            .kernel(KernelFamily::Gaussian)
            .coupling(coupling)
            .fit(&x, y)
            .unwrap();
        assert!(
            distance(&model.task_correlations().unwrap(), &planted) < 0.2,
            "{:?}",
            model.task_correlations()
        );
        assert!(
            model
                .noise_levels()
                .iter()
                .zip(noise)
                .all(|(found, planted)| (found / planted).ln().abs() < 0.4),
            "{:?}",
            model.noise_levels()
        );
    }
}

#[test]
fn scales_for_each_column_ignore_the_irrelevant_ones() {
    let (x, new) = (normal(150, 8, 0), normal(200, 8, 1));
    let error = |ridge: MultiTaskRidge| {
        rmse(&ridge.fit(&x, &waves(&x, 0.1)).unwrap().predict(&new).unwrap(), &waves(&new, 0.0))
    };
    let (learned, single) =
        (error(MultiTaskRidge::new()), error(MultiTaskRidge::new().plain(true)));
    assert!(learned < 0.5 * single, "{learned} against {single}");
}

#[test]
fn noise_is_learned_for_each_task_of_an_operator_kernel() {
    let x = normal(150, 2, 0);
    let y = normal(150, 2, 1).mapped(|i, j, e| x[(i, j)].sin() + [0.03, 0.3][j] * e);
    let model = MultiTaskRidge::new()
        .kernel(OperatorKernel::curl_free(2, 1.5).unwrap())
        .lambda_per_task(true)
        .fit(&x, &y)
        .unwrap();
    let ratio = model.noise_levels()[1] / model.noise_levels()[0];
    assert!((6.0..16.0).contains(&ratio), "{ratio}");
}

#[test]
fn fitted_fields_keep_their_law_and_beat_independent_outputs() {
    let (x, new) = (normal(40, 2, 0), normal(200, 2, 1).mapped(|_, _, v| 0.8 * v));
    for divergence_free in [false, true] {
        // The gradient of sin 1.5x · cos 1.5y, or that turned by a right angle.
        let field = |x: &Matrix| {
            x.mapped(|i, j, _| {
                let ((s, c), (t, d)) = ((1.5 * x[(i, 0)]).sin_cos(), (1.5 * x[(i, 1)]).sin_cos());
                if divergence_free { [s * t, c * d][j] } else { [c * d, -s * t][j] }
            })
        };
        let exact = field(&x);
        let y = normal(40, 2, 2).mapped(|i, j, e| exact[(i, j)] + 0.05 * e);
        let kernel = if divergence_free {
            OperatorKernel::divergence_free(2, 1.2)
        } else {
            OperatorKernel::curl_free(2, 1.2)
        };
        let model = MultiTaskRidge::new().kernel(kernel.unwrap()).fit(&x, &y).unwrap();
        let slope = |output: usize, along: usize| {
            let at = |step: f64| {
                model
                    .predict(&new.mapped(|_, c, v| v + step * f64::from(c == along)))
                    .unwrap()
                    .column(output)
            };
            at(1e-4).iter().zip(at(-1e-4)).map(|(a, b)| (a - b) / 2e-4).collect::<Vec<_>>()
        };
        let (first, second, sign) = if divergence_free {
            (slope(0, 0), slope(1, 1), 1.0)
        } else {
            (slope(0, 1), slope(1, 0), -1.0)
        };
        assert!(
            first.iter().zip(&second).all(|(a, b)| (a + sign * b).abs() < 1e-6)
                && first.iter().any(|a| a.abs() > 0.5)
        );
        let independent =
            MultiTaskRidge::new().coupling(Coupling::MixedEffect(0.0)).fit(&x, &y).unwrap();
        assert!(
            rmse(&model.predict(&new).unwrap(), &field(&new))
                < 0.7 * rmse(&independent.predict(&new).unwrap(), &field(&new))
        );
    }
}

#[test]
fn tasks_with_gaps_may_agree_at_one_scale_and_oppose_at_another() {
    let x = Matrix::from_fn(150, 1, |i, _| i as f64 / 15.0);
    let truth = Matrix::from_fn(150, 2, |i, j| {
        (0.7 * x[(i, 0)]).sin() + [0.5, -0.5][j] * (9.0 * x[(i, 0)]).sin()
    });
    let y = normal(150, 2, 0)
        .mapped(|i, j, e| if j == 1 && i % 30 > 17 { f64::NAN } else { truth[(i, j)] + 0.05 * e });
    let error =
        |ridge: MultiTaskRidge| rmse(&ridge.fit(&x, &y).unwrap().predict(&x).unwrap(), &truth);
    let (layered, single) =
        (error(MultiTaskRidge::new()), error(MultiTaskRidge::new().coupling(Coupling::Full)));
    // Both find the cycle. The bound is half the noise.
    assert!(layered < single.min(0.025), "{layered} against {single}");
}

#[test]
fn a_fast_wave_is_not_taken_for_noise() {
    let (x, new) = (normal(300, 2, 0), normal(100, 2, 1).mapped(|_, _, v| 0.5 * v));
    let wave =
        |x: &Matrix| Matrix::from_fn(x.rows(), 1, |i, _| x[(i, 0)] + (25.0 * x[(i, 0)]).sin());
    let y = normal(300, 1, 2).mapped(|i, _, e| x[(i, 0)] + (25.0 * x[(i, 0)]).sin() + 0.05 * e);
    let found = MultiTaskRidge::new().fit(&x, &y).unwrap().predict(&new).unwrap();
    assert!(rmse(&found, &wave(&new)) < 0.15);
}

#[test]
fn the_noise_level_does_not_depend_on_the_scale_of_the_weights() {
    let x = normal(200, 2, 0);
    let y = waves(&x, 0.3);
    for ridge in [MultiTaskRidge::new(), MultiTaskRidge::new().rank(100)] {
        for scale in [0.01, 1000.0] {
            let weights = [scale; 200];
            let model =
                ridge.fit_with(Data::new(&x, &y).weights(&weights), &Context::new()).unwrap();
            let found =
                [model.noise_levels(), model.predict_std(&[[0.0, 0.0]]).unwrap().into_vec()]
                    .concat();
            assert!(found.iter().all(|deviation| (0.24..0.38).contains(deviation)), "{found:?}");
        }
    }
}

#[test]
fn a_family_finds_a_fast_wave_and_ignores_an_irrelevant_column() {
    let (x, new) = (normal(300, 2, 0), normal(100, 2, 1).mapped(|_, _, v| 0.5 * v));
    let wave =
        |x: &Matrix| Matrix::from_fn(x.rows(), 1, |i, _| x[(i, 0)] + (25.0 * x[(i, 0)]).sin());
    let exact = wave(&x);
    let y = normal(300, 1, 2).mapped(|i, _, e| exact[(i, 0)] + 0.05 * e);
    for family in [KernelFamily::Gaussian, KernelFamily::Matern52] {
        let model = MultiTaskRidge::new().kernel(family).fit(&x, &y).unwrap();
        let error = rmse(&model.predict(&new).unwrap(), &wave(&new));
        assert!(error < 0.15, "{family}: {error}");
    }
}

#[test]
fn opposed_tasks_with_gaps_do_not_hide_a_length_scale() {
    let x = normal(200, 2, 0);
    let truth = x.mapped(|i, j, _| [1.0, -1.0][j] * (4.0 * x[(i, 0)]).sin());
    let y = normal(200, 2, 1)
        .mapped(|i, j, e| if i % 2 == j { f64::NAN } else { truth[(i, j)] + 0.05 * e });
    let model = MultiTaskRidge::new().kernel(KernelFamily::Gaussian).fit(&x, &y).unwrap();
    let error = rmse(&model.predict(&x).unwrap(), &truth);
    assert!(error < 0.05, "{error}");
}

#[test]
fn the_error_of_a_learned_kernel_is_that_of_rows_it_never_saw() {
    let x = normal(200, 3, 0);
    let y = waves(&x, 0.3);
    // The fit sorts its rows, and a position is a row's place before that.
    let sample = Sample::of(Data::new(&x, &y)).canonical();
    let split = Folds::for_learning(Validation::LeaveOneOut, &sample, 0).unwrap().unwrap();
    let unseen = sample.select(&split.test).positions;
    let learned = MultiTaskRidge::new().coupling(Coupling::MixedEffect(0.0)).lambda(1e-3);
    for ridge in [learned.clone(), learned.kernel(KernelFamily::Matern32)] {
        let model = ridge.fit(&x, &y).unwrap();
        let residuals = model.leave_one_out(Data::new(&x, &y), &Context::new()).unwrap();
        let residuals = residuals.select_rows(&unseen);
        for (task, reported) in model.report().validation_rmse.iter().enumerate() {
            let squares: f64 = residuals.column(task).iter().map(|r| r * r).sum();
            assert!((reported.unwrap() - (squares / 40.0).sqrt()).abs() < 1e-8);
        }
    }
    // Swapping the targets of two such rows changes no length scale.
    let mut rows = Vec::from_iter(0..200);
    rows.swap(unseen[0], unseen[1]);
    let kernel = |y: &Matrix| {
        let model = MultiTaskRidge::new().kernel(KernelFamily::Gaussian).fit(&x, y).unwrap();
        model.kernel().as_separable().unwrap().0.gram(&x, &x).unwrap()
    };
    assert_eq!(kernel(&y), kernel(&y.select_rows(&rows)));
}

#[test]
fn a_wide_table_keeps_the_scales_of_the_few_columns_that_matter() {
    let (x, new) = (normal(80, 60, 0), normal(200, 60, 1));
    let truth = |x: &Matrix| Matrix::from_fn(x.rows(), 1, |i, _| 2.0 * x[(i, 0)].sin() + x[(i, 1)]);
    let exact = truth(&x);
    let y = normal(80, 1, 2).mapped(|i, _, e| exact[(i, 0)] + 0.3 * e);
    let model = MultiTaskRidge::new().kernel(KernelFamily::Matern52).fit(&x, &y).unwrap();
    let error = rmse(&model.predict(&new).unwrap(), &truth(&new));
    assert!(error < 0.45, "{error}");
}
