//! Default fits on problems whose truth is known. ε is standard normal noise.

use std::f64::consts::TAU;

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{
    ColumnKind, Context, CostClassification, Data, Kernel, KernelLearner, Matrix, ModelFile,
    MultiTaskRidge, QuantileRegression,
};

use crate::synthetic::{draw, mean, rmse};

#[test]
fn a_simulation_without_noise_is_fitted_closely_and_reported_truly() {
    let target = |x: &[f64], _| 0.97 + 0.01 * (2.0 * x[0] + x[1] * x[2]).sin();
    // As in measurements of a machine, many columns follow from a few.
    let sensors = |x: &Matrix| {
        Matrix::from_fn(x.rows(), 9, |i, c| {
            1e3 * x[(i, c % 3)] + (c / 3) as f64 * x[(i, (c + 1) % 3)].powi(2)
        })
    };
    let ((x, y), (new, truth)) = (draw(1600, 3, 0, target), draw(300, 3, 1, target));
    let model = QuantileRegression::new().fit(&sensors(&x), &y).unwrap();
    let error = rmse(model.predict(&sensors(&new), &[0.5]).unwrap().as_slice(), &truth);
    let (loss, reported) = (
        mean(model.crps(&sensors(&new), &truth).unwrap().into_iter()) / 2.0,
        model.report().held_out.as_ref().unwrap().score,
    );
    assert!(error < 2e-5 && (0.3..3.0).contains(&(loss / reported)), "{error} {loss} {reported}");
}

#[test]
fn fine_structure_is_found_and_more_rows_never_hurt() {
    let target = |x: &[f64], noise: f64| {
        3.0 * x.iter().map(|x| (16.0 * x).sin()).product::<f64>() + 0.1 * noise
    };
    let (new, truth) = draw(500, 3, 1, target);
    let crps = [1500, 1501, 3000].map(|rows| {
        let (x, y) = draw(rows, 3, 0, target);
        mean(QuantileRegression::new().fit(&x, &y).unwrap().crps(&new, &truth).unwrap().into_iter())
    });
    assert!(crps[0] < 0.2 && crps[1] < 1.1 * crps[0] && crps[2] < crps[1], "{crps:?}");
}

#[test]
fn smooth_data_give_smooth_curves_however_the_noise_varies() {
    let grid: Vec<f64> = (0..=500).map(|k| f64::from(k) / 500.0).collect();
    let line = |x: &[f64], noise: f64| 10.0 * x[0] + noise;
    let growth =
        |x: &[f64], noise: f64| 50.0 + 120.0 * (x[0] + 0.01).sqrt() + (1.0 + 9.0 * x[0]) * noise;
    for (x, y) in [draw(1501, 1, 0, line), draw(3000, 1, 1, growth)] {
        let quantiles = QuantileRegression::new()
            .fit(&x, &y)
            .unwrap()
            .predict(&grid, &[0.1, 0.5, 0.9])
            .unwrap();
        for curve in quantiles.transposed().iter_rows() {
            let falls = curve.windows(2).filter(|pair| pair[1] < pair[0]).count();
            assert!(falls <= 5, "{falls}");
        }
    }
}

#[test]
fn one_wavy_column_among_twenty_gives_nearly_the_best_probabilities() {
    let mut random = Random::new(0);
    let x = Matrix::from_fn(2600, 20, |_, _| random.normal());
    let truth: Vec<f64> =
        x.iter_rows().map(|x| 1.0 / (1.0 + (-6.0 * (2.0 * x[0]).sin()).exp())).collect();
    let labels: Vec<bool> = truth[..600].iter().map(|&p| random.uniform() < p).collect();
    let model =
        CostClassification::new().fit(&x.select_rows(&Vec::from_iter(0..600)), &labels).unwrap();
    let excess = rmse(&model.probability(&x).unwrap()[600..], &truth[600..]).powi(2);
    assert!(excess < 0.015, "{excess}");
}

#[test]
fn a_gap_is_a_thing_of_its_own() {
    let mut random = Random::new(0);
    let x: Vec<f64> = (0..1000)
        .map(|i| if i % 5 == 0 { f64::NAN } else { (5.0 * random.uniform()).ceil() })
        .collect();
    let y: Vec<f64> = x
        .iter()
        .map(|x| f64::from(random.uniform() < if x.is_nan() { 0.9 } else { 0.1 }))
        .collect();
    let data = Data::new(&x, &y).kinds(&[ColumnKind::Number]);
    let p = CostClassification::new()
        .fit_with(data, &Context::new())
        .unwrap()
        .probability(&[f64::NAN, 3.0])
        .unwrap();
    assert!(rmse(&p, &[0.9, 0.1]) < 0.04, "{p:?}");
}

#[test]
fn a_trend_goes_on_beyond_the_data() {
    for seed in 0..3 {
        let (x, y) = draw(300, 1, seed, |x, noise| 20.0 * x[0] + noise);
        let far = MultiTaskRidge::new().fit(&x, &y).unwrap().predict(&[3.0]).unwrap()[(0, 0)];
        assert!((far - 60.0).abs() < 6.0, "{far}");
    }
}

