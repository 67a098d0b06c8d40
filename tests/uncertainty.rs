//! The edges of default fits' distributions, on problems whose truth is known. ε is standard normal noise.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::kernels::internal::stats::{normal_cdf, normal_quantile};
use vvrkhs::score::{ProbabilityScore, TailScore};
use vvrkhs::{
    ColumnKind, Context, CostClassification, CostModel, Data, Matrix, Model, ModelFile,
    MultiTaskRidge, QuantileModel, QuantileRegression, Validation, WeightKind,
};

use crate::synthetic::{coverage, draw, mean, rmse};

fn fit(data: Data<'_>) -> QuantileModel {
    QuantileRegression::new().fit_with(data, &Context::new()).unwrap()
}

fn saved(model: impl Into<Model>) -> Model {
    ModelFile::read(&ModelFile::new(model).to_bytes().unwrap()[..]).unwrap().into_model()
}

fn share(values: &[f64], holds: impl Fn(f64) -> bool) -> f64 {
    mean(values.iter().map(|&value| f64::from(holds(value))))
}

#[test]
fn what_the_inputs_explain_is_no_outlier() {
    let (x, y) = draw(500, 2, 0, |x, noise| x[0] + 0.1 * noise);
    let x = x.mapped(|i, c, x| if c == 0 { x } else { f64::from(i < 10) });
    let y = Vec::from_iter((0..500).map(|i| y[i] + 100.0 * x[(i, 1)]));
    let flagged = Matrix::from_rows(&[[0.5, 1.0]]).unwrap();
    let median = fit(Data::new(&x, &y)).predict(&flagged, &[0.5]).unwrap()[(0, 0)];
    assert!((median - 100.5).abs() < 0.5, "{median}");

    let (x, y) = draw(500, 1, 1, |x, noise| x[0] + 2000.0 * (x[0] - 0.95).max(0.0) + 0.1 * noise);
    let median = fit(Data::new(&x, &y)).predict(&[0.99], &[0.5]).unwrap()[(0, 0)];
    assert!((median - 81.0).abs() < 2.0, "{median}");
}

#[test]
fn intervals_and_deviations_widen_far_from_the_data() {
    let (x, y) = draw(1501, 1, 0, |x, noise| (10.0 * x[0]).sin() + 0.1 * noise);
    let ends = fit(Data::new(&x, &y)).interval(&[0.5, 1.5], 0.9).unwrap();
    assert!(ends[(0, 1)] - ends[(0, 0)] < 0.4, "{ends:?}");
    assert!((ends[(1, 0)]..ends[(1, 1)]).contains(&15f64.sin()), "{ends:?}");
    let deviations = MultiTaskRidge::new().fit(&x, &y).unwrap().predict_std(&[0.5, 1.5]).unwrap();
    assert!(deviations[(0, 0)] < 0.12 && deviations[(1, 0)] > 0.5, "{deviations:?}");
}

#[test]
fn a_second_outcome_at_a_known_input_is_covered() {
    // As with house prices, the surface is so rough that the noise could pass for a part of it.
    let rough = |x: &[f64]| {
        (1..7)
            .map(|k| (3f64.powi(k) * (x[0] + f64::from(k) * x[1])).sin() / f64::from(k))
            .sum::<f64>()
    };
    let (x, y) = draw(1000, 2, 0, |x, noise| rough(x) + 0.3 * noise);
    let mut random = Random::new(1);
    let again = Vec::from_iter(x.iter_rows().map(|x| rough(x) + 0.3 * random.normal()));
    let covered = coverage(&fit(Data::new(&x, &y)), &x, &again);
    assert!(covered > 0.85, "{covered}");
}

