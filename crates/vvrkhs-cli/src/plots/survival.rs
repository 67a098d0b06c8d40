//! A survival model: curves by risk group against Kaplan–Meier, and calibration at a horizon.

use vvrkhs::itl::SurvivalCurves;
use vvrkhs::{Result, SurvivalModel};

use super::{Scene, evenly, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::text::short;

const RISKS: [&str; 4] = ["highest risk", "second", "third", "lowest risk"];
const CALIBRATION_GROUPS: usize = 8;

/// The horizon is the first of the levels, or else the median time of the training events.
pub(super) fn figure(model: &SurvivalModel, scene: &Scene<'_>) -> Result<Figure> {
    let (data, is_held_out) = (scene.data, model.has_held_out_rows());
    scene.shows_held_out.set(is_held_out);
    let rows = (!is_held_out).then(|| data.seen.data());
    let (time, horizon) = (&data.schema.targets()[0], scene.levels_or(&[model.median_event()])[0]);

    let SurvivalCurves { times, predicted, observed } =
        model.curves(rows, RISKS.len(), horizon, &evenly(0.0, model.follow_up(), 300))?;
    let mut curves = Panel::new(Axis::linear(time), Axis::unit("share that lasts"))
        .title("By quarters of risk: predicted, and Kaplan–Meier dashed");
    for (k, (predicted, observed)) in predicted.iter().zip(&observed).enumerate() {
        curves = curves.with_all([
            Layer::line(zip(&times, observed)).colour(Colour::series(k)).size(1.2).dashed(),
            Layer::line(zip(&times, predicted)).colour(Colour::series(k)).label(RISKS[k]),
        ]);
    }

    let SurvivalCurves { predicted, observed, .. } =
        model.curves(rows, CALIBRATION_GROUPS, horizon, &[horizon])?;
    let points = zip(&predicted.concat(), &observed.concat());
    let calibration =
        Panel::new(Axis::unit("predicted chance of lasting"), Axis::unit("Kaplan–Meier"))
            .title(format!("Calibration at {time} = {}", short(horizon)))
            .with_all([Layer::diagonal(), Layer::line(points.clone()), Layer::dots(points)]);
    Ok(Figure::new(format!("Survival over {time}"), vec![curves, calibration]))
}
