//! The project's development tasks. They link no numerical crate, so they start at once.

mod codegen;
mod minimum_rust;
mod package;
mod python;
mod release;
mod shell;

use std::process::ExitCode;
use std::thread;

use anyhow::{Result, bail};

use python::Environment;
use shell::{Run, cargo};

const USAGE: &str = "\
Usage: cargo xtask TASK

  lint                           check formatting, lints and documentation, with warnings denied
  test [python]                  run every test, or only those of the Python package
  codegen [--check]              write the schema, reference, completions, kernel tables and stubs
  bench [OPTIONS]                time vvrkhs beside its peers (--help lists the experiments)
  reproduce [OPTIONS]            measure accuracy on public data (--help lists the experiments)
  release VERSION [--execute]    check and build a release; only --execute commits and tags it";

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["lint"] => lint(),
        ["test"] => test(),
        ["test", "python"] => package::test(),
        ["codegen"] => codegen::run(false),
        ["codegen", "--check"] => codegen::run(true),
        ["release", version] => release::run(version, false),
        ["release", version, "--execute"] => release::run(version, true),
        ["bench" | "reproduce", ..] => measure(&arguments),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("`{}` is not a task\n\n{USAGE}", arguments.join(" ")),
    }
}

fn lint() -> Result<()> {
    cargo("fmt --all --check").run()?;
    minimum_rust::check()?;
    // Installing Python's tools takes minutes of one core, which cargo often leaves idle.
    thread::scope(|scope| {
        let tools = scope.spawn(package::tools);
        cargo("clippy --workspace --all-targets --all-features --locked -- --deny warnings")
            .run()?;
        cargo("doc --workspace --lib --all-features --no-deps --locked")
            .env("RUSTDOCFLAGS", "--deny warnings")
            .run()?;
        package::lint(&tools.join().expect("installing does not panic")?)
    })
}

fn test() -> Result<()> {
    cargo("test --workspace --all-features --locked --no-fail-fast").run()?;
    package::test()
}

/// Hands the whole command line to `vvrkhs-bench`, with an interpreter that has the peers.
fn measure(arguments: &[&str]) -> Result<()> {
    let mut driver = cargo("run --release --package vvrkhs-bench --");
    if !arguments.iter().any(|argument| matches!(*argument, "--help" | "-h")) {
        let peers = Environment::ensure("peers", "crates/vvrkhs-bench/scripts/requirements.txt")?;
        driver.env("VVRKHS_BENCH_PYTHON", peers.program("python"));
    }
    // Paths on the command line are relative to where the user stands.
    driver.current_dir(".").args(arguments).run()
}