#[test]
fn tails_are_as_heavy_or_as_light_as_the_noise() {
    // Student's distribution with 3 degrees of freedom has this closed form.
    let student = |t: f64| {
        0.5 + (t / 3f64.sqrt() / (1.0 + t * t / 3.0) + (t / 3f64.sqrt()).atan())
            / std::f64::consts::PI
    };
    let cdfs: [&dyn Fn(f64) -> f64; 4] = [
        &|e| 1.0 - (-e.max(0.0)).exp(),
        &student,
        &|e| normal_cdf(e.max(1e-300).ln()),
        &normal_cdf,
    ];
    for (seed, cdf) in (0..).zip(cdfs) {
        let inverse = |level: f64| {
            (0..60)
                .fold((-1e3, 1e3), |(low, high): (f64, f64), _| {
                    if cdf(low.midpoint(high)) < level {
                        (low.midpoint(high), high)
                    } else {
                        (low, low.midpoint(high))
                    }
                })
                .0
        };
        let (x, y) = draw(10_000, 1, seed, |x, noise| x[0] + inverse(normal_cdf(noise)));
        let grid = Vec::from_iter((0..50).map(|k| 0.01 + 0.02 * f64::from(k)));
        let model = fit(Data::new(&x, &y));
        for level in [0.99, 0.999] {
            let quantiles = model.predict(&grid, &[level]).unwrap().into_vec();
            let passed =
                mean(quantiles.iter().zip(&grid).map(|(q, x)| 1.0 - cdf(q - x))) / (1.0 - level);
            assert!((0.5..2.0).contains(&passed), "{seed} {level}: {passed}");
            assert!(
                model
                    .cdf(&grid, &quantiles)
                    .unwrap()
                    .iter()
                    .all(|found| (found - level).abs() < 1e-9)
            );
        }
        let far = model.predict(&[0.5], &[0.9999, 1.0 - 1e-6, 1.0 - 1e-9]).unwrap().into_vec();
        assert!(far.is_sorted_by(|a, b| a < b), "{far:?}");
    }
}

#[test]
fn a_mass_of_zeros_is_the_same_in_every_answer() {
    let chance = |x: &[f64]| 0.98 - 0.18 * x[0];
    let (x, y) = draw(1400, 2, 0, |x, noise| {
        let level = (normal_cdf(noise) - chance(x)) / (1.0 - chance(x));
        if level <= 0.0 { 0.0 } else { (x[1] + normal_quantile(level)).exp() }
    });
    let Model::Quantile(model) = saved(fit(Data::new(&x, &y))) else { panic!("another kind") };
    let zero = model.cdf(&x, &vec![0.0; 1400]).unwrap();
    let error = rmse(&zero, &Vec::from_iter(x.iter_rows().map(chance)));
    assert!(error < 0.03, "{error}");
    assert!(model.cdf(&x, &vec![-1e-9; 1400]).unwrap().iter().all(|&below| below == 0.0));

    let levels = [0.5, 0.85, 0.9, 0.95];
    for (quantiles, zero) in model.predict(&x, &levels).unwrap().iter_rows().zip(&zero) {
        assert!(quantiles.iter().zip(levels).all(|(&q, level)| (q == 0.0) == (level <= *zero)));
    }
    let (draws, means) = (model.sample(&x, 100, 0).unwrap().into_vec(), model.mean(&x).unwrap());
    assert!((share(&draws, |draw| draw == 0.0) - mean(zero.into_iter())).abs() < 0.004);
    let [drawn, stated, observed] = [draws, means, y].map(|values| mean(values.into_iter()));
    assert!(
        (drawn / stated - 1.0).abs() < 0.05 && (stated / observed - 1.0).abs() < 0.2,
        "{drawn} {stated} {observed}"
    );
}

#[test]
fn a_cap_and_a_mass_within_the_range_keep_their_shares_through_calibration() {
    let target = |x: &[f64], noise: f64| match 2.0 * x[0] + noise {
        y if y.abs() < 0.4 => 0.0,
        y => y.min(2.2),
    };
    let ((x, y), (held, held_y), (new, truth)) =
        (draw(1000, 1, 0, target), draw(1000, 1, 1, target), draw(2000, 1, 2, target));
    let model = fit(Data::new(&x, &y));
    for model in [model.calibrate(Data::new(&held, &held_y)).unwrap(), model] {
        let draws = model.sample(&new, 10, 0).unwrap().into_vec();
        for value in [0.0, 2.2] {
            let [drawn, observed] = [&draws, &truth].map(|all| share(all, |y| y == value));
            assert!((drawn - observed).abs() < 0.05, "{value}: {drawn} {observed}");
        }
        let curves = model
            .predict(&[0.1, 0.9], &Vec::from_iter((1..200).map(|k| f64::from(k) / 200.0)))
            .unwrap();
        assert!(
            curves.iter_rows().all(|curve| curve.is_sorted())
                && coverage(&model, &new, &truth) > 0.88
        );
    }
}

