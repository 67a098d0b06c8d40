//! The figures that the program draws.

mod bounds;
mod classes;
mod domain;
mod heat_map;
mod level_sets;
mod multi_class;
mod quantiles;
mod ridge;
mod spectrum;
mod timeline;

use anyhow::Result;
use vvrkhs::Model;
use vvrkhs::internal::Kind;

use crate::chart::{Colour, Figure, Layer, Point};
use crate::dataset::Dataset;

pub(crate) use bounds::{error_bounds, risk_bounds};
pub(crate) use heat_map::task_correlations;
pub(crate) use spectrum::spectrum;

/// More rows than this would change no curve visibly, so larger tables are thinned.
const MOST_ROWS: usize = 50_000;

/// Whether the model was fitted on the rows that it is drawn against.
#[derive(Clone, Copy)]
pub(crate) enum Rows {
    Training,
    Given,
}

pub(crate) fn model(model: &Model, data: Dataset, rows: Rows) -> Result<Figure> {
    let data = &data.thinned(MOST_ROWS);
    let figure = match model.kind() {
        Kind::Ridge(model) => ridge::figure(model, data),
        Kind::Quantile(model) => quantiles::figure(model, data),
        Kind::Classify(model, classes) => classes::figure(model, classes, data),
        Kind::Density(model) => level_sets::figure(model, data),
        Kind::JointQuantile(model) => quantiles::joint_figure(model, data),
        Kind::MultiClass(model, classes) => multi_class::figure(model, classes, data),
    };
    let remark = match rows {
        Rows::Training => ", on which the model was fitted",
        Rows::Given => "",
    };
    Ok(figure.map_err(|error| data.blame(error))?.subtitle(caption(data) + remark))
}

fn caption(data: &Dataset) -> String {
    let name = data.reader.name().rsplit(std::path::is_separator).next().unwrap_or_default();
    let noun = if data.seen.x.rows() == 1 { "row" } else { "rows" };
    format!("{} {noun} of {name}", data.describe_rows())
}

fn zip(x: &[f64], y: &[f64]) -> Vec<Point> {
    x.iter().copied().zip(y.iter().copied()).collect()
}

/// `count` values from `low` to `high`, both included.
fn evenly(low: f64, high: f64, count: usize) -> Vec<f64> {
    (0..count).map(|k| (low + (high - low) * k as f64 / (count - 1) as f64).min(high)).collect()
}

/// The levels 0.01, 0.02, …, 0.99.
fn percentiles() -> Vec<f64> {
    (1..100).map(|percent| f64::from(percent) / 100.0).collect()
}

/// A curve of observed shares against the nominal ones, over the band that chance allows a calibrated model.
fn calibration(nominal: &[f64], observed: &[f64], data: &Dataset) -> [Layer; 3] {
    let ranges = nominal
        .iter()
        .map(|&share| vvrkhs::score::chance_range(share, data.seen.x.rows(), data.weights()));
    let (low, high): (Vec<f64>, Vec<f64>) = ranges.unzip();
    [
        Layer::band(nominal, &low, &high)
            .colour(Colour::GREY.tint(0.22))
            .label("95% range if calibrated"),
        Layer::diagonal(),
        Layer::line(zip(nominal, observed)).label("observed"),
    ]
}
