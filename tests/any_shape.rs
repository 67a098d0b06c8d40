//! Default quantiles of targets that are far from normal. ε is standard normal noise.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::kernels::internal::stats::{normal_cdf, normal_quantile};
use vvrkhs::{ColumnKind, Context, Data, Matrix, QuantileModel, QuantileRegression};

use crate::synthetic::{coverage, draw, mean, rmse};

fn fit(x: &Matrix, y: &[f64]) -> QuantileModel {
    QuantileRegression::new().fit(x, y).unwrap()
}

/// As [`draw`], with a uniform number beside the noise.
fn draw_with_coin(
    rows: usize,
    columns: usize,
    seed: u64,
    target: impl Fn(&[f64], f64, f64) -> f64,
) -> (Matrix, Vec<f64>) {
    let ((x, noise), mut random) =
        (draw(rows, columns, seed, |_, noise| noise), Random::new(!seed));
    let y = x.iter_rows().zip(noise).map(|(x, noise)| target(x, random.uniform(), noise)).collect();
    (x, y)
}

fn chance_of(model: &QuantileModel, x: &Matrix, value: f64) -> Vec<f64> {
    let [below, through] = [value - 1e-9, value].map(|y| model.cdf(x, &vec![y; x.rows()]).unwrap());
    through.iter().zip(below).map(|(through, below)| through - below).collect()
}

fn coverage_where(
    model: &QuantileModel,
    x: &Matrix,
    y: &[f64],
    holds: impl Fn(&[f64]) -> bool,
) -> f64 {
    let rows = Vec::from_iter((0..x.rows()).filter(|&i| holds(x.row(i))));
    coverage(model, &x.select_rows(&rows), &Vec::from_iter(rows.iter().map(|&i| y[i])))
}

#[test]
fn two_modes_have_nothing_between_them() {
    for seed in 0..3 {
        let (x, y) = draw_with_coin(1500, 3, seed, |x, coin, noise| {
            5f64.copysign(x[0] - coin) + 0.3 * noise
        });
        let (model, at) = (fit(&x, &y), [[0.5; 3]]);
        let top = model.predict(&at, &[0.99]).unwrap()[(0, 0)];
        let new = draw(300, 3, 9, |_, _| 0.0).0;
        let [low, high] = [-3.0, 3.0].map(|y| model.cdf(&new, &[y; 300]).unwrap());
        assert!((top - 5.6).abs() < 0.15, "{top}");
        let errors =
            [rmse(&low, &high), rmse(&low, &Vec::from_iter(new.iter_rows().map(|x| 1.0 - x[0])))];
        assert!(errors[0] < 0.002 && errors[1] < 0.1, "{errors:?}");
    }
}

#[test]
fn modes_move_with_the_inputs() {
    let target =
        |x: &[f64], coin: f64, noise: f64| 20.0 * x[0] + 3f64.copysign(0.5 - coin) + 0.3 * noise;
    let (x, y) = draw_with_coin(3000, 2, 0, target);
    let [low, high] = [9.0, 11.0].map(|at| fit(&x, &y).cdf(&[[0.5; 2]], &[at]).unwrap()[0]);
    assert!(high - low < 0.02 && (low - 0.5).abs() < 0.1, "{low} {high}");
}

#[test]
fn any_number_of_point_masses_have_their_shares() {
    // The first two trade their shares along the first column.
    let shares = |x: &[f64]| [0.05 + 0.3 * x[0], 0.35 - 0.3 * x[0], 0.2, 0.2];
    let values = [-1.0, 0.25, 1.0, 2.5];
    let (x, y) = draw_with_coin(1500, 2, 0, |x, mut coin, noise| {
        let hit = shares(x).iter().position(|share| {
            coin -= share;
            coin < 0.0
        });
        hit.map_or(x[1] + 1.5 * noise, |k| values[k])
    });
    let model = fit(&x, &y);
    for (k, value) in values.into_iter().enumerate() {
        let error = rmse(
            &chance_of(&model, &x, value),
            &Vec::from_iter(x.iter_rows().map(|x| shares(x)[k])),
        );
        assert!(error < 0.07, "{value}: {error}");
    }
}

