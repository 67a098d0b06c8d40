//! A quantile model: a fan chart over time or one input, and otherwise its intervals and calibration.

use vvrkhs::score::QuantileScore;
use vvrkhs::{Matrix, QuantileModel, Result};

use super::domain::{Domain, Span};
use super::timeline::Timeline;
use super::{calibration, percentiles, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel, Point};
use crate::dataset::Dataset;
use crate::text::percent;

/// The coverage and the shade of each band, from the outside in.
const FAN: [(f64, f64); 4] = [(0.95, 0.1), (0.9, 0.19), (0.8, 0.3), (0.5, 0.45)];
/// More bars than this would merge.
const MOST_BARS: usize = 150;

pub(super) fn figure(model: &QuantileModel, data: &Dataset) -> Result<Figure> {
    let (target, y) = (&data.schema.targets()[0], data.seen.y.as_slice());
    let is_known = |level: &f64| knows(model, &data.seen.x, *level);
    if let Some(Timeline { axis, x, times, rows, future }) = Timeline::of(data) {
        let panel = fan(model, Panel::new(axis, Axis::linear(target)), (&x, &times), rows)?;
        let now = future
            .map(|last| Layer::vertical(last).colour(Colour::GREY).dashed().label("last row"));
        return Ok(Figure::new(format!("Quantiles of {target} over time"), [panel.with_all(now)]));
    }
    if let Domain::Line(Span { axis, grid }) = Domain::of(data) {
        let (panel, x) =
            (Panel::new(axis, Axis::linear(target)), Matrix::from_column(grid.clone()));
        let title = format!("Quantiles of {target} given {}", data.schema.inputs()[0].name());
        return Ok(Figure::new(
            title,
            [fan(model, panel, (&x, &grid), zip(data.seen.x.as_slice(), y))?],
        ));
    }

    let levels: Vec<f64> =
        percentiles().into_iter().filter(|level| *level == 0.5 || is_known(level)).collect();
    let quantiles = model.predict(&data.seen.x, &levels)?;
    let score = QuantileScore::new(y, &quantiles, &levels, data.weights())?;
    let below: Vec<f64> = score.levels.iter().map(|level| level.share_below).collect();
    let shares = Panel::new(Axis::unit("level θ"), Axis::unit("share of rows below the quantile"))
        .title("Calibration")
        .with_all(calibration(&levels, &below, data));
    Ok(Figure::new(
        format!("Quantiles of {target}"),
        [intervals(target, y, &quantiles, &levels), shares],
    ))
}

/// A model calibrated on few rows has no answer for the outer levels.
fn knows(model: &QuantileModel, x: &Matrix, level: f64) -> bool {
    model.predict(&x.select_rows(&[0]), &[level]).is_ok()
}

/// Bands through the quantiles of inputs that stand at rising `places`, averaged where several share one.
fn fan(
    model: &QuantileModel,
    mut panel: Panel,
    (x, places): (&Matrix, &[f64]),
    rows: Vec<Point>,
) -> Result<Panel> {
    let bands = Vec::from_iter(
        FAN.into_iter().filter(|(coverage, _)| knows(model, x, 0.5 + coverage / 2.0)),
    );
    let ends = bands.iter().flat_map(|(coverage, _)| [0.5 - coverage / 2.0, 0.5 + coverage / 2.0]);
    let quantiles = model.predict(x, &Vec::from_iter(ends.chain([0.5])))?;
    let curve = |column: usize| -> (Vec<f64>, Vec<f64>) {
        let mean = |run: &[Point]| {
            (run[0].0, run.iter().map(|point| point.1).sum::<f64>() / run.len() as f64)
        };
        zip(places, &quantiles.column(column)).chunk_by(|a, b| a.0 == b.0).map(mean).unzip()
    };
    let (grid, median) = curve(2 * bands.len());
    for (k, (coverage, tint)) in bands.into_iter().enumerate() {
        let band = Layer::band(&grid, &curve(2 * k).1, &curve(2 * k + 1).1);
        panel = panel.with(
            band.colour(Colour::BLUE.tint(tint)).label(format!("central {}", percent(coverage))),
        );
    }
    let label = if grid.len() < places.len() { "median, averaged at each time" } else { "median" };
    Ok(panel
        .with(Layer::scatter(rows))
        .with(Layer::line(zip(&grid, &median)).colour(Colour::ORANGE).label(label)))
}

/// Each observation against its predicted median, and for an even selection of rows the 90% interval.
fn intervals(target: &str, y: &[f64], quantiles: &Matrix, levels: &[f64]) -> Panel {
    let outer = levels.partition_point(|&level| level < 0.05);
    let [lower, median, upper] =
        [outer, levels.len() / 2, levels.len() - 1 - outer].map(|k| quantiles.column(k));
    let label = format!("{} interval", percent(1.0 - 2.0 * levels[outer]));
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
            Layer::line(bars).colour(Colour::BLUE.tint(0.3)).size(1.5).label(label),
            Layer::diagonal(),
            Layer::scatter(points(true)).label("inside"),
            Layer::scatter(points(false)).colour(Colour::ORANGE).opacity(0.8).label("outside"),
        ])
}
