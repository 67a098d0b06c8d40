//! The driver behind `cargo xtask bench` and `cargo xtask reproduce`.
//!
//! It makes each problem, hands the same one to vvrkhs and to a peer, and scores both answers
//! with the same code. An experiment is a function that returns a [`table::Table`].

mod bench;
mod data;
mod exchange;
mod figure;
mod load;
mod ours;
mod protocol;
mod reproduce;
mod results;
mod score;
mod sets;
mod side;
mod synthetic;
mod table;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;

use table::Table;

/// The threads that each side of a comparison gets.
const THREADS: usize = 2;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time vvrkhs beside its peers
    Bench(bench::Options),
    /// Measure accuracy against published results and tuned peers
    Reproduce(reproduce::Options),
    /// Run our side of one comparison, in a process whose memory is its own
    #[command(hide = true)]
    Ours { job: ours::Job, threads: usize, folder: PathBuf },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Bench(options) => run_each(&options.experiments, |each| each.run(&options)),
        Task::Reproduce(options) => run_each(&options.experiments, |each| each.run(&options)),
        Task::Ours { job, threads, folder } => job.answer(threads, &folder),
    }
}

/// Runs the chosen experiments, or all if none is. One that fails does not stop the rest.
fn run_each<E: clap::ValueEnum>(chosen: &[E], run: impl Fn(&E) -> Result<Table>) -> Result<()> {
    let mut failed = Vec::new();
    for experiment in if chosen.is_empty() { E::value_variants() } else { chosen } {
        let about = experiment.to_possible_value().expect("no experiment is hidden");
        let name = about.get_name();
        println!("## {name}: {}\n", about.get_help().unwrap_or_default());
        let (start, ticks) = (Instant::now(), load::Ticks::now());
        match run(experiment) {
            Ok(mut table) => {
                if let Some(warning) = ticks.and_then(|ticks| ticks.warning()) {
                    table.note(warning);
                }
                println!("{table}");
            }
            Err(error) => {
                println!("Failed: {error:#}\n");
                failed.push(name.to_owned());
            }
        }
        eprintln!("{name} took {:.0} s\n", start.elapsed().as_secs_f64());
    }
    ensure!(failed.is_empty(), "could not finish: {}", failed.join(", "));
    Ok(())
}

/// A path under `target/bench`, where the peers' answers, R and the figures are kept.
fn workplace(path: &str) -> PathBuf {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    workspace.expect("this crate lies in crates/").join("target/bench").join(path)
}
