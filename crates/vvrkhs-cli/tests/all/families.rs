//! Several targets, several classes, expectiles and curves.

use crate::support::{Folder, assert_near, mean, number, table, waves};

#[test]
fn targets_are_drawn_together() {
    let folder = Folder::with(waves(0..120));
    folder.ok("fit quantile data.csv --target up,down -o m.vvr --plot m.svg");
    assert_eq!(
        folder.csv("predict m.vvr data.csv --at 0.5 --draws 1").names,
        ["up_q0.5", "down_q0.5", "up_draw1", "down_draw1"]
    );
    assert!(
        folder
            .csv("predict m.vvr data.csv --total")
            .numbers("total_q0.5")
            .iter()
            .all(|total| total.abs() < 0.1)
    );
    assert!(number(&folder.json("score m.vvr data.csv")["energy_score"]) < 0.08);
}

#[test]
fn three_classes_get_probabilities_costs_and_sets() {
    let folder = Folder::with(table("x,size", 0..150, |[x, u, _]| {
        format!("{x},{}", ["small", "medium", "large"][(2.6 * x + 0.4 * u) as usize])
    }));
    folder.ok("fit classify data.csv --target size -o m.vvr --plot m.svg");
    folder.write("costs.csv", "class,small,medium,large\nsmall,0,1,0\nmedium,1,0,0\nlarge,9,9,0\n");
    let rows = folder.csv("predict m.vvr data.csv --cost-matrix costs.csv");
    assert_eq!(
        rows.names,
        ["label", "probability_large", "probability_medium", "probability_small", "decision"]
    );
    assert!(rows.texts("decision").iter().all(|&decision| decision == "large"));
    folder.fails("predict m.vvr data.csv --sets 0.9", 1, "calibrated");
    folder.ok("calibrate m.vvr data.csv -o m.vvr");
    let score = folder.json("score m.vvr data.csv");
    assert!(number(&score["accuracy"]) > 0.85 && number(&score["sets"][2]["coverage"]) >= 0.95);
}

#[test]
fn expectiles_are_those_of_uniform_noise() {
    let folder = Folder::with(table("x,y", 0..500, |[x, u, _]| format!("{x},{}", 3.0 * x + u)));
    folder.ok("fit expectile data.csv --target y -o m.vvr --plot m.svg");
    let (rows, x) = (folder.csv("predict m.vvr data.csv --at 0.1,0.5,0.99 --keep x"), 1.5);
    for level in [0.1_f64, 0.5, 0.99] {
        let truth = level.sqrt() / (level.sqrt() + (1.0 - level).sqrt());
        assert_near(mean(rows.numbers(&format!("e{level}")).into_iter()), x + truth, 0.04);
    }
    assert_near(
        number(&folder.json("score m.vvr data.csv")["levels"][1]["share_below"]),
        0.1,
        0.03,
    );
}

#[test]
fn curves_take_their_grid_from_the_names_and_fill_in_between() {
    let grid = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0];
    let names = grid.map(|t: f64| format!("t{t}")).join(",");
    let folder = Folder::with(table(&format!("x,{names}"), 0..40, |[x, ..]| {
        format!("{x},{}", grid.map(|t| (x + t).sin().to_string()).join(","))
    }));
    folder.ok(&format!("fit curves data.csv --target {names} -o m.vvr --plot m.svg"));
    let rows = folder.csv("predict m.vvr data.csv --at 1.25 --keep x");
    rows.numbers("x")
        .iter()
        .zip(rows.numbers("curve@1.25"))
        .for_each(|(x, found)| assert_near(found, (x + 1.25).sin(), 0.02));
    assert_eq!(folder.csv("predict m.vvr data.csv").names.join(","), names);
}

#[test]
fn bound_gives_the_fitted_one_or_says_why_there_is_none() {
    let folder = Folder::with(waves(0..100));
    folder.ok(
        "fit ridge data.csv --target up,down --plain --length-scale 0.3 --lambda 0.001 -o m.vvr",
    );
    let found = &folder.json("bound m.vvr data.csv --norm-bound 3 --noise 0.1")["fitted_bound"];
    assert_eq!((&found["kind"], &found["vacuous"]), (&"guarantee".into(), &false.into()));
    assert!(number(&found["best"]["value"]) <= number(&found["value"]));
    folder.ok("fit density data.csv -o d.vvr");
    assert!(
        folder.json("bound d.vvr data.csv")["certificate"]
            .as_str()
            .unwrap()
            .contains("--loss-bound")
    );
}
