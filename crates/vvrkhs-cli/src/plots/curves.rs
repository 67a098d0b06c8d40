//! A model of curves: some rows beside their predictions, or the curves along one input; and the error at each θ.

use vvrkhs::{CurveModel, Result};

use super::domain::{Domain, Span};
use super::{Scene, evenly, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::text::short;

/// More curves would hide each other.
const CURVES: usize = 5;

pub(super) fn figure(model: &CurveModel, scene: &Scene<'_>) -> Result<Figure> {
    let (seen, grid) = (&scene.data.seen, model.grid().column(0));
    let [low, high] = [f64::min, f64::max].map(|pick| grid.iter().copied().fold(f64::NAN, pick));
    let (fine, predicted) = (evenly(low, high, 200), model.predict(&seen.x, model.grid())?);
    let mut panel = Panel::new(Axis::linear("θ"), Axis::linear("value"));
    if let Some((input, Domain::Line(Span { grid: values, inputs, .. }))) =
        scene.along.map(|input| (input, Domain::of(scene)))
    {
        let chosen = Vec::from_iter((0..CURVES).map(|k| k * (values.len() - 1) / (CURVES - 1)));
        for (k, curve) in
            model.predict(&inputs.select_rows(&chosen), &fine)?.iter_rows().enumerate()
        {
            panel = panel.with(
                Layer::line(zip(&fine, curve))
                    .colour(Colour::series(k))
                    .label(short(values[chosen[k]])),
            );
        }
        panel = panel.title(format!("Curves by {}", scene.data.schema.inputs()[input].name()));
    } else {
        let mut order = Vec::from_iter(0..seen.x.rows());
        let height = |row: usize| predicted.row(row).iter().sum::<f64>();
        order.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        let chosen =
            Vec::from_iter((0..CURVES).map(|k| order[(2 * k + 1) * order.len() / (2 * CURVES)]));
        for (k, curve) in
            model.predict(&seen.x.select_rows(&chosen), &fine)?.iter_rows().enumerate()
        {
            let layers = [
                Layer::line(zip(&fine, curve)),
                Layer::dots(zip(&grid, seen.y.row(chosen[k]))).size(2.2),
            ];
            panel = panel.with_all(layers.map(|layer| layer.colour(Colour::series(k))));
        }
        panel = panel.title("Some rows (dots) and their predictions");
    }
    let error = |point: usize| {
        let squares = (0..seen.x.rows())
            .map(|row| (seen.y[(row, point)] - predicted[(row, point)]).powi(2))
            .filter(|square| !square.is_nan());
        (grid[point], (squares.clone().sum::<f64>() / squares.count() as f64).sqrt())
    };
    let errors = Panel::new(Axis::linear("θ"), Axis::linear("root mean square error"))
        .title("Error at each point")
        .with_all([Layer::horizontal(0.0), Layer::dots((0..grid.len()).map(error))]);
    Ok(Figure::new(format!("Curves of {} points", grid.len()), [panel, errors]))
}
