//! A classifier of several classes: its probabilities along one input, confusion matrix and reliability.

use vvrkhs::score::MultiClassScore;
use vvrkhs::{Classes, Matrix, MultiClassModel, Result};

use super::Scene;
use super::classes::reliability_diagram;
use super::domain::{Domain, Span};
use super::heat_map::heat_map;
use super::zip;
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::text::short;

/// More curves would repeat their colours.
const MOST_CURVES: usize = 7;

pub(super) fn figure(
    model: &MultiClassModel,
    classes: &Classes,
    scene: &Scene<'_>,
) -> Result<Figure> {
    let data = scene.data;
    let labels = Vec::from_iter(classes.labels().iter().map(ToString::to_string));
    let judged =
        scene.judged(model.held_out_answers(), &data.seen, || model.probabilities(&data.seen.x))?;
    let observed = Vec::from_iter(judged.y.iter().map(|&class| class as usize));
    let score = MultiClassScore::new(&observed, &judged.answers, Some(&judged.weights))?;
    let mut panels = Vec::new();
    if let Domain::Line(Span { axis, grid, inputs, .. }) = Domain::of(scene)
        && labels.len() <= MOST_CURVES
    {
        let probabilities = model.probabilities(&inputs)?;
        let curve = |(class, label)| {
            Layer::line(zip(&grid, &probabilities.column(class)))
                .colour(Colour::series(class))
                .label(label)
        };
        panels.push(
            Panel::new(axis, Axis::unit("probability"))
                .title("Probabilities")
                .with_all(labels.iter().enumerate().map(curve)),
        );
    }
    let totals = Vec::from_iter(
        score.confusion.iter().map(|row| row.iter().sum::<f64>().max(f64::MIN_POSITIVE)),
    );
    let shares =
        Matrix::from_fn(labels.len(), labels.len(), |i, j| score.confusion[i][j] / totals[i]);
    let title = "Confusion, shaded by the share of each class";
    panels.push(heat_map(title, ["likeliest", "observed"], (&shares, &labels), |i, j| {
        short(score.confusion[i][j])
    }));
    panels.push(reliability_diagram(
        &score.reliability,
        ["probability of the likeliest class", "share that is right"],
    ));
    Ok(Figure::new(
        format!("Classification of {} into {} classes", data.schema.targets()[0], labels.len()),
        panels,
    ))
}