/// Nine in ten are 0. Both the chance and the size rise with the first column.
fn claim(x: &[f64], coin: f64, noise: f64) -> f64 {
    f64::from(coin < 0.04 + 0.12 * x[0]) * (5.7 + 0.6 * x[0] + 1.5 * noise).exp()
}

#[test]
fn a_monotone_constraint_keeps_the_chance_of_no_claim() {
    let (x, y) = draw_with_coin(2000, 3, 0, claim);
    let model = QuantileRegression::new().increasing([0]).fit(&x, &y).unwrap();
    let error = rmse(
        &chance_of(&model, &x, 0.0),
        &Vec::from_iter(x.iter_rows().map(|x| 0.96 - 0.12 * x[0])),
    );
    assert!(error < 0.03, "{error}");
    let line = Matrix::from_fn(60, 3, |i, c| if c == 0 { i as f64 / 20.0 - 1.0 } else { 0.4 });
    let quantiles = model.predict(&line, &[0.5, 0.9, 0.95, 0.99, 0.9999]).unwrap();
    for values in quantiles.transposed().iter_rows().chain([&model.mean(&line).unwrap()[..]]) {
        assert!(values.is_sorted_by(|a, b| *a <= b * (1.0 + 1e-9)), "{values:?}");
    }
}

#[test]
fn the_means_of_claims_balance_and_are_positive() {
    for seed in 0..4 {
        let (x, y) = draw_with_coin(2000, 5, seed, claim);
        let means = fit(&x, &y).mean(&x).unwrap();
        let ratio = means.iter().sum::<f64>() / y.iter().sum::<f64>();
        assert!(
            (ratio - 1.0).abs() < 0.02 && means.iter().all(|&mean| mean > 0.0),
            "{seed}: {ratio}"
        );
    }
}

#[test]
fn shares_stay_within_their_bounds_and_amounts_positive() {
    let (levels, new) = ([1e-6, 0.001, 0.5, 0.999, 1.0 - 1e-6], draw(300, 2, 9, |_, _| 0.0).0);
    for seed in 0..3 {
        let (x, y) =
            draw(1000, 2, seed, |x, noise| 1.0 / (1.0 + (-12.0 * (x[0] - 0.5) - noise).exp()));
        let quantiles = fit(&x, &y).predict(&new, &levels).unwrap().into_vec();
        assert!(quantiles.iter().all(|q| (0.0..=1.0).contains(q)), "{seed}");
        let (x, y) = draw(1000, 2, seed, |x, noise| (2.0 * x[0] + 3.0 * noise).exp());
        let quantiles = fit(&x, &y).predict(&new, &levels[..4]).unwrap().into_vec();
        assert!(quantiles.iter().all(|&q| q > 0.0 && q < 1e7), "{seed}");
    }
}

#[test]
fn a_trend_in_proportion_goes_on_as_one() {
    for (seed, sign) in [(0, 1.0), (1, 1.0), (0, -1.0), (1, -1.0)] {
        let (x, y) = draw(600, 1, seed, |x, noise| (sign * 5.0 * x[0] + 0.1 * noise).exp());
        let (ends, truth) =
            (fit(&x, &y).interval(&[1.2], 0.9).unwrap().into_vec(), (sign * 6.0_f64).exp());
        assert!(
            0.2 * truth < ends[0] && ends[0] < truth && truth < ends[1] && ends[1] < 3.0 * truth,
            "{truth}: {ends:?}"
        );
    }
}

#[test]
fn the_latest_value_of_a_staircase_is_no_cap() {
    let t = Vec::from_iter((0..400).map(f64::from));
    let y = Vec::from_iter(t.iter().map(|t| (t / 20.0).floor()));
    let model =
        QuantileRegression::new().fit_with(Data::new(&t, &y).time(0), &Context::new()).unwrap();
    let ends = model.interval(&[470.0], 0.9).unwrap().into_vec();
    assert!(ends[0] <= 23.0 && ends[1] >= 23.0, "{ends:?}");
}

