use std::sync::LazyLock;

use vvrkhs_itl::{Data, LevelSetEstimation, LevelSetModel, Matrix};

use crate::{distance, mean, normal, percents, restored};

static MODEL: LazyLock<LevelSetModel> =
    LazyLock::new(|| LevelSetEstimation::new().fit(&normal(1000, 2, 0)).unwrap());

fn flagged(model: &LevelSetModel, x: &Matrix, thetas: &[f64]) -> Vec<f64> {
    model
        .outliers(x, thetas)
        .unwrap()
        .transposed()
        .iter_rows()
        .map(|flags| mean(flags.iter().copied()))
        .collect()
}

/// Flags are nested by construction, so this looks at the fitted function that they are read from.
#[test]
fn the_fitted_level_sets_nest_before_rearrangement() {
    let (new, thetas) = (normal(2000, 2, 1), [0.1, 0.3, 0.5, 0.7, 0.9]);
    let margins = MODEL.raw().predict(&new, &thetas).unwrap();
    let nests = |row: &[f64]| row.iter().map(|&margin| margin < 0.0).is_sorted();
    let nested = mean(margins.iter_rows().map(|row| f64::from(nests(row))));
    assert!(nested > 0.99, "{nested}");
    let outside = |j: usize| mean(margins.column(j).iter().map(|&margin| f64::from(margin < 0.0)));
    assert!(distance(&[0, 1, 2, 3, 4].map(outside), &thetas) < 0.1);
}

#[test]
fn a_share_theta_of_new_rows_is_flagged() {
    let (new, held) = (normal(5000, 2, 1), normal(5000, 2, 2));
    assert!(distance(&flagged(&restored(&*MODEL), &new, &percents()), &percents()) < 0.05);
    assert!(
        distance(
            &flagged(&MODEL.calibrate(Data::unlabelled(&held)).unwrap(), &held, &percents()),
            &percents()
        ) < 0.002
    );
}

#[test]
fn levels_follow_the_density_and_keep_falling_far_away() {
    // Beyond radius r a normal distribution in the plane has mass exp(−r²/2).
    let new = normal(500, 2, 1);
    let truth = new.iter_rows().map(|x| (-(x[0] * x[0] + x[1] * x[1]) / 2.0).exp());
    assert!(
        mean(
            MODEL
                .level(&new)
                .unwrap()
                .iter()
                .zip(truth)
                .map(|(level, truth)| (level - truth).abs())
        ) < 0.06
    );
    let far = MODEL.level(&[4.5, 8.0, 30.0, 1e3, 1e9].map(|x| [x, 0.0])).unwrap();
    assert!(far.is_sorted_by(|a, b| a > b) && far[0] < 0.002, "{far:?}");
}

#[test]
fn extreme_shares_are_respected() {
    let x = normal(200, 1, 0);
    for calibrate in [true, false] {
        let shares = flagged(
            &LevelSetEstimation::new().cross_calibrate(calibrate).fit(&x).unwrap(),
            &x,
            &[0.001, 0.01, 1.0],
        );
        assert!(shares[0] <= 0.01 && shares[1] <= 0.025 && shares[2] > 0.95, "{shares:?}");
    }
    assert!(MODEL.is_outlier(&[[0.0, 0.0]], -0.1).is_err());
}

#[test]
fn identical_rows_are_inliers_and_a_distant_one_is_not() {
    let model = LevelSetEstimation::new().fit(&[[3.0, 3.0]; 20]).unwrap();
    for theta in [0.01, 0.5, 0.99] {
        assert_eq!(model.is_outlier(&[[3.0, 3.0], [50.0, 3.0]], theta).unwrap(), [false, true]);
    }
}
