//! Structure that lives in a few rows, values or columns, which every seed must find.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{
    ColumnKind, Context, CostClassification, Data, Matrix, ModelFile, MultiTaskRidge,
    QuantileRegression,
};

use crate::synthetic::{draw, mean, rmse};

fn median(values: &Matrix) -> f64 {
    let mut values = values.as_slice().to_vec();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[test]
fn a_corner_of_three_dozen_rows_is_signal() {
    let is_corner = |x: &[f64]| x[0] > 0.8 && x[1] > 0.8 && x[2] > 0.5;
    let target = |x: &[f64], noise: f64| 50.0 * f64::from(is_corner(x)) + x[3] + 0.1 * noise;
    let (anywhere, truth) = draw(400, 15, 9, |x, _| target(x, 0.0));
    let corner =
        anywhere.mapped(|_, c, x| [0.8, 0.8, 0.5].get(c).map_or(x, |low| low + (1.0 - low) * x));
    for seed in 0..2 {
        let (x, y) = draw(2000, 15, seed, target);
        let ridge = MultiTaskRidge::new().fit(&x, &y).unwrap();
        let quantiles = QuantileRegression::new().fit(&x, &y).unwrap();
        let found = [ridge.predict(&corner), quantiles.predict(&corner, &[0.5])]
            .map(|found| median(&found.unwrap()));
        assert!(found.iter().all(|found| (found - 50.5).abs() < 2.0), "seed {seed}: {found:?}");
        let errors =
            ridge.predict(&anywhere).unwrap().mapped(|i, _, found| (found - truth[i]).abs());
        assert!(median(&errors) < 0.1, "seed {seed}: {}", median(&errors));

        let saved =
            ModelFile::read(&ModelFile::new(ridge.clone()).to_bytes().unwrap()[..]).unwrap();
        let vvrkhs::Model::Ridge(saved) = saved.model() else { panic!("a ridge was saved") };
        assert_eq!(saved.predict(&corner).unwrap(), ridge.predict(&corner).unwrap());
    }
}

#[test]
fn a_rare_class_among_three_is_found() {
    let rows = |count: usize, seed: u64, rare_share: f64| {
        let (mut random, mut y) = (Random::new(seed), Vec::new());
        let mut x = Matrix::from_fn(count, 10, |_, _| random.normal());
        for i in 0..count {
            let is_rare = random.uniform() < rare_share;
            if is_rare {
                (x[(i, 2)], x[(i, 3)]) = (0.05 * random.normal(), 1.0 + 0.05 * random.normal());
            }
            y.push(if is_rare { 2 } else { usize::from(x[(i, 0)] + 0.5 * random.normal() > 0.0) });
        }
        (x, y)
    };
    let recall = |seed: u64| {
        let ((x, y), (rare, _)) = (rows(2000, seed, 0.02), rows(300, 9, 1.0));
        let classes =
            CostClassification::new().fit_multi_class(&x, &y).unwrap().predict(&rare).unwrap();
        mean(classes.into_iter().map(|class| f64::from(class == 2)))
    };
    let recalls = [0, 1, 2].map(recall);
    assert!(mean(recalls.into_iter()) > 0.7, "{recalls:?}");
}

#[test]
fn codes_given_as_numbers_get_their_own_effects() {
    let mut random = Random::new(7);
    let effects = Vec::from_iter((0..400).map(|_| 3.0 * random.normal()));
    let truth = |x: &[f64]| effects[(400.0 * x[0]) as usize] + x[1];
    let coded = |x: &Matrix| {
        x.mapped(|_, c, x| if c == 0 { 98_000.0 + 3.0 * (400.0 * x).floor() } else { x })
    };
    for seed in 0..3 {
        let (x, y) = draw(2000, 4, seed, |x, noise| truth(x) + 0.3 * noise);
        let found = MultiTaskRidge::new()
            .seed(seed)
            .fit(&coded(&x), &y)
            .unwrap()
            .predict(&coded(&x))
            .unwrap();
        let error = rmse(found.as_slice(), &Vec::from_iter(x.iter_rows().map(truth)));
        assert!(error < 0.19, "seed {seed}: {error}");
    }
}

#[test]
fn the_difference_of_nearly_equal_columns_is_found_as_by_least_squares() {
    let rows = |seed: u64| {
        let (x, differences) = draw(800, 5, seed, |_, noise| noise);
        (
            x.mapped(|i, c, value| if c == 1 { x[(i, 0)] + 0.001 * differences[i] } else { value }),
            differences,
        )
    };
    let (new, truth) = rows(9);
    for seed in 0..2 {
        let ((x, mut y), mut random) = (rows(seed), Random::new(seed + 20));
        y.iter_mut().for_each(|y| *y += 0.1 * random.normal());
        let model = MultiTaskRidge::new().seed(seed).fit(&x, &y).unwrap();
        let error = rmse(model.predict(&new).unwrap().as_slice(), &truth);
        assert!(error < 0.03, "seed {seed}: {error}");
        // The columns disagree here by 800 times their usual difference.
        assert!(
            model.predict(&Matrix::from_rows(&[[0.1, 0.9, 0.5, 0.5, 0.5]]).unwrap()).unwrap()
                [(0, 0)]
                .abs()
                < 10.0
        );
    }
}

#[test]
fn flags_of_five_rows_count_beside_thousands_of_levels() {
    let (rows, levels, mut random) = (10_000, 1000, Random::new(0));
    let effects = Vec::from_iter((0..levels).map(|_| 3.0 * random.normal()));
    let x = Matrix::from_fn(rows, 7, |i, c| {
        if c == 0 { (i % levels) as f64 } else { f64::from(i % 2001 == 97 * c) }
    });
    let truth = Vec::from_iter(
        x.iter_rows().map(|x| effects[x[0] as usize] + 20.0 * x[1..].iter().sum::<f64>()),
    );
    let y = Vec::from_iter(truth.iter().map(|truth| truth + 0.3 * random.normal()));
    let kinds = [&[ColumnKind::Category][..], &[ColumnKind::Number; 6]].concat();
    let data = Data::new(&x, &y).kinds(&kinds);
    let flagged = Matrix::from_fn(7, 7, |i, c| f64::from(i == c && c > 0));

    let ridge = MultiTaskRidge::new().fit_with(data, &Context::new()).unwrap();
    let quantiles = QuantileRegression::new().fit_with(data, &Context::new()).unwrap();
    assert!(rmse(ridge.predict(&x).unwrap().as_slice(), &truth) < 0.13);
    for found in [ridge.predict(&flagged).unwrap(), quantiles.predict(&flagged, &[0.5]).unwrap()] {
        assert!(
            (1..7).all(|flag| (found[(flag, 0)] - found[(0, 0)] - 20.0).abs() < 1.5),
            "{found:?}"
        );
    }
}

#[test]
fn two_columns_among_a_thousand_are_found_from_a_hundred_rows() {
    let truth = |x: &[f64]| 3.0 * x[17] - 3.0 * x[500];
    let ((x, y), (new, expected)) = (
        draw(100, 1000, 0, |x, noise| truth(x) + 0.3 * noise),
        draw(200, 1000, 1, |x, _| truth(x)),
    );
    let error = rmse(
        MultiTaskRidge::new().fit(&x, &y).unwrap().predict(&new).unwrap().as_slice(),
        &expected,
    );
    // A constant leaves 1.22.
    assert!(error < 0.8, "{error}");
}

#[test]
fn a_mistyped_input_far_past_a_heavy_tail_moves_the_answer_little() {
    let (x, y) = draw(1000, 2, 0, |x, noise| 1.0 / (1.01 - x[0]).sqrt() + x[1] + 0.1 * noise);
    let x = x.mapped(|_, c, x| if c == 0 { 1.0 / (1.01 - x).sqrt() } else { x });
    let found = MultiTaskRidge::new()
        .fit(&x, &y)
        .unwrap()
        .predict(&Matrix::from_rows(&[[1000.0, 0.5]]).unwrap())
        .unwrap();
    assert!(found[(0, 0)].abs() < 20.0, "{found:?}");
}

#[test]
fn three_lines_among_800_columns_are_found_from_80_rows() {
    let truth = |x: &[f64]| 7.0 * x[5] - 3.5 * x[300] + 3.5 * x[77];
    let ((x, y), (new, expected)) =
        (draw(80, 800, 0, |x, noise| truth(x) + 0.5 * noise), draw(100, 800, 1, |x, _| truth(x)));
    let error = rmse(
        MultiTaskRidge::new().fit(&x, &y).unwrap().predict(&new).unwrap().as_slice(),
        &expected,
    );
    assert!(error < 0.35, "{error}");
}
