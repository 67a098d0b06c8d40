//! Bounds against λ and against the number of rows.

use vvrkhs::Result;
use vvrkhs::diagnostics::RiskBounds;
use vvrkhs::theory::{CurvePoint, Curves};

use super::{caption, evenly};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::dataset::Dataset;

/// The bounds on a ridge's L² error.
pub(crate) fn error_bounds(curves: &Curves, lambda: f64, data: &Dataset) -> Figure {
    let lines = |points: &[CurvePoint]| {
        vec![
            Layer::line(points.iter().map(|point| (point.x, point.paper)))
                .colour(Colour::ORANGE)
                .label("Gui–Zhang"),
            Layer::line(points.iter().map(|point| (point.x, point.sharp.unwrap_or(f64::NAN))))
                .label("sharper"),
        ]
    };
    let (against_lambda, against_rows) =
        (lines(&curves.against_lambda), lines(&curves.against_samples));
    bounds("L² error", [against_lambda, against_rows], curves.trivial, lambda, data)
}

/// The bounds on the risk over all θ, with the empirical risk and the norm held as they are.
pub(crate) fn risk_bounds(risk: &RiskBounds, lambda: f64, data: &Dataset) -> Result<Figure> {
    let rows = data.seen.x.rows() as f64;
    let lines = |places: Vec<f64>, setting: &dyn Fn(f64) -> (f64, f64)| -> Result<Vec<Layer>> {
        let at = |&x: &f64| risk.extrapolate(setting(x).0, setting(x).1.ceil() as u64);
        let bounds = places.iter().map(at).collect::<Result<Vec<_>>>()?;
        let line = |which: usize| {
            Layer::line(places.iter().zip(&bounds).map(|(&x, both)| (x, both[which].value())))
        };
        Ok(vec![line(0).colour(Colour::ORANGE).label("from λ"), line(1).label("from ‖h‖")])
    };
    let around = |centre: f64, below, above| {
        evenly(below, above, 30).into_iter().map(|decades| centre * 10f64.powf(decades)).collect()
    };
    let both = [
        lines(around(lambda, -2.0, 3.0), &|x| (x, rows))?,
        lines(around(rows, -1.0, 5.0), &|x| (lambda, x))?,
    ];
    let figure =
        bounds("risk", both, risk.extrapolate(lambda, rows as u64)?[0].trivial(), lambda, data);
    Ok(figure.subtitle(format!(
        "The empirical risk, ‖h‖ and the anchors are held at those of {}",
        caption(data)
    )))
}

fn bounds(
    quantity: &str,
    lines: [Vec<Layer>; 2],
    trivial: f64,
    lambda: f64,
    data: &Dataset,
) -> Figure {
    let places = [("λ", lambda), ("n", data.seen.x.rows() as f64)];
    let panels = lines.into_iter().zip(places).map(|(lines, (name, here))| {
        Panel::new(Axis::log(name), Axis::log(format!("bound on the {quantity}")))
            .title(format!("Against {name}"))
            .with_all(lines)
            .with_all([
                Layer::horizontal(trivial).colour(Colour::INK).size(1.5).label("trivial"),
                Layer::vertical(here).label("this model"),
            ])
    });
    Figure::new(format!("Bounds on the {quantity}"), panels)
        .subtitle(format!("Constants from {}", caption(data)))
}
