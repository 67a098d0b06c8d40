//! What default level sets take for an outlier.

use vvrkhs::explain::Explainer;
use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{LevelSetEstimation, Matrix, ModelFile, Question};

use crate::synthetic::mean;

fn normal(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut random = Random::new(seed);
    Matrix::from_fn(rows, columns, |_, _| random.normal())
}

#[test]
fn a_counter_that_was_always_zero_is_blamed() {
    let x = normal(300, 4, 0).mapped(|_, column, value| if column == 2 { 0.0 } else { value });
    let (model, new) =
        (LevelSetEstimation::new().fit(&x).unwrap(), [[0.0, 0.0, 1000.0, 0.0], [0.0; 4]]);
    assert_eq!(model.is_outlier(&new, 0.001).unwrap(), [true, false]);
    let parts = Explainer::new(&ModelFile::new(model), &x)
        .unwrap()
        .contributions(Question::Level, &new)
        .unwrap();
    assert!(parts.inputs[2][(0, 0)] < -0.99);
}

#[test]
fn two_columns_that_always_agreed_may_not_differ() {
    let free = normal(500, 10, 1);
    let x = free.mapped(
        |row, column, value| if column == 7 { free[(row, 3)] + 0.01 * value } else { value },
    );
    let new = Matrix::from_fn(2, 10, |row, column| {
        [[1.0, -1.0], [1.0, 1.0]][row][usize::from(column == 7)]
            * f64::from(column == 3 || column == 7)
    });
    let model = LevelSetEstimation::new().fit(&x).unwrap();
    assert_eq!(model.is_outlier(&new, 0.005).unwrap(), [true, false]);
    let parts = Explainer::new(&ModelFile::new(model), &x)
        .unwrap()
        .contributions(Question::Level, &new)
        .unwrap();
    assert!(parts.inputs[3][(0, 0)] + parts.inputs[7][(0, 0)] < -0.9);
}

#[test]
fn a_cluster_of_outliers_among_the_rows_is_found() {
    let x =
        normal(630, 3, 2).mapped(|row, _, value| if row < 30 { 8.0 + 0.1 * value } else { value });
    let flagged =
        LevelSetEstimation::new().contaminated(true).fit(&x).unwrap().is_outlier(&x, 0.05).unwrap();
    assert!(flagged[..30].iter().all(|&is_outlier| is_outlier));
    assert!(flagged[30..].iter().filter(|&&is_outlier| is_outlier).count() <= 3);
}

#[test]
fn a_share_of_zero_flags_distant_rows_alone() {
    let x = normal(200, 2, 3);
    for contaminated in [false, true] {
        let model = LevelSetEstimation::new().contaminated(contaminated).fit(&x).unwrap();
        for theta in [0.0, 1e-9] {
            assert!(!model.is_outlier(&x, theta).unwrap().contains(&true));
            assert_eq!(model.is_outlier(&[[40.0, 40.0]], theta).unwrap(), [true]);
        }
    }
}

#[test]
fn the_infinite_task_draws_the_same_sets_and_a_share_is_flagged_even_among_ties() {
    let rounded = |rows, seed| normal(rows, 3, seed).mapped(|_, _, value| (2.0 * value).round());
    let (model, new) =
        (LevelSetEstimation::new().fit(&rounded(2000, 4)).unwrap(), rounded(3000, 5));
    for theta in [0.05, 0.3, 0.7] {
        let (flagged, margins) =
            (model.is_outlier(&new, theta).unwrap(), model.raw().predict(&new, &[theta]).unwrap());
        assert!(
            (mean(flagged.iter().map(|&flag| f64::from(flag))) - theta).abs() < 0.06,
            "at {theta}"
        );
        assert!(
            mean(
                flagged
                    .iter()
                    .zip(margins.as_slice())
                    .map(|(&flag, &margin)| f64::from(flag == (margin < 0.0)))
            ) > 0.94
        );
    }
}
