//! Spectra and bounds.

use vvrkhs::diagnostics::RiskBounds;
use vvrkhs::theory::{CurvePoint, Curves};
use vvrkhs::{Mercer, Result};

use super::domain::{Domain, Span};
use super::{caption, evenly, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::dataset::Dataset;

const FUNCTIONS: [&str; 4] = ["φ₁", "φ₂", "φ₃", "φ₄"];

pub(crate) fn spectrum(
    mercer: &Mercer,
    eigenvalues: &[f64],
    lambda: Option<f64>,
    data: &Dataset,
) -> Result<Figure> {
    let points = || (1..).map(f64::from).zip(eigenvalues.iter().copied());
    let mut panels = vec![
        Panel::new(Axis::counts("j"), Axis::log("eigenvalue"))
            .title("Eigenvalues")
            .with_all([Layer::line(points()).size(1.0), Layer::dots(points()).label("σⱼ")])
            .with_all(lambda.map(|lambda| Layer::horizontal(lambda).label("the model's λ"))),
    ];
    // Each eigenfunction is shown for the task in which it is largest.
    let function = |j, x: vvrkhs::MatrixView<'_>| -> Result<(Vec<f64>, String)> {
        let values = mercer.eigenfunction(j, x)?;
        let size = |task: &usize| values.column(*task).iter().map(|value| value.abs()).sum::<f64>();
        let task = (0..values.cols()).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
        let name = data.schema.outputs().get(task).filter(|_| values.cols() > 1);
        Ok((
            values.column(task),
            name.map_or(FUNCTIONS[j].into(), |name| format!("{} in {name}", FUNCTIONS[j])),
        ))
    };
    let count = eigenvalues.len().min(FUNCTIONS.len());
    match Domain::of(data) {
        Domain::Line(Span { axis, grid }) => {
            let mut panel = Panel::new(axis, Axis::linear("value")).title("Eigenfunctions");
            for j in 0..count {
                let (values, name) = function(j, (&grid).into())?;
                panel = panel
                    .with(Layer::line(zip(&grid, &values)).colour(Colour::series(j)).label(name));
            }
            panels.push(panel);
        }
        Domain::Plane(plane) => {
            for j in 0..count.min(3) {
                let (values, name) = function(j, plane.nodes().view())?;
                let peak = values.iter().fold(0.0, |peak: f64, value| peak.max(value.abs()));
                let surface = plane.surface(values);
                let band = |step: i32| {
                    let share = f64::from(step) / 8.0;
                    Layer::area(surface.above(peak * (share - 1.0 / 16.0)))
                        .colour(Colour::diverging(0.8 * share))
                };
                panels.push(
                    plane
                        .panel()
                        .title(format!("{name}: orange above 0, blue below"))
                        .with_all((-8..=8).map(band)),
                );
            }
        }
        Domain::Other if count >= 3 => {
            let x = &data.seen.x;
            let ((second, across), (third, up)) = (function(1, x.view())?, function(2, x.view())?);
            let rows = Layer::scatter(zip(&second, &third)).colour(Colour::BLUE);
            panels.push(
                Panel::new(Axis::linear(across), Axis::linear(up))
                    .title("The rows in two eigenfunctions")
                    .with(rows),
            );
        }
        Domain::Other => {}
    }
    Ok(Figure::new("Spectrum of the kernel", panels).subtitle(caption(data)))
}

/// The bounds on a ridge's L² error.
pub(crate) fn error_bounds(curves: &Curves, lambda: f64, data: &Dataset) -> Figure {
    let lines = |points: &[CurvePoint]| {
        vec![
            Layer::line(points.iter().map(|point| (point.x, point.paper)))
                .colour(Colour::ORANGE)
                .label("Gui–Zhang"),
            Layer::line(points.iter().map(|point| (point.x, point.sharp.unwrap_or(f64::NAN))))
                .label("sharper"),
        ]
    };
    let (against_lambda, against_rows) =
        (lines(&curves.against_lambda), lines(&curves.against_samples));
    bounds("L² error", [against_lambda, against_rows], curves.trivial, lambda, data)
}

/// The bounds on the risk over all θ, with the empirical risk and the norm held as they are.
pub(crate) fn risk_bounds(risk: &RiskBounds, lambda: f64, data: &Dataset) -> Result<Figure> {
    let rows = data.seen.x.rows() as f64;
    let lines = |places: Vec<f64>, setting: &dyn Fn(f64) -> (f64, f64)| -> Result<Vec<Layer>> {
        let at = |&x: &f64| risk.extrapolate(setting(x).0, setting(x).1.ceil() as u64);
        let bounds = places.iter().map(at).collect::<Result<Vec<_>>>()?;
        let line = |which: usize| {
            Layer::line(places.iter().zip(&bounds).map(|(&x, both)| (x, both[which].value())))
        };
        Ok(vec![line(0).colour(Colour::ORANGE).label("from λ"), line(1).label("from ‖h‖")])
    };
    let around = |centre: f64, below, above| {
        evenly(below, above, 30).into_iter().map(|decades| centre * 10f64.powf(decades)).collect()
    };
    let both = [
        lines(around(lambda, -2.0, 3.0), &|x| (x, rows))?,
        lines(around(rows, -1.0, 5.0), &|x| (lambda, x))?,
    ];
    let figure =
        bounds("risk", both, risk.extrapolate(lambda, rows as u64)?[0].trivial(), lambda, data);
    Ok(figure.subtitle(format!(
        "The empirical risk, ‖h‖ and the anchors are held at those of {}",
        caption(data)
    )))
}

fn bounds(
    quantity: &str,
    lines: [Vec<Layer>; 2],
    trivial: f64,
    lambda: f64,
    data: &Dataset,
) -> Figure {
    let places = [("λ", lambda), ("n", data.seen.x.rows() as f64)];
    let panels = lines.into_iter().zip(places).map(|(lines, (name, here))| {
        Panel::new(Axis::log(name), Axis::log(format!("bound on the {quantity}")))
            .title(format!("Against {name}"))
            .with_all(lines)
            .with_all([
                Layer::horizontal(trivial).colour(Colour::INK).size(1.5).label("trivial"),
                Layer::vertical(here).label("this model"),
            ])
    });
    Figure::new(format!("Bounds on the {quantity}"), panels)
        .subtitle(format!("Constants from {}", caption(data)))
}
