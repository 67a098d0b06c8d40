//! Each kind of model, from a table to predictions and scores.

use std::fs::File;

use vvrkhs::table::Schema;
use vvrkhs::{CostClassification, LevelSetEstimation, MultiTaskRidge, QuantileRegression};
use vvrkhs::{Matrix, Model, ModelFile};

use crate::support::{
    Csv, ENGEL, FIXED, Folder, assert_near, assert_says, mean, number, patients, table, waves,
};

#[test]
fn ridge_predictions_are_the_librarys_to_the_last_bit() {
    let folder = Folder::with(waves(0..40));
    assert_says(
        &folder.ok(&format!("fit ridge data.csv --target down,up {FIXED} --coupling 0.3 -o m.vvr")),
        "converged",
    );
    let data = Csv::parse(&waves(0..40));
    let y = Matrix::from_rows(&[data.numbers("down"), data.numbers("up")]).unwrap().transposed();
    let settings = MultiTaskRidge::new()
        .length_scale(1.0)
        .lambda(0.001)
        .coupling(vvrkhs::Coupling::MixedEffect(0.3));
    let model = settings.fit(&data.numbers("x"), &y).unwrap();

    let predicted = folder.csv("predict m.vvr data.csv --std --keep x");
    assert_eq!(predicted.names, ["x", "down", "up", "down_std", "up_std"]);
    assert_eq!(predicted.numbers("up"), model.predict(&data.numbers("x")).unwrap().column(1));
    assert_eq!(
        predicted.numbers("down_std"),
        model.predict_std(&data.numbers("x")).unwrap().column(0)
    );

    let errors =
        predicted.numbers("up").into_iter().zip(data.numbers("up")).map(|(f, y)| (f - y).abs());
    assert_near(
        number(&folder.json("score m.vvr data.csv")["targets"][1]["mae"]),
        mean(errors),
        1e-12,
    );
}

#[test]
fn an_empty_target_cell_borrows_from_the_other_task() {
    let folder = Folder::with(table("x,up,down", 0..80, |[x, u, v]| {
        let wave = (12.0 * x).sin();
        let down = if x < 0.6 { (-wave + 0.1 * (v - 0.5)).to_string() } else { String::new() };
        format!("{x},{},{down}", wave + 0.1 * (u - 0.5))
    }));
    folder.ok("fit ridge data.csv --target up,down -o m.vvr");
    folder.write("new.csv", "x\n0.916\n");
    assert_near(folder.csv("predict m.vvr new.csv").numbers("down")[0], 1.0, 0.2);
    assert!(number(&folder.json("inspect m.vvr")["task_correlations"][0][1]) < -0.9);
    assert_says(&folder.ok("inspect m.vvr"), "Task correlations");
}

#[test]
fn a_task_column_gives_one_column_of_predictions() {
    let row = |[x, u, _]: [f64; 3]| {
        if u < 0.5 { format!("north,{x},{x}") } else { format!("south,{x},{}", x + 10.0) }
    };
    let folder = Folder::with(table("site,x,y", 0..40, row));
    folder.ok("fit ridge data.csv --target y --task-column site -o m.vvr");
    folder.write("new.csv", "x,site\n0.5,south\n0.5,north\n");
    let predicted = folder.csv("predict m.vvr new.csv");
    assert_eq!(predicted.names, ["y"]);
    assert_near(predicted.numbers("y")[0], 10.5, 0.05);
    assert_near(predicted.numbers("y")[1], 0.5, 0.05);
    assert_eq!(folder.json("score m.vvr data.csv")["tasks"][1]["name"], "south");
    folder.write("new.csv", "x,site\n0.5,east\n");
    folder.fails("predict m.vvr new.csv", 1, "`east` is none of the tasks");
}

