//! Square tables as shaded cells.

use vvrkhs::Matrix;

use crate::chart::{Axis, Colour, Layer, Panel, Point};

/// The largest heat map with room for numbers, and the largest drawn at all.
const MOST_NUMBERED: usize = 10;
const MOST_MAPPED: usize = 200;

/// Of values from −1 to 1, whose rows and columns have these names. `text` writes a cell, given its row and column.
pub(super) fn heat_map(
    title: &str,
    [across, down]: [&str; 2],
    (values, names): (&Matrix, &[String]),
    text: impl Fn(usize, usize) -> String,
) -> Panel {
    let count = names.len().min(MOST_MAPPED);
    let cells = || (0..count).flat_map(|i| (0..count).map(move |j| (i, j)));
    let place = |(i, j): (usize, usize)| (j as f64, i as f64);
    // One area for each shade keeps the file small when there are many cells.
    let shade = |step: i32| {
        let square = |(x, y): Point| {
            vec![(x - 0.5, y - 0.5), (x + 0.5, y - 0.5), (x + 0.5, y + 0.5), (x - 0.5, y + 0.5)]
        };
        let squares = cells()
            .filter(|&cell| (20.0 * values[cell]).round() == f64::from(step))
            .map(place)
            .map(square);
        let area = Layer::area(squares.collect()).colour(Colour::diverging(f64::from(step) / 20.0));
        if step % 10 == 0 {
            area.label(format!("{}", f64::from(step) / 20.0).replace('-', "−"))
        } else {
            area
        }
    };
    let number = |(i, j): (usize, usize)| {
        Layer::text(place((i, j)), text(i, j)).colour(if values[(i, j)].abs() > 0.7 {
            Colour::WHITE
        } else {
            Colour::INK
        })
    };
    let least = if cells().any(|cell| values[cell] < 0.0) { -20 } else { 0 };
    let axis = |label| Axis::names(label, names[..count].to_vec());
    Panel::new(axis(across), axis(down).range(count as f64 - 0.5, -0.5))
        .title(if count < names.len() {
            format!("{title}: the first {count}")
        } else {
            title.into()
        })
        .with_all((least..=20).map(shade))
        .with_all(cells().filter(|_| count <= MOST_NUMBERED).map(number))
}

pub(super) fn correlations(title: &str, values: &Matrix, names: &[String]) -> Panel {
    heat_map(title, ["", ""], (values, names), |i, j| {
        format!("{:.2}", values[(i, j)]).replace('-', "−")
    })
}

pub(crate) fn task_correlations(values: &Matrix, names: &[String]) -> Panel {
    let are_apart = *values == Matrix::identity(names.len());
    correlations(
        if are_apart { "Task correlations: fitted as independent" } else { "Task correlations" },
        values,
        names,
    )
}
