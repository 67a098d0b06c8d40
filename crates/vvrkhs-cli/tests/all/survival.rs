//! The time to an event.

use crate::support::{Folder, assert_near, assert_says, mean, number, table};

/// Exponential lives of mean exp(2x), followed up to time 4, with events and censored rows written so.
fn lives([event, censored]: [&str; 2]) -> String {
    table("x,days,died", 0..400, |[x, u, _]| {
        let life = -(2.0 * x).exp() * (1.0 - 0.999 * u).ln();
        format!("{x},{},{}", life.min(4.0), if life < 4.0 { event } else { censored })
    })
}

const FIT: &str = "fit survival data.csv --target days --event died -o m.vvr";

#[test]
fn one_fit_answers_every_horizon_within_the_follow_up() {
    let folder = Folder::with(lives(["1", "0"]));
    assert_says(&folder.ok(&format!("{FIT} --increasing x --plot m.svg")), "Kaplan–Meier");
    let rows = folder.csv("predict m.vvr data.csv --at 2,9 --hazard --mean --keep x");
    let (x, chances) = (rows.numbers("x"), rows.numbers("survival@2"));
    let errors =
        x.iter().zip(chances).map(|(x, chance)| (chance - (-2.0 / (2.0 * x).exp()).exp()).abs());
    assert_near(mean(errors), 0.0, 0.05);
    assert!(["survival@9", "hazard@9", "mean@9"].iter().all(|name| rows.numbers(name)[0].is_nan()));
    assert_eq!(folder.csv("predict m.vvr data.csv").names, ["q0.5", "mean@4"]);
    let given = folder.csv("predict m.vvr data.csv --mean --lasted days --keep days");
    assert!(
        given.numbers("mean@4").iter().zip(given.numbers("days")).all(|(mean, days)| *mean >= days)
    );
    let score = folder.json("score m.vvr data.csv");
    assert!(
        number(&score["brier"]) < number(&score["kaplan_meier"])
            && number(&score["concordance"]) > 0.6
    );
    folder.ok("plot m.vvr data.csv -o m.svg --levels 3");
    folder.ok("explain m.vvr data.csv");

    let effect = &folder.json("explain m.vvr data.csv --at 2")["columns"][0]["effect"];
    let [first, last] = [0, 24].map(|k| [&effect["values"][k], &effect["effects"][k]].map(number));
    let chance = |x: f64| (-2.0 / (2.0 * x).exp()).exp();
    assert_near(last[1] - first[1], chance(last[0]) - chance(first[0]), 0.12);
    folder.fails("explain m.vvr data.csv --at 9", 2, "follow-up ends at 4");
    folder.csv("predict m.vvr data.csv --at 2 --contributions").assert_parts_sum_to("survival@2");
    folder
        .csv("predict m.vvr data.csv --mean --lasted x --contributions")
        .assert_parts_sum_to("mean@4");
}

#[test]
fn events_are_read_as_people_code_them() {
    let answers = |words, option: &str| {
        let folder = Folder::with(lives(words));
        folder.ok(&format!("{FIT}{option}"));
        folder.ok("score m.vvr data.csv")
    };
    let usual = answers(["1", "0"], "");
    assert_eq!(answers(["Yes", "no"], ""), usual);
    assert_eq!(answers(["2", "1"], " --event-label 2"), usual);
    Folder::with(lives(["2", "1"])).fails(FIT, 1, "--event-label");
    Folder::with(lives(["FALSE", "false"])).fails(FIT, 1, "number of events is 0");
    Folder::with(lives(["1", "0"]) + "0.5,-3,1\n").fails(FIT, 1, "column `days`");
}