#[test]
fn engels_quantiles_are_ordered_and_calibrated() {
    let folder = Folder::with(ENGEL);
    assert_says(&folder.ok("fit quantile data.csv --target foodexp -o m.vvr"), "converged");
    let model = folder.json("inspect m.vvr");
    assert_eq!([&model["task"], &model["report"]["status"]], ["quantile", "converged"]);
    assert!(
        model["format_version"] == 3
            && number(&model["lambda"]) > 0.0
            && model["report"]["objective"].is_f64()
    );

    let bands = folder.csv("predict m.vvr data.csv");
    assert_eq!(bands.names, ["q0.05", "q0.5", "q0.95"]);
    assert_eq!(
        folder.csv("predict m.vvr data.csv --at 0.95,0.05").numbers("q0.05"),
        bands.numbers("q0.05")
    );
    let (y, lower, upper) =
        (Csv::parse(ENGEL).numbers("foodexp"), bands.numbers("q0.05"), bands.numbers("q0.95"));
    let coverage =
        mean((0..y.len()).map(|row| f64::from((lower[row]..=upper[row]).contains(&y[row]))));
    assert_near(coverage, 0.9, 0.06);
    assert_near(
        number(&folder.json("score m.vvr data.csv --at 0.05,0.95")["intervals"][0]["coverage"]),
        coverage,
        1e-12,
    );
}

#[test]
fn a_quantile_model_gives_the_whole_distribution() {
    let rows = |rows| table("x,y", rows, |[x, u, _]| format!("{x},{}", x + u));
    let folder = Folder::with(rows(0..400));
    folder.ok("fit quantile data.csv --target y --lower-bound 0 -o m.vvr");
    folder.write("new.csv", "x\n0.5\n-30\n");
    let found = folder.csv("predict m.vvr new.csv --interval 0.8 --mean --cdf 0.75 --draws 500");
    for (name, expected) in [("lower0.8", 0.6), ("upper0.8", 1.4), ("mean", 1.0), ("cdf0.75", 0.25)]
    {
        assert_near(found.numbers(name)[0], expected, 0.07);
    }
    assert_near(mean((1..501).map(|draw| found.numbers(&format!("draw{draw}"))[0])), 1.0, 0.07);
    assert!(found.numbers("lower0.8")[1] >= 0.0);
    // A uniform variable of width 1 has a CRPS of 1/6.
    assert_near(number(&folder.json("score m.vvr data.csv")["crps"]), 1.0 / 6.0, 0.015);
}

#[test]
fn calibration_restores_coverage_and_knows_its_limits() {
    let rows = |rows, spread: f64| {
        table("x,y", rows, |[x, u, _]| format!("{x},{}", x + spread * (u - 0.5)))
    };
    let folder = Folder::with(rows(0..100, 1.0));
    folder.ok("fit quantile data.csv --target y -o m.vvr");
    folder.write("held.csv", rows(100..400, 1.5));
    folder.write("test.csv", rows(400..1400, 1.5));
    folder.ok("calibrate m.vvr held.csv -o c.vvr");
    let coverage = |model| {
        number(
            &folder.json(&format!("score {model} test.csv --at 0.05,0.95"))["intervals"][0]["coverage"],
        )
    };
    assert!(coverage("m.vvr") < 0.75);
    let calibrated = coverage("c.vvr");
    assert!((0.87..=0.93).contains(&calibrated), "{calibrated}");

    folder.write("held.csv", rows(100..110, 1.0));
    folder.ok("calibrate m.vvr held.csv -o c.vvr");
    folder.fails("predict c.vvr test.csv --interval 0.99", 1, "rows");
}

