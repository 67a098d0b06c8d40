use std::sync::LazyLock;

use proptest::prelude::*;
use vvrkhs_itl::{Anchors, Context, CostClassification, CostModel, Data};

use crate::{distance, labels, mean, normal, percents, restored, seeded};

static MODEL: LazyLock<CostModel> = LazyLock::new(|| {
    let x = normal(600, 2, 0);
    CostClassification::new().fit(&x, &labels(&x, 0)).unwrap()
});

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn decisions_rise_with_theta_and_agree_with_the_probability(a in -4.0..4.0f64, b in -50.0..50.0f64) {
        let (x, thetas) = ([[a, b / 10.0], [b, a]], Vec::from_iter(percents().iter().map(|c| 2.0 * c - 1.0)));
        prop_assert!(MODEL.decisions(&x, &thetas).unwrap().iter_rows().all(<[f64]>::is_sorted));
        let likely: Vec<bool> = MODEL.probability(&x).unwrap().iter().map(|&p| p > 0.5).collect();
        prop_assert_eq!((MODEL.predict(&x).unwrap(), MODEL.decide(&x, 0.0).unwrap()), (likely.clone(), likely));
        prop_assert_eq!(MODEL.decisions(&x, &[-1.0, 1.0]).unwrap().into_vec(), [0.0, 1.0, 0.0, 1.0]);
    }
}

#[test]
fn probabilities_are_near_the_true_ones() {
    let x = normal(500, 2, 1);
    let found = restored(&*MODEL).probability(&x).unwrap();
    let error = mean(
        found.iter().zip(x.column(0)).map(|(p, x)| (p - 1.0 / (1.0 + (-2.0 * x).exp())).abs()),
    );
    assert!(error < 0.05, "{error}");
}

#[test]
fn theta_reaches_the_wanted_sensitivity_and_specificity() {
    let x = normal(1500, 2, 2);
    let positive = labels(&x, 2);
    let y: Vec<f64> = positive.iter().map(|&positive| f64::from(positive)).collect();
    let recall = |model: &CostModel, theta: f64, class: bool| {
        mean(
            model
                .decide(&x, theta)
                .unwrap()
                .iter()
                .zip(&positive)
                .filter(|(_, truth)| **truth == class)
                .map(|(call, _)| f64::from(*call == class)),
        )
    };
    for (model, below, above) in
        [(&*MODEL, 0.05, 0.05), (&MODEL.calibrate(Data::new(&x, &y)).unwrap(), 0.0, 0.003)]
    {
        for found in [
            recall(model, model.theta_for_sensitivity(0.9).unwrap(), true),
            recall(model, model.theta_for_specificity(0.9).unwrap(), false),
        ] {
            assert!((0.9 - below..0.9 + above).contains(&found), "{found}");
        }
    }
    assert_eq!(CostModel::theta_for_costs(9.0, 1.0), Ok(0.8));
}

#[test]
fn anything_but_two_classes_is_an_error() {
    let x = [1.0, 2.0, 3.0];
    for (y, weights, expected) in [
        ([1.0, 1.0, 1.0], [1.0; 3], "positive weight is 1"),
        ([1.0, 0.0, 1.0], [1.0, 0.0, 1.0], "positive weight is 1"),
        ([1.0, 0.0, -1.0], [1.0; 3], "positive weight is 3"),
        ([1.0, 0.0, 2.0], [1.0; 3], "2 at row 2"),
    ] {
        let error = CostClassification::new()
            .fit_with(Data::new(&x, &y).weights(&weights), &Context::new())
            .unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_discrete_design_gets_each_groups_own_probability() {
    const SHARES: [f64; 4] = [0.2, 0.9, 0.4, 0.7];
    let row = |i: usize| ((i % 4) as f64, f64::from(((i / 4) as f64) < 500.0 * SHARES[i % 4]));
    let (x, y): (Vec<f64>, Vec<f64>) = (0..2000).map(row).unzip();
    let model = CostClassification::new().fit_with(Data::new(&x, &y), &Context::new()).unwrap();
    let found = model.probability(&[0.0, 1.0, 2.0, 3.0]).unwrap();
    assert!(distance(&found, &SHARES) < 0.04, "{found:?}");
}

#[test]
fn weighted_anchors_may_come_in_any_order() {
    let x = normal(100, 2, 0);
    let fit = |points: [f64; 3], weights: [f64; 3]| {
        let anchors = Anchors::weighted(&points, &weights).unwrap();
        let settings = CostClassification::new().anchors(anchors).length_scale(2.0).lambda(0.01);
        let model = settings.tolerance(1e-8).fit(&x, &labels(&x, 0)).unwrap();
        model.raw().predict(&x, &[-0.5, 0.0, 0.5]).unwrap().into_vec()
    };
    let sorted = fit([-0.5, 0.0, 0.5], [0.8, 0.15, 0.05]);
    assert!(distance(&sorted, &fit([0.5, -0.5, 0.0], [0.05, 0.8, 0.15])) < 1e-3);
}
