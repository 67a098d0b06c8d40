use std::sync::LazyLock;

use proptest::prelude::*;
use vvrkhs_itl::kernels::internal::stats::normal_quantile;
use vvrkhs_itl::{Context, Data, Matrix, MeanStage, QuantileModel, QuantileRegression};

use crate::{distance, fan, mean, normal, percents, restored, seeded};

fn fit<'a>(x: impl Into<vvrkhs_itl::MatrixView<'a>>, y: &'a [f64]) -> QuantileModel {
    QuantileRegression::new().fit(x, y).unwrap()
}

/// The default model, one with neighbours, one without a residual stage, and a calibrated one.
static MODELS: LazyLock<[QuantileModel; 4]> = LazyLock::new(|| {
    let ((x, y), (held_x, held_y)) = (fan(500, 0), fan(300, 1));
    let local = QuantileRegression::new().mean(MeanStage::new().rank(30));
    let [default, local, single] =
        [QuantileRegression::new(), local, QuantileRegression::new().residual_stage(false)]
            .map(|q| q.fit(&x, &y).unwrap());
    let calibrated = default.calibrate(Data::new(&held_x, &held_y)).unwrap();
    [default, local, single, calibrated]
});

fn coverage(intervals: &Matrix, y: &[f64]) -> f64 {
    mean(intervals.iter_rows().zip(y).map(|(ends, y)| f64::from((ends[0]..=ends[1]).contains(y))))
}

/// The mean distance from the true quantiles of [`fan`].
fn error(model: &QuantileModel) -> f64 {
    let (x, levels) = (fan(300, 9).0, [0.1, 0.5, 0.9]);
    let truth =
        |i: usize, j: usize| x[i] * x[i].sin() + (1.0 + x[i] / 5.0) * normal_quantile(levels[j]);
    mean(model.predict(&x, &levels).unwrap().mapped(|i, j, q| (q - truth(i, j)).abs()).into_vec())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn quantiles_never_cross_and_do_not_depend_on_the_others_asked(x in -50.0..50.0f64, pick in 0..99usize) {
        for model in MODELS.iter() {
            let all = model.predict(&[x], &percents()).unwrap().into_vec();
            prop_assert!(all.is_sorted());
            prop_assert_eq!(model.predict(&[x], &[percents()[pick]]).unwrap()[(0, 0)], all[pick]);
        }
    }
}

#[test]
fn quantiles_approach_the_true_ones() {
    for residual_stage in [true, false] {
        let at = |n: usize| {
            mean((0..2).map(|seed| fan(n, seed)).map(|(x, y)| {
                error(
                    &QuantileRegression::new().residual_stage(residual_stage).fit(&x, &y).unwrap(),
                )
            }))
        };
        let errors = [at(60), at(400), at(4000)];
        assert!(errors.is_sorted_by(|a, b| 0.75 * a > *b) && errors[2] < 0.2, "{errors:?}");
    }
}

#[test]
fn the_report_foretells_the_loss_and_coverage_on_new_rows() {
    let (x, y) = fan(3000, 2);
    for model in &MODELS[..3] {
        let levels: Vec<f64> = (1..20).map(|k| f64::from(k) / 20.0).collect();
        let losses = model
            .predict(&x, &levels)
            .unwrap()
            .mapped(|i, j, q| (levels[j] * (y[i] - q)).max((levels[j] - 1.0) * (y[i] - q)));
        let held_out = model.report().held_out.clone().unwrap();
        // The report rests on 200 rows.
        assert!((held_out.score / mean(losses.into_vec()) - 1.0).abs() < 0.1);
        assert!(
            (coverage(&model.interval(&x, 0.9).unwrap(), &y) - held_out.coverage.unwrap()).abs()
                < 0.06
        );
        assert_eq!(restored(model).predict(&x, &levels), model.predict(&x, &levels));
    }
}

#[test]
fn cdf_mean_crps_and_samples_describe_the_same_distribution() {
    let (x, y) = ([2.0, 8.0], [1.0, 12.0]);
    for model in MODELS.iter() {
        let quantiles = model.predict(&x, &[0.3]).unwrap().into_vec();
        assert!(
            distance(&model.cdf(&x, &quantiles).unwrap(), &[0.3; 2])
                < if model.calibration_rows().is_some() { 0.005 } else { 1e-6 }
        );
        let draws = model.sample(&x, 40_000, 0).unwrap();
        for (i, draws) in draws.iter_rows().enumerate() {
            // CRPS = E|Y − y| − E|Y − Y′|/2.
            let crps = mean(
                draws
                    .chunks(2)
                    .map(|pair| (pair[0] - y[i]).abs() - (pair[0] - pair[1]).abs() / 2.0),
            );
            assert!((model.crps(&x, &y).unwrap()[i] - crps).abs() < 0.06);
            assert!((model.mean(&x).unwrap()[i] - mean(draws.iter().copied())).abs() < 0.05);
            assert!(
                (model.cdf(&x, &y).unwrap()[i]
                    - mean(draws.iter().map(|&draw| f64::from(draw <= y[i]))))
                .abs()
                    < 0.01
            );
        }
    }
}

