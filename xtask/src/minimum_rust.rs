//! Checks of the stated minimum version of Rust that need no second toolchain.
//!
//! Clippy's `incompatible_msrv` holds our own use of the standard library to it.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{Run, cargo, read, root};

const STATED: &str = env!("CARGO_PKG_RUST_VERSION");

/// What dependencies need without declaring it. pulp's AVX-512 intrinsics became stable in 1.89.
const UNDECLARED: [(&str, &str); 1] = [("pulp", "1.89")];

pub fn check() -> Result<()> {
    let readme = read(root().join("README.md"))?;
    ensure!(readme.contains(&format!("Rust {STATED} ")), "README.md does not name Rust {STATED}");
    let metadata =
        cargo("metadata --format-version 1 --all-features --locked --filter-platform host-tuple")
            .text()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo listed no packages")?;
    let declared = packages
        .iter()
        .filter_map(|package| package["name"].as_str().zip(package["rust_version"].as_str()));
    for (name, needed) in declared.chain(UNDECLARED) {
        ensure!(
            numbers(needed)? <= numbers(STATED)?,
            "{name} needs Rust {needed}, but the workspace states {STATED}"
        );
    }
    Ok(())
}

/// The major and minor version.
fn numbers(version: &str) -> Result<Vec<u32>> {
    Ok(version.split('.').take(2).map(str::parse).collect::<Result<_, _>>()?)
}
