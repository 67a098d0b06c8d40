//! A quantile model: a fan chart for one input, and for more its intervals and calibration.

use vvrkhs::score::QuantileScore;
use vvrkhs::{Matrix, QuantileModel, Result};

use super::domain::{Domain, Span};
use super::{calibration, percentiles, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::dataset::Dataset;
use crate::text::percent;

/// The fan's levels, which pair up from the outside in around the median.
const FAN: [f64; 9] = [0.025, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.975];
/// More bars than this would merge.
const MOST_BARS: usize = 150;

pub(super) fn figure(model: &QuantileModel, data: &Dataset) -> Result<Figure> {
    let (target, y) = (&data.schema.targets()[0], data.seen.y.as_slice());
    if let Domain::Line(Span { axis, grid }) = Domain::of(data) {
        let quantiles = model.predict(&grid, &FAN)?;
        let middle = FAN.len() / 2;
        let band = |outer: usize| {
            Layer::band(&grid, &quantiles.column(outer), &quantiles.column(FAN.len() - 1 - outer))
                .colour(Colour::BLUE.tint([0.1, 0.19, 0.3, 0.45][outer]))
                .label(format!("central {}", percent(1.0 - 2.0 * FAN[outer])))
        };
        let panel =
            Panel::new(axis, Axis::linear(target)).with_all((0..middle).map(band)).with_all([
                Layer::scatter(zip(data.seen.x.as_slice(), y)),
                Layer::line(zip(&grid, &quantiles.column(middle)))
                    .colour(Colour::ORANGE)
                    .label("median"),
            ]);
        return Ok(Figure::new(
            format!("Quantiles of {target} given {}", data.schema.inputs()[0].name()),
            [panel],
        ));
    }

    let levels = percentiles();
    let quantiles = model.predict(&data.seen.x, &levels)?;
    let score = QuantileScore::new(y, &quantiles, &levels, data.weights())?;
    let below: Vec<f64> = score.levels.iter().map(|level| level.share_below).collect();
    let shares = Panel::new(Axis::unit("level θ"), Axis::unit("share of rows below the quantile"))
        .title("Calibration")
        .with_all(calibration(&levels, &below, data));
    Ok(Figure::new(format!("Quantiles of {target}"), [intervals(target, y, &quantiles), shares]))
}

/// Each observation against its predicted median, and for an even selection of rows the 90% interval.
fn intervals(target: &str, y: &[f64], percentiles: &Matrix) -> Panel {
    let [lower, median, upper] = [5, 50, 95].map(|percent| percentiles.column(percent - 1));
    let mut rows: Vec<usize> = (0..y.len()).collect();
    rows.sort_by(|&a, &b| median[a].total_cmp(&median[b]));
    let barred = rows.iter().step_by(rows.len().div_ceil(MOST_BARS));
    let bars =
        barred.flat_map(|&row| [lower[row], upper[row], f64::NAN].map(|end| (median[row], end)));
    let is_inside = |row: usize| (lower[row]..=upper[row]).contains(&y[row]);
    let points = |inside| {
        rows.iter()
            .map(|&row| (median[row], if is_inside(row) == inside { y[row] } else { f64::NAN }))
            .collect::<Vec<_>>()
    };
    Panel::new(Axis::linear("predicted median"), Axis::linear(format!("observed {target}")))
        .title("Observed against predicted")
        .with_all([
            Layer::line(bars).colour(Colour::BLUE.tint(0.3)).size(1.5).label("90% interval"),
            Layer::diagonal(),
            Layer::scatter(points(true)).label("inside"),
            Layer::scatter(points(false)).colour(Colour::ORANGE).opacity(0.8).label("outside"),
        ])
}
