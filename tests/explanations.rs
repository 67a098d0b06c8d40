//! Explanations of functions whose truth is known.

use vvrkhs::explain::Explainer;
use vvrkhs::{
    Context, Data, Kernel, Matrix, Model, ModelFile, MultiTaskRidge, QuantileRegression, Question,
};

use crate::synthetic::{coverage, draw, mean, rmse};

fn explainer(model: impl Into<Model>, x: &Matrix) -> Explainer {
    Explainer::new(&ModelFile::new(model), x).unwrap()
}

/// As a fit measures it.
fn stored_importance(model: impl Into<Model>, x: &Matrix, y: &[f64]) -> Vec<f64> {
    let file = ModelFile::new(model).with_importance(Data::new(x, y), &Context::new()).unwrap();
    let saved = ModelFile::read(&file.to_bytes().unwrap()[..]).unwrap();
    saved.importance().unwrap().to_vec()
}

#[test]
fn centre_and_spread_are_told_apart_from_idle_and_correlated_columns() {
    let (x, y) =
        draw(600, 4, 0, |x, noise| 4.0 * x[0] + (6.0 * x[1]).sin() + (0.05 + 0.6 * x[2]) * noise);
    // The idle column goes with the first.
    let x =
        x.mapped(|row, column, value| if column == 3 { x[(row, 0)] + 0.5 * value } else { value });
    let explainer = explainer(QuantileRegression::new().fit(&x, &y).unwrap(), &x);
    let (centre, spread) =
        (explainer.importance().unwrap(), explainer.spread_importance().unwrap().unwrap());
    assert!(rmse(&centre, &[0.62, 0.38, 0.0, 0.0]) < 0.03, "{centre:?}");
    assert!(spread[2] > 0.7, "{spread:?}");

    let effect = explainer.effect(1, 0).unwrap();
    let truth = Vec::from_iter(effect.values.iter().map(|x| (6.0 * x).sin()));
    let offset =
        (truth.iter().sum::<f64>() - effect.effects.iter().sum::<f64>()) / truth.len() as f64;
    for ((found, truth), deviation) in effect.effects.iter().zip(truth).zip(&effect.deviations) {
        assert!(
            (found + offset - truth).abs() < 3.0 * deviation && *deviation < 0.15,
            "{effect:?}"
        );
    }
}

#[test]
fn contributions_are_the_shapley_values_of_a_quadratic() {
    let (x, y) = draw(40, 3, 1, |x, _| 2.0 * x[0] + 3.0 * x[1] * x[2]);
    let model = MultiTaskRidge::new()
        .plain(true)
        .kernel(Kernel::polynomial(2, 1.0, 1.0).unwrap())
        .lambda(1e-11)
        .fit(&x, &y)
        .unwrap();
    let (explainer, row) = (explainer(model, &x), [0.9, 0.1, 0.7]);
    let (parts, from) =
        (explainer.contributions(Question::Outputs, &[row]).unwrap(), explainer.typical_row());
    let expected = [
        2.0 * (row[0] - from[0]),
        1.5 * (row[1] - from[1]) * (row[2] + from[2]),
        1.5 * (row[2] - from[2]) * (row[1] + from[1]),
    ];
    assert!(rmse(&Vec::from_iter(parts.inputs.iter().map(|part| part[(0, 0)])), &expected) < 1e-5);
}

#[test]
fn in_a_wide_table_contributions_still_add_up_and_find_what_matters() {
    let (x, y) = draw(150, 40, 2, |x, _| 5.0 * x[37] + 0.01 * x.iter().sum::<f64>());
    let model = MultiTaskRidge::new().kernel(Kernel::linear()).lambda(1e-9).fit(&x, &y).unwrap();
    let explainer = explainer(model.clone(), &x);
    let (parts, answers) =
        (explainer.contributions(Question::Outputs, &x).unwrap(), model.predict(&x).unwrap());
    for row in 0..x.rows() {
        assert!(
            (parts.base[(row, 0)] + parts.inputs.iter().map(|part| part[(row, 0)]).sum::<f64>()
                - answers[(row, 0)])
                .abs()
                < 1e-12
        );
        assert!(
            (parts.inputs[37][(row, 0)] - 5.01 * (x[(row, 37)] - explainer.typical_row()[37]))
                .abs()
                < 0.01
        );
    }
}