#[test]
fn counts_are_whole_and_never_negative() {
    let count = |x: &[f64], noise: f64| {
        let rate = (1.0 + 3.0 * x[0]).exp();
        (rate + rate.sqrt() * noise).round().max(0.0)
    };
    let (x, y) = draw(600, 1, 0, count);
    assert!((0.001..0.02).contains(&share(&y, |y| y == 0.0)));
    let model = fit(Data::new(&x, &y));
    let quantiles = model.predict(&[-0.5, 0.0, 0.5, 1.0], &[1e-4, 0.05, 0.5, 0.9999]).unwrap();
    assert!(quantiles.as_slice().iter().all(|q| *q >= 0.0 && q.fract() == 0.0), "{quantiles:?}");
    assert_eq!(model.cdf(&[0.5], &[12.0]).unwrap(), model.cdf(&[0.5], &[12.9]).unwrap());
}

#[test]
fn a_new_shop_is_covered_whether_shops_are_categories_or_groups() {
    let effects =
        Vec::from_iter((0..30).map(|k| 3.0 * normal_quantile((f64::from(k) + 0.5) / 30.0)));
    let (x, y) = draw(900, 1, 0, |x, noise| x[0] + 0.3 * noise);
    let shops = Vec::from_iter((0..900).map(|i| i % 30));
    let y = Vec::from_iter(y.iter().zip(&shops).map(|(y, &shop)| y + effects[shop]));
    let (new, truth) = draw(2000, 1, 1, |x, noise| x[0] + 3f64.hypot(0.3) * noise);
    let with = |x: &Matrix, code: fn(usize) -> f64| {
        Matrix::from_fn(x.rows(), 2, |i, c| [x[(i, 0)], code(i)][c])
    };

    let coded = with(&x, |i| (i % 30) as f64);
    let as_categories =
        fit(Data::new(&coded, &y).kinds(&[ColumnKind::Number, ColumnKind::Category]));
    let as_groups = fit(Data::new(&x, &y).groups(&shops));
    for covered in [
        coverage(&as_categories, &with(&new, |_| 30.0), &truth),
        coverage(&as_groups, &new, &truth),
    ] {
        assert!((0.85..0.97).contains(&covered), "{covered}");
    }
}

#[test]
fn a_category_of_one_row_is_less_sure_than_a_common_one() {
    let effect = |code: f64| 3.0 * (code * 12.9898).sin();
    let code = |i: usize| if i < 40 { 10 + i } else { i % 10 } as f64;
    let (_, noise) = draw(600, 1, 0, |_, noise| noise);
    let x = Vec::from_iter((0..600).map(code));
    let y = Vec::from_iter(x.iter().zip(noise).map(|(&code, noise)| effect(code) + noise));
    let ends =
        fit(Data::new(&x, &y).kinds(&[ColumnKind::Category])).interval(&[3.0, 20.0], 0.9).unwrap();
    let ratio = (ends[(1, 1)] - ends[(1, 0)]) / (ends[(0, 1)] - ends[(0, 0)]);
    assert!((1.15..1.9).contains(&ratio), "{ratio}");
}

#[test]
fn one_wild_input_does_not_spoil_the_model_and_counts_in_its_report() {
    let target = |x: &[f64], noise: f64| 10.0 * x[0] + 0.3 * noise;
    let ((mut x, y), (new, truth)) = (draw(150, 1, 0, target), draw(1000, 1, 1, target));
    x[(0, 0)] = 99_999.0;
    let model = fit(Data::new(&x, &y));
    let loss = mean(model.crps(&new, &truth).unwrap().into_iter()) / 2.0;
    let reported = model.report().held_out.as_ref().unwrap().score;
    assert!(loss < 0.11 && reported > 1.4 * loss, "{loss} {reported}");
}

#[test]
fn a_handful_of_rows_gives_intervals_that_cover() {
    let target = |x: &[f64], noise: f64| x[0] + 0.3 * noise;
    let (new, truth) = draw(300, 1, 1000, target);
    for rows in [2, 3, 5, 8] {
        let covered = mean((0..40_u32).map(|seed| {
            let (x, y) = draw(rows, 1, seed.into(), target);
            coverage(&fit(Data::new(&x, &y)), &new, &truth)
        }));
        assert!((0.85..0.98).contains(&covered), "{rows}: {covered}");
    }
}

