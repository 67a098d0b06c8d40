//! Grids over the inputs: along one of them, or over the only two.

use vvrkhs::Matrix;
use vvrkhs::explain::typical_row;
use vvrkhs::table::Encoding;

use super::{Scene, evenly};
use crate::chart::{Axis, Panel, Surface};

/// An input with its axis and a grid along it.
pub(super) struct Span {
    pub(super) axis: Axis,
    pub(super) grid: Vec<f64>,
    /// Its place among the encoded inputs, and the typical row with each value of the grid there.
    pub(super) column: usize,
    pub(super) inputs: Matrix,
}

pub(super) enum Domain {
    Line(Span),
    Plane(Plane),
    /// More inputs than a page can show, or categories.
    Other,
}

pub(super) struct Plane {
    spans: [Span; 2],
    non_negative: [bool; 2],
}

impl Domain {
    pub(super) fn of(Scene { data, along, .. }: &Scene<'_>) -> Self {
        let typical = typical_row(&data.schema, &data.seen.x);
        // A plane reaches past the data, so that contours can close around them.
        let span = |index: usize, margin: f64, points| {
            let (input, column) = (&data.schema.inputs()[index], data.schema.places()[index].start);
            let axis = match input.encoding() {
                Encoding::Number { .. } => Axis::linear(input.name()),
                Encoding::Date { .. } => Axis::dates(input.name()),
                _ => return None,
            };
            let values = data.seen.x.column(column);
            let (low, high) =
                (values.iter().copied().reduce(f64::min)?, values.into_iter().reduce(f64::max)?);
            let margin = margin * (high - low);
            // Non-negative inputs get only a thin margin below zero, so that dots at zero are not clipped.
            let floor = if low >= 0.0 { -0.25 * margin } else { f64::MIN };
            let grid = evenly((low - margin).max(floor), high + margin, points);
            let inputs = Matrix::from_fn(points, typical.len(), |k, c| {
                if c == column { grid[k] } else { typical[c] }
            });
            (high > low).then_some((Span { axis, grid, column, inputs }, low >= 0.0))
        };
        match (*along, data.schema.inputs().len()) {
            (Some(_), _) | (None, 1) => {
                span(along.unwrap_or(0), 0.0, 300).map(|(span, _)| Self::Line(span))
            }
            (None, 2) => span(0, 0.1, 140)
                .zip(span(1, 0.1, 140))
                .map(|(x, y)| Self::Plane(Plane { spans: [x.0, y.0], non_negative: [x.1, y.1] })),
            _ => None,
        }
        .unwrap_or(Self::Other)
    }
}

impl Plane {
    /// The nodes of the grid, one a row. The margin below zero takes the values at zero, since some
    /// kernels refuse negative inputs.
    pub(super) fn nodes(&self) -> Matrix {
        let (x, y) = (&self.spans[0].grid, &self.spans[1].grid);
        Matrix::from_fn(x.len() * y.len(), 2, |node, column| {
            let value = [x[node / y.len()], y[node % y.len()]][column];
            if self.non_negative[column] { value.max(0.0) } else { value }
        })
    }

    /// The surface with these values at the [`nodes`](Self::nodes).
    pub(super) fn surface(&self, values: Vec<f64>) -> Surface {
        Surface::new(self.spans[0].grid.clone(), self.spans[1].grid.clone(), values)
    }

    /// A panel that ends just inside the grid, which hides where contours run along its edge.
    pub(super) fn panel(&self) -> Panel {
        let inside = |Span { axis, grid, .. }: &Span| {
            let sliver = (grid[1] - grid[0]) / 2.0;
            axis.clone().range(grid[0] + sliver, grid[grid.len() - 1] - sliver)
        };
        Panel::new(inside(&self.spans[0]), inside(&self.spans[1]))
    }
}
