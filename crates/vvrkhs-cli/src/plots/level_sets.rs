//! A density model: its nested level sets, and the share of rows that each leaves out.

use vvrkhs::score::LevelSetScore;
use vvrkhs::{LevelSetModel, Result};

use super::Scene;
use super::domain::{Domain, Span};
use super::{calibration, percentiles, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};

const CONTOURS: [f64; 5] = [0.01, 0.1, 0.25, 0.5, 0.75];

pub(super) fn figure(model: &LevelSetModel, scene: &Scene<'_>) -> Result<Figure> {
    let data = scene.data;
    let x = &data.seen.x;
    let map = match Domain::of(scene) {
        Domain::Line(Span { axis, grid, column, inputs }) => Some(
            Panel::new(axis, Axis::unit("θ from which a row is an outlier"))
                .title("Level")
                .with_all([
                    Layer::scatter(x.column(column).into_iter().map(|x| (x, 0.0))).label("rows"),
                    Layer::line(zip(&grid, &model.level(&inputs)?)).label("level"),
                ]),
        ),
        Domain::Plane(plane) => {
            let mut contours = scene.levels_or(&CONTOURS).to_vec();
            contours.sort_by(f64::total_cmp);
            let surface = plane.surface(model.level(&plane.nodes())?);
            let set = |(&theta, depth): (&f64, i32)| {
                Layer::area(surface.above(theta))
                    .colour(Colour::BLUE.tint(0.6 * f64::from(depth) / contours.len() as f64))
                    .label(format!("{theta}"))
            };
            let rows = Layer::scatter(zip(&x.column(0), &x.column(1)));
            Some(
                plane
                    .panel()
                    .title("Inliers at each θ")
                    .with_all(contours.iter().zip(1..).map(set))
                    .with(rows),
            )
        }
        Domain::Other => None,
    };
    let thetas = percentiles();
    let score = LevelSetScore::new(&model.outliers(x, &thetas)?, &thetas, data.weights())?;
    let flagged: Vec<f64> = score.levels.iter().map(|level| level.flagged).collect();
    let shares = Panel::new(Axis::unit("θ"), Axis::unit("share of rows flagged"))
        .title("Share flagged")
        .with_all(calibration(&thetas, &flagged, data.weights().unwrap_or(&vec![1.0; x.rows()])));
    Ok(Figure::new("Density level sets", map.into_iter().chain([shares])))
}
