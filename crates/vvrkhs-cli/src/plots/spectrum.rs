//! A kernel's eigenvalues and first eigenfunctions.

use vvrkhs::{Matrix, Mercer, Result};

use super::domain::{Domain, Plane, Span};
use super::{Scene, caption, zip};
use crate::chart::{Axis, Colour, Figure, Layer, Panel};
use crate::dataset::Dataset;

/// How many eigenfunctions are searched for distinct shapes.
const MOST_SEARCHED: usize = 30;

struct Shape {
    name: String,
    values: Vec<f64>,
}

pub(crate) fn spectrum(
    mercer: &Mercer,
    eigenvalues: &[f64],
    lambda: Option<f64>,
    data: &Dataset,
) -> Result<Figure> {
    let points = || (1..).map(f64::from).zip(eigenvalues.iter().copied());
    let decay = Panel::new(Axis::counts("j"), Axis::log("eigenvalue"))
        .title("Eigenvalues")
        .with_all([Layer::line(points()).size(1.0), Layer::dots(points()).label("σⱼ")])
        .with_all(lambda.map(|lambda| Layer::horizontal(lambda).label("the model's λ")));
    let mut panels = vec![decay];
    match Domain::of(&Scene {
        series: &[],
        data,
        along: None,
        levels: &[],
        shows_held_out: Default::default(),
    }) {
        Domain::Line(Span { axis, grid, inputs, .. }) => {
            let shapes = shapes(mercer, &inputs, 4, data)?;
            let curve = |(index, shape): (usize, Shape)| {
                Layer::line(zip(&grid, &shape.values))
                    .colour(Colour::series(index))
                    .label(shape.name)
            };
            let panel = Panel::new(axis, Axis::linear("value")).title("Eigenfunctions");
            panels.push(panel.with_all(shapes.into_iter().enumerate().map(curve)));
        }
        Domain::Plane(plane) => {
            let shapes = shapes(mercer, &plane.nodes(), 3, data)?;
            panels.extend(shapes.into_iter().map(|shape| map(&plane, shape)));
        }
        // The first eigenfunction is nearly constant, so the next two spread the rows out best.
        Domain::Other => {
            if let [_, across, up] = &shapes(mercer, &data.seen.x, 3, data)?[..] {
                let rows = Layer::scatter(zip(&across.values, &up.values)).colour(Colour::BLUE);
                let panel = Panel::new(Axis::linear(&across.name), Axis::linear(&up.name));
                panels.push(panel.title("The rows in two eigenfunctions").with(rows));
            }
        }
    }
    Ok(Figure::new("Spectrum of the kernel", panels).subtitle(caption(data)))
}

/// The first eigenfunctions at `x`, each in the task where it is largest. A separable kernel repeats
/// every shape for each direction among the tasks, and those repeats are passed over.
fn shapes(mercer: &Mercer, x: &Matrix, wanted: usize, data: &Dataset) -> Result<Vec<Shape>> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut shapes: Vec<Shape> = Vec::new();
    for j in 0..mercer.eigenvalues().len().min(MOST_SEARCHED) {
        let by_task = mercer.eigenfunction(j, x)?.transposed();
        let size = |task: &usize| dot(by_task.row(*task), by_task.row(*task));
        let task = (0..by_task.rows()).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
        let values = by_task.row(task);
        let repeats = |Shape { values: earlier, .. }: &Shape| {
            dot(earlier, values).powi(2) > 0.9999 * dot(earlier, earlier) * size(&task)
        };
        if !shapes.iter().any(repeats) {
            let task = data.schema.outputs().get(task).filter(|_| by_task.rows() > 1);
            let place = task.map_or(String::new(), |name| format!(" in {name}"));
            shapes.push(Shape {
                name: format!("φ{}{place}", subscript(j + 1)),
                values: values.into(),
            });
        }
        if shapes.len() == wanted {
            break;
        }
    }
    Ok(shapes)
}

fn subscript(number: usize) -> String {
    number
        .to_string()
        .chars()
        .filter_map(|digit| char::from_u32(u32::from('₀') + digit.to_digit(10)?))
        .collect()
}

fn map(plane: &Plane, Shape { name, values }: Shape) -> Panel {
    let peak = values.iter().fold(0.0, |peak: f64, value| peak.max(value.abs()));
    let surface = plane.surface(values);
    let band = |step: i32| {
        let share = f64::from(step) / 8.0;
        Layer::area(surface.above(peak * (share - 1.0 / 16.0)))
            .colour(Colour::diverging(0.8 * share))
    };
    plane.panel().title(format!("{name}: orange above 0, blue below")).with_all((-8..=8).map(band))
}
