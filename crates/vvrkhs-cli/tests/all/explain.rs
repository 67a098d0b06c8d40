//! Explanations, shapes and the options of plots.

use crate::support::{Folder, assert_near, assert_says, number, table};

fn houses() -> Folder {
    Folder::with(table("area,town,age,price", 0..150, |[a, b, u]| {
        let town = ["<Aston>", "Brill", "Cley"][(3.0 * b) as usize];
        format!(
            "{},{town},{},{}",
            50.0 + 100.0 * a,
            (1e4 * u).fract(),
            100.0 + 200.0 * a + 40.0 * (3.0 * b).floor() + 20.0 * u
        )
    }))
}

#[test]
fn a_monotone_model_is_explained_in_the_tables_own_columns() {
    let folder = houses();
    folder.ok("fit quantile data.csv --target price --increasing AREA -o m.vvr");
    let found = folder.json("explain m.vvr data.csv --plot e.svg");
    let [area, town] = [0, 1].map(|k| &found["columns"][k]);
    assert_eq!(
        (&area["name"], &town["effect"]["categories"][0]),
        (&"area".into(), &"<Aston>".into())
    );
    assert_near(number(&area["importance"]), 0.64, 0.08);
    assert_near(
        number(&town["effect"]["effects"][2]) - number(&town["effect"]["effects"][0]),
        80.0,
        6.0,
    );
    assert_says(&String::from_utf8(folder.read("e.svg")).unwrap(), "&lt;Aston&gt;");

    folder.csv("predict m.vvr data.csv --at 0.9 --contributions").assert_parts_sum_to("q0.9");
    folder.fails("fit ridge data.csv --target price --increasing town", 1, "no order");
    folder.fails("fit ridge data.csv --target price --decreasing price", 2, "none of the inputs");
}

#[test]
fn contributions_add_up_to_the_answer_beside_them() {
    let folder = houses();
    folder.ok("fit quantile data.csv --target price -o m.vvr --plot fit.svg");
    assert_says(&String::from_utf8(folder.read("fit.svg")).unwrap(), "rows held out of the fit");
    for (options, answer) in [
        ("--mean", "mean"),
        ("--cdf 280", "cdf280"),
        ("--interval 0.9", "q0.5"),
        ("--at 0.1,0.9", "q0.5"),
    ] {
        folder
            .csv(&format!("predict m.vvr data.csv {options} --contributions"))
            .assert_parts_sum_to(answer);
    }
    assert_eq!(
        folder.json("explain m.vvr data.csv --mean --along town")["answer"],
        "mean of price"
    );
    folder.fails("explain m.vvr data.csv --at 2", 2, "--at has 2");
    folder.ok("fit classify data.csv --target town -o c.vvr --ignore age");
    folder.fails("explain c.vvr data.csv --at 0.5", 2, "does not depend on --at");
}

#[test]
fn a_plot_takes_its_look_from_the_options() {
    let folder = houses();
    folder.ok("fit quantile data.csv --target price --length-scale 50 --lambda 0.01 -o m.vvr");
    folder.ok("plot m.vvr data.csv -o p.svg --along area --levels 0.2,0.8 --title A&B --x-label m² --y-label pounds --size 700x450 --log-y");
    let svg = String::from_utf8(folder.read("p.svg")).unwrap();
    for part in [r#"width="700" height="450""#, "A&amp;B", ">m²<", ">pounds<", "θ = 0.8"] {
        assert_says(&svg, part);
    }
    folder.fails("plot m.vvr data.csv -o p.svg --along town", 2, "holds categories");
    folder.fails("plot m.vvr data.csv -o p.svg --levels 2", 2, "--levels has 2");
}
