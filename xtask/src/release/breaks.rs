//! Holding the changelog to the breaks in the libraries' interface.

use std::collections::BTreeSet;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::{LIBRARIES, Tree};
use crate::shell::{Run, cargo, command, read, root};

/// The words that cargo-semver-checks puts before an item's name.
const KINDS: &str = "associated constant derive enum feature field fn function macro method mod \
                     module static struct trait type union variant";

/// Lists the breaks since `commit`, and fails if the newest release in the changelog leaves one out.
pub fn check(tree: &Tree, commit: &str) -> Result<()> {
    let tools = root().join("target/tools");
    cargo("install --quiet --locked --debug cargo-semver-checks --root").arg(&tools).run()?;
    let mut broken = BTreeSet::new();
    for library in LIBRARIES {
        // Told of a major release, the tool would check nothing.
        let mut tool = tree.within(command(
            tools.join("bin/cargo-semver-checks"),
            "semver-checks --color never --all-features --release-type minor",
        ));
        tool.args(["--baseline-rev", commit, "--package", library]).stderr(Stdio::inherit());
        let output = tool.output().context("could not start cargo-semver-checks")?;
        let report = String::from_utf8(output.stdout)?;
        eprint!("{report}");
        let items = broken_items(&report);
        // It also exits with a failure when it cannot run, and then lists nothing.
        ensure!(
            output.status.success() || !items.is_empty(),
            "cargo-semver-checks could not check {library} ({})",
            output.status
        );
        broken.extend(items);
    }
    let changelog = read(tree.path("CHANGELOG.md"))?;
    let missing = Vec::from_iter(broken.into_iter().filter(|item| !is_named(item, &changelog)));
    ensure!(missing.is_empty(), "CHANGELOG.md needs an upgrade step for {}", missing.join(", "));
    Ok(())
}

/// The items under each `Failed in:` of a report.
fn broken_items(report: &str) -> BTreeSet<String> {
    let lists = report.split("Failed in:").skip(1);
    let lines =
        lists.flat_map(|list| list.lines().skip(1).take_while(|line| line.starts_with(' ')));
    lines.filter_map(item).collect()
}

/// `Type::member`, or a bare name. The module is left out, as one item may have several paths.
fn item(line: &str) -> Option<String> {
    let mut words = line
        .split([' ', ',', '`'])
        .filter(|word| !word.is_empty() && !KINDS.split(' ').any(|kind| kind == *word));
    let subject = words.next()?;
    let owner = if words.next() == Some("of") { words.next() } else { None };
    let path = Vec::from_iter(owner.into_iter().chain([subject]).flat_map(identifiers));
    let start = path.iter().position(|name| name.starts_with(char::is_uppercase));
    Some(path[start.or(path.len().checked_sub(1))?..].join("::"))
}

fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
        .filter(|word| !word.is_empty())
}

/// Whether one span of code in the newest release's section has every part of the item's name.
fn is_named(item: &str, changelog: &str) -> bool {
    let mut sections = changelog.split("\n## ").skip(1);
    let newest = sections.find(|section| !section.starts_with("Unreleased")).unwrap_or_default();
    let mut spans = newest.split('`').skip(1).step_by(2);
    spans.any(|span| identifiers(item).all(|part| identifiers(span).any(|word| word == part)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = "
--- failure inherent_method_missing: pub method removed or renamed ---

Description:
A publicly-visible method or associated fn is no longer available under its prior name.
        ref: https://doc.rust-lang.org/cargo/reference/semver.html#item-remove

Failed in:
  Schema::learn, previously in file /old/src/table/survey/mod.rs:175
  Schema::learn, previously in file /old/src/table/survey/mod.rs:175

--- failure of several other lints ---

Description:
        ref: https://doc.rust-lang.org/cargo/reference/semver.html

Failed in:
  function vvrkhs::explain::reference_rows, previously in file /old/src/explain.rs:9
  struct vvrkhs::table::Roles, previously in file /old/src/table/roles.rs:20
  field jitter of struct RidgeReport, previously in file /old/src/report.rs:12
  field Effect.values in /new/src/effects.rs:22
  variant Route::Fourier, previously in file /old/src/settings.rs:30
  vvrkhs::Model::answer now takes 3 parameters instead of 2, in /new/src/mod.rs:124
  type Context is no longer Copy, in /new/src/context.rs:44
  feature faer-0_24 in the package's Cargo.toml
";

    #[test]
    fn each_break_in_a_report_is_found_once() {
        let expected = "Context Effect::values Model::answer RidgeReport::jitter Roles \
                        Route::Fourier Schema::learn faer-0_24 reference_rows";
        assert_eq!(Vec::from_iter(broken_items(REPORT)).join(" "), expected);
        assert!(broken_items("error: unsupported rustdoc format v60").is_empty());
    }

    #[test]
    fn only_code_in_the_newest_release_names_a_break() {
        let changelog = "# Changelog\n\n## Unreleased\n\n## 0.3.0\n\n\
                         `Classes::{learn, encode}` and `Schema::learned` are gone, as is Roles.\n\n\
                         ## 0.2.0\n\n`Schema::classes` is new.\n";
        assert!(is_named("Classes::learn", changelog) && is_named("Classes::encode", changelog));
        for item in ["Schema::learn", "Schema::classes", "Roles"] {
            assert!(!is_named(item, changelog), "{item}");
        }
    }
}
