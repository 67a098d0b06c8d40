//! The checks of the Python package.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::python::Environment;
use crate::shell::{Run, cargo, command, root};

const CRATE: &str = "crates/vvrkhs-py";

pub fn tools() -> Result<Environment> {
    Environment::ensure("python", &format!("{CRATE}/requirements.txt"))
}

/// ruff on all Python, and mypy on the package's source.
pub fn lint(tools: &Environment) -> Result<()> {
    command(tools.program("ruff"), "format --check --no-cache").run()?;
    command(tools.program("ruff"), "check --no-cache").run()?;
    let mut mypy = command(tools.program("mypy"), "--cache-dir");
    mypy.arg(root().join("target/mypy")).current_dir(root().join(CRATE)).run()
}

pub struct Built {
    pub program: PathBuf,
    /// The package's native module.
    pub library: PathBuf,
}

pub fn build() -> Result<Built> {
    // With the features of the Rust tests, which `--tests` selects, every dependency is reused.
    cargo("build --workspace --all-features --locked --lib --bins --tests").run()?;
    let this = env::current_exe()?;
    Ok(Built {
        program: this.with_file_name(format!("vvrkhs{EXE_SUFFIX}")),
        library: this.with_file_name(format!("{DLL_PREFIX}vvrkhs_native{DLL_SUFFIX}")),
    })
}

pub fn test() -> Result<()> {
    let (tools, Built { program, library }) = (tools()?, build()?);
    let module = if cfg!(windows) { "_native.pyd" } else { "_native.abi3.so" };
    fs::copy(&library, root().join(CRATE).join("python/vvrkhs").join(module))
        .with_context(|| format!("could not copy {}", library.display()))?;
    command(tools.program("python"), "-m pytest --quiet -p no:cacheprovider -n 2 --dist worksteal")
        .env("VVRKHS_PROGRAM", program)
        .current_dir(root().join(CRATE))
        .run()
}