#[test]
fn conformal_intervals_cover_as_promised_even_for_a_wrong_model() {
    let (x, y) = fan(60, 0);
    let wrong = fit(&x, &y.iter().map(|y| 0.2 * y + 1.0).collect::<Vec<_>>());
    let draw = |seed: u64| {
        let (x, y) = fan(139, seed);
        let calibrated = wrong.calibrate(Data::new(&x[..39], &y[..39])).unwrap();
        coverage(&calibrated.interval(&x[39..], 0.9).unwrap(), &y[39..])
    };
    // With 39 rows the coverage is exactly 0.9; the standard error here is 0.003.
    assert!((mean((1..=400).map(draw)) - 0.9).abs() < 0.01);
    let few = wrong.calibrate(Data::new(&x[..10], &y[..10])).unwrap();
    assert!(few.interval(&x, 0.99).unwrap_err().to_string().contains("needs at least 199"));
}

/// The kernel is learned in single precision, and its steps magnify a last digit to about this.
const SINGLE_PRECISION: f64 = 1e-2;

#[test]
fn predictions_move_with_the_target() {
    let ((x, y), levels) = (fan(150, 0), [0.05, 0.5, 0.95]);
    let expected = fit(&x, &y).predict(&x, &levels).unwrap();
    for (stretch, shift) in [(1e6, 0.0), (1e-6, 0.0), (1.0, 1000.0)] {
        let moved = fit(&x, &y.iter().map(|y| stretch * y + shift).collect::<Vec<_>>())
            .predict(&x, &levels)
            .unwrap();
        let moved =
            distance(moved.mapped(|_, _, q| (q - shift) / stretch).as_slice(), expected.as_slice());
        assert!(moved < SINGLE_PRECISION, "{moved}");
    }
}

#[test]
fn a_gross_outlier_and_repeated_rows_do_little_harm() {
    let (x, mut y) = fan(300, 0);
    let clean = error(&fit(&x, &y));
    assert!(error(&fit(&x.repeat(4), &y.repeat(4))) < 1.3 * clean);
    (y[7], y[100]) = (1e9, -300.0);
    let spoiled = error(&fit(&x, &y));
    assert!(spoiled < 1.3 * clean, "{spoiled} against {clean}");
}

#[test]
fn tiny_noise_beside_a_trend_is_resolved() {
    let (x, noise) = (normal(600, 2, 0), normal(600, 1, 1));
    let y: Vec<f64> =
        (0..600).map(|i| 1000.0 * x[(i, 0)] - 300.0 * x[(i, 1)] + 1e-3 * noise[(i, 0)]).collect();
    let intervals = fit(&x.view().copy_rows(0..300), &y[..300])
        .interval(&x.view().copy_rows(300..600), 0.9)
        .unwrap();
    let mut widths =
        Vec::from_iter(intervals.iter_rows().map(|ends| (ends[1] - ends[0]) / 3.29e-3));
    widths.sort_by(f64::total_cmp);
    assert!((0.8..1.35).contains(&widths[150]), "{}", widths[150]);
    assert!(coverage(&intervals, &y[300..]) > 0.84);
}

#[test]
fn few_rows_of_many_columns_get_wide_enough_intervals() {
    let draw = |seed: u64| {
        let x = normal(232, 11, seed);
        let y: Vec<f64> = x.iter_rows().map(|row| row[0] + row[10]).collect();
        let x = Matrix::from_fn(232, 10, |i, c| x[(i, c)]);
        coverage(
            &fit(&x.view().copy_rows(0..32), &y[..32])
                .interval(&x.view().copy_rows(32..232), 0.9)
                .unwrap(),
            &y[32..],
        )
    };
    let covered = mean((0..12).map(draw));
    assert!(covered > 0.83, "{covered}");
}

