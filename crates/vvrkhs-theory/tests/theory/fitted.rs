//! The fitted bounds, beside the same formulas on dense matrices.

use vvrkhs_kernels::{Context, Kernel, OperatorKernel, TaskCoupling};
use vvrkhs_theory::FittedAssumptions;

use crate::{assert_close, assert_refused, assert_within};

const X: [f64; 5] = [0.11, 0.37, 0.53, 0.97, 1.3];

fn term(length_scale: f64, between: f64) -> OperatorKernel {
    OperatorKernel::separable(
        Kernel::gaussian(length_scale).unwrap(),
        TaskCoupling::new(&[[1.0, between], [between, 1.0]]).unwrap(),
    )
}

#[test]
fn each_constant_is_pinned_with_and_without_a_separable_kernel() {
    let cases = [
        (
            term(0.43, 0.6),
            [0.6841591973160158, 1.7346237075458204, 1.466498698427272, 0.6750914573037572],
        ),
        (
            OperatorKernel::sum([term(0.43, 0.6), term(1.1, 0.0)]).unwrap(),
            [0.6962147465393727, 2.011111141667774, 1.5390422402866986, 0.6797817503594529],
        ),
    ];
    for (kernel, [own, other, band, least]) in cases {
        let bounds = FittedAssumptions::new()
            .norm_bound(1.7)
            .noise(0.29)
            .delta(0.03)
            .check(&kernel, &X, &Context::new())
            .unwrap();
        assert_close(bounds.at_training_inputs(0.013).unwrap().error.value(), own);
        assert_close(bounds.at(&X, 0.013).unwrap().error.value(), own);
        assert_close(bounds.at(&[0.23, 0.71, 1.9], 0.013).unwrap().error.value(), other);
        assert_close(bounds.band(&[0.23], 0.013).unwrap()[0].value(), band);
        assert_within(
            bounds.at_training_inputs(bounds.lambda()).unwrap().error.value(),
            least,
            1e-3,
        );
    }
}

#[test]
fn missing_constants_and_too_many_rows_are_refused() {
    let (assumptions, context) = (FittedAssumptions::new().norm_bound(1.0), Context::new());
    assert_refused(assumptions.check(&term(1.0, 0.0), &X, &context), &["noise", "must be given"]);
    assert_refused(
        assumptions.noise(1.0).check(&term(1.0, 0.0), &vec![0.0; 6001], &context),
        &["6000"],
    );
}
