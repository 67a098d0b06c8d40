//! A classifier: its decision regions, cost curve, ROC curve and reliability.

use vvrkhs::score::{
    DecisionScore, ProbabilityScore, ReliabilityBin, chance_range, reliability, roc_curve,
};
use vvrkhs::{Classes, CostModel, Matrix, Result};

use super::Scene;
use super::domain::{Domain, Plane, Span};
use super::{evenly, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel, Point};

/// The θ whose boundaries are drawn. As θ grows, so does the region that is called positive.
const BOUNDARIES: [f64; 5] = [0.8, 0.4, 0.0, -0.4, -0.8];
const MOST_ROC_POINTS: usize = 1000;

pub(super) fn figure(model: &CostModel, classes: &Classes, scene: &Scene<'_>) -> Result<Figure> {
    let data = scene.data;
    let observed = data.seen.positives();
    let by_class = |place: &dyn Fn(usize) -> Point| {
        [(false, Colour::BLUE), (true, Colour::ORANGE)].map(|(class, colour)| {
            let rows = (0..observed.len())
                .map(|row| if observed[row] == class { place(row) } else { (f64::NAN, f64::NAN) });
            Layer::scatter(rows)
                .colour(colour)
                .opacity(0.75)
                .label(classes.label(class).to_string())
        })
    };
    let x = &data.seen.x;
    let map = match Domain::of(scene) {
        Domain::Line(Span { axis, grid, column, inputs }) => Some(
            Panel::new(axis, Axis::unit(format!("probability of {}", classes.positive())))
                .title("Probability")
                .with_all(by_class(&|row| (x[(row, column)], f64::from(observed[row]))))
                .with(Layer::line(zip(&grid, &model.probability(&inputs)?)).colour(Colour::INK)),
        ),
        Domain::Plane(plane) => {
            let title = format!("Where {} is decided", classes.positive());
            Some(
                regions(model, &plane, scene.levels_or(&BOUNDARIES))?
                    .title(title)
                    .with_all(by_class(&|row| (x[(row, 0)], x[(row, 1)]))),
            )
        }
        Domain::Other => None,
    };
    let judged = scene.judged(model.held_out_answers(), &data.seen, || {
        model.probability(x).map(Matrix::from_column)
    })?;
    let (observed, weights) =
        (Vec::from_iter(judged.y.iter().map(|&y| y > 0.0)), Some(&judged.weights[..]));
    let probabilities = judged.answers.column(judged.answers.cols() - 1);
    let bins = reliability(
        &observed,
        &probabilities,
        if observed.len() < 2000 { 5 } else { 10 },
        weights,
    )?;
    let decisions = |thetas: &[f64]| match model.held_out_answers() {
        Some(_) => Ok(Matrix::from_fn(observed.len(), thetas.len(), |i, j| {
            f64::from(probabilities[i] > (1.0 - thetas[j]) / 2.0)
        })),
        None => model.decisions(x, thetas),
    };
    let scores = [
        costs(decisions, &observed, weights)?,
        roc(&observed, &probabilities, weights)?,
        reliability_diagram(&bins, ["predicted probability", "share of positives"]),
    ];
    let title = format!(
        "Classification of {}, with {} as the positive class",
        data.schema.targets()[0],
        classes.positive()
    );
    Ok(Figure::new(title, map.into_iter().chain(scores)))
}

fn regions(model: &CostModel, plane: &Plane, thetas: &[f64]) -> Result<Panel> {
    let mut thetas = thetas.to_vec();
    thetas.sort_by(|a, b| b.total_cmp(a));
    let surface = plane.surface(model.probability(&plane.nodes())?);
    let region = |theta: f64| surface.above((1.0 - theta) / 2.0);
    let shade = |(&theta, depth): (&f64, i32)| {
        Layer::area(region(theta))
            .colour(Colour::ORANGE.tint(0.425 * f64::from(depth) / thetas.len() as f64))
            .label(format!("θ ≥ {theta}").replace('-', "−"))
    };
    let even = Layer::outline(&region(0.0)).colour(Colour::INK).size(1.2).label("equal costs");
    Ok(plane.panel().with_all(thetas.iter().zip(1..).map(shade)).with(even))
}

fn costs(
    decisions: impl Fn(&[f64]) -> Result<Matrix>,
    observed: &[bool],
    weights: Option<&[f64]>,
) -> Result<Panel> {
    let thetas = evenly(-1.0, 1.0, 41);
    let curve = |decisions: Matrix| -> Result<Vec<Point>> {
        let scores = DecisionScore::for_each(observed, &decisions, &thetas, weights)?;
        Ok(scores.iter().map(|score| (score.theta, score.cost)).collect())
    };
    let fixed = |decide: &dyn Fn(usize) -> bool| {
        curve(Matrix::from_fn(observed.len(), thetas.len(), |row, _| decide(row).into()))
    };
    let at_equal_costs = decisions(&[0.0])?;
    let (ours, equal) =
        (curve(decisions(&thetas)?)?, fixed(&|row| at_equal_costs[(row, 0)] > 0.0)?);
    let blind = fixed(&|_| true)?
        .into_iter()
        .zip(fixed(&|_| false)?)
        .map(|(yes, no)| (yes.0, yes.1.min(no.1)));
    // The curves of a good classifier would vanish below the peak of the one that ignores the inputs.
    let top = ours.iter().chain(&equal).fold(0.0, |top: f64, point| top.max(point.1));
    let top = (1.6 * top).min(top.max(0.26));
    Ok(Panel::new(
        Axis::linear("θ, where a miss costs (1+θ)/2"),
        Axis::linear("mean cost").range(-0.03 * top, 1.03 * top),
    )
    .title("Cost curve")
    .with_all([
        Layer::line(blind).colour(Colour::GREY).size(1.0).dashed().label("one class for all"),
        Layer::line(equal).colour(Colour::ORANGE).size(1.2).label("deciding at 0"),
        Layer::line(ours).label("deciding at θ"),
    ]))
}

fn roc(observed: &[bool], probabilities: &[f64], weights: Option<&[f64]>) -> Result<Panel> {
    let curve = roc_curve(observed, probabilities, weights)?;
    let thinned =
        curve.iter().step_by(curve.len().div_ceil(MOST_ROC_POINTS).max(1)).chain(curve.last());
    let auc = ProbabilityScore::new(observed, probabilities, weights)?.auc;
    let label = auc.map_or("needs rows of both classes".into(), |auc| format!("area {auc:.3}"));
    let line =
        Layer::line(thinned.map(|point| (1.0 - point.specificity, point.sensitivity))).label(label);
    Ok(Panel::new(Axis::unit("1 − specificity"), Axis::unit("sensitivity"))
        .title("ROC curve")
        .with_all([Layer::diagonal(), line]))
}

pub(super) fn reliability_diagram(
    bins: &[ReliabilityBin],
    [predicted, observed]: [&str; 2],
) -> Panel {
    let points = || bins.iter().map(|bin| (bin.predicted, bin.observed));
    let ranges = bins.iter().flat_map(|bin| {
        let (low, high) = chance_range(bin.predicted, bin.rows, None);
        [low, high, f64::NAN].map(|end| (bin.predicted, end))
    });
    Panel::new(Axis::unit(predicted), Axis::unit(observed)).title("Reliability").with_all([
        Layer::line(ranges)
            .colour(Colour::GREY.tint(0.3))
            .size(6.0)
            .label("95% range if calibrated"),
        Layer::diagonal(),
        Layer::line(points()).size(1.2),
        Layer::dots(points()).label("observed"),
    ])
}
