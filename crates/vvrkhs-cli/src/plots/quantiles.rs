//! A quantile model: a fan chart over time or one input, and otherwise its intervals and calibration.

use vvrkhs::score::QuantileScore;
use vvrkhs::solvers::internal::HeldOutAnswers;
use vvrkhs::table::Observations;
use vvrkhs::{JointQuantileModel, Matrix, QuantileModel, Result};

use super::Scene;
use super::domain::{Domain, Span};
use super::heat_map::correlations;
use super::timeline::Timeline;
use super::{calibration, lines, percentiles, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel, Point};
use crate::text::percent;

/// The coverage and the shade of each band, from the outside in.
const FAN: [(f64, f64); 4] = [(0.95, 0.1), (0.9, 0.19), (0.8, 0.3), (0.5, 0.45)];
/// More bars than this would merge.
const MOST_BARS: usize = 150;

/// With the heat map, this many panels fill three rows of three.
const MOST_TARGETS: usize = 8;

pub(super) fn figure(model: &QuantileModel, scene: &Scene<'_>) -> Result<Figure> {
    let data = scene.data;
    let target = &data.schema.targets()[0];
    let (subject, panels) = panels(model, target, scene, &data.seen)?;
    Ok(Figure::new(format!("Quantiles of {target}{subject}"), panels))
}

pub(super) fn joint_figure(model: &JointQuantileModel, scene: &Scene<'_>) -> Result<Figure> {
    let data = scene.data;
    let (names, mut all) = (data.schema.targets(), Vec::new());
    for (target, (margin, name)) in model.margins().iter().zip(names).enumerate().take(MOST_TARGETS)
    {
        let rows = data.seen.of_target(target);
        if rows.x.rows() > 0 {
            all.push(panels(margin, name, scene, &rows)?.1.remove(0).title(name));
        }
    }
    all.push(correlations("Correlations given the inputs", model.correlations(), names));
    let shown = if names.len() > MOST_TARGETS {
        format!(": the first {MOST_TARGETS}")
    } else {
        String::new()
    };
    Ok(Figure::new(format!("Quantiles of {} targets{shown}", names.len()), all))
}

/// The end of the figure's title, and the panels. `seen` are the rows of the data that have this target.
fn panels(
    model: &QuantileModel,
    target: &str,
    scene: &Scene<'_>,
    seen: &Observations,
) -> Result<(String, Vec<Panel>)> {
    let (data, y) = (scene.data, seen.y.as_slice());
    let (timelines, series) =
        Timeline::of_each((&data.schema, seen), model.timetable(), scene.series)?;
    if scene.along.is_none() && !timelines.is_empty() {
        let subject = match timelines.len() {
            shown if shown < series => format!(" over time: {shown} of {series} series"),
            _ => " over time".into(),
        };
        let panel = |Timeline { name, axis, x, times, rows, future }| {
            let panel = fan(
                model,
                Panel::new(axis, Axis::linear(target)).title(name),
                (&x, &times),
                rows,
                scene.levels,
            )?;
            let now = future
                .map(|last| Layer::vertical(last).colour(Colour::GREY).dashed().label("last row"));
            Ok(panel.with_all(now))
        };
        return Ok((subject, timelines.into_iter().map(panel).collect::<Result<_>>()?));
    }
    if let Domain::Line(Span { axis, grid, column, inputs }) = Domain::of(scene) {
        let panel = fan(
            model,
            Panel::new(axis, Axis::linear(target)),
            (&inputs, &grid),
            zip(&seen.x.column(column), y),
            scene.levels,
        )?;
        return Ok((
            format!(" given {}", data.schema.inputs()[scene.along.unwrap_or(0)].name()),
            vec![panel],
        ));
    }
    let levels: Vec<f64> = percentiles()
        .into_iter()
        .filter(|&level| level == 0.5 || knows(model, &seen.x, level))
        .collect();
    let HeldOutAnswers { y, weights, answers: quantiles } =
        scene.judged(model.held_out_answers(), seen, || model.predict(&seen.x, &levels))?;
    let score = QuantileScore::new(&y, &quantiles, &levels, Some(&weights))?;
    // At a point mass, any level between the shares without and with it is right.
    let nearest = |k: usize| {
        let strictly = (0..y.len()).filter(|&i| y[i] < quantiles[(i, k)]).map(|i| weights[i]);
        let strictly = strictly.sum::<f64>() / weights.iter().sum::<f64>();
        levels[k].max(strictly).min(score.levels[k].share_below)
    };
    let below = Vec::from_iter((0..levels.len()).map(nearest));
    let shares = Panel::new(Axis::unit("level θ"), Axis::unit("share of rows below the quantile"))
        .title("Calibration")
        .with_all(calibration(&levels, &below, &weights));
    Ok((String::new(), vec![intervals(target, &y, &quantiles, &levels), shares]))
}

/// A model calibrated on few rows has no answer for the outer levels.
fn knows(model: &QuantileModel, x: &Matrix, level: f64) -> bool {
    model.predict(&x.select_rows(&[0]), &[level]).is_ok()
}

/// The quantiles of inputs that stand at rising `places`, averaged where several share one: as bands, or as a line for
/// each of the levels that were `asked`.
fn fan(
    model: &QuantileModel,
    mut panel: Panel,
    (x, places): (&Matrix, &[f64]),
    rows: Vec<Point>,
    asked: &[f64],
) -> Result<Panel> {
    let bands = Vec::from_iter(
        FAN.into_iter().filter(|(coverage, _)| knows(model, x, 0.5 + coverage / 2.0)),
    );
    let ends = bands.iter().flat_map(|(coverage, _)| [0.5 - coverage / 2.0, 0.5 + coverage / 2.0]);
    let quantiles = model.predict(
        x,
        &if asked.is_empty() { Vec::from_iter(ends.chain([0.5])) } else { asked.to_vec() },
    )?;
    let curve = |column: usize| -> (Vec<f64>, Vec<f64>) {
        let mean = |run: &[Point]| {
            (run[0].0, run.iter().map(|point| point.1).sum::<f64>() / run.len() as f64)
        };
        zip(places, &quantiles.column(column)).chunk_by(|a, b| a.0 == b.0).map(mean).unzip()
    };
    if !asked.is_empty() {
        let curves =
            Matrix::from_rows(&Vec::from_iter((0..asked.len()).map(|k| curve(k).1)))?.transposed();
        return Ok(panel.with(Layer::scatter(rows)).with_all(lines(&curve(0).0, &curves, asked)));
    }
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
