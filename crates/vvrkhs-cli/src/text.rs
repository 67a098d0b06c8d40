//! Results as people read them: aligned columns.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;
pub(crate) use vvrkhs::internal::{counted, first_few, maybe, percent, short};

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
