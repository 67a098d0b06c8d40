//! A quantile model: a fan chart for one input, and for more its intervals and calibration.

use vvrkhs::score::QuantileScore;
use vvrkhs::{Matrix, QuantileModel, Result};

use super::domain::{Domain, Span};
use super::{calibration, percentiles, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::dataset::Dataset;
use crate::text::percent;

/// The coverage and the shade of each band, from the outside in.
const FAN: [(f64, f64); 4] = [(0.95, 0.1), (0.9, 0.19), (0.8, 0.3), (0.5, 0.45)];
/// More bars than this would merge.
const MOST_BARS: usize = 150;

pub(super) fn figure(model: &QuantileModel, data: &Dataset) -> Result<Figure> {
    let (target, y) = (&data.schema.targets()[0], data.seen.y.as_slice());
    // A model calibrated on few rows has no answer for the outer levels.
    let first_row = data.seen.x.select_rows(&[0]);
    let is_known = |level: &f64| model.predict(&first_row, &[*level]).is_ok();
    if let Domain::Line(Span { axis, grid }) = Domain::of(data) {
        let mut panel = Panel::new(axis, Axis::linear(target));
        for (coverage, tint) in
            FAN.into_iter().filter(|(coverage, _)| is_known(&(0.5 + coverage / 2.0)))
        {
            let ends = model.interval(&grid, coverage)?;
            let band = Layer::band(&grid, &ends.column(0), &ends.column(1));
            panel = panel.with(
                band.colour(Colour::BLUE.tint(tint))
                    .label(format!("central {}", percent(coverage))),
            );
        }
        let median = Layer::line(zip(&grid, model.predict(&grid, &[0.5])?.as_slice()));
        let rows = Layer::scatter(zip(data.seen.x.as_slice(), y));
        let title = format!("Quantiles of {target} given {}", data.schema.inputs()[0].name());
        return Ok(Figure::new(
            title,
            [panel.with(rows).with(median.colour(Colour::ORANGE).label("median"))],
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
