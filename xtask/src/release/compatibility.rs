//! Holding later versions to a release. `tests/compatibility/README.md` describes the folders.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Tree, Version, git};
use crate::shell::{Run, entries, name};

const FOLDER: &str = "tests/compatibility";

fn releases(folder: &Path) -> Result<Vec<Version>> {
    let mut versions: Vec<Version> =
        entries(folder)?.iter().filter_map(|path| name(path).parse().ok()).collect();
    versions.sort();
    Ok(versions)
}

/// The newest frozen version in a checkout, and the commit that froze it. Unlike a tag, that is in every full clone.
pub fn last_release(checkout: &Path) -> Result<Option<(Version, String)>> {
    let shallow = git("rev-parse --is-shallow-repository").current_dir(checkout).text()?;
    // Its first commit seems to add every file, so the interface would be compared with itself.
    ensure!(
        shallow.trim() == "false",
        "this clone is shallow, so the last release cannot be found: run `git fetch --unshallow`"
    );
    let Some(version) = releases(&checkout.join(FOLDER))?.pop() else { return Ok(None) };
    let commit = git("log -1 --format=%H --diff-filter=A --")
        .arg(format!("{FOLDER}/{version}/session.txt"))
        .current_dir(checkout)
        .text()?;
    Ok(Some((version, commit.trim().to_owned())))
}

/// Makes the release's folder from `next`, and has the tests save its models, pickles and answers there.
pub fn freeze(tree: &Tree, version: Version) -> Result<()> {
    let all = tree.path(FOLDER);
    let (earlier, frozen) = (releases(&all)?.pop(), all.join(version.to_string()));
    match all.join("next") {
        next if next.exists() => fs::rename(next, &frozen)?,
        _ => fs::create_dir(&frozen)?,
    }
    if let Some(earlier) = earlier {
        for input in entries(&all.join(earlier.to_string()))? {
            let copy = frozen.join(name(&input));
            let is_program = input.extension().is_some_and(|kind| kind == "rs" || kind == "py");
            if input.is_file() && !is_program && !copy.exists() {
                fs::copy(input, copy)?;
            }
        }
    }

    let mut modules = "//! Written by `cargo xtask release`.\n".to_owned();
    for release in releases(&all)? {
        if all.join(format!("{release}/program.rs")).exists() {
            let module = release.to_string().replace('.', "_");
            modules += &format!("\n#[path = \"{release}/program.rs\"]\nmod v{module};\n");
        }
    }
    fs::write(all.join("programs.rs"), modules)?;
    // Selecting the whole workspace gives the features, and so the build, of `cargo xtask test`.
    tree.cargo("test --workspace --all-features --test workspace compatibility")
        .env("VVRKHS_FREEZE", version.to_string())
        .run()?;
    tree.cargo("xtask test python")
        .env("VVRKHS_FREEZE", version.to_string())
        .env("PYTEST_ADDOPTS", "-k programs_written_against_each_release")
        .run()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_baseline_is_the_commit_that_froze_a_release_and_a_shallow_clone_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let (full, shallow) = (folder.path().join("full"), folder.path().join("shallow"));
        let run = |arguments: &str| git(arguments).current_dir(&full).text().unwrap();
        let commit = "-c user.name=A -c user.email=a@example.org -c commit.gpgsign=false \
                      commit --quiet --allow-empty --message A";
        let frozen = full.join(FOLDER).join("0.1.0");
        fs::create_dir_all(&frozen).unwrap();
        fs::write(frozen.join("session.txt"), "reference").unwrap();
        run("init --quiet");
        run("add --all");
        run(commit);
        let release = run("rev-parse HEAD");
        run(commit);
        assert_eq!(last_release(&full).unwrap().unwrap().1, release.trim());

        run("clone --quiet --no-local --depth 1 . ../shallow");
        assert!(last_release(&shallow).unwrap_err().to_string().contains("--unshallow"));
    }
}
