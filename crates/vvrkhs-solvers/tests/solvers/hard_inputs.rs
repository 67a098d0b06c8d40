use std::sync::atomic::AtomicBool;

use vvrkhs_solvers::{
    Context, Data, Error, Kernel, KernelFamily, Matrix, MultiTaskRidge, RidgeModel, Status,
};

use crate::{distance, normal, rmse, waves};

fn fitted(x: &Matrix, y: &Matrix) -> Matrix {
    MultiTaskRidge::new().fit(x, y).unwrap().predict(x).unwrap()
}

#[test]
fn predictions_move_with_the_units_of_each_column() {
    let x = normal(60, 2, 0);
    let y = waves(&x, 0.2);
    let (stretch, shift) = ([1e6, 1e-6], [1000.0, 0.0]);
    let inputs = Matrix::from_fn(60, 3, |i, c| [1e-15 * x[(i, 0)], 0.1, 5000.0 + x[(i, 1)]][c]);
    let moved = fitted(&inputs, &y.mapped(|_, j, y| stretch[j] * y + shift[j]));
    let moved = distance(&moved.mapped(|_, j, y| (y - shift[j]) / stretch[j]), &fitted(&x, &y));
    // The kernel is learned in single precision, and its steps magnify a last digit.
    assert!(moved < 2e-3, "{moved}");
}

#[test]
fn weights_are_repetitions_and_copies_do_not_fool_validation() {
    let x = normal(80, 2, 0);
    let y = waves(&x, 0.3).mapped(|i, _, y| if i % 4 == 0 { 1e9 } else { y });
    let weights: Vec<f64> = (0..80).map(|i| f64::from(i % 4)).collect();
    let copies: Vec<usize> = (0..80).rev().flat_map(|i| vec![i; i % 4]).collect();
    let weighted = MultiTaskRidge::new()
        .fit_with(Data::new(&x, &y).weights(&weights), &Context::new())
        .unwrap();
    let repeated =
        MultiTaskRidge::new().fit(&x.select_rows(&copies), &y.select_rows(&copies)).unwrap();
    assert_eq!(weighted.predict(&x), repeated.predict(&x));
    assert!(repeated.report().validation_rmse[0].unwrap() > 0.25);
}

#[test]
fn constants_are_predicted() {
    let x = normal(30, 2, 0);
    assert_eq!(fitted(&x, &Matrix::from_column(vec![0.1; 30])).as_slice(), [0.1; 30]);
    let mixed = fitted(&x, &waves(&x, 0.1).mapped(|_, j, y| if j == 0 { 7.0 } else { y }));
    assert!(mixed.column(0).iter().all(|y| (y - 7.0).abs() < 1e-12), "{:?}", mixed.column(0));
    assert_eq!(
        MultiTaskRidge::new()
            .fit(&[[1.0, 2.0]], &[[3.0, 4.0]])
            .unwrap()
            .predict(&[[9.0, 9.0]])
            .unwrap()
            .as_slice(),
        [3.0, 4.0]
    );
}

#[test]
fn ill_conditioned_problems_end_with_a_fit_and_report_any_jitter() {
    let gaussian = MultiTaskRidge::new().plain(true).length_scale(1.0).lambda(1e-14);
    let tied =
        gaussian.fit(&[0.0, 0.0, 1.0], &[0.0, 1.0, 2.0]).unwrap().predict(&[0.0, 1.0]).unwrap();
    assert!(distance(&tied, &Matrix::from_column(vec![0.5, 2.0])) < 1e-9);
    let x = normal(50, 1, 0).mapped(|_, _, x| 5000.0 + x);
    let steep = MultiTaskRidge::new()
        .kernel(Kernel::polynomial(7, 1.0, 1.0).unwrap())
        .lambda(1e-3)
        .fit(&x, &x)
        .unwrap();
    assert!(steep.report().jitter > 0.0 && steep.report().status == Status::Converged);
    assert!(rmse(&steep.predict(&x).unwrap(), &x) < 1.5);
}

#[test]
fn every_family_tunes_itself_on_positive_inputs() {
    let x = normal(80, 2, 0).mapped(|_, _, x| 100.0 * x.abs());
    let y = Matrix::from_fn(80, 1, |i, _| x[(i, 0)] + x[(i, 1)]);
    for &family in KernelFamily::ALL {
        let model = MultiTaskRidge::new().kernel(family).fit(&x, &y).unwrap();
        assert!(rmse(&model.predict(&x).unwrap(), &y) < 10.0, "{family}");
    }
}

#[test]
fn errors_name_the_place_and_the_rule() {
    let ridge = MultiTaskRidge::new;
    let (x, y, none) = ([1.0, 2.0, 3.0], [1.0, 0.0, 1.0], Matrix::zeros(0, 1));
    let cases = [
        (ridge().fit(&[1.0, f64::NAN, 3.0], &y), "x has NaN at row 1, column 0"),
        (ridge().fit(&x, &[1.0, 2.0, f64::INFINITY]), "y has inf at row 2, column 0"),
        (ridge().fit(&x, &[1.0, 2.0]), "the number of rows of y is 2"),
        (ridge().fit(&none, &none), "the number of rows is 0"),
        (ridge().fit(&x, &[[1.0, f64::NAN]; 3]), "observed values of task 1 is 0"),
        (ridge().lambda(0.0).fit(&x, &y), "lambda is 0"),
        (ridge().length_scale([1.0, 2.0]).fit(&x, &y), "the number of length scales is 2"),
        (
            ridge().kernel(KernelFamily::Brownian).fit(&[3.0, 2.0, -1.0], &y),
            "-1 at row 2, column 0",
        ),
        (ridge().fit_with(Data::new(&x, &y).weights(&[0.0; 3]), &Context::new()), "above zero"),
        (ridge().fit_with(Data::new(&x, &y), &Context::new().threads(0)), "threads is 0"),
    ];
    for (result, expected) in cases {
        let message = result.expect_err(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    let stop = AtomicBool::new(true);
    assert_eq!(
        ridge().fit_with(Data::new(&x, &y), &Context::new().observer(&stop)).err(),
        Some(Error::Cancelled)
    );
}

#[test]
fn stored_models_keep_their_bits_and_are_validated() {
    let x = normal(30, 2, 0);
    let model = MultiTaskRidge::new().plain(true).fit(&x, &waves(&x, 0.1)).unwrap();
    let mut stored = serde_json::to_value(&model).unwrap();
    assert_eq!(
        serde_json::from_value::<RidgeModel>(stored.clone()).unwrap().predict(&x),
        model.predict(&x)
    );
    stored["v1"]["intercept"] = serde_json::json!([1.0]);
    assert!(
        serde_json::from_value::<RidgeModel>(stored)
            .unwrap_err()
            .to_string()
            .contains("number of intercepts is 1")
    );
}
