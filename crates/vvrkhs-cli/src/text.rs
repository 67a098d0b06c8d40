//! Results as people read them: short numbers in aligned columns.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

/// A number to four significant digits.
pub(crate) fn short(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    match number.abs() {
        1e4..1e7 => format!("{number:.0}"),
        0.0 | 1e-3..1e4 => format!("{}", rounded + 0.0),
        _ => format!("{rounded:e}"),
    }
}

/// A number that may be undefined.
pub(crate) fn maybe(number: Option<f64>) -> String {
    number.map_or_else(|| "-".into(), short)
}

pub(crate) fn percent(share: f64) -> String {
    format!("{}%", (1000.0 * share).round() / 10.0)
}

/// A count with its noun, as in "1 row" and "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few items.
pub(crate) fn first_few(items: &[impl AsRef<str>], most: usize) -> String {
    let shown = items.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}

/// Rows of cells, displayed in aligned columns.
#[derive(Default)]
pub(crate) struct Grid(Vec<Vec<String>>);

impl Grid {
    pub(crate) fn headed(names: impl IntoIterator<Item = impl Display>) -> Self {
        let mut grid = Self::default();
        grid.row(names);
        grid
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) {
        // A name from a file must not be able to steer the terminal.
        self.0.push(
            cells.into_iter().map(|cell| cell.to_string().replace(char::is_control, " ")).collect(),
        );
    }

    pub(crate) fn entry(&mut self, name: &str, value: impl Display) {
        self.row([name, &value.to_string()]);
    }
}

impl Display for Grid {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let columns = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column| {
            self.0.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max()
        };
        let widths: Vec<usize> = (0..columns).filter_map(widest).collect();
        self.0.iter().try_for_each(|row| {
            let padded = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
            writeln!(f, "{}", padded.collect::<String>().trim_end())
        })
    }
}
