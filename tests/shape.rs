//! Monotone models.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use vvrkhs::{
    CostClassification, Matrix, Model, ModelFile, MultiTaskRidge, QuantileRegression, Question,
    Validation,
};

use crate::synthetic::{draw, rmse};

const LEVELS: [f64; 7] = [1e-9, 0.001, 0.05, 0.5, 0.8, 0.999, 1.0 - 1e-9];

#[test]
fn answers_keep_their_directions_everywhere_even_against_the_data() {
    // Neither the centre nor the spread is monotone in the first two columns.
    let (x, y) = draw(200, 3, 0, |x, noise| {
        (2.0 * x[0] + (9.0 * x[0]).sin() * x[2] - (4.0 * x[1]).sin() + (1.1 - x[0]) * noise).exp()
    });
    let classes = Vec::from_iter(y.iter().map(|&y| y > 2.0));
    let models: [(Model, Question<'_>); 3] = [
        (
            MultiTaskRidge::new().increasing([0]).decreasing([1]).fit(&x, &y).unwrap().into(),
            Question::Outputs,
        ),
        (
            QuantileRegression::new().increasing([0]).decreasing([1]).fit(&x, &y).unwrap().into(),
            Question::Quantiles(&LEVELS),
        ),
        (
            CostClassification::new()
                .increasing([0])
                .decreasing([1])
                .fit(&x, &classes)
                .unwrap()
                .into(),
            Question::Probability,
        ),
    ];
    for (model, question) in models {
        let saved = ModelFile::read(&ModelFile::new(model.clone()).to_bytes().unwrap()[..])
            .unwrap()
            .into_model();
        let ends = saved.answer(question, &[[0.1, 0.4, 0.5], [0.9, 0.1, 0.5]]).unwrap();
        assert_eq!(ends, model.answer(question, &[[0.1, 0.4, 0.5], [0.9, 0.1, 0.5]]).unwrap());
        assert!(ends[(1, ends.cols() / 2)] > 1.5 * ends[(0, ends.cols() / 2)]);
        let value = || prop_oneof![0.0..1.0, -3.0..4.0, -1e4..1e4];
        let config = Config {
            cases: 300,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let holds = |(row, step): ([f64; 3], f64)| {
            let step = 10f64.powf(step);
            let found = saved
                .answer(
                    question,
                    &[row, [row[0] + step, row[1], row[2]], [row[0], row[1] - step, row[2]]],
                )
                .unwrap();
            prop_assert!(found.iter_rows().all(<[f64]>::is_sorted));
            for (k, &before) in found.row(0).iter().enumerate() {
                prop_assert!(
                    found[(1, k)].min(found[(2, k)]) >= before - 1e-9 * before.abs().max(1.0),
                    "{found:?}"
                );
            }
            Ok(())
        };
        TestRunner::new(config).run(&([value(), value(), value()], -3.0..3.0), holds).unwrap();
    }
}

#[test]
fn a_true_constraint_costs_next_to_nothing() {
    let truth =
        |x: &[f64]| (8.0 * x[0] - 4.0).tanh() * (0.5 + x[2]) - x[1] * x[1] + (5.0 * x[2]).sin();
    let ((x, y), (new, wanted)) = (
        draw(400, 3, 1, |x, noise| truth(x) + 0.2 * noise),
        draw(2000, 3, 2, |x, noise| truth(x) + 0.2 * noise),
    );
    let ridge = MultiTaskRidge::new().validation(Validation::LeaveOneOut);
    let [free, shaped] = [ridge.clone(), ridge.increasing([0]).decreasing([1])]
        .map(|ridge| rmse(ridge.fit(&x, &y).unwrap().predict(&new).unwrap().as_slice(), &wanted));
    assert!(shaped < 1.02 * free, "{shaped} and {free}");
}

#[test]
fn constraints_that_cannot_be_kept_are_refused() {
    let (x, y) = (Matrix::from_fn(9, 2, |i, j| (i * (j + 1)) as f64), [1.0; 9]);
    let ridge = MultiTaskRidge::new().increasing([1]);
    for (ridge, cause) in [
        (ridge.clone().lambda(1.0), "default model"),
        (ridge.clone().decreasing([1]), "both"),
        (ridge.decreasing([2]), "no such column"),
    ] {
        assert!(ridge.fit(&x, &y).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
