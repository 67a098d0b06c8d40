//! What a model does not know is in its answer. ε is standard normal noise.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::kernels::internal::stats::normal_cdf;
use vvrkhs::{
    ColumnKind, Context, CostClassification, Data, Estimator, Matrix, Model, ModelFile,
    MultiTaskRidge, QuantileModel, QuantileRegression, Question, SurvivalRegression,
};

use crate::synthetic::{coverage, draw, mean};

fn fit(data: Data<'_>) -> QuantileModel {
    QuantileRegression::new().fit_with(data, &Context::new()).unwrap()
}

/// The share of the new targets within 1.645 of a ridge's deviations of its means.
fn ridge_coverage(data: Data<'_>, x: &Matrix, y: &[f64]) -> f64 {
    let model = MultiTaskRidge::new().fit_with(data, &Context::new()).unwrap();
    let (means, deviations) = (model.predict(x).unwrap(), model.predict_std(x).unwrap());
    mean((0..y.len()).map(|i| f64::from((y[i] - means[(i, 0)]).abs() < 1.645 * deviations[(i, 0)])))
}

#[test]
fn a_gap_that_training_hardly_had_stands_for_any_value() {
    let (kinds, asked) = ([ColumnKind::Number; 3], [[f64::NAN, 0.5, 0.5]]);
    for gaps in [0, 3] {
        let (x, y) = draw(600, 3, 0, |x, noise| 10.0 * x[0] + 0.1 * noise);
        let labels = Vec::from_iter(x.iter_rows().map(|x| f64::from(x[0] > 0.3)));
        let x = x.mapped(|i, c, x| if i < gaps && c == 0 { f64::NAN } else { x });
        let answer = |estimator: Estimator, y: &[f64], question| {
            let model = estimator.fit(Data::new(&x, y).kinds(&kinds), &Context::new()).unwrap();
            model.answer(question, &asked).unwrap().into_vec()
        };
        let ends = answer(QuantileRegression::new().into(), &y, Question::Interval(0.9));
        assert!((ends[0] - 0.5).abs() < 0.8 && (ends[1] - 9.5).abs() < 0.8, "{gaps}: {ends:?}");
        let deviation = answer(MultiTaskRidge::new().into(), &y, Question::Deviations)[0];
        assert!((deviation - 2.89).abs() < 0.3, "{gaps}: {deviation}");
        let chance = answer(CostClassification::new().into(), &labels, Question::Probability)[0];
        assert!((chance - 0.7).abs() < 0.07, "{gaps}: {chance}");
    }
}

#[test]
fn heavy_weights_and_rows_entered_again_are_no_knowledge() {
    let level = |x: f64| (4.0 * x).floor();
    // Whole targets do tie by chance, so nothing but the weights says that these are copies.
    for round in [|y| y, |y: f64| (10.0 * y).round() / 10.0] {
        let [(x, y), (new_x, new_y)] = [(800, 0), (2000, 1)].map(|(rows, seed)| {
            let (x, y) = draw(rows, 5, seed, |x, noise| round(0.5 * level(x[0]) + noise));
            (x.mapped(|_, _, x| level(x)), y)
        });
        let mut random = Random::new(2);
        let heavy = Vec::from_iter((0..800).map(|_| 900.0 + 200.0 * random.uniform()));
        for weights in [heavy, vec![5.0; 800]] {
            let model = fit(Data::new(&x, &y).weights(&weights));
            let (found, reported) =
                (coverage(&model, &new_x, &new_y), model.report().held_out.clone());
            assert!((found - 0.9).abs() < 0.04, "{}: {found}", weights[0]);
            assert!((reported.unwrap().coverage.unwrap() - found).abs() < 0.07);
        }
    }
}

#[test]
fn near_copies_are_no_knowledge() {
    let target = |x: &[f64], noise| x[0] + noise;
    let ((x, y), (new_x, new_y), mut random) =
        (draw(200, 3, 0, target), draw(2000, 3, 1, target), Random::new(2));
    let x = Matrix::from_fn(800, 3, |i, c| x[(i / 4, c)] + 0.001 * random.normal());
    let y = Vec::from_iter((0..800).map(|i| y[i / 4]));
    let model = fit(Data::new(&x, &y));
    assert!((coverage(&model, &new_x, &new_y) - 0.9).abs() < 0.05);
    assert!((model.report().held_out.as_ref().unwrap().score - 0.3).abs() < 0.05);
    assert!((ridge_coverage(Data::new(&x, &y), &new_x, &new_y) - 0.9).abs() < 0.05);
}

#[test]
fn one_light_row_makes_no_copies_of_the_others() {
    let (x, y) = draw(400, 2, 0, |x, noise| (9.0 * x[0]).sin() * (9.0 * x[1]).cos() + 0.01 * noise);
    let [even, uneven] = [1.0, 0.5].map(|first| {
        let weights = Vec::from_iter((0..400).map(|i| if i == 0 { first } else { 1.0 }));
        let model =
            MultiTaskRidge::new().fit_with(Data::new(&x, &y).weights(&weights), &Context::new());
        mean(model.unwrap().predict_std(&x).unwrap().into_vec().into_iter())
    });
    assert!((uneven / even - 1.0).abs() < 0.05, "{uneven} and {even}");
}

#[test]
fn a_ridge_of_forty_rows_covers_new_ones() {
    let target = |x: &[f64], noise: f64| 3.0 * x[0] + (6.0 * x[1]).sin() * x[2] + 0.4 * noise;
    let (new_x, new_y) = draw(500, 6, 99, target);
    let found = mean((0..16u32).map(|seed| {
        let (x, y) = draw(40, 6, seed.into(), target);
        ridge_coverage(Data::new(&x, &y), &new_x, &new_y)
    }));
    assert!((found - 0.9).abs() < 0.035, "{found}");
}

