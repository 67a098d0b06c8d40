//! Means that can be summed, on problems whose truth is known. ε is standard normal noise.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{Context, Data, Matrix, MultiTaskRidge, RidgeModel};

use crate::synthetic::{draw, mean, poisson, rmse};

fn fit(x: &Matrix, y: &[f64]) -> RidgeModel {
    MultiTaskRidge::new().fit(x, y).unwrap()
}

/// Over the rows that are chosen.
fn mean_where(x: &Matrix, values: &[f64], is_chosen: impl Fn(&[f64]) -> bool) -> f64 {
    let chosen = x.iter_rows().zip(values).filter(|(row, _)| is_chosen(row));
    mean(Vec::from_iter(chosen.map(|(_, &value)| value)).into_iter())
}

#[test]
fn the_means_of_rare_claims_balance_and_none_is_negative() {
    for seed in 0..3 {
        let claim = |x: &[f64], noise: f64| f64::from(x[5] < 0.1) * (6.0 + 1.5 * noise).exp();
        let (x, y) = draw(2000, 6, seed, claim);
        let x = Matrix::from_fn(2000, 5, |i, c| x[(i, c)]);
        let (model, total) = (fit(&x, &y), y.iter().sum::<f64>());
        let [old, new] =
            [x, draw(2000, 5, 9, |_, _| 0.0).0].map(|x| model.predict(&x).unwrap().into_vec());
        assert!((old.iter().sum::<f64>() / total - 1.0).abs() < 1e-6);
        assert!((new.iter().sum::<f64>() / total - 1.0).abs() < 0.12, "{seed}");
        assert!(old.iter().chain(&new).all(|&mean| mean > 0.0));
        assert!(model.report().gross_errors.is_empty());
    }
}

#[test]
fn small_amounts_beside_large_ones_are_right_in_proportion() {
    for seed in 0..3 {
        let (x, y) = draw(1500, 3, seed, |x, noise| 10f64.powf(5.0 * x[0]) * (0.3 * noise).exp());
        let means = fit(&x, &y).predict(&x).unwrap().into_vec();
        let lowest = mean_where(&x, &means, |x| x[0] < 0.2);
        assert!((lowest - 4.09).abs() < 0.5, "{seed}: {lowest}");
    }
}

#[test]
fn groups_whose_residuals_differ_in_shape_each_balance() {
    let (x, y) = draw(3000, 4, 0, |x, noise| {
        let shapes = [1.0 + 0.1 * noise, if x[3] < 0.05 { 15.0 } else { 5.0 / 19.0 }, -x[3].ln()];
        shapes[(3.0 * x[0]) as usize] * (2.0 * x[1]).exp()
    });
    let x =
        Matrix::from_fn(3000, 3, |i, c| if c == 0 { (3.0 * x[(i, 0)]).floor() } else { x[(i, c)] });
    let means = fit(&x, &y).predict(&x).unwrap().into_vec();
    for group in [0.0, 1.0, 2.0] {
        let [found, wanted] = [&means, &y].map(|values| mean_where(&x, values, |x| x[0] == group));
        assert!((found / wanted - 1.0).abs() < 0.08, "{group}: {found} for {wanted}");
    }
}

#[test]
fn a_gross_error_is_named_and_moves_no_answer() {
    let (x, mut y) = draw(800, 3, 0, |x, noise| 5.0 * x[0] + noise);
    let clean = fit(&x.view().copy_rows(0..799), &y[..799]).predict(&x).unwrap();
    y[799] = 1e6;
    let model = fit(&x, &y);
    assert!(rmse(model.predict(&x).unwrap().as_slice(), clean.as_slice()) < 0.08);
    assert_eq!(model.report().gross_errors, [(0, 1e6)]);
    assert!(model.report().warnings().all(|warning| warning.contains("1000000")));
}

#[test]
fn counts_get_a_log_link_and_a_measurement_with_a_floor_does_not() {
    let rate = |x: &[f64]| (4.0 * x[0] - 2.0 * x[1] - 1.5).exp();
    let (x, mut random) = (draw(1500, 3, 0, |_, _| 0.0).0, Random::new(1));
    let model = fit(&x, &Vec::from_iter(x.iter_rows().map(|x| poisson(rate(x), &mut random))));
    let ratios = model.predict(&x).unwrap().mapped(|i, _, mean| (mean / rate(x.row(i))).ln());
    assert!(rmse(ratios.as_slice(), &[0.0; 1500]) < 0.2);

    let hinge = |x: &[f64], noise: f64| (x[0] + x[1] - 0.8 + 0.01 * noise).max(0.0);
    let ((x, y), (new, truth)) = (draw(1000, 3, 0, hinge), draw(1000, 3, 1, |x, _| hinge(x, 0.0)));
    let means = fit(&x, &y).predict(&new).unwrap().into_vec();
    assert!(rmse(&means, &truth) < 0.006 && means.iter().all(|&mean| mean >= 0.0));
}

#[test]
fn rows_past_the_sample_count_over_their_own_exposure() {
    let (x, mut random) = (draw(20_000, 2, 0, |_, _| 0.0).0, Random::new(1));
    let rate = |x: &[f64]| (2.0 * x[0] - 2.0).exp();
    let x = x.mapped(|_, c, x| if c == 1 { 4.0 * x } else { x });
    let y = Vec::from_iter(x.iter_rows().map(|x| poisson(x[1] * rate(x), &mut random)));
    let small = Context::new().memory(2_000_000);
    let model = MultiTaskRidge::new().fit_with(Data::new(&x, &y).exposure(1), &small).unwrap();
    for row in [[0.2, 1.0], [0.5, 1.0], [0.8, 1.0]] {
        let found = model.predict(&[row]).unwrap()[(0, 0)];
        assert!((found / rate(&row) - 1.0).abs() < 0.08, "{row:?}: {found}");
    }
}
