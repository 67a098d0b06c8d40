//! What a saved model tells of its training rows, to a reader of its CBOR.

use ciborium::Value;
use vvrkhs::explain::reference_rows;
use vvrkhs::kernels::internal::Embedding;
use vvrkhs::kernels::internal::random::Random;
use vvrkhs::solvers::internal::TargetMap;
use vvrkhs::{
    Anchors, ColumnKind, Context, CostClassification, CurveRegression, Data, Estimator,
    ExpectileRegression, Kernel, LevelSetEstimation, Matrix, Model, ModelFile, MultiTaskRidge,
    QuantileRegression, SurvivalRegression,
};

use crate::synthetic::{coverage, draw, mean, rmse};

fn payload(model: impl Into<Model>, data: Data<'_>) -> Value {
    let file = ModelFile::new(model).with_reference(reference_rows(data).unwrap()).unwrap();
    ciborium::from_reader(&file.to_bytes().unwrap()[28..]).unwrap()
}

/// Every part of a value, each with the keys that lead to it.
fn parts<'a>(value: &'a Value, path: &str) -> Vec<(String, &'a Value)> {
    let of_entry = |(key, part): &'a (Value, Value)| {
        parts(part, &format!("{path}/{}", key.as_text().unwrap_or_default()))
    };
    let mut found = vec![(path.to_owned(), value)];
    found.extend(value.as_array().into_iter().flatten().flat_map(|part| parts(part, path)));
    found.extend(value.as_map().into_iter().flatten().flat_map(of_entry));
    found
}

fn read<T: serde::de::DeserializeOwned>(value: &Value, key: &str) -> T {
    let (_, part) = parts(value, "").into_iter().find(|(path, _)| path.ends_with(key)).unwrap();
    part.deserialized().unwrap()
}