#[test]
fn a_short_cycle_is_found_and_continued() {
    let (mut random, cycle) = (Random::new(0), |t: &f64| t / 200.0 + (TAU * t / 4.7).sin());
    let x: Vec<f64> = (0..420).map(f64::from).collect();
    let y: Vec<f64> = x[..400].iter().map(|t| cycle(t) + 0.5 * random.normal()).collect();
    let predicted = MultiTaskRidge::new().fit(&x[..400], &y).unwrap().predict(&x[400..]).unwrap();
    let error = rmse(predicted.as_slice(), &Vec::from_iter(x[400..].iter().map(cycle)));
    assert!(error < 0.2, "{error}");
}

#[test]
fn a_thousand_categories_are_learned_in_a_small_model() {
    let effect = |code: f64| 2.0 * (code * 12.9898).sin();
    let (x, y) = draw(3000, 1, 0, |x, noise| effect((1000.0 * x[0]).floor()) + 0.2 * noise);
    let x = x.mapped(|_, _, x| (1000.0 * x).floor());
    let model = QuantileRegression::new()
        .fit_with(Data::new(&x, &y).kinds(&[ColumnKind::Category]), &Context::new())
        .unwrap();
    let truth: Vec<f64> = x.as_slice().iter().map(|&code| effect(code)).collect();
    assert!(rmse(model.predict(&x, &[0.5]).unwrap().as_slice(), &truth) < 0.15);
    let unseen = model.interval(&[5000.0], 0.9).unwrap();
    assert!(unseen[(0, 1)] - unseen[(0, 0)] > 3.0, "{unseen:?}");
    assert!(ModelFile::new(model).to_bytes().unwrap().len() < 3_000_000);
}

#[test]
fn a_tiny_or_huge_target_scales() {
    let (x, y) = draw(80, 2, 0, |x, noise| (5.0 * x[0]).sin() + 0.1 * noise);
    let fitted = |unit: f64| {
        let model =
            MultiTaskRidge::new().fit(&x, &Vec::from_iter(y.iter().map(|y| unit * y))).unwrap();
        model.predict(&x).unwrap().mapped(|_, _, y| y / unit).into_vec()
    };
    // Powers of two leave the targets' digits as they are.
    for unit in [2f64.powi(-664), 2f64.powi(465)] {
        assert!(rmse(&fitted(unit), &fitted(1.0)) < 1e-4, "{unit}");
    }
}

#[test]
fn the_mean_of_a_target_that_is_mostly_zero_is_not_blown_up() {
    let target = |x: &[f64], noise: f64| if x[1] < 0.1 { (x[0] + 1.5 * noise).exp() } else { 0.0 };
    let (x, y) = draw(1500, 2, 0, target);
    let x = x.column(0);
    let predicted = MultiTaskRidge::new().fit(&x, &y).unwrap().predict(&x).unwrap();
    let truth: Vec<f64> = x.iter().map(|x| 0.1 * (x + 1.125).exp()).collect();
    assert!(rmse(predicted.as_slice(), &truth) < 0.3);
}

#[test]
fn a_users_kernel_learns_from_where_it_stands_and_what_is_fixed_stays() {
    let (x, y) = draw(150, 1, 0, |x, noise| (TAU * x[0] / 0.104).sin() + 0.1 * noise);
    let periodic = Kernel::periodic(0.05, 0.1).unwrap();
    let error = |ridge: MultiTaskRidge| {
        let predicted =
            ridge.kernel(periodic.clone()).fit(&x, &y).unwrap().predict(&[1.17, 1.222]).unwrap();
        rmse(predicted.as_slice(), &[1.0, -1.0])
    };
    assert!(
        error(MultiTaskRidge::new().learn_kernel(true)) < 0.1 && error(MultiTaskRidge::new()) > 0.5
    );
    let held = KernelLearner::new().start(periodic.clone().fixed()).fit(&x, &y).unwrap();
    assert!(held.kernel().to_string().contains(&periodic.to_string()));
}

#[test]
fn ties_at_a_floor_do_not_pass_for_skew() {
    let target = |x: &[f64], _| (300.0 * (x[0] + x[1] * x[2] - 0.9)).clamp(0.0, 100.0).round();
    let ((x, y), (new, truth)) = (draw(800, 3, 0, target), draw(500, 3, 1, target));
    let model = MultiTaskRidge::new().fit(&x, &y).unwrap();
    assert!(!model.report().kernel.contains("warped"), "{}", model.report().kernel);
    let error = rmse(model.predict(&new).unwrap().as_slice(), &truth);
    assert!(error < 3.0, "{error}");
}

#[test]
fn labels_that_are_nearly_separable_do_not_bend_the_kernel() {
    // Each of 30 columns is a noisy view of the class, and together they leave little doubt.
    let table = |rows: usize, seed: u64| {
        let (mut random, labels) =
            (Random::new(seed), Vec::from_iter((0..rows).map(|i| i % 3 == 0)));
        (Matrix::from_fn(rows, 30, |i, _| 0.8 * f64::from(labels[i]) + random.normal()), labels)
    };
    let ((x, labels), (new, truth)) = (table(300, 0), table(2000, 1));
    let found = CostClassification::new().fit(&x, &labels).unwrap().probability(&new).unwrap();
    let brier = rmse(&found, &Vec::from_iter(truth.into_iter().map(f64::from))).powi(2);
    // The best possible is 0.01.
    assert!(brier < 0.022, "{brier}");
}
