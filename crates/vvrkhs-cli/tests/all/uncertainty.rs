//! Time, kinds of weights, far rows, and scores by part.

use crate::support::{FIXED, Folder, assert_near, assert_says, number, patients, table};

/// Six years of months, latest first.
fn sales() -> String {
    let row = |k: u32| {
        let sales = 100.5 + f64::from(k) + 20.0 * f64::from(k % 12 == 11) + f64::from(k * k % 7);
        format!("{}-{:02}-01,{sales}\n", 2015 + k / 12, 1 + k % 12)
    };
    format!("month,sales\n{}", (0..72).rev().map(row).collect::<String>())
}

#[test]
fn a_time_column_gives_forward_validation_forecasts_and_a_fan() {
    let folder = Folder::with(sales());
    assert_says(&folder.ok("fit ridge data.csv --target sales"), "validated at random");
    let summary =
        folder.ok("fit quantile data.csv --target sales --time month -o m --plot fan.svg");
    assert_says(&summary, "5 blocks forward in time");
    assert!(!summary.contains("at random"), "{summary}");
    assert_says(&String::from_utf8(folder.read("fan.svg")).unwrap(), "over time");
    assert_eq!(folder.json("inspect m")["time"], "month");

    folder.write("next.csv", "month\n2021-11-01\n2021-12-01\n");
    let forecast = folder.csv("predict m next.csv --at 0.5");
    let medians = forecast.numbers(&forecast.names[0]);
    assert_near(medians[0], 184.5, 6.0);
    assert_near(medians[1], 205.5, 6.0);
    folder.write("gap.csv", "month,note\n2021-11-01,a\n,b\n");
    folder.fails("predict m gap.csv", 1, "each row needs a time");
}

#[test]
fn a_time_column_of_text_is_refused_by_name() {
    let folder = Folder::with(patients(0..40));
    folder.fails("fit ridge data.csv --target a --time state", 1, "neither dates nor numbers");
    folder.fails("fit ridge data.csv --target a --time a", 1, "cannot be both");
}

#[test]
fn predict_counts_the_rows_far_outside_the_training_data() {
    let folder = Folder::with(patients(0..60));
    folder.ok(&format!("fit ridge data.csv --target a -o m {FIXED}"));
    folder.write("new.csv", "b,state\n0.5,ill\n1.1,ill\n3,well\n-2,ill\n");
    assert_says(
        &folder.run("predict m new.csv").stderr,
        "2 rows lie far outside the training data, as in column `b`",
    );
    assert_eq!(folder.run("predict m data.csv").stderr, "");
}

#[test]
fn score_shows_the_tails_and_each_part() {
    let row = |[x, u, v]: [f64; 3]| {
        format!("{x},{},{}", if u < 0.3 { "north" } else { "south" }, x + v + f64::from(u < 0.3))
    };
    let folder = Folder::with(table("x,region,y", 0..300, row));
    folder.ok("fit quantile data.csv --target y --ignore region -o m");
    let score = folder.json("score m data.csv --by region");
    assert_eq!(
        (number(&score["tails"][1]["level"]), number(&score["tails"][1]["expected"])),
        (0.01, 3.0)
    );
    let below_median =
        |part: usize| number(&score["by"]["parts"][part]["levels"][3]["share_below"]);
    assert_eq!(score["by"]["parts"][0]["name"], "north");
    assert!(below_median(0) < 0.1 && below_median(1) > 0.6, "{score}");

    let fifths = folder.json("score m data.csv --by x");
    assert!(
        fifths["by"]["parts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|part| number(&part["rows"]))
            .eq([60.0; 5])
    );
    assert_says(&folder.ok("score m data.csv --by region"), "in the 90% interval");
    folder.fails("score m data.csv --by nowhere", 1, "nowhere");
}

#[test]
fn the_kind_of_weights_is_saved_and_reaches_calibration() {
    let folder = Folder::with(table("x,y,w", 0..100, |[x, u, _]| format!("{x},{},500", x + u)));
    for (kind, rows) in [("counts", 50_000.0), ("survey", 100.0)] {
        folder
            .ok(&format!("fit quantile data.csv --target y --weight w --weight-kind {kind} -o m"));
        folder.ok("calibrate m data.csv -o c");
        assert_near(number(&folder.json("inspect c")["calibration_rows"]), rows, 1e-6);
    }
    folder.fails("fit quantile data.csv --target y --weight-kind survey", 2, "--weight");
}

#[test]
fn an_exposure_is_read_again_and_its_effects_are_factors() {
    let row = |[x, u, v]: [f64; 3]| {
        let (zone, rate) = if u < 0.5 { ("town", 30.0) } else { ("country", 10.0) };
        format!("{zone},{},{}", 0.5 + x, ((0.5 + x) * rate * (0.8 + 0.4 * v)).round())
    };
    let folder = Folder::with(table("zone,years,claims", 0..300, row));
    let summary = folder.ok("fit ridge data.csv --target claims --exposure years -o m");
    assert_says(&summary, "Exposure");
    folder.write("new.csv", "years,zone\n100,town\n1,country\n");
    assert_eq!(folder.run("predict m new.csv").stderr, "");
    let found = folder.csv("predict m new.csv");
    assert_near(found.numbers(&found.names[0])[0], 3000.0, 100.0);
    assert_near(found.numbers(&found.names[0])[1], 10.0, 0.4);

    assert_says(&folder.ok("explain m data.csv"), "greatest factor");
    let factors =
        &folder.json("explain m data.csv --along zone")["columns"][0]["effect"]["factors"];
    assert_near(number(&factors[1]) / number(&factors[0]), 3.0, 0.15);
    folder.write("gap.csv", "years,zone\n,town\n");
    folder.fails("predict m gap.csv", 1, "is no exposure");
    folder.write("gap.csv", "years,zone\n1,\n1,\n");
    assert_says(&folder.run("predict m gap.csv").stderr, "`zone` has 2 missing cells");
}

#[test]
fn a_label_that_training_lacked_is_a_miss_with_a_warning() {
    let folder = Folder::with(patients(0..200));
    folder.ok("fit classify data.csv --target state -o m");
    folder.write("new.csv", patients(200..300) + "0.5,0.5,away\n");
    folder.write("known.csv", patients(200..300));
    let [with, without] = ["new", "known"]
        .map(|name| number(&folder.json(&format!("score m {name}.csv"))["accuracy"]));
    assert_near(with, without * 100.0 / 101.0, 1e-9);
    for command in ["score m new.csv", "calibrate m new.csv -o c"] {
        let outcome = folder.run(command);
        assert_eq!(outcome.status, Some(0));
        assert_says(&outcome.stderr, "counted 1 row as missed");
    }
}
