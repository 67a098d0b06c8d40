//! The figures that the program draws.

mod bounds;
mod classes;
mod curves;
mod domain;
mod explanation;
mod family;
mod heat_map;
mod level_sets;
mod multi_class;
mod quantiles;
mod ridge;
mod spectrum;
mod survival;
mod timeline;

use std::cell::Cell;

use anyhow::Result;
use vvrkhs::internal::Kind;
use vvrkhs::solvers::internal::HeldOutAnswers;
use vvrkhs::table::{Observations, Schema};
use vvrkhs::{Matrix, Model};

use crate::arguments::{Drawing, wrong_call};
use crate::chart::{Colour, Figure, Layer, Point};
use crate::dataset::{Dataset, input_named};
use crate::reader::Reader;

pub(crate) use bounds::{error_bounds, risk_bounds};
pub(crate) use explanation::{Explanation, explanation};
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

/// Rows, and what the options ask to see of a model beside them.
struct Scene<'a> {
    data: &'a Dataset,
    /// The input to draw along.
    along: Option<usize>,
    levels: &'a [f64],
    series: &'a [String],
    /// Whether any panel shows held-out answers.
    shows_held_out: Cell<bool>,
}

impl Scene<'_> {
    /// The answers that a model is judged by. One that has just been fitted has them for the rows that it held out, as its
    /// answers for its training rows would be too good. Otherwise they are `answer()` for the `seen` rows.
    fn judged(
        &self,
        held_out: Option<&HeldOutAnswers>,
        seen: &Observations,
        answer: impl FnOnce() -> vvrkhs::Result<Matrix>,
    ) -> vvrkhs::Result<HeldOutAnswers> {
        if let Some(held_out) = held_out {
            self.shows_held_out.set(true);
            return Ok(held_out.clone());
        }
        let weights = seen.frequencies().map_or(vec![1.0; seen.y.rows()], <[f64]>::to_vec);
        Ok(HeldOutAnswers { y: seen.y.column(0), weights, answers: answer()? })
    }

    fn levels_or<'a>(&'a self, usual: &'a [f64]) -> &'a [f64] {
        if self.levels.is_empty() { usual } else { self.levels }
    }
}

/// The input that `--along` names.
pub(crate) fn along(drawing: &Drawing, schema: &Schema, reader: &Reader) -> Result<Option<usize>> {
    let Some(name) = &drawing.along else { return Ok(None) };
    let input = input_named(schema, reader, name)?;
    if schema.inputs()[input].labels().is_some() {
        return Err(wrong_call(format!(
            "`{name}` holds categories: `explain --along` draws a bar for each"
        )));
    }
    Ok(Some(input))
}

pub(crate) fn model(model: &Model, data: Dataset, rows: Rows, drawing: &Drawing) -> Result<Figure> {
    let data = &data.thinned(MOST_ROWS);
    let scene = &Scene {
        data,
        along: along(drawing, &data.schema, &data.reader)?,
        levels: &drawing.levels,
        series: &drawing.series,
        shows_held_out: Cell::default(),
    };
    let figure = match model.kind() {
        Kind::Ridge(model) => ridge::figure(model, scene),
        Kind::Quantile(model) => quantiles::figure(model, scene),
        Kind::Classify(model, classes) => classes::figure(model, classes, scene),
        Kind::Density(model) => level_sets::figure(model, scene),
        Kind::JointQuantile(model) => quantiles::joint_figure(model, scene),
        Kind::MultiClass(model, classes) => multi_class::figure(model, classes, scene),
        Kind::Expectile(_) | Kind::Custom(_) => family::figure(model, scene),
        Kind::Survival(model) => survival::figure(model, scene),
        Kind::Curves(model) => curves::figure(model, scene),
    };
    let held = if scene.along.is_some() && data.schema.inputs().len() > 1 {
        "; other inputs at typical values"
    } else {
        ""
    };
    let remark = match rows {
        Rows::Training if scene.shows_held_out.get() => {
            "; answers are judged on the rows held out of the fit"
        }
        Rows::Training => ", on which the model was fitted",
        Rows::Given => "",
    };
    Ok(figure
        .map_err(|error| data.blame(error))?
        .subtitle(caption(data) + remark + held)
        .styled(drawing.look.style()))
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

/// A labelled line for each θ, through that column of `values`.
fn lines(grid: &[f64], values: &Matrix, thetas: &[f64]) -> Vec<Layer> {
    let line = |(k, theta): (usize, &f64)| {
        Layer::line(zip(grid, &values.column(k)))
            .colour(Colour::series(k))
            .label(format!("θ = {}", crate::text::short(*theta)))
    };
    thetas.iter().enumerate().map(line).collect()
}

/// The levels 0.01, 0.02, …, 0.99.
fn percentiles() -> Vec<f64> {
    (1..100).map(|percent| f64::from(percent) / 100.0).collect()
}

/// A curve of observed shares against the nominal ones, over the band that chance allows a calibrated model.
fn calibration(nominal: &[f64], observed: &[f64], weights: &[f64]) -> [Layer; 3] {
    let ranges = nominal
        .iter()
        .map(|&share| vvrkhs::score::chance_range(share, weights.len(), Some(weights)));
    let (low, high): (Vec<f64>, Vec<f64>) = ranges.unzip();
    [
        Layer::band(nominal, &low, &high)
            .colour(Colour::GREY.tint(0.22))
            .label("95% range if calibrated"),
        Layer::diagonal(),
        Layer::line(zip(nominal, observed)).label("observed"),
    ]
}
