//! Python virtual environments, kept under `target/venv`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{Run, command, root};

pub struct Environment(PathBuf);

impl Environment {
    /// The environment `name`, made anew if the `requirements` file has changed since last time.
    pub fn ensure(name: &str, requirements: &str) -> Result<Self> {
        let environment = Self(root().join("target/venv").join(name));
        let wanted = fs::read(root().join(requirements))
            .with_context(|| format!("could not read {requirements}"))?;
        let stamp = environment.0.join("requirements.txt");
        if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
            Self::create(environment.0.clone())?
                .pip("install --requirement")
                .arg(requirements)
                .run()?;
            fs::write(stamp, wanted)?;
        }
        Ok(environment)
    }

    /// An empty environment in this folder.
    pub fn create(folder: PathBuf) -> Result<Self> {
        let python = if cfg!(windows) { "python" } else { "python3" };
        command(python, "-m venv --clear").arg(&folder).run()?;
        Ok(Self(folder))
    }

    pub fn pip(&self, arguments: &str) -> Command {
        let pip = format!("-m pip --quiet --disable-pip-version-check {arguments}");
        command(self.program("python"), &pip)
    }

    /// The path of a program installed in this environment.
    pub fn program(&self, name: &str) -> PathBuf {
        self.0.join(if cfg!(windows) { "Scripts" } else { "bin" }).join(name)
    }
}
