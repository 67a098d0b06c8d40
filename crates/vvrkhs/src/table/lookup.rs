//! Finding, ordering and citing the names that people type.

use std::cmp::Ordering;
use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// Finds a name as written or, failing that, in any spelling that differs only in case, spacing, a closing full stop
/// or number format.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookup {
    exact: HashMap<String, Vec<usize>>,
    loose: HashMap<String, Vec<usize>>,
}

impl Lookup {
    pub(super) fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut lookup = Self::default();
        for (index, name) in names.into_iter().enumerate() {
            lookup.exact.entry(name.as_ref().to_owned()).or_default().push(index);
            lookup.loose.entry(loosen(name.as_ref())).or_default().push(index);
        }
        lookup
    }

    /// The positions of the names that match.
    pub(super) fn find(&self, name: &str) -> &[usize] {
        self.exact.get(name).or_else(|| self.loose.get(&loosen(name))).map_or(&[], Vec::as_slice)
    }

    /// The position of the one name that matches.
    pub(super) fn only(&self, name: &str) -> Option<usize> {
        if let [index] = self.find(name) { Some(*index) } else { None }
    }

    /// The first two names that are spellings of each other.
    pub(super) fn twins(&self) -> Option<(usize, usize)> {
        self.loose.values().filter(|group| group.len() > 1).map(|group| (group[0], group[1])).min()
    }
}

pub(super) fn loosen(name: &str) -> String {
    let lower = name.nfkc().collect::<String>().to_lowercase();
    let words =
        lower.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let plain = words.collect::<Vec<_>>().join(" ").trim_end_matches('.').to_owned();
    // Beyond 2⁵³, different whole numbers would parse to the same float.
    finite(&plain)
        .filter(|number| number.abs() < 9e15)
        .map_or(plain, |number| (number + 0.0).to_string())
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Numbers by value, then all other text by code point.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    let value = |text| finite(text).unwrap_or(f64::INFINITY);
    value(a).total_cmp(&value(b)).then_with(|| a.cmp(b))
}

/// The name most like `name`, if any is close enough to be what was meant.
pub(super) fn nearest<'a>(name: &str, names: &'a [String]) -> Option<&'a str> {
    let start = |name: &str| loosen(name).chars().take(64).collect::<String>();
    let wanted = start(name);
    let scored = names
        .iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&wanted, &start(name)), name));
    scored
        .rev()
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1.as_str())
}

/// Text as a message cites it: in backticks, cut short, and with control characters made visible.
pub(crate) fn quoted(text: &str) -> String {
    let visible =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let start: String = text.chars().take(60).map(visible).collect();
    format!("`{start}{}`", if text.chars().nth(60).is_some() { "…" } else { "" })
}

/// The first few names, quoted.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let first: Vec<_> = names.iter().take(8).map(|name| quoted(name.as_ref())).collect();
    match names.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
