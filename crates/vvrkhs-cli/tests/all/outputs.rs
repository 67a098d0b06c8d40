//! What the program writes, and where.

use std::fs::{self, File};

use crate::support::{Csv, FIXED, Folder, assert_says, waves};

fn fit_to(output: &str) -> String {
    format!("fit ridge data.csv --target up --ignore down {FIXED} -o {output}")
}

#[test]
fn the_file_behind_standard_input_is_not_overwritten() {
    let folder = Folder::with(waves(0..20));
    folder.ok(&fit_to("m.vvr"));
    for arguments in ["fit ridge - --target up -o data.csv", "predict m.vvr - -o data.csv"] {
        let input = File::open(folder.path("data.csv")).unwrap();
        let outcome = folder.command(arguments).stdin(input).output().unwrap();
        assert_eq!(outcome.status.code(), Some(2));
        assert_says(&String::from_utf8_lossy(&outcome.stderr), "would destroy it");
        assert_eq!(folder.read("data.csv"), waves(0..20).as_bytes());
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_written_through() {
    use std::os::unix::fs::symlink;

    let folder = Folder::with(waves(0..20));
    fs::create_dir(folder.path("models")).unwrap();
    symlink("models/latest", folder.path("link")).unwrap();
    symlink("first.vvr", folder.path("models/latest")).unwrap();
    folder.ok(&fit_to("link"));
    assert!(folder.path("link").is_symlink());
    folder.ok("inspect models/first.vvr");
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(mode("models/first.vvr"), mode("data.csv"));

    symlink("circle", folder.path("circle")).unwrap();
    folder.fails(&fit_to("circle"), 1, "cannot write circle");
}

#[test]
fn a_name_that_is_too_long_is_refused_before_the_table_is_read() {
    let folder = Folder::with("");
    folder.fails(&fit_to(&"m".repeat(254)), 1, "cannot write mmm");
}

#[test]
fn kept_text_is_no_formula_under_any_delimiter() {
    let folder = Folder::with(waves(0..20));
    folder.ok(&fit_to("m.vvr"));
    folder.write("new.csv", "x,first,second\n0.5,a;=1+1;,b;=1+1;\n0.5,\"a\t@b\",\"b\t@b\n+c\"\n");
    let written = folder.ok("predict m.vvr new.csv --keep first,second");
    assert_eq!(Csv::parse(&written).texts("first"), ["a;=1+1;", "a\t@b"]);
    for delimiter in *b",;\t" {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.delimiter(delimiter).flexible(true).from_reader(written.as_bytes());
        for record in reader.into_records() {
            assert!(
                !record.unwrap().iter().any(|cell| cell.starts_with(['=', '@', '+'])),
                "{written}"
            );
        }
    }
}
