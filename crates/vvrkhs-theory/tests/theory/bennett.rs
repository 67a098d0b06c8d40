use proptest::prelude::*;
use vvrkhs_theory::Bennett;

use crate::{assert_close, assert_refused, assert_within, seeded};

#[test]
fn worked_values() {
    let bennett = Bennett::new(2.0, 1.0).unwrap();
    assert_close(bennett.deviation(1000, 0.05).unwrap(), 0.0906830720468148);
    assert_within(bennett.closed_form(1000, 0.05).unwrap(), 0.100649, 1e-5);

    let skewed = Bennett::new(3.0, 0.02).unwrap();
    assert_close(skewed.deviation(40, 0.01).unwrap(), 0.23783850163410913);
    let confidence = 200f64.ln();
    assert_close(
        skewed.closed_form(40, 0.01).unwrap(),
        0.15 * confidence + (0.001 * confidence).sqrt(),
    );
}

#[test]
fn many_samples_give_the_gaussian_tail() {
    let n = 1 << 52;
    let gaussian = (2.0 * 0.7 * 40f64.ln() / n as f64).sqrt();
    assert_within(Bennett::new(1.0, 0.7).unwrap().deviation(n, 0.05).unwrap(), gaussian, 1e-7);
}

/// ln P(at least `least` successes), summed from the binomial's terms.
fn log_binomial_tail(n: u64, p: f64, least: u64) -> f64 {
    let mut log_term = n as f64 * (-p).ln_1p();
    let mut tail = 0.0;
    for k in 1..=least + 400 {
        log_term += ((n - k + 1) as f64 / k as f64 * p / (1.0 - p)).ln();
        tail += if k >= least { log_term.exp() } else { 0.0 };
    }
    tail.ln()
}

/// ξ is 1 with a small probability and else 0, the case for which Bennett's bound is made.
#[test]
fn nearly_tight_for_rare_large_values() {
    let (n, p) = (1_000_000, 2e-4);
    for delta in [1e-3, 1e-9, 1e-20] {
        let deviation = Bennett::new(1.0, p).unwrap().deviation(n, delta).unwrap();
        let beyond =
            |deviation: f64| log_binomial_tail(n, p, (n as f64 * (p + deviation)).ceil() as u64);
        assert!(beyond(deviation) <= delta.ln());
        assert!(beyond(0.72 * deviation) > delta.ln(), "more than 28% to spare at δ = {delta}");
    }
}

#[test]
fn extreme_constants_give_numbers() {
    assert_eq!(Bennett::new(1.0, 0.0).unwrap().deviation(5, 0.1).unwrap(), 0.0);
    assert_eq!(Bennett::new(1.0, 0.0).unwrap().tail(5, 0.1).unwrap(), 0.0);
    assert_eq!(Bennett::new(1.0, 1.0).unwrap().tail(1, 0.01).unwrap(), 1.0);
    assert_eq!(Bennett::new(1.0, 1.0).unwrap().samples_needed(1e-12, 0.1).unwrap(), None);
    for (a, moment) in [(1e60, 1e-60), (1e-60, 1e60), (1e60, 1e-320)] {
        let deviation = Bennett::new(a, moment).unwrap().deviation(1, f64::MIN_POSITIVE).unwrap();
        assert!(deviation.is_normal());
        assert!((0.0..=1.0).contains(&Bennett::new(a, moment).unwrap().tail(1, 1e60).unwrap()));
    }
}

#[test]
fn bad_arguments_are_named() {
    assert_refused(Bennett::new(0.0, 1.0), &["norm_bound"]);
    assert_refused(Bennett::new(1.0, f64::NAN), &["second_moment", "NaN"]);
    let bennett = Bennett::new(1.0, 1.0).unwrap();
    assert_refused(bennett.deviation(0, 0.05), &["samples"]);
    assert_refused(bennett.deviation(10, 1.0), &["delta"]);
    assert_refused(bennett.tail(10, -1.0), &["deviation"]);
}

fn variables() -> impl Strategy<Value = Bennett> {
    (-3.0..3.0, -6.0..0.0).prop_map(|(size, share)| {
        let a = 10f64.powf(size);
        Bennett::new(a, a * a * 10f64.powf(share)).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn exact_is_never_above_the_closed_form(xi in variables(), n in 1..1_000_000u64, delta in 1e-9..0.99) {
        prop_assert!(xi.deviation(n, delta)? <= xi.closed_form(n, delta)?);
    }

    #[test]
    fn inverses_invert(xi in variables(), n in 1..1_000_000u64, delta in 1e-9..0.99) {
        let deviation = xi.deviation(n, delta)?;
        assert_close(xi.tail(n, deviation)?, delta);
        prop_assert_eq!(xi.samples_needed(deviation * (1.0 + 1e-10), delta)?, Some(n));
    }

    #[test]
    fn more_samples_or_less_confidence_narrow_it(xi in variables(), n in 1..1_000_000u64, delta in 1e-9..0.9) {
        prop_assert!(xi.deviation(n + 1, delta)? < xi.deviation(n, delta)?);
        prop_assert!(xi.deviation(n, delta * 1.1)? < xi.deviation(n, delta)?);
    }
}
