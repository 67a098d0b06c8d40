use proptest::prelude::*;
use serde_json::json;
use vvrkhs_kernels::{Anchors, Kernel, Matrix};
use vvrkhs_theory::{InfiniteTaskAssumptions, TaskLoss, star_discrepancy};

use crate::{assert_close, assert_refused, assert_within, seeded};

/// c² = 3 + 0.25·(θ² + 1) and c′² = 3/0.5² + 0.25, so c² peaks at 3.5 and c′ is 3.5.
fn pinned() -> InfiniteTaskAssumptions {
    InfiniteTaskAssumptions::new()
        .samples(700)
        .loss(TaskLoss::Pinball { output_bound: 1.9 })
        .input_kernel(Kernel::matern32(1.0).unwrap().scaled(3.0).unwrap())
        .theta_kernel(Kernel::gaussian(0.5).unwrap())
        .bias_kernel(Kernel::polynomial(1, 1.0, 1.0).unwrap())
        .lambda(0.11)
        .bias_lambda(0.44)
        .anchors(Anchors::midpoints(13, 0.0, 1.0).unwrap())
        .delta(0.02)
}

#[test]
fn each_form_is_pinned() {
    let bounds = pinned().exact_minimiser(true).check().unwrap();
    assert_close(bounds.value_factor(), 3.5f64.sqrt());
    assert_close(bounds.slope_factor(), 3.5);
    let report = bounds.report(0.17, 1.3).unwrap();
    assert_close(report.fitted_norm.radius, 2.0311854385344255);
    assert_close(report.fitted_norm.risk.value(), 1.3502989706038682);
    assert_eq!(report.fitted_norm.risk.trivial(), 0.95);
    assert_close(report.from_lambda.unwrap().risk.value(), 2.2007918120869365);
    assert_close(report.stability.unwrap().risk.value(), 5.022384489837072);
    assert_close(bounds.rademacher_at_norm(0.17, 0.0).unwrap().risk.value(), 0.4676455969171063);

    let hinge = pinned().loss(TaskLoss::Hinge).anchors(Anchors::midpoints(13, -1.0, 1.0).unwrap());
    assert_close(
        hinge.check().unwrap().rademacher(0.17, 1.3).unwrap().risk.value(),
        1.017274320685672,
    );
}

#[test]
fn a_report_holds_only_the_bounds_that_apply_and_labels_them() {
    let report = pinned().estimate().unwrap().report(0.17, 4.2).unwrap();
    assert!(report.from_lambda.is_none() && report.stability.is_none());
    assert!(report.to_string().contains("estimate; vacuous"));
    assert_eq!(
        serde_json::to_value(report).unwrap()["fitted_norm"]["risk"]["kind"],
        json!("estimate")
    );

    let stored = serde_json::to_value(pinned()).unwrap();
    let restored: InfiniteTaskAssumptions = serde_json::from_value(stored).unwrap();
    assert!(restored.check().unwrap().report(0.17, 1.3).unwrap().to_string().contains("guarantee"));
}

#[test]
fn a_violated_assumption_is_named() {
    assert_refused(pinned().bias_lambda(0.0).check(), &["bias_lambda", "positive"]);
    assert_refused(pinned().input_kernel(Kernel::linear()).check(), &["input_kernel", "bounded"]);
    assert_close(
        pinned().input_kernel(Kernel::linear()).input_supremum(3.0).check().unwrap().slope_factor(),
        3.5,
    );
    assert_refused(
        pinned().theta_kernel(Kernel::laplace(1.0).unwrap()).check(),
        &["theta_kernel", "derivative"],
    );
    let on_normal_scores =
        Kernel::linear().warped(vec![vvrkhs_kernels::internal::Warp::Probit]).unwrap();
    assert_refused(pinned().theta_kernel(on_normal_scores).check(), &["theta_kernel", "finite"]);
    assert_refused(
        pinned().anchors(Anchors::midpoints(4, -1.0, 1.0).unwrap()).check(),
        &["anchors", "-0.75"],
    );
    assert_refused(
        pinned().anchors(Anchors::new(&Matrix::zeros(3, 2)).unwrap()).check(),
        &["dimension"],
    );
    assert_refused(pinned().check().unwrap().stability(0.1), &["exact_minimiser"]);
    assert_refused(pinned().check().unwrap().report(0.1, f64::NAN), &["norm"]);
}

proptest! {
    #![proptest_config(seeded(64))]

    /// Places are tenths, so that some coincide or lie at an end.
    #[test]
    fn the_discrepancy_is_the_largest_gap(points in prop::collection::vec((0..=10, 0.01..1.0), 1..12)) {
        let (places, weights): (Vec<f64>, Vec<f64>) = points.iter().map(|&(k, w)| (f64::from(k) / 5.0 - 1.0, w)).unzip();
        let anchors = Anchors::weighted(&places, &weights)?;
        let gap = |share: f64| {
            let below = places.iter().zip(anchors.weights()).filter(|(place, _)| **place < 2.0 * share - 1.0);
            (below.map(|(_, weight)| weight).sum::<f64>() - share).abs()
        };
        let scanned = (0..20_000).map(|i| gap((f64::from(i) + 0.5) / 20_000.0)).fold(0.0, f64::max);
        assert_within(star_discrepancy(&anchors, -1.0, 1.0)?, scanned, 1e-3);
    }

    #[test]
    fn the_balanced_anchors_are_the_fewest_that_balance(n in 100..1_000_000u64, norm in 0.0..50.0) {
        let with = |count: u64| {
            let anchors = Anchors::midpoints(count as usize, 0.0, 1.0).unwrap();
            pinned().samples(n).anchors(anchors).check().unwrap().rademacher_at_norm(0.0, norm).unwrap()
        };
        let count = with(1).balanced_anchors;
        prop_assert!(with(count).quadrature <= with(count).sampling);
        prop_assert!(with(count - 1).quadrature > with(count - 1).sampling);
    }

    #[test]
    fn it_falls_with_n_and_delta_and_rises_with_the_norm(n in 1..1_000_000u64, delta in 1e-6..0.4, norm in 0.2..50.0) {
        let at = |n, delta, norm| pinned().samples(n).delta(delta).check().unwrap().rademacher_at_norm(0.1, norm).unwrap();
        let now = at(n, delta, norm);
        prop_assert!(norm <= now.radius && now.radius < 2.0 * norm);
        prop_assert!(at(n + 1, delta, norm).risk.value() < now.risk.value());
        prop_assert!(at(n, 2.0 * delta, norm).risk.value() < now.risk.value());
        prop_assert!(at(n, delta, 2.0 * norm).risk.value() > now.risk.value());
    }
}