/// The places that hold one of these numbers, to ten digits.
fn places_of(secrets: &[f64], payload: &Value) -> Vec<String> {
    let mut secrets = Vec::from_iter(secrets.iter().copied().filter(|x| x.fract().abs() > 0.0));
    secrets.sort_by(f64::total_cmp);
    let is_secret = |x: f64| {
        let next = secrets.partition_point(|&secret| secret < x - 1e-10 * x.abs());
        secrets.get(next).is_some_and(|&secret| secret <= x + 1e-10 * x.abs())
    };
    let found =
        parts(payload, "").into_iter().filter(|(_, part)| part.as_float().is_some_and(is_secret));
    let mut places = Vec::from_iter(found.map(|(path, _)| path));
    places.dedup();
    places
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// The row of `x` that is nearest to a point without being it, and its distance.
fn nearest(x: &Matrix, point: &[f64], is_other: bool) -> (usize, f64) {
    let all = x.iter_rows().map(|row| distance(row, point)).enumerate();
    all.filter(|found| !is_other || found.1 > 0.0).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

#[test]
fn no_default_model_holds_an_input_or_a_target() {
    let (x, y) = draw(160, 3, 0, |x, noise| (2.0 * x[0] + x[1] + 0.3 * noise).exp());
    let context = Context::new();
    let column = |value: &dyn Fn(usize, f64) -> f64| Matrix::from_fn(160, 1, |i, _| value(i, y[i]));
    let pair = |second: &dyn Fn(usize) -> f64| Matrix::from_fn(160, 2, |i, k| [y[i], second(i)][k]);
    let (with_gaps, events) = (
        pair(&|i| if i % 3 == 0 { f64::NAN } else { y[i].ln() + x[(i, 2)] }),
        pair(&|i| f64::from(i % 4 > 0)),
    );
    let (amounts, with_zeros) = (column(&|_, y| y), column(&|i, y| y * f64::from(i % 3 > 0)));
    let classes = column(&|_, y| f64::from(y > 4.0) + f64::from(y > 7.0));
    let three =
        Matrix::from_fn(160, 3, |i, k| if i % 9 == k { f64::NAN } else { y[i].ln() + x[(i, k)] });
    let cases: [(Estimator, usize, Matrix); 10] = [
        (MultiTaskRidge::new().into(), 3, three),
        (MultiTaskRidge::new().into(), 2, with_gaps),
        (MultiTaskRidge::new().into(), 1, column(&|i, y| if i == 0 { 1e6 * y } else { y })),
        (QuantileRegression::new().increasing([0]).into(), 1, with_zeros),
        (QuantileRegression::new().into(), 2, pair(&|i| y[i].ln() - x[(i, 2)])),
        (ExpectileRegression::new().into(), 1, amounts.clone()),
        (CostClassification::new().into(), 2, classes.mapped(|_, _, class| class.min(1.0))),
        (CostClassification::new().into(), 3, classes),
        (SurvivalRegression::new().into(), 2, events),
        (LevelSetEstimation::new().into(), 0, amounts),
    ];
    let audit = |model: Model, y: &Matrix| {
        let (task, gain) = (model.task(), model.report().gain_from_rows());
        let found = places_of(
            &[x.as_slice(), y.as_slice()].concat(),
            &payload(model, Data::unlabelled(&x)),
        );
        assert!(found.is_empty() && gain.is_some(), "{task}: {found:?}");
    };
    for (estimator, outputs, y) in cases {
        audit(estimator.for_outputs(outputs).fit(Data::new(&x, &y), &context).unwrap(), &y);
    }
    let curves =
        Matrix::from_fn(
            160,
            4,
            |i, k| if i % 9 == k { f64::NAN } else { (y[i].ln() + k as f64).sin() },
        );
    let grid = Anchors::midpoints(4, 0.0, 4.0).unwrap();
    audit(CurveRegression::new(grid).fit(&x, &curves).unwrap().into(), &curves);

    let stated = MultiTaskRidge::new().kernel(Kernel::gaussian(1.0).unwrap());
    for settings in [MultiTaskRidge::new().keep_rows(true), stated] {
        let model = settings.fit(&x, &y).unwrap();
        assert_eq!(model.report().gain_from_rows, None);
        assert!(!places_of(x.as_slice(), &payload(model, Data::unlabelled(&x))).is_empty());
    }
}

/// The points of a ridge of one cell, and the target that y = f + noise · α gives for each.
fn solved_for(payload: &Value) -> (Matrix, Vec<f64>) {
    let (points, member): (Matrix, _) =
        (read(payload, "/points"), &read::<Vec<Value>>(payload, "/members")[0]);
    let member = |key: &str| {
        &member.as_map().unwrap().iter().find(|entry| entry.0.as_text() == Some(key)).unwrap().1
    };
    let (rows, coefficients, _) =
        read::<Vec<(Vec<usize>, Matrix, usize)>>(member("cells"), "").remove(0);
    let far = coefficients.rows() - rows.len();
    let sections = [&read::<Vec<usize>>(member("inducing"), "")[..far], &rows].concat();
    let (x, coefficients) = (points.select_rows(&rows), coefficients.as_slice());
    let gram =
        read::<Kernel>(member("kernel"), "").gram(&x, &points.select_rows(&sections)).unwrap();
    let effects = read::<Embedding>(member("effects"), "").apply(&x);
    let [intercepts, noises] =
        ["intercepts", "noises"].map(|key| read::<Vec<f64>>(member(key), ""));
    let inverse = read::<TargetMap>(member("target"), "").inverse();
    let target = |k: usize| {
        let expansion: f64 = gram.row(k).iter().zip(coefficients).map(|(a, b)| a * b).sum();
        inverse(
            intercepts[0] + effects[(k, 0)] + expansion + noises[rows[k]] * coefficients[far + k],
        )
    };
    let targets = (0..rows.len()).map(target).collect();
    (x, targets)
}

#[test]
fn a_linear_solve_gives_back_the_rows_only_if_they_were_kept() {
    let (x, y) = draw(150, 3, 1, |x, noise| (4.0 * x[0] * x[1]).sin() + x[2] + 0.2 * noise);
    let spacing =
        mean(x.iter_rows().map(|row| nearest(&x, row, true).1).collect::<Vec<_>>().into_iter());
    let [kept, blended] = [true, false].map(|keep_rows| {
        let model = MultiTaskRidge::new().keep_rows(keep_rows).fit(&x, &y).unwrap();
        let (points, targets) = solved_for(&payload(model, Data::unlabelled(&x)));
        let (rows, distances): (Vec<_>, Vec<_>) =
            points.iter_rows().map(|point| nearest(&x, point, false)).unzip();
        [
            mean(distances.into_iter()) / spacing,
            rmse(&targets, &Vec::from_iter(rows.iter().map(|&row| y[row]))) / 0.2,
        ]
    });
    assert!(kept[0] == 0.0 && kept[1] < 0.02, "{kept:?}");
    // Knowing the function alone would miss a target by one deviation of the noise.
    assert!(blended[0] > 0.15 && blended[1] > 0.5, "{blended:?}");
}

#[test]
fn a_row_of_categories_is_stored_only_if_three_share_it() {
    let mut random = Random::new(0);
    let x = Matrix::from_fn(200, 4, |_, _| (4.0 * random.uniform().powi(2)).floor());
    let y = Vec::from_iter(x.iter_rows().map(|x| f64::from(x[0] == x[1]) + 0.3 * random.normal()));
    let data = Data::new(&x, &y).kinds(&[ColumnKind::Category; 4]);
    let payload = payload(MultiTaskRidge::new().fit_with(data, &Context::new()).unwrap(), data);
    for key in ["/points", "/reference"] {
        let stored: Matrix = read(&payload, key);
        let sharing = |point: &[f64]| x.iter_rows().filter(|&row| row == point).count();
        let counts = Vec::from_iter(stored.iter_rows().map(sharing));
        assert!(counts.iter().all(|count| !(1..3).contains(count)), "{key}: {counts:?}");
        assert!(counts.iter().any(|&count| count >= 3), "{key}");
    }
}

#[test]
fn rounding_gives_back_no_row_of_flags() {
    let mut random = Random::new(0);
    let x = Matrix::from_fn(200, 12, |_, _| f64::from(random.uniform() < 0.3));
    let y = Vec::from_iter(x.iter_rows().map(|x| x.iter().sum::<f64>() + random.normal()));
    let data = Data::new(&x, &y);
    let payload = payload(MultiTaskRidge::new().fit(&x, &y).unwrap(), data);
    for key in ["/points", "/reference"] {
        let rounded = read::<Matrix>(&payload, key).mapped(|_, _, value| value.round());
        let sharing = |point: &[f64]| x.iter_rows().filter(|&row| row == point).count();
        let counts = Vec::from_iter(rounded.iter_rows().map(sharing));
        assert!(counts.iter().all(|count| !(1..3).contains(count)), "{key}: {counts:?}");
    }
}

#[test]
fn a_survival_model_does_not_list_whole_times() {
    let (x, days) = draw(150, 1, 0, |x, noise| (9.0 + x[0] + 0.5 * noise).exp().round());
    let y = Vec::from_iter(days.iter().map(|&days| [days, 1.0]));
    let model = SurvivalRegression::new().fit(&x, &y).unwrap();
    let knots: Vec<f64> = read(&payload(model, Data::unlabelled(&x)), "/v3_survival/knots");
    // Between consecutive days there is no other whole number.
    let is_a_time =
        |knot: f64| [-1.0, 0.0, 1.0].map(|k| days.contains(&(knot + k))) == [false, true, false];
    assert!(knots.len() <= 52 && !knots.iter().any(|&knot| is_a_time(knot)), "{knots:?}");
}

#[test]
fn a_forecast_keeps_its_history_to_one_deviation() {
    let (mut random, mut level) = (Random::new(0), 0.0);
    let x = Vec::from_iter((0..100).map(f64::from));
    let y = Vec::from_iter(x.iter().map(|_| {
        level += random.normal();
        level + random.normal()
    }));
    let data = Data::new(&x, &y).time(0);
    let model = MultiTaskRidge::new().fit_with(data, &Context::new()).unwrap();
    let path: Matrix = read(&payload(model, data), "/path");
    assert_eq!(path.rows(), 100);
    for row in path.iter_rows() {
        let deviations = row[0] / row[1].sqrt();
        assert!((deviations - deviations.round()).abs() < 1e-9, "{row:?}");
    }
}

#[test]
fn calibration_holds_no_score_of_a_row() {
    let [(x, y), (held, targets)] = [0, 1].map(|seed| draw(100, 2, seed, |x, noise| x[0] + noise));
    let model = CostClassification::new()
        .fit_multi_class(&x, &Vec::from_iter(y.iter().map(|&y| y.clamp(0.0, 2.0) as usize)))
        .unwrap();
    let classes = Vec::from_iter(targets.iter().map(|y| y.clamp(0.0, 2.0).floor()));
    let chances = model.probabilities(&held).unwrap();
    let scores =
        [chances.as_slice(), chances.mapped(|_, _, chance| 1.0 - chance).as_slice()].concat();
    let calibrated = model.calibrate(Data::new(&held, &classes)).unwrap();
    assert_eq!(places_of(&scores, &payload(calibrated, Data::unlabelled(&x))), [""; 0]);
}

#[test]
fn blends_predict_and_cover_as_the_rows_do() {
    let target = |x: &[f64], noise: f64| (6.0 * x[0] * x[1]).sin() + x[2] + 0.2 * noise;
    let [(x, y), (new, wanted)] =
        [(700, 0), (3000, 1)].map(|(rows, seed)| draw(rows, 4, seed, target));
    let [kept, blended] =
        [true, false].map(|keep| QuantileRegression::new().keep_rows(keep).fit(&x, &y).unwrap());
    let [of_kept, of_blended] = [&kept, &blended].map(|model| {
        [
            rmse(model.predict(&new, &[0.5]).unwrap().as_slice(), &wanted),
            coverage(model, &new, &wanted),
        ]
    });
    assert!(
        of_blended[0] < 1.01 * of_kept[0] && (of_blended[1] - of_kept[1]).abs() < 0.01,
        "{of_blended:?} beside {of_kept:?}"
    );
    assert!(blended.report().gain_from_rows.unwrap() < 0.02);
}

#[test]
fn intervals_allow_for_what_blending_moves_where_there_is_no_noise() {
    // Each of 30 subjects has a line of its own.
    let line = |x: &[f64], _| {
        let subject = (30.0 * x[0]).floor();
        (7.0 * subject).sin() + (3.0 * subject).cos() * x[1]
    };
    let [(x, y), (new, wanted)] = [(900, 0), (600, 1)].map(|(rows, seed)| {
        let (x, y) = draw(rows, 2, seed, line);
        (x.mapped(|_, c, x| if c == 0 { (30.0 * x).floor() } else { x }), y)
    });
    let covered = coverage(&QuantileRegression::new().fit(&x, &y).unwrap(), &new, &wanted);
    assert!(covered > 0.85, "{covered}");
}

#[test]
fn an_emulator_reproduces_its_runs() {
    let (x, y) = draw(80, 3, 0, |x, _| (3.0 * x[0]).sin() * x[2].exp() + x[1] * x[1]);
    let found = MultiTaskRidge::new().fit(&x, &y).unwrap().predict(&x).unwrap();
    let worst = found.as_slice().iter().zip(&y).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    assert!(worst < 1e-3, "{worst}");
}

#[test]
fn the_reference_keeps_each_columns_spread_and_its_whole_numbers() {
    let mut random = Random::new(0);
    let x = Matrix::from_fn(200, 8, |_, c| {
        if c == 0 { f64::from(random.uniform() < 0.3) } else { random.normal() }
    });
    let reference = reference_rows(Data::unlabelled(&x)).unwrap();
    assert!(reference.column(0).iter().all(|flag| [0.0, 1.0].contains(flag)));
    for c in 0..8 {
        let [found, wanted] = [&reference, &x].map(|x| rmse(&x.column(c), &vec![0.0; x.rows()]));
        assert!((found / wanted - 1.0).abs() < 0.03, "{found} for {wanted}");
    }
}
