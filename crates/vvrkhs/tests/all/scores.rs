use vvrkhs::Matrix;
use vvrkhs::score::{
    DecisionScore, LevelSetScore, ProbabilityScore, QuantileScore, RegressionScore, losses,
    reliability,
};

#[track_caller]
fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn regression_skips_missing_cells_and_takes_weights() {
    let score =
        RegressionScore::new(&[0.0, f64::NAN, 4.0], &[1.0, 9.0, 1.0], Some(&[3.0, 5.0, 1.0]))
            .unwrap();
    // The mean is 1, the variance (3 + 9)/4 and the squared error (3 + 9)/4.
    assert_near([score.rmse, score.mae, score.r2.unwrap()], [3f64.sqrt(), 1.5, 0.0]);
    assert_eq!(score.rows, 2);
    assert_eq!(RegressionScore::new(&[0.1; 3], &[0.0; 3], None).unwrap().r2, None);
}

#[test]
fn quantiles_are_scored_by_level_and_by_interval() {
    let quantiles = Matrix::from_rows(&[[3.0, 1.0], [3.0, 0.0], [4.0, 2.0]]).unwrap();
    let score = QuantileScore::new(&[0.0, 3.0, 7.0], &quantiles, &[0.9, 0.1], None).unwrap();
    let [upper, lower] = &score.levels[..] else { panic!("two levels") };
    assert_near([upper.pinball, lower.pinball], [(0.3 + 2.7) / 3.0, (0.9 + 0.3 + 0.5) / 3.0]);
    assert_near(
        [upper.share_below, lower.share_below, score.pinball],
        [2.0 / 3.0, 1.0 / 3.0, 4.7 / 6.0],
    );
    let [interval] = &score.intervals[..] else { panic!("one interval") };
    assert_near([interval.nominal, interval.coverage, interval.width], [0.8, 1.0 / 3.0, 7.0 / 3.0]);
}

#[test]
fn auc_is_the_share_of_pairs_in_the_right_order() {
    let observed: Vec<bool> = (0..40).map(|i| i * 7 % 5 < 2).collect();
    let probabilities: Vec<f64> = (0..40).map(|i| f64::from(i * i % 11) / 10.0).collect();
    let weights: Vec<f64> = (0..40).map(|i| f64::from(i % 3)).collect();
    let (mut right, mut all) = (0.0, 0.0);
    for (i, j) in (0..40)
        .flat_map(|i| (0..40).map(move |j| (i, j)))
        .filter(|&(i, j)| observed[i] && !observed[j])
    {
        let (p, q) = (probabilities[i], probabilities[j]);
        right += weights[i] * weights[j] * (f64::from(p > q) + f64::from(p >= q)) / 2.0;
        all += weights[i] * weights[j];
    }
    assert_near(
        [ProbabilityScore::new(&observed, &probabilities, Some(&weights)).unwrap().auc.unwrap()],
        [right / all],
    );

    let one_class = ProbabilityScore::new(&[true, true], &[0.5, 1.0], None).unwrap();
    assert_eq!((one_class.brier, one_class.auc), (0.125, None));
}

#[test]
fn a_missed_positive_costs_more_as_theta_grows() {
    let score = DecisionScore::new(
        &[true, true, true, false, false],
        &[true, false, false, true, false],
        0.5,
        None,
    )
    .unwrap();
    let found =
        [score.cost, score.accuracy, score.sensitivity.unwrap(), score.specificity.unwrap()];
    assert_near(found, [(2.0 * 0.75 + 0.25) / 5.0, 0.4, 1.0 / 3.0, 0.5]);
}

#[test]
fn reliability_describes_the_bins_that_have_rows() {
    let bins = reliability(&[false, true, true], &[0.0, 0.8, 1.0], 4, None).unwrap();
    let found: Vec<_> = bins.iter().map(|bin| (bin.rows, bin.predicted, bin.observed)).collect();
    assert_eq!(found, [(1, 0.0, 0.0), (2, 0.9, 1.0)]);
}

#[test]
fn the_largest_gap_is_between_theta_and_the_share_flagged() {
    let score = LevelSetScore::new(
        &Matrix::from_rows(&[[0.0, 1.0], [0.0, 0.0]]).unwrap(),
        &[0.2, 0.6],
        None,
    )
    .unwrap();
    assert_near([score.levels[1].flagged, score.largest_gap], [0.5, 0.2]);
}

#[test]
fn losses_are_given_row_by_row() {
    let both = |rows: [[f64; 2]; 2]| Matrix::from_rows(&rows).unwrap();
    let predicted = both([[1.0, 3.0], [0.0, 1.0]]);
    assert_eq!(
        losses::squared(&both([[0.0, 1.0], [f64::NAN, 4.0]]), &predicted).unwrap(),
        [5.0, 9.0]
    );
    assert_eq!(losses::pinball(&[2.0, 3.0], &predicted, &[0.25, 0.5]).unwrap(), [0.375, 0.875]);
    assert_eq!(
        losses::cost(&[true, false], &both([[0.0, 0.0], [0.0, 1.0]]), &[0.0, 0.5]).unwrap(),
        [0.625, 0.125]
    );
}

#[test]
fn bad_arguments_are_named() {
    let errors = [
        (
            RegressionScore::new(&[1.0], &[1.0, 2.0], None).unwrap_err(),
            "the number of predictions is 2",
        ),
        (RegressionScore::new(&[], &[], None).unwrap_err(), "a score needs one"),
        (RegressionScore::new(&[1.0], &[f64::NAN], None).unwrap_err(), "predicted[0] is NaN"),
        (RegressionScore::new(&[1.0], &[1.0], Some(&[-1.0])).unwrap_err(), "weights[0] is -1"),
        (ProbabilityScore::new(&[true], &[1.5], None).unwrap_err(), "probabilities[0] is 1.5"),
    ];
    for (error, message) in errors {
        assert!(error.to_string().contains(message), "{error}");
    }
}
