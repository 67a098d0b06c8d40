//! Replaying a release's commands.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{Compare, Release, assert_covers};

/// A line of `session.txt`: the arguments, and the file that the output goes to, if it is kept.
pub type Step<'a> = (&'a str, Option<&'a str>);

pub fn steps(session: &str) -> impl Iterator<Item = Step<'_>> {
    let lines = session.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_once(" > ").map_or((line, None), |(run, to)| (run, Some(to))))
}

fn run(arguments: &str, folder: &Path) -> String {
    let mut program = Command::new(env!("CARGO_BIN_EXE_vvrkhs-under-test"));
    let output = program.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// An output by its names: the keys of JSON, the columns of CSV, the options of each command.
fn parse(name: &str, text: &str) -> Value {
    let mut named = json!({});
    if name.ends_with(".json") {
        named = serde_json::from_str(text).unwrap();
    } else if name.ends_with(".csv") {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let header = reader.headers().unwrap().clone();
        for (row, record) in reader.records().enumerate() {
            for (column, cell) in record.unwrap().iter().enumerate() {
                named[format!("column {column}, {}", &header[column])][row.to_string()] =
                    cell.parse::<f64>().map_or(json!(cell), |number| json!(number));
            }
        }
    } else {
        for (command, help) in text.split("\n## ").filter_map(|part| part.split_once('\n')) {
            let lines = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
            let flags = lines.flat_map(|line| line.split([' ', ',']).take(3));
            // A wrapped description may start a line with something like `--group]`.
            flags
                .filter(|flag| flag.starts_with('-') && flag.ends_with(char::is_alphanumeric))
                .for_each(|flag| named[command][flag] = json!(1));
        }
    }
    named
}

fn replay(release: &Release) {
    let (session, saved) =
        (fs::read_to_string(release.0.join("session.txt")).unwrap(), release.saved());
    if release.is_freezing() {
        for (arguments, kept) in steps(&session) {
            let output = run(arguments, &saved);
            kept.into_iter().for_each(|name| fs::write(saved.join(name), &output).unwrap());
        }
    }

    let copy = tempfile::tempdir().unwrap();
    let anew = copy.path().join("saved");
    fs::create_dir(&anew).unwrap();
    for input in fs::read_dir(&release.0).unwrap().map(Result::unwrap) {
        if input.path().is_file() {
            fs::copy(input.path(), copy.path().join(input.file_name())).unwrap();
        }
    }
    for (arguments, kept) in steps(&session) {
        let with_new_models = run(arguments, &anew);
        let Some(name) = kept else { continue };
        let old = parse(name, &fs::read_to_string(saved.join(name)).unwrap());
        let place = saved.join(name).display().to_string();
        assert_covers(&parse(name, &with_new_models), &old, Compare::Names, &place);
    }
    assert_saved_models_answer(&session, release);
}

/// Runs, among a release's saved files, each step whose output was kept there.
pub fn assert_saved_models_answer(session: &str, release: &Release) {
    let saved = &release.saved();
    for (arguments, kept) in steps(session) {
        let Some(name) = kept else { continue };
        let old = parse(name, &fs::read_to_string(saved.join(name)).unwrap());
        let place = saved.join(name).display().to_string();
        assert_ne!(old, json!({}), "{place}");
        assert_covers(&parse(name, &run(arguments, saved)), &old, release.answers(), &place);
    }
}

#[test]
fn every_releases_commands_run_and_its_models_answer_as_they_did() {
    assert!(Release::all().inspect(replay).count() > 0, "no release is frozen");
}
