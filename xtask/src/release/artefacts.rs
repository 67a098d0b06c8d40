//! Building what users install, and trying each piece as they would, away from the checkout.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::{LIBRARIES, Tree, Version};
use crate::python::Environment;
use crate::shell::{Run, command, entries, name, read};

const PROGRAM: &str = "vvrkhs-cli";

pub fn build(tree: &Tree, version: Version, folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    // Cargo takes a package from git or a registry to be unchanged while its version is, so it
    // would reuse what a dry run of this version built.
    for profile in ["dev", "release"] {
        let ours = LIBRARIES.into_iter().chain([PROGRAM]).flat_map(|name| ["--package", name]);
        tree.cargo("clean --quiet --profile").arg(profile).args(ours).run()?;
    }
    crates(tree, version, folder)?;
    let program = folder.join(format!("vvrkhs-{version}-{ARCH}-{OS}{EXE_SUFFIX}"));
    install_program(tree, &program)?;
    wheel(tree, folder, &program)?;

    let mut sums = String::new();
    for path in entries(folder)? {
        sums.extend(Sha256::digest(fs::read(&path)?).iter().map(|byte| format!("{byte:02x}")));
        sums += &format!("  {}\n", name(&path));
    }
    Ok(fs::write(folder.join("SHA256SUMS"), sums)?)
}

fn url(tree: &Tree) -> String {
    format!("file://{}", tree.0.display().to_string().replace('%', "%25").replace(' ', "%20"))
}

/// The first block of code in a README.
fn example(readme: &Path, language: &str) -> Result<String> {
    let text = read(readme)?;
    let code =
        text.split_once(&format!("```{language}\n")).and_then(|(_, on)| on.split_once("```"));
    Ok(code.with_context(|| format!("{} has no example", readme.display()))?.0.to_owned())
}

/// Packages and verifies the crates, then runs each library's example from its package.
fn crates(tree: &Tree, version: Version, folder: &Path) -> Result<()> {
    let published = || LIBRARIES.into_iter().chain([PROGRAM]);
    tree.cargo("package --locked").args(published().flat_map(|name| ["--package", name])).run()?;
    for name in published() {
        let file = format!("{name}-{version}.crate");
        fs::copy(tree.path("target/package").join(&file), folder.join(file))?;
    }

    let unpacked = |name: &str| tree.path(format!("target/package/{name}-{version}"));
    for (index, library) in LIBRARIES.into_iter().enumerate() {
        let patches: String = LIBRARIES[..=index]
            .iter()
            .map(|name| format!("{name}.path = '{}'\n", unpacked(name).display()))
            .collect();
        let manifest = format!(
            "[package]\nname = \"try-{library}\"\nedition = \"2024\"\n\
             [dependencies]\n{library} = \"{version}\"\n[patch.crates-io]\n{patches}"
        );
        let project = tempfile::tempdir()?;
        let project = project.path();
        fs::create_dir(project.join("src"))?;
        fs::write(project.join("Cargo.toml"), manifest)?;
        fs::write(
            project.join("src/main.rs"),
            example(&unpacked(library).join("README.md"), "rust")?,
        )?;
        tree.cargo("run --quiet").current_dir(project).run()?;
    }
    Ok(())
}

/// Installs the program from the clone's URL, and runs the README's command with it.
fn install_program(tree: &Tree, program: &Path) -> Result<()> {
    let empty = tempfile::tempdir()?;
    tree.cargo("install --locked --root . --git")
        .args([&url(tree), PROGRAM])
        .current_dir(&empty)
        .run()?;
    fs::copy(empty.path().join(format!("bin/vvrkhs{EXE_SUFFIX}")), program)?;
    fs::copy(tree.path("crates/vvrkhs-cli/samples/engel.csv"), empty.path().join("engel.csv"))?;
    for arguments in [
        "fit quantile engel.csv --target foodexp -o engel.vvr --plot engel.svg",
        "score engel.vvr engel.csv",
    ] {
        command(program, arguments).current_dir(&empty).run()?;
    }
    Ok(())
}

/// Has pip build the wheel from the clone's URL, and runs the quick start from that wheel. The
/// program must read the model that it saves.
fn wheel(tree: &Tree, folder: &Path, program: &Path) -> Result<()> {
    let empty = tempfile::tempdir()?;
    let python = Environment::create(empty.path().join("environment"))?;
    let pip = |arguments: &str| {
        let mut pip = tree.within(python.pip(arguments));
        pip.current_dir(&empty);
        pip
    };
    // Through pip, maturin would tag the wheel for this machine alone.
    pip("wheel --no-deps --config-settings build-args=--compatibility=pypi --wheel-dir")
        .arg(folder)
        .arg(format!("git+{}#subdirectory=crates/vvrkhs-py", url(tree)))
        .run()?;
    let wheels = entries(folder)?.into_iter().filter(|path| name(path).ends_with(".whl"));
    pip("install").args(wheels).run()?;
    let quick_start = example(&tree.path("crates/vvrkhs-py/README.md"), "python")?;
    fs::write(empty.path().join("start.py"), quick_start)?;
    command(python.program("python"), "start.py").current_dir(&empty).run()?;
    command(program, "inspect model.vvr").current_dir(&empty).run()
}
