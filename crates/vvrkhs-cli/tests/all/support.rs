//! A scratch folder to run the program in, and tables to feed it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const ENGEL: &str = include_str!("../../samples/engel.csv");
/// Settings that leave a ridge nothing to tune.
pub const FIXED: &str = "--length-scale 1 --lambda 0.001";

pub struct Folder(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// A folder that holds `data.csv`.
    pub fn with(data: impl AsRef<[u8]>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("data.csv", data);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vvrkhs"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "{arguments}: {}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn csv(&self, arguments: &str) -> Csv {
        Csv::parse(&self.ok(arguments))
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, message: &str) {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(status), "{arguments}: {}", outcome.stderr);
        assert_says(&outcome.stderr, message);
    }
}

#[derive(Debug, PartialEq)]
pub struct Csv {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Csv {
    pub fn parse(text: &str) -> Self {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        let mut rows: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
        Self { names: rows.remove(0), rows }
    }

    #[track_caller]
    pub fn texts(&self, name: &str) -> Vec<&str> {
        let column = self.names.iter().position(|found| found == name).expect(name);
        self.rows.iter().map(|row| row[column].as_str()).collect()
    }

    #[track_caller]
    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.texts(name).into_iter().map(|text| text.parse().unwrap()).collect()
    }

    /// The base and the contributions, in every row.
    #[track_caller]
    pub fn assert_parts_sum_to(&self, answer: &str) {
        let names =
            self.names.iter().filter(|name| *name == "base" || name.starts_with("contribution_"));
        let parts = Vec::from_iter(names.map(|name| self.numbers(name)));
        for (row, answer) in self.numbers(answer).into_iter().enumerate() {
            assert_near(parts.iter().map(|part| part[row]).sum(), answer, 1e-9);
        }
    }
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// A table whose rows are made from three numbers that fill the unit cube evenly.
pub fn table(header: &str, rows: std::ops::Range<u32>, row: impl Fn([f64; 3]) -> String) -> String {
    // With equal powers of k, each number would be a fast cycle in the others, which a fit can find.
    let point = |k: u32| {
        [(2f64, 1), (3.0, 2), (7.0, 3)].map(|(prime, power)| {
            (f64::from(k % 9973 + 1).powi(power) * prime.sqrt() + f64::from(k / 9973) * 0.618)
                .fract()
        })
    };
    rows.fold(format!("{header}\n"), |text, k| text + &row(point(k)) + "\n")
}

/// Two inputs, and a class whose probability is `a`.
pub fn patients(rows: std::ops::Range<u32>) -> String {
    table("a,b,state", rows, |[a, b, u]| format!("{a},{b},{}", if u < a { "ill" } else { "well" }))
}

/// One input, and two targets that mirror each other.
pub fn waves(rows: std::ops::Range<u32>) -> String {
    table("x,up,down", rows, |[x, u, v]| {
        let wave = (6.0 * x).sin();
        format!("{x},{},{}", wave + 0.2 * (u - 0.5), -wave + 0.2 * (v - 0.5))
    })
}
