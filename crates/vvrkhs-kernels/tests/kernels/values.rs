use vvrkhs_kernels::{Kernel, Matrix, MatrixView, OperatorKernel, TaskCoupling};

use crate::uniform;

#[test]
fn values_match_worked_examples() {
    // The distance between the two rows is 5, and the length scale 10.
    let cases = [
        (Kernel::gaussian(10.0), 0.882_496_902_584_595_5),
        (Kernel::laplace(10.0), 0.606_530_659_712_633_4),
        (Kernel::matern32(10.0), 0.784_887_653_957_450_6),
        (Kernel::matern52(10.0), 0.828_649_142_418_125_3),
        (Kernel::rational_quadratic(10.0, 2.0), 256.0 / 289.0),
        (Kernel::periodic(1.0, 4.0), (-4.0 / std::f64::consts::PI.powi(2)).exp()),
        (Kernel::polynomial(2, 0.5, 1.0), 81.0),
        (Kernel::chi_squared(0.5), (-1.9f64).exp()),
        (Ok(Kernel::linear()), 16.0),
        (Ok(Kernel::brownian()), 2.0),
    ];
    for (kernel, expected) in cases {
        let kernel = kernel.unwrap();
        let value = kernel.gram(&[[1.0, 2.0]], &[[4.0, 6.0]]).unwrap()[(0, 0)];
        assert!((value - expected).abs() < 1e-14 * expected, "{kernel}: {value}");
    }
}

#[test]
fn tiles_are_accurate_far_from_the_origin() {
    for scale in [1.0, 0.3] {
        let x = [1.7e9, 1.7e9 + 1.0];
        let gram = Kernel::gaussian(scale).unwrap().gram(&x, &x).unwrap();
        assert!((gram[(0, 1)] / (-0.5 / (scale * scale)).exp() - 1.0).abs() < 1e-14);
    }
    let apart = Kernel::matern52(1.0).unwrap().gram(&[1e200, 0.0], &[-1e200, 0.0, 0.0]).unwrap();
    assert_eq!(apart.as_slice(), [0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn layouts_give_the_same_result() {
    let (kernel, x) = (Kernel::matern32(1.0).unwrap(), uniform(9, 3, 0));
    let (by_column, padded) = (x.transposed(), Matrix::from_fn(9, 7, |i, j| x[(i, j / 2 % 3)]));
    let views = [
        MatrixView::column_major(by_column.as_slice(), 9, 3).unwrap(),
        MatrixView::strided(padded.as_slice(), 9, 3, 7, 2).unwrap(),
    ];
    for view in views {
        assert_eq!(kernel.gram(view, view), kernel.gram(&x, &x));
    }
    assert!(MatrixView::strided(x.as_slice(), 9, 3, 4, 1).is_err());
}

#[cfg(all(feature = "faer-0_24", feature = "ndarray-0_17"))]
#[test]
fn faer_and_ndarray_matrices_are_borrowed() {
    let x = uniform(5, 3, 0);
    let padded = faer::Mat::from_fn(5, 3, |i, j| x[(i, j)]);
    let array = ndarray::Array2::from_shape_fn((3, 5), |(j, i)| x[(i, j)]);
    assert_eq!(MatrixView::from(&padded).to_matrix(), x);
    assert_eq!(MatrixView::from(array.t()).to_matrix(), x);
}

#[test]
fn errors_name_the_place_and_the_rule() {
    let (gaussian, row) = (Kernel::gaussian([1.0, 2.0]).unwrap(), [[0.0, 0.0]]);
    let nested = (0..40).try_fold(Kernel::linear(), |kernel, _| kernel.scaled(1.0));
    let cases = [
        (Kernel::gaussian(-1.0).err(), "the length scale is -1, but it must be positive"),
        (gaussian.gram(&[[0.0, 0.0], [0.0, f64::NAN]], &row).err(), "NaN at row 1, column 1"),
        (gaussian.gram(&[0.0], &[0.0]).err(), "the number of length scales is 2"),
        (
            Kernel::brownian().on_columns([1]).unwrap().gram(&[[-5.0, -2.0]], &row).err(),
            "-2 at row 0, column 1",
        ),
        (Kernel::linear().on_columns([2]).unwrap().gram(&row, &row).err(), "only 2 columns"),
        (Kernel::linear().gram(&[1e200], &[1e200]).err(), "overflowed"),
        (nested.err(), "the limit is 32"),
        (TaskCoupling::new(&[[1.0, 2.0], [2.0, 1.0]]).err(), "positive semidefinite"),
        (TaskCoupling::new(&[[1.0, 0.1], [0.2, 1.0]]).err(), "symmetric"),
        (OperatorKernel::divergence_free(1, 1.0).err(), "at least 2"),
    ];
    for (error, expected) in cases {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    let stored = serde_json::from_str::<Kernel>(r#"{"type": "laplace", "length_scale": 0}"#);
    assert!(stored.unwrap_err().to_string().contains("must be positive"));
}

#[test]
fn constants_match_their_closed_forms() {
    let scalar = Kernel::gaussian(1.0).unwrap().scaled(4.0).unwrap();
    let mixed = |omega| {
        OperatorKernel::separable(scalar.clone(), TaskCoupling::mixed_effect(3, omega).unwrap())
    };
    let cases = [
        (mixed(0.5), Some(2.0), Some(8.0), true),
        (mixed(1.0), Some(2.0), Some(12.0), false),
        (
            OperatorKernel::diagonal([scalar.clone(), Kernel::laplace(1.0).unwrap()]).unwrap(),
            Some(2.0),
            Some(4.0),
            true,
        ),
        (OperatorKernel::curl_free(3, 0.5).unwrap(), Some(2.0), Some(4.0), false),
        (OperatorKernel::divergence_free(5, 2.0).unwrap(), Some(1.0), Some(1.0), false),
        (OperatorKernel::dot_product(2, 0.5).unwrap(), None, None, false),
    ];
    for (kernel, kappa, norm, universal) in cases {
        assert_eq!(kernel.kappa(), kappa, "{kernel}");
        assert_eq!(kernel.operator_norm().map(|v| (v * 1e9).round() / 1e9), norm, "{kernel}");
        assert_eq!(kernel.is_universal(), Some(universal), "{kernel}");
    }
}

#[test]
fn a_symmetric_product_has_the_same_bits_however_much_of_it_is_kept() {
    let (x, v) = (crate::uniform(900, 3, 1), crate::uniform(900, 1, 2));
    let prepared = Kernel::matern32(0.7).unwrap().prepare(&x);
    let expected = prepared.apply_symmetric(&x, &v);
    assert!(crate::distance(&expected, &prepared.apply(x.view(), &v)) < 1e-10);
    for room in [1e5, 1e9] {
        let gram = prepared.symmetric(&x, room);
        assert!(gram.apply(&v) == expected && gram.apply(&v) == expected);
    }
}
