//! Running one side of a comparison in a process of its own, and remembering peers' answers.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::data::Split;
use crate::exchange::{Answer, Problem};
use crate::load::children_seconds;
use crate::ours::Job;
use crate::{THREADS, workplace};

const THREAD_VARIABLES: [&str; 2] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"];

#[derive(Clone, Copy)]
pub enum Side {
    /// A job of ours, on so many threads.
    Ours(Job, usize),
    /// A function of `scripts/`, as `module.function`.
    Python(&'static str),
    /// The same, on one thread.
    PythonAlone(&'static str),
    /// kernlab's `kqr`, once [`install_r`] has passed.
    Kqr,
}

impl Side {
    pub fn run(self, split: &Split) -> Result<Answer> {
        let folder = tempfile::tempdir()?;
        Problem::write(split, folder.path())?;
        let (start, before) = (Instant::now(), children_seconds());
        finish(self.command()?.arg(folder.path()))?;
        let (wall, processor) = (start.elapsed().as_secs_f64(), children_seconds() - before);
        let mut answer = Answer::read(folder.path())?;
        answer.figures.set("process_seconds", wall);
        answer.figures.set("process_cpu_seconds", processor);
        answer.figures.set("process_megabytes", answer.figures.get("fit_megabytes"));
        Ok(answer)
    }

    /// The answer stored for the problem `label`, or a new one if there is none or if asked.
    pub fn cached(self, label: &str, split: &Split, refresh: bool) -> Result<Answer> {
        let folder = workplace("cache").join(self.name()).join(label);
        if !refresh && let Ok(answer) = Answer::read(&folder) {
            return Ok(answer);
        }
        eprintln!("  running {} on {label}", self.name());
        let answer = self.run(split)?;
        answer.write(&folder)?;
        Ok(answer)
    }

    fn name(self) -> String {
        match self {
            Self::Ours(job, _) => {
                job.to_possible_value().expect("none is hidden").get_name().into()
            }
            Self::Python(function) | Self::PythonAlone(function) => {
                function.rsplit('.').next().unwrap_or(function).into()
            }
            Self::Kqr => "kqr".into(),
        }
    }

    fn command(self) -> Result<Command> {
        Ok(match self {
            Self::Ours(_, threads) => {
                let mut command = Command::new(env::current_exe()?);
                command.args(["ours", &self.name(), &threads.to_string()]);
                command
            }
            Self::Python(function) => {
                let mut command = python("run.py")?;
                command.arg(function);
                command
            }
            Self::PythonAlone(function) => {
                let mut command = Self::Python(function).command()?;
                command.envs(THREAD_VARIABLES.map(|variable| (variable, "1")));
                command
            }
            Self::Kqr => interpreter(&rscript(), "kqr.R"),
        })
    }
}

/// A command that runs one of `scripts/` in the peers' environment.
pub fn python(script: &str) -> Result<Command> {
    Ok(interpreter(&peers_python()?, script))
}

/// pip, for the peers' environment.
pub fn pip() -> Result<Command> {
    let mut command = Command::new(peers_python()?);
    command.args(["-m", "pip", "--disable-pip-version-check"]);
    Ok(command)
}

fn peers_python() -> Result<PathBuf> {
    env::var_os("VVRKHS_BENCH_PYTHON")
        .map(PathBuf::from)
        .context("VVRKHS_BENCH_PYTHON is not set: run this through `cargo xtask`")
}

fn interpreter(program: &Path, script: &str) -> Command {
    let mut command = Command::new(program);
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(script));
    for variable in THREAD_VARIABLES {
        command.env(variable, THREADS.to_string());
    }
    // Where these are set they hold OpenBLAS to an old, slow kernel, which would flatter us.
    command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    command
}

/// Runs a command with its output on standard error, which keeps it out of the tables.
pub fn finish(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.stdout(std::io::stderr()).status();
    let status = status.with_context(|| format!("could not start {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

fn rscript() -> PathBuf {
    workplace("r/bin/Rscript")
}

/// Installs R with kernlab on OpenBLAS from conda-forge, unless it is there already.
pub fn install_r() -> Result<()> {
    if rscript().exists() {
        return Ok(());
    }
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
    finish(micromamba.arg(workplace("r")).args(["r-kernlab", "libblas=*=*openblas"]))
}
