use proptest::prelude::*;
use serde_json::json;
use vvrkhs_theory::{Assumptions, Norm, SourceGrowth};

use crate::{assert_close, assert_refused, assert_within, seeded};

fn pinned() -> Assumptions {
    let sizes = Assumptions::new().samples(5000).tasks(7).delta(0.02);
    sizes.kappa(1.3).output_bound(2.1).smoothness(0.8).source_norm(3.7)
}

#[test]
fn worked_value_through_serde() {
    let given = json!({
        "samples": 1000, "tasks": 4, "kappa": 1, "output_bound": 1, "smoothness": 1, "source_norm": 1
    });
    let report = serde_json::from_value::<Assumptions>(given).unwrap().check().unwrap().report();
    let output = serde_json::to_value(&report).unwrap();
    for (key, expected) in [("lambda", 0.524148), ("rkhs_bound", 10.6827), ("l2_bound", 21.3654)] {
        assert_within(output[key].as_f64().unwrap(), expected, 5e-6);
    }
    assert_eq!(
        output["l2"],
        json!({"kind": "guarantee", "value": report.l2_bound, "trivial": 2.0, "vacuous": true})
    );
    assert!(
        report
            .to_string()
            .contains("21.3654 (guarantee; vacuous: weaker than the trivial bound 2)")
    );
    assert!(serde_json::from_value::<Assumptions>(json!({"sample": 1})).is_err());
}

#[test]
fn theorem_4_9_is_pinned() {
    let rate = pinned().check().unwrap();
    assert_close(rate.lambda(), 0.3110587865662639);
    assert_close(rate.bound(Norm::Rkhs).value(), 48.01314360250745);
    assert_close(rate.bound(Norm::L2).value(), 165.14008892506652);
}

#[test]
fn the_steps_of_the_proof_are_pinned() {
    let rate = pinned().check().unwrap();
    assert_close(rate.kernel_norm(), 11.83);
    assert_close(rate.sup_factor(), 1.3);
    assert_close(rate.l2_factor(), 11.83f64.sqrt());

    let data_free = rate.data_free(0.3).unwrap();
    assert_close(data_free.rkhs_norm, 10.143963722332607);
    assert_close(data_free.sup_norm, 13.187152839032391);
    assert_close(data_free.risk, 61.74);
    assert_close(data_free.residual.norm_bound(), 139.11309083519475);
    assert_close(data_free.residual.second_moment(), 730.3842);

    let errors = rate.errors(0.3, Norm::Rkhs).unwrap();
    assert_close(errors.approximation.value(), 2.5783276171630107);
    assert_close(errors.sampling.value(), 4.141718420749968);
    assert_close(errors.sampling_closed_form.value(), 24.89151698037957);
    assert_close(errors.total.value(), 2.5783276171630107 + 4.141718420749968);
    // At a small λ the norms of f_z and f_λ say more than Bennett does.
    assert_close(rate.errors(1e-4, Norm::Rkhs).unwrap().sampling.value(), 1111.215550647128);
}

#[test]
fn a_bound_is_set_beside_the_error_of_predicting_zero() {
    let rate = pinned().check().unwrap();
    assert_close(rate.bound(Norm::Rkhs).trivial(), 7.764207749876716);
    assert_close(rate.bound(Norm::L2).trivial(), 5.556077753235641);
    assert_close(
        pinned().output_bound(99.0).check().unwrap().bound(Norm::L2).trivial(),
        26.704811683698434,
    );
    assert!(rate.bound(Norm::L2).is_vacuous());
    assert!(!pinned().samples(1 << 60).check().unwrap().bound(Norm::L2).is_vacuous());
}

#[test]
fn a_small_kappa_is_raised_to_one() {
    let report = |kappa| pinned().kappa(kappa).check().unwrap().report();
    assert_eq!((report(0.2).kappa, report(0.2).l2_bound), (1.0, report(1.0).l2_bound));
}

#[test]
fn a_violated_assumption_is_named() {
    assert_refused(pinned().smoothness(0.5).check(), &["smoothness", "0.5", "above 1/2"]);
    assert_refused(pinned().smoothness(1.01).check(), &["smoothness"]);
    assert_refused(pinned().delta(0.736).check(), &["delta", "2/e"]);
    assert!(pinned().delta(0.735).check().is_ok());
    assert_refused(pinned().delta(0.0).check(), &["delta"]);
    assert_refused(pinned().tasks(0).check(), &["tasks"]);
    assert_refused(pinned().kappa(f64::NAN).check(), &["kappa"]);
    assert_refused(pinned().source_norm(f64::INFINITY).check(), &["source_norm"]);
    assert_refused(Assumptions::new().smoothness(1.0).check(), &["samples", "given"]);
    assert_refused(pinned().check().unwrap().errors(0.0, Norm::L2), &["lambda"]);
}

