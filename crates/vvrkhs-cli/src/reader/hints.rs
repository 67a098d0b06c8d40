//! The options that settle what is wrong with a table.

use vvrkhs::table::{DecimalMark, Table, TableError};

use super::layout::MOST_NOTES;

const SKIP: &str = "if the header is further down, --skip N passes over the N lines above it";

pub(super) fn remedy(table: &Table, error: &TableError) -> Option<String> {
    let one_column = table.names().len() == 1;
    let first_cells = |column: &String| table.cells(column).into_iter().flatten().take(MOST_NOTES);
    Some(match error {
        TableError::NotANumber { column, text, .. } => match error.mending_mark() {
            Some(DecimalMark::Comma) => "pass --decimal comma, or write the column one way".into(),
            Some(_) => "pass --decimal point, or write the column one way".into(),
            None if !first_cells(column).any(|cell| cell.contains(char::is_numeric)) => {
                "a target that holds labels is for `fit classify`".into()
            }
            None => {
                let is_first = first_cells(column).next() == Some(text);
                let skip = if is_first { format!("; {SKIP}") } else { String::new() };
                format!(
                    "correct or empty the cell, or fit with --categorical {column:?} or --ignore {column:?}{skip}"
                )
            }
        },
        TableError::AmbiguousNumber { .. } => "pass --decimal point or --decimal comma".into(),
        TableError::AmbiguousDate { .. } => "pass --dates day-first or --dates month-first".into(),
        TableError::UnusableInput { column, .. } => format!("--ignore {column:?} leaves it out"),
        TableError::NoSuchColumn { name, columns, .. }
            if columns.iter().flat_map(first_cells).any(|cell| cell == name) =>
        {
            SKIP.into()
        }
        TableError::NoSuchColumn { .. } if one_column => {
            "--delimiter C says what separates the columns".into()
        }
        TableError::RowLength { .. } if one_column => {
            "if this is one column with decimal commas, pass --delimiter ';'".into()
        }
        TableError::RowLength { place, .. } if place.row == 1 => {
            format!("--delimiter C says what separates the columns; {SKIP}")
        }
        _ => return None,
    })
}
