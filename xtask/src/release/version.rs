//! Version numbers, and the files that carry them.

use std::str::FromStr;
use std::{fmt, fs};

use anyhow::{Context, Error, Result, ensure};

use super::Tree;
use crate::shell::{Run, read};

const UNRELEASED: &str = "## Unreleased\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version([u32; 3]);

impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts: Option<Vec<u32>> = text.split('.').map(|part| part.parse().ok()).collect();
        let parts = parts.and_then(|parts| parts.try_into().ok());
        parts.map(Self).with_context(|| format!("`{text}` is not a version such as 1.2.0"))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

impl Version {
    pub(super) fn apply(self, tree: &Tree) -> Result<()> {
        let (changelog, manifest) = (tree.path("CHANGELOG.md"), tree.path("Cargo.toml"));
        fs::write(&changelog, self.in_changelog(&read(&changelog)?)?)?;
        fs::write(&manifest, self.in_manifest(&read(&manifest)?, env!("CARGO_PKG_VERSION")))?;
        tree.cargo("update --quiet --workspace").run()
    }

    /// Puts what is unreleased under this version.
    fn in_changelog(self, changelog: &str) -> Result<String> {
        let news = changelog.split_once(UNRELEASED).map_or("", |(_, rest)| rest.trim_start());
        ensure!(
            !news.is_empty() && !news.starts_with("## "),
            "CHANGELOG.md must say what is new, under `## Unreleased`"
        );
        Ok(changelog.replacen(UNRELEASED, &format!("{UNRELEASED}\n## {self}\n"), 1))
    }

    /// Sets the workspace's version, and that which the crates ask of each other.
    fn in_manifest(self, manifest: &str, current: &str) -> String {
        let line = |line: &str| match line.starts_with("version") || line.starts_with("vvrkhs") {
            true => line.replace(&format!("{current}\""), &format!("{self}\"")),
            false => line.to_owned(),
        };
        manifest.split_inclusive('\n').map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEXT: Version = Version([0, 10, 0]);

    #[test]
    fn versions_are_three_numbers_and_sort_by_value() {
        assert!("0.9.3".parse::<Version>().unwrap() < NEXT);
        for wrong in ["1.0", "v1.0.0", "1.0.0.0", "1.0.x"] {
            assert!(wrong.parse::<Version>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_release_needs_news_and_takes_them() {
        let released = NEXT.in_changelog("## Unreleased\n\nNews.\n\n## 0.9.0\n").unwrap();
        assert_eq!(released, "## Unreleased\n\n## 0.10.0\n\nNews.\n\n## 0.9.0\n");
        assert!(NEXT.in_changelog(&released).is_err());
        assert!(NEXT.in_changelog("# Changelog\n").is_err());
    }

    #[test]
    fn only_our_own_versions_change() {
        let manifest = |ours: &str| {
            format!(
                "version = \"{ours}\"\nvvrkhs = {{ version = \"={ours}\" }}\nother = \"0.9.0\"\n"
            )
        };
        assert_eq!(NEXT.in_manifest(&manifest("0.9.0"), "0.9.0"), manifest("0.10.0"));
    }
}