fn assumptions() -> impl Strategy<Value = Assumptions> {
    let constants = (1.0..5.0, 0.01..100.0, 0.51..=1.0, 0.01..100.0);
    (1..1_000_000u64, 1..200u64, 1e-6..0.6, constants).prop_map(
        |(n, m, delta, (kappa, bound, r, nu))| {
            let sizes = Assumptions::new().samples(n).tasks(m).delta(delta);
            sizes.kappa(kappa).output_bound(bound).smoothness(r).source_norm(nu)
        },
    )
}

fn norms() -> impl Strategy<Value = Norm> {
    prop_oneof![Just(Norm::Rkhs), Just(Norm::L2)]
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn each_closed_form_is_above_what_it_simplifies(given in assumptions(), norm in norms(), decades in -8.0..3.0) {
        let rate = given.check()?;
        let errors = rate.errors(10f64.powf(decades), norm)?;
        prop_assert!(errors.sampling.value() <= errors.sampling_closed_form.value());
        let chosen = rate.errors(rate.lambda(), norm)?;
        prop_assert!(chosen.approximation.value() + chosen.sampling_closed_form.value() <= rate.bound(norm).value());
    }

    #[test]
    fn bounds_fall_with_n_and_delta_and_rise_with_m(given in assumptions(), norm in norms(), lambda in 1e-3..10.0) {
        let both = |given: Assumptions| {
            let rate = given.check().unwrap();
            [rate.bound(norm).value(), rate.errors(lambda, norm).unwrap().total.value()]
        };
        let is_below = |low: [f64; 2], high: [f64; 2]| low[0] < high[0] && low[1] <= high[1];
        let (now, set) = (both(given.clone()), given.check()?.report());
        prop_assert!(is_below(both(given.clone().samples(set.samples + 1)), now));
        prop_assert!(is_below(both(given.clone().delta(set.delta * 1.1)), now));
        prop_assert!(is_below(now, both(given.tasks(set.tasks + 1))));
    }

    #[test]
    fn the_exponents_are_the_slopes(given in assumptions(), norm in norms()) {
        let (rate, set) = (given.check()?, given.check()?.report());
        let slope = |doubled: Assumptions| (doubled.check().unwrap().bound(norm).value() / rate.bound(norm).value()).log2();
        assert_close(slope(given.clone().samples(2 * set.samples)), rate.exponents(norm).samples);
        assert_close(slope(given.tasks(2 * set.tasks)), rate.exponents(norm).tasks);
    }

    #[test]
    fn the_unit_of_the_outputs_scales_the_bounds_but_not_lambda(given in assumptions(), unit in 1e-6..1e6) {
        let (rate, set) = (given.check()?, given.check()?.report());
        let scaled = given.output_bound(unit * set.output_bound).source_norm(unit * set.source_norm).check()?;
        assert_close(scaled.lambda(), rate.lambda());
        assert_close(scaled.bound(Norm::L2).value(), unit * set.l2_bound);
        assert_close(scaled.errors(0.1, Norm::L2)?.total.value(), unit * rate.errors(0.1, Norm::L2)?.total.value());
    }

    #[test]
    fn inverses_invert(given in assumptions(), norm in norms(), other in 1..200u64) {
        let (rate, set) = (given.check()?, given.check()?.report());
        let error = rate.bound(norm).value() * (1.0 + 1e-12);
        prop_assert_eq!(given.clone().samples(other).check()?.samples_needed(error, norm)?, Some(set.samples));

        let elsewhere = given.tasks(other);
        prop_assert_eq!(elsewhere.check()?.tasks_carried(error, norm, SourceGrowth::Fixed)?, Some(set.tasks));
        let grown = elsewhere.source_norm(set.source_norm * (other as f64 / set.tasks as f64).sqrt());
        prop_assert_eq!(grown.check()?.tasks_carried(error, norm, SourceGrowth::RootOfTasks)?, Some(set.tasks));

        prop_assert_eq!(rate.samples_needed(1e-30, norm)?, None);
        prop_assert_eq!(rate.tasks_carried(1e-30, norm, SourceGrowth::Fixed)?, Some(0));
    }
}