#[test]
fn a_rare_noisy_flag_gets_its_own_width() {
    for seed in 0..24 {
        let (x, noise) = draw(1200, 3, seed, |_, noise| noise);
        let x = x.mapped(|_, c, x| if c == 2 { f64::from(x < 0.03) } else { x });
        let y = Vec::from_iter(
            x.iter_rows().zip(noise).map(|(x, noise)| x[0] + [0.1, 30.0][x[2] as usize] * noise),
        );
        let quantiles =
            fit(&x, &y).predict(&[[0.5, 0.5, 0.0], [0.5, 0.5, 1.0]], &[0.05, 0.95, 0.999]).unwrap();
        let [quiet, noisy] =
            [0, 1].map(|i| (quantiles[(i, 1)] - quantiles[(i, 0)]) / 2.0 / normal_quantile(0.95));
        assert!(
            (0.09..0.13).contains(&quiet) && (19.0..45.0).contains(&noisy),
            "{seed}: {quiet} {noisy}"
        );
        assert!(quantiles[(1, 2)] < 300.0, "{seed}: {quantiles:?}");
    }
}

#[test]
fn each_of_many_levels_has_its_own_noise() {
    let table = |rows, seed| {
        let (x, noise) = draw(rows, 2, seed, |_, noise| noise);
        let x = x.mapped(|_, c, x| if c == 1 { (64.0 * x).floor() } else { x });
        let y = x
            .iter_rows()
            .zip(noise)
            .map(|(x, noise)| x[0] + noise * if x[1] % 4.0 == 0.0 { 5.0 } else { 0.2 });
        (Vec::from_iter(y), x)
    };
    let ((y, x), (truth, new)) = (table(1500, 0), table(4000, 1));
    let data = Data::new(&x, &y).kinds(&[ColumnKind::Number, ColumnKind::Category]);
    let model = QuantileRegression::new().fit_with(data, &Context::new()).unwrap();
    for is_noisy in [true, false] {
        let covered = coverage_where(&model, &new, &truth, |x| (x[1] % 4.0 == 0.0) == is_noisy);
        assert!((covered - 0.9).abs() < 0.045, "{is_noisy}: {covered}");
    }
}

#[test]
fn the_total_of_two_targets_covers_whichever_way_they_are_correlated() {
    let table = |rows: usize, seed| {
        let ((x, first), mut random) = (draw(rows, 3, seed, |_, noise| noise), Random::new(!seed));
        let x = x.mapped(|_, c, x| if c == 2 { x.round() } else { x });
        let second = Vec::from_iter(
            (0..rows).map(|i| (1.6 * x[(i, 2)] - 0.8) * first[i] + 0.6 * random.normal()),
        );
        (Matrix::from_fn(rows, 2, |i, k| x[(i, k)] + [&first, &second][k][i]), x)
    };
    let ((y, x), (truth, new)) = (table(1500, 0), table(1200, 1));
    let ends =
        QuantileRegression::new().fit_joint(&x, &y).unwrap().total(&new, &[0.05, 0.95]).unwrap();
    for flag in [0.0, 1.0] {
        let rows = Vec::from_iter((0..new.rows()).filter(|&i| new[(i, 2)] == flag));
        let covers = |&i: &usize| {
            f64::from((ends[(i, 0)]..ends[(i, 1)]).contains(&truth.row(i).iter().sum()))
        };
        let covered = mean(rows.iter().map(covers));
        assert!((covered - 0.9).abs() < 0.04, "{flag}: {covered}");
    }
}

#[test]
fn skew_follows_an_input_that_moves_neither_mean_nor_spread() {
    let exponential = |noise: f64| -normal_cdf(noise).ln() - 1.0;
    let (x, y) =
        draw(3000, 2, 0, |x, noise| 5.0 * x[1] + exponential(noise) * (x[0] - 0.5).signum());
    let quantiles = fit(&x, &y).predict(&[[0.2, 0.5], [0.8, 0.5]], &[0.05, 0.5, 0.95]).unwrap();
    let truth = [0.504, 2.807, 3.449, 1.551, 2.193, 4.496];
    assert!(rmse(quantiles.as_slice(), &truth) < 0.2, "{quantiles:?}");
}
