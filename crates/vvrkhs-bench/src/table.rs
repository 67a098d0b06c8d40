//! An experiment's result in Markdown: its figures, then each target and whether it is met.

use std::fmt;

/// The cells of a row, from anything that prints.
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use cells;

#[derive(Default)]
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    targets: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl Table {
    pub fn new(header: &[&str]) -> Self {
        Self { header: header.iter().map(ToString::to_string).collect(), ..Self::default() }
    }

    pub fn row(&mut self, cells: Vec<String>) {
        assert_eq!(cells.len(), self.header.len(), "a row has a cell for each column");
        // Experiments take minutes, so show each row as it comes.
        eprintln!("  {}", cells.join("  "));
        self.rows.push(cells);
    }

    pub fn at_most(&mut self, what: &str, measured: f64, limit: f64) {
        self.target(what, figure(measured), format!("≤ {}", bound(limit)), measured <= limit);
    }

    pub fn at_least(&mut self, what: &str, measured: f64, limit: f64) {
        self.target(what, figure(measured), format!("≥ {}", bound(limit)), measured >= limit);
    }

    pub fn below(&mut self, what: &str, measured: f64, limit: f64) {
        self.target(what, figure(measured), format!("< {}", bound(limit)), measured < limit);
    }

    pub fn target(&mut self, what: &str, measured: String, target: String, met: bool) {
        self.targets.push(cells![what, measured, target, if met { "yes" } else { "**no**" }]);
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_grid(out, &self.header, &self.rows)?;
        write_grid(out, &["measure", "result", "target", "met"].map(String::from), &self.targets)?;
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))
    }
}

fn write_grid(out: &mut fmt::Formatter, header: &[String], rows: &[Vec<String>]) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out, "| {} |\n|{}", header.join(" | "), "---|".repeat(header.len()))?;
    rows.iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))?;
    writeln!(out)
}

/// About four significant digits; a whole number has no decimals.
pub fn figure(value: f64) -> String {
    match value.abs() {
        size if size.fract() == 0.0 || size >= 1000.0 => format!("{value:.0}"),
        size if size < 1e-3 => format!("{value:.1e}"),
        size if size < 0.1 => format!("{value:.4}"),
        size if size < 10.0 => format!("{value:.3}"),
        _ => format!("{value:.1}"),
    }
}

fn bound(limit: f64) -> String {
    if limit > 0.0 && limit < 1e-3 { format!("{limit:e}") } else { limit.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_figure_meets_no_target() {
        let mut table = Table::default();
        table.at_most("a", f64::NAN, 1.0);
        table.at_least("b", f64::NAN, 1.0);
        table.at_most("c", 0.5, 1.0);
        let text = table.to_string();
        assert_eq!(text.matches("**no**").count(), 2);
        assert!(text.contains("| c | 0.500 | ≤ 1 | yes |"));
    }
}
