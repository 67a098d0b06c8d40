//! A ridge model: its curves or its predictions against the observations, and how its tasks are related.

use vvrkhs::{Matrix, Result, RidgeModel};

use super::Scene;
use super::domain::{Domain, Span};
use super::heat_map::task_correlations;
use super::zip;
use crate::chart::{Axis, Colour, Figure, Layer, Panel, Point};
use crate::dataset::Dataset;

/// With the heat map, this many panels fill three rows of three.
const MOST_TASKS: usize = 8;

pub(super) fn figure(model: &RidgeModel, scene: &Scene<'_>) -> Result<Figure> {
    let data = scene.data;
    let names = data.schema.outputs();
    let title = |task: usize| match data.schema.task_column() {
        Some(column) => format!("{column} = {}", names[task]),
        None if names.len() > 1 => names[task].clone(),
        None => String::new(),
    };
    let target = |task: usize| &data.schema.targets()[task.min(data.schema.targets().len() - 1)];
    let shown = 0..names.len().min(MOST_TASKS);
    let mut is_partial = shown.len() < names.len();

    let mut panels: Vec<Panel> =
        if let Domain::Line(Span { axis, grid, column, inputs }) = Domain::of(scene) {
            let (means, deviations) = (model.predict(&inputs)?, model.predict_std(&inputs)?);
            let panel = |task| {
                let (mean, deviation) = (means.column(task), deviations.column(task));
                let edge = |side: f64| {
                    mean.iter().zip(&deviation).map(|(m, s)| m + side * s).collect::<Vec<_>>()
                };
                let rows = observed(data, task).map(|(row, y)| (data.seen.x[(row, column)], y));
                Panel::new(axis.clone(), Axis::linear(target(task))).title(title(task)).with_all([
                    Layer::band(&grid, &edge(-2.0), &edge(2.0))
                        .colour(Colour::BLUE.tint(0.17))
                        .label("± 2 sd of a new value"),
                    Layer::scatter(rows),
                    Layer::line(zip(&grid, &mean)).label("mean"),
                ])
            };
            shown.map(panel).collect()
        } else if data.seen.tasks.is_some() && is_partial {
            is_partial = false;
            overview(target(0), predicted_and_observed(model, scene)?.concat())
        } else {
            let all = predicted_and_observed(model, scene)?;
            let pairs = |task: usize| all[task].clone();
            match names.len() {
                1 => overview(target(0), pairs(0)),
                _ => shown
                    .map(|task| (task, pairs(task)))
                    .filter(|(_, pairs)| !pairs.is_empty())
                    .map(|(task, pairs)| agreement(target(task), pairs).title(title(task)))
                    .collect(),
            }
        };
    panels.extend(
        model
            .task_correlations()
            .filter(|_| names.len() > 1)
            .map(|matrix| task_correlations(&matrix, names)),
    );
    let heading = match data.schema.targets() {
        [target] => format!("Ridge regression of {target}"),
        targets => format!("Ridge regression of {} targets", targets.len()),
    };
    Ok(Figure::new(
        if is_partial { format!("{heading}: the first {MOST_TASKS} tasks") } else { heading },
        panels,
    ))
}

/// Each row that observes the task, with the value.
fn observed(data: &Dataset, task: usize) -> impl Iterator<Item = (usize, f64)> {
    let value = move |row| match &data.seen.tasks {
        Some(tasks) => (tasks[row] == task).then(|| data.seen.y[(row, 0)]),
        None => Some(data.seen.y[(row, task)]).filter(|y| !y.is_nan()),
    };
    (0..data.seen.y.rows()).filter_map(move |row| Some((row, value(row)?)))
}

/// For each task.
fn predicted_and_observed(model: &RidgeModel, scene: &Scene<'_>) -> Result<Vec<Vec<Point>>> {
    let (seen, tasks) = (&scene.data.seen, 0..model.tasks());
    if tasks.clone().any(|task| model.held_out_answers(task).is_some()) {
        scene.shows_held_out.set(true);
        let pairs = |task| {
            model.held_out_answers(task).map(|found| zip(found.answers.as_slice(), &found.y))
        };
        return Ok(tasks.map(|task| pairs(task).unwrap_or_default()).collect());
    }
    let predicted = match &seen.tasks {
        Some(tasks) => Matrix::from_column(model.predict_tasks(&seen.x, tasks)?),
        None => model.predict(&seen.x)?,
    };
    let pairs = |task: usize| {
        observed(scene.data, task)
            .map(|(row, y)| (predicted[(row, task % predicted.cols())], y))
            .collect()
    };
    Ok(tasks.map(pairs).collect())
}

fn agreement(target: &str, predicted_and_observed: Vec<Point>) -> Panel {
    Panel::new(
        Axis::linear(format!("predicted {target}")),
        Axis::linear(format!("observed {target}")),
    )
    .with_all([Layer::scatter(predicted_and_observed).colour(Colour::BLUE), Layer::diagonal()])
}

fn overview(target: &str, predicted_and_observed: Vec<Point>) -> Vec<Panel> {
    let residuals = predicted_and_observed
        .iter()
        .map(|&(predicted, observed)| (predicted, observed - predicted));
    let residuals = Panel::new(
        Axis::linear(format!("predicted {target}")),
        Axis::linear("observed − predicted"),
    )
    .with_all([Layer::scatter(residuals).colour(Colour::BLUE), Layer::horizontal(0.0)]);
    vec![
        agreement(target, predicted_and_observed).title("Observed against predicted"),
        residuals.title("Residuals"),
    ]
}
