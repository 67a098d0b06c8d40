use proptest::prelude::*;
use vvrkhs_theory::known::Generator;
use vvrkhs_theory::{Assumptions, Norm, SharpAssumptions};

use crate::{assert_close, assert_refused, seeded};

fn pinned() -> SharpAssumptions {
    SharpAssumptions::new()
        .samples(5000)
        .delta(0.02)
        .operator_norm(1.7)
        .frobenius_norm(2.3)
        .noise_bound(0.9)
        .noise_variance(0.11)
        .smoothness(0.8)
        .source_norm(3.7)
        .eigenvalues(vec![0.8, 0.3, 0.05])
        .remaining_trace(0.02)
}

#[test]
fn each_part_is_pinned() {
    let bound = pinned().check().unwrap().at(0.07).unwrap();
    assert_close(bound.effective_dimension, 2.4327319930768203);
    assert_close(bound.approximation, 0.4408391497362916);
    assert_close(bound.covariance_deviation, 0.37637246789217965);
    assert_close(bound.residual_deviation, 0.11302491611678943);
    assert_close(bound.l2.value(), 0.6220770045416633);
    assert_close(bound.l2.trivial(), 3.095093075670169);
}

#[test]
fn a_rough_truth_is_pinned_too() {
    let bound = pinned().smoothness(0.3).function_bound(2.9).check().unwrap().at(0.07).unwrap();
    assert_close(bound.residual_deviation, 0.41860016423656476);
    assert_close(bound.l2.value(), 2.337449627846812);
    assert_close(bound.l2.trivial(), 2.9);
}

#[test]
fn a_smoother_truth_than_the_ridge_can_use_counts_as_r_of_one() {
    let best = |given: SharpAssumptions| given.check().unwrap().best().l2.value();
    assert_close(
        best(pinned().smoothness(3.0)),
        best(pinned().smoothness(1.0).source_norm(3.7 * 0.8 * 0.8)),
    );
}

#[test]
fn the_papers_constants_imply_the_worst_case() {
    let paper = Assumptions::new().samples(10_000).tasks(4).kappa(0.5).output_bound(3.0);
    let implied = paper.smoothness(0.2).source_norm(7.0).sharp().unwrap();
    let by_hand = serde_json::json!({
        "samples": 10_000, "operator_norm": 1.0, "frobenius_norm": 1.0, "noise_bound": 12.0, "noise_variance": 36.0,
        "smoothness": 0.2, "source_norm": 7.0, "function_bound": 6.0, "eigenvalues": [], "remaining_trace": 1.0, "delta": 0.05
    });
    assert_eq!(serde_json::to_value(implied).unwrap(), by_hand);
}

/// With σⱼ = j⁻² for each of m independent tasks, N(λ) grows as m/√λ. The terms of lower order fade slowly.
#[test]
fn for_a_rough_truth_the_bound_of_each_task_goes_as_a_power_of_m_over_n() {
    let of_each_task = |r: f64, tasks: usize, samples: u64| {
        let (root, listed) = ((tasks as f64).sqrt(), (1..=20_000).map(|j| f64::from(j).powi(-2)));
        let given = pinned().samples(samples).smoothness(r).frobenius_norm(1.7 * root);
        let given = given.noise_bound(root).function_bound(root).source_norm(root);
        let given = given
            .eigenvalues(Vec::from_iter(listed).repeat(tasks))
            .remaining_trace(tasks as f64 / 20_000.0);
        given.check().unwrap().best().l2.value() / root
    };
    for r in [0.1, 0.3] {
        let now = of_each_task(r, 1, 100_000_000_000);
        let powers = [of_each_task(r, 8, 100_000_000_000), of_each_task(r, 1, 12_500_000_000)]
            .map(|other| (other / now).log(8.0));
        assert!(powers.iter().all(|power| (power - r / 1.5).abs() < 0.035), "{r}: {powers:?}");
    }
}

#[test]
fn too_few_samples_for_a_lambda_give_no_bound() {
    let bound = pinned().check().unwrap().at(0.015).unwrap();
    assert!((1.0..1.5).contains(&bound.covariance_deviation));
    assert!(bound.l2.value() == f64::INFINITY && bound.l2.is_vacuous());
    assert!(serde_json::to_value(bound).unwrap()["l2"]["value"].is_null());
    assert!(bound.l2.to_string().starts_with("none"));
    assert!(pinned().samples(1).check().unwrap().best().l2.value().is_finite());
}

#[test]
fn the_bound_ends_exactly_where_beta_reaches_one() {
    for samples in 500..1500 {
        let bound = pinned().samples(samples).check().unwrap().at(0.07).unwrap();
        assert_eq!(bound.l2.value().is_finite(), bound.covariance_deviation < 1.0);
    }
}

#[test]
fn a_violated_assumption_is_named() {
    assert!(pinned().smoothness(0.5).check().is_ok());
    assert_refused(pinned().smoothness(0.49).check(), &["function_bound", "below 1/2"]);
    assert_refused(pinned().smoothness(0.0).function_bound(1.0).check(), &["smoothness"]);
    assert_refused(pinned().smoothness(0.3).function_bound(-1.0).check(), &["function_bound"]);
    assert_refused(
        pinned().eigenvalues(vec![0.5, -0.1]).check(),
        &["eigenvalues", "row 1", "-0.1"],
    );
    assert_refused(pinned().eigenvalues(vec![]).remaining_trace(0.0).check(), &["eigenvalues"]);
    assert_refused(pinned().noise_variance(-1.0).check(), &["noise_variance"]);
}

#[test]
fn it_beats_the_papers_bound_and_in_time_says_something() {
    for tasks in [1, 4, 16] {
        let problem = Generator::new().tasks(tasks).generate().unwrap();
        let sharp = |n| problem.sharp_rate(n, 0.05).unwrap().best().l2.value();
        assert!(
            20.0 * sharp(1000)
                <= problem.learning_rate(1000, 0.05).unwrap().bound(Norm::L2).value()
        );
        assert!(sharp(100_000) < problem.target().norms().l2);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_lambda_beats_the_best(digits in 0.0..15.0, r in 0.01..=1.5, noise in 0.0..3.0) {
        let given = pinned().samples(10f64.powf(digits) as u64).smoothness(r).function_bound(4.0);
        let rate = given.noise_bound(noise).noise_variance(noise * noise / 3.0).check()?;
        let best = rate.best().l2.value();
        for step in -600..200 {
            prop_assert!(best <= rate.at(10f64.powf(f64::from(step) / 50.0))?.l2.value() * (1.0 + 1e-8));
        }
    }

    #[test]
    fn it_falls_with_n_and_delta_and_scales_with_the_outputs(n in 1..1_000_000u64, delta in 1e-6..0.4, unit in 1e-3..1e3) {
        let best = |given: SharpAssumptions| given.check().unwrap().best().l2.value();
        let given = pinned().samples(n).delta(delta);
        let now = best(given.clone());
        prop_assert!(best(given.clone().samples(2 * n)) < now);
        prop_assert!(best(given.clone().delta(2.0 * delta)) < now);
        let scaled = given.noise_bound(0.9 * unit).noise_variance(0.11 * unit * unit).source_norm(3.7 * unit);
        assert_close(best(scaled), unit * now);
    }

    #[test]
    fn samples_needed_inverts_it(n in 1..100_000u64) {
        let error = pinned().samples(n).check()?.best().l2.value() * (1.0 + 1e-8);
        prop_assert_eq!(pinned().check()?.samples_needed(error)?, Some(n));
    }
}
