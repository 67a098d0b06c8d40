//! Wrong calls, bad files, and runs that are cut short.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{FIXED, Folder, assert_says, waves};

const CONFIG: &str = r#"
lambda = 0.01
coupling = { mixed_effect = 0.5 }
kernel = { type = "sum", terms = [{ type = "periodic", length_scale = 1, period = 2.5 }, { type = "linear" }] }
"#;

fn fitted() -> Folder {
    let folder = Folder::with(waves(0..20));
    folder.ok(&format!("fit ridge data.csv --target up,down {FIXED} -o m.vvr"));
    folder
}

#[test]
fn a_wrong_call_ends_with_status_2() {
    let folder = fitted();
    folder.ok("fit quantile data.csv --target up -o q.vvr");
    let calls = [
        ("fit forest data.csv", "forest"),
        ("fit quantile data.csv", "--target"),
        ("fit ridge data.csv --target up --lambda -1", "a positive number"),
        ("fit ridge data.csv --target up --kernel gausian", "gaussian"),
        ("fit ridge data.csv --target up --coupling 2", "from 0 to 1"),
        ("fit ridge data.csv --target up --memory lots", "a size"),
        ("fit ridge data.csv --target up --plot fit.png", "SVG"),
        ("fit ridge data.csv --target up -o data.csv", "would destroy it"),
        ("fit quantile data.csv --target up --lambda theory", "is for `fit ridge`"),
        ("fit quantile data.csv --target up --anchors 0.5,2", "strictly between 0 and 1"),
        ("predict m.vvr data.csv --at 0.5", "no θ"),
        ("predict m.vvr data.csv --mean", "--mean is for a quantile model"),
        ("predict q.vvr data.csv --at 0", "strictly between 0 and 1"),
        ("predict q.vvr data.csv --at 1.5", "--at has 1.5"),
        ("predict q.vvr data.csv --at NaN", "a finite number"),
        ("bound", "<MODEL>"),
        ("bound --samples 10", "--kappa"),
    ];
    for (arguments, message) in calls {
        folder.fails(arguments, 2, message);
    }
}

#[test]
fn other_failures_end_with_status_1_and_name_the_file() {
    let folder = fitted();
    let bytes = folder.read("m.vvr");
    let changed = |at: usize| {
        bytes.iter().enumerate().map(|(k, byte)| byte ^ (4 * u8::from(k == at))).collect::<Vec<_>>()
    };
    folder.write("short.vvr", &bytes[..bytes.len() / 2]);
    folder.write("altered.vvr", changed(bytes.len() / 2));
    folder.write("newer.vvr", changed(8));
    folder.write("bad.toml", "seed = 1\nlamda = 0.1\n");
    folder.write("typed.toml", "seed = 1\nlambda = 'small'\n");
    folder.write("nan.toml", "lambda = nan");
    folder.write("broken.toml", "seed = 1\nlambda = = 2\n");
    let calls = [
        (
            "fit quantile data.csv --target up --config typed.toml",
            "typed.toml: `lambda`: invalid type",
        ),
        ("fit density data.csv --config nan.toml", "`lambda`: every number must be finite"),
        ("fit density data.csv --config broken.toml", "broken.toml: line 2: "),
        ("predict short.vvr data.csv", "short.vvr: the model file is cut short"),
        ("predict altered.vvr data.csv", "altered.vvr: the model file was altered"),
        ("inspect newer.vvr", "newer format 7"),
        ("predict data.csv m.vvr", "data.csv: this is not a vvrkhs model file"),
        ("predict m.vvr absent.csv", "absent.csv"),
        ("fit ridge data.csv --target up -o absent/m.vvr", "cannot write absent/m.vvr"),
        (
            "fit ridge data.csv --target up --config bad.toml",
            "bad.toml: there is no setting \"lamda\"",
        ),
        ("fit ridge data.csv --target up --plain --memory 1KB", "the budget is"),
        ("calibrate m.vvr data.csv -o c.vvr", "this is a ridge model"),
    ];
    for (arguments, message) in calls {
        folder.fails(arguments, 1, message);
    }
}

#[test]
fn every_command_has_help_and_completions() {
    let folder = Folder::with("");
    assert_says(&folder.ok("reference"), "## `vvrkhs fit density`");
    assert_says(&folder.ok("completions bash"), "--theta-length-scale");
}

#[test]
fn options_win_over_the_configuration_file() {
    let folder = fitted();
    folder.write("settings.toml", CONFIG);
    folder.ok("fit ridge data.csv --target up,down --config settings.toml --lambda 0.25 -o m.vvr");
    let model = folder.json("inspect m.vvr");
    assert_eq!((&model["lambda"], &model["task_correlations"][0][1]), (&0.25.into(), &0.5.into()));
    assert!(model["report"]["kernel"].as_str().unwrap().contains("period 2.5"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = fitted();
    folder.write("many.csv", waves(0..50_000));
    let mut child = folder
        .command("predict m.vvr many.csv")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((header.as_str(), ended.status.code(), ended.stderr.len()), ("up,down", Some(0), 0));
}

#[test]
fn a_run_that_is_killed_or_fails_leaves_earlier_files_whole() {
    let folder = fitted();
    let earlier = folder.read("m.vvr");
    folder.write("out.csv", "earlier");
    for arguments in ["fit ridge - --target up -o m.vvr", "predict m.vvr - -o out.csv"] {
        let mut child = folder.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds and more than a batch, so the program is well under way when this returns.
        child.stdin.as_mut().unwrap().write_all(waves(0..200_000).as_bytes()).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
    }
    folder.write("late.csv", waves(0..100_000) + "oops,1,1\n");
    folder.fails("predict m.vvr late.csv -o out.csv", 1, "row 100001 (line 100002), column `x`");
    assert_eq!((folder.read("m.vvr"), folder.read("out.csv")), (earlier, b"earlier".to_vec()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_configuration_never_crashes_the_program(
        edits in prop::collection::vec((0..CONFIG.len(), 0..4usize, r#"[\[\]{}=,"0-9.-]{0,2}|nan|inf|e300|e-300"#), 1..3),
    ) {
        let mut text = CONFIG.to_owned();
        for (start, length, insert) in edits {
            text.replace_range(start.min(text.len())..(start + length).min(text.len()), &insert);
        }
        let folder = Folder::with(waves(0..8));
        folder.write("settings.toml", text);
        let outcome = folder.run("fit ridge data.csv --target up,down --config settings.toml");
        prop_assert!(matches!(outcome.status, Some(0 | 1)), "{}", outcome.stderr);
    }
}
