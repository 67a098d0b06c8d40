//! What a fit prints.

use std::collections::HashSet;

use crate::support::{Csv, Folder, assert_near, assert_says, number, patients, table};

/// The target is uniform on (0, 1000) but for a tenth as much noise.
fn sizes() -> Folder {
    Folder::with(table("idle,size,y", 0..300, |[a, b, u]| {
        format!("{a},{b},{}", 1000.0 * b + 100.0 * (u - 0.5))
    }))
}

fn line<'a>(summary: &'a str, name: &str) -> &'a str {
    summary.lines().find_map(|line| line.strip_prefix(name)).expect(name).trim()
}

#[test]
fn a_summary_compares_with_a_constant_and_leaves_the_kernel_to_inspect() {
    let folder = sizes();
    // A uniform variable's deviation is 1/√12 of its range, and its mean pinball loss about 1/12.
    for (fit, baseline, expected) in [
        ("ridge", "/report/baseline_rmse/0", 290.0),
        ("ridge --kernel gaussian", "/report/baseline_rmse/0", 290.0),
        ("quantile", "/report/held_out/baseline", 88.0),
    ] {
        let summary = folder.ok(&format!("fit {fit} data.csv --target y -o m.vvr"));
        let gain = line(&summary, "Error")
            .split_once(", ")
            .unwrap()
            .1
            .split_once("% better than a constant");
        assert_near(gain.unwrap().0.parse().unwrap(), 90.0, 2.0);
        assert!(line(&summary, "Matters most").starts_with("size"), "{summary}");
        assert!(
            summary.lines().all(|line| line.chars().count() <= 100) && !summary.contains("Kernel")
        );
        let found = folder.json("inspect m.vvr");
        assert_near(number(found.pointer(baseline).unwrap()), expected, 0.1 * expected);
        let described = folder.ok("inspect m.vvr");
        assert_says(&described, line(&summary, "Error"));
        assert_says(&described, found["report"]["kernel"].as_str().unwrap());
        if !fit.contains("--kernel") {
            let covered = line(&summary, "Coverage").rsplit_once("covers ").unwrap().1;
            assert_near(covered.trim_end_matches('%').parse().unwrap(), 91.0, 7.0);
        }
    }
}

#[test]
fn a_classifiers_constant_is_the_share_of_each_class() {
    let folder = Folder::with(patients(0..200));
    assert_says(
        &folder.ok("fit classify data.csv --target state -o m.vvr"),
        "better than a constant",
    );
    assert_near(
        number(&folder.json("inspect m.vvr")["report"]["held_out"]["baseline"]),
        0.25,
        0.01,
    );
}

#[test]
fn a_summary_says_whether_the_file_holds_its_rows() {
    let folder = sizes();
    let cells = ["idle", "size", "y"]
        .map(|name| Csv::parse(&String::from_utf8(folder.read("data.csv")).unwrap()).numbers(name));
    let cells = HashSet::<[u8; 8]>::from_iter(
        cells
            .into_iter()
            .flatten()
            .filter(|cell| f64::from(*cell as f32) != *cell)
            .map(f64::to_be_bytes),
    );
    for (options, holds_rows) in [("", false), ("--keep-rows", true), ("--kernel gaussian", true)] {
        let summary = folder.ok(&format!("fit ridge data.csv --target y -o m.vvr {options}"));
        assert_eq!(
            line(&summary, "Stores").starts_with("its training rows"),
            holds_rows,
            "{summary}"
        );
        assert!(!summary.contains("--keep-rows"), "{summary}");
        assert_eq!(
            folder.read("m.vvr").windows(8).any(|bytes| cells.contains(bytes)),
            holds_rows,
            "{options}"
        );
    }
}

#[test]
fn a_summary_advises_keeping_rows_where_that_gains() {
    // Without noise, the least change to the mean is a large share of its error.
    let mut rows = String::from("a,b,c,y\n");
    for run in 0..200 {
        let [a, b, c] = [1.3, 2.9, 4.7].map(|rate| (rate * f64::from(run).powi(2)).sin());
        rows += &format!("{a},{b},{c},{}\n", (2.0 * a * b).sin() + c.powi(3));
    }
    let summary = Folder::with(rows).ok("fit ridge data.csv --target y");
    assert_says(&summary, "--keep-rows stores the rows");
}

#[test]
fn columns_that_predict_nothing_are_not_said_to_matter() {
    let rows = (0..80_u64).map(|i| format!("{},{}\n", i, i.pow(5) % 9973 % 97));
    let folder = Folder::with(format!("x,y\n{}", String::from_iter(rows)));
    let summary = folder.ok("fit ridge data.csv --target y");
    assert_says(line(&summary, "Matters most"), "may be chance");
}
