//! How much each column matters, and the effects of those that matter most.

use vvrkhs::explain::Effect;
use vvrkhs::table::{Encoding, Input};

use super::{caption, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::dataset::Dataset;

/// With the importances, this many panels fill three rows of three.
const MOST_EFFECTS: usize = 8;
const MOST_BARS: usize = 14;

pub(crate) struct Explanation {
    /// What is explained, in words.
    pub(crate) answer: String,
    pub(crate) importance: Vec<f64>,
    /// Whether that is the importance to a distribution's mean.
    pub(crate) is_of_mean: bool,
    pub(crate) spread: Option<Vec<f64>>,
    /// With their inputs, the most important first.
    pub(crate) effects: Vec<(usize, Effect)>,
}

pub(crate) fn explanation(found: &Explanation, data: &Dataset) -> Figure {
    let (inputs, shown) =
        (data.schema.inputs(), &found.effects[..found.effects.len().min(MOST_EFFECTS)]);
    // One scale for all, or an idle column would look as busy as any.
    let ends = shown
        .iter()
        .flat_map(|(_, effect)| [-2.0, 2.0].into_iter().flat_map(|side| edge(effect, side)));
    let [low, high] = [f64::min, f64::max].map(|pick| 1.05 * ends.clone().fold(0.0, pick));
    let effects = shown.iter().map(|(input, effect)| {
        curve(&inputs[*input], effect, Axis::linear("effect, ± 2 standard errors").range(low, high))
    });
    let bars = (found.effects.len() == inputs.len()).then(|| importance(found, inputs));
    Figure::new(format!("What moves the {}", found.answer), bars.into_iter().chain(effects))
        .subtitle(caption(data))
}

fn edge(effect: &Effect, deviations: f64) -> Vec<f64> {
    effect
        .effects
        .iter()
        .zip(&effect.deviations)
        .map(|(value, deviation)| value + deviations * deviation)
        .collect()
}

fn importance(found: &Explanation, inputs: &[Input]) -> Panel {
    let order = Vec::from_iter(found.effects.iter().take(MOST_BARS).map(|(input, _)| *input).rev());
    let bars = |shares: &[f64], [from, to]: [f64; 2]| {
        let bar = |(k, &input): (usize, &usize)| {
            [(0.0, from), (shares[input], from), (shares[input], to), (0.0, to)]
                .map(|(x, y)| (x, k as f64 + y))
                .to_vec()
        };
        Layer::area(order.iter().enumerate().map(bar).collect())
    };
    let layers =
        match &found.spread {
            None => vec![bars(&found.importance, [-0.35, 0.35]).colour(Colour::BLUE)],
            Some(spread) => vec![
                bars(&found.importance, [0.0, 0.38])
                    .colour(Colour::BLUE)
                    .label(if found.is_of_mean { "to the mean" } else { "to the answer" }),
                bars(spread, [-0.38, 0.0]).colour(Colour::ORANGE).label("to the spread"),
            ],
        };
    Panel::new(
        Axis::linear("share"),
        Axis::names("", order.iter().map(|&input| inputs[input].name().into()).collect()),
    )
    .title("Importance")
    .with_all(layers)
}

fn curve(input: &Input, effect: &Effect, vertical: Axis) -> Panel {
    let [low, high] = [-2.0, 2.0].map(|side| edge(effect, side));
    if effect.categories.is_empty() {
        let axis = if matches!(input.encoding(), Encoding::Date { .. }) {
            Axis::dates(input.name())
        } else {
            Axis::linear(input.name())
        };
        let layers = [
            Layer::band(&effect.values, &low, &high),
            Layer::horizontal(0.0),
            Layer::line(zip(&effect.values, &effect.effects)),
        ];
        return Panel::new(axis, vertical).with_all(layers);
    }
    let bars = effect.effects.iter().enumerate().map(|(k, &value)| {
        Layer::rectangle((k as f64 - 0.35, 0.0), (k as f64 + 0.35, value))
            .colour(Colour::BLUE.tint(0.55))
    });
    let whiskers =
        (0..low.len()).flat_map(|k| [low[k], high[k], f64::NAN].map(|end| (k as f64, end)));
    Panel::new(Axis::names(input.name(), effect.categories.clone()), vertical)
        .with_all(bars)
        .with_all([Layer::horizontal(0.0), Layer::line(whiskers).colour(Colour::INK).size(1.2)])
}
