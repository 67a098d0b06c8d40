//! Spectra, bounds and certificates.

use crate::support::{
    Csv, FIXED, Folder, assert_near, assert_says, mean, number, patients, table, waves,
};

const CONSTANTS: &str = "bound --samples 1000 --tasks 4 --kappa 1 --output-bound 1 --source-norm 1";

#[test]
fn the_bound_from_constants_has_the_worked_values() {
    let folder = Folder::with("");
    let bound = folder.json(&format!("{CONSTANTS} --smoothness 1"));
    for (name, expected) in [("lambda", 0.524148), ("rkhs_bound", 10.6827), ("l2_bound", 21.3654)] {
        assert_near(number(&bound[name]), expected, 1e-5 * expected);
    }
    assert_says(&folder.ok(&format!("{CONSTANTS} --smoothness 1")), "vacuous");
    folder.fails(&format!("{CONSTANTS} --smoothness 0"), 2, "smoothness");
    // At r = 1 the bound falls as n^(−1/6).
    let needed =
        folder.json(&format!("{CONSTANTS} --smoothness 1 --error 10.6827"))["samples_needed"]
            .clone();
    assert_near(number(&needed), 64_000.0, 10.0);
}

#[test]
fn a_rough_truth_gets_the_sharper_bound_alone() {
    let folder = Folder::with("");
    let worst = folder.json(&format!("{CONSTANTS} --smoothness 0.3 --error 0.5"));
    assert!(worst["l2_bound"].is_null() && number(&worst["sharp"]["samples_needed"]) > 1000.0);
    let known = "--eigenvalues 0.5,0.1 --operator-norm 1 --frobenius-norm 2 --noise-bound 0.5 --noise-variance 0.1 --function-bound 1.5";
    let found = folder.json(&format!("{CONSTANTS} --smoothness 0.3 {known}"));
    let given =
        vvrkhs::theory::SharpAssumptions::new().samples(1000).smoothness(0.3).source_norm(1.0);
    let given = given.eigenvalues(vec![0.5, 0.1]).operator_norm(1.0).frobenius_norm(2.0);
    let expected =
        given.noise_bound(0.5).noise_variance(0.1).function_bound(1.5).check().unwrap().best();
    assert_near(number(&found["sharp"]["l2"]["value"]), expected.l2.value(), 1e-12);
}

#[test]
fn the_brownian_spectrum_is_the_known_one() {
    let rows = (0..400).map(|k| format!("{},{k}\n", (f64::from(k) + 0.5) / 400.0));
    let folder = Folder::with(format!("x,y\n{}", rows.collect::<String>()));
    folder.ok("fit ridge data.csv --target y --plain --kernel brownian --lambda 0.01 -o m.vvr");
    let spectrum = folder.json("spectrum m.vvr data.csv --count 3");
    // N(λ) = Σ σ/(σ + λ) sums to tanh(1/√λ)/(2√λ).
    assert_near(number(&spectrum["effective_dimension"]), 5.0, 0.01);
    for j in 0..3 {
        let exact = ((j as f64 + 0.5) * std::f64::consts::PI).powi(-2);
        assert_near(number(&spectrum["eigenvalues"][j]), exact, 1e-3 * exact);
    }
}

#[test]
fn lambda_from_theory_is_the_one_that_bound_reports_as_an_estimate() {
    let folder = Folder::with(waves(0..100));
    for options in ["--plain --length-scale 0.3", "--kernel gaussian"] {
        folder
            .ok(&format!("fit ridge data.csv --target up,down --lambda theory {options} -o m.vvr"));
        let (bound, lambda) =
            (folder.json("bound m.vvr data.csv"), number(&folder.json("inspect m.vvr")["lambda"]));
        assert_near(number(&bound["lambda"]), lambda, 0.015 * lambda);
        assert_eq!(bound["l2"]["kind"], "estimate");
    }
}

#[test]
fn only_a_plain_model_with_nothing_tuned_gets_a_guarantee() {
    let folder = Folder::with(table("x,y", 0..80, |[x, u, _]| format!("{x},{}", x * u)));
    folder.write("classes.csv", patients(0..80));
    let fixed = format!("--plain {FIXED} --theta-length-scale 0.5");
    let kind = |fit: String, bound| {
        folder.ok(&format!("fit {fit} -o m.vvr"));
        folder.json(&format!("bound m.vvr {bound}"))["fitted_norm"]["risk"]["kind"].clone()
    };
    assert_eq!(
        kind(format!("classify classes.csv --target state {fixed}"), "classes.csv"),
        "guarantee"
    );
    assert_eq!(
        kind("classify classes.csv --target state --plain".into(), "classes.csv"),
        "estimate"
    );
    assert_eq!(kind(format!("quantile data.csv --target y {fixed}"), "data.csv"), "estimate");
    assert_eq!(
        kind(format!("quantile data.csv --target y {fixed}"), "data.csv --output-bound 1"),
        "guarantee"
    );
    folder.fails("bound m.vvr data.csv --output-bound 0.1", 1, "bound");
    folder.ok("fit quantile data.csv --target y -o m.vvr");
    let reason = folder.json("bound m.vvr data.csv")["no_theorem"].to_string();
    assert!(reason.contains("two stages"), "{reason}");
}

#[test]
fn the_certificate_is_maurer_and_pontils() {
    let folder = Folder::with(waves(0..50));
    folder.ok("fit ridge data.csv --target up --ignore down -o m.vvr");
    folder.write("held.csv", waves(50..250));
    let (predicted, observed) = (
        folder.csv("predict m.vvr held.csv").numbers("up"),
        Csv::parse(&waves(50..250)).numbers("up"),
    );
    let losses = || predicted.iter().zip(&observed).map(|(f, y)| (f - y).powi(2));
    let (average, log) = (mean(losses()), 20f64.ln());
    let variance = losses().map(|loss| (loss - average).powi(2)).sum::<f64>() / 199.0;
    let expected =
        average + (2.0 * variance * log / 200.0).sqrt() + 7.0 * 0.5 * log / (3.0 * 199.0);
    let score = folder.json("score m.vvr held.csv --loss-bound 0.5 --delta 0.1");
    assert_near(number(&score["certificate"]["risk"]["value"]), expected, 1e-12);
    folder.fails("score m.vvr held.csv --loss-bound 1e-6", 1, "above --loss-bound");
}
