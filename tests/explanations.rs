//! Explanations of functions whose truth is known.

use vvrkhs::explain::Explainer;
use vvrkhs::{Kernel, Matrix, Model, ModelFile, MultiTaskRidge, QuantileRegression, Question};

use crate::synthetic::{draw, rmse};

fn explainer(model: impl Into<Model>, x: &Matrix) -> Explainer {
    Explainer::new(&ModelFile::new(model), x).unwrap()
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