#[test]
fn counts_respect_their_bound_and_constants_are_predicted() {
    let (x, noise) = fan(400, 0);
    let y: Vec<f64> = noise.iter().map(|value| (value - 2.0).floor().max(0.0)).collect();
    for discrete in [true, false] {
        let model =
            QuantileRegression::new().lower_bound(0.0).discrete(discrete).fit(&x, &y).unwrap();
        let quantiles = model.predict(&x, &percents()).unwrap().into_vec();
        assert!(
            quantiles.iter().all(|&q| q >= 0.0)
                && quantiles.iter().all(|q| q.fract() == 0.0) == discrete
        );
        assert_eq!(model.report().status, vvrkhs_itl::Status::Converged);
    }
    assert_eq!(fit(&x, &[0.1; 400]).predict(&[-9.0], &[0.01, 0.99]).unwrap().as_slice(), [0.1; 2]);
    assert_eq!(fit(&[1.0], &[5.0]).predict(&[3.0], &[0.5]).unwrap().as_slice(), [5.0]);
}

#[test]
fn weights_are_repetitions() {
    let (x, mut y) = fan(90, 0);
    y.iter_mut().step_by(3).for_each(|y| *y = 1e12);
    let weights: Vec<f64> = (0..90).map(|i| f64::from(i % 3)).collect();
    let (copies_x, copies_y): (Vec<f64>, Vec<f64>) =
        (0..90).flat_map(|i| vec![(x[i], y[i]); i % 3]).unzip();
    let weighted = QuantileRegression::new()
        .fit_with(Data::new(&x, &y).weights(&weights), &Context::new())
        .unwrap();
    assert_eq!(weighted.predict(&x, &[0.2]), fit(&copies_x, &copies_y).predict(&x, &[0.2]));
}

#[test]
fn the_scale_of_the_weights_does_not_matter() {
    let (x, y) = fan(120, 0);
    for settings in
        [QuantileRegression::new(), QuantileRegression::new().mean(MeanStage::new().rank(20))]
    {
        let weighted = |scale: f64| {
            let weights: Vec<f64> = (0..120).map(|i| scale * f64::from(1 + i % 4)).collect();
            let model = settings.fit_with(Data::new(&x, &y).weights(&weights), &Context::new());
            model.unwrap().predict(&x, &[0.1, 0.9]).unwrap().into_vec()
        };
        let moved = distance(&weighted(1e-4), &weighted(1e6));
        assert!(moved < 1e-3, "{moved}");
    }
}

#[test]
fn a_discrete_design_gets_each_groups_own_quantiles() {
    // Group g has the values 0 to 2g + 2, equally often.
    let (x, y): (Vec<f64>, Vec<f64>) =
        (0..3150).map(|i| (f64::from(i % 3), f64::from(i / 3 % (2 * (i % 3) + 3)))).unzip();
    let found = fit(&x, &y).predict(&[0.0, 1.0, 2.0], &[0.07, 0.5, 0.93]).unwrap();
    assert_eq!(found.as_slice(), [0.0, 1.0, 2.0, 0.0, 2.0, 4.0, 0.0, 3.0, 6.0]);
}

#[test]
fn errors_name_the_place_and_the_rule() {
    let (new, x) = (QuantileRegression::new, [1.0, 2.0, 3.0]);
    let cases = [
        (MODELS[0].predict(&x, &[0.0]).err(), "a level is 0, but it must be above 0 and below 1"),
        (MODELS[0].predict(&x, &[f64::NAN]).err(), "a level is NaN"),
        (MODELS[0].predict(&[[1.0, 2.0]], &[0.5]).err(), "the number of columns of x is 2"),
        (MODELS[1].predict(&[0.0, f64::INFINITY], &[0.5]).err(), "inf at row 1, column 0"),
        (new().fit(&x, &[1.0, f64::NAN, 1.0]).err(), "y has NaN at row 1"),
        (new().lower_bound(1.5).fit(&x, &[3.0, 2.0, 1.0]).err(), "y has 1 at row 2"),
        (new().anchors([0.5, 1.5]).fit(&x, &x).err(), "an anchor is 1.5"),
        (new().anchors(1_000_000).fit(&x, &x).err(), "the limit is 2048"),
        (
            new()
                .theta_kernel(vvrkhs_itl::Kernel::brownian())
                .crossing_penalty(1.0)
                .fit(&x, &x)
                .err(),
            "derivatives in θ",
        ),
    ];
    for (error, expected) in cases {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    let misspelt =
        serde_json::from_str::<QuantileRegression>(r#"{"lambda": 1, "lamda": 1}"#).unwrap_err();
    assert!(misspelt.to_string().contains("lamda"));
}