#[test]
fn weights_act_as_their_kind_says() {
    // Odd rows are nine times as heavy.
    let (x, noise) = draw(1000, 1, 0, |_, noise| noise);
    let weights = Vec::from_iter((0..1000).map(|i| [1000.0, 9000.0][i % 2]));
    let table =
        |scale: [f64; 2]| Vec::from_iter((0..1000).map(|i| x[(i, 0)] + scale[i % 2] * noise[i]));
    let (noisy_when_light, noisy_when_heavy) = (table([3.0, 1.0]), table([1.0, 3.0]));
    let data = |y, kind| Data::new(&x, y).weights(&weights).weight_kind(kind);
    let covered = |model: &QuantileModel, y: &[f64], parity: usize| {
        let rows = Vec::from_iter((parity..1000).step_by(2));
        coverage(model, &x.select_rows(&rows), &Vec::from_iter(rows.iter().map(|&i| y[i])))
    };

    let precise = fit(data(&noisy_when_light, WeightKind::Precisions));
    let of_all = coverage(&precise, &x, &noisy_when_light);
    assert!((of_all - 0.9).abs() < 0.025, "{of_all}");
    let survey = fit(data(&noisy_when_heavy, WeightKind::Survey));
    let in_population =
        0.1 * covered(&survey, &noisy_when_heavy, 0) + 0.9 * covered(&survey, &noisy_when_heavy, 1);
    assert!((in_population - 0.9).abs() < 0.025, "{in_population}");

    let rows = |kind| {
        survey.calibrate(data(&noisy_when_heavy, kind)).unwrap().calibration_rows().unwrap().round()
    };
    assert_eq!(
        [WeightKind::Counts, WeightKind::Precisions, WeightKind::Survey].map(rows),
        [5e6, 1000.0, 610.0]
    );
}

/// Labels whose log odds are `slope` times the centred first input, with a hundredth of them the other way if `slips`.
fn labelled(rows: usize, seed: u64, slope: f64, slips: bool) -> (Matrix, Vec<f64>) {
    draw(rows, 2, seed, |x, noise| {
        let chance = 1.0 / (1.0 + (-slope * (x[0] - 0.5)).exp());
        f64::from(normal_cdf(noise) < if slips { 0.01 + 0.98 * chance } else { chance })
    })
}

fn classify(x: &Matrix, y: &[f64]) -> CostModel {
    CostClassification::new().fit_with(Data::new(x, y), &Context::new()).unwrap()
}

fn positives(y: &[f64]) -> Vec<bool> {
    y.iter().map(|&y| y == 1.0).collect()
}

#[test]
fn small_probabilities_hold() {
    let ((x, y), (new, truth)) = (labelled(2000, 0, 20.0, true), labelled(20_000, 1, 20.0, true));
    let probabilities = classify(&x, &y).probability(&new).unwrap();
    for level in [0.001, 0.999] {
        let tail =
            TailScore::of_probabilities(&positives(&truth), &probabilities, level, None).unwrap();
        assert!(tail.observed <= 1.5 * tail.expected + 3.0, "{tail:?}");
    }
}

#[test]
fn calibration_corrects_probabilities_and_keeps_their_order() {
    let ((x, y), (held, held_y), (new, truth)) = (
        labelled(400, 0, 16.0, false),
        labelled(2000, 1, 5.0, false),
        labelled(4000, 2, 5.0, false),
    );
    let model = classify(&x, &y);
    let Model::Classify(corrected, _) = saved(model.calibrate(Data::new(&held, &held_y)).unwrap())
    else {
        panic!("another kind")
    };
    let [before, after] = [model, corrected].map(|model| model.probability(&new).unwrap());
    let [worse, better] =
        [&before, &after].map(|p| ProbabilityScore::new(&positives(&truth), p, None).unwrap());
    let best = Vec::from_iter(new.iter_rows().map(|x| 1.0 / (1.0 + (-5.0 * (x[0] - 0.5)).exp())));
    assert!(rmse(&before, &best) > 0.1 && rmse(&after, &best) < 0.04, "{worse:?} {better:?}");
    assert!((worse.auc.unwrap() - better.auc.unwrap()).abs() < 1e-9);
}

#[test]
fn slight_noise_on_a_few_dozen_rows_is_not_fitted_away() {
    let outcome = |x: &[f64], noise: f64| (3.0 * x[0]).sin() + x[1] * x[2] + 0.02 * noise;
    let (new, truth) = draw(300, 3, 99, outcome);
    for seed in 0..4 {
        let (x, y) = draw(50, 3, seed, outcome);
        let model = MultiTaskRidge::new().validation(Validation::LeaveOneOut).fit(&x, &y).unwrap();
        let (means, deviations) = (model.predict(&new).unwrap(), model.predict_std(&new).unwrap());
        let is_covered = |&i: &usize| (truth[i] - means[(i, 0)]).abs() < 1.645 * deviations[(i, 0)];
        let covered = (0..300).filter(is_covered).count();
        assert!(covered > 250, "seed {seed}: {covered} of 300");
    }
}
