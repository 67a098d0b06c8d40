//! Making a release. All of it happens in a clone under `target/`, so that a dry run or a failure
//! leaves the checkout as it was. Nothing is ever pushed or published.

mod artefacts;
mod breaks;
mod compatibility;
mod version;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo, command, root};
use version::Version;

/// The published libraries, each after those that it depends on.
const LIBRARIES: [&str; 5] =
    ["vvrkhs-kernels", "vvrkhs-solvers", "vvrkhs-theory", "vvrkhs-itl", "vvrkhs"];

/// The clone. It is kept between runs, for what it has built.
struct Tree(PathBuf);

pub fn run(version: &str, execute: bool) -> Result<()> {
    let version: Version = version.parse()?;
    let changes = git("status --porcelain").text()?;
    ensure!(changes.is_empty(), "commit or remove these changes first:\n{changes}");
    let last = compatibility::last_release(root())?;
    if let Some((last, _)) = &last {
        ensure!(version > *last, "{version} must come after the last release, {last}");
    }

    let tree = Tree::at_head()?;
    version.apply(&tree)?;
    compatibility::freeze(&tree, version)?;
    tree.git("add --all").run()?;
    tree.git("commit --quiet --message")
        .arg(format!(
            "Release {version}\n\nSets the version, and freezes what it saves and offers."
        ))
        .run()?;
    for task in ["lint", "test", "codegen --check"] {
        tree.cargo("xtask").args(task.split(' ')).run()?;
    }
    match last {
        Some((_, commit)) => breaks::check(&tree, &commit)?,
        None => eprintln!("There is no earlier release to compare the interface with."),
    }
    let folder = root().join(format!("target/dist/{version}"));
    artefacts::build(&tree, version, &folder)?;

    if execute {
        git("pull --quiet --ff-only").arg(&tree.0).arg("HEAD").run()?;
        git("tag").arg(format!("v{version}")).run()?;
        println!("Committed and tagged {version}. To publish it, see docs/contributing.md.");
    } else {
        println!("{version} is ready. This was a dry run: --execute commits and tags it.");
    }
    println!("The crates, the program, the wheel and their checksums are in {}", folder.display());
    Ok(())
}

fn git(arguments: &str) -> Command {
    command("git", arguments)
}

impl Tree {
    fn at_head() -> Result<Self> {
        let tree = Self(root().join("target/releasing"));
        fs::create_dir_all(&tree.0)?;
        tree.git("init --quiet").run()?;
        tree.git("fetch --quiet").arg(root()).arg("HEAD").run()?;
        tree.git("reset --quiet --hard FETCH_HEAD").run()?;
        tree.git("clean --quiet --force -d").run()?;
        // The checkout may have an author of its own.
        for key in ["user.name", "user.email"] {
            if let Ok(value) = git("config").arg(key).text() {
                tree.git("config").args([key, value.trim()]).text()?;
            }
        }
        Ok(tree)
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.join(path)
    }

    fn git(&self, arguments: &str) -> Command {
        self.within(git(arguments))
    }

    fn cargo(&self, arguments: &str) -> Command {
        self.within(cargo(arguments))
    }

    fn within(&self, mut command: Command) -> Command {
        command.current_dir(&self.0).env("CARGO_TARGET_DIR", self.path("target"));
        command
    }
}
