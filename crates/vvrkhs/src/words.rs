//! Numbers and lists as people read them.

/// A number to four significant digits.
pub fn short(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    match number.abs() {
        1e4..1e7 => format!("{number:.0}"),
        0.0 | 1e-3..1e4 => format!("{}", rounded + 0.0),
        _ => format!("{rounded:e}"),
    }
}

/// A number that may be undefined.
pub fn maybe(number: Option<f64>) -> String {
    number.map_or_else(|| "-".into(), short)
}

/// A share, to a tenth of a percent.
pub fn percent(share: f64) -> String {
    format!("{}%", (1000.0 * share).round() / 10.0)
}

/// A count with its noun, as in "1 row" and "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few items.
pub fn first_few(items: &[impl AsRef<str>], most: usize) -> String {
    let shown = items.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}