#[test]
fn the_columns_of_a_rule_count_alike() {
    let flags = |x: &[f64]| [1, 2, 4].map(|column| f64::from(x[column] < 0.4));
    let (x, y) = draw(600, 6, 3, |x, noise| 10.0 * flags(x).iter().product::<f64>() + 0.2 * noise);
    let x = x.mapped(
        |_, column, value| if [1, 2, 4].contains(&column) { f64::from(value < 0.4) } else { value },
    );
    let model = MultiTaskRidge::new().fit(&x, &y).unwrap();
    let (explainer, thirds) =
        (explainer(model.clone(), &x), [0.0, 1.0, 1.0, 0.0, 1.0, 0.0].map(|is_in| is_in / 3.0));
    for importance in [explainer.importance().unwrap(), stored_importance(model, &x, &y)] {
        assert!(rmse(&importance, &thirds) < 0.02, "{importance:?}");
    }
    let parts =
        explainer.contributions(Question::Outputs, &[[0.9, 1.0, 1.0, 0.1, 1.0, 0.3]]).unwrap();
    let parts = Vec::from_iter(parts.inputs.iter().map(|part| part[(0, 0)] / 10.0));
    assert!(rmse(&parts, &thirds) < 0.01, "{parts:?}");
}

/// The model is exact, so the total effects are the main effects' standard deviations.
#[test]
fn a_column_that_matters_in_a_few_rows_is_seen() {
    let (x, _) = draw(4000, 4, 4, |_, _| 0.0);
    let x = x.mapped(
        |row, column, value| if column >= 2 { f64::from(row % 1000 == column) } else { value },
    );
    // One flag makes its rows extreme, and the other does not.
    let y = Vec::from_iter(x.iter_rows().map(|x| 3.0 * x[0] + 20.0 * x[2] + x[3]));
    let model = MultiTaskRidge::new()
        .kernel(Kernel::linear())
        .lambda(1e-9)
        .centres(Matrix::from_fn(4, 4, |i, j| f64::from(i == j)))
        .fit(&x, &y)
        .unwrap();
    let effect = explainer(model.clone(), &x).effect(2, 0).unwrap();
    assert!((effect.effects[1] - effect.effects[0] - 20.0).abs() < 0.01, "{effect:?}");
    let sizes = [3.0 / 12f64.sqrt(), 0.0, 20.0 * 0.001f64.sqrt(), 0.001f64.sqrt()];
    for importance in
        [explainer(model.clone(), &x).importance().unwrap(), stored_importance(model, &x, &y)]
    {
        for (found, size) in importance.iter().zip(sizes) {
            let share = size / sizes.iter().sum::<f64>();
            assert!((found - share).abs() < 0.15 * share + 1e-4, "{importance:?}");
        }
    }
}

#[test]
fn a_target_that_is_mostly_zero_is_explained_by_its_mean() {
    let (x, y) = draw(800, 4, 5, |x, noise| f64::from(x[3] < 0.3 * x[0]) * (100.0 + 10.0 * noise));
    let x = Matrix::from_fn(800, 3, |row, column| x[(row, column)]);
    let model = QuantileRegression::new().fit(&x, &y).unwrap();
    assert!(model.predict(&x, &[0.5]).unwrap().as_slice().iter().all(|&median| median == 0.0));
    let explainer = explainer(model.clone(), &x);
    assert_eq!(explainer.main_question(), Question::Mean);
    for importance in [explainer.importance().unwrap(), stored_importance(model, &x, &y)] {
        assert!(importance[0] > 0.6, "{importance:?}");
    }
    let parts = explainer.contributions(Question::Mean, &[[0.95, 0.5, 0.5]]).unwrap();
    assert!((parts.inputs[0][(0, 0)] - 13.5).abs() < 7.0, "{parts:?}");
}

/// A fit's calibration plot draws these answers. With so little noise, those for training rows cover far too well.
#[test]
fn held_out_quantiles_cover_as_those_of_new_rows_do() {
    let rough = |x: &[f64], noise: f64| {
        (9.0 * x[0] * x[1]).sin() + (7.0 * x[2] + 5.0 * x[3]).cos() + 0.05 * noise
    };
    let [(x, y), (new_x, new_y)] = [6, 7].map(|seed| draw(600, 4, seed, rough));
    let model = QuantileRegression::new().fit(&x, &y).unwrap();
    let held = model.held_out_answers().unwrap();
    let is_inside = |(percentiles, y): (&[f64], &f64)| {
        f64::from((percentiles[4]..=percentiles[94]).contains(y))
    };
    let drawn = mean(held.answers.iter_rows().zip(&held.y).map(is_inside));
    assert!((drawn - coverage(&model, &new_x, &new_y)).abs() < 0.06 && drawn < 0.96, "{drawn}");
    assert!(coverage(&model, &x, &y) > 0.98);
}