#[test]
fn decisions_follow_the_probability_and_the_costs() {
    let folder = Folder::with(patients(0..300));
    folder.ok("fit classify data.csv --target state --positive ill -o m.vvr");
    let plain = folder.csv("predict m.vvr data.csv");
    assert_eq!(plain.names, ["label", "probability"]);
    let (labels, probabilities) = (plain.texts("label"), plain.numbers("probability"));
    assert!(labels.iter().zip(&probabilities).all(|(label, p)| (*label == "ill") == (*p > 0.5)));
    let truth = Csv::parse(&patients(0..300)).numbers("a");
    assert!(mean(probabilities.iter().zip(truth).map(|(p, a)| (p - a).abs())) < 0.1);

    let at = folder.csv("predict m.vvr data.csv --at -0.9,0 --costs 3,1");
    assert_eq!(at, folder.csv("predict m.vvr data.csv --at=-0.9,0,0.5"));
    assert_eq!(at.texts("label@0"), labels);
    let ill = |name| at.texts(name).iter().filter(|label| **label == "ill").count();
    assert!(ill("label@-0.9") < ill("label@0") && ill("label@0") < ill("label@0.5"));

    folder.ok("calibrate m.vvr data.csv -o m.vvr");
    let score = folder.json("score m.vvr data.csv --sensitivity 0.9");
    assert!((0.9..0.93).contains(&number(&score["decisions"][0]["sensitivity"])), "{score}");

    folder.ok("fit classify data.csv --target state -o m.vvr");
    assert_eq!(folder.json("inspect m.vvr")["classes"]["positive"], "well");
}

#[test]
fn about_theta_of_the_rows_are_outliers_and_a_far_row_is_one() {
    // Calibration needs exchangeable rows, which evenly spread ones are not.
    let row = |even: [f64; 3]| {
        let [u, v, w] = even.map(|x| (1e6 * x * x).fract());
        format!("{},{}", u + v, v + w)
    };
    let rows = |rows| table("a,b", rows, row);
    let folder = Folder::with(rows(0..400));
    folder.ok("fit density data.csv -o m.vvr");
    folder.write("held.csv", rows(400..3000));
    folder.ok("calibrate m.vvr held.csv -o m.vvr");
    folder.write("data.csv", rows(3000..6000));
    let (flags, levels) = (
        folder.csv("predict m.vvr data.csv --at 0.1,0.5"),
        folder.csv("predict m.vvr data.csv").numbers("level"),
    );
    for theta in [0.1, 0.5] {
        let flagged = flags.numbers(&format!("outlier@{theta}"));
        assert!(
            flagged.iter().zip(&levels).all(|(flag, level)| (*flag == 1.0) == (*level < theta))
        );
        assert_near(mean(flagged.into_iter()), theta, 0.05);
    }
    assert!(number(&folder.json("score m.vvr data.csv")["largest_gap"]) < 0.06);
    folder.write("far.csv", "a,b\n9,-9\n");
    assert!(folder.csv("predict m.vvr far.csv").numbers("level")[0] < 0.01);
}

#[test]
fn the_same_seed_gives_the_same_file_and_weight_zero_removes_a_row() {
    let clean = table("x,w,y", 0..60, |[x, u, _]| format!("{x},1,{}", f64::from(u < x)));
    let folder = Folder::with(&clean);
    folder.write("wild.csv", clean + "1e6,0,1\n-1e6,0,7\n");
    for task in ["ridge", "quantile", "classify", "density"] {
        let fit = |data| {
            folder.ok(&format!(
                "fit {task} {data} --target y --weight w --seed 3 --threads 2 -o m.vvr"
            ));
            folder.read("m.vvr")
        };
        assert!(fit("data.csv") == fit("wild.csv"), "{task}");
    }
}

#[test]
fn a_long_table_streams_from_standard_input_in_order() {
    let folder = Folder::with(waves(0..20));
    folder.ok(&format!("fit ridge data.csv --target up --ignore down {FIXED} -o m.vvr"));
    folder.write("long.csv", waves(0..170_000));
    let piped = folder
        .command("predict m.vvr -")
        .stdin(File::open(folder.path("long.csv")).unwrap())
        .output()
        .unwrap();
    let all = Csv::parse(str::from_utf8(&piped.stdout).unwrap()).numbers("up");
    folder.write("last.csv", waves(169_999..170_000));
    assert_eq!(all.len(), 170_000);
    assert_near(all[169_999], folder.csv("predict m.vvr last.csv").numbers("up")[0], 1e-12);
}

