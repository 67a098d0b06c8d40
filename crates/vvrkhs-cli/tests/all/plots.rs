//! Every plot is well-formed SVG, shows the right panels, and keeps text as text.

use crate::support::{ENGEL, FIXED, Folder, assert_says, patients, table, waves};

/// The words of the plot that these arguments write to `plot.svg`.
#[track_caller]
fn words(folder: &Folder, arguments: &str) -> String {
    folder.ok(&format!("{arguments} plot.svg"));
    let svg = String::from_utf8(folder.read("plot.svg")).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("inf "), "{arguments}");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let drawing = ["svg", "title", "rect", "text", "path", "circle", "g", "clipPath"];
    assert!(
        document
            .descendants()
            .filter(|node| node.is_element())
            .all(|node| drawing.contains(&node.tag_name().name()))
    );
    document
        .descendants()
        .filter(|node| node.is_text())
        .filter_map(|node| node.text())
        .collect::<Vec<_>>()
        .join("|")
}

#[test]
fn each_model_has_the_plot_that_suits_its_inputs() {
    let cases = [
        (
            ENGEL.to_owned(),
            "quantile data.csv --target foodexp",
            "central 90%,median,income,235 rows of data.csv",
        ),
        (waves(0..60), "quantile data.csv --target up", "Observed against predicted,Calibration"),
        (waves(0..60), "ridge data.csv --target up,down", "± 2 sd,Task correlations"),
        (waves(0..60), "ridge data.csv --target up", "Residuals"),
        (
            patients(0..80),
            "classify data.csv --target state",
            "Where well is decided,Cost curve,ROC curve,Reliability",
        ),
        (
            patients(0..80),
            "classify data.csv --target state --ignore b",
            "probability of well,Cost curve",
        ),
        (patients(0..80), "density data.csv --ignore state", "Inliers at each θ,Share flagged"),
        (patients(0..80), "density data.csv --ignore state,b", "Level,Share flagged"),
        (
            table("day,y", 0..12, |[u, v, _]| format!("{}-06-01,{v}", 2000 + (u * 20.0) as u32)),
            "ridge data.csv --target y",
            "2010",
        ),
        ("x,y\n1,5\n".to_owned(), "ridge data.csv --target y", "1 row of"),
    ];
    for (data, fit, expected) in cases {
        let folder = Folder::with(data);
        let drawn = words(&folder, &format!("fit {fit} -o m.vvr --plot"));
        expected.split(',').for_each(|part| assert_says(&drawn, part));
        let again = words(&folder, "plot m.vvr data.csv -o");
        if drawn.contains("held out of the fit") {
            // A file holds no held-out answers, so `plot` judges the rows that it is given.
            assert!(!again.contains("held out") && again != drawn);
            expected.split(',').for_each(|part| assert_says(&again, part));
        } else {
            assert_eq!(again, drawn.replace(", on which the model was fitted", ""));
        }
    }
}

#[test]
fn a_dot_is_drawn_where_its_row_lies() {
    let folder = Folder::with("x,y\n0,0\n1,30\n4,10\n");
    folder.ok(&format!("fit ridge data.csv --target y {FIXED} --plot plot.svg"));
    let svg = String::from_utf8(folder.read("plot.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let at =
        |node: roxmltree::Node<'_, '_>, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let tick = |text, name| {
        at(
            document
                .descendants()
                .find(|node| node.has_tag_name("text") && node.text() == Some(text))
                .unwrap(),
            name,
        )
    };
    let dot = document.descendants().filter(|node| node.has_tag_name("circle")).nth(1).unwrap();
    // A label's baseline lies a little below its tick.
    assert_eq!(
        (at(dot, "cx"), (at(dot, "cy") + 4.0).round()),
        (tick("1.0", "x"), tick("30", "y").round())
    );
}

#[test]
fn a_model_calibrated_on_few_rows_draws_the_intervals_that_it_has() {
    let folder = Folder::with(waves(0..60));
    folder.write("held.csv", waves(60..70));
    for (ignored, widest) in [("--ignore down", "central 80%"), ("", "80% interval")] {
        folder.ok(&format!("fit quantile data.csv --target up {ignored} -o m.vvr"));
        folder.ok("calibrate m.vvr held.csv -o m.vvr");
        let drawn = words(&folder, "plot m.vvr data.csv -o");
        assert!(drawn.contains(widest) && !drawn.contains("90%"), "{drawn}");
    }
}

#[test]
fn markup_in_names_stays_text() {
    let folder =
        Folder::with(waves(0..30).replace("up", "<script>&amp;").replace("down", "a\u{1}]]>"));
    folder.ok("fit ridge data.csv --target <script>&amp;,a\u{1}]]> -o m.vvr");
    assert_says(&words(&folder, "plot m.vvr data.csv -o"), "<script>&amp;");
    assert_says(&words(&folder, "inspect m.vvr --plot"), "a ]]>");
}

#[test]
fn bounds_are_drawn_against_lambda_and_n() {
    let folder = Folder::with(waves(0..60));
    for fit in [
        "ridge data.csv --target up,down",
        "quantile data.csv --target up --theta-length-scale 0.3",
    ] {
        folder.ok(&format!("fit {fit} --plain {FIXED} -o m.vvr"));
        let drawn = words(&folder, "bound m.vvr data.csv --plot");
        ["Against λ", "Against n", "trivial"].iter().for_each(|part| assert_says(&drawn, part));
    }
}
