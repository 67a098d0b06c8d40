//! Expectiles, or the h of a user's own loss: a line for each θ, along one input or along the middle answer.

use vvrkhs::{Error, Matrix, Model, Question, Result};

use super::domain::{Domain, Span};
use super::{Scene, lines, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};

const EXPECTILES: [f64; 5] = [0.01, 0.1, 0.5, 0.9, 0.99];

/// Among many inputs, rows are averaged in so many groups.
const GROUPS: usize = 25;

pub(super) fn figure(model: &Model, scene: &Scene<'_>) -> Result<Figure> {
    let (target, seen) = (&scene.data.schema.targets()[0], &scene.data.seen);
    let (title, usual) = match model {
        Model::Custom(model) if model.anchors().points().cols() > 1 => {
            return Err(Error::Unsupported("only a θ of one number can be drawn".into()));
        }
        Model::Custom(model) => {
            let anchors = model.anchors().points().column(0);
            (
                format!("An infinite task of {target}"),
                Vec::from_iter([1, 3, 5, 7, 9].map(|tenth| anchors[tenth * anchors.len() / 10])),
            )
        }
        _ => (format!("Expectiles of {target}"), EXPECTILES.to_vec()),
    };
    let thetas = scene.levels_or(&usual);
    let question = if matches!(model, Model::Custom(_)) {
        Question::Raw(thetas)
    } else {
        Question::Expectiles(thetas)
    };
    let (axis, places, curves) =
        if let Domain::Line(Span { axis, grid, column, inputs }) = Domain::of(scene) {
            (axis, seen.x.column(column), lines(&grid, &model.answer(question, &inputs)?, thetas))
        } else {
            let (answers, middle) = (model.answer(question, &seen.x)?, thetas.len() / 2);
            let mut order = Vec::from_iter(0..answers.rows());
            order.sort_by(|&a, &b| answers[(a, middle)].total_cmp(&answers[(b, middle)]));
            let groups = Vec::from_iter(order.chunks(order.len().div_ceil(GROUPS)));
            let means = Matrix::from_fn(groups.len(), thetas.len(), |k, j| {
                groups[k].iter().map(|&row| answers[(row, j)]).sum::<f64>() / groups[k].len() as f64
            });
            (
                Axis::linear(format!("predicted at θ = {}", thetas[middle])),
                answers.column(middle),
                lines(&means.column(middle), &means, thetas),
            )
        };
    let rows = Layer::scatter(zip(&places, seen.y.as_slice())).colour(Colour::GREY);
    Ok(Figure::new(title, [Panel::new(axis, Axis::linear(target)).with(rows).with_all(curves)]))
}