#[test]
fn models_from_the_library_need_no_names() {
    let folder = Folder::with("a,b,y\n0,1,1\n1,0,2\n2,2,4\n");
    let x = [[0.0, 1.0], [1.0, 0.0], [2.0, 2.0]];
    let model =
        MultiTaskRidge::new().lambda(0.1).length_scale(1.0).fit(&x, &[1.0, 2.0, 4.0]).unwrap();
    let expected = model.predict(&x).unwrap().into_vec();
    let file = ModelFile::new(Model::Ridge(model));
    file.save(folder.path("bare.vvr")).unwrap();
    file.with_schema(Schema::numeric(["a", "b"], [""; 0]))
        .unwrap()
        .save(folder.path("named.vvr"))
        .unwrap();

    assert_eq!(folder.csv("predict bare.vvr data.csv").numbers("y"), expected);
    folder.write("moved.csv", "y,a,b\n1,0,1\n2,1,0\n4,2,2\n");
    let score = folder.json("score bare.vvr data.csv");
    assert_eq!(folder.json("score bare.vvr moved.csv --target y"), score);
    assert_eq!(folder.json("score named.vvr moved.csv"), score);
    folder.write("narrow.csv", "a\n1\n");
    folder.fails("predict bare.vvr narrow.csv", 1, "takes its 2 inputs by position");
}

#[test]
fn a_model_saved_here_predicts_the_same_bits_in_another_process() {
    let folder = Folder::with(patients(0..80));
    let data = Csv::parse(&patients(0..80));
    let (a, b) = (data.numbers("a"), data.numbers("b"));
    let ill: Vec<bool> = data.texts("state").iter().map(|state| *state == "ill").collect();
    let quantiles = QuantileRegression::new().fit(&a, &b).unwrap();
    let classifier = CostClassification::new().fit(&a, &ill).unwrap();
    let level_sets = LevelSetEstimation::new().fit(&a).unwrap();
    let cases = [
        ("q0.05", quantiles.predict(&a, &[0.05]).unwrap().into_vec(), ModelFile::new(quantiles)),
        ("probability", classifier.probability(&a).unwrap(), ModelFile::new(classifier)),
        ("level", level_sets.level(&a).unwrap(), ModelFile::new(level_sets)),
    ];
    for (column, expected, file) in cases {
        file.with_schema(Schema::numeric(["a"], [""; 0]))
            .unwrap()
            .save(folder.path("m.vvr"))
            .unwrap();
        assert_eq!(folder.csv("predict m.vvr data.csv").numbers(column), expected);
    }
}

#[test]
fn a_constant_column_with_a_gap_is_ignored_and_a_tiny_one_used() {
    let row =
        |[x, u, _]: [f64; 3]| format!("{},{:e},{x}", if u < 0.1 { "" } else { "0.1" }, 1e-15 * x);
    let folder = Folder::with(table("flat,tiny,y", 0..50, row));
    folder.ok("fit ridge data.csv --target y -o m.vvr");
    folder.write("new.csv", "flat,tiny\n7,3e-16\n");
    assert_near(folder.csv("predict m.vvr new.csv").numbers("y")[0], 0.3, 0.01);
}

#[test]
fn labels_and_names_stay_text_in_a_spreadsheet() {
    let folder = Folder::with(
        patients(0..60).replace("ill", "=1+1").replace("well", "-1").replace("a,b", "@a,b"),
    );
    folder.ok("fit classify data.csv --target state -o m.vvr");
    let predicted = folder.csv("predict m.vvr data.csv --at=-1,1 --keep @a");
    assert_eq!(predicted.names[0], "'@a");
    assert!(
        predicted.texts("label@-1").contains(&"-1")
            && predicted.texts("label@1").contains(&"'=1+1")
    );
}