#[test]
fn classes_that_are_given_little_chance_come_as_seldom() {
    let label =
        |x: &[f64], noise: f64| f64::from(6.0 * x[0] + 3.0 * x[1] * x[2] - 4.5 + noise > 0.0);
    let (mut expected, mut came) = (0.0, 0.0);
    for seed in 0..4 {
        let ((x, y), (new_x, new_y)) =
            (draw(1000, 5, seed, label), draw(20_000, 5, 9 + seed, label));
        let y = Vec::from_iter(y.iter().map(|&y| y > 0.0));
        let chances = CostClassification::new().fit(&x, &y).unwrap().probability(&new_x).unwrap();
        for (chance, label) in chances.into_iter().zip(new_y).filter(|(p, _)| p.min(1.0 - p) < 0.01)
        {
            expected += chance.min(1.0 - chance);
            came += (label - chance.round()).abs();
        }
    }
    assert!(expected > 20.0 && came < 1.3 * expected, "{came} for {expected}");
}

#[test]
fn a_label_that_training_lacked_is_a_miss_in_calibration() {
    let class = |x: &[f64], _| (3.0 * x[0]).floor();
    let ((x, y), (new_x, mut new_y)) = (draw(300, 2, 0, class), draw(400, 2, 1, class));
    let estimator = Estimator::from(CostClassification::new()).for_outputs(3);
    let model = estimator.fit(Data::new(&x, &y), &Context::new()).unwrap();
    new_y[0] = 3.0;
    let model = model.calibrate(Data::new(&new_x, &new_y)).unwrap();
    let size = |coverage| {
        model.answer(Question::Sets(coverage), &new_x.select_rows(&[0])).unwrap().into_vec()
    };
    // One miss in 400 leaves a coverage of 90% its small sets, but none is enough for 400 in 401.
    assert_eq!([0.9, 0.9975].map(|coverage| size(coverage).iter().sum::<f64>()), [1.0, 3.0]);
}

#[test]
fn a_guarantee_holds_within_each_value_of_a_column() {
    // The flag matters only once the model has been fitted.
    let rows = |seed: u64, noise_of_flagged: f64| {
        let target =
            |x: &[f64], noise| x[0] + noise * if x[1] < 0.2 { noise_of_flagged } else { 1.0 };
        let (x, y) = draw(2000, 2, seed, target);
        (x.mapped(|_, c, x| if c == 1 { f64::from(x < 0.2) } else { x }), y)
    };
    let ((x, y), (held_x, held_y), (new_x, new_y)) = (rows(0, 1.0), rows(1, 2.0), rows(2, 2.0));
    let model = fit(Data::new(&x, &y)).calibrate_within(Data::new(&held_x, &held_y), 1).unwrap();
    let saved =
        ModelFile::read(&ModelFile::new(model).to_bytes().unwrap()[..]).unwrap().into_model();
    let Model::Quantile(model) = saved else { panic!("it is a quantile model") };
    for flag in [0.0, 1.0] {
        let chosen = Vec::from_iter((0..2000).filter(|&i| new_x[(i, 1)] == flag));
        let found = coverage(
            &model,
            &new_x.select_rows(&chosen),
            &Vec::from_iter(chosen.iter().map(|&i| new_y[i])),
        );
        assert!((found - 0.9).abs() < 0.04, "{flag}: {found}");
    }
    // The 400 flagged rows say nothing of one in a thousand, and the others do.
    assert!(
        model.predict(&[[0.5, 1.0]], &[0.999]).is_err()
            && model.predict(&[[0.5, 0.0]], &[0.999]).is_ok()
    );
}

#[test]
fn new_groups_are_covered_though_idle_columns_tell_the_old_ones_apart() {
    let rows = |groups: usize, seed: u64| {
        let (of_groups, effects) = draw(groups, 4, seed, |_, noise| 3.0 * noise);
        let (x, y) = draw(30 * groups, 4, seed + 50, |x, noise| x[0] + 0.3 * noise);
        let y = Vec::from_iter((0..30 * groups).map(|i| y[i] + effects[i / 30]));
        (x.mapped(|i, c, x| if c == 0 { x } else { of_groups[(i / 30, c)] }), y)
    };
    let (groups, (new_x, new_y)) = (Vec::from_iter((0..900).map(|i| i / 30)), rows(200, 9));
    let found = mean((0..4u32).map(|seed| {
        let (x, y) = rows(30, seed.into());
        coverage(&fit(Data::new(&x, &y).groups(&groups)), &new_x, &new_y)
    }));
    // Thirty groups fix their own spread only to about an eighth, and the interval errs on the wide side.
    assert!((0.84..0.98).contains(&found), "{found}");
}

#[test]
fn a_report_finds_no_skill_in_noise() {
    for seed in 0..4 {
        let (x, y) = draw(60, 1, seed, |_, noise| 1.0 + 39.0 * normal_cdf(noise));
        let lives = Vec::from_iter(y.iter().enumerate().map(|(i, &y)| {
            let lost = 5.0 + (i * 37 % 75) as f64;
            [y.min(lost), f64::from(y <= lost)]
        }));
        let survival = SurvivalRegression::new().fit(&x, &lives).unwrap();
        for report in [fit(Data::new(&x, &y)).report(), survival.report()] {
            let held_out = report.held_out.as_ref().unwrap();
            assert!(held_out.score > 0.93 * held_out.baseline.unwrap(), "{seed}: {held_out:?}");
        }
    }
}
